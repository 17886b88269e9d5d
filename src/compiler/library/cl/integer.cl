// Integer functions.

@for T: integers
@lanes y
$T min($T x, $T y) { return __op_min(x, y); }
$T max($T x, $T y) { return __op_max(x, y); }

@for T: integers
@lanes low high
$T clamp($T x, $T low, $T high) { return __op_min(__op_max(x, low), high); }

@for T: integers
@lanes
${T.unsigned} abs($T x) { return x < 0 ? -x : x; }
${T.unsigned} abs_diff($T x, $T y) { return __op_max(x, y) - __op_min(x, y); }
$T hadd($T x, $T y) { return (x & y) + ((x ^ y) >> 1); }
$T rhadd($T x, $T y) { return (x | y) - ((x ^ y) >> 1); }
$T mad_hi($T x, $T y, $T z) { return mul_hi(x, y) + z; }
$T rotate($T x, $T count) {
  ${T.unsigned} bits = x;
  uint left = count & (${T.bits} - 1);
  return bits << left | bits >> (-left & (${T.bits} - 1));
}

@for T: int uint
@lanes
$T mul24($T x, $T y) { return x * y; }
$T mad24($T x, $T y, $T z) { return x * y + z; }

@for T: small int uint
@lanes
${T.wide} upsample($T high, ${T.unsigned} low) { return (${T.wide})high << ${T.bits} | low; }
$T clz($T x) { return __op_clz((uint)(${T.unsigned})x) - (32 - ${T.bits}); }
$T popcount($T x) { return __op_popcount((uint)(${T.unsigned})x); }
@if version2
$T ctz($T x) { return __op_min(__op_ctz((uint)x), (uint)${T.bits}); }

@for T: long ulong
@lanes
$T clz($T x) {
  uint high = x >> 32;
  return high != 0 ? __op_clz(high) : 32 + __op_clz((uint)x);
}
$T popcount($T x) { return __op_popcount((uint)x) + __op_popcount((uint)(x >> 32)); }
@if version2
$T ctz($T x) { return (uint)x != 0 ? __op_ctz((uint)x) : 32 + __op_ctz((uint)(x >> 32)); }

// The product of two small integers, plus a third, fits in 32 bits.
@for T WORD: char int, uchar uint, short int, ushort uint
@lanes
$T mul_hi($T x, $T y) { return ($WORD)x * ($WORD)y >> ${T.bits}; }
$T add_sat($T x, $T y) { return convert_$T_sat(x + y); }
$T sub_sat($T x, $T y) { return convert_$T_sat(x - y); }
$T mad_sat($T x, $T y, $T z) { return convert_$T_sat(($WORD)x * ($WORD)y + ($WORD)z); }

@lanes
uint mul_hi(uint x, uint y) { return __op_mulHi(x, y); }
ulong mul_hi(ulong x, ulong y) {
  ulong xLow = (uint)x, xHigh = x >> 32, yLow = (uint)y, yHigh = y >> 32;
  ulong middle = xHigh * yLow + (xLow * yLow >> 32);
  return xHigh * yHigh + (middle >> 32) + ((xLow * yHigh + (uint)middle) >> 32);
}

@for T: uint ulong
@lanes
$T add_sat($T x, $T y) { return x + __op_min(y, ~x); }
$T sub_sat($T x, $T y) { return x - __op_min(x, y); }
$T mad_sat($T x, $T y, $T z) { return mul_hi(x, y) != 0 ? ${T.max} : add_sat(x * y, z); }

@for T: int long
@lanes
$T mul_hi($T x, $T y) {
  // Read as unsigned, a negative factor is too large by 2^bits.
  return mul_hi((${T.unsigned})x, (${T.unsigned})y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}
$T add_sat($T x, $T y) {
  $T sum = x + y;
  return ((x ^ sum) & (y ^ sum)) < 0 ? (x < 0 ? ${T.min} : ${T.max}) : sum;
}
$T sub_sat($T x, $T y) {
  $T difference = x - y;
  return ((x ^ y) & (x ^ difference)) < 0 ? (x < 0 ? ${T.min} : ${T.max}) : difference;
}
$T mad_sat($T x, $T y, $T z) {
  $T low = x * y + z;
  $T high = mul_hi(x, y) + (z >> ${T.digits}) + ((${T.unsigned})low < (${T.unsigned})z);
  return high == low >> ${T.digits} ? low : high < 0 ? ${T.min} : ${T.max};
}
