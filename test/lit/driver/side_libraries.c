// A program loads a library beside libacc only when something asks for it, also from a moved installation. With
// -static-libacc it needs none. Its own functions may have the names that those libraries use of libacc.
// RUN: rm -rf %t && mkdir %t && cd %t && %cmake --install %{build} --prefix %t/first > /dev/null && mv first moved
// RUN: %t/moved/bin/accc -ta=opencl,multicore -rdynamic %s -o plain
// RUN: ./plain | FileCheck %s -DLOADED=
// RUN: env ACC_DEVICE_TYPE=opencl ./plain | FileCheck %s -DLOADED=
// RUN: env ACC_SPLIT=5 ./plain | FileCheck %s '-DLOADED= split'
// RUN: env ACC_PARTITION=equally:1 ACC_DEVICE_TYPE=multicore ./plain | FileCheck %s '-DLOADED= parts'
// RUN: env PGI_ACC_NOTIFY=1 ./plain 2> notices | FileCheck %s '-DLOADED= profile tools' && grep launch notices
// RUN: ./plain ACC_SPLIT=5 | FileCheck %s '-DLOADED= split'
// RUN: not ./plain ACC_PROFLIB=./absent.so 2>&1 | grep 'which ACC_PROFLIB names'
// RUN: cp plain 'pl"ain' && env ACC_TRACE=trace.json './pl"ain' | FileCheck %s '-DLOADED= profile tools'
// RUN: nm -D --defined-only moved/lib/libacc.so.2 | grep -c -w -E 'accc_(get_num_units|post|set_split)' | grep 3
// RUN: %t/moved/bin/accc -ta=opencl -gpu=managed %s -o managed && ./managed | FileCheck %s '-DLOADED= managed'
//
// RUN: %t/moved/bin/accc -ta=multicore -acc=check -c %s -o checked.o
// RUN: cc checked.o -L moved/lib -Wl,-rpath,%t/moved/lib -lacc -lm -o checked && ./checked | FileCheck %s '-DLOADED= check'
//
// RUN: %t/moved/bin/accc -ta=opencl,multicore -static-libacc %s -o alone && ldd alone | not grep 'libacc\|jansson'
// RUN: rm moved/lib/libacc_*
// RUN: env ACC_SPLIT=5 ACC_NOTIFY=1 ACC_TRACE=trace.json ./alone 2> notices | FileCheck %s -DLOADED=
// RUN: grep 'launch.* multicore iterations 50..99' notices && grep '"cat":"launch"' trace.json
// RUN: ./plain | FileCheck %s -DLOADED=
// RUN: not env ACC_SPLIT=5 ./plain 2>&1 | FileCheck %s --check-prefix=LOST
// RUN: not env ACC_PROFLIB=tool.so ./plain 2>&1 | FileCheck %s --check-prefix=LOST
// CHECK: 99; loaded:[[LOADED]].
// LOST: error: cannot load a part of libacc: {{.*}}moved/lib/libacc_{{split|profile}}.so
// LOST-NEXT: note: keep the libacc_*.so.{{[0-9]+}} files beside libacc, or link with -static-libacc
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int hooks;

void memory_allocate(void)
{
    abort();
}

void json_string(void)
{
    abort();
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"check", "managed", "packets", "parts", "profile", "split", "tools"};
    static char maps[1 << 20];
    int a[100];
    if (argc > 1 && acc_get_num_devices(acc_device_host) == 1)
        putenv(argv[1]);
#pragma acc parallel loop
    for (int i = 0; i < 100; i++)
        a[i] = i;
    FILE *file = fopen("/proc/self/maps", "r");
    if (!file || fread(maps, 1, sizeof maps - 1, file) == 0)
        return 1;
    printf("%d; loaded:", a[99]);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char name[32];
        snprintf(name, sizeof name, "/libacc_%s.so", names[i]);
        if (strstr(maps, name))
            printf(" %s", names[i]);
    }
    printf(".\n");
    return fclose(file);
}
