/* Red-black sweeps and even/odd lattices. C's `/` and `%` round towards zero, so some of these loops are independent
 * only while a subscript is not negative, or a size is even. Those are tested at run time, and run both ways here. */
// RUN: %{compare}
// RUN: %{verdicts}
// With an argument, no subscript is negative and the sizes are even, so every test passes.
// RUN: %{launches} usual | FileCheck %s --check-prefix=USUAL --implicit-check-not=_sequential
// USUAL: sized_lattice
// RUN: %t.launches | FileCheck %s --check-prefix=UNUSUAL
// UNUSUAL: sized_lattice_{{.*}}_sequential
#include "Inputs/data.h"

#include <stdbool.h>

enum { N = 12, L = 4, VOLUME = L * L * L, ALL = 1024 };

static void tested_colour(int n, int colour, double *a)
{
#pragma acc kernels present(a[0:ALL])
    {
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                if ((i + j) % 2 == colour)
                    a[i * n + j] += a[(i - 1) * n + j] - a[(i + 1) * n + j] + a[i * n + j - 1] - a[i * n + j + 1];
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++) {
                if ((i + j + colour) & 1)
                    continue;
                a[i * n + j] += a[(i - 1) * n + j] - a[i * n + j + 1];
            }
        // CHECK: [[#@LINE+1]], Loop carried dependence of 'a' prevents parallelization
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                if ((i + j) % 2 == colour)
                    a[i * n + j] -= a[(i - 1) * n + j - 1];
    }
}

static void packed_colour(int n, int colour, double *a)
{
#pragma acc kernels present(a[0:ALL])
    {
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int i = 1; i < n - 1; i++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
            for (int h = 0; h < (n - 2) / 2; h++) {
                int j = 1 + 2 * h + ((i + colour) & 1);
                a[i * n + j] += a[(i - 1) * n + j] - a[(i + 1) * n + j] + a[i * n + j - 1] - a[i * n + j + 1];
            }
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int i = 1; i < n - 1; i++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
            for (int h = 0; h < (n - 2) / 2; h++) {
                int j = 1 + 2 * h + (i + colour) % 2;
                a[i * n + j] += a[(i - 1) * n + j] - a[(i + 1) * n + j] + a[i * n + j - 1] - a[i * n + j + 1];
            }
        // CHECK: [[#@LINE+1]], Loop carried dependence of 'a' prevents parallelization
        for (int i = 2; i < n - 1; i++)
            for (int h = 0; h < (n - 2) / 2; h++) {
                int j = 1 + 2 * h + (i + colour) % 2;
                a[i * n + j] -= a[(i - 2) * n + j];
            }
    }
}

static void three_dimensions(int n, int colour, double *a)
{
#pragma acc kernels present(a[0:ALL])
    // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
    for (int k = 1; k < n - 1; k++)
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int j = 1; j < n - 1; j++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
            for (int i = 1 + (j + k + colour) % 2; i < n - 1; i += 2) {
                int at = (k * n + j) * n + i;
                a[at] += a[at - 1] - a[at + 1] + a[at - n] - a[at + n] + a[at - n * n] - a[at + n * n];
            }
}

static int half_site(int x, int y, int z, int t)
{
    return (x + L * (y + L * (z + L * t))) / 2;
}

static void asserted_lattice(int t, double *f)
{
#pragma acc parallel loop gang present(f[0:ALL])
    // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
    for (int z = 0; z < L; z++)
#pragma acc loop vector
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int y = 0; y < L; y++)
            for (int h = 0; h < L / 2; h++)
                f[half_site(2 * h + ((y + z + t) & 1), y, z, t)] += y - z;
}

static void fixed_lattice(int t, double *a)
{
#pragma acc kernels present(a[0:ALL])
    {
        // CHECK: [[#@LINE+1]], Loop is parallelizable if
        for (int z = 0; z < L; z++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable if
            for (int y = 0; y < L; y++)
                for (int h = 0; h < L / 2; h++) {
                    int k = half_site(2 * h + (y + z + t) % 2, y, z, t);
                    a[ALL / 2 + k] = 2 * a[ALL / 2 + k] + y - z;
                }
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int z = 0; z < L; z++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable if
            for (int y = 0; y < L; y++)
                for (int h = 0; h < L / 2; h++) {
                    int k = half_site(2 * h + ((y + z + t) & 1), y, z, t);
                    a[ALL / 2 + k] = 2 * a[ALL / 2 + k] + y - z;
                }
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int z = 0; z < L; z++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
            for (int y = 0; y < L; y++)
                for (int h = 0; h < L / 2; h++)
                    a[ALL / 2 + ((2 * h + ((y + z + t) & 1) + L * y + L * L * z + VOLUME * t) >> 1)] += y - z;
        // CHECK: [[#@LINE+1]], Loop carried dependence of 'a' prevents parallelization
        for (int x = 0; x < L; x++)
            a[ALL / 2 + half_site(x, 1, 1, t)] = 2 * a[ALL / 2 + half_site(x, 1, 1, t)] + x;
    }
}

static void sized_lattice(int nx, int ny, int nz, int t, double *a)
{
#pragma acc kernels present(a[0:ALL])
    {
        // CHECK: [[#@LINE+1]], Loop is parallelizable if
        for (int z = 0; z < nz; z++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable if
            for (int y = 0; y < ny; y++)
                // CHECK: [[#@LINE+1]], Loop is parallelizable if
                for (int h = 0; h < nx / 2; h++) {
                    int k = (2 * h + (y + z + t) % 2 + nx * (y + ny * (z + nz * t))) / 2;
                    a[ALL / 2 + k] = 2 * a[ALL / 2 + k] + y - z;
                }
        // CHECK: [[#@LINE+1]], Loop is parallelizable if
        for (int z = 0; z < nz; z++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable if
            for (int y = 0; y < ny; y++)
                // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
                for (int x = (z + t) & 1; x < nx; x += 2) {
                    int k = (x + nx * (y + ny * z)) >> 1;
                    a[k] = 2 * a[k] + y - z;
                }
        // CHECK: [[#@LINE+1]], Loop is parallelizable if
        for (int y = 0; y < ny; y++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
            for (int x = 0; x < nx; x++)
                if ((x + y + t) % 2 == 0)
                    a[(y * nx + x) / 2] = 2 * a[(y * nx + x) / 2] + y;
        // CHECK: [[#@LINE+1]], Loop is parallelizable if
        for (int y = 0; y < ny; y++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
            for (int x = (y + t) & 1; x < nx; x += 2)
                a[y * (nx / 2) + x / 2] = 2 * a[y * (nx / 2) + x / 2] + y;
    }
}

/* The iterations are independent if the two parities differ. */
static void two_parities(int n, int to, int from, double *a)
{
#pragma acc kernels present(a[0:ALL])
    // CHECK: [[#@LINE+1]], Loop is parallelizable if
    for (int y = 1; y < n; y++)
        for (int h = 0; h < N / 2; h++)
            a[y * N + 2 * h + ((y + to) & 1)] += a[(y - 1) * N + 2 * h + ((y - 1 + from) & 1)];
}

int main(int argc, char **argv)
{
    bool is_usual = argc > 1 && argv[1];
    for (int colour = is_usual ? 0 : -3; colour < 3; colour++) {
        double *a = numbers(ALL);
#pragma acc data copy(a[0:ALL])
        {
            for (int n = N - !is_usual; n <= N; n++) {
                tested_colour(n, colour, a);
                packed_colour(n, colour, a);
                three_dimensions(n - 3, colour, a);
                sized_lattice(n - 6, 3, 4, colour, a);
                two_parities(N, colour, colour + n + 1, a);
            }
            asserted_lattice(colour + 3, a);
            fixed_lattice(colour, a);
        }
        show("sweeps", a, ALL);
        free(a);
    }
    return 0;
}
