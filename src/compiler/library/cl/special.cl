// The error and gamma functions.

@lanes
float erf(float x) {
  // erfc is small beside the result, and so is the error of the device's exponential.
  float nearOne = 1.0 - __native_exp2(__erf_tail_series(min(fabs(x), 4.0) - 1.0));
  float nearZero = x * __erf_series(x * x);
  bool isNearOne = !__within(x, 1.0) & !isnan(x);
  return copysign(isNearOne ? nearOne : nearZero, x);
}
double erf(double x) { return fabs(x) >= 1.0 ? copysign(1.0 - __erfc_tail(fabs(x)), x) : x * __erf_series(x * x); }

@for T: floats
// erfc(x) from 0.5 up. Beyond 27.3 it underflows even as a double.
$T __erfc_tail($T x) {
  x = min(x, 27.5);
  $T factor = __op_nativeDiv(__erfc_series(__close_quotient(x - 3.0, x + 3.0)), mad(2.0, x, 1.0));
  return __exp_of_pair_times(__pair_product(($T2)(-x, 0.0), x), factor);
}
// log(gamma(x)) as a pair, from 8 up, by Stirling's formula. The constant is (log(2 pi) - 1) / 2.
$T2 __stirling($T x) {
  $T2 logarithm = __log_pair(x), large = __pair_product(($T2)(logarithm.x - 1.0, logarithm.y), x - 0.5);
  $T inverse = __op_nativeDiv(1.0, x);
  return __pair_sum(large.x, mad(inverse, __stirling_series(inverse * inverse), large.y) + 0.41893853320467274);
}
// gamma(x) between -8 and 8, by stepping from gamma(1 + r) with |r| <= 1/2. Each factor is exact.
$T __gamma_near_zero($T x) {
  $T n = rint(x), r = x - n, steps = 1.0;
  for ($T k = min(n, 1.0); k < max(n, 1.0); k += 1.0) steps *= r + k;
  $T inverse = mad(r, __gamma_series(r), 1.0);
  return n > 0.0 ? steps / inverse : 1.0 / (steps * inverse);
}
bool __is_pole($T x) { return (x <= 0.0) & (floor(x) == x); }
@lanes
$T lgamma($T x) {
  if (!isfinite(x)) return fabs(x);
  if (__is_pole(x)) return INFINITY;
  if (__within(x, ${T.epsilon})) return -log(fabs(x));
  if ((x >= 0.5) & (x <= 2.5)) {
    // Near the zeros at 1 and 2, gamma itself has too few bits.
    $T r = x - (x > 1.5 ? 2.0 : 1.0);
    return log1p(x > 1.5 ? r : 0.0) - log1p(r * __gamma_series(r));
  }
  if (__within(x, 8.0)) return log(fabs(__gamma_near_zero(x)));
  if (x > 0x1p60) return x * (log(x) - 1.0);
  $T ofMagnitude = __stirling(fabs(x)).x;
  return x > 0.0 ? ofMagnitude : log(M_PI / fabs(x * __sinpi(x))) - ofMagnitude;
}
$T erfc($T x) {
  if (__within(x, 0.5) | isnan(x)) return mad(-x, __erf_series(x * x), 1.0);
  $T tail = __erfc_tail(fabs(x));
  return x < 0.0 ? 2.0 - tail : tail;
}
$T tgamma($T x) {
  if (__vanishes(x)) return copysign(($T)INFINITY, x);
  if (isnan(x) | __is_pole(x)) return NAN;
  if (__within(x, 8.0)) return __gamma_near_zero(x);
  // Beyond 200 the result overflows, or for a negative x underflows, even as a double.
  $T2 logarithm = __stirling(min(fabs(x), 200.0));
  return __exp_of_pair_times(x > 0.0 ? logarithm : -logarithm, x > 0.0 ? 1.0 : -M_PI / (x * __sinpi(x)));
}
$T lgamma_r($T x, int *sign) {
  *sign = __is_pole(x) ? 0 : (x < 0.0) & __is_odd(floor(x)) ? -1 : 1;
  return lgamma(x);
}
