#include "sum.h"

long sum_below(int limit)
{
    long sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < limit; i++)
        sum += i;
    return sum;
}
