/* Data that stays on the device: between functions, with `enter data`, and within one, with `data`.
 *
 *     accc -acc data.c -o data && ACC_NOTIFY=2 ./data
 *
 * ACC_NOTIFY=2 lists the transfers. The CPU shares the host's memory, so it needs none. */
#include <stdio.h>
#include <stdlib.h>

/* The array is on the device for as long as it is on the host. */
static double *new_squares(int n)
{
    double *values = malloc(n * sizeof *values);
    if (!values)
        abort();
#pragma acc enter data create(values[0:n])
#pragma acc parallel loop present(values[0:n])
    for (int i = 0; i < n; i++)
        values[i] = (double)i * i;
    return values;
}

/* Only the sum comes back. The slopes never leave the device. */
static double sum_of_bends(int n, const double *values)
{
    double slopes[n - 1], sum = 0;
#pragma acc data present(values[0:n]) create(slopes)
    {
#pragma acc parallel loop
        for (int i = 0; i < n - 1; i++)
            slopes[i] = values[i + 1] - values[i];
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < n - 2; i++)
            sum += slopes[i + 1] - slopes[i];
    }
    return sum;
}

int main(void)
{
    int n = 1000;
    double *values = new_squares(n);
    printf("the bends add up to %.0f\n", sum_of_bends(n, values));

    /* The host reads and changes one element, so one element moves each way. */
#pragma acc update self(values[n - 1:1])
    values[n - 1] += 500;
#pragma acc update device(values[n - 1:1])
    printf("and then to %.0f\n", sum_of_bends(n, values));

#pragma acc exit data delete(values[0:n])
    free(values);
    return 0;
}
