// Data stays coherent while regions, updates and copies take it from one side to the other.
// RUN: %accc -ta=opencl,multicore -O2 -Wall -Wextra -Werror %s -o %t -lm
// RUN: %accc -noacc -w %s -o %t.reference -lm && %t.reference > %t.expected
// RUN: env ACC_SPLIT=0 %t | diff %t.expected -
// RUN: env ACC_SPLIT=1 %t | diff %t.expected -
// RUN: env ACC_SPLIT=5 %t | diff %t.expected -
// RUN: env ACC_SPLIT=9 %t | diff %t.expected -
// RUN: env ACC_SPLIT=10 %t | diff %t.expected -
// RUN: env ACC_SPLIT=auto %t | diff %t.expected -
// RUN: env ACC_SPLIT=auto %t rotate | diff %t.expected -
// RUN: env ACC_SPLIT=5 %t rotate | diff %t.expected -
#include <stdio.h>
#include <stdlib.h>
#ifdef _OPENACC
#include <accc.h>
#endif

enum { ROWS = 61, COLUMNS = 37, CELLS = ROWS * COLUMNS };

static int rotates;

/* Every launch gets another class, so the boundary between the sides keeps moving. */
static void next_class(void)
{
#ifdef _OPENACC
    static int launches;
    if (rotates)
        accc_set_split(launches++ * 7 % 11);
#endif
}

static void show(const char *name, const long *values, int count)
{
    unsigned long hash = 0;
    for (int i = 0; i < count; i++)
        hash = hash * 31 + (unsigned long)values[i];
    printf("%s %lx\n", name, hash);
}

static void fill(long *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = i * 7919L % 1000;
}

static void stencil(long *restrict old, long *restrict new, int rows, int columns)
{
#pragma acc data copy(old[0 : rows * columns]) create(new[0 : rows * columns])
    for (int step = 0; step < 13; step++) {
        long largest = 0, total = step;
        next_class();
#pragma acc parallel loop reduction(max : largest) reduction(+ : total)
        for (int i = 1; i < rows - 1; i++)
            for (int j = 1; j < columns - 1; j++) {
                long *at = &old[i * columns + j];
                new[i * columns + j] = (at[-1] + 2 * at[1] + 3 * at[-columns] + 5 * at[columns]) % 1009;
                largest = new[i * columns + j] > largest ? new[i * columns + j] : largest;
                total += new[i * columns + j];
            }
        next_class();
#pragma acc kernels
        for (int i = rows - 2; i >= 1; i--)
            for (int j = 1; j < columns - 1; j++)
                old[i * columns + j] = new[i * columns + j];
        printf("%ld %ld\n", largest, total);
        if (step % 4 == 1) {
#pragma acc update self(old[step * columns : columns])
            old[step * columns + 3] = step;
#pragma acc update device(old[step * columns + 3 : 1])
        }
    }
    show("stencil", old, rows * columns);
}

/* The host changes elements that lie between those that a region uses, and sends them only afterwards. */
static void gaps(long *values, int count)
{
#pragma acc data copy(values[0 : count])
    for (int step = 0; step < 11; step++) {
        for (int i = 1; i < count; i += 200)
            values[i] = step;
        for (int repeat = 0; repeat < 2; repeat++) {
            next_class();
#pragma acc parallel loop
            for (int i = 0; i < count; i += 2)
                values[i] += i + step;
        }
        for (int i = 1; i < count; i += 200) {
#pragma acc update device(values[i : 1])
        }
    }
    show("gaps", values, count);
}

static void red_black(long *values, size_t count)
{
#pragma acc data copy(values[0 : count])
    for (size_t step = 0; step < 12; step++) {
        next_class();
#pragma acc parallel loop
        for (size_t i = 1 + step % 2; i < count - 1; i += 2)
            values[i] = (values[i - 1] + values[i + 1] + 1) % 997;
    }
    show("red and black", values, (int)count);
}

/* Kernels that cannot be split, or cannot even move, between others that can. */
static void mixed(long *values, long *other, int count)
{
    struct {
        long *values;
    } holder = {values};
    long bins[8] = {0};
#pragma acc data copy(values[0 : count], other[0 : count], bins) copyin(holder, holder.values[0 : count])
    for (int step = 0; step < 11; step++) {
        next_class();
#pragma acc parallel loop reduction(+ : bins)
        for (int i = 0; i < count; i++)
            bins[++values[i] % 8]++;
        next_class();
#pragma acc parallel loop
        for (int i = 0; i < count; i++)
            other[i * 5L % count] = values[i];
        next_class();
#pragma acc parallel loop
        for (int i = 0; i < count; i++)
            holder.values[i] += other[i] % 3;
        next_class();
#pragma acc parallel loop
        for (int i = 0; i < count; i++) {
#pragma acc atomic
            bins[values[i] % 8] += other[values[i] % count];
        }
    }
    show("mixed", values, count);
    show("bins", bins, 8);
}

/* Two queues write every other element of one array, so the ranges that enclose them overlap. */
static void queues(long *values, int count)
{
#pragma acc data copy(values[0 : count])
    {
        for (int step = 0; step < 40; step++) {
            next_class();
#pragma acc parallel loop async(step % 2)
            for (int i = step % 2; i < count; i += 2)
                values[i] = values[i] * 3 % 1013 + step;
        }
#pragma acc wait
    }
    show("queues", values, count);
}

/* Only the sizes show that these rows lie among each other, and only the addresses that the two arrays do. */
static void late_overlap(long *values, long *alias, int near, int far)
{
#pragma acc data copy(values[0 : CELLS])
    {
        next_class();
#pragma acc parallel loop
        for (int i = 0; i < 20; i++)
            for (int j = 0; j < 50; j++)
                values[i * near + j * far] += i - j;
        next_class();
#pragma acc parallel loop
        for (int i = 0; i < 100; i++) {
            values[2 * i] += 1;
            alias[-2 * i] += 2;
        }
    }
    show("overlap", values, CELLS);
}

int main(int argc, char **argv)
{
    (void)argv;
    rotates = argc > 1;
    long *values = malloc(CELLS * sizeof *values), *other = calloc(CELLS, sizeof *other);
    fill(values, CELLS);
    stencil(values, other, ROWS, COLUMNS);
    gaps(values, CELLS);
    red_black(values, CELLS);
    mixed(values, other, CELLS);
    queues(values, CELLS);
    late_overlap(values, values + 199, 1, 20);
    free(values);
    free(other);
    return 0;
}
