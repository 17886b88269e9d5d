// The functions that a shader may need, each in a paragraph of its own.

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

// For Vulkan, Dawn writes WGSL's own count as some twenty instructions. Without its second bit, x cannot round up.
fn leading_zeros(x: u32) -> u32 {
  return min(158u - (bitcast<u32>(f32(x & ~(x >> 1u))) >> 23u), 32u);
}

fn trailing_zeros(x: u32) -> u32 { return countOneBits(~x & (x - 1u)); }
