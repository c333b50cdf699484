/* What the queue to the host adds to a small synchronous kernel: one that never uses it, one that could (an assertion
 * that holds), and one that posts a host function.
 *
 *     accc -O2 -ta=opencl bench/packets/round_trip.c -o round_trip && ./round_trip */
#include <accc.h>

#include <assert.h>
#include <stdio.h>
#include <time.h>

enum { N = 1024, LAUNCHES = 1000, RUNS = 5 };

static int values[N], function;
static long calls;

static void count_call(const void *payload, size_t bytes)
{
    (void)payload, (void)bytes;
    calls++;
}

static void plain(void)
{
#pragma acc parallel loop present(values)
    for (int i = 0; i < N; i++)
        values[i]++;
}

static void asserting(void)
{
#pragma acc parallel loop present(values)
    for (int i = 0; i < N; i++) {
        assert(values[i] >= 0);
        values[i]++;
    }
}

static void posting(void)
{
#pragma acc parallel loop present(values)
    for (int i = 0; i < N; i++) {
        if (i == 0)
            accc_post(function, &values[i], sizeof values[i]);
        values[i]++;
    }
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void measure(const char *name, void (*launch)(void))
{
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        double began = seconds();
        for (int i = 0; i < LAUNCHES; i++)
            launch();
        double time = (seconds() - began) / LAUNCHES;
        best = run == 0 || time < best ? time : best;
    }
    printf("%-10s %8.2f us\n", name, best * 1e6);
}

int main(void)
{
    function = accc_register_host_function(count_call);
    printf("%s\n", acc_get_property_string(0, acc_device_current, acc_property_name));
#pragma acc data copy(values)
    {
        measure("plain", plain);
        measure("asserting", asserting);
        measure("posting", posting);
    }
    return calls != (long)RUNS * LAUNCHES || values[N - 1] != 3 * RUNS * LAUNCHES;
}
