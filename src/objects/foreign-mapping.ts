/** A mapping for another process: its own memory under CL_MEM_USE_HOST_PTR, and else a block that both share. */
import { type Footprint, linearFootprint } from '../backends/formats/footprint';
import { type MappedRegion, Mapping, mappingsFrom } from './mapping';
import type { MemObject } from './memory';
import type { Completion } from './queue/completion';
import { foreign } from './queue/foreign-host';
import { ForeignPointer, type SharedBlock } from './queue/foreign-memory';
import type { DeviceSide } from './queue/foreign-transfers';
import { emptyCommand, type QueueCommand } from './queue/work';

/** No device asks for a larger CL_DEVICE_MEM_BASE_ADDR_ALIGN. */
const ALIGNMENT = 4096;

/** Where in its root each mapping in a block starts, by its address. */
const startsOfBlocks = new Map<number, number>();

/** The latest mapping of `memory` with this pointer. */
export function foreignMappingAt(memory: MemObject, { address }: ForeignPointer): Mapping | undefined {
  const { foreignHost, rootOffset } = memory;
  const start = foreignHost ? rootOffset + address - foreignHost.address : startsOfBlocks.get(address);
  return mappingsFrom(memory, start).findLast((each) => (each as ForeignMapping).pointer.address === address);
}

export class ForeignMapping extends Mapping {
  readonly pointer: ForeignPointer;
  private readonly block: SharedBlock | null = null;
  /** From the pointer on. */
  private readonly rows: Footprint;

  constructor(region: MappedRegion, flags: number) {
    super(region, flags);
    const { memory, footprint, size } = region;
    if (memory.foreignHost) {
      this.pointer = memory.foreignHost.plus(footprint.offset);
      this.rows = { ...footprint, offset: 0 };
      return;
    }
    this.block = foreign.host!.process.share(Math.max(size, ALIGNMENT));
    this.pointer = new ForeignPointer(this.block.address);
    this.rows = linearFootprint(0, size);
    this.uses.push(this.block);
    startsOfBlocks.set(this.block.address, this.footprint.offset);
  }

  protected mapCommand(): QueueCommand {
    return this.discards ? emptyCommand : this.transfer('read', null);
  }

  protected unmapCommand(map: Completion | null): QueueCommand {
    return this.writes ? this.transfer('write', map) : emptyCommand;
  }

  protected override free(): void {
    if (!this.block) return;
    startsOfBlocks.delete(this.block.address);
    this.block.drop();
  }

  private transfer(direction: 'read' | 'write', map: Completion | null): QueueCommand {
    const { memory, source } = this.region;
    // A mirror keeps the program's memory and the object alike at all times.
    if (memory.mirror) return emptyCommand;
    const transfer: DeviceSide =
      'image' in source
        ? { kind: `${direction}Image`, ...source }
        : { kind: `${direction}Buffer`, ...source };
    const { pointer, block } = this;
    return { kind: 'foreignTransfer', transfer, pointer, footprint: this.rows, block, map };
  }
}
