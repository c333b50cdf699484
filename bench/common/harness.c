/* The harness has threads of its own, so that it treats every runtime alike. They are gone before timing starts. */
#include "harness.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { CACHE_LINE = 64, FEWEST_ROUNDS = 3, MOST_ROUNDS = 1000 };
static const double timing_budget = 0.25; /* seconds */

static _Noreturn void fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static bool size_is(const char *name)
{
    const char *size = getenv("BENCH_SIZE");
    return !strcmp(size ? size : "small", name);
}

int bench_size(int tiny, int small, int cpu, int gpu)
{
    if (!size_is("tiny") && !size_is("small") && !size_is("cpu") && !size_is("gpu"))
        fail("BENCH_SIZE must be tiny, small, cpu or gpu");
    return size_is("tiny") ? tiny : size_is("small") ? small : size_is("cpu") ? cpu : gpu;
}

void *bench_allocate(size_t bytes)
{
    void *memory;
    if (posix_memalign(&memory, CACHE_LINE, bytes))
        fail("out of memory");
    return memory;
}

/* SplitMix64's output function. */
double bench_random(int stream, long index)
{
    uint64_t bits = (((uint64_t)stream << 40) + (uint64_t)index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

/* ---- Parallel set-up and checking ---- */

struct block {
    long begin, end;
    void (*body)(long index);
    pthread_t thread;
};

static void *run_block(void *argument)
{
    const struct block *block = argument;
    for (long index = block->begin; index < block->end; index++)
        block->body(index);
    return NULL;
}

void bench_for_each(long count, void (*body)(long index))
{
    /* The parent's cores, since OpenMP has pinned this thread to one. */
    cpu_set_t cores;
    if (sched_getaffinity(getppid(), sizeof cores, &cores))
        fail("cannot read the affinity mask");
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);

    int threads = CPU_COUNT(&cores);
    struct block blocks[CPU_SETSIZE];
    for (int i = 0; i < threads; i++) {
        blocks[i] = (struct block){.begin = count * i / threads, .end = count * (i + 1) / threads, .body = body};
        if (pthread_create(&blocks[i].thread, &attributes, run_block, &blocks[i]))
            fail("cannot start a thread");
    }
    for (int i = 0; i < threads; i++)
        pthread_join(blocks[i].thread, NULL);
    pthread_attr_destroy(&attributes);
}

static struct {
    double *values;
    float *floats;
    int stream;
} filling;

static void fill_one(long index)
{
    filling.values[index] = bench_random(filling.stream, index);
}

double *bench_random_array(int stream, long count)
{
    filling.values = bench_allocate(count * sizeof(double));
    filling.stream = stream;
    bench_for_each(count, fill_one);
    return filling.values;
}

static void fill_one_float(long index)
{
    filling.floats[index] = (float)bench_random(filling.stream, index);
}

float *bench_random_floats(int stream, long count)
{
    filling.floats = bench_allocate(count * sizeof(float));
    filling.stream = stream;
    bench_for_each(count, fill_one_float);
    return filling.floats;
}

static struct {
    long last, step;
    bool (*is_right)(long index);
    _Atomic long wrong;
} checking;

static void check_one(long sample)
{
    if (!checking.is_right(checking.last - sample * checking.step))
        checking.wrong++;
}

long bench_count_wrong(long count, long step, bool (*is_right)(long index))
{
    checking.last = count - 1;
    checking.step = size_is("tiny") ? 1 : step;
    checking.is_right = is_right;
    checking.wrong = 0;
    bench_for_each(checking.last / checking.step + 1, check_one);
    return checking.wrong;
}

bool bench_close(double got, double expected, double tolerance)
{
    double scale = fabs(expected) > 1 ? fabs(expected) : 1;
    return fabs(got - expected) <= tolerance * scale;
}

/* ---- Timing ---- */

static struct {
    int started; /* rounds, the warm-up included */
    double warm_at, round_began, total, median;
    double rounds[MOST_ROUNDS];
} timing;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int compare_doubles(const void *first, const void *second)
{
    double one = *(const double *)first, other = *(const double *)second;
    return (one > other) - (one < other);
}

/* The warm-up is one round, or as many as fill BENCH_WARM_UP seconds after that. */
static bool is_warming(void)
{
    const char *seconds = getenv("BENCH_WARM_UP");
    if (!seconds || timing.started != 1)
        return false;
    if (timing.warm_at == 0)
        timing.warm_at = now() + strtod(seconds, NULL);
    return now() < timing.warm_at;
}

bool bench_repeat(void)
{
    double elapsed = now() - timing.round_began;
    if (is_warming())
        return true;
    int timed = timing.started - 1;
    if (timed > 0) {
        timing.rounds[timed - 1] = elapsed;
        timing.total += elapsed;
    }
    if (timed == MOST_ROUNDS || (timed >= FEWEST_ROUNDS && (timing.total >= timing_budget || size_is("tiny")))) {
        qsort(timing.rounds, timed, sizeof(double), compare_doubles);
        timing.median = timing.rounds[timed / 2];
        timing.started = 0;
        timing.total = timing.warm_at = 0;
        return false;
    }
    timing.started++;
    timing.round_began = now();
    return true;
}

double bench_seconds(void)
{
    return timing.median;
}

void bench_observe(void)
{
}

int bench_report(long wrong, double seconds, double amount, const char *unit)
{
    if (wrong) {
        fprintf(stderr, "%ld of the results are wrong\n", wrong);
        return EXIT_FAILURE;
    }
    printf("%.6g s %.6g %s\n", seconds, amount / seconds, unit);
    return EXIT_SUCCESS;
}
