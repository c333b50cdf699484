#include "library.h"

double gain = 2;
#pragma acc declare copyin(gain)

static double helper(double x)
{
    return gain * x;
}

double weigh(const struct node *node, int length)
{
    double copies[length], sum = 0;
    for (int i = 0; i < length; i++)
        copies[i] = helper(node->value);
    for (int i = 0; i < length; i++)
        sum += copies[i];
    return sum;
}

int *counter;
#pragma acc declare create(counter)

#pragma acc routine seq
int add_to_counter(int amount)
{
    return *counter += amount;
}

void scale_all(double *values, int count)
{
#pragma acc loop gang
    for (int i = 0; i < count; i++)
        values[i] *= gain;
}
