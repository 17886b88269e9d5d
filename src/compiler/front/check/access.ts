/** Reaching into pointers, arrays, structs and vectors. */
import type { Location } from '../../diagnostics';
import { constant } from '../../ir/build';
import type { Checker } from './checker';
import { vectorSizes } from './dialect';
import { fold, integerValue } from './fold';
import { isLvalue, newVariable, takeAddress, toValue } from './objects';
import { checkBinary } from './operators';
import { quote } from './spelling';
import type { Expression } from './tree';
import {
  isIntegerScalar,
  type NumberType,
  numberType,
  pathToField,
  qualify,
  sizeOfType,
  storedLanesOf,
  unqualified,
} from './types';

export function dereference(checker: Checker, pointer: Expression, location: Location): Expression {
  const { type } = pointer;
  if (type.kind !== 'pointer')
    checker.reject(location, `indirection requires pointer operand (${quote(type)} invalid)`);
  return { kind: 'dereference', type: type.target, location, pointer };
}

export function checkSubscript(
  checker: Checker,
  first: Expression,
  second: Expression,
  location: Location,
): Expression {
  const [base, position] = isIntegerScalar(first.type) ? [second, first] : [first, second];
  const { type } = base;
  if (type.kind !== 'array' && type.kind !== 'pointer' && (type.kind !== 'number' || type.lanes === 1)) {
    checker.reject(location, 'subscripted value is not an array, pointer, or vector');
  }
  const index = toValue(checker, position);
  if (!isIntegerScalar(index.type)) checker.reject(index.location, 'array subscript is not an integer');
  if (type.kind === 'array') return { kind: 'element', type: type.element, location, base, index };
  if (type.kind === 'number') return subscriptVector(checker, base, index, location);
  return dereference(checker, checkBinary(checker, '+', toValue(checker, base), index, location), location);
}

/** A lane that is chosen at run time is found in memory. */
function subscriptVector(
  checker: Checker,
  base: Expression,
  index: Expression,
  location: Location,
): Expression {
  const type = base.type as NumberType;
  const lane = integerValue(index);
  if (lane !== null) {
    if (lane < 0 || lane >= type.lanes)
      checker.reject(location, `vector index ${lane} exceeds type ${quote(type)}`);
    return swizzle(base, [Number(lane)], location);
  }
  if (base.kind === 'swizzle' && isLvalue(base)) {
    const lanes = base.lanes.map((each) => constant('u32', each));
    const table = { kind: 'constant', type: numberType('uint', lanes.length), location, lanes } as const;
    const chosen = toValue(checker, subscriptVector(checker, table, index, location));
    return subscriptVector(checker, base.base, chosen, location);
  }
  const vector = isLvalue(base) ? base : readOnlyCopy(toValue(checker, base));
  const element = qualify(numberType(type.element), vector.type);
  takeAddress(vector);
  return { kind: 'element', type: element, location, base: vector, index };
}

function readOnlyCopy(value: Expression): Expression {
  const variable = newVariable('vector', qualify(unqualified(value.type), { isConst: true }), value.location);
  variable.pieces = [{ offset: 0, size: sizeOfType(value.type), value }];
  return { kind: 'literal', type: variable.type, location: value.location, variable };
}

export function checkMember(
  checker: Checker,
  base: Expression,
  name: string,
  location: Location,
): Expression {
  const { type } = base;
  if (type.kind === 'number' && type.lanes > 1)
    return swizzle(base, selectLanes(checker, type, name, location), location);
  if (type.kind === 'pointer') {
    checker.reject(location, `member reference type ${quote(type)} is a pointer; did you mean to use '->'?`);
  }
  if (type.kind !== 'record') {
    checker.reject(location, `member reference base type ${quote(type)} is not a structure, union or vector`);
  }
  if (!type.record.layout)
    checker.reject(location, `incomplete definition of type ${quote(unqualified(type))}`);
  const path = pathToField(type, name);
  if (!path) checker.reject(location, `no member named '${name}' in ${quote(unqualified(type))}`);
  return path.reduce<Expression>(
    (outer, { field }) => ({
      kind: 'member',
      type: qualify(field.type, outer.type),
      location,
      base: outer,
      offset: field.offset,
      align: field.align,
    }),
    base,
  );
}

/** A swizzle of a swizzle becomes one. */
function swizzle(base: Expression, lanes: readonly number[], location: Location): Expression {
  const type = qualify(numberType((base.type as NumberType).element, lanes.length), base.type);
  if (base.kind !== 'swizzle') return fold({ kind: 'swizzle', type, location, base, lanes });
  const padding = storedLanesOf(base.base.type);
  return { ...base, type, location, lanes: lanes.map((lane) => base.lanes[lane] ?? padding) };
}

const halves: Readonly<Record<string, (index: number, half: number) => number>> = {
  lo: (index) => index,
  hi: (index, half) => half + index,
  even: (index) => 2 * index,
  odd: (index) => 2 * index + 1,
};

function selectLanes(checker: Checker, type: NumberType, name: string, location: Location): number[] {
  const half = storedLanesOf(type) / 2;
  if (Object.hasOwn(halves, name))
    return Array.from({ length: half }, (_, index) => halves[name]!(index, half));
  const isNumeric = /^s[\da-f]+$/i.test(name);
  const letters = ['xyzw', 'rgba'].find((set) => [...name].every((letter) => set.includes(letter)));
  if (!isNumeric && !letters) checker.reject(location, `illegal vector component name '${name}'`);
  const lanes = isNumeric
    ? [...name.slice(1)].map((digit) => Number.parseInt(digit, 16))
    : [...name].map((letter) => letters!.indexOf(letter));
  if (lanes.some((lane) => lane >= type.lanes)) {
    checker.reject(location, `vector component access exceeds type ${quote(unqualified(type))}`);
  }
  if (lanes.length > 1 && !vectorSizes.includes(lanes.length)) {
    checker.reject(
      location,
      `vector component access has invalid length ${lanes.length}; supported: 1, 2, 3, 4, 8, 16`,
    );
  }
  return lanes;
}
