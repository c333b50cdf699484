// ACC_TRACE: queued work is shown when it ran, beside the pool's threads, and each process has its own file.
// RUN: rm -rf %t && mkdir %t && cd %t && %accc -ta=multicore %{warnings} %s -o program -pthread
// RUN: env ACC_NUM_CORES=2 ACC_TRACE=t.json ./program && %python %S/Inputs/slices.py t.json | FileCheck %s
// RUN: %python %S/Inputs/slices.py t.[0-9]*.json | FileCheck %s --check-prefix=CHILD --implicit-check-not=function=main
// RUN: env OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=4 NV_ACC_TRACE=r.json ./program
// RUN: not test -e r.json && %python %S/Inputs/slices.py r.rank3.json | grep -c 'launch.*function=many' | grep -x 3000
//
// A file that another process is writing is left to it.
// RUN: echo kept > held.json && flock held.json env ACC_TRACE=held.json ./program
// RUN: grep -x kept held.json && ls held.*.json | wc -l | grep -x 2
//
// RUN: not env ACC_TRACE=absent/t.json ./program 2>&1 | FileCheck %s --check-prefix=PATH --implicit-check-not=started
// PATH: error: cannot write 'absent/t.json', which ACC_TRACE names: No such file
// RUN: env ACC_TRACE=/dev/full ./program 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: warning: cannot write '/dev/full', which ACC_TRACE names: No space
//
// An error still leaves a whole file.
// RUN: not env ACC_TRACE=e.json ./program fail && %python %S/Inputs/slices.py e.json | grep 'queue 7'
#include <openacc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 16 };
static double a[N];
static volatile int may_end;

static void *many(void *unused)
{
    for (int step = 0; step < 1000; step++) {
        int own = 0;
#pragma acc serial copy(own)
        own++;
    }
    return unused;
}

static void in_child(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        a[i] = 2;
    // CHILD: [multicore 0: synchronous] launch {{.*}}trace.c:[[@LINE-3]] function=in_child
    exit(chdir("/"));
}

int main(int argc, char **argv)
{
    puts("started");
    fflush(stdout);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        a[i] = 1;
    // CHECK-COUNT-2: [pool thread {{[0-9]+}}] gangs {{.*}}trace.c:[[@LINE-3]]
    // CHECK: [multicore 0: synchronous] launch {{.*}}trace.c:[[@LINE-4]] {{.*}} of=65536 operations=0 bytes=524288
    // CHECK: [host thread 0] compute {{.*}}trace.c:[[@LINE-5]]

    volatile int *flag = &may_end;
#pragma acc serial async(7) copy(flag[0:1])
    while (!*flag)
        sched_yield();
#pragma acc update self(a)
    may_end = 1;
#pragma acc wait
    // CHECK: [host thread 0] update {{.*}}trace.c:[[@LINE-3]]
    // CHECK: [multicore 0: queue 7] launch {{.*}}trace.c:[[@LINE-7]]
    // CHECK: [host thread 0] wait {{.*}}trace.c:[[@LINE-3]] {{.*}} queue=7
    // CHECK-NOT: in_child
    if (argv[argc - 1][0] == 'f')
        acc_set_device_num(99, acc_device_multicore);

    int status = 1;
    if (fork() == 0)
        in_child();
    wait(&status);
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, many, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return status != 0;
}
