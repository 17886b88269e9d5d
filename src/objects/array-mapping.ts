/**
 * A mapping in JavaScript memory.
 *
 * Under CL_MEM_USE_HOST_PTR the mapping should be the user's own array. It is, if the region is a whole ArrayBuffer.
 * No ArrayBuffer can alias a part of another, so any other region is read into both, and the unmap merges the two.
 */
import { types } from 'node:util';
import { endOf } from '../backends/formats/footprint';
import { CLError } from '../common/error';
import { type MappedRegion, Mapping, mappingsFrom } from './mapping';
import type { MemObject } from './memory';
import type { Completion } from './queue/completion';
import type { MapCommand, MapTarget, UnmapCommand } from './queue/map-commands';

/** Where in its root the ArrayBuffer of a mapping starts, unless that is the user's own. */
const startsOfCopies = new WeakMap<ArrayBufferLike, number>();

/** The latest mapping of `memory` that `view` is the pointer of. */
export function arrayMappingAt(memory: MemObject, view: Uint8Array): Mapping | undefined {
  const { host, rootOffset } = memory;
  const start =
    view.buffer === host?.buffer
      ? rootOffset + view.byteOffset - host.byteOffset
      : startsOfCopies.get(view.buffer);
  return mappingsFrom(memory, start).findLast((mapping) => (mapping as ArrayMapping).startsAt(view));
}

export class ArrayMapping extends Mapping {
  readonly pointer: ArrayBuffer;
  private readonly target: MapTarget;
  private readonly isUsersArray: boolean;

  constructor(region: MappedRegion, flags: number) {
    super(region, flags);
    const { memory, footprint, size } = region;
    const host = memory.host?.subarray(footprint.offset, endOf(footprint)) ?? null;
    const usersArray = host && wholeArrayBuffer(host, size);
    const bytes = usersArray ? new Uint8Array(usersArray, 0, size) : allocate(size);
    const hostRegion = usersArray ? null : host;
    if (!usersArray) startsOfCopies.set(bytes.buffer, this.footprint.offset);
    this.isUsersArray = Boolean(usersArray);
    this.pointer = bytes.buffer;
    this.target = {
      bytes,
      hostRegion,
      baseline: hostRegion && this.writes ? allocate(hostRegion.length) : null,
    };
  }

  /** Whether `view` stands for the pointer that C would have returned. */
  startsAt(view: Uint8Array): boolean {
    const { bytes, hostRegion } = this.target;
    return [bytes, hostRegion].some(
      (own) => own?.buffer === view.buffer && own.byteOffset === view.byteOffset,
    );
  }

  protected mapCommand(): MapCommand {
    const { memory, source } = this.region;
    // Earlier commands may yet change a mirrored array. Unless it is read, the unmap takes that for the user's writes.
    const discards = this.discards && !(this.target.hostRegion && memory.mirror);
    return { kind: 'map', source: discards ? null : source, ...this.target };
  }

  protected unmapCommand(map: Completion | null): UnmapCommand {
    const source = this.writes ? this.region.source : null;
    return { kind: 'unmap', source, ...this.target, detaches: !this.isUsersArray, map };
  }
}

/** The ArrayBuffer of `view`, if it has `size` bytes and `view` starts it. */
function wholeArrayBuffer({ buffer, byteOffset }: Uint8Array, size: number): ArrayBuffer | null {
  return byteOffset === 0 && buffer.byteLength === size && types.isArrayBuffer(buffer) ? buffer : null;
}

function allocate(size: number): Uint8Array<ArrayBuffer> {
  try {
    return new Uint8Array(size);
  } catch {
    throw new CLError('CL_MAP_FAILURE', `JavaScript cannot allocate the ${size} bytes of the mapping`);
  }
}
