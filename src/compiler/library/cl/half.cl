// Loads and stores of half-precision numbers, which are converted by their bits unless the device does it exactly.

@if convertsHalves
float __from_half(uint bits) { return as_float(__op_widenHalf(bits)); }
@for MODE: nothing _rte
uint __to_half$MODE(float x) { return __op_narrowHalf(as_uint(x)); }

float __from_half(uint bits) {
  uint magnitude = bits & 0x7fffu;
  uint denormal = as_uint((float)magnitude * 0x1p-24);
  uint rebiased = (magnitude << 13) + (magnitude >= 0x7c00u ? 224u << 23 : 112u << 23);
  return as_float((magnitude < 0x400u ? denormal : rebiased) | (bits & 0x8000u) << 16);
}

// NEAREST rounds to even; otherwise AWAY says whether an inexact magnitude rounds up.
@for T U: float uint, double ulong
@for MODE NEAREST AWAY: nothing 1 0, _rte 1 0, _rtz 0 0, _rtp 0 !isNegative, _rtn 0 isNegative
uint __to_half$MODE($T x) {
  bool isNegative = signbit(x);
  uint signBit = isNegative ? 0x8000u : 0u;
  if (!isfinite(x)) return signBit | (isnan(x) ? 0x7e00u : 0x7c00u);

  $U bits = __magnitude(x), hidden = ($U)1 << ${T.fraction};
  $U significand = bits < hidden ? bits : (bits & (hidden - 1)) | hidden;
  int field = (int)(bits >> ${T.fraction}) - ${T.bias} + 15;
  int dropped = min(${T.fraction} - 10 + max(1 - field, 0), ${T.digits} + 1);
  $U unit = ($U)1 << dropped;
  $U increment = $NEAREST ? unit / 2 - 1 + (significand >> dropped & 1) : $AWAY ? unit - 1 : ($U)0;
  // The hidden bit, and any carry out of the significand, add to the exponent field.
  uint rounded = (uint)((significand + increment) >> dropped) + ((uint)max(field - 1, 0) << 10);
  return signBit | min(rounded, $NEAREST || $AWAY ? 0x7c00u : 0x7bffu);
}

@for A: nothing a
float vload$A_half(size_t offset, const half *p) { return __from_half(((const ushort *)p)[offset]); }
@for T: floats
@for MODE: nothing roundings
void vstore$A_half$MODE($T x, size_t offset, half *p) { ((ushort *)p)[offset] = __to_half$MODE(x); }

@for N: widths
float$N __from_half(ushort$N bits) { return (float$N)([[__from_half((uint)bits.s$I)]]); }
float$N vload_half$N(size_t offset, const half *p) { return __from_half(vload$N(offset, (const ushort *)p)); }
float$N vloada_half$N(size_t offset, const half *p) {
  // Reading three lanes as a vector would touch a fourth, which need not be there.
  if ($N == 3) return vload_half$N(0, p + 4 * offset);
  return __from_half(((const ushort$N *)p)[offset]);
}
@for T: floats
@for MODE: nothing roundings
ushort$N __to_half$MODE($T$N x) { return (ushort$N)([[(ushort)__to_half$MODE(x.s$I)]]); }
void vstore_half$N$MODE($T$N x, size_t offset, half *p) { vstore$N(__to_half$MODE(x), offset, (ushort *)p); }
void vstorea_half$N$MODE($T$N x, size_t offset, half *p) {
  if ($N == 3) vstore_half$N$MODE(x, 0, p + 4 * offset);
  else ((ushort$N *)p)[offset] = __to_half$MODE(x);
}
