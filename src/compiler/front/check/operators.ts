/** The types of C's operators. Operands come in as values. */
import type { Location } from '../../diagnostics';
import type { Checker } from './checker';
import {
  coerce,
  higherRanked,
  isNullPointer,
  promote,
  promotedType,
  reachesSpace,
  toCondition,
} from './conversions';
import { fold, integerValue } from './fold';
import { quote } from './spelling';
import type { Binary, Expression, UnaryOperator } from './tree';
import {
  type Element,
  elements,
  intType,
  isComplete,
  isFloating,
  isIntegerScalar,
  isVector,
  type NumberType,
  numberType,
  type PointerType,
  qualify,
  sameType,
  type Type,
  voidType,
} from './types';

const comparisons = new Set(['==', '!=', '<', '<=', '>', '>=']);
const integerOperators = new Set(['%', '&', '|', '^', '<<', '>>']);
const signedOfSize: Readonly<Record<number, Element>> = { 1: 'char', 2: 'short', 4: 'int', 8: 'long' };

function truthType(operand: Type): NumberType {
  if (operand.kind !== 'number' || operand.lanes === 1) return intType;
  return numberType(signedOfSize[elements[operand.element].size]!, operand.lanes);
}

export function checkUnary(
  checker: Checker,
  operator: string,
  value: Expression,
  location: Location,
): Expression {
  const { type } = value;
  if (operator === '!' && (type.kind === 'number' || type.kind === 'pointer')) {
    return fold({ kind: 'unary', type: truthType(type), location, operator, operand: value });
  }
  if (type.kind !== 'number' || (operator === '~' && isFloating(type))) {
    checker.reject(location, `invalid argument type ${quote(type)} to unary expression`);
  }
  const operand = promote(value);
  if (operator === '+') return operand;
  return fold({ kind: 'unary', type: operand.type, location, operator: operator as UnaryOperator, operand });
}

/** The type of the result, and those that the two sides convert to. */
type Typing = readonly [result: Type, left: Type, right: Type];

export function checkBinary(
  checker: Checker,
  operator: string,
  left: Expression,
  right: Expression,
  location: Location,
): Binary {
  const typing = typeBinary(checker, operator, left, right, location);
  if (!typing) rejectOperands(checker, 'invalid operands to binary expression', left, right, location);
  const [type, leftType, rightType] = typing;
  if ((operator === '/' || operator === '%') && isIntegerScalar(type) && integerValue(right) === 0n) {
    checker.warnIfReachable(location, 'division by zero is undefined');
  }
  const sides = { left: coerce(left, leftType), right: coerce(right, rightType) };
  return { kind: 'binary', type, location, operator, ...sides, contracts: checker.contracts };
}

export function rejectOperands(
  checker: Checker,
  what: string,
  a: Expression,
  b: Expression,
  location: Location,
): never {
  return checker.reject(location, `${what} (${quote(a.type)} and ${quote(b.type)})`);
}

function typeBinary(
  checker: Checker,
  operator: string,
  left: Expression,
  right: Expression,
  location: Location,
): Typing | null {
  const [a, b] = [left.type, right.type];
  const isLogical = operator === '&&' || operator === '||';
  if (isLogical && !isVector(a) && !isVector(b)) {
    return [intType, toCondition(checker, left).type, toCondition(checker, right).type];
  }
  if (a.kind !== 'number' || b.kind !== 'number')
    return typePointerOperation(checker, operator, left, right, location);
  if (integerOperators.has(operator) && (isFloating(a) || isFloating(b))) return null;
  if (operator === '<<' || operator === '>>') {
    if (b.lanes > 1 && b.lanes !== a.lanes) return null;
    return [promotedType(a), promotedType(a), numberType('uint', a.lanes)];
  }
  const common = commonNumberType(checker, left, right, location);
  return [isLogical || comparisons.has(operator) ? truthType(common) : common, common, common];
}

/** The usual arithmetic conversions. A scalar widens to a vector, but may lose nothing on the way. */
function commonNumberType(
  checker: Checker,
  left: Expression,
  right: Expression,
  location: Location,
): NumberType {
  const [a, b] = [left.type, right.type] as [NumberType, NumberType];
  if (a.lanes === 1 && b.lanes === 1) return higherRanked(promotedType(a), promotedType(b));
  if (a.lanes > 1 && b.lanes > 1) {
    if (sameType(a, b)) return a;
    rejectOperands(
      checker,
      'implicit conversions between vector types are not permitted',
      left,
      right,
      location,
    );
  }
  const [vector, scalar] = a.lanes > 1 ? [a, right] : [b, left];
  const outranks = higherRanked(vector, scalar.type as NumberType) !== vector;
  if (outranks && !checker.inLibrary && !isConstantThatFits(scalar, vector)) {
    const what = 'scalar operand type has greater rank than the type of the vector element';
    rejectOperands(checker, what, left, right, location);
  }
  return vector;
}

/** Drivers differ on `chars + 1`; and `floats * 0.5` must not start to fail where a device has doubles. */
function isConstantThatFits(scalar: Expression, vector: NumberType): boolean {
  if (scalar.kind !== 'constant') return false;
  return (
    isFloating(vector) ||
    integerValue(coerce(scalar, numberType(vector.element))) === (integerValue(scalar) ?? NaN)
  );
}

function typePointerOperation(
  checker: Checker,
  operator: string,
  left: Expression,
  right: Expression,
  location: Location,
): Typing | null {
  const [a, b] = [left.type, right.type];
  if (comparisons.has(operator)) {
    const common = commonPointerType(checker, left, right, location);
    return common && [intType, common, common];
  }
  const [pointer, other] = a.kind === 'pointer' ? [a, b] : [b, a];
  if (pointer.kind !== 'pointer' || (operator !== '+' && (operator !== '-' || pointer !== a))) return null;
  requireStride(checker, pointer, location);
  if (isIntegerScalar(other)) return [pointer, a, b];
  if (operator !== '-' || other.kind !== 'pointer' || !sameType(pointer.target, other.target)) return null;
  commonPointerType(checker, left, right, location);
  return [checker.dialect.differenceType, a, b];
}

function requireStride(checker: Checker, { target }: PointerType, location: Location): void {
  if (target.kind === 'void' || isComplete(target)) return;
  checker.reject(location, `arithmetic on a pointer to an incomplete type ${quote(target)}`);
}

function commonPointerType(
  checker: Checker,
  left: Expression,
  right: Expression,
  location: Location,
): Type | null {
  const [a, b] = [left.type, right.type];
  if (a.kind === 'pointer' && isNullPointer(right)) return a;
  if (b.kind === 'pointer' && isNullPointer(left)) return b;
  const [pointer, other] = a.kind === 'pointer' ? [a, b] : [b, a];
  if (pointer.kind === 'pointer' && isIntegerScalar(other)) {
    checker.diagnostics.warning(location, `pointer and integer operands (${quote(a)} and ${quote(b)})`);
    return pointer;
  }
  if (a.kind !== 'pointer' || b.kind !== 'pointer') return null;
  const wider = reachesSpace(b, a, checker.inLibrary) ? a : b;
  if (wider === b && !reachesSpace(a, b, checker.inLibrary)) {
    rejectOperands(checker, 'operands point to different address spaces', left, right, location);
  }
  const isSame = sameType(a.target, b.target);
  if (!isSame && a.target.kind !== 'void' && b.target.kind !== 'void') {
    checker.diagnostics.warning(location, `pointer type mismatch (${quote(a)} and ${quote(b)})`);
  }
  const target = qualify(qualify(isSame ? a.target : voidType, a.target), {
    ...b.target,
    space: wider.target.space,
  });
  return { ...wider, alias: undefined, target };
}

export function checkConditional(
  checker: Checker,
  [test, accept, reject]: readonly [Expression, Expression, Expression],
  location: Location,
): Expression {
  const condition = isVector(test.type) ? test : toCondition(checker, test);
  const type = isVector(test.type)
    ? typeVectorChoice(checker, test, accept, reject, location)
    : typeChoice(checker, accept, reject, location);
  if (!type) rejectOperands(checker, 'incompatible operand types', accept, reject, location);
  const sides = { accept: coerce(accept, type), reject: coerce(reject, type) };
  return fold({ kind: 'conditional', type, location, condition, ...sides });
}

function typeChoice(
  checker: Checker,
  accept: Expression,
  reject: Expression,
  location: Location,
): Type | null {
  const [a, b] = [accept.type, reject.type];
  if (a.kind === 'void' || b.kind === 'void') return voidType;
  if (a.kind === 'number' && b.kind === 'number') return commonNumberType(checker, accept, reject, location);
  if (a.kind === 'pointer' || b.kind === 'pointer')
    return commonPointerType(checker, accept, reject, location);
  return sameType(a, b) && a.kind !== 'image' ? a : null;
}

function typeVectorChoice(
  checker: Checker,
  test: Expression,
  accept: Expression,
  reject: Expression,
  location: Location,
): Type | null {
  const [mask, a, b] = [test.type as NumberType, accept.type, reject.type];
  if (isFloating(mask))
    checker.reject(location, `used type ${quote(mask)} where an integer vector is required`);
  if (a.kind !== 'number' || b.kind !== 'number') return null;
  const type =
    a.lanes === 1 && b.lanes === 1
      ? numberType(higherRanked(a, b).element, mask.lanes)
      : commonNumberType(checker, accept, reject, location);
  if (type.lanes === mask.lanes && elements[type.element].size === elements[mask.element].size) return type;
  const types = `vector condition type ${quote(mask)} and result type ${quote(type)}`;
  return checker.reject(location, `${types} differ in the number or size of their elements`);
}
