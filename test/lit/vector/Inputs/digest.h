/* Inputs of whole numbers, and a digest of the outputs after each loop. */
#include <stdio.h>
#include <string.h>

enum { MOST = 203, SIZE = 16 * MOST };

static double x[SIZE], y[SIZE];
static float single[SIZE];
static int keys[SIZE], counts[SIZE];

static unsigned long digest_of(unsigned long hash, const void *data, size_t bytes)
{
    for (size_t at = 0; at < bytes; at++)
        hash = hash * 131 + ((const unsigned char *)data)[at];
    return hash;
}

#define RUN(loop) run(#loop, loop)

static void run(const char *name, void (*loop)(int n))
{
    static const int lengths[] = {0, 1, 7, 64, MOST};
    for (size_t which = 0; which < sizeof lengths / sizeof *lengths; which++) {
        for (int at = 0; at < SIZE; at++) {
            keys[at] = (int)((unsigned)at * 2654435761U >> 16) % 101;
            x[at] = keys[at] - 40;
            single[at] = (float)(at % 17);
            y[at] = counts[at] = 0;
        }
        loop(lengths[which]);
        unsigned long hash = digest_of(digest_of(0, y, sizeof y), counts, sizeof counts);
        printf("%s %d: %lx\n", name, lengths[which], digest_of(hash, single, sizeof single));
    }
}
