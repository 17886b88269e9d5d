#define BLOCK 64
#define DEPTH 16
#define PER_ITEM 4
#define ITEMS (BLOCK / PER_ITEM)

// c = a * b for square matrices. Each work-item keeps a 4 x 4 block of c in registers.
kernel __attribute__((reqd_work_group_size(ITEMS, ITEMS, 1)))
void blocked_product(global const float *a, global const float *b, global float *c, int n)
{
    local float a_tile[DEPTH][BLOCK + 1], b_tile[DEPTH][BLOCK];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * BLOCK, top = get_group_id(1) * BLOCK;
    float sums[PER_ITEM][PER_ITEM] = {{0.0f}};

    for (int start = 0; start < n; start += DEPTH) {
        for (int i = 0; i < PER_ITEM; i++) {
            a_tile[x][y + i * ITEMS] = a[(top + y + i * ITEMS) * n + start + x];
            b_tile[y][x + i * ITEMS] = b[(start + y) * n + left + x + i * ITEMS];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++) {
            float row[PER_ITEM];
            for (int j = 0; j < PER_ITEM; j++)
                row[j] = b_tile[k][x + j * ITEMS];
            for (int i = 0; i < PER_ITEM; i++) {
                float factor = a_tile[k][y + i * ITEMS];
                for (int j = 0; j < PER_ITEM; j++)
                    sums[i][j] += factor * row[j];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < PER_ITEM; i++)
        for (int j = 0; j < PER_ITEM; j++)
            c[(top + y + i * ITEMS) * n + left + x + j * ITEMS] = sums[i][j];
}
