// Logarithms: x = 2^e * (1 + f), with 1 + f between the square roots of 1/2 and 2.

// These three treat denormals as the device does. A split is (f, e).
@if floatDenormals
bool __vanishes(float x) { return __is_zero(x); }
bool __has_logarithm(float x) { return as_uint(x) - 1 < as_uint(FLT_MAX); }
float2 __log_split(float x) { return __log_split_any(x); }

bool __vanishes(float x) { return __within(x, FLT_MIN); }
bool __has_logarithm(float x) { return as_uint(x) - as_uint(FLT_MIN) < 0x7f000000u; }
float2 __log_split(float x) { return __log_split_normal(x, M_SQRT1_2); }
bool __vanishes(double x) { return x == 0.0; }
bool __has_logarithm(double x) { return (x > 0.0) & (x <= DBL_MAX); }
double2 __log_split(double x) { return __log_split_any(x); }

@for T S: float int, double long
// Here 1 + f lies between `lowest` and twice that.
$T2 __log_split_normal($T x, $T lowest) {
  $S e = (as_$S(x) - as_$S(lowest)) >> ${T.fraction};
  return ($T2)(as_$T(as_$S(x) - (e << ${T.fraction})) - 1.0, ($T)(int)e);
}
$T2 __log_split_any($T x) {
  bool isDenormal = x < ${T.min};
  $T2 split = __log_split_normal(isDenormal ? x * 0x1p64 : x, M_SQRT1_2);
  return ($T2)(split.x, isDenormal ? split.y - 64.0 : split.y);
}
$T __log_or_limit($T x, $T logarithm) {
  $T ofOthers = signbit(x) ? NAN : x, limit = __vanishes(x) ? -INFINITY : ofOthers;
  return __has_logarithm(x) ? logarithm : limit;
}
// log(1 + f) = 2 atanh(s) with s = f / (2 + f). This gives s as a pair.
$T2 __log_ratio($T f) {
  $T inverse = __op_nativeDiv(1.0, 2.0 + f), s = f * inverse;
  return ($T2)(s, __minus_product(mad(-2.0, s, f), s, f) * inverse);
}
@lanes
$T log($T x) {
  $T2 split = __log_split(x);
  $T f = split.x;
  return __log_or_limit(x, mad(split.y, M_LN2, mad(f * f, __log_series(f), f)));
}
$T log2($T x) {
  $T2 split = __log_split(x);
  $T f = split.x;
  return __log_or_limit(x, mad(f, mad(f * __log_series(f), M_LOG2E, M_LOG2E), split.y));
}
$T log10($T x) {
  $T2 split = __log_split(x);
  $T f = split.x, e = split.y;
  $T small = mad(f * f * __log_series(f), M_LOG10E, mad(f, -1.0103050052231683e-8, e * 4.605038981195214e-6));
  return __log_or_limit(x, mad(e, 0.301025390625, mad(f, 0.4342944920063019, small)));
}
$T log1p($T x) {
  $T sum = 1.0 + x;
  $T2 split = __log_split_normal(sum, 0.75);
  // The sum has lost bits of x. From 0.75 to 1.5, f can be had from x itself exactly.
  $T e = split.y, scale = __shift_exponent(1.0, -__whole(e));
  $T f = e > 64.0 ? split.x : mad(x, scale, scale - 1.0);
  $T small = mad(f * f, __log1p_series(f), e * 1.4286068203094173e-6);
  return __log_or_limit(sum, copysign(mad(e, 0.693145751953125, f) + small, x));
}

// The natural logarithm of a finite positive number as a pair, with enough extra bits to raise it to any power.
float2 __log_pair(float x) {
  float2 split = __log_split(x), ratio = __log_ratio(split.x);
  float s = ratio.x, square = s * s;
  float rest = mad(s * square, mad(square, __atanh_series(square), 1.0 / 3.0), mad(ratio.y, square, ratio.y));
  float2 large = __pair_sum(split.y * 0.693145751953125, 2.0 * s);
  return __pair_sum(large.x, mad(2.0, rest, mad(split.y, 1.4286068203094173e-6, large.y)));
}
// Doubles reach higher powers, so the cubic term is a pair too.
double2 __log_pair(double x) {
  double2 split = __log_split(x), ratio = __log_ratio(split.x);
  double s = ratio.x, square = s * s;
  double2 cube = __pair_product(__pair_product((double2)(s, 0.0), s), s);
  double cubic = cube.x / 3.0, cubicRest = (__minus_product(cube.x, cubic, 3.0) + cube.y) / 3.0;
  double rest = cube.x * square * __atanh_series(square) + (cubicRest + ratio.y / (1.0 - square));
  double2 large = __pair_sum(split.y * 0.693145751953125, 2.0 * s), larger = __pair_sum(large.x, 2.0 * cubic);
  return __pair_sum(larger.x, 2.0 * rest + split.y * 1.4286068203094173e-6 + (large.y + larger.y));
}
