// Hyperbolic functions and their inverses.

@for T: floats
// (exp(|x|) + sign * exp(-|x|)) / 2
$T __mean_of_exponentials($T x, $T sign) {
  $T halved = __exp_shifted(fabs(x), -1.0);
  return mad(0.25 * sign, __op_nativeDiv(1.0, min(halved, 0x1p60)), halved);
}
@lanes
$T cosh($T x) { return __is_zero(x) ? 1.0 : __mean_of_exponentials(x, 1.0); }
$T sinh($T x) {
  $T square = x * x;
  return copysign(__within(x, 1.0) ? mad(x * square, __sinh_series(square), x) : __mean_of_exponentials(x, -1.0), x);
}
$T tanh($T x) {
  $T square = x * x, nearZero = mad(x * square, __tanh_series(square), x);
  // The quotient is small beside the result, and so is the error of the device's exponential.
  $T growth = __rough_exp2(min(fabs(x), 20.0) * (2.0 * M_LOG2E));
  $T nearOne = mad(-2.0, __op_nativeDiv(1.0, growth + 1.0), 1.0);
  bool isNearOne = !__within(x, 0.63) & !isnan(x);
  return copysign(isNearOne ? nearOne : nearZero, x);
}
$T asinh($T x) {
  $T magnitude = fabs(x), square = x * x;
  if (!__within(x, 0x1p28)) return copysign(log(magnitude) + M_LN2, x);
  return copysign(log1p(magnitude + __close_quotient(square, 1.0 + __close_root(1.0 + square))), x);
}
$T acosh($T x) {
  if (x < 1.0) return NAN;
  if (!__within(x, 0x1p28)) return log(x) + M_LN2;
  $T excess = x - 1.0;
  return log1p(excess + __close_root(mad(excess, excess, 2.0 * excess)));
}
$T atanh($T x) {
  $T magnitude = fabs(x);
  if (!__within(x, 1.0)) return __within(x, 1.0 + ${T.epsilon}) ? copysign(($T)INFINITY, x) : NAN;
  return copysign(0.5 * log1p(__close_quotient(2.0 * magnitude, 1.0 - magnitude)), x);
}
