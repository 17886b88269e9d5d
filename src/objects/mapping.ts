/**
 * A map is a read into JavaScript memory, and an unmap is a write from it.
 *
 * Under CL_MEM_USE_HOST_PTR the mapping should be the user's own array. It is, if the region is a whole ArrayBuffer.
 * No ArrayBuffer can alias a part of another, so any other region is read into both, and the unmap merges the two.
 */
import { types } from 'node:util';
import type { BackendEvent } from '../backends/backend';
import type { Command } from '../backends/command';
import { endOf, type Footprint } from '../backends/formats/footprint';
import { CLError } from '../common/error';
import { CL } from '../spec/constants';
import { MAP_WRITES } from '../spec/memory-flags';
import type { Event } from './event';
import type { EventHandle } from './handle';
import type { MemObject } from './memory';
import type { Queue } from './queue/queue';
import { type CommandSink, type CustomSubmit, emptyCommand } from './queue/work';

export interface MappedRegion {
  readonly memory: MemObject;
  /** CL_COMMAND_MAP_BUFFER or CL_COMMAND_MAP_IMAGE. */
  readonly commandType: number;
  /** Within `memory`. */
  readonly footprint: Footprint;
  /** The length of the mapping. */
  readonly size: number;
  transfer(direction: 'read' | 'write', host: Uint8Array): Command;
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
  /** What the user gets, as the whole of its ArrayBuffer. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  private readonly isUsersArray: boolean;
  /** The region in the user's array, if that is other memory than `bytes`. */
  private readonly twin: Uint8Array | null;
  /** What both held after the map, which tells which of them was written to. */
  private readonly baseline: Uint8Array | null;
  /** The event of a non-blocking map. */
  private arrival: Event | null = null;

  constructor(
    readonly region: MappedRegion,
    private readonly flags: number,
  ) {
    const { memory, footprint, size } = region;
    const host = memory.host?.subarray(footprint.offset, endOf(footprint)) ?? null;
    const usersArray = host && wholeArrayBuffer(host, size);
    this.bytes = usersArray ? new Uint8Array(usersArray, 0, size) : allocate(size);
    this.footprint = memory.inRoot(footprint);
    if (!usersArray) startsOfCopies.set(this.bytes.buffer, this.footprint.offset);
    this.isUsersArray = Boolean(usersArray);
    this.writes = mapsForWriting(flags);
    this.twin = usersArray ? null : host;
    this.baseline = this.twin && this.writes ? allocate(this.twin.length) : null;
  }

  map(
    queue: Queue,
    waitList: readonly Event[],
    blocking: boolean,
    wantEvent: boolean,
  ): EventHandle | undefined {
    const { memory, commandType } = this.region;
    const work = { type: commandType, command: this.submitMap, uses: [memory] };
    let handle: EventHandle | undefined;
    if (blocking) {
      handle = queue.enqueue(work, waitList, true, wantEvent);
    } else {
      this.arrival = queue.enqueueWithEvent(work, waitList, false);
      this.arrival.hold();
      if (wantEvent) handle = this.arrival.handle;
      else this.arrival.release();
    }
    memory.mappings.add(this);
    memory.mapCount++;
    return handle;
  }

  unmap(queue: Queue, waitList: readonly Event[], wantEvent: unknown): EventHandle | undefined {
    const work = { type: CL.COMMAND_UNMAP_MEM_OBJECT, command: this.submitUnmap, uses: [this.region.memory] };
    const handle = queue.enqueue(work, waitList, false, wantEvent);
    this.unregister();
    return handle;
  }

  /** Whether `view` stands for the pointer that C would have returned. */
  startsAt(view: Uint8Array): boolean {
    return [this.bytes, this.twin].some(
      (own) => own?.buffer === view.buffer && own.byteOffset === view.byteOffset,
    );
  }

  /** Leaves the user with plain memory that leads nowhere. */
  abandon(): void {
    this.unregister();
    this.forgetArrival();
  }

  private readonly submitMap: CustomSubmit = (queue, waitFor, blocking, wantEvent) => {
    const { bytes, twin, baseline, region } = this;
    // Earlier commands may yet change a mirrored array, which the unmap would take for the user's writes.
    const discards = this.flags === CL.MAP_WRITE_INVALIDATE_REGION && !(twin && region.memory.mirror);
    this.requireAttached();
    if (twin?.length === 0) throw goneError('the host array of the memory object');
    if (twin && !discards && !blocking) {
      return this.readIntoAll(queue, waitFor, baseline ? [twin, baseline] : [twin], wantEvent);
    }
    const command = discards ? emptyCommand : region.transfer('read', twin ?? bytes);
    const event = queue.submit(command, waitFor, blocking, wantEvent);
    if (twin) {
      bytes.set(twin);
      baseline?.set(twin);
    }
    return event;
  };

  /** No JavaScript runs when a non-blocking read delivers, so each copy takes a read of its own. */
  private readIntoAll(
    queue: CommandSink,
    waitFor: readonly BackendEvent[],
    copies: readonly Uint8Array[],
    wantEvent: boolean,
  ): BackendEvent | null {
    const earlier: BackendEvent[] = [];
    try {
      for (const copy of copies) {
        earlier.push(queue.submit(this.region.transfer('read', copy), waitFor, false, true)!);
      }
      return queue.submit(this.region.transfer('read', this.bytes), earlier, false, wantEvent);
    } finally {
      for (const event of earlier) event.release();
    }
  }

  private readonly submitUnmap: CustomSubmit = (queue, waitFor, blocking, wantEvent) => {
    try {
      // Writing back a mapping that was never filled would wipe the region.
      if (!this.awaitArrival()) return queue.submit(emptyCommand, waitFor, blocking, wantEvent);
      if (this.writes) {
        this.requireAttached();
        this.merge();
      }
      const command = this.writes ? this.region.transfer('write', this.bytes) : emptyCommand;
      const event = queue.submit(command, waitFor, blocking, wantEvent);
      if (!this.isUsersArray && this.bytes.length > 0) detach(this.bytes.buffer);
      return event;
    } finally {
      this.forgetArrival();
    }
  };

  /** Whether the map completed. Its back-end event may be one that the unmap waits for, so it must not be released. */
  private awaitArrival(): boolean {
    if (!this.arrival) return true;
    const { completion, gated } = this.arrival;
    completion.backend?.wait();
    return !gated && !completion.knownFailure();
  }

  /** Leaves in both the mapping and the user's array what was written to either. The mapping wins a conflict. */
  private merge(): void {
    const { bytes, twin, baseline } = this;
    if (!twin?.length || !baseline) return;
    if (Buffer.compare(twin, baseline) !== 0) {
      for (let at = 0; at < twin.length; at++) if (bytes[at] === baseline[at]) bytes[at] = twin[at]!;
    }
    twin.set(bytes.subarray(0, twin.length));
  }

  private requireAttached(): void {
    if (this.bytes.length === 0) throw goneError('the mapping');
  }

  private unregister(): void {
    const { memory } = this.region;
    memory.mappings.delete(this);
    memory.mapCount--;
  }

  private forgetArrival(): void {
    this.arrival?.drop();
    this.arrival = null;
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

function detach(buffer: ArrayBuffer): void {
  structuredClone(buffer, { transfer: [buffer] });
}

function goneError(subject: string): CLError {
  return new CLError('CL_INVALID_VALUE', `${subject} has been detached or shrunk`);
}
