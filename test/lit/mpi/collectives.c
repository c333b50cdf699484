// Device addresses and managed memory in collective communication.
// RUN: %mpicc -ta=opencl %{warnings} %s -o %t && %mpirun -n 3 %t
// RUN: %mpicc -ta=tesla:managed -DMANAGED %{warnings} %s -o %t && %mpirun -n 3 %t
#include "Inputs/buffers.h"

enum { RANKS = 3, PART = 5000, COUNT = RANKS * PART, ROOT = 1 };

#define WORLD MPI_COMM_WORLD

static int rank, *out, *in;

/* All ranks' parts together count up from 0. */
static void reset(void)
{
    set(out, COUNT, rank * PART, 1);
    set(in, COUNT, UNSET, 0);
}

static void reductions(void)
{
    MPI_Request request;
    reset();
    MPI_Reduce(out, in, COUNT, MPI_INT, MPI_SUM, ROOT, WORLD);
    assert(rank == ROOT ? holds(in, COUNT, 3 * PART, 3) : holds(in, COUNT, UNSET, 0));
    MPI_Bcast(in, COUNT, MPI_INT, ROOT, WORLD);
    assert(holds(in, COUNT, 3 * PART, 3));
    MPI_Allreduce(MPI_IN_PLACE, in, COUNT, MPI_INT, MPI_SUM, WORLD);
    assert(holds(in, COUNT, 9 * PART, 9));
    MPI_Iallreduce(out, in, COUNT, MPI_INT, MPI_MAX, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert(holds(in, COUNT, 2 * PART, 1));

    reset();
    MPI_Exscan(out, in, COUNT, MPI_INT, MPI_MAX, WORLD);
    assert(rank == 0 || holds(in, COUNT, (rank - 1) * PART, 1));
    MPI_Scan(out, in, COUNT, MPI_INT, MPI_MAX, WORLD);
    assert(holds(in, COUNT, rank * PART, 1));
    MPI_Reduce_scatter_block(out, in, PART, MPI_INT, MPI_MIN, WORLD);
    assert(holds(in, PART, rank * PART, 1));
    MPI_Reduce_scatter(out, in, (int[]){1, 1, 1}, MPI_INT, MPI_MIN, WORLD);
    assert(holds(in, 1, rank, 0) && holds(in + 1, PART - 1, rank * PART + 1, 1));
}

static void equal_parts(void)
{
    reset();
    MPI_Gather(out, PART, MPI_INT, in, PART, MPI_INT, ROOT, WORLD);
    assert(rank == ROOT ? holds(in, COUNT, 0, 1) : holds(in, COUNT, UNSET, 0));
    MPI_Scatter(out, PART, MPI_INT, in, PART, MPI_INT, ROOT, WORLD);
    assert(holds(in, PART, (ROOT + rank) * PART, 1));
    set(in + rank * PART, PART, rank * PART, 1);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, PART, MPI_INT, WORLD);
    assert(holds(in, COUNT, 0, 1));
    MPI_Alltoall(out, PART, MPI_INT, in, PART, MPI_INT, WORLD);
    assert(holds(in, COUNT, rank * PART, 1));
}

static void unequal_parts(void)
{
    const int counts[RANKS] = {1, 2, 3}, places[RANKS] = {20, 10, 2}, own[RANKS] = {rank + 1, rank + 1, rank + 1};
    for (int way = 0; way < 3; way++) {
        reset();
        if (way == 0)
            MPI_Gatherv(out, rank + 1, MPI_INT, in, counts, places, MPI_INT, ROOT, WORLD);
        else if (way == 1)
            MPI_Allgatherv(out, rank + 1, MPI_INT, in, counts, places, MPI_INT, WORLD);
        else
            MPI_Alltoallv(out, own, (int[]){0, 0, 0}, MPI_INT, in, counts, places, MPI_INT, WORLD);
        for (int from = 0; from < RANKS && (way > 0 || rank == ROOT); from++)
            assert(holds(in + places[from], from + 1, from * PART, 1) && holds(in + places[from] - 2, 2, UNSET, 0));
    }
    MPI_Scatterv(out, counts, places, MPI_INT, in, rank + 1, MPI_INT, ROOT, WORLD);
    assert(holds(in, rank + 1, ROOT * PART + places[rank], 1));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    out = create(COUNT);
    in = create(COUNT);
    reductions();
    equal_parts();
    unequal_parts();
    MPI_Finalize();
    return 0;
}
