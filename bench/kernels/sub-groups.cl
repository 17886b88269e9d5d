// Many sums over each sub-group of WIDTH work-items, by the built-in function or by hand.

#define ROUNDS 64

__attribute__((intel_reqd_sub_group_size(WIDTH))) kernel void built_in(global float *out) {
  float x = get_global_id(0) % 7;
  for (int round = 0; round < ROUNDS; round++) x = get_local_id(0) % 3 + sub_group_reduce_add(x) / (2 * WIDTH);
  out[get_global_id(0)] = x;
}

kernel void by_hand(global float *out) {
  local float cells[256];
  uint i = get_local_id(0), lane = i % WIDTH;
  float x = get_global_id(0) % 7;
  for (int round = 0; round < ROUNDS; round++) {
    cells[i] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = WIDTH / 2; step > 0; step /= 2) {
      if (lane < step) cells[i] += cells[i + step];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    x = i % 3 + cells[i - lane] / (2 * WIDTH);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = x;
}
