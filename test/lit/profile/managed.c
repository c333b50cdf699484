// Managed memory's transfers are shown, even one that a fault in printf causes. Timing a queue does not make the host
// wait for it, or a command of the program's own that holds it back could never be released.
// RUN: %accc -ta=opencl -gpu=managed %{warnings} %s -o %t -lOpenCL
// RUN: env ACC_NOTIFY=2 ACC_TRACE=%t.json %t 2>&1 | FileCheck %s
// RUN: %python %S/Inputs/slices.py %t.json | FileCheck %s --check-prefix=TRACE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

static void add(char *text, char amount)
{
#pragma acc parallel loop async(1)
    for (int i = 0; i < 3; i++)
        text[i] += amount;
}

// CHECK: upload {{.*}}managed.c:[[@LINE-5]] opencl {{[0-9]+}} bytes of managed memory
// CHECK: download libacc opencl {{[0-9]+}} bytes of managed memory
// CHECK: bbb
// TRACE: [opencl 0: {{.*}}the runtime's transfers] upload managed memory
// TRACE-COUNT-2: [opencl 0: queue 1] launch
// TRACE: download managed memory
int main(void)
{
    char *text = calloc(4, 1);
    add(text, 'a');
    cl_command_queue queue = acc_get_opencl_queue(1);
    cl_event gate = clCreateUserEvent(acc_get_current_opencl_context(), NULL);
    acc_wait(1);
    clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
    add(text, 1);
    clSetUserEventStatus(gate, CL_COMPLETE);
    acc_wait(1);
    printf("%s\n", text);
    free(text);
}
