/**
 * Puts the body of each small callee in the place of its call.
 *
 * Leaves: fresh locals for each call, and the call's location on the library's statements, which have none. A callee
 *         that returns from anywhere but its end stays a call.
 *
 *   y = twice(a);   =>   x = a; y = x + x;
 */
import { inlined, isReturn } from '../ir/inline';
import type { IrFunction } from '../ir/ir';
import type { FunctionPass } from '../ir/pass';
import { codeSize, countStatements, rewriteStatements } from '../ir/walk';

/** In statements and operations. */
const MAX_INLINED_SIZE = 48;

export const inlineCalls: FunctionPass = {
  name: 'inline-calls',
  run: ({ body }) =>
    rewriteStatements(body, (each) =>
      each.kind === 'call' && isWorthInlining(each.callee) ? inlined(each) : each,
    ),
};

const verdicts = new WeakMap<IrFunction, boolean>();

function isWorthInlining(fn: IrFunction): boolean {
  if (!verdicts.has(fn)) verdicts.set(fn, isSmallAndStraight(fn));
  return verdicts.get(fn)!;
}

function isSmallAndStraight({ body }: IrFunction): boolean {
  const returns = countStatements(body, isReturn);
  if (returns > (body.at(-1)?.kind === 'return' ? 1 : 0)) return false;
  return codeSize(body) <= MAX_INLINED_SIZE;
}
