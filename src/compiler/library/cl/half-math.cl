// The functions on halves. Most are those on floats, rounded: a float has 13 digits to spare.

@for NAME: acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp exp2 exp10 expm1 floor lgamma log log2 log10 log1p logb radians rint round rsqrt sign sin sinh sinpi sqrt tan tanh tanpi tgamma trunc
@lanes
half $NAME(half x) { return $NAME((float)x); }

@for NAME: atan2 atan2pi fdim fmod hypot maxmag minmag pow powr remainder
@lanes
half $NAME(half x, half y) { return $NAME((float)x, (float)y); }

@for NAME: fmax fmin max min
@lanes y
half $NAME(half x, half y) { return $NAME((float)x, (float)y); }

@for NAME: pown rootn
@lanes
half $NAME(half x, int n) { return $NAME((float)x, n); }

@for NAME: frexp lgamma_r
@lanes
half $NAME(half x, int *second) { return $NAME((float)x, second); }

@for NAME: modf sincos
@lanes
half $NAME(half x, half *second) {
  float other;
  half result = $NAME((float)x, &other);
  *second = other;
  return result;
}

@lanes n
half ldexp(half x, int n) { return ldexp((float)x, n); }

@lanes
half fabs(half x) { return as_half((ushort)(as_ushort(x) & 0x7fff)); }
half copysign(half x, half y) { return bitselect(x, y, as_half((ushort)0x8000)); }
half nan(ushort code) { return NAN; }
int ilogb(half x) { return ilogb((float)x); }
half remquo(half x, half y, int *quotient) { return remquo((float)x, (float)y, quotient); }
half mad(half x, half y, half z) { return mad((float)x, (float)y, (float)z); }
half bitselect(half a, half b, half mask) { return as_half(bitselect(as_ushort(a), as_ushort(b), as_ushort(mask))); }
half fract(half x, half *whole) {
  float below, rest = fract((float)x, &below);
  *whole = below;
  return isnan(rest) ? rest : min(rest, 0x1.ffcp-1);
}
half nextafter(half x, half y) {
  if (isunordered(x, y)) return NAN;
  if (x == y) return y;
  if (x == 0) return copysign(as_half((ushort)1), y);
  return as_half((ushort)(as_ushort(x) + ((x < y) == (x > 0) ? 1 : -1)));
}
// The product is exact. An inexact sum goes to its odd neighbour, so that rounding it again cannot meet a false tie.
half fma(half x, half y, half z) {
  float product = (float)x * (float)y, addend = z;
  float2 sum = fabs(product) > fabs(addend) ? __pair_sum(product, addend) : __pair_sum(addend, product);
  if (!isfinite(sum.x) || sum.y == 0.0) return sum.x;
  return as_float((as_uint(sum.x) - (signbit(sum.x) != signbit(sum.y))) | 1);
}

@lanes low high
half clamp(half x, half low, half high) { return clamp((float)x, (float)low, (float)high); }

@lanes share
half mix(half x, half y, half share) { return mix((float)x, (float)y, (float)share); }

@lanes edge
half step(half edge, half x) { return step((float)edge, (float)x); }

@lanes start end
half smoothstep(half start, half end, half x) { return smoothstep((float)start, (float)end, (float)x); }

@lanes mask
int isnormal(half x) { return isfinite(x) & ((as_ushort(x) & 0x7c00) != 0); }
int signbit(half x) { return as_short(x) < 0; }
@for NAME: isnan isinf isfinite
int $NAME(half x) { return $NAME((float)x); }

@for NAME: equal notequal greater greaterequal less lessequal lessgreater ordered unordered
@lanes mask
int is$NAME(half x, half y) { return is$NAME((float)x, (float)y); }

@for N: nothing 2 3 4
half dot(half$N p, half$N q) { return dot(convert_float$N(p), convert_float$N(q)); }
half length(half$N p) { return length(convert_float$N(p)); }
half distance(half$N p, half$N q) { return distance(convert_float$N(p), convert_float$N(q)); }
half$N normalize(half$N p) { return convert_half$N(normalize(convert_float$N(p))); }

@for N: 3 4
half$N cross(half$N p, half$N q) { return convert_half$N(cross(convert_float$N(p), convert_float$N(q))); }
