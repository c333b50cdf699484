/* The throughput of independent jobs: taking turns on all the cores, and each in a queue on a part of its own.
 *
 *     accc -O3 -ta=multicore bench/parts/throughput.c -o throughput && ./throughput [JOBS]
 *
 * A job is a run of Jacobi sweeps over its own pair of grids. A rate is the best of three runs. */
#include <accc.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_JOBS = 32, RUNS = 3, POINTS_FOR_A_JOB = 1 << 27, MOST_SWEEPS = 2000 };

enum arrangement { ONE_AFTER_ANOTHER, ALTERNATING, QUEUES };

struct job {
    double *grids[2];
};

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void sweep(const struct job *job, int n, int step, int async)
{
    const double *restrict from = job->grids[step % 2];
    double *restrict to = job->grids[1 - step % 2];
    (void)async;
#pragma acc parallel loop deviceptr(from, to) async(async)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            to[i * n + j] =
                0.25 * (from[(i - 1) * n + j] + from[(i + 1) * n + j] + from[i * n + j - 1] + from[i * n + j + 1]);
}

static struct job create_job(int n, int async)
{
    struct job job = {{malloc(sizeof(double) * n * n), malloc(sizeof(double) * n * n)}};
    double *first = job.grids[0], *second = job.grids[1];
    (void)async;
    if (!first || !second)
        abort();
#pragma acc parallel loop deviceptr(first, second) async(async)
    for (int i = 0; i < n * n; i++)
        first[i] = second[i] = 1 + i % 7;
    return job;
}

/* In points a second. Every arrangement must leave the same value. */
static double run(enum arrangement arrangement, int count, int n, double *value)
{
    struct job jobs[MOST_JOBS];
    int sweeps = POINTS_FOR_A_JOB / n / n < MOST_SWEEPS ? POINTS_FOR_A_JOB / n / n : MOST_SWEEPS;
    for (int i = 0; i < count; i++)
        jobs[i] = create_job(n, arrangement == QUEUES ? i : acc_async_sync);
    acc_wait_all();
    double began = seconds();
    for (int turn = 0; turn < count * sweeps; turn++) {
        int job = arrangement == ONE_AFTER_ANOTHER ? turn / sweeps : turn % count;
        int step = arrangement == ONE_AFTER_ANOTHER ? turn % sweeps : turn / count;
        sweep(&jobs[job], n, step, arrangement == QUEUES ? job : acc_async_sync);
    }
    acc_wait_all();
    double rate = (double)count * sweeps * (n - 2) * (n - 2) / (seconds() - began);
    for (int i = 0; i < count; i++) {
        if (*value != 0 && *value != jobs[i].grids[0][n * n / 2 + n / 2])
            abort();
        *value = jobs[i].grids[0][n * n / 2 + n / 2];
        free(jobs[i].grids[0]);
        free(jobs[i].grids[1]);
    }
    return rate;
}

static double best_rate(enum arrangement arrangement, int count, int n, double *value)
{
    double best = 0;
    for (int i = 0; i < RUNS; i++) {
        double rate = run(arrangement, count, n, value);
        best = rate > best ? rate : best;
    }
    return best * 1e-9;
}

int main(int argc, char **argv)
{
    int units = accc_get_num_units(0, acc_device_multicore), parts[2 * MOST_JOBS];
    int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : units < 4 ? units : 4;
    if (count < 1 || count > MOST_JOBS || count > units) {
        (void)fprintf(stderr, "the number of jobs must be from 1 to %d\n", units < MOST_JOBS ? units : MOST_JOBS);
        return 1;
    }
    char partition[32];
    (void)snprintf(partition, sizeof partition, "equally:%d", units / count);
    accc_partition(0, acc_device_multicore, partition, parts, 2 * MOST_JOBS);

    printf("%d jobs on %d cores, in billions of points a second\n%6s %18s %12s %16s %16s\n", count, units, "grid",
           "one after another", "alternating", "queues, one pool", "queues on parts");
    for (int n = 64; n <= 2048; n *= 2) {
        double value = 0;
        printf("%6d %18.2f", n, best_rate(ONE_AFTER_ANOTHER, count, n, &value));
        printf(" %12.2f", best_rate(ALTERNATING, count, n, &value));
        printf(" %16.2f", best_rate(QUEUES, count, n, &value));
        for (int i = 0; i < count; i++)
            accc_bind_queue(i, parts[i]);
        printf(" %16.2f\n", best_rate(QUEUES, count, n, &value));
        for (int i = 0; i < count; i++)
            accc_bind_queue(i, 0);
    }
    return 0;
}
