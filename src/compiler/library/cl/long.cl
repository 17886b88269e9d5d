// What `legalise/longs.ts` calls. A 64-bit integer is a uint2 with its low word in x. These run after pointers are
// resolved and longs are lowered, so they may use neither.

uint2 __wide_sub(uint2 a, uint2 b) { return (uint2)(a.x - b.x, a.y - b.y - (a.x < b.x)); }
uint2 __wide_negate_if(uint2 a, uint sign) { return (int)sign < 0 ? __wide_sub((uint2)0, a) : a; }

// For a count below 32.
uint2 __wide_shl(uint2 a, uint count) { return (uint2)(a.x << count, a.y << count | a.x >> 1 >> (31 - count)); }

// One 16-bit digit of a long division, and its remainder. The divisor has its top bit set and exceeds `rest`.
uint2 __wide_divide_digit(uint rest, uint next, uint divisor) {
  uint guess = rest / (divisor >> 16);
  uint left = (rest - guess * (divisor >> 16)) << 16 | next;
  uint owed = guess * (divisor & 0xffff);
  uint excess = owed > left ? 1 + (owed - left > divisor) : 0;
  return (uint2)(guess - excess, left - owed + excess * divisor);
}

// The quotient and the remainder, for a divisor above a.y.
uint2 __wide_divide_by_word(uint2 a, uint divisor) {
  uint lead = __op_clz(divisor);
  uint2 scaled = __wide_shl(a, lead);
  uint2 high = __wide_divide_digit(scaled.y, scaled.x >> 16, divisor << lead);
  uint2 low = __wide_divide_digit(high.y, scaled.x & 0xffff, divisor << lead);
  return (uint2)(high.x << 16 | low.x, low.y >> lead);
}

// The quotient in xy and the remainder in zw.
uint4 __ulong_divide(uint2 a, uint2 b) {
  if ((a.y | b.y) == 0) return (uint4)(a.x / b.x, 0, a.x % b.x, 0);
  if (b.y == 0) {
    uint2 low = __wide_divide_by_word((uint2)(a.x, a.y % b.x), b.x);
    return (uint4)(low.x, a.y / b.x, low.y, 0);
  }
  // The divisor's top 32 bits give the quotient or one more.
  uint lead = __op_clz(b.y);
  uint guess = __wide_divide_by_word((uint2)(a.x >> 1 | a.y << 31, a.y >> 1), __wide_shl(b, lead).y).x >> (31 - lead);
  uint least = __op_max(guess, 1u) - 1;
  uint2 rest = __wide_sub(a, (uint2)(b.x * least, __op_mulHi(b.x, least) + b.y * least));
  if (rest.y == b.y ? rest.x < b.x : rest.y < b.y) return (uint4)(least, 0, rest);
  return (uint4)(least + 1, 0, __wide_sub(rest, b));
}

uint4 __long_divide(uint2 a, uint2 b) {
  uint4 both = __ulong_divide(__wide_negate_if(a, a.y), __wide_negate_if(b, b.y));
  return (uint4)(__wide_negate_if(both.xy, a.y ^ b.y), __wide_negate_if(both.zw, a.y));
}

// Rounds to the nearest even by hand: the top 24 bits are the significand, and a carry spills into the exponent.
uint __wide_float_bits(uint2 a) {
  uint2 upper = a.y == 0 ? (uint2)(0, a.x) : a;
  uint lead = __op_clz(upper.y);
  uint2 top = __wide_shl(upper, lead);
  uint kept = top.y >> 8, dropped = (top.y & 0xff) | (top.x != 0);
  uint bits = (((a.y == 0 ? 157 : 189) - lead) << 23) + kept + (dropped + (kept & 1) > 0x80);
  return upper.y == 0 ? 0 : bits;
}

float __ulong_to_float(uint2 a) { return as_float(__wide_float_bits(a)); }
float __long_to_float(uint2 a) { return as_float(__wide_float_bits(__wide_negate_if(a, a.y)) | (a.y & 0x80000000)); }

// Out of range these saturate, as constant folding and the conversions to words do. Each step is exact.
uint2 __float_to_ulong(float x) {
  float high = __op_floor(x * 0x1p-32);
  uint2 words = (uint2)((uint)(x - high * 0x1p32), (uint)high);
  return x >= 0x1p64 ? (uint2)0xffffffff : x > 0.0 ? words : (uint2)0;
}
uint2 __float_to_long(float x) {
  uint2 size = __float_to_ulong(__op_abs(x));
  if ((int)size.y < 0) return x < 0.0 ? (uint2)(0, 0x80000000) : (uint2)(0xffffffff, 0x7fffffff);
  return x < 0.0 ? __wide_sub((uint2)0, size) : size;
}
