// Functions of a float's sign, exponent and significand. They work on bits, so that a device which flushes
// denormals or regroups products cannot change them.

@for T U: float uint, double ulong
// The exponent of a finite number other than zero, as if denormals were normalised.
int __exponent($T x) {
  $U bits = __magnitude(x);
  int field = bits >> ${T.fraction};
  return field != 0 ? field - ${T.bias} : ${T.bits} - ${T.fraction} - ${T.bias} - (int)clz(bits);
}
// The significand of such a number as an integer, with its leading bit where a normal number hides it.
$U __significand($T x) {
  $U bits = __magnitude(x), hidden = ($U)1 << ${T.fraction};
  return bits >= hidden ? (bits & (hidden - 1)) | hidden : bits << (clz(bits) - (${T.bits} - ${T.digits}));
}
// The number with the significand of x and a normal exponent, without a sign.
$T __with_exponent($T x, int exponent) {
  return as_$T(__significand(x) + (($U)(exponent + ${T.bias} - 1) << ${T.fraction}));
}
bool __is_zero($T x) { return __magnitude(x) == 0; }
bool __is_ordinary($T x) { return isfinite(x) & !__is_zero(x); }
// Negates by the sign bit, which keeps the sign of a zero where a driver would subtract from zero.
$T __negate_if($T x, bool negate) { return as_$T(as_$U(x) ^ ($U)negate << (${T.bits} - 1)); }
@lanes
$T fabs($T x) { return __op_abs(x); }
$T copysign($T x, $T y) { return as_$T(__magnitude(x) | (as_$U(y) & ($U)1 << (${T.bits} - 1))); }
$T nan($U code) { return NAN; }
int ilogb($T x) { return __is_zero(x) ? FP_ILOGB0 : isfinite(x) ? __exponent(x) : FP_ILOGBNAN; }
$T logb($T x) { return __is_zero(x) ? -INFINITY : isfinite(x) ? ($T)__exponent(x) : fabs(x); }
$T frexp($T x, int *exponent) {
  bool isOrdinary = __is_ordinary(x);
  *exponent = isOrdinary ? __exponent(x) + 1 : 0;
  return isOrdinary ? copysign(__with_exponent(x, -1), x) : x;
}
$T nextafter($T x, $T y) {
  if (isunordered(x, y)) return NAN;
  if (as_$U(x) == as_$U(y)) return y;
  if (__is_zero(x)) return __is_zero(y) ? y : copysign(as_$T(($U)1), y);
  bool grows = (signbit(x) == signbit(y)) & (__magnitude(y) > __magnitude(x));
  return as_$T(grows ? as_$U(x) + 1 : as_$U(x) - 1);
}

@for T: floats
@lanes n
$T ldexp($T x, int n) {
  if (!__is_ordinary(x)) return x;
  int exponent = __exponent(x) + clamp(n, -4096, 4096);
  if (exponent > ${T.bias}) return copysign(($T)INFINITY, x);
  if (exponent > -${T.bias}) return copysign(__with_exponent(x, exponent), x);
  // One product rounds a denormal result once.
  return copysign(__with_exponent(x, max(exponent + 64, 1 - ${T.bias})) * 0x1p-64, x);
}

// x * 2^n, where both x and the result are normal.
float __shift_exponent(float x, int n) { return as_float(as_int(x) + (n << 23)); }
double __shift_exponent(double x, int n) { return x * as_double((long)(n + 1023) << 52); }
