// No write is lost where a kernel that ran on the pool meets a change in how the data is kept.
// RUN: %accc -ta=opencl,multicore -O1 %s -o %t
// RUN: env ACC_SPLIT=0 %t expose
// RUN: env ACC_SPLIT=auto %t
#include <assert.h>
#include <openacc.h>

enum { COUNT = 1 << 20, STEPS = 50, FEW = 8, ROUNDS = 100 };

static int counters[COUNT];

/* Sharing ends while another queue is in the middle of its kernels. */
static void expose_beside_a_busy_queue(void)
{
#pragma acc data copy(counters)
    {
        for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop async(1)
            for (int i = 0; i < COUNT; i++)
                counters[i]++;
        }
        acc_get_opencl_queue(2);
#pragma acc wait
    }
    for (int i = 0; i < COUNT; i++)
        assert(counters[i] == STEPS);
}

/* The first kernel soon runs before anything is mapped, and the second needs its result on the device. */
static void attach_after_a_short_kernel(void)
{
    struct {
        int value, *items;
    } vector;
    for (int round = 1; round <= ROUNDS; round++) {
        vector.items = counters;
#pragma acc kernels copyout(vector, vector.items[0:FEW])
        {
#pragma acc loop independent
            for (int i = 0; i < 1; i++)
                vector.value = round;
#pragma acc loop independent
            for (int i = 0; i < FEW; i++)
                vector.items[i] = vector.value;
        }
        assert(counters[FEW - 1] == round);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        expose_beside_a_busy_queue();
    else
        attach_after_a_short_kernel();
}
