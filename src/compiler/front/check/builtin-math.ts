/** C's spellings of the math functions, and its tests of floats. The library does the work. */
import type { Precision } from '../../clang-builtins';
import { apply } from '../../ir/build';
import type { BuiltinCall } from './builtin-call';
import { coerce, higherRanked } from './conversions';
import { constantOf } from './fold';
import type { Expression } from './tree';
import { intType, isFloating, type NumberType, numberType } from './types';

const libraryNames: Readonly<Record<string, string>> = {
  nearbyint: 'rint',
  roundeven: 'rint',
  scalbn: 'ldexp',
  powi: 'pown',
};

/** Without `double` on the device, the forms for it work on floats, as its literals do. */
export function checkMath(call: BuiltinCall, operation: string, precision: Precision): Expression {
  const { checker, location } = call;
  const type = numberType(checker.dialect.hasDouble ? precision : 'float');
  if (operation === 'nan') return constantOf(type, NaN, location);
  if (operation === 'inf' || operation === 'huge_val') return constantOf(type, Infinity, location);
  const rounding = /^ll?(rint|round)$/.exec(operation)?.[1];
  const name = rounding ?? libraryNames[operation] ?? operation;
  const { parameterTypes } = call.overload(name, [type]);
  call.requireCount(parameterTypes.length);
  const operands = parameterTypes.map((each, at) =>
    each.kind === 'pointer' ? call.passedPointer(at, each.target) : call.passed(at, each),
  );
  if (name === 'fabs') return call.computed(type, operands, ([x]) => [apply('abs', x!)]);
  const result = call.library(name, [type], operands);
  return rounding ? coerce(result, numberType('long')) : result;
}

export function checkClassification(call: BuiltinCall, operation: string): Expression {
  const classes = operation === 'fpclassify' ? 5 : 0;
  call.requireCount(classes + (/less|greater|unordered/.test(operation) ? 2 : 1));
  const values = call.operands.slice(classes);
  const types = values.map(
    ({ type }, at): NumberType =>
      type.kind === 'number' && type.lanes === 1 ? type : call.refuse(classes + at, 'a scalar'),
  );
  const type = types.reduce(higherRanked);
  if (!isFloating(type)) call.refuse(classes, 'a floating-point number');
  if (classes === 0)
    return call.library(operation === 'isinf_sign' ? '__isinf_sign' : operation, [type], values);
  const answers = call.operands.slice(0, classes).map((_, at) => call.passed(at, intType));
  return call.library('__fpclassify', [type], [...values, ...answers]);
}
