// A missing clause that accc supplies is pointed out when compiling, and the program is then right.
// RUN: %accc -acc=check -ta=multicore -O0 -Werror %s -o %t 2>&1 | FileCheck %s -DKIND=note --implicit-check-not=note:
// RUN: env ACC_CHECK=strict %t
// RUN: %accc -acc=check,strict -ta=multicore -fsyntax-only %s 2>&1 | FileCheck %s -DKIND=warning
// RUN: %accc -acc=check -ta=multicore -fsyntax-only -w %s 2>&1 | count 0
int main(void)
{
    int sum = 0, named = 0, found = 0, pair[2], own[2], out[100];
#pragma acc parallel loop copy(sum) private(own)
    // CHECK: supplied_clauses.c:[[@LINE+2]]:5: [[KIND]]: this loop's iterations share 'sum', and are independent only with 'reduction(+:sum)', which accc supplies
    // CHECK: supplied_clauses.c:[[@LINE+1]]:5: [[KIND]]: {{.*}} 'private(pair)'
    for (int i = 0; i < 100; i++) {
        pair[0] = pair[1] = own[0] = own[1] = i;
        out[i] = pair[i % 2] + own[i % 2];
        sum += i;
    }
    int term, j;
#pragma acc kernels loop independent
    // CHECK: supplied_clauses.c:[[@LINE+1]]:5: [[KIND]]: {{.*}} 'private(term)'
    for (int i = 0; i < 100; i++) {
        term = 0;
        for (j = 0; j < 2; j++)
            term += i;
        out[i] = term;
    }
#pragma acc parallel loop reduction(+:named)
    for (int i = 0; i < 10; i++)
#pragma acc loop
        for (int j = 0; j < 10; j++)
            named += out[10 * i + j];
#pragma acc kernels
    for (int i = 0; i < 100; i++)
        found += i;
    return sum != 4950 || named != 9900 || found != 4950;
}
