// Arithmetic that keeps what rounding would lose. A pair is a sum that is not evaluated, with its larger part first.

// a * b - product, exactly, where product is the rounded a * b.
@if fusedFma
float __product_error(float a, float b, float product) { return __op_fma(a, b, -product); }
// c - a * b, where the two nearly cancel.
float __minus_product(float c, float a, float b) { return __op_fma(-a, b, c); }

@if softDoubles
double __product_error(double a, double b, double product) { return __op_fma(a, b, -product); }
double __minus_product(double c, double a, double b) { return __op_fma(-a, b, c); }

// The upper half of a significand. Products of halves are exact.
float __head(float x) { return as_float(as_uint(x) & 0xfffff000u); }
double __head(double x) {
  double spread = x * (0x1p27 + 1.0);
  return spread - (spread - x);
}

@for T: floats
$T __product_error($T a, $T b, $T product) {
  $T aHead = __head(a), aTail = a - aHead, bHead = __head(b), bTail = b - bHead;
  return mad(aTail, bTail, mad(aTail, bHead, mad(aHead, bTail, mad(aHead, bHead, -product))));
}
$T __minus_product($T c, $T a, $T b) {
  $T product = a * b;
  return (c - product) - __product_error(a, b, product);
}
$T2 __pair_sum($T larger, $T smaller) {
  $T sum = larger + smaller;
  return ($T2)(sum, (larger - sum) + smaller);
}
$T2 __pair_product($T2 a, $T b) {
  $T product = a.x * b;
  return ($T2)(product, mad(a.y, b, __product_error(a.x, b, product)));
}
// Division and square root to about one ulp, where the device's own may be off by more. Operands are moderate.
$T __close_quotient($T a, $T b) {
  $T inverse = __op_nativeDiv(1.0, b), quotient = a * inverse;
  return mad(mad(-quotient, b, a), inverse, quotient);
}
$T __close_root($T x) {
  $T inverse = rsqrt(max(x, ${T.min})), root = x * inverse;
  return mad(mad(-root, root, x), 0.5 * inverse, root);
}

// Adding 1.5 * 2^23 rounds to a whole number, faster on a GPU than rint and a cast. Both are exact below 2^22.
float __nearest_multiple(float x, float inverse) { return mad(x, inverse, 0x1.8p23) - 0x1.8p23; }
int __whole(float n) { return as_int(n + 0x1.8p23) - as_int(0x1.8p23); }
double __nearest_multiple(double x, double inverse) { return rint(x * inverse); }
int __whole(double n) { return (int)n; }

@if fusedFma
float fma(float a, float b, float c) { return __op_fma(a, b, c); }

@lanes
double fma(double a, double b, double c) { return __op_fma(a, b, c); }
float fma(float a, float b, float c) {
  if (!__is_ordinary(a) | !__is_ordinary(b)) return a * b + c;
  if (!__is_ordinary(c)) return __is_zero(c) ? a * b : c;
  // Both terms become integers in units of 2^(exponent - 60).
  int productExponent = __exponent(a) + __exponent(b), exponent = max(productExponent, __exponent(c));
  long product = __sticky_shift((ulong)__significand(a) * __significand(b) << 14, exponent - productExponent);
  long addend = __sticky_shift((ulong)__significand(c) << 37, exponent - __exponent(c));
  long sum = (signbit(a) != signbit(b) ? -product : product) + (signbit(c) ? -addend : addend);
  return ldexp((float)sum, exponent - 60);
}

// Shifts right, and sets the last bit if any are lost, so that a later rounding still knows of them.
ulong __sticky_shift(ulong bits, int count) {
  uint by = min(count, 63), back = 2u << ~by;
  uint lost = (uint)bits * back, low = (uint)(bits >> 32) * back + ((uint)bits >> by), high = (uint)(bits >> 32) >> by;
  bool isFar = by > 31;
  return upsample(isFar ? 0 : high, (isFar ? high : low) | min(isFar ? lost | low : lost, 1u));
}
