/* An element that a loop also reads as another type stays in memory: through a union, through a cast, through a
 * may_alias type, or under -fno-strict-aliasing through any pointer. */
// RUN: %accc -ta=multicore %s -o %t.strict && %t.strict
// RUN: %accc -acc -fno-strict-aliasing -DLAX= %s -o %t.lax
// RUN: env ACC_DEVICE_TYPE=multicore %t.lax && env ACC_DEVICE_TYPE=opencl %t.lax
// RUN: %accc -acc '-DLAX=__attribute__((may_alias))' %s -o %t.attribute
// RUN: env ACC_DEVICE_TYPE=multicore %t.attribute && env ACC_DEVICE_TYPE=opencl %t.attribute
#include <assert.h>
#include <string.h>

enum { N = 100, STEPS = 20 };

static union cell {
    double number[1];
    unsigned long bits[1];
} cells[N];
static unsigned long sums[N];

#ifndef LAX
static void through_union(union cell *cell, int steps)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        unsigned long sum = 0;
        for (int k = 0; k < steps; k++) {
            cell[i].number[0] += 1.5;
            sum += cell[i].bits[0];
        }
        sums[i] = sum;
    }
}

static void through_cast(double *numbers, int steps)
{
    typedef unsigned long __attribute__((may_alias)) word;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        unsigned long sum = 0;
        for (int k = 0; k < steps; k++) {
            numbers[i] += 1.5;
            sum += ((word *)numbers)[i];
        }
        sums[i] = sum;
    }
}

#else
typedef unsigned long LAX word;
struct LAX halves {
    unsigned low, high;
};

static void through_record(double *numbers, const struct halves *halves, int steps)
{
#pragma acc parallel loop present(numbers, halves)
    for (int i = 0; i < N; i++) {
        unsigned long sum = 0;
        for (int k = 0; k < steps; k++) {
            numbers[i] += 1.5;
            sum += (unsigned long)halves[i].high << 32 | halves[i].low;
        }
        sums[i] = sum;
    }
}

static void through_pointer(double *numbers, const word *bits, int steps)
{
#pragma acc parallel loop present(numbers, bits)
    for (int i = 0; i < N; i++) {
        unsigned long sum = 0;
        for (int k = 0; k < steps; k++) {
            numbers[i] += 1.5;
            sum += bits[i];
        }
        sums[i] = sum;
    }
}
#endif

static void check_and_clear(void)
{
    unsigned long sum = 0;
    for (int k = 1; k <= STEPS; k++)
        sum += (union cell){{1.5 * k}}.bits[0];
    for (int i = 0; i < N; i++)
        assert(sums[i] == sum);
    memset(cells, 0, sizeof cells);
    memset(sums, 0, sizeof sums);
}

int main(void)
{
#ifndef LAX
    through_union(cells, STEPS);
    check_and_clear();
    through_cast((double *)cells, STEPS);
    check_and_clear();
#else
#pragma acc data copy(cells)
    through_pointer((double *)cells, (word *)cells, STEPS);
    check_and_clear();
#pragma acc data copy(cells)
    through_record((double *)cells, (struct halves *)cells, STEPS);
    check_and_clear();
#endif
    return 0;
}
