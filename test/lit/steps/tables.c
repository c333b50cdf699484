// REDEFINE: %{flags} = -steps=unroll,select
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: %if oclgrind %{ oclgrind --data-races %t.opencl 2>&1 | grep -v 'warnings generated' | diff %t.expected - %}
// RUN: %accc -ta=opencl %{flags} -dump=schedule -fsyntax-only %s | FileCheck %s
// Loops over constant tables are written out, and small arrays are chosen from by comparisons.
#include "Inputs/arrays.h"

static const int step[5] = {0, 1, -1, W, -W};
static const unsigned char weight[5][2] = {{4, 1}, {2}, [3] = {7, 9}};

// CHECK-LABEL: kernel directions_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}unroll q
static void directions(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        unsigned sum = 0;
#pragma acc loop seq
        for (int q = 4; q >= 0; q -= 2)
            sum = sum * 3 + weight[q][q % 2] * in[(i + 1) * W + step[q]];
        out[i] = sum + weight[i % 5][1];
    }
}

// CHECK-LABEL: kernel opposite_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}unroll q
// CHECK: {{^ *}}select f[
static void opposite(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        unsigned f[5];
#pragma acc loop seq
        for (int q = 0; q < 5; q++)
            f[q] = in[i * W + q] + step[q];
        out[i] = f[in[i] % 5];
    }
}

// CHECK-LABEL: kernel address_of_element_{{[0-9_]+}} on opencl:
// CHECK: {{^ *}}unroll q
static void address_of_element(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out)
    for (int i = 0; i < n; i++) {
#pragma acc loop seq
        for (int q = 0; q < 4; q++)
            out[i] += *(&step[q] + i % 2);
    }
}

// CHECK-LABEL: kernel jumps_{{[0-9_]+}} on opencl:
// CHECK: refused: unroll q: its body has a label or a jump
static void jumps(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
#pragma acc loop seq
        for (int q = 0; q < 5; q++) {
            if (in[i] % 5 == (unsigned)q)
                break;
            out[i] += step[q];
        }
    }
}

// CHECK-LABEL: kernel stepping_subscript_{{[0-9_]+}} on opencl:
// CHECK: refused: select
static void stepping_subscript(ARRAYS)
{
    USED;
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < n; i++) {
        unsigned f[3] = {in[i], 5, 7}, k = i % 2;
        out[i] = f[k++];
        out[i] += k;
    }
}

int main(void)
{
    run(directions);
    run(opposite);
    run(address_of_element);
    run(jumps);
    run(stepping_subscript);
    return 0;
}
