// Sums the expression CALL over a range of x, so that arithmetic and not memory sets the time.
kernel void sum_calls(global float *sums, float y)
{
    float x = 0.05f + (get_global_id(0) % 1024) / 256.0f, sum = 0.0f, other;
    for (int step = 0; step < 256; step++) {
        sum += CALL;
        x += 0x1p-6f;
    }
    sums[get_global_id(0)] = sum;
}
