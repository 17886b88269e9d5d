// Inverse sine, cosine and tangent. One function serves radians and half turns: `unit` is a radian in the result's
// unit, and `right` a right angle, as a pair.

@for T: floats
$T __asin_near_zero($T s, $T square) { return mad(s * square, __asin_series(square), s); }
// asin(|x|) for a small x, and otherwise acos(|x|), which is 2 asin(sqrt((1 - |x|) / 2)).
$T __nearer_arc($T x, bool isSmall) {
  $T square = isSmall ? x * x : mad(fabs(x), -0.5, 0.5);
  $T root = __close_root(square);
  return __asin_near_zero(isSmall ? fabs(x) : 2.0 * root, square);
}
$T __asin($T x, $T unit, $T2 right) {
  bool isSmall = fabs(x) < 0.57, isDefined = __within(x, 1.0 + ${T.epsilon});
  $T arc = __nearer_arc(x, isSmall);
  $T angle = copysign(isSmall ? arc * unit : mad(arc, -unit, right.x) + right.y, x);
  return isDefined ? angle : NAN;
}
$T __acos($T x, $T unit, $T2 right) {
  bool isSmall = fabs(x) < 0.57, isDefined = __within(x, 1.0 + ${T.epsilon});
  $T arc = __nearer_arc(x, isSmall), rightAngles = isSmall ? 1.0 : x < 0.0 ? 2.0 : 0.0;
  $T angle = mad(rightAngles, right.x, mad(isSmall == (x < 0.0) ? arc : -arc, unit, rightAngles * right.y));
  return isDefined ? angle : NAN;
}
$T __atan_to_one($T t) { return mad(t * t * t, __atan_series(t * t), t); }
$T __atan($T x, $T unit, $T right) {
  bool isSteep = fabs(x) > 1.0;
  $T arc = __atan_to_one(isSteep ? __op_nativeDiv(1.0, fabs(x)) : fabs(x));
  return copysign(isSteep ? mad(arc, -unit, right) : arc * unit, x);
}
$T __atan2($T y, $T x, $T unit, $T right) {
  if (isunordered(x, y)) return NAN;
  $T low = min(fabs(x), fabs(y)), high = max(fabs(x), fabs(y));
  $T angle = __atan_to_one(low / high) * unit;
  if (isinf(high)) angle = isinf(low) ? 0.5 * right : 0.0;
  if (__vanishes(high)) angle = 0.0;
  if (fabs(y) > fabs(x)) angle = right - angle;
  return copysign(signbit(x) ? 2.0 * right - angle : angle, y);
}
@lanes
$T asin($T x) { return __asin(x, 1.0, ($T2)(1.5707963705062866, -4.3711390001862426e-8)); }
$T acos($T x) { return __acos(x, 1.0, ($T2)(1.5707963705062866, -4.3711390001862426e-8)); }
$T atan($T x) { return __atan(x, 1.0, M_PI_2); }
$T atan2($T y, $T x) { return __atan2(y, x, 1.0, M_PI_2); }
$T asinpi($T x) { return __asin(x, M_1_PI, ($T2)(0.5, 0.0)); }
$T acospi($T x) { return __acos(x, M_1_PI, ($T2)(0.5, 0.0)); }
$T atanpi($T x) { return __atan(x, M_1_PI, 0.5); }
$T atan2pi($T y, $T x) { return __atan2(y, x, M_1_PI, 0.5); }
