// On `exit data`, a pointer with no bounds stands for the array that was mapped through it, as it does for NVIDIA's
// compiler.
// RUN: %{compare}
// RUN: not %t.separate update 2>&1 | FileCheck %s --check-prefix=UPDATE
// RUN: not %t.separate rows 2>&1 | FileCheck %s --check-prefix=ROWS
#include <stdio.h>
#include <stdlib.h>

enum { N = 50 };

struct particles {
    int count;
    double *x;
};

static void step(struct particles *s, double *p, double *one_based, int round)
{
    s->x[3] = p[3] = one_based[N] = round;
#pragma acc enter data copyin(s->x[0:N], p[0:N], one_based[1:N])
#pragma acc serial present(s[0:1], p, one_based)
    p[4] = s->x[3] + p[3] + one_based[N] + s->count;
#pragma acc exit data delete(s->x, one_based) copyout(p)
    printf("%g\n", p[4]);
}

int main(int count, char **words)
{
    struct particles s = {N, calloc(N, sizeof(double))};
    double *p = calloc(N, sizeof *p), *one_based = calloc(N + 1, sizeof *p), *inside = p + 2, **rows = &s.x;
    if (count > 1 && *words[1] == 'r') {
#pragma acc enter data copyin(rows[0:1][0:N])
        // ROWS: bare_pointers.c:[[@LINE+1]]: error: 'rows' has no bounds, but leads to 'rows[0:1][0:N]'
#pragma acc exit data copyout(rows)
    }
#pragma acc enter data copyin(s)
    for (int round = 1; round <= 3; round++)
        step(&s, p, one_based, round);

    /* Neither a pointer into the array, nor one that is mapped itself, ends it. */
#pragma acc enter data copyin(p[0:N])
#pragma acc enter data copyin(p)
#pragma acc exit data delete(inside, p)
    if (count > 1) {
        // UPDATE: bare_pointers.c:[[@LINE+2]]: error: the pointer 'p' is not present on the device, though the array
        // UPDATE-NEXT: note: give the bounds to update, as in p[0:n]
#pragma acc update self(p)
    }
#pragma acc update self(p[0:N])
    printf("%g\n", inside[2]);
    return 0;
}
