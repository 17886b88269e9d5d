// A Gaussian blur of RGBA pixels along one axis. RADIUS is given at the build, so the weights are constants.
kernel void blur(global const uchar4 *from, global uchar4 *to, int2 step) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  int2 last = (int2)(get_global_size(0), get_global_size(1)) - 1;
  float4 sum = 0.0f;
  float total = 0.0f;
#pragma unroll
  for (int offset = -RADIUS; offset <= RADIUS; offset++) {
    int2 near = clamp(at + offset * step, 0, last);
    float weight = exp(-2.0f * offset * offset / (RADIUS * RADIUS));
    sum += weight * convert_float4(from[near.y * (last.x + 1) + near.x]);
    total += weight;
  }
  to[at.y * (last.x + 1) + at.x] = convert_uchar4_sat_rte(sum / total);
}
