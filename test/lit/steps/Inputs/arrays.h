/* Arrays that stay on the device, and a digest of them after each nest. `twin` is another name for `out`. */
#include <math.h>
#include <stdio.h>

enum { N = 37, W = 48, SIZE = W * W };

static unsigned storage[4 * SIZE];

#define ARRAYS int n, unsigned *out, unsigned *twin, unsigned *restrict aux, const unsigned *restrict in
#define USED (void)n, (void)out, (void)twin, (void)aux, (void)in

static void run(void (*nest)(ARRAYS))
{
    for (int n = 0; n <= N; n += n < 2 ? 1 : N - 2) {
        for (unsigned at = 0; at < 4 * SIZE; at++)
            storage[at] = (at + 1) * 2654435761U >> 20;
#pragma acc data copy(storage)
        nest(n, storage, storage, storage + SIZE, storage + SIZE + SIZE);
        unsigned hash = 0;
        for (int at = 0; at < 4 * SIZE; at++)
            hash = hash * 31 + storage[at];
        printf("%u\n", hash);
    }
}
