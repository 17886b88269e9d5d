// For a device whose native operations are within an ulp of a double for every argument. They are then faster than a
// series in floats, for which JavaScript has to round each step.

@if accurateNativeMath
@if cl_khr_fp64
float tan(float x) { return (float)tan((double)x); }
float exp2(float x) { return __op_nativeExp2(x); }
float exp10(float x) { return (float)__plain_exp10((double)x); }
float log2(float x) { return __op_nativeLog2(x); }
float log10(float x) { return (float)__plain_log10((double)x); }
float __power(float x, float y) { return (float)exp(y * log((double)x)); }
double __plain_exp10(double x) { return exp(x * M_LN10); }
double __plain_log10(double x) { return log(x) * M_LOG10E; }
@lanes
double tan(double x) { return sin(x) / cos(x); }
@for T: floats
$T exp($T x) { return __op_nativeExp(x); }
$T log($T x) { return __op_nativeLog(x); }
$T sin($T x) { return __op_nativeSin(x); }
$T cos($T x) { return __op_nativeCos(x); }
$T sincos($T x, $T *cosine) {
  *cosine = cos(x);
  return sin(x);
}
