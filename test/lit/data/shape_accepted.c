// RUN: %accc -ta=multicore -Wall -Werror %s -o %t && %t
// RUN: not %accc -acc=strict -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s
// PGI's shape and policy directives are accepted. In shared memory they change nothing, even if they are wrong.
#include "../Inputs/check.h"

typedef struct {
    // CHECK-DAG: shape_accepted.c:[[@LINE+1]]:{{[0-9]+}}: error: 'shape' is not standard OpenACC
#pragma acc shape(weights[0:count]) init_needed(count)
    int count;
    double *weights;
#pragma acc shape(no_such_member[0:nor_this])
#pragma acc shape<part> exclude(weights)
    // CHECK-DAG: shape_accepted.c:[[@LINE+1]]:{{[0-9]+}}: error: 'policy' is not standard OpenACC
#pragma acc policy<in> copyin(weights)
} table;

static struct {
    table inner;
} outer;
#pragma acc declare create(outer)

int main(void)
{
    double weights[4] = {1, 2, 3, 4}, sum = 0;
    outer.inner = (table){4, weights};
    // CHECK-DAG: shape_accepted.c:[[@LINE+1]]:{{[0-9]+}}: error: 'data update' is not standard OpenACC; write 'update'
#pragma acc data update device(outer)
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < outer.inner.count; i++) {
        struct {
            double *at;
#pragma acc shape(at[0:1])
        } local = {&outer.inner.weights[i]};
        sum += *local.at;
    }
    EXPECT(sum == 10);
    return failures;
}
