// With nofma, a product is rounded before it is added, on every device.
// REDEFINE: %{flags} = -gpu=nofma -fast
// RUN: %{run-everywhere}
#include <assert.h>

int main(void)
{
    volatile double source = 1 + 0x1p-30;
    double factor = source, square = factor * factor, residue = 1;
#pragma acc serial copyout(residue)
    residue = factor * factor - square;
    assert(residue == 0);
    return 0;
}
