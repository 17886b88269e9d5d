/** A map is a read into host memory, and an unmap is a write from it. The subclasses say which memory that is. */
import type { Footprint } from '../backends/formats/footprint';
import { CL } from '../spec/constants';
import { MAP_WRITES } from '../spec/memory-flags';
import type { Queue } from './command-queue';
import type { Event } from './event';
import type { EventHandle } from './handle';
import type { MemObject } from './memory';
import type { Completion } from './queue/completion';
import type { ForeignPointer } from './queue/foreign-memory';
import type { MapSource } from './queue/map-commands';
import { parking } from './queue/parking';
import type { Holdable } from './queue/participants';
import type { QueueCommand } from './queue/work';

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

export abstract class Mapping {
  /** What the user gets. */
  abstract readonly pointer: ArrayBuffer | ForeignPointer;
  /** Within the root of its memory object. */
  readonly footprint: Footprint;
  readonly writes: boolean;
  protected readonly discards: boolean;
  /** What its commands need to stay alive. */
  protected readonly uses: Holdable[];
  /** The event of a non-blocking map, which the unmap must wait for. */
  private mapEvent: Event | null = null;
  private isOpen = false;

  constructor(
    readonly region: MappedRegion,
    flags: number,
  ) {
    this.footprint = region.memory.inRoot(region.footprint);
    this.writes = mapsForWriting(flags);
    this.discards = flags === CL.MAP_WRITE_INVALIDATE_REGION;
    this.uses = [region.memory];
  }

  protected abstract mapCommand(): QueueCommand;
  /** @param map That of the map, unless it was blocking. */
  protected abstract unmapCommand(map: Completion | null): QueueCommand;
  /** Runs once the mapping has ended, or could not be made. */
  protected free(): void {}

  map(
    queue: Queue,
    waitList: readonly Event[],
    blocking: boolean,
    wantEvent: boolean,
  ): EventHandle | undefined {
    const { memory, commandType } = this.region;
    const work = { type: commandType, command: this.mapCommand(), uses: this.uses };
    let handle: EventHandle | undefined;
    try {
      if (blocking) {
        handle = queue.enqueue(work, waitList, true, wantEvent);
      } else {
        this.mapEvent = queue.enqueueWithEvent(work, waitList, false);
        this.mapEvent.hold();
        if (wantEvent) handle = this.mapEvent.handle;
        else this.mapEvent.release();
      }
    } catch (error) {
      this.free();
      throw error;
    }
    memory.mappings.add(this);
    memory.mapCount++;
    this.isOpen = true;
    parking.current?.onRefusal(() => this.close());
    return handle;
  }

  unmap(queue: Queue, waitList: readonly Event[], wantEvent: unknown): EventHandle | undefined {
    const { mapEvent } = this;
    const command = this.unmapCommand(mapEvent?.completion ?? null);
    const uses = mapEvent ? [...this.uses, mapEvent] : this.uses;
    const handle = queue.enqueue(
      { type: CL.COMMAND_UNMAP_MEM_OBJECT, command, uses },
      waitList,
      false,
      wantEvent,
    );
    this.close();
    return handle;
  }

  /** Ends the mapping, and writes nothing back. */
  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    const { memory } = this.region;
    memory.mappings.delete(this);
    memory.mapCount--;
    this.mapEvent?.drop();
    this.mapEvent = null;
    this.free();
  }
}

/** The mappings of `memory` whose first byte is at this offset in its root, oldest first. */
export function mappingsFrom(memory: MemObject, start: number | undefined): Mapping[] {
  if (start === undefined) return [];
  return memory.mappings.startingIn(start, start + 1).filter(({ region }) => region.memory === memory);
}
