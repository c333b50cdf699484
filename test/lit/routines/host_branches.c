// What acc_on_device keeps a device from running need not be able to run there.
// RUN: %accc -acc -O2 %s -o %t && env ACC_DEVICE_TYPE=multicore %t && env ACC_DEVICE_TYPE=opencl %t
// RUN: %accc -ta=opencl -O0 %s -o %t && %t
// RUN: not %t vendor 2>&1 | FileCheck %s
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

/* Its definition has no routine directive, as if it were in another file. */
int host_only(int i) __asm__("abs");

enum { IS_DEBUGGING = 0 };

static int depth(int n)
{
    return n > 0 ? 1 + depth(n - 1) : atoi("0");
}

static int on_host(void)
{
    return acc_on_device(acc_device_host);
}

#pragma acc routine seq
int early_return(int i)
{
    if (acc_on_device(acc_device_not_host))
        return i;
    int parsed = atoi("0");
    return depth(i) + parsed;
}

#pragma acc routine seq
int in_expressions(int i)
{
    const int is_host = acc_on_device(acc_device_host) != 0;
    int zero = (is_host && getenv("NO_SUCH_NAME")) + !(!on_host() || atoi("1"));
    if (i >= 0 && on_host())
        return host_only(i) + zero;
    return is_host ? host_only(i) : i + zero;
}

#pragma acc routine seq
int by_vendor(int i)
{
    // CHECK: host_branches.c:[[@LINE+1]]: error: this OpenCL device cannot run the library function 'atoi'
    return acc_on_device(acc_device_nvidia) ? i : i + atoi("0");
}

int main(int count, char **words)
{
    FILE *log = tmpfile();
    int total = 0;
#pragma acc parallel loop reduction(+:total)
    for (int i = 0; i < 10; i++) {
        if (!acc_on_device(acc_device_not_host))
            fprintf(log, "%d\n", i);
        total += early_return(i) + in_expressions(i) + (count > 1 ? by_vendor(i) - i : 0);
    }
    int out[100];
#pragma acc kernels copyout(out)
    {
        int is_host = on_host();
        for (int i = 0; i < 100; i++)
            out[i] = i + ({
                         int zero = 0;
                         if (acc_on_device(acc_device_host))
                             zero = atoi("0");
                         zero;
                     });
        if (is_host) {
#pragma acc loop independent
            for (int i = 0; i < 100; i++)
                out[i] = host_only(out[i]) + atoi("0");
        }
        if (IS_DEBUGGING)
            out[0] = host_only(out[0]);
    }
    return total != 90 || out[99] != 99 || !words;
}
