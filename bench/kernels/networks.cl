// An exclusive prefix sum of each group's 2 * get_local_size(0) values, by an up-sweep and a down-sweep.
kernel void scan(global const uint *in, global uint *out, global uint *totals, local uint *tree)
{
    uint id = get_local_id(0), size = get_local_size(0);
    uint base = get_group_id(0) * 2 * size;
    tree[id] = in[base + id];
    tree[id + size] = in[base + id + size];

    uint stride = 1;
    for (uint active = size; active > 0; active >>= 1, stride <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active)
            tree[stride * (2 * id + 2) - 1] += tree[stride * (2 * id + 1) - 1];
    }
    if (id == 0) {
        totals[get_group_id(0)] = tree[2 * size - 1];
        tree[2 * size - 1] = 0;
    }
    for (uint active = 1; active <= size; active <<= 1) {
        stride >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) {
            uint left = stride * (2 * id + 1) - 1, right = left + stride;
            uint carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[base + id] = tree[id];
    out[base + id + size] = tree[id + size];
}

// One layer of a bitonic sorting network.
kernel void bitonic_step(global uint *keys, uint run, uint distance)
{
    uint id = get_global_id(0);
    uint low = 2 * id - (id & (distance - 1)), high = low + distance;
    uint a = keys[low], b = keys[high];
    bool ascending = (low & run) == 0;
    keys[low] = ascending ? min(a, b) : max(a, b);
    keys[high] = ascending ? max(a, b) : min(a, b);
}

#define POINTS 512

float2 rotate_by(float2 z, float angle)
{
    float cosine, sine = sincos(angle, &cosine);
    return (float2)(z.x * cosine - z.y * sine, z.x * sine + z.y * cosine);
}

// One radix-2 Stockham transform of POINTS values for each group.
kernel __attribute__((reqd_work_group_size(POINTS / 2, 1, 1)))
void fft(global const float2 *in, global float2 *out)
{
    local float2 data[POINTS];
    uint id = get_local_id(0), base = get_group_id(0) * POINTS;
    float2 even = in[base + id], odd = in[base + id + POINTS / 2];

    for (uint span = 1; span < POINTS; span *= 2) {
        uint k = id & (span - 1);
        odd = rotate_by(odd, -M_PI_F * k / span);
        data[2 * id - k] = even + odd;
        data[2 * id - k + span] = even - odd;
        barrier(CLK_LOCAL_MEM_FENCE);
        even = data[id];
        odd = data[id + POINTS / 2];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[base + id] = even;
    out[base + id + POINTS / 2] = odd;
}
