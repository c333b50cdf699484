// A grid that reduces, or whose length the host does not know, runs in blocks and strips on PoCL. Lengths lie round the
// edges of both. With more lanes it strides, as on a GPU.
// RUN: %accc -O2 -ta=opencl %{warnings} %s -lm -o %t && %t && env ACC_OPENCL_LANES=16 %t
#include <assert.h>
#include <math.h>
#include <stdlib.h>

static void row(const long *length, int *visits)
{
    long sum = 0;
    int least = 1 << 30;
    _Bool has_last = 0;
#pragma acc parallel loop copyin(length[0:1]) copy(visits[0:*length + 1]) reduction(+:sum) reduction(min:least) \
                                                                                      reduction(||:has_last)
    for (long i = 0; i < *length; i++) {
        visits[i]++;
        has_last = has_last || i == *length - 1;
        if (i % 3 == 0)
            continue;
        sum += i;
        least = i < least ? (int)i : least;
    }
    for (long i = 0; i <= *length; i++) {
        assert(visits[i] == (i < *length));
        sum -= i % 3 && i < *length ? i : 0;
    }
    assert(sum == 0 && least == (*length > 1 ? 1 : 1 << 30) && has_last == (*length > 0));
}

static void plane(int rows, int columns)
{
    double *restrict from = malloc(sizeof(double) * rows * columns);
    double *restrict to = calloc(rows * columns, sizeof(double));
    double largest = 0, sum = 0, expected = 0;
    for (int i = 0; i < rows * columns; i++)
        from[i] = i * 7 % 1000;
#pragma acc parallel loop collapse(2) copyin(from[0:rows * columns]) copy(to[0:rows * columns]) reduction(max:largest) \
    reduction(+:sum)
    for (int i = 1; i < rows - 1; i++)
        for (int j = 1; j < columns - 1; j++) {
            int at = i * columns + j;
            to[at] = from[at - columns] + from[at + columns] + from[at - 1] + from[at + 1];
            largest = fmax(largest, to[at]);
            sum += to[at];
        }
    for (int i = 1; i < rows - 1; i++)
        for (int at = i * columns + 1; at < (i + 1) * columns - 1; at++) {
            assert(to[at] == from[at - columns] + from[at + columns] + from[at - 1] + from[at + 1]);
            expected = fmax(expected, to[at]);
            sum -= to[at];
        }
    assert(largest == expected && sum == 0);
    free(from);
    free(to);
}

int main(void)
{
    static const long lengths[] = {0, 1, 63, 64, 65, 1000, 16411, 300001};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        int *visits = calloc(lengths[i] + 1, sizeof *visits);
        row(&lengths[i], visits);
        free(visits);
    }
    plane(3, 3);
    plane(3, 100000);
    plane(5000, 4);
    plane(301, 517);
    return 0;
}
