// Adds `factor` times one column of the tile to the 16 sums.
#define ACCUMULATE(factor, column) do { \
    sums[0] += factor * column[0];   sums[1] += factor * column[1];   \
    sums[2] += factor * column[2];   sums[3] += factor * column[3];   \
    sums[4] += factor * column[4];   sums[5] += factor * column[5];   \
    sums[6] += factor * column[6];   sums[7] += factor * column[7];   \
    sums[8] += factor * column[8];   sums[9] += factor * column[9];   \
    sums[10] += factor * column[10]; sums[11] += factor * column[11]; \
    sums[12] += factor * column[12]; sums[13] += factor * column[13]; \
    sums[14] += factor * column[14]; sums[15] += factor * column[15]; \
} while (0)

// Uses the four values of b that were fetched ahead, and replaces each with the one four rows on.
#define FOUR_STEPS(k) do { \
    b += 4 * n; \
    ACCUMULATE(ahead[0], tile[k]);     ahead[0] = b[0];     \
    ACCUMULATE(ahead[1], tile[k + 1]); ahead[1] = b[n];     \
    ACCUMULATE(ahead[2], tile[k + 2]); ahead[2] = b[2 * n]; \
    ACCUMULATE(ahead[3], tile[k + 3]); ahead[3] = b[3 * n]; \
} while (0)

// c = alpha * a * b + beta * c for square matrices. A group of 16 x 4 makes 16 rows of 64 columns, one column an item.
kernel void unrolled_product(global const float *a, global const float *b, global float *c, int n,
                             float alpha, float beta)
{
    local float tile[16][17];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_group_id(0) * 64 + y * 16 + x, top = get_group_id(1) * 16;

    a += (top + y) * n + x;
    b += column;
    c += top * n + column;
    global const float *end = a + n;

    float sums[16];
    for (int i = 0; i < 16; i++)
        sums[i] = 0.0f;

    do {
        float ahead[4];
        for (int i = 0; i < 4; i++)
            ahead[i] = b[i * n];

        tile[x][y] = a[0];
        tile[x][y + 4] = a[4 * n];
        tile[x][y + 8] = a[8 * n];
        tile[x][y + 12] = a[12 * n];
        barrier(CLK_LOCAL_MEM_FENCE);

        FOUR_STEPS(0);
        FOUR_STEPS(4);
        FOUR_STEPS(8);
        ACCUMULATE(ahead[0], tile[12]);
        ACCUMULATE(ahead[1], tile[13]);
        ACCUMULATE(ahead[2], tile[14]);
        ACCUMULATE(ahead[3], tile[15]);

        a += 16;
        b += 4 * n;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (a < end);

    for (int i = 0; i < 16; i++, c += n)
        c[0] = alpha * sums[i] + beta * c[0];
}
