/* Arrays of small whole numbers, so that sums are exact in any order. */
#ifndef TEST_LIT_ANALYSIS_DATA_H
#define TEST_LIT_ANALYSIS_DATA_H

#include <stdio.h>
#include <stdlib.h>

static inline double *numbers(int count)
{
    double *array = malloc(count * sizeof *array);
    for (int i = 0; i < count; i++)
        array[i] = i * 37 % 101 - 30;
    return array;
}

static inline void show(const char *name, const double *array, int count)
{
    double checksum = 0;
    for (int i = 0; i < count; i++)
        checksum += array[i] * (i % 97 + 1);
    printf("%s %.17g\n", name, checksum);
}

#endif
