// With -g, gdb stops on the user's lines inside a region, and there alone, and knows its variables by name.
// REQUIRES: gdb
// DEFINE: %{debug} = env ACC_NUM_CORES=1 gdb -nx -batch -x %t.commands %t 2>&1 | FileCheck %s
// RUN: grep -n 'stop here$' %s | sed 's/:.*//; s/^/break debugger.c:/' > %t.commands
// RUN: sed -n 's|^ *// GDB: ||p' %s >> %t.commands
// RUN: %accc -g -ta=multicore %s -o %t && %{debug}
// RUN: %accc -g -O0 -ta=multicore -acc=check %s -o %t && %{debug}
// GDB: info breakpoints
// CHECK-NOT: MULTIPLE
// GDB: condition 1 i == 7
// GDB: run
#include <stdlib.h>

struct settings {
    int shift;
    double scale;
};

#pragma acc routine vector
static void smooth(int length, double row[length])
{
#pragma acc loop vector
    for (int k = 0; k < length; k++)
        row[k] = row[k] / 2;
}

static double weigh(int n, const double *a, struct settings settings)
{
    double sum = 0, term, pair[2];
#pragma acc parallel loop copyin(a[0:n]) reduction(+:sum) private(pair)
    for (int i = 0; i < n; i++) {
        pair[0] = a[i];
        pair[1] = settings.shift;
        term = pair[0] * settings.scale;
        sum += term; // stop here
        pair[0] = 0;
    }
    // CHECK: Breakpoint 1, {{.*}}weigh{{.*}} at {{.*}}debugger.c:[[#@LINE-3]]
    // GDB: printf "%d %d %g %g %g %g %g\n", i, n, a[i], pair[1], term, sum, settings.scale
    // CHECK: 7 20 7 3 10.5 31.5 1.5
    // GDB: next
    // CHECK-NEXT: [[#@LINE-6]] pair[0] = 0;
    // GDB: print sum
    // CHECK-NEXT: = 42
    // GDB: next
    // CHECK-NEXT: [[#@LINE-15]] for (int i
    // GDB: next
    // CHECK-NEXT: [[#@LINE-16]] pair[0] = a[i];
    return sum;
}

int main(void)
{
    int n = 20, i, j;
    double *a = malloc(n * sizeof *a), grid[4][8];
    for (i = 0; i < n; i++)
        a[i] = i;
    double sum = weigh(n, a, (struct settings){3, 1.5});

    // GDB: condition 2 i == 2 && j == 5
    // GDB: continue
#pragma acc kernels
    for (i = 0; i < 4; i++)
        for (j = 0; j < 8; j++)
            grid[i][j] = sum + 10 * i + j; // stop here
    // CHECK: Breakpoint 2, {{.*}}main{{.*}} at {{.*}}debugger.c:[[#@LINE-1]]
    // GDB: printf "%d %d %g %g\n", i, j, sum, grid[i][j - 1]
    // CHECK: 2 5 285 309

    // GDB: tbreak smooth
    // GDB: continue
#pragma acc parallel loop gang
    for (i = 0; i < 4; i++)
        smooth(8, grid[i]);
    // CHECK: smooth (length=8, row={{.*}}) at {{.*}}debugger.c
    // GDB: up
    // CHECK: debugger.c:[[#@LINE-3]]
    // GDB: continue
    // CHECK: exited normally
    free(a);
    return grid[3][7] != 161;
}
