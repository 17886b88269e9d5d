// Writes one sum per group. The group size must be a power of two.
kernel void reduction(global const float *values, uint length, global float *sums, local float *scratch)
{
    uint id = get_local_id(0);
    float sum = 0.0f;
    for (uint i = get_global_id(0); i < length; i += get_global_size(0))
        sum += values[i];
    scratch[id] = sum;

    for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < stride)
            scratch[id] += scratch[id + stride];
    }
    if (id == 0)
        sums[get_group_id(0)] = scratch[0];
}
