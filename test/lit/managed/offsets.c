// A pointer that is counted from its block reaches that block, wherever the pointer itself lies.
// RUN: %{run-managed}
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

enum { N = 50000, SMALL = 100 };

struct field {
    double *values;
    long first;
};

static double *global;
#pragma acc declare create(global)

#pragma acc routine seq
static void add_to_global(long at)
{
    global[at] += 1;
}

static void add_every_way(long count, long first)
{
    double *block = calloc(count, sizeof *block), *a = (double *)((uintptr_t)block - first * sizeof *block);
    long *index = malloc(count * sizeof *index);
    for (long i = 0; i < count; i++)
        index[i] = first + count - 1 - i;
#pragma acc parallel loop
    for (long i = 0; i < count; i++)
        a[index[i]] += 1;
    assert(block[0] == 1 && block[count - 1] == 1);
#pragma acc kernels
    for (long i = first; i < first + count; i++)
        a[i] += 1;
    assert(block[0] == 2 && block[count - 1] == 2);
#pragma acc parallel loop present(a[first : count])
    for (long i = 0; i < count; i++)
        a[index[i]] += 1;
    assert(block[0] == 3 && block[count - 1] == 3);

    struct field *field = malloc(sizeof *field);
    *field = (struct field){a, first};
#pragma acc parallel loop
    for (long i = 0; i < count; i++)
        field->values[field->first + i] += 1;
    assert(block[0] == 4 && block[count - 1] == 4);
    global = a;
#pragma acc update device(global)
#pragma acc parallel loop
    for (long i = 0; i < count; i++)
        add_to_global(index[i]);
    assert(block[0] == 5 && block[count - 1] == 5);
    free(field);
    free(index);
    free(block);
}

int main(void)
{
    static const long firsts[] = {1, -1, 1000, 2 * N, -2 * N, 1 << 17, 100000000, -100000000};
    for (size_t i = 0; i < sizeof firsts / sizeof *firsts; i++) {
        double *volatile before = calloc(i % 2 * 4 * N + 1, sizeof *before);
        add_every_way(N, firsts[i]);
        add_every_way(SMALL, firsts[i]);
        free(before);
    }
    return 0;
}
