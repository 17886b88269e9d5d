// Launches of llama.cpp's kernels whose results are compared.
//
// file, kernel   Where it is. The file's name has no `.cl`.
// memory         What each buffer holds, by its parameter's name. Others hold floats.
// values         The scalar arguments, by name. Others are offsets, and 0.
// groups, local  How many work-groups there are, and the size of one.
// tolerance      As a share of the largest result.

/** For kernels that take their group to be one full sub-group, of whatever size. */
export const SUB_GROUP = 'sub-group';

/** A matrix of M rows and K columns, times N vectors. */
const [M, N, K] = [64, 3, 768];

/** ggml's blocks: how many weights, in how many bytes, and where among those the halves that scale them are. */
const blocks = {
  q1_0: { weights: 128, bytes: 18, halves: [0] },
  q4_0: { weights: 32, bytes: 18, halves: [0] },
  q4_1: { weights: 32, bytes: 20, halves: [0, 2] },
  q5_0: { weights: 32, bytes: 22, halves: [0] },
  q5_1: { weights: 32, bytes: 24, halves: [0, 2] },
  q8_0: { weights: 32, bytes: 34, halves: [0] },
  q4_K: { weights: 256, bytes: 144, halves: [0, 2] },
  q5_K: { weights: 256, bytes: 176, halves: [0, 2] },
  q6_K: { weights: 256, bytes: 210, halves: [208] },
  iq4_nl: { weights: 32, bytes: 18, halves: [0] },
  mxfp4: { weights: 32, bytes: 17, exponents: [0] },
};
const halves = { weights: 1, bytes: 2, halves: [0] };
export const floats = { weights: 1, bytes: 4, floats: [0] };
const bits = { bytes: 1 };
/** The "flat" kernels take the parts of the blocks in separate buffers. */
const parts = { src0_q: bits, src0_qs: bits, src0_qh: bits, src0_d: halves, src0_m: halves };

/** A tensor's extents and strides, under ggml's names: `ne01` is the second extent of the first source. */
function tensor(prefix, { weights, bytes }, width, height) {
  const row = (width / weights) * bytes;
  const [extents, strides] = [
    [width, height, 1, 1],
    [bytes, row, row * height, row * height],
  ];
  return Object.fromEntries(
    [0, 1, 2, 3].flatMap((axis) => [
      [`ne${prefix}${axis}`, extents[axis]],
      [`nb${prefix}${axis}`, strides[axis]],
    ]),
  );
}

function product(file, kernel, [weights, vectors = floats], groups, local, more) {
  const values = {
    ...tensor('0', weights, K, M),
    ...tensor('1', vectors, K, N),
    ...tensor('', floats, M, N),
    ...{ r2: 1, r3: 1, stride_a: K, stride_b: K, stride_d: M },
  };
  return { file, kernel, memory: { src0: weights, src1: vectors, ...parts }, values, groups, local, ...more };
}

/** Each sub-group of 16 takes `rows` rows. */
const quantised = (file, kernel, type, rows, subGroups = 1) =>
  product(`mul_mv_${file}`, `kernel_${kernel}`, [blocks[type]], [M / rows / subGroups, N], [16, subGroups], {
    isQuantised: true,
  });
const named = (type, ending, ...shape) =>
  quantised(`${type.toLowerCase()}_f32${ending}`, `mul_mv_${type}_f32${ending}`, type, ...shape);
const plain = (name, types, columns, more) =>
  product(`mul_mv_${name}`, `kernel_mul_mat_${name}`, types, [M, columns], [SUB_GROUP, 1], more);
const tiled = (type, weights) =>
  product(`mul_mm_${type}_f32_l4_lm`, `kernel_mul_mm_${type}_f32_l4_lm`, [weights], [1, 1], [128, 1], {
    isQuantised: weights.weights > 1,
  });

/** A group for each row. */
function byRows(file, kernel, items, { width = K, second = floats, ...more } = {}) {
  const values = {
    ...tensor('0', floats, width, N),
    ...tensor('1', second, width, N),
    ...tensor('2', floats, width, N),
    ...tensor('', floats, width, N),
    ...{ nbd1: 4 * width, eps: 1e-5, scale: 0.5, ne: width * N, group_size: width, net0: 1, net1: N },
  };
  return {
    file,
    kernel: `kernel_${kernel}`,
    memory: { src1: second },
    values,
    groups: [N],
    local: [items],
    ...more,
  };
}

export const launches = [
  ...[
    ['', 4],
    ['_v', 4],
    ['_8x_flat', 8],
    ['_1d_8x_flat', 8],
    ['_1d_16x_flat', 16],
  ].map(([ending, rows]) => quantised(`q4_0_f32${ending}`, `mul_mat_q4_0_f32${ending}`, 'q4_0', rows)),
  ...['q4_1', 'q5_0', 'q5_1'].map((type) => named(type, '_flat', 4)),
  // Not q5_0, whose kernel reads a misaligned uint, which `cpu` reports.
  ...['q4_1', 'q5_1', 'q4_K', 'q5_K', 'iq4_nl'].map((type) => named(type, '', 4)),
  named('iq4_nl', '_flat', 8),
  named('q6_K', '', 1, 2),
  named('q8_0', '', 4, 2),
  named('q8_0', '_flat', 4, 2),
  named('q1_0', '', 4, 2),
  named('mxfp4', '', 2, 2),
  ...['q4_0', 'q4_1', 'q8_0'].map((type) => tiled(type, blocks[type])),
  tiled('f32', floats),
  tiled('f16', halves),
  plain('f32_f32', [floats], 1),
  plain('f16_f32', [halves], 1),
  plain('f16_f32_1row', [halves], N),
  plain('f16_f32_l4', [halves], 1),
  // A device may keep a product of halves in a float, or round it.
  plain('f16_f16', [halves, halves], 1, { tolerance: 2e-3 }),
  byRows('rms_norm', 'rms_norm', 64),
  byRows('rms_norm', 'rms_norm_mul', 64),
  byRows('l2_norm', 'l2_norm_f32', 64),
  byRows('norm', 'norm', 64),
  byRows('norm', 'norm_mul_add', 64),
  byRows('group_norm', 'group_norm', 32),
  byRows('group_norm', 'group_norm_mul_add', 32),
  byRows('softmax_f32', 'soft_max', SUB_GROUP),
  byRows('softmax_4_f32', 'soft_max_4', SUB_GROUP),
  byRows('softmax_f16', 'soft_max_f16', SUB_GROUP, { second: halves }),
  byRows('softmax_4_f16', 'soft_max_4_f16', SUB_GROUP, { second: halves }),
  byRows('cumsum', 'cumsum_blk', 256, { width: 200 }),
  byRows('sum_rows', 'sum_rows_f32', 16),
  byRows('sum_rows', 'sum_rows_f32_4', 16),
  byRows('mean', 'mean_f32', 16),
  byRows('mean', 'mean_f32_4', 16),
];
