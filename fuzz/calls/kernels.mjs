// The kernels that episodes launch, and plausible arguments for them.

/** None changes global memory, because `null` does not run them, and none faults on any valid arguments. */
export const SOURCE = `
  typedef struct { char small; int big; } Pair;
  kernel void plain(global int *out, int never) { if (never == 123456789) out[0] = 1; }
  kernel void mixed(constant float *in, local char *scratch, float3 vector, Pair pair) { *scratch = pair.small; }
  kernel __attribute__((reqd_work_group_size(2, 1, 1))) void fixed(void) {}
  #if __IMAGE_SUPPORT__
  kernel void sampled(read_only image2d_t image, sampler_t sampler) {}
  #endif`;

/** In an episode that computes, every buffer starts at a multiple of this many bytes, and has at least as many. */
export const BLOCK_SIZE = 512;

/**
 * It adds to a block's first half and reads its second, so it has no race whichever buffers it gets. Every argument and
 * every part of the range but the local size, which a device may choose, shows in the sums.
 */
export const COMPUTING_SOURCE = `
  kernel void blend(global uint *sums, global const uint *terms, uint4 weights) {
    uint item = get_work_dim();
    for (int axis = 0; axis < 3; axis++)
      item = 31 * item + get_global_id(axis) + 7 * get_global_size(axis) + 3 * get_global_offset(axis);
    atomic_add(&sums[item % 64], terms[64 + item % 61] * weights.x + item * weights.w + (weights.y ^ weights.z));
  }`;

const buffer = (w) => [8, [w.handle('buffer')]];

const parameters = {
  plain: (w) => [buffer(w), [4, Int32Array.of(w.dice.below(9))]],
  mixed: (w) => [buffer(w), [w.dice.pick([4, 64]), null], [16, new Float32Array(4)], [8, new Int32Array(2)]],
  sampled: (w) => [
    [8, [w.handle('image')]],
    [8, [w.handle('sampler')]],
  ],
  blend: (w) => [buffer(w), buffer(w), [16, w.dice.bytes(16)]],
};

export const kernelName = (w) =>
  w.computes ? 'blend' : w.dice.pick(['plain', 'plain', 'mixed', 'fixed', 'sampled', 'absent']);

/** `[size, value]` for each parameter. Now and then they are another kernel's. */
export function kernelArguments(w, name) {
  if (w.computes) return parameters.blend(w);
  const fits = name in parameters && w.dice.chance(0.9);
  return parameters[fits ? name : w.dice.pick(Object.keys(parameters))](w);
}

export function setArgumentArguments(w) {
  const { value, name, setSoFar } = w.where((each) => each.name in parameters);
  const all = kernelArguments(w, name);
  // Mostly one after the other, so that kernels soon have them all.
  const index = setSoFar < all.length && w.dice.chance(0.8) ? setSoFar : w.dice.below(all.length);
  return [w.dice.chance(0.95) ? value : w.handle('kernel'), index, ...all[index]];
}

export function noteArgument(_, [kernel, index], w) {
  const record = w.objects.get(kernel);
  if (index === record.setSoFar) record.setSoFar++;
}

/** Mostly one whose arguments are set. */
export function kernelToLaunch(w) {
  const isReady = ({ name, setSoFar }) => name in parameters && setSoFar >= parameters[name](w).length;
  return (w.dice.chance(0.7) && w.where(isReady).value) || w.handle('kernel');
}
