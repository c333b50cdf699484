/* Runs a nest at several sizes, on arrays that are apart and on arrays that overlap, and prints a digest of them each
 * time. Rows are W elements apart. Unsigned arithmetic is exact, so any wrong order of updates shows. */
#include <stdio.h>

enum { W = 320, SIZE = W * W };

static unsigned storage[3 * SIZE];

#define ARRAYS int n, int m, int d, unsigned *a, unsigned *b, unsigned *c
#define USED (void)n, (void)m, (void)d, (void)a, (void)b, (void)c
#define AT(array, i, j) (array)[(i) * W + (j)]

static void run_once(void (*nest)(ARRAYS), int n, int m, int d, int distance)
{
    for (unsigned at = 0; at < 3 * SIZE; at++)
        storage[at] = (at + 1) * 2654435761U >> 20;
#pragma acc data copy(storage)
    nest(n, m, d, storage, storage + distance, storage + distance + distance);
    unsigned hash = 0;
    for (int at = 0; at < 3 * SIZE; at++)
        hash = hash * 31 + storage[at];
    printf("%d %d %d: %u\n", n, m, d, hash);
}

static void run(void (*nest)(ARRAYS))
{
    static const int sizes[][3] = {{0, 5, 5},   {5, 0, 5},      {5, 5, 0},    {1, 1, 1},
                                   {37, 45, 7}, {301, 290, 33}, {70, 67, 270}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        run_once(nest, sizes[i][0], sizes[i][1], sizes[i][2], SIZE);
    run_once(nest, 90, 80, 9, W + 1);
}
