// In a loop, one pointer leads first to private memory, and then to a global variable or to managed memory.
// RUN: %{run-everywhere}
// RUN: rm -rf %t.kept && mkdir %t.kept
// RUN: %accc -ta=opencl -gpu=managed -DMANAGED %{warnings} %s -o %t && env ACC_OPENCL_KEEP=%t.kept %t

// NVIDIA's compiler never finishes building such a loop if the pointer has been an integer and then a __global pointer.
// DEFINE: %{nvidia} = -cl-std=CL2.0 -DACC_GENERIC -DACC_NVIDIA -Dasm=__asm__ --target=nvptx64 -Xclang -cl-ext=+all
// RUN: %if clang %{ clang -S -emit-llvm -O0 -w %{nvidia} %t.kept/mixed_pointers.c.cl -o - | FileCheck %s %}
// CHECK-NOT: {{inttoptr .* addrspace\(1\)\*?[[:space:]]+%[^ ]+ = addrspacecast}}
// CHECK: define {{.*}} @k_main
// CHECK-NOT: {{inttoptr .* addrspace\(1\)\*?[[:space:]]+%[^ ]+ = addrspacecast}}
#include <stdlib.h>

enum { COUNT = 64 };

int table[4] = {10, 20, 30, 40};
#pragma acc declare copyin(table)

struct ray {
    int weight;
    const int *source;
};

#pragma acc routine seq
static int follow_table(const struct ray *ray, int steps)
{
    int weight = ray->weight;
    const int *at = &weight;
    for (int step = 0; step < steps; step++) {
        weight += *at;
        at = &table[step % 4];
    }
    return weight + *at;
}

#pragma acc routine seq
static int follow_source(const struct ray *ray, int steps)
{
    int weight = ray->weight;
    const int *at = &weight;
    for (int step = 0; step < steps; step++) {
        if (weight % 3 && ray->source)
            at = ray->source;
        weight += *at;
    }
    return weight;
}

int main(void)
{
    struct ray *rays = calloc(COUNT, sizeof *rays);
    int ends[COUNT], wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        rays[i].weight = i;
#ifdef MANAGED
        rays[i].source = i % 2 ? &rays[i / 2].weight : NULL;
#endif
    }
#pragma acc parallel loop copyin(rays[0 : COUNT]) copyout(ends)
    for (int i = 0; i < COUNT; i++)
        ends[i] = follow_table(&rays[i], i % 7);
    for (int i = 0; i < COUNT; i++)
        wrong += ends[i] != follow_table(&rays[i], i % 7);
#pragma acc parallel loop copyin(rays[0 : COUNT]) copyout(ends)
    for (int i = 0; i < COUNT; i++)
        ends[i] = follow_source(&rays[i], i % 7);
    for (int i = 0; i < COUNT; i++)
        wrong += ends[i] != follow_source(&rays[i], i % 7);
    free(rays);
    return wrong != 0;
}
