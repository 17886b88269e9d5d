// Rounding to whole numbers, and remainders.

@for T: floats
@lanes
$T floor($T x) { return __op_floor(x); }
$T ceil($T x) { return __op_ceil(x); }
$T trunc($T x) { return __op_trunc(x); }
$T rint($T x) { return __op_rint(x); }
$T round($T x) {
  $T whole = trunc(fabs(x));
  return copysign(fabs(x) - whole >= 0.5 ? whole + 1.0 : whole, x);
}
$T fract($T x, $T *whole) {
  $T below = floor(x);
  *whole = below;
  if (__is_ordinary(x)) return __op_min(x - below, 1.0 - 0.5 * ${T.epsilon});
  return isnan(x) ? x : copysign(0.0, x);
}
$T modf($T x, $T *whole) {
  $T truncated = trunc(x);
  *whole = truncated;
  return isnan(x) ? x : copysign(isinf(x) ? 0.0 : x - truncated, x);
}
$T fmod($T x, $T y) {
  if (!__has_remainder(x, y)) return NAN;
  if (__magnitude(x) < __magnitude(y)) return x;
  return copysign(ldexp(($T)__long_division(x, y, __exponent(y)).x, __exponent(y) - ${T.fraction}), x);
}
$T remainder($T x, $T y) { return __nearest_division(x, y).x; }
$T remquo($T x, $T y, int *quotient) {
  $T2 result = __nearest_division(x, y);
  *quotient = (int)result.y;
  return result.x;
}

@for T U: float uint, double ulong
bool __has_remainder($T x, $T y) { return isfinite(x) & !isnan(y) & !__is_zero(y); }
// The remainder of |x| / |y| in units of 2^(unit - fraction bits), and the low bits of the quotient.
// The unit is y's exponent or one less, and no more than x's.
$U2 __long_division($T x, $T y, int unit) {
  $U divisor = __significand(y) << (__exponent(y) - unit), rest = __significand(x), quotient = 0;
  int places = __exponent(x) - unit;
  do {
    int stride = min(places, ${T.bits} - ${T.digits} - 1);
    rest <<= stride;
    $U digit = rest / divisor;
    rest -= digit * divisor;
    quotient = (quotient << stride) + digit;
    places -= stride;
  } while (places > 0);
  return ($U2)(rest, quotient);
}
// The remainder after the nearest quotient, and seven bits of that quotient with its sign.
$T2 __nearest_division($T x, $T y) {
  if (!__has_remainder(x, y)) return ($T2)(($T)NAN, 0.0);
  int unit = __exponent(y) - 1;
  if (isinf(y) | __is_zero(x) | (__exponent(x) < unit)) return ($T2)(x, 0.0);
  $U2 division = __long_division(x, y, unit);
  $U midpoint = __significand(y);
  bool roundsUp = division.x + (division.y & 1) > midpoint;
  $T rest = ldexp(($T)(roundsUp ? 2 * midpoint - division.x : division.x), unit - ${T.fraction});
  $T quotient = ($T)((division.y + roundsUp) & 127);
  return ($T2)(__negate_if(rest, signbit(x) != roundsUp), signbit(x) != signbit(y) ? -quotient : quotient);
}
