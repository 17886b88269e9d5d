kernel void triad(global float *a, global const float *b, global const float *c, float scale)
{
    size_t i = get_global_id(0);
    a[i] = b[i] + scale * c[i];
}

#define TILE 16

kernel void transpose(global const float *in, global float *out, int width, int height)
{
    local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    tile[y][x] = in[(top + y) * width + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * height + top + x] = tile[x][y];
}

kernel void stencil_2d(global const float *in, global float *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
        return;
    int i = y * width + x;
    out[i] = 0.6f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
}

// Each work-item marches along z and keeps three planes in registers.
kernel void stencil_3d(global const float *in, global float *out, int nx, int ny, int nz)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x == 0 || y == 0 || x == nx - 1 || y == ny - 1)
        return;
    int plane = nx * ny, i = plane + y * nx + x;
    float below = in[i - plane], here = in[i];
    for (int z = 1; z < nz - 1; z++, i += plane) {
        float above = in[i + plane];
        out[i] = 0.4f * here + 0.1f * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + below + above);
        below = here;
        here = above;
    }
}

// Compressed sparse rows, one work-item a row.
kernel void sparse_product(global const int *row_starts, global const int *columns, global const float *values,
                           global const float *x, global float *y)
{
    int row = get_global_id(0);
    float sum = 0.0f;
    for (int i = row_starts[row]; i < row_starts[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}
