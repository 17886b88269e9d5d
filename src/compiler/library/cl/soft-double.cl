// What `legalise/doubles.ts` calls: IEEE 754 arithmetic on the bits of doubles, with denormals and rounding to the
// nearest even. These run after pointers are resolved and doubles are lowered, so they may use neither.

uint __soft_sign(ulong a) { return (uint)(a >> 32) & 0x80000000; }
int __soft_field(ulong a) { return (uint)(a >> 52) & 0x7ff; }
ulong __soft_size(ulong a) { return a & LONG_MAX; }
bool __soft_is_nan(ulong a) { return __soft_size(a) > 0x7ffUL << 52; }
bool __soft_is_ordinary(ulong a) { return __soft_size(a) - 1 < (0x7ffUL << 52) - 1; }
ulong __soft_nan(void) { return 0x7ff8UL << 48; }
ulong __soft_signed(uint sign, int field) { return (ulong)(sign + ((uint)field << 20)) << 32; }
// A finite number is digits * 2^(scale - 1075).
ulong __soft_digits(ulong a) { return (a & (1UL << 52) - 1) | (ulong)((uint)(__soft_field(a) != 0) << 20) << 32; }
int __soft_scale(ulong a) { return __op_max(__soft_field(a), 1); }
// The digits and the scale of an ordinary number, with bit 52 set even for a denormal.
ulong2 __soft_unpack(ulong a) {
  ulong2 parts = (ulong2)((a & (1UL << 52) - 1) | 1UL << 52, __soft_field(a));
  if (__soft_field(a) == 0) {
    int lead = (int)clz(__soft_size(a)) - 11;
    parts = (ulong2)(__soft_size(a) << lead, 1 - lead);
  }
  return parts;
}

// Eleven bits follow the significand, and `rest` is not zero if any later one is set. The leading bit 63, and any carry
// from rounding, add to the field.
ulong __soft_round(uint sign, int field, ulong m, uint rest) {
  uint kept = m >> 11, rounded = kept + ((((uint)m & 0x400) != 0) & (((uint)m & 0xbff | rest) != 0));
  return upsample(sign + ((uint)field << 20) + (uint)(m >> 43) + (rounded < kept), rounded);
}
// The same for a field that may be out of range.
ulong __soft_pack(uint sign, int field, ulong m, uint rest) {
  if ((uint)field > 2045) {
    m = field < 0 ? __sticky_shift(m, -field) : 0;
    field = field < 0 ? 0 : 2047;
  }
  return __soft_round(sign, field, m, rest);
}

// Sums and products are most of the work, so every instruction counts in them. They work on words, prefer products to
// masks and shifts, since a GPU has a second unit for those, and have one branch that prepares all rare cases.

// The leading zeros of a word below 2^31, or over 32 if it is below 256. A float holds the other 23 bits exactly.
uint __soft_lead(uint high) { return 150 - (as_uint((float)(int)(high >> 8)) >> 23); }
ulong __soft_add(ulong a, ulong b) {
  uint aTop = __soft_size(a) >> 32, bTop = __soft_size(b) >> 32;
  uint largeTop = __op_max(aTop, bTop), smallTop = __op_min(aTop, bTop);
  ulong large = aTop < bTop ? b : a, small = aTop < bTop ? a : b;
  int scale = __op_max(largeTop >> 20, 1u), smallScale = __op_max(smallTop >> 20, 1u);
  uint2 base = as_uint2(upsample(largeTop - (scale - 1 << 20), (uint)large) << 9);
  ulong term = __sticky_shift(upsample(smallTop - (smallScale - 1 << 20), (uint)small) << 9, scale - smallScale);
  // A difference is base + 1 + ~term.
  uint flip = (int)((a ^ b) >> 32) >> 31, sign = __soft_sign(large);
  long sum = upsample(base.y, base.x - flip) + (term ^ upsample(flip, flip));
  uint lead = __soft_lead(sum >> 32);
  // Only the upper words were compared, so a sum whose upper digits cancel may be negative.
  if (((int)(sum >> 32) < 256) | ((uint)scale - 32 > 2045 - 32)) {
    bool isNan = __soft_is_nan(a) | __soft_is_nan(b) | (scale == 2047) & (sum == 0);
    bool isFinite = !isNan & (scale + (int)(sum >> 62) < 2047);
    int zeros = __op_min((int)clz(abs(sum)), scale + 1);
    sign = sum == 0 ? __soft_sign(a & b) : sign ^ __soft_sign(sum);
    scale = !isFinite ? 2046 : sum == 0 ? 0 : scale + 1 - zeros;
    sum = isFinite ? abs(sum) << zeros - 1 : isNan ? 3UL << 61 : 1UL << 62;
    lead = 1;
  }
  uint factor = 2u << lead - 1;
  ulong m = upsample((uint)(sum >> 32) * factor + ((uint)sum >> -lead), (uint)sum * factor);
  return __soft_round(sign, scale + 1 - lead, m, 0);
}

// The significand of a normal number, in digits of 14 bits.
uint4 __soft_split(ulong a) {
  uint low = a, high = (uint)(a >> 32) & 0xfffff | 0x100000;
  uint second = low >> 14, third = low >> 28, top = high >> 10;
  return (uint4)(low + second * -0x4000, second + third * -0x4000, third + high * 16 + top * -0x4000, top);
}
// The 106 bits of a product of significands: bits 0 to 31 in x, 28 to 41 at the top of y, and the rest in zw.
// WGSL has no upper half of a product, but with digits of 14 bits a whole column fits in a word.
uint4 __soft_product(ulong a, ulong b) {
  uint4 x = __soft_split(a), y = __soft_split(b);
  uint c1 = (x.s0 * y.s0 >> 14) + x.s0 * y.s1 + x.s1 * y.s0;
  uint c2 = (c1 >> 14) + x.s0 * y.s2 + x.s1 * y.s1 + x.s2 * y.s0;
  uint c3 = (c2 >> 14) + x.s0 * y.s3 + x.s1 * y.s2 + x.s2 * y.s1 + x.s3 * y.s0;
  uint c4 = x.s1 * y.s3 + x.s2 * y.s2 + x.s3 * y.s1, c5 = x.s2 * y.s3 + x.s3 * y.s2;
  uint high = (x.s3 * y.s3 << 10) + (((c3 >> 14) + c4 >> 14) + c5 >> 4);
  return (uint4)((uint)a * (uint)b, c2 << 18, c3 + (c4 << 14) + (c5 << 28), high);
}
ulong __soft_mul(ulong a, ulong b) {
  // Each field less one, in its place. Those of zeros and denormals wrap.
  uint aRank = ((uint)(a >> 32) & 0x7ff00000) - (1 << 20), bRank = ((uint)(b >> 32) & 0x7ff00000) - (1 << 20);
  uint sign = __soft_sign(a ^ b);
  int field = (aRank + bRank >> 20) - 1022;
  if (__op_max(aRank, bRank) >= 2046u << 20) {
    ulong small = __op_min(__soft_size(a), __soft_size(b));
    b = __op_max(__soft_size(a), __soft_size(b));
    int lead = (int)clz(small) - 11;
    a = small << lead;
    // If both are denormal, the product is too small for the digits of `b` to matter.
    field = __soft_field(b) == 2047 ? 2047 : small == 0 ? -64 : __soft_field(b) - 1023 - lead;
    // With this bit, the infinity becomes a NaN.
    sign |= __soft_is_nan(b | (small == 0)) ? 1 << 19 : 0;
  }
  uint4 product = __soft_product(a, b);
  uint isLong = product.w >> 31, low = product.z;
  ulong m = upsample(product.w * (2 - isLong) + ((low & ~product.w) >> 31), low * (2 - isLong));
  return __soft_pack(sign, field + isLong, m, product.x | product.y);
}

// Where a factor is zero, infinite or NaN.
ulong __soft_plain_product(ulong a, ulong b) {
  bool hasZero = (__soft_size(a) == 0) | (__soft_size(b) == 0);
  bool isFinite = (__soft_field(a) < 2047) & (__soft_field(b) < 2047);
  bool isNan = __soft_is_nan(a) | __soft_is_nan(b) | (hasZero & !isFinite);
  return isNan ? __soft_nan() : __soft_signed(__soft_sign(a ^ b), isFinite ? 0 : 2047);
}

ulong2 __soft_sum(ulong2 a, ulong2 b) { return (ulong2)(a.x + b.x, a.y + b.y + (a.x + b.x < a.x)); }
ulong2 __soft_negate_if(ulong2 a, bool negate) { return negate ? (ulong2)(-a.x, -a.y - (a.x != 0)) : a; }
// As `__sticky_shift`, on 128 bits.
ulong2 __soft_shift(ulong2 a, int count) {
  ulong2 near = count < 64 ? a : (ulong2)(a.y | (a.x != 0), 0);
  int rest = count < 64 ? count : __op_min(count - 64, 63);
  return (ulong2)(__sticky_shift(near.x, rest) | near.y << 1 << (63 - rest), near.y >> rest);
}
ulong __soft_fma(ulong a, ulong b, ulong c) {
  if (!__soft_is_ordinary(a) | !__soft_is_ordinary(b) | (__soft_field(c) == 2047)) {
    ulong plain = __soft_plain_product(a, b);
    bool cancels = (plain ^ c) == 1UL << 63;
    if (__soft_is_nan(plain) | __soft_is_nan(c)) return __soft_nan();
    return __soft_field(plain) == 0 ? (cancels ? 0 : c) : cancels ? __soft_nan() : plain;
  }
  ulong2 x = __soft_unpack(a), y = __soft_unpack(b);
  uint4 words = __soft_product(x.x, y.x);
  ulong2 product = (ulong2)((ulong)words.x << 21 | upsample(words.z << 31 | words.y >> 1, 0u), as_ulong(words.zw) >> 1);
  ulong2 addend = (ulong2)(0, __soft_digits(c) << 10);
  int productScale = (int)x.y + (int)y.y - 1022, lead = productScale - __soft_scale(c);
  bool isOpposite = __soft_sign(a ^ b ^ c) != 0;
  ulong2 term = __soft_shift(lead < 0 ? product : addend, (int)abs(lead));
  ulong2 sum = __soft_sum(lead < 0 ? addend : product, __soft_negate_if(term, isOpposite));
  if ((sum.x | sum.y) == 0) return 0;

  bool isFlipped = isOpposite & ((long)sum.y < 0);
  sum = __soft_negate_if(sum, isFlipped);
  int scale = __op_max(productScale, __soft_scale(c)) - (sum.y == 0 ? 64 : 0);
  sum = sum.y == 0 ? sum.yx : sum;
  int zeros = (int)clz(sum.y);
  ulong top = sum.y << zeros | sum.x >> 1 >> (63 - zeros);
  uint sign = __soft_sign(lead < 0 ? c : a ^ b) ^ (uint)isFlipped << 31;
  return __soft_pack(sign, scale - zeros, top, sum.x << zeros != 0);
}

// 18 more bits of a quotient (x) and its remainder (y). `inverse` is a little low, so the remainder stays between zero
// and twice the divisor, and the bits that the shift loses cancel.
ulong2 __soft_divide_step(ulong2 state, ulong divisor, float inverse) {
  uint digit = (uint)((float)(uint)(state.y >> 22) * inverse);
  return (ulong2)((state.x << 18) + digit, (state.y << 18) - digit * divisor);
}
ulong __soft_div(ulong a, ulong b) {
  if (!__soft_is_ordinary(a) | !__soft_is_ordinary(b)) {
    ulong inverse = __soft_size(b) == 0 ? b | 0x7ffUL << 52 : __soft_size(b) == 0x7ffUL << 52 ? b ^ 0x7ffUL << 52 : b;
    return __soft_plain_product(a, inverse);
  }
  ulong2 x = __soft_unpack(a), y = __soft_unpack(b);
  bool isLess = x.x < y.x;
  float inverse = __op_nativeDiv(0x1.ffffep17f, (float)(uint)(y.x >> 22));
  ulong2 state = __soft_divide_step((ulong2)(0, isLess ? x.x << 1 : x.x), y.x, inverse);
  state = __soft_divide_step(__soft_divide_step(state, y.x, inverse), y.x, inverse);
  ulong m = (state.x + (state.y >= y.x)) << 9;
  return __soft_pack(__soft_sign(a ^ b), (int)x.y - (int)y.y + 1022 - isLess, m, (state.y != 0) & (state.y != y.x));
}

// 14 more bits of a root (x) and its signed remainder (y), by Newton's method. Shifted by `excess`, the remainder fits an int.
long2 __soft_root_step(long2 state, int excess, float slope) {
  long digit = (int)__op_rint((float)(int)(state.y >> excess) * slope);
  return (long2)((state.x << 14) + digit, (state.y << 28) - ((state.x << 15) + digit) * digit);
}
ulong __soft_sqrt(ulong a) {
  if (!__soft_is_ordinary(a) | (__soft_sign(a) != 0))
    return (__soft_size(a) == 0) | (a == 0x7ffUL << 52) ? a : __soft_nan();
  ulong2 x = __soft_unpack(a);
  int scale = (int)x.y + 1021;
  ulong square = x.x << (scale & 1);
  float estimate = __op_sqrt((float)(uint)(square >> 22)) * 0x1p11f, slope = __op_nativeDiv(0.5f, estimate);
  ulong first = (uint)estimate;
  long2 state = __soft_root_step((long2)(first, square - first * first), 8, slope * 0x1p22f);
  state = __soft_root_step(state, 16, slope * 0x1p16f);
  return __soft_round(0, scale >> 1, (state.x - (state.y < 0)) << 9, state.y != 0);
}

bool __soft_is_ordered(ulong a, ulong b) { return !__soft_is_nan(a) & !__soft_is_nan(b); }
// Both zeros give 0.
long __soft_rank(ulong a) { return (long)a < 0 ? -__soft_size(a) : a; }
bool __soft_eq(ulong a, ulong b) { return (a == b) & !__soft_is_nan(a) | (__soft_size(a | b) == 0); }
bool __soft_lt(ulong a, ulong b) { return __soft_is_ordered(a, b) & (__soft_rank(a) < __soft_rank(b)); }
bool __soft_le(ulong a, ulong b) { return __soft_is_ordered(a, b) & (__soft_rank(a) <= __soft_rank(b)); }
// Of two zeros, the negative one is the lesser.
bool __soft_precedes(ulong a, ulong b) { return (long)(a & b) < 0 ? a > b : (long)a < (long)b; }
ulong __soft_min(ulong a, ulong b) { return __soft_precedes(b, a) ? b : a; }
ulong __soft_max(ulong a, ulong b) { return __soft_precedes(a, b) ? b : a; }

// NEAREST rounds to even; otherwise AWAY says whether a fraction makes the magnitude grow.
@for NAME NEAREST AWAY: rint 1 0, trunc 0 0, ceil 0 !sign, floor 0 sign
ulong __soft_$NAME(ulong a) {
  uint sign = __soft_sign(a);
  int exponent = __soft_field(a) - 1023;
  ulong fraction = (1UL << 52) - 1 >> __op_min(exponent, 52);
  ulong increment = $NEAREST ? fraction + ((a & fraction + 1) != 0) >> 1 : $AWAY ? fraction : 0;
  bool isOne = $NEAREST ? __soft_size(a) > 1022UL << 52 : ($AWAY != 0) & (__soft_size(a) != 0);
  return exponent < 0 ? __soft_signed(sign, isOne ? 1023 : 0) : a + increment & ~fraction;
}

ulong __soft_from_f32(uint bits) {
  uint size = bits & INT_MAX;
  int lead = __op_max((int)__op_clz(size) - 8, 0);
  int field = size == 0 ? 0 : size < 0x7f800000 ? 896 - lead : 1792;
  return __soft_signed(bits ^ size, field) + ((ulong)(size << lead) << 29);
}
uint __soft_to_f32(ulong a) {
  int field = __soft_field(a) - 897, dropped = clamp(-field, 0, 31);
  uint all = (uint)(__soft_digits(a) >> 22) | ((uint)a << 10 != 0);
  uint m = all >> dropped | (all >> dropped << dropped != all);
  uint size = __op_min(((uint)clamp(field, 0, 254) << 23) + (m + 0x3f + (m >> 7 & 1) >> 7), 0x7f800000u);
  return __soft_sign(a) | (__soft_is_nan(a) ? 0x7fc00000 : size);
}

ulong __soft_from_u32(uint x) { return x == 0 ? 0 : __soft_signed(0, 1053 - __op_clz(x)) + ((ulong)(x << __op_clz(x)) << 21); }
ulong __soft_from_i32(int x) { return __soft_from_u32(abs(x)) | __soft_signed(x & INT_MIN, 0); }
ulong __soft_from_u64(ulong x) {
  int lead = (int)clz(x);
  return x == 0 ? 0 : __soft_round(0, 1085 - lead, x << lead, 0);
}
ulong __soft_from_i64(long x) { return __soft_from_u64(abs(x)) | x & LONG_MIN; }

// Out of range these saturate, and a NaN gives 0, as in constant folding.
@for U S BITS: uint int 32, ulong long 64
$U __soft_to_u$BITS(ulong a) {
  int exponent = __soft_field(a) - 1023;
  $U top = ($U)(__soft_digits(a) << 11 >> 64 - $BITS);
  return (a > 0x7ffUL << 52) | (exponent < 0) ? 0 : exponent < $BITS ? top >> $BITS - 1 - exponent : ${U.max};
}
$S __soft_to_i$BITS(ulong a) {
  $U isNegative = (long)a < 0, size = __op_min(__soft_to_u$BITS(__soft_size(a)), ${S.max} + isNegative);
  return isNegative ? -size : size;
}
