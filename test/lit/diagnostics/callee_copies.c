// Globals of which a kernel and its routines would see different copies.
// RUN: %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning
static double *cursor;
static _Thread_local double factor;

static void advance(void)
{
    cursor++;
}

static double scaled(double x)
{
    return factor * x;
}

void fill(int count, double *values)
{
#pragma acc kernels present(cursor[0 : count])
    // CHECK: [[#@LINE+1]]:5: warning: a routine changes the pointer 'cursor', but this code keeps the value
    for (int i = 0; i < count; i++) {
        *cursor = i;
        advance();
    }
#pragma acc serial present(values[0 : 1]) async
    // CHECK: warning: this async code runs on its queue's thread, where 'scaled' finds another copy of the thread-local 'factor'
    values[0] = scaled(1);
#pragma acc serial present(values[0 : 1])
    values[0] = scaled(1);
}
