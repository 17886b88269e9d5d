/** The memory that a launch needs besides its buffers. Launches never overlap, so all share it. */
import { CLError } from '../../../common/error';
import { roundUp } from '../../../common/size3';
import type { WasmKernel } from '../../../compiler/back/wasm/interface';
import type { Region } from '../../../compiler/ir/ir';
import { PRINTF_BUFFER_SIZE } from '../../../compiler/printf';
import type { KernelArgument } from '../../command';
import type { NdRange } from '../range';
import { ArenaStorage } from './arena';
import { globalMemory, noMemory, RegionMemory, storedMemoryOf } from './regions';

const MAX_PRIVATE_MEMORY = 2 ** 30;
/** Fewer threads take part in a launch that would need more. */
const MAX_SCRATCH_FOR_HELPERS = 2 ** 28;
/** A larger workspace is not kept for the next launch. */
const MAX_KEPT = 2 ** 24;
/** Two cache lines, so that threads share none. */
const ALIGNMENT = 128;

export const printfStorage = new ArenaStorage(PRINTF_BUFFER_SIZE);

let kept: { readonly storage: ArenaStorage; constantsOf: WasmKernel | null } | null = null;

/** In this order: constants, struct arguments, two slots for what lies outside the arena, and each thread's scratch. */
export class Workspace {
  /** How many threads have scratch. */
  readonly seats: number;
  /** Where the frames start in each scratch. */
  readonly frames: number;
  readonly scratchSize: number;
  readonly size: number;
  /** By slot: in the workspace, or for local memory in a scratch. */
  readonly offsets: number[] = [];
  private readonly firstSlot: number;
  private readonly slotSize: number;
  private readonly firstScratch: number;

  /** @param slotSize The largest access that may be to memory outside the arena. */
  constructor(
    private readonly wasm: WasmKernel,
    private readonly range: NdRange,
    threads: number,
    slotSize: number,
  ) {
    const { regions } = wasm;
    let [shared, own] = [0, wasm.scratchSize];
    regions.forEach((region, slot) => {
      if (region.kind !== 'allocation') return;
      this.offsets[slot] = wasm.offsets.get(region) ?? shared;
      if (region.space === 'constant') shared += roundUp(region.size, ALIGNMENT);
    });
    regions.forEach((region, slot) => {
      const argument = this.argumentOf(region);
      if (argument?.kind === 'local') {
        this.offsets[slot] = own;
        own += roundUp(argument.size, 16);
      } else if (argument?.kind === 'value') {
        this.offsets[slot] = shared;
        shared += roundUp(argument.bytes.length, ALIGNMENT);
      }
    });
    this.firstSlot = shared;
    this.slotSize = roundUp(slotSize, ALIGNMENT);
    this.firstScratch = shared + 2 * this.slotSize;
    this.frames = roundUp(own, ALIGNMENT);
    this.scratchSize = this.frames + roundUp(this.privateSize(), ALIGNMENT) + ALIGNMENT;
    this.seats = Math.min(threads, 2 + Math.floor(MAX_SCRATCH_FOR_HELPERS / this.scratchSize));
    this.size = this.firstScratch + this.seats * this.scratchSize;
  }

  private argumentOf(region: Region): KernelArgument | undefined {
    return region.kind === 'argument' ? this.range.launch.arguments[region.index] : undefined;
  }

  private privateSize(): number {
    const { hasBarriers, lanes, frameSize, offsets } = this.wasm;
    const [x, y, z] = this.range.local;
    const size = frameSize * (hasBarriers ? Math.ceil(x / lanes) * y * z : 1);
    if (size <= MAX_PRIVATE_MEMORY) return size;
    const [largest] = [...offsets.keys()].sort((a, b) => b.size - a.size);
    const reason = `'${largest!.name}' and the other private variables need ${size} bytes for a work-group, and the limit is ${MAX_PRIVATE_MEMORY}`;
    throw new CLError('CL_OUT_OF_RESOURCES', reason);
  }

  /** The storage that it takes, which must be in the arena for all that follows. */
  claim(): ArenaStorage {
    if (!kept || kept.storage.size < this.size) {
      kept?.storage.release();
      kept = { storage: new ArenaStorage(roundUp(this.size, 2 ** 16)), constantsOf: null };
      kept.storage.retain();
    }
    return kept.storage;
  }

  release(): void {
    if (!kept || kept.storage.size <= MAX_KEPT) return;
    kept.storage.release();
    kept = null;
  }

  /** The address of the first thread's scratch. */
  get scratch(): number {
    return kept!.storage.base! + this.firstScratch;
  }

  slot(number: 0 | 1): number {
    return kept!.storage.base! + this.firstSlot + number * this.slotSize;
  }

  /** Fills it, and gives the memory of each region. */
  bind(): RegionMemory[] {
    const { wasm, offsets, scratch } = this;
    const { storage, constantsOf } = kept!;
    kept!.constantsOf = wasm;
    const constant = (slot: number, bytes: Uint8Array, isThere: boolean): RegionMemory => {
      if (!isThere && bytes.length > 0) storage.piece(offsets[slot]!, bytes.length).set(bytes);
      return new RegionMemory(storage.base! + offsets[slot]!, bytes.length, 'constant');
    };
    return wasm.regions.map((region, slot) => {
      if (region.kind === 'printf')
        return new RegionMemory(printfStorage.base, PRINTF_BUFFER_SIZE, 'private');
      if (region.kind === 'allocation') {
        const start = region.space === 'private' ? scratch + this.frames : scratch;
        if (region.space !== 'constant')
          return new RegionMemory(start + offsets[slot]!, region.size, region.space);
        return constant(
          slot,
          wasm.constants.get(region) ?? new Uint8Array(region.size),
          constantsOf === wasm,
        );
      }
      const argument = this.argumentOf(region);
      if (argument?.kind === 'local')
        return new RegionMemory(scratch + offsets[slot]!, argument.size, 'local');
      if (argument?.kind === 'value') return constant(slot, argument.bytes, false);
      const stored = argument && storedMemoryOf(argument);
      return stored ? globalMemory(stored) : noMemory();
    });
  }
}
