// Counts the steps of z = z * z + c until z escapes, for the c at each pixel.
kernel void mandelbrot(global ushort *steps, float2 corner, float pixel_size, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    float2 c = corner + (float2)(x, y) * pixel_size;
    float2 z = 0.0f;
    int n = 0;
    for (; n < limit && z.x * z.x + z.y * z.y <= 4.0f; n++)
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
    steps[y * get_global_size(0) + x] = n;
}
