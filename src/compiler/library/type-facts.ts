/** The type families that `@for` names, and the facts behind `${T.fact}`. */

const small = ['char', 'uchar', 'short', 'ushort'];
const integers = [...small, 'int', 'uint', 'long', 'ulong'];
const floats = ['float', 'double'];
export const VECTOR_WIDTHS = ['2', '3', '4', '8', '16'];

export const families: ReadonlyMap<string, readonly string[]> = new Map([
  ['small', small],
  ['signed', integers.filter((type) => !type.startsWith('u'))],
  ['unsigned', integers.filter((type) => type.startsWith('u'))],
  ['integers', integers],
  ['floats', floats],
  ['scalars', [...integers, 'half', ...floats]],
  ['widths', VECTOR_WIDTHS],
  ['roundings', ['_rte', '_rtz', '_rtp', '_rtn']],
  ['nothing', ['']],
]);

type Facts = Readonly<Record<string, string | number>>;

function integerPair(signed: string, bits: number, macro: string, wide: string): Record<string, Facts> {
  const unsigned = `u${signed}`;
  const shared = { signed, unsigned, bits };
  return {
    [signed]: { ...shared, min: `${macro}_MIN`, max: `${macro}_MAX`, digits: bits - 1, wide },
    [unsigned]: { ...shared, min: 0, max: `U${macro}_MAX`, digits: bits, wide: `u${wide}` },
  };
}

/** `digits` counts the bits of a magnitude, `fraction` those stored after the point. `wide` has twice the bits. */
const facts: Readonly<Record<string, Facts>> = {
  ...integerPair('char', 8, 'CHAR', 'short'),
  ...integerPair('short', 16, 'SHRT', 'int'),
  ...integerPair('int', 32, 'INT', 'long'),
  ...integerPair('long', 64, 'LONG', 'long'),
  half: { signed: 'short', unsigned: 'ushort' },
  float: {
    signed: 'int',
    unsigned: 'uint',
    bits: 32,
    digits: 24,
    fraction: 23,
    bias: 127,
    min: 'FLT_MIN',
    max: 'FLT_MAX',
    epsilon: 'FLT_EPSILON',
  },
  double: {
    signed: 'long',
    unsigned: 'ulong',
    bits: 64,
    digits: 53,
    fraction: 52,
    bias: 1023,
    min: 'DBL_MIN',
    max: 'DBL_MAX',
    epsilon: 'DBL_EPSILON',
  },
};

export function factOf(type: string, name: string): string {
  const fact = facts[type]?.[name];
  if (fact === undefined) throw new Error(`The built-in library asks for the unknown fact ${type}.${name}.`);
  return String(fact);
}
