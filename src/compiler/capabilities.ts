import type { BuiltInFamily } from './ir/ir';

/** What an emitter and the device behind it can do. `pipeline.ts` lowers the rest, and the emitter refuses what is left. */
export interface Capabilities {
  readonly doubles: boolean;
  /** 64-bit integers. */
  readonly longs: boolean;
  /** Loads and stores of any size and alignment, and copies. Without them there are only aligned words. */
  readonly byteAccesses: boolean;
  /** The built-ins that the emitter implements itself. The others become calls into the library. */
  readonly builtIns: readonly BuiltInFamily[];
  /**
   * How many work-items with consecutive linear ids are sure to share a sub-group of the device, or 0. For sub-groups
   * up to that size the emitter has `ballot` and `shuffle`.
   */
  readonly subGroupLanes: number;
  /** Whether each access is checked and a fault reported. Then no load is idle, and every variable keeps its own bounds. */
  readonly reportsFaults: boolean;
  /** With that: whether a launch cannot be stopped, so that its faults go into a log. Only bounds are checked then. */
  readonly recordsFaults?: boolean;
  /**
   * Whether a group runs as loops over its work-items, on one thread. Its emitter is the last to optimise the code,
   * and so wants calls inlined and variables in registers.
   */
  readonly isSerial: boolean;
  /** Whether a loop costs enough beyond its body that small ones should do several rounds at a time. */
  readonly hasCostlyLoops: boolean;
  /** For a driver that inlines every call: how many statements and operations it compiles in bearable time. */
  readonly inliningBudget: number | null;
  /** How many two-way branches may follow each other in a loop: see `legalise/forks.ts`. */
  readonly maxForksInLoop: number | null;
  /** Whether a `continue` may leave only one switch: see `legalise/continues.ts`. */
  readonly needsShortContinues?: boolean;
  /** Whether a barrier must be provably reached by the whole group, as in WGSL without Dawn's extension. */
  readonly needsUniformBarriers?: boolean;
  /** How deep statements may nest, in the levels that `legalise/nesting.ts` counts. */
  readonly maxNesting: number | null;
}

export const stopsAtFaults = ({ reportsFaults, recordsFaults }: Capabilities): boolean =>
  reportsFaults && !recordsFaults;

/** Keeps every access, so that what holds for it holds for all targets. */
export const ANY_TARGET: Capabilities = {
  doubles: true,
  longs: true,
  byteAccesses: true,
  builtIns: [],
  subGroupLanes: 0,
  reportsFaults: true,
  isSerial: false,
  hasCostlyLoops: false,
  inliningBudget: null,
  maxForksInLoop: null,
  maxNesting: null,
};
