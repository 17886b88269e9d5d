// The kernels that the cpu back end is timed on, at sizes that Oclgrind finishes in seconds.

const floats = (count) => Float32Array.from({ length: count }, (_, at) => ((at * 7919) % 1009) / 1009);
const uints = (count) => Uint32Array.from({ length: count }, (_, at) => Math.imul(at, 2654435761));

/** The last typed array among the arguments is the result. */
export const cpuKernels = {
  'tiled matrix product': () => ({
    global: [128, 128],
    local: [16, 16],
    args: [floats(128 * 128), floats(128 * 128), new Float32Array(128 * 128), 128],
    source: `kernel void product(global const float *a, global const float *b, global float *c, int n) {
      local float rows[16][16], columns[16][16];
      int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0), ly = get_local_id(1);
      float sum = 0;
      for (int start = 0; start < n; start += 16) {
        rows[ly][lx] = a[y * n + start + lx];
        columns[ly][lx] = b[(start + ly) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) sum += rows[ly][k] * columns[k][lx];
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      c[y * n + x] = sum;
    }`,
  }),
  triad: () => ({
    global: [2 ** 19],
    local: [256],
    args: [floats(2 ** 19), floats(2 ** 19), new Float32Array(2 ** 19)],
    source: `kernel void triad(global const float *a, global const float *b, global float *c) {
      size_t i = get_global_id(0);
      c[i] = a[i] + 3.0f * b[i];
    }`,
  }),
  'n-body': () => ({
    global: [768],
    local: [64],
    args: [floats(4 * 768), new Float32Array(4 * 768), 768],
    source: `kernel void pull(global const float4 *bodies, global float4 *forces, int n) {
      float3 here = bodies[get_global_id(0)].xyz, force = 0;
      for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float3 apart = other.xyz - here;
        float inverse = rsqrt(dot(apart, apart) + 0.01f);
        force += apart * (other.w * inverse * inverse * inverse);
      }
      forces[get_global_id(0)] = (float4)(force, 0);
    }`,
  }),
  reduction: () => ({
    global: [2 ** 17],
    local: [256],
    args: [floats(2 ** 17), new Float32Array(2 ** 9), 4 * 256],
    source: `kernel void reduce(global const float *in, global float *out, local float *sums) {
      int l = get_local_id(0);
      sums[l] = in[get_global_id(0)];
      for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step) sums[l] += sums[l + step];
      }
      if (l == 0) out[get_group_id(0)] = sums[0];
    }`,
  }),
  histogram: () => ({
    global: [2 ** 19],
    local: [256],
    args: [uints(2 ** 19), new Uint32Array(256)],
    source: `kernel void histogram(global const uint *in, global uint *bins) {
      atomic_inc(&bins[in[get_global_id(0)] >> 24]);
    }`,
  }),
  '2D stencil': () => ({
    global: [512, 512],
    local: [16, 16],
    args: [floats(514 * 514), new Float32Array(514 * 514), 514],
    source: `kernel void diffuse(global const float *in, global float *out, int width) {
      int i = (get_global_id(1) + 1) * width + get_global_id(0) + 1;
      out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
    }`,
  }),
  '64-bit hash': () => ({
    global: [2 ** 15],
    local: [256],
    args: [new Uint32Array(2 ** 16), 32],
    source: `kernel void hash(global ulong *out, int rounds) {
      ulong state = get_global_id(0);
      for (int round = 0; round < rounds; round++) {
        state = (state ^ (state >> 29)) * 0xd1342543de82ef95ul + round;
        state = rotate(state, 23ul);
      }
      out[get_global_id(0)] = state;
    }`,
  }),
  'precise math': () => ({
    global: [2 ** 18],
    local: [256],
    args: [floats(2 ** 18), new Float32Array(2 ** 18)],
    source: `kernel void damped(global const float *in, global float *out) {
      float t = 10 * in[get_global_id(0)];
      out[get_global_id(0)] = exp(-0.1f * t) * sin(t) + log(1 + t) * sqrt(t);
    }`,
  }),
};
