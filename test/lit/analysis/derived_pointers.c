// A pointer that is based on a restricted one may reach the same elements, however it got its value.
// RUN: %{compare}
// RUN: %{verdicts}
#include "Inputs/data.h"

#include <stdint.h>
#include <string.h>

enum { N = 20000 };

struct view {
    double *at;
};

struct buffer {
    double *restrict start;
    double *next;
};

static double *kept, *restrict global;

static void set_next(double **next, double *p)
{
    *next = p + 1;
}

static void keep(double *p)
{
    kept = p + 1;
}

static double *kept_pointer(void)
{
    return kept;
}

static void open_view(struct view *view, double *p)
{
    set_next(&view->at, p);
}

static void by_callee(double *restrict p)
{
    double *q = NULL;
    set_next(&q, p);
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < N; i++)
        q[i] = p[i] + 1;
}

static void by_integer(double *restrict p)
{
    uintptr_t address = (uintptr_t)p + sizeof *p;
    double *q = (double *)address; // NOLINT(performance-no-int-to-ptr)
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < N; i++)
        q[i] = p[i] + 2;
}

static void by_bytes(double *restrict p)
{
    double *next = p + 1, *q = NULL;
    memcpy((void *)&q, (void *)&next, sizeof q);
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < N; i++)
        q[i] = p[i] + 3;
}

static void by_handle(double *restrict p)
{
    double *q = NULL, **handle = &q;
    *handle = p + 1;
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < N; i++)
        q[i] = p[i] + 4;
}

static void by_global(double *restrict p)
{
    keep(p);
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < N; i++)
        kept[i] = p[i] + 5;
}

static void by_result(double *restrict p)
{
    keep(p);
    double *q = kept_pointer();
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < N; i++)
        q[i] = p[i] + 6;
}

static void by_member(double *restrict p)
{
    struct view view;
    open_view(&view, p);
#pragma acc kernels copy(p[0:N + 1], view.at[0:N])
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < N; i++)
        view.at[i] = p[i] + 7;
}

static void from_global(double *q)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < N; i++)
        q[i] = global[i] + 8;
}

static void from_member(const struct buffer *buffer, double *q)
{
#pragma acc data copy(buffer->start[0:N + 1], buffer->next[0:N], q[0:N])
    {
#pragma acc kernels
        // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
        for (int i = 0; i < N; i++)
            q[i] = buffer->start[i] + q[i];
#pragma acc kernels
        // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
        for (int i = 0; i < N; i++)
            buffer->next[i] -= buffer->start[i];
    }
}

/* The library, a later call, and an argument that keeps its value, all leave `restrict` its force. */
static void unrelated(double *restrict p, double *restrict other, const double *q)
{
    memset(p, 0, N * sizeof *p);
    keep(other);
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
    for (int i = 0; i < N; i++)
        p[i] = kept[i] + q[i];
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
    for (int i = 0; i < N; i++)
        other[i] = q[i] + 1;
    keep(p);
}

int main(void)
{
    void (*const cases[])(double *) = {by_callee, by_integer, by_bytes, by_handle, by_global, by_result, by_member};
    double *a = numbers(N + 1), *b = numbers(N + 1), *c = numbers(N);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        cases[i](a);
        show("derived", a, N + 1);
    }
    global = numbers(N + 1);
    from_global(global + 1);
    show("global", global, N + 1);
    struct buffer buffer = {numbers(N + 1), NULL};
    buffer.next = buffer.start + 1;
    from_member(&buffer, buffer.next);
    show("member", buffer.start, N + 1);
    free(buffer.start);
    unrelated(a, b, c);
    show("unrelated", a, N);
    show("unrelated", b, N);
    free(a);
    free(b);
    free(c);
    return 0;
}
