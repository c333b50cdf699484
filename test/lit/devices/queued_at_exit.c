// Work that is still queued when the program ends finishes first, though the driver has yet to compile its kernel.
// RUN: %{compare}
#include <stdio.h>

int main(void)
{
#pragma acc serial
    puts("waited for");
#pragma acc serial async
    puts("left in the queue");
    return 0;
}
