/* Only one lane adds to the sum, and the OpenCL compiler can see that. */
// RUN: %{run-everywhere}
#include "../Inputs/check.h"

int main(int argc, char **argv)
{
    (void)argv;
    long total = 1;
#pragma acc parallel loop reduction(+:total)
    for (long i = 0; i < 1; i++)
        total += 4;
    EXPECT(total == 5);

    int count = 0;
#pragma acc parallel loop reduction(+:count)
    for (int i = 0; i < (argc > 0); i++)
        count++;
    EXPECT(count == 1);

    int sums[3];
#pragma acc parallel loop gang
    for (int row = 0; row < 3; row++) {
        int sum = row;
#pragma acc loop vector reduction(+:sum)
        for (int i = 0; i < 1; i++)
            sum += 4;
        sums[row] = sum;
    }
    EXPECT_EACH(3, sums[i] == i + 4);
    return failures;
}
