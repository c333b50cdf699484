// A program with no directive is checked too, after its exit handlers.
// RUN: %accc -acc=check -ta=multicore %s -o %t
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: acc_copyin: warning: {{.*}} (40 bytes) is still mapped
#include <openacc.h>
#include <stdlib.h>

static int kept[10], released[20];

static void release(void)
{
    acc_delete(released, sizeof released);
}

int main(void)
{
    atexit(release);
    acc_create(released, sizeof released);
    acc_copyin(kept, sizeof kept);
    return 0;
}
