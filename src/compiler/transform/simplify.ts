/**
 * Runs the passes that work on one function, on each function that the kernel reaches.
 *
 * Drivers optimise again, so this only aims at what they cannot do or do slowly: output that is small and readable,
 * image and sampler code cut down to the case at hand, and addresses plain enough to type a binding from.
 */
import { inlinedSize } from '../analysis/size';
import type { IrFunction } from '../ir/ir';
import { type FunctionPass, type Pass, type PassContext, runFunctionPass } from '../ir/pass';
import { removeDeadCode } from './dead-code';
import { inlineCalls } from './inline';
import { mergeTemporaries } from './merge-temporaries';
import { propagate } from './propagate';
import { specialiseCalls } from './specialise-calls';
import { unrollLoops } from './unroll-loops';

/** What is inlined in one round can give the next round's calls constant operands. */
const MAX_ROUNDS = 6;

/** The entries that came out of a simplification, which another would not improve. */
const simplified = new WeakSet<IrFunction>();

export const simplify: Pass = {
  name: 'simplify',
  optional: true,
  run: (entry, context) => (simplified.has(entry) ? entry : simplifyWith(propagate, entry, context)),
};

/** Once more, for the targets on which checks and promoted variables have changed the code. */
export const simplifyChecked: Pass = { ...simplify, isFor: ({ isSerial }) => isSerial };

/** The same with `unroll-loops` in the place of `propagate`, unless that makes the kernel too large for the driver. */
export const unroll: Pass = {
  name: 'unroll',
  optional: true,
  run(entry, context) {
    const unrolled = simplifyWith(unrollLoops, entry, context);
    return inlinedSize(unrolled) > (context.capabilities.inliningBudget ?? Infinity) ? entry : unrolled;
  },
};

function simplifyWith(fold: FunctionPass, entry: IrFunction, context: PassContext): IrFunction {
  const run = (pass: FunctionPass, fn: IrFunction): IrFunction => runFunctionPass(pass, fn, context);
  const simplifyFunction = (original: IrFunction): IrFunction => {
    let fn = run(fold, original);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      fn = run(specialise, fn);
      const inlined = run(inlineCalls, fn);
      if (inlined === fn) break;
      fn = run(fold, inlined);
    }
    return run(mergeTemporaries, run(removeDeadCode, fn));
  };
  const specialise = specialiseCalls(simplifyFunction);
  const result = simplifyFunction(entry);
  simplified.add(result);
  return result;
}
