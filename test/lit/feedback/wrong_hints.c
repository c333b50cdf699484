/* Loops that look like those of hints.c and obstacles.c, but for which the same advice would be wrong. */
// DEFINE: %{silent} = FileCheck %s --implicit-check-not=Hint --implicit-check-not="at line {{[0-9]+}};"
// RUN: %accc -acc -O2 -Minfo -fsyntax-only %s 2>&1 | %{silent}
// RUN: %accc -acc -gpu=literal -O0 -Minfo -fsyntax-only %s 2>&1 | %{silent}
// RUN: %accc -ta=multicore -O0 -Minfo -fsyntax-only %s 2>&1 | %{silent}

/* ---- Layouts ---- */

// CHECK-LABEL: lattice:
void lattice(int cells, int directions, double *restrict by_cell, double (*restrict by_direction)[4096],
             double *restrict density)
{
#pragma acc parallel loop gang present(by_direction, density)
    for (int cell = 0; cell < cells; cell++) {
        double sum = 0;
#pragma acc loop vector reduction(+ : sum)
        for (int d = 0; d < 9; d++)
            sum += by_direction[d][cell];
        density[cell] = sum;
    }
#pragma acc parallel loop gang present(by_direction, density)
    for (int cell = 0; cell < cells; cell++)
#pragma acc loop vector
        for (int d = 0; d < directions; d++)
            by_direction[d][cell] *= density[cell];
#pragma acc parallel loop gang vector present(by_cell, density)
    for (int cell = 0; cell < cells; cell++)
#pragma acc loop seq
        for (int d = 0; d < 9; d++)
            density[cell] += by_cell[cell * 9 + d];
}

struct point {
    double x, y;
};

/* A small struct, a step of the loop's own, and a diagonal of an array that another loop uses by rows. */
// CHECK-LABEL: strides:
void strides(int n, struct point *points, double *a, double (*square)[1000])
{
#pragma acc parallel loop present(points)
    for (int i = 0; i < n; i++)
        points[i].x += points[i].y;
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i += 100)
        a[i] += 1;
#pragma acc parallel loop collapse(2) present(square)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            square[i][j] = 0;
#pragma acc parallel loop present(square)
    for (int i = 0; i < n; i++)
        square[i][i] += 1;
}

/* ---- Transfers ---- */

// CHECK-LABEL: transfers:
void transfers(int n, double *walking, double *read_by_host, double *once, double *updated)
{
    for (int step = 0; step < 10; step++, walking += n)
#pragma acc parallel loop copy(walking[ : n])
        for (int i = 0; i < n; i++)
            walking[i] += 1;
    while (read_by_host[0] < 10)
#pragma acc parallel loop copy(read_by_host[ : n])
        for (int i = 0; i < n; i++)
            read_by_host[i] += 1;
    do
#pragma acc parallel loop copy(once[ : n])
        for (int i = 0; i < n; i++)
            once[i] += 1;
    while (0);
    for (int step = 0; step < 10; step++) {
#pragma acc parallel loop copy(updated[ : n])
        for (int i = 0; i < n; i++)
            updated[i] += 1;
#pragma acc update self(updated[ : 1])
    }
}

/* ---- Sequential loops that do no harm ---- */

#pragma acc routine vector
void in_lanes(int n, double *a);

// CHECK-LABEL: harmless:
void harmless(int n, double *a)
{
#pragma acc kernels present(a)
    // CHECK: [[#@LINE+1]], {{.*}}Loop carried dependence of 'a'
    for (int step = 0; step < 10; step++)
        for (int i = 0; i < n; i++)
            a[i] += step;
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i++) {
        double horner = 0;
        // CHECK: [[#@LINE+1]], Loop carried scalar dependence for 'horner'
        for (int k = 0; k < n; k++)
            horner = horner * a[i] + k;
        a[i] = horner;
    }
#pragma acc parallel num_gangs(1) present(a)
    in_lanes(n, a);
}
