// Sine, cosine and tangent: |x| = n * pi / 2 + r, with a whole n and |r| <= pi / 4. A reduction is (r, n).

// pi / 2 is subtracted in parts. With a fused product three full floats do; without, each part but the last has 12
// bits, so that its product with n is exact.
@if fusedFma
float2 __reduce_angle(float x) {
  if (!__within(x, 65536.0)) return __reduce_large_angle(x);
  float n = __nearest_multiple(x, M_2_PI);
  return (float2)(fma(n, 1.71512451e-15, fma(n, 4.37113883e-8, fma(n, -1.57079637, x))), n);
}

float2 __reduce_angle(float x) {
  if (!__within(x, 6400.0)) return __reduce_large_angle(x);
  float n = __nearest_multiple(x, M_2_PI);
  float exact = mad(n, 4.453584551811218e-6, mad(n, -1.57080078125, x));
  float2 rest = __pair_sum(exact, n * 8.706138032721356e-10);
  return (float2)(rest.x + mad(n, -5.7211889e-18, mad(n, -6.222800053024002e-14, rest.y)), n);
}
// Payne and Hanek's method: of the bits of 2 / pi, the earlier ones only add whole turns, and the later are too small.
// A driver compiles this once for every call, so it is kept short.
float2 __reduce_large_angle(float x) {
  uint significand = (as_uint(x) & 0x7fffffu) | 0x800000u, first = (as_uint(x) >> 23 & 0xff) - 120, shift = first & 31;
  uint4 window = __two_over_pi_series[first >> 5];
  uint3 bits = window.xyz << shift | window.yzw >> 1 >> (31 - shift);
  // x * 2 / pi modulo 4, with 62 bits after the point
  uint carried = mul_hi(significand, bits.z), low = significand * bits.y + carried;
  uint high = significand * bits.x + mul_hi(significand, bits.y) + (low < carried);
  uint n = (high + 0x20000000u) >> 30, flip = (int)(high << 2) >> 31;
  high ^= flip;
  low ^= flip;
  // The upper part is exact. No float is nearer to a multiple of pi / 2 than 2^-30 of it, so the lower has bits enough.
  float upper = (float)(high >> 6 & 0xffffffu), lower = (float)(high << 26 | low >> 6);
  float r = mad(upper, 0x1.921fb6p-24, mad(upper, -0x1.777a5cp-49, lower * 0x1.921fb6p-56));
  return (float2)(isfinite(x) ? __negate_if(r, flip != 0) : NAN, (float)n);
}

// 64 bits of 2 / pi, from bit `first` of the long table.
ulong __two_over_pi_long_bits(uint first) {
  uint word = first >> 6, shift = first & 63;
  return __long_two_over_pi_series[word] << shift | __long_two_over_pi_series[word + 1] >> 1 >> (63 - shift);
}
// The same method serves every double. Where doubles are built from integers, subtracting in parts would cost more.
double2 __reduce_angle(double x) {
  if (__within(x, M_PI_4)) return (double2)(x, 0.0);
  if (!isfinite(x)) return (double2)(NAN, 0.0);
  ulong significand = (as_ulong(x) & (1UL << 52) - 1) | 1UL << 52;
  uint first = (uint)(as_ulong(x) >> 52) - 1013;
  ulong middleBits = __two_over_pi_long_bits(first + 64);
  ulong carried = mul_hi(significand, __two_over_pi_long_bits(first + 128));
  // x * 2 / pi modulo 4, with 126 bits after the point
  ulong low = significand * middleBits + carried;
  ulong high = significand * __two_over_pi_long_bits(first) + mul_hi(significand, middleBits) + (low < carried);
  uint n = (high + (1UL << 61)) >> 62;
  ulong flip = (long)(high << 2) >> 63;
  high = (high << 2 | low >> 62) ^ flip;
  low = low << 2 ^ flip;
  // The double nearest to a multiple of pi / 2 is 2^-61 from it, so `high` is not zero.
  int zeros = clz(high);
  ulong leading = high << zeros | low >> 1 >> (63 - zeros);
  double r = as_double(as_ulong((double)mul_hi(leading, 0xc90fdaa22168c235UL)) - ((ulong)(63 + zeros) << 52));
  return (double2)(__negate_if(r, flip != 0), (double)n);
}

// Negates x if `bits` is negative.
float __times_sign(float x, int bits) { return as_float(as_int(x) ^ (bits & INT_MIN)); }
double __times_sign(double x, int bits) { return __negate_if(x, bits < 0); }
// The word that holds the sign.
int __top_word(float x) { return as_int(x); }
int __top_word(double x) { return as_int2(x).y; }

@for T: floats
$T2 __sincos_near_zero($T r) {
  $T square = r * r;
  return ($T2)(mad(r * square, __sin_series(square), r), mad(square, __cos_series(square), 1.0));
}
// The sine of r + quarters * pi / 2.
$T __sin_turned($T r, int quarters) {
  $T2 both = __sincos_near_zero(r);
  return __times_sign(quarters & 1 ? both.y : both.x, quarters << 30);
}

// The tangent of the same.
float __tan_turned(float r, int quarters) {
  float square = r * r, tangent = mad(r * square, __tan_series(square), r);
  return quarters & 1 ? __op_nativeDiv(-1.0, tangent) : tangent;
}
double __tan_turned(double r, int quarters) {
  double2 both = __sincos_near_zero(r);
  return (quarters & 1 ? -both.y : both.x) / (quarters & 1 ? both.x : both.y);
}

@for T: floats
@lanes
$T sin($T x) {
  $T2 reduced = __reduce_angle(fabs(x));
  return __times_sign(__sin_turned(reduced.x, __whole(reduced.y)), __top_word(x));
}
$T cos($T x) {
  $T2 reduced = __reduce_angle(fabs(x));
  return __sin_turned(reduced.x, __whole(reduced.y) + 1);
}
$T tan($T x) {
  $T2 reduced = __reduce_angle(fabs(x));
  return __times_sign(__tan_turned(reduced.x, __whole(reduced.y)), __top_word(x));
}
$T sincos($T x, $T *cosine) {
  $T2 reduced = __reduce_angle(fabs(x));
  int quarters = __whole(reduced.y);
  $T2 both = __sincos_near_zero(reduced.x);
  both = quarters & 1 ? both.yx : both;
  *cosine = __times_sign(both.y, (quarters + 1) << 30);
  return __times_sign(both.x, quarters << 30 ^ __top_word(x));
}

@for T: floats
// The reduction of pi * |x|, which is exact up to the product with pi.
$T2 __reduce_half_turns($T x) {
  if (!isfinite(x)) return ($T2)(($T)NAN, 0.0);
  $T inTurn = fabs(x) - 2.0 * floor(0.5 * fabs(x));
  $T n = rint(2.0 * inTurn), rest = mad(n, -0.5, inTurn);
  return ($T2)(mad(rest, 3.1415927410125732, rest * -8.742278000372485e-8), n);
}
$T __sinpi($T x) {
  $T2 reduced = __reduce_half_turns(x);
  $T sine = __sin_turned(reduced.x, __whole(reduced.y));
  return __negate_if(__is_zero(sine) ? fabs(sine) : sine, signbit(x));
}
@lanes
$T sinpi($T x) { return __sinpi(x); }
$T cospi($T x) {
  $T2 reduced = __reduce_half_turns(x);
  $T cosine = __sin_turned(reduced.x, __whole(reduced.y) + 1);
  return __is_zero(cosine) ? fabs(cosine) : cosine;
}
$T tanpi($T x) {
  $T2 reduced = __reduce_half_turns(x);
  int quarters = __whole(reduced.y);
  if (!__is_zero(reduced.x)) return __negate_if(__tan_turned(reduced.x, quarters), signbit(x));
  return __negate_if(quarters & 1 ? INFINITY : 0.0, signbit(x) != (quarters >> 1 & 1));
}
