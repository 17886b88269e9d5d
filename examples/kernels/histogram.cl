#define BINS 256

// Each group counts in local memory first, so that few atomics reach global memory.
kernel void histogram(global const uchar *bytes, uint length, global uint *counts)
{
    local uint group_counts[BINS];
    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        group_counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < length; i += get_global_size(0))
        atomic_inc(&group_counts[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&counts[bin], group_counts[bin]);
}
