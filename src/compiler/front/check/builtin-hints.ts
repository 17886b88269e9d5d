/** Hints to an optimiser, which change nothing here, and choices that are made at build time. */
import type * as syntax from '../parse/syntax';
import type { BuiltinCall } from './builtin-call';
import { requireOperandCount } from './calls';
import type { Checker } from './checker';
import { coerce } from './conversions';
import { checkUnevaluated } from './declarators';
import { checkExpression, checkIntegerConstant } from './expressions';
import { constantOf, integerValue } from './fold';
import type { Expression } from './tree';
import { intType, numberType, qualify, uintType, voidType } from './types';

export function checkChooseExpr(checker: Checker, { operands, location }: syntax.CallExpression): Expression {
  requireOperandCount(checker, '__builtin_choose_expr', 3, operands.length, location);
  const [chosen, other] = checkIntegerConstant(checker, operands[0]!) ? [1, 2] : [2, 1];
  checkUnevaluated(checker, operands[other]!);
  return checkExpression(checker, operands[chosen]!);
}

export function checkHint(call: BuiltinCall, operation: string): Expression {
  const { checker, operands, location } = call;
  switch (operation) {
    case 'unpredictable':
    case 'expect':
    case 'expect_with_probability':
      call.requireCount({ unpredictable: 1, expect: 2, expect_with_probability: 3 }[operation]);
      return call.passed(0, numberType('long'));
    case 'constant_p':
      call.requireCount(1);
      return constantOf(intType, Number(operands[0]!.kind === 'constant'), location);
    case 'prefetch':
      call.requireCount(1, 3);
      call.pointerAt(0);
      return coerce(call.sequence(...operands), voidType);
    case 'assume_aligned':
      return checkAssumeAligned(call);
    default:
      if (operation === 'unreachable') checker.flow.isReachable = false;
      return coerce(constantOf(uintType, 0, location), voidType);
  }
}

function checkAssumeAligned(call: BuiltinCall): Expression {
  const { checker, operands } = call;
  call.requireCount(2, 3);
  const type = checker.dialect.pointerTo(qualify(voidType, { space: call.pointerAt(0).target.space }));
  const align = integerValue(operands[1]!) ?? 0n;
  if (align <= 0n || align & (align - 1n))
    checker.reject(operands[1]!.location, 'requested alignment must be a constant power of 2');
  return call.computed(type, operands, ([pointer]) => [pointer!]);
}
