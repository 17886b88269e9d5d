// c = a * b, for row-major matrices of any size. Each group stages TILE x TILE blocks in local memory.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matrix_product(global const float *a, global const float *b, global float *c,
                    int rows, int inner, int columns)
{
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);

    float sum = 0.0f;
    for (int start = 0; start < inner; start += TILE) {
        a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0.0f;
        b_tile[y][x] = column < columns && start + y < inner ? b[(start + y) * columns + column] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}
