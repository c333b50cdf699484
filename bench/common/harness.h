/* What every benchmark shares. A benchmark is a folder: main.c makes the input and checks the result, and openacc.c,
 * openmp.c and cuda.cu each define its function of kernels.h or applications.h. One program is main.c, harness.c and
 * one of those. */
#ifndef BENCH_COMMON_HARNESS_H
#define BENCH_COMMON_HARNESS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The problem size that the environment's BENCH_SIZE names. `tiny` is for checking results, not for timing. */
int bench_size(int tiny, int small, int cpu, int gpu);

/* Ordinary pageable memory, aligned to a cache line. */
void *bench_allocate(size_t bytes) __attribute__((returns_nonnull));
/* In [0, 1), and the same for the same arguments. */
double bench_random(int stream, long index);
double *bench_random_array(int stream, long count);
float *bench_random_floats(int stream, long count);
/* Calls body(i) for each i below count, on all cores. Setting up would otherwise take longer than the measurement. */
void bench_for_each(long count, void (*body)(long index));

/* `while (bench_repeat()) { work }` times the work, which must give the same result however often it is done. The
 * first round is a warm-up. */
bool bench_repeat(void);
/* The median round of the last such loop. */
double bench_seconds(void);
/* Does nothing, but no compiler can know that: whatever came before must have finished. */
void bench_observe(void);

/* Within `tolerance`, which is relative for values above 1. */
bool bench_close(double got, double expected, double tolerance);
/* Tries every `step`th index, counting down from the last. */
long bench_count_wrong(long count, long step, bool (*is_right)(long index));

/* Prints `seconds` and `amount / seconds` in `unit`, or that the result is wrong. Returns the exit status. */
int bench_report(long wrong, double seconds, double amount, const char *unit);

#ifdef __cplusplus
}
#endif

#endif
