/* The latency of a small urgent kernel while another queue keeps the cores busy: on one shared pool, and with cores
 * reserved for it.
 *
 *     accc -O3 -ta=multicore bench/parts/urgent.c -o urgent -lm && ./urgent [RESERVED_CORES]
 *
 * A latency runs from queueing the kernel to the end of the wait for it. Requests come a millisecond apart. */
#include <accc.h>

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { BULK_QUEUE = 1, URGENT_QUEUE, BULK_POINTS = 1 << 20, BULK_STEPS = 500, URGENT_POINTS = 1 << 16 };
enum { REQUESTS = 300, PAUSE_MICROSECONDS = 1000 };

static float bulk[BULK_POINTS], urgent[URGENT_POINTS];
static atomic_bool is_loading;
static atomic_long bulk_kernels;

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void *keep_busy(void *unused)
{
    while (is_loading) {
#pragma acc parallel loop copy(bulk) async(BULK_QUEUE)
        for (int i = 0; i < BULK_POINTS; i++) {
            float x = bulk[i];
            for (int step = 0; step < BULK_STEPS; step++)
                x = x * 0.999F + 0.5F;
            bulk[i] = x;
        }
#pragma acc wait(BULK_QUEUE)
        bulk_kernels++;
    }
    return unused;
}

static double serve_request(int request)
{
    double began = seconds();
#pragma acc parallel loop copyout(urgent) async(URGENT_QUEUE)
    for (int i = 0; i < URGENT_POINTS; i++)
        urgent[i] = sqrtf((float)(i + request));
#pragma acc wait(URGENT_QUEUE)
    double latency = seconds() - began;
    if (urgent[1] != sqrtf((float)(1 + request)))
        abort();
    return latency;
}

static void measure(const char *name, bool is_loaded)
{
    static double latencies[REQUESTS];
    pthread_t loader;
    is_loading = is_loaded;
    if (pthread_create(&loader, NULL, keep_busy, NULL) != 0)
        abort();
    for (int request = 0; request < REQUESTS / 10; request++)
        serve_request(request), usleep(PAUSE_MICROSECONDS);

    long kernels = -bulk_kernels;
    double began = seconds();
    for (int request = 0; request < REQUESTS; request++) {
        latencies[request] = serve_request(request);
        usleep(PAUSE_MICROSECONDS);
    }
    double rate = (double)(kernels + bulk_kernels) / (seconds() - began);
    is_loading = false;
    pthread_join(loader, NULL);
    qsort(latencies, REQUESTS, sizeof *latencies, compare);
    printf("%-30s %10.0f %10.0f %10.0f %14.1f\n", name, latencies[REQUESTS / 2] * 1e6,
           latencies[REQUESTS * 9 / 10] * 1e6, latencies[REQUESTS * 99 / 100] * 1e6, rate);
}

int main(int argc, char **argv)
{
    int units = accc_get_num_units(0, acc_device_multicore), parts[2];
    int reserved = argc > 1 ? (int)strtol(argv[1], NULL, 10) : units >= 8 ? 2 : 1;
    char partition[64];
    (void)snprintf(partition, sizeof partition, "counts:%d,%d", reserved, units - reserved);
    accc_partition(0, acc_device_multicore, partition, parts, 2);

    printf("%d cores, %d reserved\n%-30s %10s %10s %10s %14s\n", units, reserved, "", "median us", "90% us", "99% us",
           "bulk kernels/s");
    measure("shared pool, idle", false);
    measure("shared pool, under load", true);
    accc_bind_queue(URGENT_QUEUE, parts[0]);
    accc_bind_queue(BULK_QUEUE, parts[1]);
    measure("reserved cores, idle", false);
    measure("reserved cores, under load", true);
    return 0;
}
