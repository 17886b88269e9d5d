/** Checks calls of the `__builtin_` functions that `clang-builtins.ts` lists. */
import { CLANG_BUILTINS } from '../../clang-builtins';
import type * as syntax from '../parse/syntax';
import { checkBits } from './builtin-bits';
import { BuiltinCall } from './builtin-call';
import { checkChooseExpr, checkHint } from './builtin-hints';
import { checkClassification, checkMath } from './builtin-math';
import { checkMemory } from './builtin-memory';
import { checkCarry, checkOverflow } from './builtin-overflow';
import { checkVector } from './builtin-vectors';
import type { Checker } from './checker';
import { checkValue } from './expressions';
import type { Expression } from './tree';
import { numberType } from './types';
import { withoutParentheses } from './warnings/written';

/** Null if the callee is none of them, or the program has given the name a meaning of its own. */
export function checkClangBuiltin(checker: Checker, node: syntax.CallExpression): Expression | null {
  const callee = withoutParentheses(node.callee);
  if (callee.kind !== 'name') return null;
  const builtin = CLANG_BUILTINS.get(callee.text);
  if (!builtin || builtin.family === 'syntax' || checker.lookUp(callee.text)) return null;
  if (builtin.operation === 'choose_expr') return checkChooseExpr(checker, node);
  const operands = node.operands.map((operand) => checkValue(checker, operand));
  const call = new BuiltinCall(checker, callee.text, operands, node.location);
  switch (builtin.family) {
    case 'bits':
      return checkBits(call, builtin.operation, numberType(builtin.element));
    case 'carry':
      return checkCarry(call, builtin.operation, numberType(builtin.element));
    case 'overflow':
      return checkOverflow(call, builtin.operation, builtin.element && numberType(builtin.element));
    case 'math':
      return checkMath(call, builtin.operation, builtin.element);
    case 'classify':
      return checkClassification(call, builtin.operation);
    case 'memory':
      return checkMemory(call, builtin.operation);
    case 'vector':
      return checkVector(call, builtin.operation);
    case 'hint':
      return checkHint(call, builtin.operation);
  }
}
