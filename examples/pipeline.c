/* An array goes through the device in blocks, on three async queues, so that one block's transfers overlap another's
 * kernel. A host function in the same queue takes each block as it comes back.
 *
 *     accc -acc pipeline.c -o pipeline && ACC_TRACE=trace.json ./pipeline
 */
#include <accc.h>
#include <math.h>
#include <stdio.h>

enum { BLOCKS = 6, BLOCK = 1 << 16, QUEUES = 3 };

static double signal[BLOCKS][BLOCK];
static long loud[BLOCKS];

/* Functions in different queues may run at once, so each block has its own count. */
static void count_loud(const void *payload, size_t bytes)
{
    (void)bytes;
    int block = *(const int *)payload;
    for (int i = 0; i < BLOCK; i++)
        loud[block] += signal[block][i] > 20.5;
}

int main(void)
{
#pragma acc data create(signal)
    {
        for (int block = 0; block < BLOCKS; block++) {
            int queue = block % QUEUES;
            for (int i = 0; i < BLOCK; i++)
                signal[block][i] = i % (500 + 100 * block);
#pragma acc update device(signal[block:1]) async(queue)
#pragma acc parallel loop async(queue)
            for (int i = 0; i < BLOCK; i++)
                signal[block][i] = sqrt(signal[block][i]);
#pragma acc update self(signal[block:1]) async(queue)
            accc_queue_host_function(count_loud, &block, sizeof block, queue);
        }
#pragma acc wait
    }

    for (int block = 0; block < BLOCKS; block++)
        printf("block %d has %ld loud samples\n", block, loud[block]);
    return 0;
}
