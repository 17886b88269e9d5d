/** The `__builtin_` functions. The checker and `__has_builtin` both read this table, so they agree. */

export type BitOperation =
  | 'clz'
  | 'ctz'
  | 'clrsb'
  | 'ffs'
  | 'parity'
  | 'popcount'
  | 'abs'
  | 'bswap'
  | 'bitreverse'
  | 'rotateleft'
  | 'rotateright';

type Integer = 'uchar' | 'ushort' | 'int' | 'uint' | 'long' | 'ulong';
export type Precision = 'float' | 'double';

/** `operation` is the name without what stands for a type. */
export type ClangBuiltin =
  | { readonly family: 'bits'; readonly operation: BitOperation; readonly element: Integer }
  | { readonly family: 'carry'; readonly operation: 'add' | 'sub'; readonly element: Integer }
  /** Without an element, each operand keeps its own type. */
  | { readonly family: 'overflow'; readonly operation: 'add' | 'sub' | 'mul'; readonly element?: Integer }
  | { readonly family: 'math'; readonly operation: string; readonly element: Precision }
  /** The parser reads those of `syntax`, whose operands include types. */
  | { readonly family: 'classify' | 'memory' | 'vector' | 'hint' | 'syntax'; readonly operation: string };

const table = new Map<string, ClangBuiltin>();
const wordsOf = (text: string): string[] => text.split(/\s+/);

function add(name: string, builtin: ClangBuiltin): void {
  table.set(`__builtin_${name}`, builtin);
}

const widths = [
  [8, 'uchar'],
  [16, 'ushort'],
  [32, 'uint'],
  [64, 'ulong'],
] as const;
const lengths = [
  ['', 'int', 'uint'],
  ['l', 'long', 'ulong'],
  ['ll', 'long', 'ulong'],
] as const;

for (const [bits, element] of widths) {
  for (const operation of ['bswap', 'bitreverse', 'rotateleft', 'rotateright'] as const) {
    if (operation !== 'bswap' || bits > 8) add(operation + bits, { family: 'bits', operation, element });
  }
}
for (const [length, signed, unsigned] of lengths) {
  for (const operation of ['clz', 'ctz', 'parity', 'popcount'] as const)
    add(operation + length, { family: 'bits', operation, element: unsigned });
  for (const operation of ['clrsb', 'ffs'] as const)
    add(operation + length, { family: 'bits', operation, element: signed });
  add(`${length}abs`, { family: 'bits', operation: 'abs', element: signed });
  for (const operation of ['add', 'sub', 'mul'] as const) {
    add(`s${operation}${length}_overflow`, { family: 'overflow', operation, element: signed });
    add(`u${operation}${length}_overflow`, { family: 'overflow', operation, element: unsigned });
  }
  for (const operation of ['add', 'sub'] as const)
    add(`${operation}c${length}`, { family: 'carry', operation, element: unsigned });
}
for (const operation of ['clz', 'ctz'] as const)
  add(`${operation}s`, { family: 'bits', operation, element: 'ushort' });
for (const operation of ['add', 'sub', 'mul'] as const)
  add(`${operation}_overflow`, { family: 'overflow', operation });
for (const operation of ['add', 'sub'] as const) {
  add(`${operation}cb`, { family: 'carry', operation, element: 'uchar' });
  add(`${operation}cs`, { family: 'carry', operation, element: 'ushort' });
}

const math = `acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim
  floor fma fmax fmin fmod frexp huge_val hypot ilogb inf ldexp lgamma llrint llround log log10 log1p log2 logb lrint
  lround modf nan nearbyint nextafter pow powi remainder remquo rint round roundeven scalbn signbit sin sinh sqrt tan tanh
  tgamma trunc`;
for (const operation of wordsOf(math)) {
  for (const suffix of ['', 'f', 'l'])
    add(operation + suffix, { family: 'math', operation, element: suffix === 'f' ? 'float' : 'double' });
}

const elementwise = `abs acos add_sat asin atan atan2 ceil copysign cos cosh exp exp10 exp2 floor fma fmod log log10 log2 max
  min nearbyint popcount pow rint round roundeven sin sinh sqrt sub_sat tan tanh trunc`;
for (const operation of wordsOf(elementwise).map((name) => `elementwise_${name}`))
  add(operation, { family: 'vector', operation });

const plainFamilies = {
  // `signbit` without a suffix takes either precision, and so replaces the entry above.
  classify: `fpclassify isfinite isgreater isgreaterequal isinf isinf_sign isless islessequal islessgreater isnan isnormal
    isunordered signbit`,
  memory: `memcmp memcpy memcpy_inline memmove memset memset_inline nontemporal_load nontemporal_store printf strcmp
    strlen`,
  vector: 'reduce_add reduce_and reduce_max reduce_min reduce_mul reduce_or reduce_xor shufflevector',
  hint: 'assume assume_aligned choose_expr constant_p expect expect_with_probability prefetch unpredictable unreachable',
  syntax: 'astype convertvector offsetof types_compatible_p',
};
for (const [family, names] of Object.entries(plainFamilies)) {
  for (const operation of wordsOf(names))
    add(operation, { family: family as keyof typeof plainFamilies, operation });
}

export const CLANG_BUILTINS: ReadonlyMap<string, ClangBuiltin> = table;
