/** What a pass is, and how a list of them runs. */
import type { Capabilities } from '../capabilities';
import type { FaultTables } from '../fault-log';
import type { Proof } from '../proof';
import type { SizeBound } from '../size-bound';
import type { Coarsening, Specialisation } from '../specialisation';
import type { Allocation, Block, IrFunction, IrKernel, Region } from './ir';
import { type Construct, verifyFunction } from './verify';
import { reachableFrom } from './walk';

/** What the passes know of one kernel and the launch that it is compiled for. */
export interface PassContext {
  readonly kernel: IrKernel;
  readonly capabilities: Capabilities;
  /** Null assumes nothing of the launch. */
  readonly specialisation: Specialisation | null;
  /** The constructs that earlier passes have removed for good. */
  readonly removed: Set<Construct>;
  /** Set by `merge-constants`: the one allocation that holds the kernel's `sharedConstants`. */
  sharedPool?: Region;
  /** Set by `prove-checks`. */
  proof?: Proof;
  /** Set by `record-faults`, if the kernel can have any. */
  faults?: FaultTables;
  /** Set by `narrow-longs`. */
  sizeBound?: SizeBound;
  /** Set by `barriers`, if the work-items publish their flags: a word for each. */
  stops?: Allocation;
  /** Set by `coarsen`. */
  coarsening?: Coarsening;
  /** Set by `resolve-pointers`. */
  layout?: AddressLayout;
}

/** What resolving pointers decided of the flat addresses. */
export interface AddressLayout {
  /** The bytes of a constant allocation, with its pointers filled in. */
  bytesOf(constant: Region & { kind: 'allocation' }): Uint8Array;
  /** See `ResolvedKernel`. */
  readonly confusable: ReadonlySet<Region>;
}

/** Rewrites a kernel's entry with all that it calls. It changes nothing in place, as programs share library functions. */
export interface Pass {
  readonly name: string;
  /** Whether it only makes the code faster or smaller. `-cl-opt-disable` leaves such passes out. */
  readonly optional?: true;
  /** A pass without this runs for every target. */
  isFor?(capabilities: Capabilities, specialisation?: Specialisation | null): boolean;
  readonly removes?: Construct;
  run(entry: IrFunction, context: PassContext): IrFunction;
}

/** Gives one function a new body, or the same one if there is nothing to do. */
export interface FunctionPass {
  readonly name: string;
  run(fn: IrFunction, context: PassContext): Block;
}

/** @param observe Is shown the result of each pass that runs. */
export function runPasses(
  passes: readonly Pass[],
  entry: IrFunction,
  context: PassContext,
  observe?: (pass: string, entry: IrFunction) => void,
): IrFunction {
  const { kernel, capabilities, removed } = context;
  const check = (name: string, result: IrFunction): void => {
    if (kernel.verify) for (const fn of reachableFrom(result)) verifyFunction(fn, removed, name);
    observe?.(name, result);
  };
  let current = entry;
  check('lower', current);
  for (const pass of passes) {
    if ((pass.optional && !kernel.optimise) || pass.isFor?.(capabilities, context.specialisation) === false)
      continue;
    current = pass.run(current, context);
    if (pass.removes) removed.add(pass.removes);
    check(pass.name, current);
  }
  return current;
}

export function runFunctionPass(pass: FunctionPass, fn: IrFunction, context: PassContext): IrFunction {
  const body = pass.run(fn, context);
  if (body === fn.body) return fn;
  const result = { ...fn, body };
  if (context.kernel.verify) verifyFunction(result, context.removed, pass.name);
  return result;
}
