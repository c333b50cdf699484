// A loop over lanes has a step that the optimiser can see is not 0. Else it makes a version that never ends, which here
// aborts PoCL 3.1.
// RUN: %accc -ta=opencl %{warnings} %s -o %t && %t
#include <assert.h>

enum { N = 20, M = 30 };

int main(void)
{
    static unsigned a[N][M] = {{7}};
    int n = N, m = M;
    unsigned least = 5;
    double total = 0;
#pragma acc parallel loop collapse(2) reduction(min:least) copy(total)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            if (a[i][j] + 3 < least)
                least = a[i][j] + 3;
#pragma acc atomic
            total += a[i][j] + 1;
        }
    }
    assert(least == 3 && total == N * M + 7);
    return 0;
}
