// RUN: %accc -ta=multicore -O2 %{warnings} %s -o %t -lm && env ACC_FUSION=off %t > %t.expected
// RUN: env ACC_NUM_CORES=3 ACC_FUSION=always %t | diff %t.expected -
// A vector function's last bits may differ from the scalar one's, and fusion must not change which is called.
#include "Inputs/arrays.h"

#include <math.h>

int main(void)
{
    reset();
    for (int step = 0; step < 6; step++) {
#pragma acc parallel loop
        for (int i = 0; i < COUNT - 3; i++)
            second[i] = sinf((float)(first[i] + first[i + 1]));
#pragma acc parallel loop
        for (int i = 0; i < COUNT - 3; i++)
            first[i] = second[i + 1];
    }
    show("sines", 0);
    return 0;
}
