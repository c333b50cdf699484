// gcc's options and attributes that change a program's values hold in device code, or are refused there.
// REDEFINE: %{flags} = -funsigned-bitfields -Mfcon
// RUN: %{compare}
// RUN: %accc -ta=multicore -DBIG %s -o %t.big && %t.big
// RUN: not %accc -ta=opencl -DBIG -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=BIG
// RUN: not %accc -ta=opencl -fsso-struct=big-endian -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=ALL-BIG
// RUN: not %accc -ta=multicore -funsigned-bitfields -DWIDE -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WIDE
#include <assert.h>
#include <stdint.h>
#include <stdio.h>

typedef int plain_int;
struct fields {
    int plain : 3;
    plain_int named : 3;
    signed int explicit : 3;
    int32_t sized : 3;
    int wide : 32;
};

static void bit_fields(void)
{
    struct fields f = {0};
    struct {
        int plain : 3;
        signed int explicit : 3;
    } local = {0};
    int results[6], seven = 7;
#pragma acc serial copyout(results)
    {
        f.plain = f.named = f.explicit = f.sized = local.plain = local.explicit = seven;
        // ALL-BIG: gcc_dialects.c:[[@LINE+1]]:{{.*}}error: the big-endian member 'plain' cannot run on an OpenCL device
        results[0] = f.plain;
        results[1] = f.named;
        results[2] = f.explicit;
        results[3] = f.sized;
        results[4] = local.plain;
        results[5] = local.explicit;
#ifdef WIDE
        // WIDE: gcc_dialects.c:[[@LINE+1]]:{{.*}}error: under -funsigned-bitfields, a bit-field of 32 bits or more must
        results[0] = f.wide < 0;
#endif
    }
    for (int i = 0; i < 6; i++)
        printf("%d\n", results[i]);
}

static void constants(double x)
{
    double results[3];
#pragma acc serial copyout(results)
    {
        results[0] = x * 0.1;
        results[1] = (float)x / 7.0;
        results[2] = sizeof 1.0;
    }
    printf("%a %a %a\n", results[0], results[1], results[2]);
}

#ifdef BIG
#pragma scalar_storage_order big-endian
struct trace {
    int samples;
};
#pragma scalar_storage_order default

static void byte_order(void)
{
    struct trace trace = {300};
    struct header {
        short format;
    } __attribute__((scalar_storage_order("big-endian"))) header = {5};
    int sum = 0;
#pragma acc serial copy(sum)
    // BIG-DAG: gcc_dialects.c:[[@LINE+2]]:{{.*}}error: the big-endian member 'samples'
    // BIG-DAG: gcc_dialects.c:[[@LINE+1]]:{{.*}}error: the big-endian member 'format'
    sum = trace.samples + header.format;
    assert(sum == 305);
}
#endif

int main(void)
{
    bit_fields();
    constants(3);
#ifdef BIG
    byte_order();
#endif
    return 0;
}
