/**
 * A map is a read into JavaScript memory, and an unmap is a write from it.
 *
 * Under CL_MEM_USE_HOST_PTR the mapping should be the user's own array. It is, if the region is a whole ArrayBuffer.
 * No ArrayBuffer can alias a part of another, so any other region is read into both, and the unmap merges the two.
 */
import { types } from 'node:util';
import { endOf, type Footprint } from '../backends/formats/footprint';
import { CLError } from '../common/error';
import { CL } from '../spec/constants';
import { MAP_WRITES } from '../spec/memory-flags';
import type { Queue } from './command-queue';
import type { Event } from './event';
import type { EventHandle } from './handle';
import type { MemObject } from './memory';
import type { MapCommand, MapSource, MapTarget, UnmapCommand } from './queue/map-commands';

export interface MappedRegion {
  readonly memory: MemObject;
  /** CL_COMMAND_MAP_BUFFER or CL_COMMAND_MAP_IMAGE. */
  readonly commandType: number;
  /** Within `memory`. */
  readonly footprint: Footprint;
  /** The length of the mapping. */
  readonly size: number;
  readonly source: MapSource;
}

/** Flags of 0 promise nothing, so they count as reading and writing. */
export function mapsForWriting(flags: number): boolean {
  return flags === 0 || (flags & MAP_WRITES) !== 0;
}

/** Where in its root the ArrayBuffer of a mapping starts, unless that is the user's own. */
const startsOfCopies = new WeakMap<ArrayBufferLike, number>();

/** The latest mapping of `memory` that `view` is the pointer of. */
export function mappingAt(memory: MemObject, view: Uint8Array): Mapping | undefined {
  const { host, rootOffset } = memory;
  const start =
    view.buffer === host?.buffer
      ? rootOffset + view.byteOffset - host.byteOffset
      : startsOfCopies.get(view.buffer);
  if (start === undefined) return undefined;
  return memory.mappings
    .startingIn(start, start + 1)
    .findLast((mapping) => mapping.region.memory === memory && mapping.startsAt(view));
}

export class Mapping {
  /** Within the root of its memory object. */
  readonly footprint: Footprint;
  readonly writes: boolean;
  readonly target: MapTarget;
  private readonly isUsersArray: boolean;
  /** The event of a non-blocking map, which the unmap must wait for. */
  private mapEvent: Event | null = null;

  constructor(
    readonly region: MappedRegion,
    private readonly flags: number,
  ) {
    const { memory, footprint, size } = region;
    const host = memory.host?.subarray(footprint.offset, endOf(footprint)) ?? null;
    const usersArray = host && wholeArrayBuffer(host, size);
    const bytes = usersArray ? new Uint8Array(usersArray, 0, size) : allocate(size);
    const hostRegion = usersArray ? null : host;
    this.footprint = memory.inRoot(footprint);
    if (!usersArray) startsOfCopies.set(bytes.buffer, this.footprint.offset);
    this.isUsersArray = Boolean(usersArray);
    this.writes = mapsForWriting(flags);
    this.target = {
      bytes,
      hostRegion,
      baseline: hostRegion && this.writes ? allocate(hostRegion.length) : null,
    };
  }

  map(
    queue: Queue,
    waitList: readonly Event[],
    blocking: boolean,
    wantEvent: boolean,
  ): EventHandle | undefined {
    const { memory, commandType, source } = this.region;
    // Earlier commands may yet change a mirrored array. Unless it is read, the unmap takes that for the user's writes.
    const discards =
      this.flags === CL.MAP_WRITE_INVALIDATE_REGION && !(this.target.hostRegion && memory.mirror);
    const command: MapCommand = { kind: 'map', source: discards ? null : source, ...this.target };
    const work = { type: commandType, command, uses: [memory] };
    let handle: EventHandle | undefined;
    if (blocking) {
      handle = queue.enqueue(work, waitList, true, wantEvent);
    } else {
      this.mapEvent = queue.enqueueWithEvent(work, waitList, false);
      this.mapEvent.hold();
      if (wantEvent) handle = this.mapEvent.handle;
      else this.mapEvent.release();
    }
    memory.mappings.add(this);
    memory.mapCount++;
    return handle;
  }

  unmap(queue: Queue, waitList: readonly Event[], wantEvent: unknown): EventHandle | undefined {
    const { region, mapEvent } = this;
    const command: UnmapCommand = {
      kind: 'unmap',
      source: this.writes ? region.source : null,
      ...this.target,
      detaches: !this.isUsersArray,
      map: mapEvent?.completion ?? null,
    };
    const uses = mapEvent ? [region.memory, mapEvent] : [region.memory];
    const handle = queue.enqueue(
      { type: CL.COMMAND_UNMAP_MEM_OBJECT, command, uses },
      waitList,
      false,
      wantEvent,
    );
    this.close();
    return handle;
  }

  /** Whether `view` stands for the pointer that C would have returned. */
  startsAt(view: Uint8Array): boolean {
    const { bytes, hostRegion } = this.target;
    return [bytes, hostRegion].some(
      (own) => own?.buffer === view.buffer && own.byteOffset === view.byteOffset,
    );
  }

  /** Ends the mapping, and writes nothing back. */
  close(): void {
    const { memory } = this.region;
    memory.mappings.delete(this);
    memory.mapCount--;
    this.mapEvent?.drop();
    this.mapEvent = null;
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
