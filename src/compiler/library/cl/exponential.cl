// Exponentials: b^x = 2^n * exp(r), with a whole n and |r| <= log(2) / 2.

// For where the result's error is far less than the exponential's. No device has one of its own for doubles.
float __rough_exp2(float x) { return __native_exp2(x); }
double __rough_exp2(double x) { return exp2(x); }

@for T: floats
$T __exp_of_rest($T r) { return mad(mad(__exp_series(r), r, 1.0), r, 1.0); }
// x - n * log(2). The first part of the constant has 15 bits, so its product is exact.
$T __exp_rest($T x, $T n) { return mad(n, -1.4286068203094173e-6, mad(n, -0.693145751953125, x)); }
// p * 2^n for p near 1. If n is huge, infinite or NaN, p is ignored. A branch costs a GPU more than a float's product.
$T __exp_scale($T p, $T n) {
  int exponent = __whole(n);
  if (sizeof($T) > 4 && __within(n, ${T.bias}.0 - 2.0)) return __shift_exponent(p, exponent);
  $T inTwoSteps = __shift_exponent(p, exponent >> 1) * __shift_exponent(1.0, exponent - (exponent >> 1));
  $T limit = n < 0.0 ? 0.0 : n + INFINITY;
  return __within(n, 1.5 * ${T.bias}.0) ? inTwoSteps : limit;
}
// exp(x) * 2^shift
$T __exp_shifted($T x, $T shift) {
  $T n = __nearest_multiple(x, M_LOG2E);
  return __exp_scale(__exp_of_rest(__exp_rest(x, n)), n + shift);
}
$T __exp_of_pair($T2 x) {
  $T n = __nearest_multiple(x.x, M_LOG2E);
  return __exp_scale(__exp_of_rest(__exp_rest(x.x, n) + x.y), n);
}
// exp(x) * factor, even if exp(x) alone is out of range. |x| is below 10,000.
$T __exp_of_pair_times($T2 x, $T factor) {
  $T n = __nearest_multiple(x.x, M_LOG2E);
  return ldexp(__exp_of_rest(__exp_rest(x.x, n) + x.y) * factor, __whole(n));
}
@lanes
$T exp($T x) {
  $T n = __nearest_multiple(x, M_LOG2E);
  return __exp_scale(__exp_of_rest(__exp_rest(x, n)), n);
}
$T exp2($T x) {
  $T n = __nearest_multiple(x, 1.0);
  return __exp_scale(__exp_of_rest((x - n) * M_LN2), n);
}
$T exp10($T x) {
  $T n = __nearest_multiple(x, 3.3219280948873623);
  return __exp_scale(__exp_of_rest(mad(n, -4.605038981195214e-6, mad(n, -0.301025390625, x)) * M_LN10), n);
}
$T expm1($T x) {
  if (!__within(x, ${T.digits}.0)) return exp(x) - 1.0;
  // With n = 1 and a negative r, the last sum would cancel.
  $T n = (x > 0.0) & (x < 0.7) ? 0.0 : __nearest_multiple(x, M_LOG2E);
  $T r = __exp_rest(x, n), power = __shift_exponent(1.0, __whole(n));
  return copysign(mad(mad(r * r, __expm1_series(r), r), power, power - 1.0), x);
}
