// Geometric functions.

@for T: floats
$T dot($T p, $T q) { return p * q; }
$T dot($T2 p, $T2 q) { return mad(p.y, q.y, p.x * q.x); }
$T dot($T3 p, $T3 q) { return mad(p.z, q.z, dot(p.xy, q.xy)); }
$T dot($T4 p, $T4 q) { return mad(p.w, q.w, dot(p.xyz, q.xyz)); }
$T3 cross($T3 p, $T3 q) { return p.yzx * q.zxy - p.zxy * q.yzx; }
$T4 cross($T4 p, $T4 q) { return ($T4)(cross(p.xyz, q.xyz), 0.0); }
$T length($T p) { return fabs(p); }
$T distance($T p, $T q) { return fabs(p - q); }
$T normalize($T p) { return isnan(p) ? p : sign(p); }
// Whether a sum of squares has neither overflowed nor lost bits to underflow.
bool __is_safe_square($T square) { return isfinite(square) & !__within(square, ${T.min} / ${T.epsilon} * 16.0); }
@for N: 2 3 4
$T length($T$N p) {
  $T square = dot(p, p);
  return __is_safe_square(square) ? sqrt(square) : __scaled_length(p);
}
$T distance($T$N p, $T$N q) { return length(p - q); }
$T$N normalize($T$N p) {
  $T square = dot(p, p);
  return __is_safe_square(square) ? p * rsqrt(square) : __scaled_normalize(p);
}
// The largest magnitude among the lanes, or NaN if one of them is.
$T __largest($T$N p) {
  ${T.unsigned} largest = 0;
  [[; largest = max(largest, __magnitude(p.s$I))]];
  return as_$T(largest);
}
$T __scaled_length($T$N p) {
  $T largest = __largest(p);
  if (!isfinite(largest) | (largest == 0.0)) return largest;
  int exponent = __exponent(largest);
  $T$N scaled = ldexp(p, -exponent);
  return ldexp(sqrt(dot(scaled, scaled)), exponent);
}
$T$N __scaled_normalize($T$N p) {
  $T largest = __largest(p);
  if (isnan(largest)) return ($T$N)(largest);
  if (largest == 0.0) return p;
  if (isinf(largest)) p = ($T$N)([[copysign(isinf(p.s$I) ? 1.0 : 0.0, p.s$I)]]);
  else p = ldexp(p, -__exponent(largest));
  return p * rsqrt(dot(p, p));
}

@for N: nothing 2 3 4
float fast_length(float$N p) { return sqrt(dot(p, p)); }
float fast_distance(float$N p, float$N q) { return fast_length(p - q); }
float$N fast_normalize(float$N p) {
  float square = dot(p, p);
  float scale = rsqrt(square);
  return p * (square == 0.0 ? 1.0 : scale);
}
