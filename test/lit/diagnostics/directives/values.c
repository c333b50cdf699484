// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

struct pair {
    int first, second;
};

void values(double *a, int n, struct pair pair, int sum)
{
    // CHECK: :[[@LINE+1]]:18: error: use of undeclared identifier 'queue'
#pragma acc wait(queue)
    // CHECK: :[[@LINE+1]]:18: error: the argument of 'wait' must be an integer, but 'a' is not
#pragma acc wait(a)
    // CHECK: :[[@LINE+1]]:21: error: the argument of 'if' must be a number or a pointer, but 'pair' is not
#pragma acc init if(pair)
    // CHECK: :[[@LINE+1]]:32: error: the argument of 'num_gangs' must be positive, but '2 - 2' is not
#pragma acc parallel num_gangs(2 - 2)
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:21: error: 'num_gangs' takes one argument on 'kernels'
#pragma acc kernels num_gangs(2, 2)
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:36: error: the argument of 'collapse' must be a positive integer constant, but 'n' is not
#pragma acc parallel loop collapse(n)
    for (int i = 0; i < n; i++)
        a[i] = 0;
    // CHECK: :[[@LINE+1]]:37: error: the argument of 'gang' must be the constant 1, 2 or 3 after 'dim:'
#pragma acc parallel loop gang(dim: 4)
    for (int i = 0; i < n; i++)
        a[i] = 0;
    // CHECK: :[[@LINE+1]]:40: error: 'sum' is reduced with both '+' and 'max'
#pragma acc parallel reduction(+: sum) reduction(max: sum)
    sum++;
}
