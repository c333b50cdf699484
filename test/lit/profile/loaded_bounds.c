// Loop bounds that lie in memory are read as the kernel will see them. Each innermost iteration has one operation.
// DEFINE: %{launches} = %python %S/Inputs/slices.py %t.json | sed -n '/] launch/{s/.*function=//; s/line=.*of=/of=/;p}'
// DEFINE: %{counts} = env ACC_TIME=1 ACC_TRACE=%t.json %t 2> %t.table && %{launches} | FileCheck %s
// RUN: %accc -O0 -ta=multicore:separate %{warnings} %s -o %t && %{counts}
// RUN: %accc -O2 -ta=opencl %{warnings} %s -o %t && %{counts}
// RUN: FileCheck %s --check-prefix=TABLE < %t.table
//
// Other tools read nothing from the device, and a launch's iterations are then unknown.
// RUN: env ACC_NOTIFY=3 %t 2>&1 | FileCheck %s --check-prefix=NOTIFY
// NOTIFY-NOT: iterations{{.*}}function=member
// NOTIFY: launch {{.*}}function=member
#include <openacc.h>
#include <stdlib.h>

enum { N = 100, MANY = 100000 };
typedef struct Grid {
    struct {
        unsigned char small;
        long sizes[2];
    } shape;
    int n;
    double length, *v;
    struct Grid *next;
} Grid;

static double x[N * N], y[MANY];
static int start[N + 1], count[MANY], bound = 1;
#pragma acc declare create(x, y, start, count, bound)

// CHECK: member of=100 operations=100 bytes=1600
static void member(Grid *m)
{
#pragma acc parallel loop present(m[0:1])
    for (int i = 0; i < m->n; i++)
        m->v[i] += i;
}

// CHECK: deep of=200 operations=6000 bytes=96000
static void deep(Grid *m)
{
#pragma acc parallel present(m[0:1])
    {
        const Grid *other = m->next;
        int columns = other->shape.sizes[1] / 2;
#pragma acc loop
        for (int i = 0; i < other->shape.small; i++)
            for (int j = 0; j < columns; j++)
                x[i * columns + j] += 1;
    }
}

// The host's copies say 1 and 100.
// CHECK: changed_global of=70 operations=70 bytes=1120
// CHECK: changed_member of=40 operations=40 bytes=640
static void change(Grid *m)
{
#pragma acc serial present(m[0:1], bound) async
    {
        bound = 70;
        m->n = 40;
    }
}

static void changed_global(void)
{
#pragma acc parallel loop present(bound) async
    for (int i = 0; i < bound; i++)
        x[i] += 1;
}

static void changed_member(Grid *m)
{
#pragma acc parallel loop present(m[0:1]) async
    for (int i = 0; i < m->n; i++)
        x[i] += 1;
#pragma acc wait
}

// CHECK: between_kernels of=39 operations=39 bytes=624
static void between_kernels(Grid *m)
{
#pragma acc kernels present(m[0:1])
    {
        int last = m->n - 1;
        for (int i = 0; i < 10; i++)
            y[i] = 0;
        for (int i = 0; i < last; i++)
            x[i] += 1;
    }
}

// CHECK: device_pointer of=45 operations=45 bytes=720
static void device_pointer(const int *starts)
{
#pragma acc parallel loop deviceptr(starts)
    for (int i = 0; i < starts[10]; i++)
        x[i] += 1;
}

// Row i has i elements. Each is read once, as is each start, and each sum is written once.
// CHECK: rows of=100 operations=4950 bytes=40800
static void rows(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        double sum = 0;
        for (int j = start[i]; j < start[i + 1]; j++)
            sum += x[j];
        y[i] = sum;
    }
}

// CHECK: rows_backwards of=50 operations=1225 bytes=19800
static void rows_backwards(void)
{
#pragma acc parallel loop
    for (int i = 49; i >= 0; i--)
        for (int j = start[i + 1] - 1; j >= start[i]; j--)
            x[j] += 1;
}

// CHECK: mixed_types of=100 operations=4950 bytes=40800
static void mixed_types(void)
{
#pragma acc parallel loop
    for (size_t i = 0; i < N; i++) {
        unsigned length = start[i + 1] - start[i];
        const double *row = x + start[i];
        double sum = 0;
        for (unsigned j = 0; j < length; j++)
            sum += row[j];
        y[i] = sum;
    }
}

#pragma acc routine seq
static void add_to_row(int i)
{
    for (int j = 0; j < bound; j++)
        x[i * bound + j] += 1;
}

// CHECK: in_routine of=100 operations=7000 bytes=112000
static void in_routine(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        add_to_row(i);
}

// CHECK: real of=25 operations=2{{[56]}} bytes=400
static void real(Grid *m)
{
#pragma acc parallel loop present(m[0:1])
    for (int i = 0; i < (int)(m->next->length / 0.5); i++)
        x[i] += 1;
}

// count[i] is i % 8. Few rows are all looked at, and of many a sample.
// CHECK: counted of=100 operations=342 bytes
// CHECK: counted of=100000 operations=350000 bytes
static void counted(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int k = 0; k < count[i]; k++)
            y[i] += 1;
}

// The true count is 1400; the product of the two mean lengths would give 980.
// CHECK: pairs of=80 operations=14{{[0-9][0-9]}} bytes
static void pairs(void)
{
#pragma acc parallel loop
    for (int i = 0; i < 80; i++)
        for (int j = 0; j < count[i]; j++)
            for (int k = 0; k < count[i]; k++)
                y[i] += 1;
}

// The kernel never follows the null pointer, nor the subscript that is far outside its array.
// TABLE-DAG: launch in never_loaded {{.*}} trip counts unknown
static void never_loaded(Grid *m, long far)
{
#pragma acc parallel loop present(m[0:1])
    for (int i = 0; i < N; i++) {
        if (m->next->next)
            for (int j = 0; j < m->next->next->n; j++)
                y[i] += 1;
        if (far < N)
            for (int j = 0; j < count[i + far]; j++)
                y[i] += 1;
    }
}

// TABLE-DAG: launch in stored {{.*}} trip counts unknown
static void stored(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        count[i] = i;
        for (int k = 0; k < count[i]; k++)
            y[i] += 1;
    }
}

int main(void)
{
    Grid other = {.shape = {200, {0, 60}}, .length = 12.5},
         grid = {.n = N, .v = calloc(N, sizeof(double)), .next = &other};
    for (int i = 0; i < N; i++)
        start[i + 1] = start[i] + i;
    for (int i = 0; i < MANY; i++)
        count[i] = i % 8;
#pragma acc update device(x, y, start, count, bound)
#pragma acc data copyin(grid, other) copy(grid.v[0:N]) attach(grid.next)
    {
        member(&grid);
        deep(&grid);
        change(&grid);
        changed_global();
        changed_member(&grid);
        between_kernels(&grid);
        device_pointer(acc_deviceptr(start));
        rows();
        rows_backwards();
        mixed_types();
        in_routine();
        real(&grid);
        counted(N);
        counted(MANY);
        pairs();
        never_loaded(&grid, 1L << 40);
        stored();
    }
    int is_wrong = grid.v[N - 1] != N - 1;
    free(grid.v);
    return is_wrong;
}
