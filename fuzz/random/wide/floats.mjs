// Statements on doubles and halves, with only the operations whose rounding the specification fixes.
import { recordLong, size } from './sizes.mjs';

const LITERALS = ['0.5', '0.1', '3.0', '-0.7', '1e-3', '1024.0', '0.0'];

const word = (chance) => `input[id + ${chance.between(5, 60)}]`;
/** Of an ordinary size, so that no device flushes anything on the way. */
const float = (chance) => `((float)(short)${word(chance)} * 0x1p-${chance.below(12)}f)`;

function double(chance, depth) {
  if (depth === 0) {
    const anyBits = `as_double((uint2)(${word(chance)}, ${word(chance)}${chance.pick(['', ' & 0x801fffff', ' | 0x7fc00000'])}))`;
    return chance.pick([
      anyBits,
      chance.pick(LITERALS),
      `(double)${float(chance)}`,
      `(double)(long)${size(chance, 1)}`,
    ]);
  }
  const [a, b, c] = [0, 1, 2].map(() => double(chance, chance.below(depth)));
  return chance.firstOf([
    [6, () => `(${a} ${chance.pick([...'+-*/'])} ${b})`],
    [2, () => `${chance.pick(['sqrt', 'floor', 'ceil', 'rint', 'trunc', 'round', 'fabs'])}(${a})`],
    [1, () => `fma(${a}, ${b}, ${c})`],
    [1, () => `ldexp(${a}, (char)${word(chance)} * 9)`],
    [1, () => `(${a} ${chance.pick(['<', '<=', '==', '!='])} ${b} ? ${c} : ${a})`],
  ]);
}

export function doubleStatement(chance) {
  const [x, y, literal] = [float(chance), float(chance), chance.pick(LITERALS)];
  const mixed = chance.pick([
    `${x} ${chance.pick([...'+-*'])} ${literal}`,
    `${x} * ${literal} + ${y}`,
    `${x} < ${literal} ? ${y} : ${literal}`,
  ]);
  return chance.pick([
    [`double d = ${double(chance, 3)};`, recordLong('isnan(d) ? 0 : as_ulong(d)')],
    [
      `double d = ${double(chance, 2)};`,
      recordLong(`isnan(d) ? 0 : convert_long_sat${chance.pick(['', '_rte', '_rtn'])}(d)`),
    ],
    [`float f = ${mixed};`, recordLong('as_uint(f)')],
  ]);
}

/** A cast rounds each result, since a compiler may otherwise keep more digits between operations. */
function half(chance, depth) {
  if (depth === 0)
    return chance.pick([`as_half((ushort)${word(chance)})`, `(half)${float(chance)}`, '0.333h']);
  const [a, b] = [0, 1].map(() => half(chance, chance.below(depth)));
  return chance.pick([
    `(half)(${a} ${chance.pick([...'+-*'])} ${b})`,
    `rint(${a})`,
    `(${a} < ${b} ? ${b} : ${a})`,
  ]);
}

export const halfStatement = (chance) => [
  `half h = ${half(chance, 2)};`,
  recordLong('isnan(h) ? 0 : as_ushort(h)'),
];
