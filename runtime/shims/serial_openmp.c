/* OpenMP's routines, for a program without OpenMP. PGI's compiler always linked them, and programs time themselves
 * with omp_get_wtime. They are hidden, so that a library with a real OpenMP runtime keeps to that. */
#include <sched.h>
#include <time.h>

#define ROUTINE __attribute__((weak, visibility("hidden")))

static double seconds(struct timespec time)
{
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

ROUTINE double omp_get_wtime(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return seconds(now);
}

ROUTINE double omp_get_wtick(void)
{
    struct timespec resolution = {0};
    clock_getres(CLOCK_MONOTONIC, &resolution);
    return seconds(resolution);
}

ROUTINE int omp_get_num_procs(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

ROUTINE int omp_get_thread_num(void)
{
    return 0;
}

ROUTINE int omp_get_num_threads(void)
{
    return 1;
}

ROUTINE int omp_get_max_threads(void)
{
    return 1;
}

ROUTINE int omp_in_parallel(void)
{
    return 0;
}

/* No directive is there to use these two settings. */
ROUTINE void omp_set_num_threads(int count)
{
    (void)count;
}

ROUTINE void omp_set_dynamic(int is_dynamic)
{
    (void)is_dynamic;
}
