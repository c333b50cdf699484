/* Two launches of one kernel, which leave their result on queue 1. */
static double a[5000];

int main(void)
{
#pragma acc data copy(a)
    for (int step = 0; step < 2; step++) {
#pragma acc parallel loop async(1)
        for (int i = 0; i < 5000; i++)
            a[i] += 1;
    }
    return a[0] != 2 || a[4999] != 2;
}
