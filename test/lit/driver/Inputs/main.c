#include "sum.h"

#include <stdio.h>

int main(void)
{
    printf("sum %ld\n", sum_below(100));
    return 0;
}
