import type { Location } from '../../diagnostics';
import type * as syntax from '../parse/syntax';
import { explainUndeclared } from './absences';
import { checkMember, checkSubscript, dereference } from './access';
import { checkAssignment, checkIncrement } from './assignments';
import { convertVector } from './builtin-vectors';
import { checkClangBuiltin } from './builtins';
import { checkCall } from './calls';
import type { Checker } from './checker';
import { checkFallback, checkGeneric } from './choices';
import { cast, coerce } from './conversions';
import { describeOperand, resolveTypeName } from './declarators';
import { outcomeOf } from './flow';
import { constantOf, fold, integerValue } from './fold';
import { checkCompoundLiteral } from './initialisers';
import { reinterpret } from './intrinsics';
import { checkCharacter, checkNumber, checkString } from './literals';
import { checkAddressOf, toValue } from './objects';
import { checkBinary, checkConditional, checkUnary } from './operators';
import { quote } from './spelling';
import { checkStatementExpression } from './statements';
import type { Binary, Expression } from './tree';
import {
  boolType,
  intType,
  isComplete,
  isVector,
  lanesOf,
  type NumberType,
  numberType,
  pathToField,
  sameType,
  sizeOfType,
  storedLanesOf,
  unqualified,
} from './types';
import { noteAddressOf, warnIfOutOfBounds, warnOfOperands } from './warnings/constants';
import { warnOfChoice, warnOfOperator } from './warnings/precedence';
import { warnIfUnused } from './warnings/unused-values';
import { isLogical, withoutParentheses } from './warnings/written';

type Syntax<Kind> = syntax.Expression & { readonly kind: Kind };

export function checkValue(checker: Checker, node: syntax.Expression): Expression {
  return toValue(checker, checkExpression(checker, node));
}

export function checkIntegerConstant(checker: Checker, node: syntax.Expression): bigint {
  const value = integerValue(checkValue(checker, node));
  return value ?? checker.reject(node.location, 'expression is not an integer constant expression');
}

/** An expression whose value nobody needs. Naming an object does not read it. */
export function checkEffect(checker: Checker, node: syntax.Expression): Expression {
  const expression = checkExpression(checker, node);
  return isComplete(expression.type) || expression.kind !== 'dereference'
    ? toValue(checker, expression)
    : expression.pointer;
}

/** Leaves an object unread, for those who assign to it or take its address or size. */
export function checkExpression(checker: Checker, node: syntax.Expression): Expression {
  return checker.nested(node.location, () => checkNode(checker, node));
}

function checkNode(checker: Checker, node: syntax.Expression): Expression {
  const { location } = node;
  const value = (operand: syntax.Expression): Expression => checkValue(checker, operand);
  switch (node.kind) {
    case 'name':
      return checkName(checker, node.text, location);
    case 'number':
      return checkNumber(checker, node.text, location);
    case 'character':
      return checkCharacter(checker, node.text, location, node.isWide);
    case 'string':
      return checkString(checker, node.pieces, location, node.isWide);
    case 'group':
      return checkExpression(checker, node.inner);
    case 'comma':
      return checkComma(checker, node);
    case 'prefix':
      return checkPrefix(checker, node);
    case 'postfix':
    case 'member':
    case 'subscript':
      return checkSuffix(checker, node, checkExpression(checker, node.base));
    case 'binary':
      return checkChain(checker, node);
    case 'assign':
      return checkAssignment(
        checker,
        node.operator,
        checkExpression(checker, node.target),
        value(node.value),
        location,
      );
    case 'generic':
      return checkGeneric(checker, node);
    case 'conditional':
      return checkChoice(checker, node);
    case 'cast':
      return checkCast(checker, node.type, node.operand);
    case 'reinterpret':
      return reinterpret(checker, value(node.operand), resolveTypeName(checker, node.type), location);
    case 'convertvector':
      return convertVector(checker, value(node.operand), resolveTypeName(checker, node.type), location);
    case 'compatible': {
      const [first, second] = node.types.map((type) => resolveTypeName(checker, type));
      return constantOf(intType, Number(sameType(first!, second!)), location);
    }
    case 'compound':
      return checkCompoundLiteral(checker, resolveTypeName(checker, node.type), node.list);
    case 'sizeof':
    case 'alignof':
    case 'vec_step':
      return checkMeasure(checker, node);
    case 'offsetof':
      return checkOffsetOf(checker, node);
    case 'call':
      return checkClangBuiltin(checker, node) ?? checkCall(checker, node);
    case 'statements':
      return checkStatementExpression(checker, node.block);
  }
}

function checkName(checker: Checker, name: string, location: Location): Expression {
  const binding = checker.lookUp(name) ?? (checker.inLibrary ? checker.library.table(name) : undefined);
  switch (binding?.kind) {
    case 'variable':
      return { kind: 'variable', type: binding.type, location, variable: binding };
    case 'enumerator':
      return { kind: 'constant', type: binding.type, location, lanes: [binding.value] };
    case 'functions':
      return checker.reject(location, `taking the address of function '${name}' is not allowed`);
    case 'broken':
      return checker.abandon();
  }
  if (name === 'true' || name === 'false') return constantOf(boolType, Number(name === 'true'), location);
  const enumerator = checker.dialect.enumerators.get(name);
  if (enumerator) return { kind: 'constant', type: intType, location, lanes: [enumerator] };
  if (checker.function && ['__func__', '__FUNCTION__', '__PRETTY_FUNCTION__'].includes(name)) {
    return checkString(checker, [`"${checker.function.symbol.name}"`], location);
  }
  if (checker.library.overloads(name).length > 0)
    checker.reject(location, `the built-in function '${name}' must be called`);
  return checker.reject(
    location,
    `use of undeclared identifier '${name}'${explainUndeclared(checker.dialect, name)}`,
  );
}

function checkComma(checker: Checker, { items: nodes, location }: Syntax<'comma'>): Expression {
  const items = nodes.map((node, at) => {
    const item = checkEffect(checker, node);
    if (at < nodes.length - 1)
      warnIfUnused(checker, node, item, 'left operand of comma operator has no effect');
    return item;
  });
  return { kind: 'comma', type: items.at(-1)!.type, location, items };
}

function checkChoice(checker: Checker, node: Syntax<'conditional'>): Expression {
  const test = checkValue(checker, node.condition);
  const side = (operand: syntax.Expression, runsIf: boolean): Expression =>
    checker.flow.operand(outcomeOf(test) !== !runsIf, () => checkValue(checker, operand));
  warnOfChoice(checker, node);
  if (!node.accept) return checkFallback(checker, test, side(node.reject, false), node.location);
  return checkConditional(checker, [test, side(node.accept, true), side(node.reject, false)], node.location);
}

function checkPrefix(checker: Checker, { operator, operand, location }: Syntax<'prefix'>): Expression {
  if (operator === '&') noteAddressOf(operand);
  const object = checkExpression(checker, operand);
  if (operator === '&') return checkAddressOf(checker, object, location);
  if (operator === '++' || operator === '--')
    return checkIncrement(checker, operator, object, 'new', location);
  const value = toValue(checker, object);
  return operator === '*'
    ? dereference(checker, value, location)
    : checkUnary(checker, operator, value, location);
}

function checkSuffix(
  checker: Checker,
  node: Syntax<'postfix' | 'member' | 'subscript'>,
  base: Expression,
): Expression {
  const { location } = node;
  if (node.kind === 'postfix') return checkIncrement(checker, node.operator, base, 'old', location);
  if (node.kind === 'subscript') {
    const element = checkSubscript(checker, base, checkExpression(checker, node.index), location);
    warnIfOutOfBounds(checker, node, element, location);
    return element;
  }
  if (!node.arrow) return checkMember(checker, base, node.name, location);
  const pointer = toValue(checker, base);
  if (pointer.type.kind !== 'pointer') {
    checker.reject(
      location,
      `member reference type ${quote(pointer.type)} is not a pointer; did you mean to use '.'?`,
    );
  }
  return checkMember(checker, dereference(checker, pointer, location), node.name, location);
}

function checkChain(checker: Checker, last: Syntax<'binary'>): Expression {
  const links: Syntax<'binary'>[] = [];
  let first: syntax.Expression = last;
  for (; first.kind === 'binary'; first = first.left) links.push(first);
  let left = checkValue(checker, first);
  let isDecided = false;
  for (const [at, link] of links.reverse().entries()) {
    const { operator, location } = link;
    // Only the last operand can newly decide a run of `&&` or `||`.
    const continuesRun = links[at - 1]?.operator === operator && left.kind === 'binary';
    const last: Expression = continuesRun ? (left as Binary).right : left;
    isDecided =
      isLogical(operator) && ((continuesRun && isDecided) || outcomeOf(last) === (operator === '||'));
    const right = isDecided
      ? checker.flow.operand(false, () => checkValue(checker, link.right))
      : checkValue(checker, link.right);
    const binary = checkBinary(checker, operator, left, right, location);
    if (!checker.inLibrary) {
      warnOfOperator(checker, link, left, right);
      warnOfOperands(checker, link, [left, right], binary);
    }
    left = fold(binary);
  }
  return left;
}

function checkCast(checker: Checker, typeName: syntax.TypeName, operand: syntax.Expression): Expression {
  const type = unqualified(resolveTypeName(checker, typeName));
  const literal = isVector(type) && checkVectorLiteral(checker, type as NumberType, operand);
  const result = literal || cast(checker, checkValue(checker, operand), type, typeName.location);
  return result.kind === 'convert' ? { ...result, isCast: true } : result;
}

/** Parentheses after a vector type make a literal, which binds tighter than suffixes: `(int2)(1, 2).x`. */
function checkVectorLiteral(checker: Checker, type: NumberType, node: syntax.Expression): Expression | null {
  if ('base' in node) {
    const literal = checkVectorLiteral(checker, type, node.base);
    return literal && checkSuffix(checker, node, literal);
  }
  if (node.kind !== 'group') return null;
  const { inner, location } = node;
  const items = (inner.kind === 'comma' ? inner.items : [inner]).map((item) => checkValue(checker, item));
  if (items.length > 1) return composeVector(checker, type, items, location);
  const [only] = items as [Expression];
  const isScalar = only.type.kind === 'number' && only.type.lanes === 1;
  return cast(checker, isScalar ? coerce(only, numberType(type.element)) : only, type, location);
}

export function composeVector(
  checker: Checker,
  type: NumberType,
  parts: readonly Expression[],
  location: Location,
): Expression {
  const items = parts.map((part) => {
    if (part.type.kind !== 'number' || (part.type.lanes > 1 && part.type.element !== type.element)) {
      checker.reject(part.location, `cannot initialize elements of ${quote(type)} with ${quote(part.type)}`);
    }
    return coerce(part, numberType(type.element, part.type.lanes));
  });
  const count = items.reduce((sum, item) => sum + lanesOf(item.type), 0);
  if (count !== type.lanes) {
    const amount = count < type.lanes ? 'few' : 'many';
    const counts = `expected ${type.lanes} elements, have ${count}`;
    checker.reject(location, `too ${amount} elements in vector initialization (${counts})`);
  }
  return fold({ kind: 'vector', type, location, items });
}

function checkMeasure(checker: Checker, node: Syntax<'sizeof' | 'alignof' | 'vec_step'>): Expression {
  const { kind, location } = node;
  const { type, align } = describeOperand(checker, node.operand);
  if (kind === 'vec_step' ? type.kind !== 'number' : !isComplete(type)) {
    checker.reject(location, `invalid application of '${kind}' to type ${quote(unqualified(type))}`);
  }
  const name = kind === 'sizeof' && node.operand.kind !== 'type' ? withoutParentheses(node.operand) : null;
  const variable = name?.kind === 'name' ? checker.lookUp(name.text) : undefined;
  if (variable?.kind === 'variable' && variable.looksLikeArray) {
    checker.diagnostics.warning(
      location,
      `sizeof on array parameter '${variable.name}' gives the size of a pointer`,
    );
  }
  if (kind === 'vec_step') return constantOf(intType, storedLanesOf(type), location);
  return constantOf(checker.dialect.sizeType, kind === 'sizeof' ? sizeOfType(type) : align, location);
}

function checkOffsetOf(checker: Checker, node: Syntax<'offsetof'>): Expression {
  let type = resolveTypeName(checker, node.type);
  let offset = 0;
  for (const designator of node.designators) {
    if (designator.kind === 'index') {
      if (designator.last) checker.reject(designator.location, 'a range has no offset');
      if (type.kind !== 'array') checker.reject(designator.location, `${quote(type)} is not an array`);
      type = type.element;
      offset += Number(checkIntegerConstant(checker, designator.index)) * sizeOfType(type);
      continue;
    }
    const path = pathToField(type, designator.name);
    if (!path) checker.reject(designator.location, `no member named '${designator.name}' in ${quote(type)}`);
    for (const { field } of path) offset += field.offset;
    type = path.at(-1)!.field.type;
  }
  return constantOf(checker.dialect.sizeType, offset, node.location);
}
