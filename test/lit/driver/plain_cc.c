/* Without an option that turns OpenACC on, accc is cc. */
// RUN: %accc %s -o %t && %t | FileCheck %s --check-prefix=OFF
// RUN: %accc -acc -noacc -gpu=cc80 %s -o %t && %t | FileCheck %s --check-prefix=OFF
// RUN: cc -S %s -o %t.cc.s && env ACCC_CC=cc %accc -S %s -o %t.accc.s && diff %t.cc.s %t.accc.s
// OFF: {{^}}optimised 0, OpenACC 0{{$}}

/* With one, a file with no directive is still compiled from its own source, as -keep shows. */
// RUN: rm -rf %t.d && mkdir %t.d && %accc -fopenacc -keep %s -o %t.d/a && ls %t.d | count 1
// RUN: %t.d/a | FileCheck %s --check-prefix=ON
// RUN: env ACCC_FLAGS='-ta=multicore "-DUNUSED=a b"' %accc %s -o %t && %t | FileCheck %s --check-prefix=ON
// ON: {{^}}optimised 1, OpenACC 202211{{$}}

// RUN: %accc -ta=host %s -o %t && %t | FileCheck %s --check-prefix=UNOPTIMISED
// RUN: %accc -O0 -ta=multicore %s -o %t && %t | FileCheck %s --check-prefix=UNOPTIMISED
// UNOPTIMISED: {{^}}optimised 0, OpenACC 202211{{$}}
#include <stdio.h>

#ifndef __OPTIMIZE__
#define __OPTIMIZE__ 0
#endif
#ifndef _OPENACC
#define _OPENACC 0
#endif

int main(void)
{
    printf("optimised %d, OpenACC %d\n", __OPTIMIZE__, _OPENACC);
    return 0;
}
