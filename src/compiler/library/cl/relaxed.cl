// What build options allow in place of the definitions in the other files.

@if finiteMath
@for T: floats
$T fmin($T x, $T y) { return __op_min(x, y); }
$T fmax($T x, $T y) { return __op_max(x, y); }
$T clamp($T x, $T low, $T high) { return __op_min(__op_max(x, low), high); }

// These follow the specification's table of accuracy with unsafe math optimisations.
@if unsafeMath
float sin(float x) { return native_sin(x); }
float cos(float x) { return native_cos(x); }
float tan(float x) { return native_tan(x); }
float sinpi(float x) { return native_sin(x * M_PI); }
float cospi(float x) { return native_cos(x * M_PI); }
float sincos(float x, float *cosine) {
  *cosine = native_cos(x);
  return native_sin(x);
}
float exp(float x) { return native_exp(x); }
float exp2(float x) { return native_exp2(x); }
float exp10(float x) { return native_exp10(x); }
float log(float x) { return native_log(x); }
float log2(float x) { return native_log2(x); }
float log10(float x) { return native_log10(x); }
float powr(float x, float y) { return native_powr(x, y); }
float pown(float x, int n) { return n == 0 ? 1.0 : __negate_if(native_powr(fabs(x), (float)n), signbit(x) & n); }
float pow(float x, float y) {
  if (y == 2.0) return x * x;
  return y == 0.0 ? 1.0 : __negate_if(native_powr(fabs(x), y), signbit(x) & __is_odd(y));
}
// Regrouped, the usual sums would cancel and round nothing.
float __nearest_multiple(float x, float inverse) { return rint(x * inverse); }
