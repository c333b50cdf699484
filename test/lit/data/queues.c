// RUN: %{run-everywhere}
// async and wait on every directive that takes them, and the directives that control devices.
#include "../Inputs/check.h"

#include <openacc.h>

int main(void)
{
    enum { N = 5000 };
    static int a[N], b[N], c[N];
    long total = 0;
#pragma acc init
#pragma acc set device_num(0) default_async(7)
    EXPECT(acc_get_default_async() == 7 && acc_get_device_num(acc_get_device_type()) == 0);
#pragma acc enter data create(a, b, c) async(1)
#pragma acc wait(1) async(2)
    for (int step = 1; step <= 20; step++) {
#pragma acc parallel loop async(1)
        for (int i = 0; i < N; i++)
            a[i] = step + (step > 1 ? a[i] : i);
    }
#pragma acc kernels async(2)
    for (int i = 0; i < N; i++)
        b[i] = 2 * i;
#pragma acc parallel loop wait(queues: 1, 2) async reduction(+:total)
    for (int i = 0; i < N; i++)
        total += c[i] = a[i] + b[i];
#pragma acc update self(c) wait(devnum: 0: 7) async(3)
#pragma acc wait(3)
    EXPECT(acc_async_test(3) && total == 210L * N + 3L * N * (N - 1) / 2);
    EXPECT_EACH(N, c[i] == 210 + 3 * i);
#pragma acc data copy(total) async(4)
    {
#pragma acc serial async(4)
        total = c[1];
    }
#pragma acc exit data copyout(a) delete(b, c) wait async(4)
#pragma acc wait
    EXPECT(acc_async_test_all() && total == 213 && a[1] == 211);
#pragma acc shutdown
#pragma acc serial copy(total)
    total++;
    EXPECT(total == 214);
    return failures;
}
