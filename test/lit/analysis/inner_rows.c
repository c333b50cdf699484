/* The rows of a `T **` are tested for an inner loop too, if the rest of its kernel leaves the tables as they are. */
// RUN: %{compare}
// RUN: %{verdicts}
// RUN: %{launches} | FileCheck %s --check-prefix=RAN
#include "Inputs/data.h"

enum { ROWS = 12, COLUMNS = 70, ALL = 2 * ROWS * COLUMNS + 1 };

static void asserted(int n, int m, double **to, double **from)
{
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++)
        // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
        for (int j = 0; j < m; j++)
            to[i][j] = from[i][j] + j;
}

static void repeated(int n, int m, double **to, double **from)
{
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++) {
        double *row = to[i];
#pragma acc loop seq
        for (int round = 0; round < 3; round++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
            for (int j = 0; j < m; j++)
                row[j] += from[i][j] - round;
    }
}

static void recurrence(int n, double **to, double **from)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop carried dependence of 'to'
    for (int i = 1; i < n; i++)
        // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
        for (int j = 0; j < COLUMNS; j++)
            to[i][j] = to[i - 1][j] - from[i][j];
}

/* The sequential loops are in the kernel too, if the inner ones are too short for a launch each. */
static void one_gang(int n, double **to, double **from)
{
#pragma acc parallel num_gangs(1)
#pragma acc loop seq
    for (int i = 1; i < n; i++)
        // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
        for (int j = 0; j < 8; j++)
            to[i][j] = from[i][j] - from[i - 1][j];
#pragma acc kernels
    for (int i = 1; i < n; i++)
        // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
        for (int j = 0; j < 8; j++)
            to[i][j] = to[i - 1][j] - from[i][j];
}

/* A store of a char may change a pointer, so the rows are also compared with their table. */
static void bytes(int n, int m, unsigned char **image)
{
#pragma acc parallel loop gang copy(image[0:n][0:m])
    for (int i = 0; i < n; i++)
        // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
        for (int j = 0; j < m; j++)
            image[i][j] += j;
}

/* Before the launch the rows are apart, and by the time of the inner loop they overlap. */
static void moved(int n, int m, double **to, double **from, double **alias)
{
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++) {
        double *old = alias[i];
        alias[i] = from[i] + 1;
        // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
        for (int j = 0; j < m - 1; j++)
            to[i][j] = from[i][j] + 1;
        alias[i] = old;
    }
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++) {
        double *old = to[i];
        to[i] = from[i] + 1;
        // CHECK: [[#@LINE+1]], Complex loop carried dependence
        for (int j = 0; j < m - 1; j++)
            to[i][j] = from[i][j] + 1;
        to[i] = old;
    }
}

static void run(const char *name, double *block, double **to, double **from)
{
#pragma acc data copy(block[0:ALL])
#pragma acc data copyin(to[0:ROWS][0:COLUMNS], from[0:ROWS][0:COLUMNS])
    {
        asserted(ROWS, COLUMNS, to, from);
        repeated(ROWS, COLUMNS, to, from);
        recurrence(ROWS, to, from);
        one_gang(ROWS, to, from);
        moved(ROWS, COLUMNS, to, from, to);
    }
    show(name, block, ALL);
}

int main(void)
{
    double *block = numbers(ALL), *to[ROWS], *from[ROWS];
    static unsigned char pixels[ROWS][COLUMNS], *image[ROWS];
    for (int i = 0; i < ROWS; i++) {
        from[i] = block + i * 5 % ROWS * 2 * COLUMNS;
        to[i] = from[i] + COLUMNS;
        image[i] = pixels[i];
    }
    // RAN-NOT: _sequential
    // RAN: moved_{{.*}}_sequential
    // RAN-NOT: _sequential
    // RAN: launch {{.*}}bytes_
    // RAN-NOT: _sequential
    run("apart", block, to, from);
    bytes(ROWS, COLUMNS, image);
    printf("%d\n", pixels[3][9]);
    for (int i = 0; i < ROWS; i++)
        to[i] = from[i] + 1;
    // RAN: asserted_{{.*}}_sequential
    // RAN: repeated_{{.*}}_sequential
    run("shifted", block, to, from);
    return 0;
}
