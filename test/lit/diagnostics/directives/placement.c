// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

int global;

// CHECK: :[[@LINE+1]]:13: error: 'parallel' must be inside a function
#pragma acc parallel

void misplaced(int n)
{
    if (n)
    // CHECK: :[[@LINE+1]]:13: error: 'update' cannot be the statement of an 'if' or 'else'; put braces
#pragma acc update self(global)
        n++;
    while (n--)
    // CHECK: :[[@LINE+1]]:13: error: 'wait' cannot be the statement of a loop
#pragma acc wait
        global++;
#pragma acc data copy(global)
    // CHECK: :[[@LINE+1]]:13: error: 'wait' cannot be the statement of 'data'
#pragma acc wait
    global++;
    if (n)
        n++;
    // CHECK: :[[@LINE+1]]:13: error: 'wait' cannot come between an 'if' and its 'else'
#pragma acc wait
    else
        n--;
    n = 1 +
    // CHECK: :[[@LINE+1]]:13: error: a directive must stand between statements or declarations
#pragma acc wait
        2;
    // CHECK: :[[@LINE+1]]:13: error: 'serial' must be followed by a statement, not a declaration
#pragma acc serial
    int declared = n;
    global = declared;
    // CHECK: :[[@LINE+1]]:13: error: 'kernels' must be followed by the statement it applies to
#pragma acc kernels
}
