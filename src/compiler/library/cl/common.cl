// The common functions, and the math functions that choose between their operands.

@for T: floats
@lanes y
$T min($T x, $T y) { return __op_min(x, y); }
$T max($T x, $T y) { return __op_max(x, y); }
$T fmin($T x, $T y) {
  bool xIsNan = isnan(x), yIsNan = isnan(y);
  return xIsNan ? y : yIsNan ? x : __op_min(x, y);
}
$T fmax($T x, $T y) {
  bool xIsNan = isnan(x), yIsNan = isnan(y);
  return xIsNan ? y : yIsNan ? x : __op_max(x, y);
}

// This is fmin(fmax(x, low), high), in a form that tests x alone when the limits are constants.
@for T: floats
@lanes low high
$T clamp($T x, $T low, $T high) {
  $T raised = fmax(x, low);
  bool raisedIsNan = isnan(x) & isnan(low), highIsNan = isnan(high);
  return raisedIsNan ? high : highIsNan ? raised : __op_min(raised, high);
}

@for T: floats
@lanes
$T degrees($T angle) { return angle * 57.295779513082321; }
$T radians($T angle) { return angle * 0.017453292519943295; }
$T sign($T x) { return isnan(x) ? 0.0 : copysign(__is_zero(x) ? 0.0 : 1.0, x); }
$T maxmag($T x, $T y) {
  if (isunordered(x, y) | (__magnitude(x) == __magnitude(y))) return fmax(x, y);
  return __magnitude(x) > __magnitude(y) ? x : y;
}
$T minmag($T x, $T y) {
  if (isunordered(x, y) | (__magnitude(x) == __magnitude(y))) return fmin(x, y);
  return __magnitude(x) < __magnitude(y) ? x : y;
}
$T fdim($T x, $T y) { return isunordered(x, y) ? NAN : x > y ? x - y : 0.0; }

@for T: floats
@lanes share
$T mix($T x, $T y, $T share) { return mad(y - x, share, x); }

@for T: floats
@lanes edge
$T step($T edge, $T x) { return x < edge ? 0.0 : 1.0; }

@for T: floats
@lanes start end
$T smoothstep($T start, $T end, $T x) {
  $T t = __op_min(__op_max((x - start) / (end - start), 0.0), 1.0);
  return t * t * mad(-2.0, t, 3.0);
}
