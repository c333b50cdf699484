// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

#define TWICE(x) x x
#define TIMES_32(x) TWICE(TWICE(TWICE(TWICE(TWICE(x)))))

void deep(int x)
{
#pragma acc serial copy(x)
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: this code is nested too deeply; split the expression
    x = TIMES_32(TIMES_32(TIMES_32(!))) x;
}
