// Functions that are the device's own operations, and the half_ functions.

@for T: floats
@lanes
$T mad($T x, $T y, $T z) { return __op_mad(x, y, z); }
$T sqrt($T x) { return __op_sqrt(x); }
$T rsqrt($T x) { return __op_rsqrt(x); }

float __native_sin(float x) { return __op_nativeSin(x); }
float __native_cos(float x) { return __op_nativeCos(x); }
float __native_exp2(float x) { return __op_nativeExp2(x); }
float __native_log2(float x) { return __op_nativeLog2(x); }

@lanes
float native_sqrt(float x) { return __op_sqrt(x); }
float native_rsqrt(float x) { return __op_rsqrt(x); }
float native_divide(float x, float y) { return __op_nativeDiv(x, y); }
float native_recip(float x) { return __op_nativeDiv(1.0, x); }
float native_sin(float x) { return __native_sin(x); }
float native_cos(float x) { return __native_cos(x); }
float native_tan(float x) { return __op_nativeDiv(__native_sin(x), __native_cos(x)); }
float native_exp2(float x) { return __native_exp2(x); }
float native_exp(float x) { return __native_exp2(x * M_LOG2E); }
float native_exp10(float x) { return __native_exp2(x * 3.3219280948873623); }
float native_log2(float x) { return __native_log2(x); }
float native_log(float x) { return __native_log2(x) * M_LN2; }
float native_log10(float x) { return __native_log2(x) * 0.30102999566398120; }
float native_powr(float x, float y) { return __native_exp2(y * __native_log2(x)); }

// The half_ functions need every special case and a relative error bound, which the native ones do not promise.
@lanes
float half_divide(float x, float y) { return x / y; }
float half_recip(float x) { return 1.0 / x; }
float half_powr(float x, float y) { return powr(x, y); }
@for NAME: sqrt rsqrt sin cos tan exp exp2 exp10 log log2 log10
float half_$NAME(float x) { return $NAME(x); }
