/**
 * Points each call at a copy of its callee that is simplified for the call's constant operands.
 *
 * Leaves: the same effects in the same order. Copies are capped, so the output grows in step with the source.
 *
 *   scale(x, 1); scale(y, 4);   =>   scale_by_1(x); scale_by_4(y);
 */
import { assign } from '../ir/build';
import type { Call, Expr, IrFunction } from '../ir/ir';
import type { FunctionPass } from '../ir/pass';
import { isFloat } from '../ir/scalar';
import { rewriteStatements } from '../ir/walk';

/** Of one function. Past this, only parameters marked `specialise` get more. */
const MAX_COPIES = 16;

/** The pass keeps its copies, so that all the functions it runs on share them. */
export function specialiseCalls(simplify: (copy: IrFunction) => IrFunction): FunctionPass {
  const copies = new Copies(simplify);
  return {
    name: 'specialise-calls',
    run: ({ body }) =>
      rewriteStatements(body, (each) => (each.kind === 'call' ? copies.redirect(each) : each)),
  };
}

class Copies {
  private readonly copies = new Map<IrFunction, Map<string, IrFunction>>();
  /** The function that each copy was made from, and the operands that are built into the copy. */
  private readonly origins = new Map<
    IrFunction,
    { callee: IrFunction; fixed: readonly (Expr | undefined)[] }
  >();

  constructor(private readonly simplify: (copy: IrFunction) => IrFunction) {}

  redirect(given: Call): Call {
    const { callee, operands } = this.toOriginal(given);
    if (!this.copies.has(callee)) this.copies.set(callee, new Map());
    const copies = this.copies.get(callee)!;
    let keys = operands.map(keyOf);
    if (!copies.has(keys.join()) && copies.size >= MAX_COPIES) {
      keys = keys.map((key, at) => (callee.parameters[at]!.specialise ? key : ''));
    }
    if (!copies.has(keys.join())) {
      const fixed = operands.map((operand, at) => (keys[at] ? operand : undefined));
      const copy = this.simplify(withFixedParameters(callee, fixed));
      copies.set(keys.join(), copy);
      this.origins.set(copy, { callee, fixed });
    }
    const copy = copies.get(keys.join())!;
    return copy === given.callee
      ? given
      : { ...given, callee: copy, operands: operands.filter((_, at) => !keys[at]) };
  }

  /** Copying a copy again would escape the cap, so a call of one starts from the original. */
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

export function withFixedParameters(fn: IrFunction, values: readonly (Expr | undefined)[]): IrFunction {
  const assignments = fn.parameters.flatMap((parameter, at) =>
    values[at] ? [assign(parameter, values[at])] : [],
  );
  return {
    ...fn,
    parameters: fn.parameters.filter((_, at) => !values[at]),
    body: [...assignments, ...fn.body],
  };
}
