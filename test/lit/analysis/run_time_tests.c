/* Where only aliasing or a size is in doubt, a test at run time picks the parallel or the sequential version. */
// RUN: %{compare}
// RUN: %{verdicts}
#include "Inputs/data.h"

enum { N = 1000 };

struct field {
    int rows, columns;
    double *from, *to;
};

static void shift(int n, double *to, const double *from)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap, which is tested at run time
    for (int i = 0; i < n; i++)
        to[i] = from[i] + 1;
}

static void restricted(int n, double *restrict to, const double *from)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
    for (int i = 0; i < n; i++)
        to[i] = from[i] + 1;
}

static void padded(int rows, int columns, int pitch, double *a)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its sizes keep the iterations apart
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            a[i * pitch + j] = 2 * a[i * pitch + j] + i;
}

static void planes(int n, double *a)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its sizes keep the iterations apart
    for (int i = 0; i < n; i++)
        a[i + 100] = a[i] + 1;
}

static void members(const struct field *f)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < f->rows; i++)
        // CHECK: #pragma acc loop gang, vector collapse(2)
        for (int j = 0; j < f->columns; j++)
            f->to[i * f->columns + j] = f->from[i * f->columns + j] - j;
}

/* The first iteration overwrites the bound from which the others would start. */
static void loaded_start(int n, int *a)
{
#pragma acc kernels copy(a[0:n])
    for (int i = a[0]; i < n; i++)
        a[i] = i + 5;
}

int main(void)
{
    static const int distances[] = {400, 100, 99, 1, 0, -1, -99, -100};
    double *a = numbers(N), *middle = a + N / 2;
    for (size_t i = 0; i < sizeof distances / sizeof distances[0]; i++) {
        shift(100, middle + distances[i], middle);
        show("shift", a, N);
        struct field f = {10, 10, middle, middle + distances[i]};
#pragma acc data copy(a[0:N]) copyin(f, f.from[0:100], f.to[0:100])
        members(&f);
        show("members", a, N);
    }
    struct field empty = {0, 0, NULL, NULL};
#pragma acc data copyin(empty)
    members(&empty);
    restricted(100, a, middle);
    for (int pitch = 18; pitch <= 21; pitch++) {
        padded(8, 20, pitch, a);
        show("padded", a, N);
        planes(pitch + 81, a);
        show("planes", a, N);
    }
    int counts[64] = {0};
    loaded_start(64, counts);
    printf("%d %d %d\n", counts[0], counts[3], counts[63]);
    return 0;
}
