// Regions run inside OpenMP's threads and the program's own, and OpenMP's loops run beside them.
// REDEFINE: %{flags} = -mp -pthread
// RUN: %{run-everywhere}
// RUN: env OMP_PROC_BIND=true %t.multicore
#include <assert.h>
#include <omp.h>
#include <pthread.h>
#include <stddef.h>

enum { THREADS = 4, COUNT = 100000, ROUNDS = 20 };

static long sums[THREADS];

static void *add_up(void *total)
{
    for (int round = 0; round < ROUNDS; round++) {
        long sum = 0;
#pragma acc parallel loop reduction(+ : sum) async(round % 2 ? 1 : -2)
        for (int i = 0; i < COUNT; i++)
            sum += i % 2;
#pragma acc wait
        *(long *)total += sum;
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, add_up, &sums[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

#pragma omp parallel num_threads(THREADS)
    add_up(&sums[omp_get_thread_num()]);

    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int i = 0; i < THREADS; i++)
        wrong += sums[i] != (long)COUNT * ROUNDS;
    assert(wrong == 0);
    return 0;
}
