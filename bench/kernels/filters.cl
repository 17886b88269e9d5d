constant float weights[3] = {0.25f, 0.5f, 0.25f};

kernel void blur_rgba(global const uchar4 *in, global uchar4 *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            int at = clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1);
            sum += weights[dy + 1] * weights[dx + 1] * convert_float4(in[at]);
        }
    out[y * width + x] = convert_uchar4_sat_rte(sum);
}

kernel void sobel_bytes(global const uchar *in, global uchar *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
        return;
    global const uchar *above = in + (y - 1) * width + x, *here = above + width, *below = here + width;
    int across = above[1] + 2 * here[1] + below[1] - above[-1] - 2 * here[-1] - below[-1];
    int down = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
    out[y * width + x] = min(abs(across) + abs(down), 255u);
}

constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Turns the picture about its centre.
kernel void rotate_image(read_only image2d_t in, write_only image2d_t out, float cosine, float sine)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = 0.5f * convert_float2(get_image_dim(in));
    float2 p = convert_float2(at) + 0.5f - centre;
    float2 from = centre + (float2)(cosine * p.x - sine * p.y, sine * p.x + cosine * p.y);
    write_imagef(out, at, read_imagef(in, bilinear, from));
}
