// Inlined calls keep their meaning: their order, their conditions, their conversions and their own variables.
// RUN: %{compare}
// RUN: %accc -ta=multicore -dump=form -c %s -o %t.o | FileCheck %s
// RUN: %accc -ta=multicore -dump=form -O0 -c %s -o %t.o | FileCheck %s --check-prefix=WRITTEN
// RUN: %accc -ta=multicore -dump=form -g -c %s -o %t.o | FileCheck %s --check-prefix=WRITTEN
// RUN: %accc -ta=multicore -dump=form -acc=check -c %s -o %t.o | FileCheck %s --check-prefix=WRITTEN
// RUN: %accc -ta=multicore -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=INFO
#include <stdio.h>

enum { N = 64 };
static long out[N];
static int table[N];

static void show(void)
{
    unsigned long sum = 0;
    for (int i = 0; i < N; i++)
        sum = sum * 31 + (unsigned long)out[i];
    printf("%lu\n", sum);
}

static int twice(int x)
{
    return x + x;
}

static unsigned char low(int x)
{
    return x;
}

static double half(float x)
{
    return x / 2;
}

static int quotient(int x, int y)
{
    return x / y;
}

static int clamp(int x, int lowest, int highest)
{
    if (x < lowest)
        return lowest;
    if (x > highest)
        return highest;
    return x;
}

// WRITTEN: twice(
// CHECK-LABEL: region at line
// CHECK-NOT: {{(twice|low|half|quotient|clamp)\(}}
static void values(void)
{
    for (int i = 0; i < N; i++)
        table[i] = i * 37 % 11 - 3;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int k = i;
        long sum = twice(k++) + low(i * 100) + (long)(half(16777217 + i) * 2);
        sum += table[i] && quotient(100, table[i]) > 20;
        sum += table[i] ? quotient(1000, table[i]) : clamp(twice(twice(i)), 9, 99);
        for (int j = 0; j < clamp(i, 2, 5); j++)
            sum += clamp(table[j] * j, -1, 7);
        out[i] = sum * 100 + k;
    }
    show();
}

static void swap(long *x, long *y)
{
    long kept = *x;
    *x = *y;
    *y = kept;
}

static long overwrite(long *place, long value)
{
    *place = 0;
    return value + *place;
}

static int digits(int x)
{
    int count = 0;
    if (x == 0)
        return -1;
    while (x) {
        x /= 3;
        count++;
    }
    return count;
}

struct pair {
    long first, second;
};

static struct pair flipped(struct pair pair)
{
    swap(&pair.first, &pair.second);
    return pair;
}

static long spoil(struct pair copy, struct pair *original)
{
    original->first = -1;
    return copy.first;
}

// CHECK-LABEL: region at line
// CHECK-NOT: {{(swap|overwrite|digits|flipped|spoil)\(}}
static void statements(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        long kept = i, other = 7;
        int x = i;
        swap(&kept, &other);
        out[i] = i + 1;
        const long old = overwrite(&out[i], out[i]);
        int count = digits(x) + digits(digits(x) + 1);
        struct pair pair = {i, 2}, back = flipped(pair);
        long first = spoil(pair, &pair);
        if (digits(i) > 2)
            digits(i);
        out[i] += ((kept * 64 + other) * 64 + old) * 64 + count + x + back.first * back.second + first + pair.first;
    }
    show();
}

static int next(int *state)
{
    *state = *state * 5 % 101;
    return *state;
}

static int search(const int *values, int wanted)
{
    for (int i = 0; i < N; i++)
        if (values[i] == wanted)
            return i;
    return -1;
}

static int offset = 3;
#pragma acc declare copyin(offset)

static int shifted(int x)
{
    return x + offset;
}

__attribute__((weak)) int replaceable(int x)
{
    return x + 1;
}

// CHECK-LABEL: region at line
// CHECK: i % 2 && next(&state)
// CHECK: next(&state), next(&state)
// CHECK: while (next(&state) > 20)
// CHECK: search({{.*}} shifted(i) + replaceable(i)
static void left_alone(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int state = i + 1, offset = 1000;
        long sum = i % 2 && next(&state);
        sum += (next(&state), next(&state));
        while (next(&state) > 20)
            sum += 2;
        out[i] = search(table, i % 9) + shifted(i) + replaceable(i) + sum * state + offset;
    }
    show();
}

#pragma acc routine seq
static float ordered_sum(const float *x, int n)
{
    float sum = 0;
#pragma acc loop seq
    for (int k = 0; k < n / 2; k++)
        sum += x[k];
    for (int k = n / 2; k < n; k++)
        sum += x[k];
    return sum;
}

// INFO-LABEL: ordered_sum:
// INFO: Generating acc routine seq
// INFO-LABEL: sums:
// INFO-NOT: {{reduction|prevents|not parallelized}}
// INFO-LABEL: add_row:
static void sums(void)
{
    static float terms[1000];
    for (int i = 0; i < 1000; i++)
        terms[i] = i % 3 ? 1.0f / (float)(i + 1) : 1e4f * (float)(i % 2 * 2 - 1);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] = (long)(ordered_sum(terms + i, 900) * 65536);
    show();
}

static void add_row(long *restrict to, const long *from, int n)
{
    for (int k = 0; k < n; k++)
        to[k] += from[k];
}

static void running_sum(long *to, const long *from, int n)
{
    for (int k = 0; k < n; k++)
        to[k] += from[k];
}

/* A callee's `restrict` says nothing of other calls, and its parameters may be based on the caller's. */
static void rows(long *restrict all)
{
#pragma acc kernels copy(all[0 : N])
    for (int i = 1; i < 8; i++)
        add_row(all + i * 8, all + (i - 1) * 8, 8);
#pragma acc kernels copy(all[0 : N])
    for (int t = 0; t < 3; t++) {
        running_sum(all + 1, all, N - 1);
        for (int i = 0; i < N; i++)
            all[i] %= 1000;
    }
}

static long corner(int rows, int columns, long grid[rows][columns])
{
    long(*last)[columns] = grid + rows - 1;
    columns = 1;
    return (*last)[sizeof *last / sizeof **last - 1] + grid[1][columns];
}

static void shapes(int n)
{
    long grid[n][n];
    for (int i = 0; i < n * n; i++)
        grid[i / n][i % n] = i * i;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] = corner(n, n, grid) + corner(2, i % 7 + 2, (long(*)[i % 7 + 2]) grid);
    show();
}

struct flags {
    unsigned low : 3;
};

static unsigned low_bits(const struct flags *flags)
{
    return flags->low;
}

static int is_far_below(unsigned x)
{
    return x - 5 > 100;
}

static long strided_sum(const long *p, int n, int stride)
{
    long sum = 0;
    for (int k = 0; k < n; k++)
        sum += p[k * stride];
    return sum;
}

static void store_pair(long *to, int first, int second)
{
    *to += first * 200 + second * 200;
}

// CHECK: ((long *)square[0])[
// CHECK: store_pair(&out[i], next(&state), next(&state));
/* An argument has its parameter's type, and a pointer into a row is no subscript of that row. */
static void arguments(int n)
{
    static long square[8][8];
    for (int i = 0; i < 64; i++)
        square[i / 8][i % 8] = i * i;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        struct flags flags = {(unsigned)i % 8};
        int state = i + 1;
        out[i] = is_far_below(flags.low) + (low_bits(&flags) - 5 > 100);
        out[i] += strided_sum(square[0], n * n, 1) + strided_sum(&square[i % 2][i % 8], n - 1, 8);
        store_pair(&out[i], next(&state), next(&state));
    }
    show();
}

int main(void)
{
    values();
    statements();
    left_alone();
    sums();
    rows(out);
    show();
    shapes(8);
    arguments(8);
    return 0;
}
