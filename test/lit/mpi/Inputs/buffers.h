/* Arrays of ints that only regions read and write, and whose addresses go to MPI. */
#include <assert.h>
#include <mpi.h>
#include <openacc.h>
#include <stdlib.h>

enum { UNSET = -1000000 };

/* Element i becomes first + step * i. */
static void set(int *array, int count, int first, int step)
{
#pragma acc parallel loop deviceptr(array)
    for (int i = 0; i < count; i++)
        array[i] = first + step * i;
}

static int holds(const int *array, int count, int first, int step)
{
    int wrong = 0;
#pragma acc parallel loop deviceptr(array) reduction(+ : wrong)
    for (int i = 0; i < count; i++)
        wrong += array[i] != first + step * i;
    return wrong == 0;
}

static int *create(int count)
{
#ifdef MANAGED
    int *array = malloc(count * sizeof *array);
#else
    int *array = acc_malloc(count * sizeof *array);
#endif
    set(array, count, UNSET, 0);
    return array;
}
