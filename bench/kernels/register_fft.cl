// Transforms of 512 points as three passes of radix 8. A group is 64 work-items, each with eight points in registers.
float2 times(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

void butterfly(float2 *a, float2 *b)
{
    float2 first = *a;
    *a = first + *b;
    *b = first - *b;
}

void four_points(float2 *z)
{
    butterfly(&z[0], &z[2]);
    butterfly(&z[1], &z[3]);
    z[3] = (float2)(z[3].y, -z[3].x);
    butterfly(&z[0], &z[1]);
    butterfly(&z[2], &z[3]);
}

// Leaves the results in bit-reversed order.
void eight_points(float2 *z)
{
    for (int i = 0; i < 4; i++)
        butterfly(&z[i], &z[i + 4]);
    z[5] = times(z[5], (float2)(M_SQRT1_2_F, -M_SQRT1_2_F));
    z[6] = (float2)(z[6].y, -z[6].x);
    z[7] = times(z[7], (float2)(-M_SQRT1_2_F, -M_SQRT1_2_F));
    four_points(z);
    four_points(z + 4);
}

#define REVERSED(i) (((i) & 1) << 2 | ((i) & 2) | (i) >> 2)

void twiddle(float2 *z, int k, int length)
{
    for (int i = 1; i < 8; i++) {
        float angle = -2 * M_PI_F * REVERSED(i) / length * k;
        z[i] = times(z[i], (float2)(cos(angle), sin(angle)));
    }
}

void exchange(float2 *z, local float2 *to, int to_stride, local const float2 *from, int from_stride)
{
    for (int i = 0; i < 8; i++)
        to[i * to_stride] = z[REVERSED(i)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 8; i++)
        z[i] = from[i * from_stride];
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void register_fft(global const float2 *in, global float2 *out)
{
    local float2 shared[8 * 72];
    int id = get_local_id(0), high = id >> 3, low = id & 7;
    int first = get_group_id(0) * 512 + id;

    float2 z[8];
    for (int i = 0; i < 8; i++)
        z[i] = in[first + i * 64];

    eight_points(z);
    twiddle(z, id, 512);
    exchange(z, &shared[id], 66, &shared[low * 66 + high], 8);

    eight_points(z);
    twiddle(z, high, 64);
    exchange(z, &shared[id], 72, &shared[high * 72 + low], 8);

    eight_points(z);
    for (int i = 0; i < 8; i++)
        out[first + i * 64] = z[REVERSED(i)];
}
