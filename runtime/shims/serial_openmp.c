/* Serial versions of OpenMP's routines, for a program built without OpenMP. PGI's compiler always linked them, and
 * programs use omp_get_wtime to time themselves. They have hidden visibility, so that a library that uses a real OpenMP
 * runtime still calls that. */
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

/* These two do nothing, since no OpenMP directive would use the settings. */
ROUTINE void omp_set_num_threads(int count)
{
    (void)count;
}

ROUTINE void omp_set_dynamic(int is_dynamic)
{
    (void)is_dynamic;
}
