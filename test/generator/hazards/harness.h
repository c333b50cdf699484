/* What the generated programs call on the host. */
#ifndef TEST_GENERATOR_HAZARDS_HARNESS_H
#define TEST_GENERATOR_HAZARDS_HARNESS_H

#include <math.h>
#include <stddef.h>
#include <string.h>
#ifdef _OPENACC
#include <openacc.h>
#endif

struct program {
    int seed;
    void (*run)(void);
};

/* Ends with a row of zeros. */
extern const struct program programs[];

/* Returns its argument, which the compiler then cannot know. */
int hidden(int value);

/* The memory is zeroed, and lasts until the program ends. */
enum placement { ON_HEAP, AFTER_UNMAPPED_PAGE, BEFORE_UNMAPPED_PAGE };
void *allocate(size_t bytes, enum placement placement);

/* An integer's kind is its size. */
enum { KIND_FLOAT = 9, KIND_DOUBLE, KIND_LONG_DOUBLE };
#define KIND(value) \
    _Generic(value, float: KIND_FLOAT, double: KIND_DOUBLE, long double: KIND_LONG_DOUBLE, default: (int)sizeof(value))

/* Add to the program's line of output. A long array is shown as a digest. All NaNs look alike, but zeros do not. */
void show_number(const char *label, long double value);
void show_array(const char *label, const void *first, size_t count, int kind);
#define SHOW(first, count) show_array(#first, &(first), count, KIND(first))

#ifdef _OPENACC
#define IS_PRESENT(element) (acc_is_present((void *)&(element), sizeof(element)) != 0)
#else
#define IS_PRESENT(element) 1
#endif

#endif
