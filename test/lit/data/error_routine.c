// RUN: %accc -ta=multicore:separate %s -o %t.separate -lpthread && %accc -ta=opencl %s -o %t.opencl -lpthread
// RUN: %t.separate exit | FileCheck %s
// RUN: %t.opencl exit | FileCheck %s
// RUN: %t.separate exit thread | FileCheck %s
// RUN: %t.opencl exit thread | FileCheck %s
// RUN: not %t.separate return 2>&1 | FileCheck %s --check-prefixes=PRINTED,CHECK
// acc_set_error_routine's callback gets the message. It may exit, though libacc holds a lock and has work queued.
#include <openacc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern void acc_set_error_routine(void (*)(char *)); /* as programs for nvc declare it */

static int exits, mapped[4], absent[4];

static void on_error(char *message)
{
    printf("routine: %s\n", message);
    if (exits)
        exit(0);
}

static void *fail(void *unused)
{
#pragma acc parallel loop async(1) present(mapped)
    for (int i = 0; i < 4; i++)
        mapped[i] = i;
    // PRINTED: {{^[^ ]*}}error_routine.c:[[@LINE+2]]: error:
    // CHECK: routine: {{.*}}error_routine.c:[[@LINE+1]]: error: {{.*}}absent{{.*}}not present
#pragma acc update self(absent)
    return unused;
}

int main(int argc, char **argv)
{
    exits = !strcmp(argv[1], "exit");
    acc_set_error_routine(on_error);
#pragma acc enter data copyin(mapped)
    pthread_t thread;
    if (argc > 2 && !pthread_create(&thread, NULL, fail, NULL))
        pthread_join(thread, NULL);
    else
        fail(NULL);
    return 2;
}
