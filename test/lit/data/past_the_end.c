// RUN: %accc -ta=multicore:separate %{warnings} %s -o %t && not %t 2>&1 | FileCheck %s
// A pointer to an absent array is not taken for the end of the present one before it, though a subscript is negated.
// CHECK: error: {{.*}}second{{.*}} not present
static int both[16];

int main(void)
{
    int *second = both + 8, order[] = {1, 0};
#pragma acc data copy(both[0:8])
#pragma acc serial loop
    for (int i = 0; i < 2; i++)
        second[order[i]] = second[-1 * i + 4];
    return 0;
}
