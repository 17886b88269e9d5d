// What WGSL lacks. A 64-bit integer is a vec2u with its low word in x.

// Operations on literals are evaluated while WGSL is compiled, and overflow or a zero divisor is then an error.
fn at_run_time_f32(x: f32) -> f32 { return x; }

fn at_run_time_i32(x: i32) -> i32 { return x; }

fn at_run_time_u32(x: u32) -> u32 { return x; }

// GPUs multiply by the reciprocal, which underflows to zero for a divisor above 2^126. The two zeros keep a driver
// from cancelling `x / x` or folding `0 / x`.
fn divide(a: f32, b: f32, minus_zero: f32, zero: f32) -> f32 {
  let scale = select(1.0, 0.25, abs(b) > 0x1p126f);
  return fma(a, scale, minus_zero) / fma(b, scale, -zero);
}

// SwiftShader's own conversion rounds twice from 2^31 on. Halving keeps the lost bit, which decides a tie.
fn uint_to_float(x: u32) -> f32 {
  return select(f32(i32(x)), 2.0 * f32(i32((x >> 1u) | (x & 1u))), i32(x) < 0);
}

// If the running lanes around this one store all parts of one word in order, gives 1 and the word; else 0 in x.
fn join_word(address: u32, bits: u32, size: u32, lane: u32) -> vec2u {
  let lanes = 4u / size;
  let first = lane & ~(lanes - 1u);
  let in_place = address == (subgroupShuffle(address, first) & ~3u) + (lane - first) * size;
  let all_lanes = (1u << lanes) - 1u;
  let votes = (subgroupBallot(in_place)[lane / 32u] >> (first % 32u)) & all_lanes;
  let pair = bits | subgroupShuffleXor(bits, 1u);
  return vec2u(u32(votes == all_lanes), select(pair, pair | subgroupShuffleXor(pair, 2u), size == 1u));
}

fn mul_hi(a: u32, b: u32) -> u32 {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u);
}

fn long_from_int(x: i32) -> vec2u { return vec2u(u32(x), u32(x >> 31u)); }

fn long_add(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn long_sub(a: vec2u, b: vec2u) -> vec2u { return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }

fn long_neg(a: vec2u) -> vec2u { return long_sub(vec2u(), a); }

fn long_mul(a: vec2u, b: vec2u) -> vec2u { return vec2u(a.x * b.x, mul_hi(a.x, b.x) + a.x * b.y + a.y * b.x); }

fn long_shl(a: vec2u, count: u32) -> vec2u {
  let n = count & 31u;
  let near = vec2u(a.x << n, (a.y << n) | ((a.x >> 1u) >> (31u - n)));
  return select(near, vec2u(0u, near.x), (count & 32u) != 0u);
}

fn ulong_shr(a: vec2u, count: u32) -> vec2u {
  let n = count & 31u;
  let near = vec2u((a.x >> n) | ((a.y << 1u) << (31u - n)), a.y >> n);
  return select(near, vec2u(near.y, 0u), (count & 32u) != 0u);
}

fn long_shr(a: vec2u, count: u32) -> vec2u {
  let n = count & 31u;
  let near = vec2u((a.x >> n) | ((a.y << 1u) << (31u - n)), u32(i32(a.y) >> n));
  return select(near, vec2u(near.y, u32(i32(a.y) >> 31u)), (count & 32u) != 0u);
}

fn ulong_lt(a: vec2u, b: vec2u) -> bool { return select(a.y < b.y, a.x < b.x, a.y == b.y); }

fn long_lt(a: vec2u, b: vec2u) -> bool { return select(i32(a.y) < i32(b.y), a.x < b.x, a.y == b.y); }

fn ulong_min(a: vec2u, b: vec2u) -> vec2u { return select(a, b, ulong_lt(b, a)); }

fn ulong_max(a: vec2u, b: vec2u) -> vec2u { return select(a, b, ulong_lt(a, b)); }

fn long_min(a: vec2u, b: vec2u) -> vec2u { return select(a, b, long_lt(b, a)); }

fn long_max(a: vec2u, b: vec2u) -> vec2u { return select(a, b, long_lt(a, b)); }

fn long_clz(a: vec2u) -> u32 { return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u); }

fn long_negate_if(a: vec2u, sign: u32) -> vec2u { return select(a, long_neg(a), i32(sign) < 0); }

// One 16-bit digit of a long division, and its remainder. The divisor has its top bit set and exceeds `rest`.
fn divide_digit(rest: u32, next: u32, divisor: u32) -> vec2u {
  let guess = rest / (divisor >> 16u);
  let left = ((rest - guess * (divisor >> 16u)) << 16u) | next;
  let owed = guess * (divisor & 0xffffu);
  let excess = select(0u, 1u + u32(owed - left > divisor), owed > left);
  return vec2u(guess - excess, left - owed + excess * divisor);
}

// The quotient and the remainder, for a divisor above a.y.
fn divide_by_word(a: vec2u, divisor: u32) -> vec2u {
  let lead = countLeadingZeros(divisor);
  let scaled = long_shl(a, lead);
  let high = divide_digit(scaled.y, scaled.x >> 16u, divisor << lead);
  let low = divide_digit(high.y, scaled.x & 0xffffu, divisor << lead);
  return vec2u((high.x << 16u) | low.x, low.y >> lead);
}

// The quotient in xy and the remainder in zw.
fn ulong_divide(a: vec2u, b: vec2u) -> vec4u {
  if ((a.y | b.y) == 0u) { return vec4u(a.x / b.x, 0u, a.x % b.x, 0u); }
  if (b.y == 0u) {
    let low = divide_by_word(vec2u(a.x, a.y % b.x), b.x);
    return vec4u(low.x, a.y / b.x, low.y, 0u);
  }
  // The divisor's top 32 bits give the quotient or one more.
  let lead = countLeadingZeros(b.y);
  let guess = divide_by_word(ulong_shr(a, 1u), long_shl(b, lead).y).x >> (31u - lead);
  let least = max(guess, 1u) - 1u;
  let rest = long_sub(a, long_mul(b, vec2u(least, 0u)));
  return select(vec4u(least + 1u, 0u, long_sub(rest, b)), vec4u(least, 0u, rest), ulong_lt(rest, b));
}

fn ulong_div(a: vec2u, b: vec2u) -> vec2u { return ulong_divide(a, b).xy; }

fn ulong_rem(a: vec2u, b: vec2u) -> vec2u { return ulong_divide(a, b).zw; }

fn long_div(a: vec2u, b: vec2u) -> vec2u {
  return long_negate_if(ulong_div(long_negate_if(a, a.y), long_negate_if(b, b.y)), a.y ^ b.y);
}

fn long_rem(a: vec2u, b: vec2u) -> vec2u {
  return long_negate_if(ulong_rem(long_negate_if(a, a.y), long_negate_if(b, b.y)), a.y);
}

// Rounds to the nearest even by hand: the top 24 bits are the significand, and a carry spills into the exponent.
fn ulong_to_float(a: vec2u) -> f32 {
  let zeros = long_clz(a);
  let top = long_shl(a, zeros);
  let dropped = (top.y & 0xffu) | u32(top.x != 0u);
  let kept = top.y >> 8u;
  let bits = ((189u - zeros) << 23u) + kept + u32(dropped + (kept & 1u) > 0x80u);
  return bitcast<f32>(select(bits, 0u, zeros == 64u));
}

fn long_to_float(a: vec2u) -> f32 {
  return bitcast<f32>(bitcast<u32>(ulong_to_float(long_negate_if(a, a.y))) | (a.y & 0x80000000u));
}

fn float_to_long(x: f32) -> vec2u {
  let bits = bitcast<u32>(x);
  let exponent = (bits >> 23u) & 0xffu;
  let significand = vec2u((bits & 0x7fffffu) | 0x800000u, 0u);
  let whole = select(ulong_shr(significand, min(150u - exponent, 63u)), long_shl(significand, exponent - 150u), exponent > 150u);
  return long_negate_if(whole, bits);
}
