// For a device with only IEEE's basic operations, and doubles as fast as floats.

// These repeat the accurate functions, which build options may have made native ones.
@if softMath
float __native_sin(float x) {
  float2 reduced = __reduce_angle(fabs(x));
  return __times_sign(__sin_turned(reduced.x, __whole(reduced.y)), __top_word(x));
}
float __native_cos(float x) {
  float2 reduced = __reduce_angle(fabs(x));
  return __sin_turned(reduced.x, __whole(reduced.y) + 1);
}
float __native_exp2(float x) {
  float n = __nearest_multiple(x, 1.0);
  return __exp_scale(__exp_of_rest((x - n) * M_LN2), n);
}
float __native_log2(float x) {
  float2 split = __log_split(x);
  float f = split.x;
  return __log_or_limit(x, mad(f, mad(f * __log_series(f), M_LOG2E, M_LOG2E), split.y));
}

// Rounding twice goes wrong only where the first rounding lands on a tie of the second. Rounding the first to odd
// avoids that (Boldo and Melquiond).
@if softMath
@if cl_khr_fp64
double __sum_error(double a, double b, double sum) {
  double bPart = sum - a;
  return a - (sum - bPart) + (b - bPart);
}
double __add_to_odd(double a, double b) {
  double sum = a + b, error = __sum_error(a, b, sum);
  ulong bits = as_ulong(sum);
  bool stays = !(fabs(error) > 0.0) | ((bits & 1) != 0);
  return as_double(stays ? bits : (error > 0.0) == (sum > 0.0) ? bits + 1 : bits - 1);
}
// Whether no step of the exact product can overflow or underflow.
bool __is_moderate(double x) { return (x == 0.0) | (fabs(x) < 0x1p400) & (fabs(x) > 0x1p-400); }
@lanes
float fma(float a, float b, float c) {
  double product = (double)a * b, sum = product + c;
  return ((uint)as_ulong(sum) & 0xfffffff) == 0 ? __add_to_odd(product, c) : sum;
}
double fma(double a, double b, double c) {
  if (!(__is_moderate(a) & __is_moderate(b) & __is_moderate(c))) return __op_fma(a, b, c);
  double product = a * b, sum = c + product;
  double rest = __add_to_odd(__sum_error(c, product, sum), __product_error(a, b, product));
  return rest == 0.0 ? sum : sum + rest;
}
