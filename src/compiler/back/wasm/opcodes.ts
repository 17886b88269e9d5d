/** The WebAssembly instructions that the emitter uses, by their names in the specification. */

const INTEGER_TESTS = 'eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u';
const FLOAT_TESTS = 'eq ne lt gt le ge';
const INTEGER_ARITHMETIC = 'clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u';
const FLOAT_ARITHMETIC = 'abs neg ceil floor trunc nearest sqrt add sub mul div';
const FLOAT_LANES = 'abs neg - sqrt add sub mul div - - pmin pmax';
const FROM_INTEGERS = 'convert_i32_s convert_i32_u convert_i64_s convert_i64_u';
const FROM_FLOATS = 'trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u';
const extensionsOf = (type: string): string =>
  `extend_low_${type}_s extend_high_${type}_s extend_low_${type}_u extend_high_${type}_u`;

/** Names with consecutive numbers, from the first. A dash skips one. */
type Run = readonly [first: number, type: string, names: string];

const plain: readonly Run[] = [
  [0x00, '', 'unreachable'],
  [0x1a, '', 'drop select'],
  [0x28, 'i32', 'load - - - load8_s load8_u load16_s load16_u - - - - - - store - - - store8 store16'],
  ...['i64', 'f32', 'f64'].flatMap((type, at): Run[] => [
    [0x29 + at, type, 'load'],
    [0x37 + at, type, 'store'],
  ]),
  [0x45, 'i32', `eqz ${INTEGER_TESTS}`],
  [0x50, 'i64', `eqz ${INTEGER_TESTS}`],
  [0x5b, 'f32', FLOAT_TESTS],
  [0x61, 'f64', FLOAT_TESTS],
  [0x67, 'i32', INTEGER_ARITHMETIC],
  [0x79, 'i64', INTEGER_ARITHMETIC],
  [0x8b, 'f32', FLOAT_ARITHMETIC],
  [0x99, 'f64', FLOAT_ARITHMETIC],
  [0xa7, 'i32', 'wrap_i64'],
  [0xac, 'i64', 'extend_i32_s extend_i32_u'],
  [0xb2, 'f32', `${FROM_INTEGERS} demote_f64 - - - - - - - reinterpret_i32`],
  [0xb7, 'f64', `${FROM_INTEGERS} promote_f32 - - - reinterpret_i64`],
  [0xbc, 'i32', 'reinterpret_f32 - - - extend8_s extend16_s'],
  [0xbd, 'i64', 'reinterpret_f64'],
];

const miscellaneous: readonly Run[] = [
  [0, 'i32', FROM_FLOATS],
  [4, 'i64', FROM_FLOATS],
  [10, 'memory', 'copy fill'],
];

const vectors: readonly Run[] = [
  [0, 'v128', 'load - - - - - - - - load32_splat load64_splat store const'],
  [13, 'i8x16', 'shuffle'],
  ...['i32x4', 'i64x2', 'f32x4', 'f64x2'].flatMap((type, at): Run[] => [
    [17 + at, type, 'splat'],
    [27 + 2 * at, type, 'extract_lane replace_lane'],
  ]),
  [55, 'i32x4', INTEGER_TESTS],
  [65, 'f32x4', FLOAT_TESTS],
  [71, 'f64x2', FLOAT_TESTS],
  [77, 'v128', 'not and andnot or xor bitselect - load8_lane load16_lane load32_lane load64_lane'],
  [88, 'v128', 'store8_lane store16_lane store32_lane store64_lane load32_zero load64_zero'],
  [94, 'f32x4', 'demote_f64x2_zero - - - - - - - - ceil floor trunc nearest'],
  [95, 'f64x2', 'promote_low_f32x4'],
  [116, 'f64x2', 'ceil floor - - - - trunc'],
  [148, 'f64x2', 'nearest'],
  [135, 'i16x8', extensionsOf('i8x16')],
  [161, 'i32x4', `neg - all_true bitmask - - ${extensionsOf('i16x8')} shl shr_s shr_u add - - sub`],
  [181, 'i32x4', 'mul min_s min_u max_s max_u'],
  [193, 'i64x2', `neg - - - - - ${extensionsOf('i32x4')} shl shr_s shr_u add - - sub`],
  [213, 'i64x2', 'mul eq ne lt_s - le_s - - - extmul_low_i32x4_u extmul_high_i32x4_u'],
  [224, 'f32x4', FLOAT_LANES],
  [236, 'f64x2', FLOAT_LANES],
  [248, 'i32x4', 'trunc_sat_f32x4_s trunc_sat_f32x4_u - - trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero'],
  [250, 'f32x4', 'convert_i32x4_s convert_i32x4_u'],
  [254, 'f64x2', 'convert_low_i32x4_s convert_low_i32x4_u'],
];

const atomics: readonly Run[] = [
  [0x03, 'atomic', 'fence'],
  ...['i32', 'i64'].flatMap((type, at): Run[] => [
    [0x10 + at, `${type}.atomic`, 'load'],
    [0x1e + at, `${type}.atomic.rmw`, 'add sub and or xor xchg cmpxchg'.replaceAll(' ', ' - - - - - - ')],
  ]),
];

const opcodes = new Map<string, readonly number[]>();
for (const [prefix, runs] of [
  [null, plain],
  [0xfc, miscellaneous],
  [0xfd, vectors],
  [0xfe, atomics],
] as const) {
  for (const [first, type, names] of runs) {
    names.split(' ').forEach((name, at) => {
      const number = first + at;
      const bytes = prefix === null ? [number] : number < 128 ? [prefix, number] : [prefix, number, 1];
      if (name !== '-') opcodes.set(type ? `${type}.${name}` : name, bytes);
    });
  }
}

export function opcodeOf(name: string): readonly number[] {
  const bytes = opcodes.get(name);
  if (!bytes) throw new Error(`WebAssembly has no instruction ${name}.`);
  return bytes;
}
