/** What the WebAssembly emitter and the `cpu` back end agree on. */
import type { Location } from '../../diagnostics';
import type { AccessKind, Allocation, Dimension, ImageProperty, NoticeSubject, Region } from '../../ir/ir';
import type { Proof } from '../../proof';
import type { SizeBound } from '../../size-bound';
import type { Specialisation } from '../../specialisation';

/** Everything that the module of a kernel depends on. */
export interface WasmVariant extends Specialisation {
  /** What the rows of the groups hold: a multiple of four work-items each, any number, or too few for vectors to pay. */
  readonly rows: 'whole' | 'ragged' | 'short';
}

/** One place in the code that reads or writes one region. */
export interface AccessSite {
  readonly kind: AccessKind;
  /** An index into the kernel's regions. */
  readonly slot: number;
  readonly size: number;
  readonly align: number;
}

/** One `notice` statement. */
export interface NoticeSite {
  readonly subject: NoticeSubject;
  /** The slot of each operand that is a pointer. Those come first. */
  readonly slots: readonly number[];
}

/** The operands of a notice, filled up with zeros. A pointer is given as its offset. */
export type NoticeValues = readonly [number, number, number, number, number];

/** A value that the back end supplies for each launch. All but `argument` are one u32. */
export type InputSource =
  | { readonly kind: 'argument'; readonly index: number; readonly offset: number }
  | { readonly kind: 'address'; readonly index: number }
  | { readonly kind: 'size'; readonly index: number }
  | { readonly kind: 'image'; readonly index: number; readonly property: ImageProperty }
  | {
      readonly kind: 'launch';
      readonly value: 'globalSize' | 'enqueuedLocalSize' | 'numGroups' | 'globalOffset' | 'workDim';
      readonly dimension: Dimension;
    }
  /** Where a region starts in the memory, or a `local` argument in a thread's scratch. */
  | { readonly kind: 'base'; readonly slot: number }
  /** At how many offsets of a region `span` bytes can be accessed. */
  | { readonly kind: 'room'; readonly slot: number; readonly span: number; readonly writes: boolean }
  /** Where the frames start in a thread's scratch, and `WasmKernel.frameSize`. */
  | { readonly kind: 'frames' }
  | { readonly kind: 'frameSize' };

/**
 * The fixed addresses, which serve one launch at a time. Every region lies above them, and so an address within a region
 * less anything up to `end` is still positive.
 */
export const Fixed = {
  /** Loops end with a trap in the chunks from this number on, unless it is 0. */
  stopFrom: 0,
  /** Unless it is 0, loops count it down, and then set `stopFrom` to 1. Only one thread may be running. */
  pollsLeft: 4,
  /** Input number `n` lies at `inputs + n * INPUT_SIZE`. */
  inputs: 1024,
  /** Takes `WasmKernel.vectors`. */
  vectors: 2 ** 19,
  end: 2 ** 20,
} as const;

export const PAGE_SIZE = 2 ** 16;
export const MAX_PAGES = 2 ** 16;
/** How often a function's loops look at `stopFrom`. */
export const ROUNDS_PER_POLL = 256;
export const INPUT_SIZE = 8;

/** Code reads this far outside a region, and ignores what it gets. It also writes back what it read just past local memory. */
export const OVERREACH = 4096;

/** The start of each thread's scratch memory. Local variables follow. The first three have a word for each dimension. */
export const Header = {
  groupId: 0,
  localSize: 12,
  /** The global id of the group's first work-item. */
  firstId: 24,
  /** The number of the chunk of groups that the thread runs, from 1. */
  chunk: 36,
  /** For `fault`, the offset of each lane. */
  offsets: 48,
  /** For the back end. */
  spare: 64,
  end: 128,
} as const;

export interface WasmKernel {
  /** It holds none of the user's text. */
  readonly bytes: Uint8Array;
  /** How many neighbours in a row run together. */
  readonly lanes: number;
  readonly regions: readonly Region[];
  readonly constants: ReadonlyMap<Allocation, Uint8Array>;
  readonly sites: readonly AccessSite[];
  readonly notices: readonly NoticeSite[];
  /** What each `at` stands for. Entry 0 is null, for a place that is not known. */
  readonly locations: readonly (Location | null)[];
  readonly inputs: readonly InputSource[];
  readonly vectors: Uint8Array;
  /** Where each local variable lies in a thread's scratch, and each private one in a frame. */
  readonly offsets: ReadonlyMap<Allocation, number>;
  /** The header and the local variables. */
  readonly scratchSize: number;
  /** A frame holds the private memory of work-items that run together, and their values between barriers. */
  readonly frameSize: number;
  /** If so, a group's work-items are alive together, and need frames of their own. */
  readonly hasBarriers: boolean;
  /** Where the work-items publish their flags at a barrier: see `legalise/barriers.ts`. */
  readonly stops: Allocation | null;
  /** Roughly how many operations a work-item does, and whether it could be any number more. */
  readonly cost: { readonly operations: number; readonly hasLoops: boolean };
  readonly sizeBound: SizeBound;
  readonly proof: Proof | null;
}

/** `at` numbers a location, and `item` is a work-item's linear number within its group. */
export interface WasmHost {
  /** An access failed its check in the lanes whose bits are set, of which `item` is lane 0. It must throw. */
  fault(site: number, lanes: number, at: number, item: number): void;
  /** Checks an access that is monitored. Gives the address to use. */
  access(site: number, offset: number, at: number, item: number): number;
  /** Gives the notice's result, if it has one. Where lanes run together, `item` is the first that is active. */
  notice(site: number, at: number, item: number, ...values: NoticeValues): number;
  /** With all accesses monitored: the private variable in this slot holds nothing yet. */
  declare(slot: number, item: number): void;
  /** The whole group has come to a barrier that matters to a check. */
  meet(flags: number, at: number): void;
  /** For the doubles whose product would overflow or underflow on the way. */
  fma(a: number, b: number, c: number): number;
}

/** Runs `count` groups in order, from the one with these ids. */
export type RunGroups = (scratch: number, x: number, y: number, z: number, count: number) => void;
