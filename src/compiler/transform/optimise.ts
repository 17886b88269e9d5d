/**
 * Simplifies a kernel: folds what is known, inlines small functions, and copies others for their constant arguments.
 *
 * Drivers optimise again, so this only aims at what they cannot do or do slowly: output that is small and readable,
 * image and sampler code cut down to the case at hand, and addresses plain enough to type a binding from.
 *
 * Leaves: the same effects in the same order. Copies and inlining are capped, so the output grows in step with the source.
 *
 *   scale(x, 1); scale(y, 4);   =>   scale_by_1(x); scale_by_4(y);
 */
import { assign } from '../ir/build';
import type { Call, Expr, IrFunction } from '../ir/ir';
import { isFloat } from '../ir/scalar';
import { removeDeadCode } from './dead-code';
import { isWorthInlining } from './inline';
import { mergeTemporaries } from './merge-temporaries';
import { propagate, type Surroundings } from './propagate';

export interface OptimiseOptions {
  /** What is known of a leaf that is not a local. */
  readonly substitute?: (leaf: Expr) => Expr;
  /** Keeps loads whose values are not used, so that they can be checked. */
  readonly keepLoads?: boolean;
  /** Writes out short loops, so that the arrays which they index can live in registers. */
  readonly unroll?: boolean;
}

/** Of one function. Past this, only parameters marked `specialise` get more. */
const MAX_COPIES = 16;

export function optimise(entry: IrFunction, options: OptimiseOptions = {}): IrFunction {
  return new Optimiser(options).simplify(entry);
}

/** The entry's last act is to call the kernel, whose `return` may therefore end the entry too. */
export function inlineKernel(entry: IrFunction): IrFunction {
  const at = entry.body.findLastIndex((statement) => statement.kind !== 'return');
  const call = entry.body[at];
  if (call?.kind !== 'call') return entry;
  return {
    ...entry,
    body: [...entry.body.slice(0, at), ...withFixedParameters(call.callee, call.operands).body],
  };
}

class Optimiser {
  private readonly copies = new Map<IrFunction, Map<string, { fn: IrFunction; inline: boolean }>>();
  /** The function that each copy was made from, and the operands that are built into the copy. */
  private readonly origins = new Map<
    IrFunction,
    { callee: IrFunction; fixed: readonly (Expr | undefined)[] }
  >();

  constructor(private readonly options: OptimiseOptions) {}

  simplify(fn: IrFunction): IrFunction {
    const surroundings: Surroundings = {
      substitute: this.options.substitute ?? ((leaf) => leaf),
      planCall: (call) => this.planCall(call),
      unroll: this.options.unroll ?? false,
    };
    const live = removeDeadCode(propagate(fn, surroundings), this.options.keepLoads ?? false);
    return { ...fn, body: mergeTemporaries({ ...fn, body: live }) };
  }

  private planCall(given: Call): { call: Call; inline: boolean } {
    const { callee, operands } = this.toOriginal(given);
    if (!this.copies.has(callee)) this.copies.set(callee, new Map());
    const copies = this.copies.get(callee)!;
    let keys = operands.map(keyOf);
    if (!copies.has(keys.join()) && copies.size >= MAX_COPIES) {
      keys = keys.map((key, at) => (callee.parameters[at]!.specialise ? key : ''));
    }
    if (!copies.has(keys.join())) {
      const fixed = operands.map((operand, at) => (keys[at] ? operand : undefined));
      const fn = this.simplify(withFixedParameters(callee, fixed));
      copies.set(keys.join(), { fn, inline: isWorthInlining(fn) });
      this.origins.set(fn, { callee, fixed });
    }
    const { fn, inline } = copies.get(keys.join())!;
    return { call: { ...given, callee: fn, operands: operands.filter((_, at) => !keys[at]) }, inline };
  }

  /** Inlined code calls copies. Copying those again would escape the cap, so such a call starts from the original. */
  private toOriginal(call: Call): Pick<Call, 'callee' | 'operands'> {
    const origin = this.origins.get(call.callee);
    if (!origin) return call;
    let next = 0;
    return { callee: origin.callee, operands: origin.fixed.map((value) => value ?? call.operands[next++]!) };
  }
}

/** Empty for an operand that is not worth a copy of the function. */
function keyOf(operand: Expr): string {
  if (operand.kind === 'constant') return isFloat(operand.type) ? '' : String(operand.value);
  return operand.kind === 'region' && operand.region.kind === 'argument' ? `#${operand.region.index}` : '';
}

function withFixedParameters(fn: IrFunction, values: readonly (Expr | undefined)[]): IrFunction {
  const assignments = fn.parameters.flatMap((parameter, at) =>
    values[at] ? [assign(parameter, values[at])] : [],
  );
  return {
    ...fn,
    parameters: fn.parameters.filter((_, at) => !values[at]),
    body: [...assignments, ...fn.body],
  };
}
