import type { Size3 } from '../common/size3';
import type { FaultTables } from './fault-log';
import type { Allocation, Dimension, ImageProperty, IrFunction, IrKernel, Region } from './ir/ir';
import type { LaunchNumbers, Proof } from './proof';
import type { SizeBound, Sizes } from './size-bound';

/** The most work-items in a group whose size is only known at run time. */
export const MAX_GROUP_SIZE = 1024;

/** What code may assume of one argument. Whatever is assumed here folds away. */
export type ArgumentFacts =
  | { readonly kind: 'value' | 'buffer' | 'null' }
  | { readonly kind: 'local'; readonly size: number }
  | { readonly kind: 'sampler'; readonly bits: number }
  | { readonly kind: 'image'; readonly channelOrder: number; readonly channelType: number };

/** What all the launches of a tuned variant have in common. Null, by argument, is what may change. */
export interface Tuning {
  readonly globalSize: Size3;
  /** The bytes of integer arguments. */
  readonly values: readonly (readonly number[] | null)[];
  readonly images: readonly (Readonly<Partial<Record<ImageProperty, number>>> | null)[];
  /** Whether the groups may have another size. */
  readonly mayRegroup: boolean;
  /** Whether to coarsen even where the range or the group is too small to gain by it. */
  readonly isEager: boolean;
}

/** One invocation runs `factor` work-items of a group, which differ in one dimension. */
export interface Coarsening {
  readonly dimension: Dimension;
  readonly factor: number;
  /** Whether they are neighbours. If not, they are spread evenly over the group. */
  readonly adjacent: boolean;
  /** In work-items. */
  readonly groupSize: Size3;
}

export interface Specialisation {
  readonly arguments: readonly ArgumentFacts[];
  /** The size of the groups that will run, or null to read it at run time. */
  readonly localSize: Size3 | null;
  /** False if the groups that run are the whole range, with no offset. See `WgslVariant`, also for `folded`. */
  readonly partial?: boolean;
  readonly folded?: boolean;
  /** Those of one launch, which later ones are expected to resemble. Without them the code suits any launch. */
  readonly sizes?: Sizes;
  /** Never for a range that is `partial`. */
  readonly tuning?: Tuning;
  /** Those of one launch too, for proving checks. */
  readonly numbers?: LaunchNumbers;
  /** The accesses that the back end is called to check: those to buffers and images, or all that the source makes. */
  readonly monitored?: 'host' | 'all';
  /** With all accesses monitored: whether the back end gets notice of async copies, and of image accesses. */
  readonly notices?: { readonly async: boolean; readonly images: boolean };
  /** For a target that reports faults: whether a read out of bounds is none. */
  readonly strayReadsGiveZero?: boolean;
  /** By argument, for a target on which only those with the same binding can share bytes. */
  readonly placements?: readonly ({ readonly binding: number } | null)[];
}

/**
 * A kernel ready for an emitter. No local, operand or loaded value is a `ptr` any more: each memory statement's
 * pointer is `offset(region, bytes)` (read it with `placeOf`), and each `image` expression names an argument region.
 * An access to the null region is one through a null or wild pointer.
 */
export interface ResolvedKernel {
  readonly kernel: IrKernel;
  /** Callees come before their callers, so the entry is last. */
  readonly functions: readonly IrFunction[];
  /** The bytes of each constant allocation that is read, with the pointers filled in. */
  readonly constants: ReadonlyMap<Allocation, Uint8Array>;
  /**
   * The buffer arguments that are told apart only by an address. Where some of them touch or overlap, an access that
   * names one may be meant for another.
   */
  readonly confusable: ReadonlySet<Region>;
  /** The code is only right for a launch for which this holds. */
  readonly sizeBound: SizeBound;
  /** The same, if checks were proved. */
  readonly proof: Proof | null;
  /** Null unless the kernel writes to the fault log. */
  readonly faults: FaultTables | null;
  readonly coarsening: Coarsening | null;
  /** See `legalise/barriers.ts`. */
  readonly stops: Allocation | null;
}

/**
 * Flat addresses below this belong to null, allocations and local arguments. A back end places buffers above it, a
 * multiple of 256 apart, so that arguments which share bytes also share addresses.
 */
export const FIRST_BUFFER_ADDRESS = 0x0400_0000;

/** What a back end needs to know of a kernel whatever its arguments. */
export interface KernelFacts {
  /** For each parameter, how the kernel may use the memory behind it. */
  readonly access: readonly ('none' | 'read' | 'write')[];
  /** Whether work-items can tell how they are grouped. If not, a back end may group and pad them as it likes. */
  readonly observesGroups: boolean;
  readonly usesPrintf: boolean;
  /** Without `local` arguments. */
  readonly localMemorySize: number;
  readonly privateMemorySize: number;
  readonly privateVariables: readonly Allocation[];
}
