/** What the JavaScript emitter and the `cpu` back end agree on. */
import type { Location } from '../../diagnostics';
import type { Allocation, Dimension, ImageProperty, Region } from '../../ir/ir';
import type { SizeBound } from '../../size-bound';
import type { Specialisation } from '../../specialisation';

export { MAX_GROUP_SIZE } from '../../specialisation';

/** Everything that the JavaScript of a kernel depends on. */
export interface JsVariant extends Specialisation {
  /** Whether the runtime is told of every access. */
  readonly observed: boolean;
  /** Whether the runtime finds the memory for each access to a buffer, as it may lie outside the argument. */
  readonly located: boolean;
}

/** One place in the code that reads or writes one region. */
export interface AccessSite {
  readonly kind: 'read' | 'volatileRead' | 'copyFrom' | 'write' | 'copyTo' | 'atomic' | 'atomicStore';
  /** An index into the kernel's regions. */
  readonly slot: number;
  readonly size: number;
  readonly align: number;
}

export const isWrite = ({ kind }: AccessSite): boolean =>
  kind === 'write' || kind === 'copyTo' || kind === 'atomic' || kind === 'atomicStore';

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
    };

/** Input number `n` lies at byte `n * INPUT_SIZE` of the inputs. */
export const INPUT_SIZE = 8;

export interface JsKernel {
  /** The body of a function of `runtime` and `helpers` that returns a `JsInstance`. It holds none of the user's text. */
  readonly code: string;
  readonly regions: readonly Region[];
  readonly constants: ReadonlyMap<Allocation, Uint8Array>;
  readonly sites: readonly AccessSite[];
  /** What each `at` stands for. Entry 0 is null, for a place that is not known. */
  readonly locations: readonly (Location | null)[];
  readonly inputs: readonly InputSource[];
  /** If so, a group's work-items are alive together, and item `n` has the `n`th copy of each private allocation. */
  readonly hasBarriers: boolean;
  readonly sizeBound: SizeBound;
}

export interface JsMemory {
  readonly view: DataView;
  /** How many bytes may be read, and how many written. */
  readonly readable: number;
  readonly writable: number;
  /** The offset that `locate` last found. */
  readonly found: number;
}

/** `at` numbers a location, and `item` is the work-item's linear number within its group. */
export interface JsRuntime<Memory extends JsMemory = JsMemory> {
  /** Explains an access that failed its check. */
  fault(site: number, offset: number, at: number, item: number): Error;
  /** Checks an access of a `located` variant. */
  locate(site: number, offset: number, at: number, item: number): Memory;
  /** The rest is for `observed` variants. This comes before each access that passed its check. */
  observe(site: number, memory: Memory, offset: number, at: number, item: number): void;
  /** After each write. */
  written(): void;
  /** After each copy. */
  copied(to: Memory, toOffset: number, from: Memory, fromOffset: number, size: number): void;
  declared(memory: Memory, offset: number, size: number): void;
}

/** Where a work-item stops: at the kernel's end, or else at a barrier, as its `at` above STOP_BITS of flags. */
export const ENDED = -1;
export const STOP_BITS = 5;
/** Joins the flags of a barrier that is `forSubGroups`. */
export const FOR_SUB_GROUPS = 16;

export interface JsInstance {
  /** @param memories One for each region. */
  bind(memories: readonly JsMemory[], inputs: DataView): void;
  /** Only with barriers: readies that many work-items to start. Those that end are ready again. */
  reset(groupSize: number): void;
  /** @param group Three numbers each: the group's id, its size, and the global id of its first work-item. */
  enterGroup(group: Int32Array): void;
  /** Runs each work-item of the group until it stops. With barriers, `stops` gets where each did. */
  runRound(stops: Int32Array): void;
}
