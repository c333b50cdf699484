/* Device code posts its rare findings to a host function, so it needs no array to hold them.
 *
 *     accc -acc posts.c -o posts && ./posts
 */
#include <accc.h>
#include <stdio.h>

/* Posted functions run one at a time, in no fixed order. */
static void print_number(const void *payload, size_t bytes)
{
    (void)bytes;
    printf("%d is perfect\n", *(const int *)payload);
}

int main(void)
{
    int print = accc_register_host_function(print_number);
#pragma acc parallel loop
    for (int number = 2; number < 10000; number++) {
        int sum = 1;
        for (int divisor = 2; divisor * divisor <= number; divisor++)
            if (number % divisor == 0)
                sum += divisor * divisor == number ? divisor : divisor + number / divisor;
        if (sum == number)
            accc_post(print, &sum, sizeof sum);
    }
    puts("the search has ended");
    return 0;
}
