// Powers and roots.

@for T: floats
bool __is_odd($T y) { return isfinite(y) & (fabs(y - 2.0 * trunc(0.5 * y)) == 1.0); }
// |x|^y, where x is zero or infinite, or y is infinite.
$T __power_limit($T x, $T y) { return (fabs(x) > 1.0) == (y > 0.0) ? INFINITY : 0.0; }
// The power of a finite positive x. A y too large to be split into halves overflows anyway, unless x is 1.
$T __power($T x, $T y) { return __exp_of_pair(__pair_product(__log_pair(x), x == 1.0 ? 0.0 : y)); }
$T __pow_of_any($T x, $T y, $T ofMagnitude) {
  if (__vanishes(y) | isequal(x, 1.0)) return 1.0;
  if (isunordered(x, y)) return NAN;
  if (isinf(y)) return x == -1.0 ? 1.0 : __power_limit(x, y);
  if (!__has_logarithm(fabs(x))) ofMagnitude = __power_limit(x, y);
  else if (trunc(y) != y) return NAN;
  return __negate_if(ofMagnitude, signbit(x) & __is_odd(y));
}
$T __whole_power_of_any($T x, int n, $T ofMagnitude) {
  if (!__has_logarithm(fabs(x))) ofMagnitude = isnan(x) ? x : __power_limit(x, ($T)n);
  return __negate_if(ofMagnitude, signbit(x) & n);
}
$T __pow($T x, $T y) {
  $T power = __power(fabs(x), y);
  return __has_logarithm(x) & isfinite(y) ? power : __pow_of_any(x, y, power);
}
$T __pown($T x, int n) {
  $T y = ($T)n, lost = (($T)(n & ~255) - y) + ($T)(n & 255);
  $T2 logarithm = __log_pair(fabs(x)), product = __pair_product(logarithm, y);
  return __whole_power_of_any(x, n, __exp_of_pair(($T2)(product.x, mad(logarithm.x, lost, product.y))));
}
// A step of Newton's method, which doubles the bits that are right.
$T __refine_cube_root($T root, $T cube) {
  $T square = root * root;
  return root + __op_nativeDiv(mad(-square, root, cube), 3.0 * square);
}
@lanes
// Many kernels write a square as a power. These two are small enough to be inlined, and then the test folds away.
$T pow($T x, $T y) { return isequal(y, 2.0) ? x * x : __pow(x, y); }
$T pown($T x, int n) { return n == 2 ? x * x : n == 0 ? 1.0 : __pown(x, n); }
$T powr($T x, $T y) {
  if (__has_logarithm(x) & isfinite(y)) return __power(x, y);
  return isunordered(x, y) | (x < 0.0) | (x == 1.0) | __vanishes(y) ? NAN : __power_limit(x, y);
}
$T rootn($T x, int n) {
  if (n == 0 || (x < 0.0 && (n & 1) == 0)) return NAN;
  $T2 logarithm = __log_pair(fabs(x));
  $T inverse = __op_nativeDiv(1.0, ($T)n), quotient = logarithm.x * inverse;
  $T lost = (__minus_product(logarithm.x, quotient, ($T)n) + logarithm.y) * inverse;
  return __whole_power_of_any(x, n, __exp_of_pair(($T2)(quotient, lost)));
}
$T cbrt($T x) {
  if (!__is_ordinary(x)) return x;
  int third = (__exponent(x) + 1200) / 3 - 400;
  $T m = __with_exponent(x, __exponent(x) - 3 * third);
  $T root = __refine_cube_root(($T)__native_exp2(__native_log2((float)m) * (1.0f / 3.0f)), m);
  if (${T.digits} > 24) root = __refine_cube_root(root, m);
  return copysign(__shift_exponent(root, third), x);
}
$T hypot($T x, $T y) {
  $T square = mad(x, x, y * y);
  if (__is_safe_square(square)) return sqrt(square);
  return isinf(x) | isinf(y) ? INFINITY : __scaled_length(($T2)(x, y));
}
