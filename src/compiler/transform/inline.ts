/**
 * Puts the body of each small callee in the place of its call.
 *
 * Leaves: fresh locals for each call, and the call's location on the library's statements, which have none. A callee
 *         that returns from anywhere but its end stays a call. So does a function of floats that is called very often,
 *         where a driver inlines it anyway: every later step would only have more code to go through.
 *
 *   y = twice(a);   =>   x = a; y = x + x;
 */
import { inlined, isReturn } from '../ir/inline';
import type { Block, Call, IrFunction } from '../ir/ir';
import type { FunctionPass } from '../ir/pass';
import { codeSize, countCalls, countStatements, rewriteStatements } from '../ir/walk';

/** In statements and operations. */
const MAX_INLINED_SIZE = 48;
/** Of the functions of floats, those that are this small still become part of an expression. */
const TINY_SIZE = 24;
const MAX_COPIES = 24;

export const inlineCalls: FunctionPass = {
  name: 'inline-calls',
  run({ body }, { capabilities }) {
    const frequent = capabilities.isSerial ? null : frequentMathIn(body);
    const isWanted = ({ callee, operands }: Call): boolean =>
      isWorthInlining(callee) && (!frequent?.has(callee) || operands.some(({ kind }) => kind === 'constant'));
    return rewriteStatements(body, (each) => (each.kind === 'call' && isWanted(each) ? inlined(each) : each));
  },
};

function frequentMathIn(body: Block): Set<IrFunction> {
  const calls = countCalls([body]);
  const isFrequentMath = (fn: IrFunction): boolean =>
    calls.get(fn)! > MAX_COPIES &&
    fn.parameters.length > 0 &&
    fn.parameters.every(({ type }) => type === 'f32') &&
    codeSize(fn.body) > TINY_SIZE;
  return new Set([...calls.keys()].filter(isFrequentMath));
}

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
