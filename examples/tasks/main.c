/* Runs a set of independent tasks, each on its own async queue, under each scheduling policy, and prints the makespans.
 *
 *     accc -fast -ta=opencl,multicore main.c kernels.c task_set.c -o tasks && ./tasks mixed.tasks
 *
 * With ACC_DEVICE_TYPE set, it runs them on that device alone. */
#include "task_set.h"

#include <accc.h>
#include <errno.h>
#include <error.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARMING_ROUNDS = 6, TIMED_ROUNDS = 5 };

struct job {
    struct task task;
    long elements;
    double *in, *out;
    double checksum; /* of the first round, which the others must match */
};

static double seconds(void)
{
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static struct job make_job(struct task task)
{
    struct job job = {task, task.kernel->rank == 1 ? task.size : (long)task.size * task.size, NULL, NULL, NAN};
    job.in = malloc(job.elements * sizeof *job.in);
    job.out = calloc(job.elements, sizeof *job.out);
    if (!job.in || !job.out)
        error(EXIT_FAILURE, errno, "%s of size %d", task.kernel->name, task.size);
    for (long i = 0; i < job.elements; i++)
        job.in[i] = (double)(i * 7919 % 1009) / 1009;
    return job;
}

/* Leaves the results zero, so that the next round cannot pass with them. */
static void check(struct job *job)
{
    double sum = 0;
    for (long i = 0; i < job->elements; i++) {
        sum += job->out[i] * (double)(1 + i % 7);
        job->out[i] = 0;
    }
    if (isnan(job->checksum))
        job->checksum = sum;
    if (!(fabs(sum - job->checksum) <= 1e-9 * fabs(sum)))
        error(EXIT_FAILURE, 0, "%s of size %d gave another result", job->task.kernel->name, job->task.size);
}

static double run_round(struct job *jobs, int count, int uses_classes)
{
    double start = seconds();
    for (int i = 0; i < count; i++) {
        if (uses_classes)
            accc_set_split(jobs[i].task.tenths);
        jobs[i].task.kernel->queue(jobs[i].task.size, jobs[i].in, jobs[i].out, i);
    }
#pragma acc wait
    return seconds() - start;
}

static void measure(const char *name, struct job *jobs, int count, int uses_classes)
{
    double best = INFINITY;
    for (int round = 0; round < WARMING_ROUNDS + TIMED_ROUNDS; round++) {
        double time = run_round(jobs, count, uses_classes);
        if (round >= WARMING_ROUNDS)
            best = fmin(best, time);
        for (int i = 0; i < count && (round == 0 || round == WARMING_ROUNDS + TIMED_ROUNDS - 2); i++)
            check(&jobs[i]);
    }
    printf("%-10s %9.2f ms\n", name, 1e3 * best);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        accc_select_function *select;
    } policies[] = {{"no policy", NULL},
                    {"baseline", accc_select_baseline},
                    {"lookahead", accc_select_lookahead},
                    {"adbias", accc_select_adbias}};
    if (argc != 2)
        error(2, 0, "give one task-set file, with a kernel, a class and a size on each line");
    struct task *tasks;
    int count = read_task_set(argv[1], &tasks);
    struct job *jobs = calloc(count, sizeof *jobs);
    if (!jobs)
        error(EXIT_FAILURE, errno, "%s", argv[1]);
    for (int i = 0; i < count; i++)
        jobs[i] = make_job(tasks[i]);

    const char *only = getenv("ACC_DEVICE_TYPE");
    if (only)
        measure(only, jobs, count, 0);
    for (size_t i = 0; !only && i < sizeof policies / sizeof *policies; i++) {
        accc_set_select(policies[i].select, NULL);
        measure(policies[i].name, jobs, count, 1);
    }
    for (int i = 0; i < count; i++) {
        free(jobs[i].in);
        free(jobs[i].out);
    }
    free(jobs);
    free(tasks);
    return 0;
}
