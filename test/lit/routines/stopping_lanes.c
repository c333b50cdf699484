// Outside its loops, a routine that all lanes call prints once. If one lane stops the program, none runs further code.
// RUN: export ACC_OPENCL_LANES=16
// RUN: %accc -ta=opencl -O2 %{warnings} %s %S/Inputs/checked_rows.c -o %t
// RUN: %t 1 | FileCheck %s --check-prefix=WHOLE --implicit-check-not={{.}}
// DEFINE: %{stopped} = FileCheck %s --implicit-check-not=after --implicit-check-not=result
// RUN: not --crash %t 0 2>&1 | %{stopped} --check-prefix=ASSERT
// RUN: not --crash %t 5000 2>&1 | %{stopped} --check-prefix=ABORT
// DEFINE: %{together} = %{stopped} --implicit-check-not=divergence
// RUN: %if oclgrind %{ not --crash oclgrind %t 0 2>&1 | %{together} --check-prefix=ASSERT %}
// WHOLE: before 100
// WHOLE-NEXT: after 100
// WHOLE-NEXT: result 100, call 1
// ASSERT: before 100
// ASSERT: checked_rows.c:12
// ABORT: before 100
// ABORT: checked_rows.c:24
#include <stdio.h>
#include <stdlib.h>

#pragma acc routine worker
int checked_sum(int n, const int *row);
// Its definition says `seq`.
#pragma acc routine vector
int declared_otherwise(int *calls);

int main(int count, char **words)
{
    int row[100], calls[1] = {0};
    for (int j = 0; j < 100; j++)
        row[j] = j == 37 ? atoi(words[count - 1]) : 1;
#pragma acc parallel num_gangs(1) copyin(row) copy(calls)
    {
        int total = checked_sum(100, row);
        printf("result %d, call %d\n", total, declared_otherwise(calls));
    }
}
