// Ranks that inherit one narrow mask do not pin their threads to it, and ranks that have a mask each do. The mask is of
// one processor, so that two are enough for the test.
// RUN: %mpicc -ta=multicore -D_GNU_SOURCE %{warnings} %s -o %t
// RUN: %mpirun --bind-to none -n 2 %t shared
// RUN: %mpirun --bind-to none -n 2 %t apart
// RUN: %mpirun --bind-to none -n 2 sh -c '"$0" shared; exit' %t
// RUN: %mpirun --bind-to none -n 2 sh -c '"$0" apart; exit' %t
//
// A rank of another job is no neighbour.
// DEFINE: %{other} = env OMPI_COMM_WORLD_LOCAL_RANK=1 taskset -c 0 sleep 20 >/dev/null 2>&1
// RUN: sh -c '%{other} & "$@"; s=$?; kill $!; exit $s' sh %mpirun --bind-to none -n 2 %t apart
#include <accc.h>
#include <assert.h>
#include <mpi.h>
#include <sched.h>
#include <string.h>

static int narrow_to(int place, cpu_set_t mask)
{
    int processor = -1;
    while (place >= 0)
        place -= CPU_ISSET(++processor, &mask) != 0;
    CPU_ZERO(&mask);
    CPU_SET(processor, &mask);
    assert(sched_setaffinity(0, sizeof mask, &mask) == 0);
    return processor;
}

int main(int argc, char **argv)
{
    int rank;
    cpu_set_t mask;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    sched_getaffinity(0, sizeof mask, &mask);
    int is_apart = strcmp(argv[1], "apart") == 0 && CPU_COUNT(&mask) > 1;
    int own = narrow_to(is_apart ? rank : 0, mask);
    MPI_Barrier(MPI_COMM_WORLD);
    assert(accc_get_processor(0, acc_device_multicore, 0) == (is_apart ? own : -1));
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
