/* Data for the tests of fusion, and a checksum that changes with any bit of it. */
#ifndef TEST_FUSION_ARRAYS_H
#define TEST_FUSION_ARRAYS_H

#include <stdio.h>
#include <string.h>

enum { COUNT = 24000 };
static double first[COUNT], second[COUNT], third[COUNT];

static inline void reset(void)
{
    for (int i = 0; i < COUNT; i++) {
        first[i] = i % 17;
        second[i] = i % 13 + 0.5;
        third[i] = i % 11 - 3;
    }
}

/* Prints the checksum, and resets the arrays for the next case. */
static inline void show(const char *name, double result)
{
    unsigned long hash = 0, bits[3];
    for (int i = 0; i < COUNT; i++) {
        memcpy(&bits[0], &first[i], sizeof *bits);
        memcpy(&bits[1], &second[i], sizeof *bits);
        memcpy(&bits[2], &third[i], sizeof *bits);
        for (int k = 0; k < 3; k++)
            hash = (hash ^ bits[k] ^ hash >> 29) * 0x9E3779B97F4A7C15UL;
    }
    printf("%s %lx %a\n", name, hash, result);
    reset();
}

#endif
