/**
 * The macros by which clang and GCC describe a target. Portable headers test them in `#if`, where a missing one would
 * count as 0 in silence.
 */
import { floatLimits } from '../../library/macros';
import type { Target } from '../../target';
import type { LanguageOptions } from '../../token';

const signedTypes = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' } as const;
type Bits = keyof typeof signedTypes;

function maximumOf(bits: Bits, isSigned: boolean): string {
  const suffix = (isSigned || bits < 32 ? '' : 'U') + (bits === 64 ? 'L' : '');
  return `${(1n << BigInt(isSigned ? bits - 1 : bits)) - 1n}${suffix}`;
}

function integerMacros(name: string, bits: Bits, isSigned: boolean): string[] {
  return [
    `__${name}_TYPE__ ${isSigned ? 'signed' : 'unsigned'} ${signedTypes[bits]}`,
    `__${name}_MAX__ ${maximumOf(bits, isSigned)}`,
    `__${name}_WIDTH__ ${bits}`,
  ];
}

function floatMacros(prefix: string, decimalDigits: number, leastDenormal: string): string[] {
  const limits = 'DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP MAX MIN EPSILON'.split(' ');
  return [
    ...limits.map((limit) => `__${prefix}_${limit}__ ${floatLimits[`${prefix}_${limit}`]}`),
    `__${prefix}_DECIMAL_DIG__ ${decimalDigits}`,
    `__${prefix}_DENORM_MIN__ ${leastDenormal}`,
    `__${prefix}_HAS_INFINITY__ 1`,
    `__${prefix}_HAS_QUIET_NAN__ 1`,
  ];
}

/** Each as it would follow `#define`. */
export function targetMacros(target: Target, options: LanguageOptions): string[] {
  const { addressBits } = target;
  const widths = [8, 16, 32, 64] as const;
  const sized: [string, Bits][] = [
    ...['', '_LEAST', '_FAST'].flatMap((kind) =>
      widths.map((bits): [string, Bits] => [`INT${kind}${bits}`, bits]),
    ),
    ['INTMAX', 64],
    ['INTPTR', addressBits],
  ];
  const bitsOf = { SHORT: 16, INT: 32, LONG: 64, LONG_LONG: 64, FLOAT: 32, DOUBLE: 64 };
  const addressSized = { POINTER: addressBits, SIZE_T: addressBits, PTRDIFF_T: addressBits };
  const maxima = { SCHAR: 8, SHRT: 16, INT: 32, LONG: 64, LONG_LONG: 64 } as const;
  const plainWidths = { BOOL: 8, SHRT: 16, INT: 32, LONG: 64, LLONG: 64, POINTER: addressBits };
  return [
    '__ORDER_LITTLE_ENDIAN__ 1234',
    '__ORDER_BIG_ENDIAN__ 4321',
    '__ORDER_PDP_ENDIAN__ 3412',
    '__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__',
    '__LITTLE_ENDIAN__ 1',
    '__CHAR_BIT__ 8',
    '__FLT_RADIX__ 2',
    `__FLT_HAS_DENORM__ ${Number(target.floatDenormals)}`,
    `__FINITE_MATH_ONLY__ ${Number(options.finiteMath)}`,
    ...(options.finiteMath && options.unsafeMath ? ['__FAST_MATH__ 1'] : []),
    ...(addressBits === 64 ? ['_LP64 1', '__LP64__ 1'] : []),
    ...Object.entries({ ...bitsOf, ...addressSized }).map(([name, bits]) => `__SIZEOF_${name}__ ${bits / 8}`),
    ...Object.entries(maxima).map(([name, bits]) => `__${name}_MAX__ ${maximumOf(bits, true)}`),
    ...Object.entries(plainWidths).map(([name, bits]) => `__${name}_WIDTH__ ${bits}`),
    ...sized.flatMap(([name, bits]) => [
      ...integerMacros(name, bits, true),
      ...integerMacros(`U${name}`, bits, false),
    ]),
    ...integerMacros('SIZE', addressBits, false),
    ...integerMacros('PTRDIFF', addressBits, true),
    ...floatMacros('FLT', 9, '0x1p-149f'),
    ...(target.extensions.includes('cl_khr_fp64')
      ? [...floatMacros('DBL', 17, '0x1p-1074'), '__DBL_HAS_DENORM__ 1']
      : []),
  ];
}
