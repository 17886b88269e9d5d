/** The macros that go with the built-in functions: limits, mathematical constants and CLK_ values. */
import { CL } from '../../spec/constants';
import { mathConstants } from '../../spec/math-constants';
import type { Target } from '../target';
import type { LanguageOptions } from '../token';

type Macros = Readonly<Record<string, string | number>>;

const integerLimits: Macros = {
  CHAR_BIT: 8,
  CHAR_MAX: 127,
  CHAR_MIN: '(-128)',
  SCHAR_MAX: 127,
  SCHAR_MIN: '(-128)',
  UCHAR_MAX: 255,
  SHRT_MAX: 32767,
  SHRT_MIN: '(-32768)',
  USHRT_MAX: 65535,
  INT_MAX: 2147483647,
  INT_MIN: '(-2147483647 - 1)',
  UINT_MAX: '0xffffffffU',
  LONG_MAX: '0x7fffffffffffffffL',
  LONG_MIN: '(-0x7fffffffffffffffL - 1)',
  ULONG_MAX: '0xffffffffffffffffUL',
};

const floatMacros: Macros = {
  FLT_DIG: 6,
  FLT_MANT_DIG: 24,
  FLT_MAX_10_EXP: 38,
  FLT_MAX_EXP: 128,
  FLT_MIN_10_EXP: '(-37)',
  FLT_MIN_EXP: '(-125)',
  FLT_RADIX: 2,
  FLT_MAX: '0x1.fffffep127f',
  FLT_MIN: '0x1.0p-126f',
  FLT_EPSILON: '0x1.0p-23f',
  MAXFLOAT: '0x1.fffffep127f',
  HUGE_VALF: '__builtin_inff()',
  INFINITY: '__builtin_inff()',
  NAN: '__builtin_nanf("")',
  FP_ILOGB0: '(-2147483647 - 1)',
  FP_ILOGBNAN: 2147483647,
  ...Object.fromEntries(Object.entries(mathConstants).map(([name, value]) => [`${name}_F`, `${value}f`])),
};

const doubleMacros: Macros = {
  DBL_DIG: 15,
  DBL_MANT_DIG: 53,
  DBL_MAX_10_EXP: 308,
  DBL_MAX_EXP: 1024,
  DBL_MIN_10_EXP: '(-307)',
  DBL_MIN_EXP: '(-1021)',
  DBL_RADIX: 2,
  DBL_MAX: '0x1.fffffffffffffp1023',
  DBL_MIN: '0x1.0p-1022',
  DBL_EPSILON: '0x1.0p-52',
  HUGE_VAL: '((double)__builtin_inff())',
};

export const floatLimits: Macros = { ...floatMacros, ...doubleMacros };

const halfMacros: Macros = {
  HALF_DIG: 3,
  HALF_MANT_DIG: 11,
  HALF_MAX_10_EXP: 4,
  HALF_MAX_EXP: 16,
  HALF_MIN_10_EXP: '(-4)',
  HALF_MIN_EXP: '(-13)',
  HALF_RADIX: 2,
  HALF_MAX: '0x1.ffcp15h',
  HALF_MIN: '0x1.0p-14h',
  HALF_EPSILON: '0x1.0p-10h',
  ...Object.fromEntries(Object.entries(mathConstants).map(([name, value]) => [`${name}_H`, `${value}h`])),
};

const channelNames = `R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH sRGB sRGBx sRGBA sBGRA ABGR
  SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 UNORM_INT_101010_2
  SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT`;

const flagMacros: Macros = {
  CLK_LOCAL_MEM_FENCE: 1,
  CLK_GLOBAL_MEM_FENCE: 2,
  CLK_NORMALIZED_COORDS_FALSE: 0,
  CLK_NORMALIZED_COORDS_TRUE: 1,
  CLK_ADDRESS_NONE: 0,
  CLK_ADDRESS_CLAMP_TO_EDGE: 2,
  CLK_ADDRESS_CLAMP: 4,
  CLK_ADDRESS_REPEAT: 6,
  CLK_ADDRESS_MIRRORED_REPEAT: 8,
  CLK_FILTER_NEAREST: 0x10,
  CLK_FILTER_LINEAR: 0x20,
  ...Object.fromEntries(
    channelNames.split(/\s+/).map((name) => [`CLK_${name}`, CL[name as keyof typeof CL]]),
  ),
};

const version2Macros: Macros = {
  CLK_IMAGE_MEM_FENCE: 4,
  'ATOMIC_VAR_INIT(value)': '(value)',
  ATOMIC_FLAG_INIT: 0,
};

/** Without doubles, M_PI and its kin are still defined, as floats: many kernels use them so. */
const everywhere: Macros = { ...integerLimits, ...floatMacros, ...mathConstants, ...flagMacros };
const inLibrary: Macros = { ...everywhere, ...doubleMacros };

export function builtinMacros(target: Target, options: LanguageOptions): string {
  const macros = {
    ...everywhere,
    ...(target.extensions.includes('cl_khr_fp64') && doubleMacros),
    ...(target.extensions.includes('cl_khr_fp16') && halfMacros),
    ...(options.version >= 200 && version2Macros),
  };
  return Object.entries(macros)
    .map(([name, value]) => `#define ${name} ${value}\n`)
    .join('');
}

/** The library is not preprocessed, but may use these macros all the same. */
export function expandMacros(text: string): string {
  return text.replace(/\b[A-Z]\w+/g, (name) => String(inLibrary[name] ?? name));
}
