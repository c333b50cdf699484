/* What the generated programs call on the host. */
#ifndef TEST_GENERATOR_REGIONS_HARNESS_H
#define TEST_GENERATOR_REGIONS_HARNESS_H

#include <math.h>
#include <stddef.h>

struct program {
    int seed;
    void (*run)(int n, int m, int d);
    int sizes[3][3];
};

/* Ends with a row of zeros. */
extern const struct program programs[];

/* An integer's kind is its size. */
enum { KIND_BOOL = 9, KIND_FLOAT, KIND_DOUBLE };
#define KIND(type) \
    _Generic((type)0, _Bool: KIND_BOOL, float: KIND_FLOAT, double: KIND_DOUBLE, default: (int)sizeof(type))

/* Comes before some constructs. With -DVARY_SPLIT, data then moves between the two sides of a shared kernel. */
#ifdef VARY_SPLIT
#include <accc.h>
#define NEXT_SPLIT accc_set_split((__LINE__ * 7 + n) % 11);
#else
#define NEXT_SPLIT
#endif

/* Both last until the program's run ends. The rows follow each other in memory. */
void *allocate(size_t bytes);
void *allocate_rows(size_t count, size_t row_bytes);

/* With whole numbers from -50 to 50. */
void fill(void *first, size_t count, size_t stride, int kind);
void digest(const void *first, size_t count, size_t stride, int kind);

#endif
