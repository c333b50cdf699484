/* A pointer in no clause is mapped with the bounds of its subscripts, in the directions needed. */
// REDEFINE: %{flags} = %S/Inputs/unsized.c
// RUN: %{compare}
// RUN: %{verdicts}
#include "Inputs/data.h"

enum { N = 400 };

extern double unsized[], sized_later[];

static void stencil(int n, const double *in, double *out)
{
    // CHECK-DAG: Generating implicit copyin(in[:n])
    // CHECK-DAG: Generating implicit copyout(out[1:n-2])
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++)
        out[i] = in[i - 1] + in[i + 1];
}

static void with_gaps(int rows, int columns, double *out)
{
    // CHECK: Generating implicit copy(out[columns+1:
#pragma acc kernels
    for (int i = 1; i < rows - 1; i++)
        for (int j = 1; j < columns - 1; j++)
            out[i * columns + j] = i - j;
}

static void under_a_condition(int n, const double *in, double *out)
{
    // CHECK: Generating implicit copy(out[:n],unsized[:n],sized_later[:])
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        if (in[i] > 0)
            out[i] = ++unsized[i] + ++sized_later[i];
}

static void at_the_edges(int n, int m, const double *in, double *out)
{
    // CHECK: Generating implicit copyin(in[:n*m])
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < n; y++) {
        for (int x = 0; x < m; x++) {
            double sum = 0;
            for (int row = y - 1; row <= y + 1; row++)
                for (int column = x - 1; column <= x + 1; column++)
                    if (row >= 0 && row < n && column >= 0 && column < m)
                        sum += in[row * m + column];
            out[y * m + x] = sum;
        }
    }
}

static void with_any_stride(int n, int stride, double *a)
{
    // CHECK: Generating implicit copy(a[:
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i * stride] += i;
}

double sized_later[N];

int main(void)
{
    double *in = numbers(N), *out = numbers(N);
    stencil(N, in, out);
    stencil(0, NULL, NULL);
    show("stencil", out, N);
    with_gaps(20, 20, out);
    show("gaps", out, N);
    under_a_condition(N, in, out);
    show("condition", out, N);
    show("unsized", unsized, N);
    at_the_edges(20, 20, in, out);
    at_the_edges(1, 7, in, out);
    show("edges", out, N);
    with_any_stride(100, 4, out);
    with_any_stride(100, -4, out + N - 1);
    show("strides", out, N);

    /* Data that is present is used where it is, and does not move. */
#pragma acc data copy(out[0:N])
    {
        with_any_stride(50, 2, out + 7);
        stencil(100, out + 200, out);
    }
    show("present", out, N);
    return 0;
}
