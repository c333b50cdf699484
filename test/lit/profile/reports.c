// ACC_TIME and ACC_ROOFLINE: their rows, the cache of ceilings, and names that are not plain text. No figure that
// depends on the machine is checked.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %accc -ta=multicore,opencl %{warnings} %s -o 'a<b'
// DEFINE: %{run} = env ACC_OPENCL_CACHE=%t/cache PGI_ACC_TIME=1 ACC_ROOFLINE=r.svg ACC_TRACE=t.json
//
// RUN: %{run} ACC_DEVICE_TYPE=multicore './a<b' 2>&1 | tee first | FileCheck %s --check-prefix=TABLE
// RUN: %python %S/Inputs/texts.py r.svg | FileCheck %s --check-prefix=SVG
// RUN: %python %S/Inputs/slices.py t.json | FileCheck %s --check-prefix=JSON
//
// The second run finds the first one's ceilings, which only their user can read.
// RUN: %{run} ACC_DEVICE_TYPE=multicore './a<b' 2>&1 | grep limits.in > second && grep limits.in first | diff - second
// RUN: find cache -perm /077 | not grep .
//
// RUN: env ACC_TIME=1 ACC_ROOFLINE=r.svg ACC_DEVICE_TYPE=opencl './a<b' 2>&1 | FileCheck %s --check-prefixes=TABLE,OPENCL
// RUN: %python %S/Inputs/texts.py r.svg | FileCheck %s --check-prefix=SVG
//
// RUN: %{run} './a<b' idle 2>&1 | grep 'no kernel' && %python %S/Inputs/texts.py r.svg | grep 'no kernel'
// RUN: not env ACC_ROOFLINE=. './a<b' 2>&1 | grep "cannot write '.', which ACC_ROOFLINE names: Is a directory"
#include <acc_prof.h>

enum { N = 4096 };
static double a[N];
static int order[N];

static void odd(void);

// TABLE: OpenACC times of a<b (process
// TABLE: limits in GB/s: {{.*}}memory {{[0-9.]+}}; in GFLOP/s: double {{[0-9]+}}, float {{[0-9]+}}
// TABLE-NEXT: source what count total ms each us GB/s all GB/s GFLOP/s of limit limit
// SVG: a<b on {{.*}}static estimates
// SVG-SAME: | memory {{[0-9.]+}} GB/s | float {{[0-9.]+}} GFLOP/s | double {{[0-9.]+}} GFLOP/s |
// SVG-SAME: speed-up left
static void scale(void)
{
    // TABLE-DAG: reports.c:[[@LINE+2]] launch in scale 3 {{([0-9.]+ ){5}[0-9.]+% (L.|memory|launch|arithmetic)$}}
    // SVG-DAG: reports.c:[[@LINE+1]] scale | {{[0-9.e-]+}} | 0.12 | {{([0-9.e-]+ \| ){2}[a-zA-Z0-9]+ \| [0-9.]+% \| ([0-9.]+\\xd7|none)}}
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++)
        a[i] = a[i] * 0.5 + 1;
}

int main(int argc, char **argv)
{
    if (argv[argc - 1][0] == 'i')
        return 0;
    // OPENCL-DAG: reports.c:[[@LINE+2]] upload a, 32.8 kB 1 {{([0-9.]+ ){3}- - [0-9.]+%}}
    // OPENCL-DAG: reports.c:[[@LINE+1]] download a, 32.8 kB 1
#pragma acc data copy(a) copyin(order)
    {
        for (int step = 0; step < 3; step++)
            scale();
        /* What runs while callbacks are off is left out. */
        acc_prof_unregister(acc_ev_none, NULL, acc_toggle);
        scale();
        acc_prof_register(acc_ev_none, NULL, acc_toggle);

        // TABLE-DAG: reports.c:[[@LINE+2]] launch in main 1 {{.*}} >{{[0-9.]+}} - trip counts unknown
        // SVG-DAG: trip counts unknown
#pragma acc parallel loop wait(1)
        for (int i = 0; i < N; i++)
            for (int k = 1; k <= order[i] + 1; k *= 2)
                a[i] += 1;
        odd();
    }
    return a[0] != 2.875 * 2;
}

// TABLE-DAG: q"\<&>\x01\x0a\xff\xed\xa0\x80é.c:1 launch in odd
// SVG-DAG: q"\\<&>\\x01\\x0a\\xff\\xed\\xa0\\x80\xe9.c:1 odd
// JSON: launch q"\\<&>\x01\n\\xff\\xed\\xa0\\x80\xe9.c:1 function=odd
static void odd(void)
{
#line 1 "q\"\\<&>\001\n\377\355\240\200\303\251.c"
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        a[i] *= 2;
}
