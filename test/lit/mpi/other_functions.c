// Device addresses and managed memory in packing, files and neighbourhoods. The functions that cannot take them say so.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %mpicc -ta=opencl %{warnings} %s -o device && %mpirun -n 2 ./device
// RUN: %mpicc -ta=tesla:managed -DMANAGED %{warnings} %s -o managed && %mpirun -n 2 ./managed
// RUN: not %mpirun -n 1 ./device window 2>&1 | grep "MPI_Win_create: error: this function cannot be given a device's"
// RUN: not %mpirun -n 1 ./managed window 2>&1 | grep 'MPI_Win_create: error: .* managed memory; .* MPI_Alloc_mem'
// RUN: not %mpirun -n 1 ./managed joined 2>&1 | grep 'MPI_Bcast: error: this datatype joins device or managed memory'
//
// A link that finds no mpi.h can stage nothing.
// RUN: %mpicc -ta=opencl -c %s -o bare.o && %accc -ta=opencl bare.o -lmpi -o bare 2>&1 | grep 'mpi.h was not found'
// RUN: not %mpirun -n 1 ./bare 2>&1 | grep "error: this function cannot be given a device's address"
#include "Inputs/buffers.h"

#include <string.h>

enum { PART = 20000, COUNT = 2 * PART };

#define WORLD MPI_COMM_WORLD

static int rank, *out, *in;

static void reset(void)
{
    set(out, COUNT, rank * COUNT, 1);
    set(in, COUNT, UNSET, 0);
}

static void packing(void)
{
    int *packed = create(COUNT), position = 0, bytes = COUNT * sizeof(int);
    reset();
    MPI_Pack(out + PART, PART, MPI_INT, packed, bytes, &position, WORLD);
    MPI_Pack(out, PART, MPI_INT, packed, bytes, &position, WORLD);
    assert(position == bytes);
    position = 0;
    MPI_Unpack(packed, bytes, &position, in + PART, PART, MPI_INT, WORLD);
    MPI_Unpack(packed, bytes, &position, in, PART, MPI_INT, WORLD);
    MPI_Reduce_local(out, in, COUNT, MPI_INT, MPI_SUM);
    assert(holds(in, COUNT, 2 * rank * COUNT, 2));
}

static void buffered(void)
{
    int *buffer = create(2 * COUNT), *detached, bytes;
    reset();
    MPI_Buffer_attach(buffer, 2 * COUNT * sizeof(int));
    MPI_Bsend(out, COUNT, MPI_INT, !rank, 0, WORLD);
    MPI_Recv(in, COUNT, MPI_INT, !rank, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Buffer_detach(&detached, &bytes);
    assert(detached == buffer && holds(in, COUNT, !rank * COUNT, 1));
}

static void files(void)
{
    MPI_File file;
    MPI_Request request;
    reset();
    MPI_File_open(WORLD, "file", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * COUNT * sizeof(int), out, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(WORLD);
    MPI_File_sync(file);
    MPI_File_read_at(file, 3 * PART * sizeof(int), in, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    assert(holds(in, PART, 3 * PART, 1) && holds(in + PART, PART, UNSET, 0));
    MPI_File_iread(file, in, COUNT, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert(holds(in, COUNT, 0, 1));
    MPI_File_close(&file);
}

static void exchanges(void)
{
    int counts[] = {PART, PART}, places[] = {0, PART * sizeof(int)};
    MPI_Aint wide_places[] = {0, PART * sizeof(int)};
    MPI_Datatype types[] = {MPI_INT, MPI_INT};
    reset();
    MPI_Alltoallw(out, counts, places, types, in, counts, places, types, WORLD);
    assert(holds(in, PART, rank * PART, 1) && holds(in + PART, PART, COUNT + rank * PART, 1));

    /* Each rank has one neighbour, and one edge. */
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
    for (int way = 0; way < 2; way++) {
        reset();
        if (way)
            MPI_Neighbor_alltoallw(out, counts, wide_places, types, in, counts, wide_places, types, line);
        else
            MPI_Neighbor_alltoall(out, PART, MPI_INT, in, PART, MPI_INT, line);
        assert(holds(in + rank * PART, PART, UNSET, 0) && holds(in + !rank * PART, PART, rank ? PART : COUNT, 1));
    }
}

static void broadcast_two(void *first, void *second)
{
    MPI_Aint addresses[2];
    MPI_Datatype both;
    MPI_Get_address(first, &addresses[0]);
    MPI_Get_address(second, &addresses[1]);
    MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &both);
    MPI_Type_commit(&both);
    MPI_Bcast(MPI_BOTTOM, 1, both, 0, WORLD);
    MPI_Type_free(&both);
}

static void window(int *memory)
{
    MPI_Win window;
    MPI_Win_create(memory, COUNT * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, !rank, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    assert(memory[0] == !rank);
    MPI_Win_free(&window);
}

int main(int count, char **arguments)
{
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(WORLD, &rank);
    out = create(COUNT);
    in = create(COUNT);
    if (count > 1 && !strcmp(arguments[1], "window"))
        window(in);
    if (count > 1)
        broadcast_two(in, &rank);
    packing();
    buffered();
    files();
    exchanges();
    reset();
    broadcast_two(out + 1, out + PART);
    assert(holds(out + 1, 1, 1, 0) && holds(out + PART, 1, PART, 0) && holds(out + 2, 1, rank * COUNT + 2, 0));
    static int ordinary[COUNT];
    window(ordinary);
    MPI_Finalize();
    return 0;
}
