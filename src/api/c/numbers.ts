/** The limits and mathematical constants that C programs get from `cl_platform.h`. */
import { mathConstants } from '../../spec/math-constants';

const FLT_MAX = (2 - 2 ** -23) * 2 ** 127;

const limits = {
  CL_CHAR_BIT: 8,
  CL_CHAR_MIN: -128,
  CL_CHAR_MAX: 127,
  CL_SCHAR_MIN: -128,
  CL_SCHAR_MAX: 127,
  CL_UCHAR_MAX: 255,
  CL_SHRT_MIN: -32768,
  CL_SHRT_MAX: 32767,
  CL_USHRT_MAX: 65535,
  CL_INT_MIN: -(2 ** 31),
  CL_INT_MAX: 2 ** 31 - 1,
  CL_UINT_MAX: 2 ** 32 - 1,
  CL_LONG_MIN: -(2n ** 63n),
  CL_LONG_MAX: 2n ** 63n - 1n,
  CL_ULONG_MAX: 2n ** 64n - 1n,

  CL_FLT_RADIX: 2,
  CL_FLT_DIG: 6,
  CL_FLT_MANT_DIG: 24,
  CL_FLT_MIN_EXP: -125,
  CL_FLT_MAX_EXP: 128,
  CL_FLT_MIN_10_EXP: -37,
  CL_FLT_MAX_10_EXP: 38,
  CL_FLT_MIN: 2 ** -126,
  CL_FLT_MAX: FLT_MAX,
  CL_FLT_EPSILON: 2 ** -23,

  CL_DBL_RADIX: 2,
  CL_DBL_DIG: 15,
  CL_DBL_MANT_DIG: 53,
  CL_DBL_MIN_EXP: -1021,
  CL_DBL_MAX_EXP: 1024,
  CL_DBL_MIN_10_EXP: -307,
  CL_DBL_MAX_10_EXP: 308,
  CL_DBL_MIN: 2 ** -1022,
  CL_DBL_MAX: Number.MAX_VALUE,
  CL_DBL_EPSILON: Number.EPSILON,

  CL_MAXFLOAT: FLT_MAX,
  CL_NAN: Number.NaN,
  CL_INFINITY: Infinity,
  CL_HUGE_VAL: Infinity,
  CL_HUGE_VALF: Infinity,
};

const doubles = Object.fromEntries(
  Object.entries(mathConstants).map(([name, value]) => [`CL_${name}`, value]),
) as Record<`CL_${keyof typeof mathConstants}`, number>;

const floats = Object.fromEntries(
  Object.entries(doubles).map(([name, value]) => [`${name}_F`, Math.fround(value)]),
) as Record<`${keyof typeof doubles}_F`, number>;

export const numbers = { ...limits, ...doubles, ...floats };
