/** The operators that write. Targets come in as objects, and the other operand as a value. */
import type { Location } from '../../diagnostics';
import type { Checker } from './checker';
import { convertAsIfAssigned } from './conversions';
import { constantOf } from './fold';
import { isLvalue, requireAccessible, toValue, variableOf } from './objects';
import { checkBinary, rejectOperands } from './operators';
import { quote } from './spelling';
import type { Expression, Update } from './tree';
import { hasConstPart, intType, lanesOf, unqualified } from './types';

export function checkAssignment(
  checker: Checker,
  operator: string,
  target: Expression,
  value: Expression,
  location: Location,
): Expression {
  if (operator !== '=') return checkUpdate(checker, operator.slice(0, -1), target, value, location);
  requireAssignable(checker, target, location);
  const type = unqualified(target.type);
  return {
    kind: 'assign',
    type,
    location,
    target,
    value: convertAsIfAssigned(checker, value, type, 'assign'),
  };
}

function checkUpdate(
  checker: Checker,
  operator: string,
  target: Expression,
  value: Expression,
  location: Location,
): Update {
  requireAssignable(checker, target, location);
  const old = toValue(checker, target);
  const step = checkBinary(checker, operator, old, value, location);
  if (step.type.kind !== old.type.kind || lanesOf(step.type) !== lanesOf(old.type)) {
    rejectOperands(checker, `invalid operands to '${operator}='`, old, value, location);
  }
  return { kind: 'update', type: old.type, location, target, step, yields: 'new' };
}

export function checkIncrement(
  checker: Checker,
  operator: string,
  target: Expression,
  yields: Update['yields'],
  location: Location,
): Expression {
  const { type } = target;
  if (type.kind !== 'number' && type.kind !== 'pointer') {
    checker.reject(
      location,
      `cannot ${operator === '++' ? 'increment' : 'decrement'} value of type ${quote(type)}`,
    );
  }
  return {
    ...checkUpdate(checker, operator[0]!, target, constantOf(intType, 1, location), location),
    yields,
  };
}

function requireAssignable(checker: Checker, target: Expression, location: Location): void {
  const { type } = target;
  const variable = variableOf(target);
  if (!isLvalue(target)) checker.reject(location, 'expression is not assignable');
  if (type.kind === 'array' || type.kind === 'image' || type.kind === 'sampler') {
    checker.reject(location, `type ${quote(type)} is not assignable`);
  }
  if (type.isConst || type.space === 'constant') {
    const what = target.kind === 'variable' ? `variable '${variable!.name}'` : 'a location';
    checker.reject(location, `cannot assign to ${what} with read-only type ${quote(type)}`);
  }
  if (hasConstPart(type)) {
    checker.reject(location, `cannot assign to ${quote(type)}, which has a const-qualified member`);
  }
  if (target.kind === 'swizzle' && new Set(target.lanes).size < target.lanes.length) {
    checker.reject(location, 'vector is not assignable (contains duplicate components)');
  }
  requireAccessible(checker, target, 'assigning directly to');
  if (variable) variable.isAssigned = true;
}
