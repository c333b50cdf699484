// What each setting does, as ACC_NOTIFY shows it, and what is said of one that cannot be followed.
// RUN: %accc -ta=opencl,multicore -O2 %s -o %t
// RUN: env ACC_NOTIFY=1 ACC_SPLIT=3 %t 2>&1 | FileCheck %s --check-prefix=THREE
// RUN: env ACC_NOTIFY=1 ACC_SPLIT=0 %t 2>&1 | FileCheck %s --check-prefix=POOL --implicit-check-not=opencl
// RUN: env ACC_NOTIFY=1 ACC_SPLIT=10 %t 2>&1 | FileCheck %s --check-prefix=DEVICE --implicit-check-not=multicore
// A loop this small is never worth the device.
// RUN: env ACC_NOTIFY=1 "ACC_SPLIT= Auto " %t 2>&1 | FileCheck %s --check-prefix=POOL --implicit-check-not=opencl
// RUN: env ACC_NOTIFY=1 ACC_SPLIT=10 ACC_DEVICE_TYPE=multicore %t 2>&1 | FileCheck %s --check-prefix=POOL --implicit-check-not=opencl
// RUN: not env ACC_SPLIT=11 %t 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not env ACC_SPLIT=0.5 %t 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not env ACC_SCHEDULE=fastest %t 2>&1 | FileCheck %s --check-prefix=POLICY
// RUN: not %t late 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: mkdir -p %t.none && env OCL_ICD_VENDORS=%t.none ACC_SPLIT=5 %t 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %accc -ta=multicore %s -o %t.multicore && env ACC_SPLIT=5 %t.multicore 2>&1 | FileCheck %s --check-prefix=ONE
#include "../Inputs/check.h"
#include <accc.h>

int main(int argc, char **argv)
{
    (void)argv;
    static int values[1000];
    // THREE: settings.c:[[@LINE+5]] {{.*}}opencl iterations 0..299 of 1000
    // THREE-NEXT: settings.c:[[@LINE+4]] {{.*}}multicore iterations 300..999 of 1000
    // POOL: multicore iterations 0..999
    // DEVICE: opencl iterations 0..999
    // The directive's line is shown.
#pragma acc parallel loop
    for (int i = 0; i < 1000; i++)
        values[i] = i;
    EXPECT_EACH(1000, values[i] == i);
    if (argc > 1)
        accc_set_split(5);
    return failures;
}

// BAD: error: ACC_SPLIT is '{{11|0.5}}', but must be auto, or the OpenCL device's tenths of each loop, from 0 to 10
// POLICY: error: ACC_SCHEDULE is 'fastest', but must be baseline, lookahead or adbias
// LATE: accc_set_split: error: the devices have been set up without co-scheduling
// NONE: warning: regions are not shared between devices, as ACC_SPLIT{{.*}}: there is no usable OpenCL device
// ONE: warning: regions are not shared {{.*}} was not compiled with -ta=opencl,multicore
