// Device addresses and managed memory in point-to-point communication.
// RUN: %mpicc -ta=opencl %{warnings} %s -o %t && %mpirun -n 2 %t
// RUN: %mpicc -ta=tesla:managed -DMANAGED %{warnings} %s -o %t && %mpirun -n 2 %t
#include "Inputs/buffers.h"

/* Past the size that MPI copies at once. */
enum { COUNT = 100000, SIDE = 8 };

static int rank, peer, *out, *in;

static void reset(void)
{
    set(out, COUNT, rank, 2);
    set(in, COUNT, UNSET, 0);
}

static void through_host_data(void)
{
    int halo[4] = {0};
#pragma acc data copyout(halo)
    {
#pragma acc serial
        halo[0] = halo[1] = halo[2] = halo[3] = rank + 10;
#pragma acc host_data use_device(halo)
        MPI_Sendrecv(&halo[1], 1, MPI_INT, peer, 0, &halo[3], 1, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        assert(acc_deviceptr(halo) != halo && halo[3] == 0);
    }
    assert(halo[2] == rank + 10 && halo[3] == peer + 10);
}

static void a_short_message_leaves_the_rest(void)
{
    reset();
    if (rank == 0)
        MPI_Send(out, COUNT - 5, MPI_INT, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(in, COUNT, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    assert(rank == 0 || (holds(in, COUNT - 5, 0, 2) && holds(in + COUNT - 5, 5, UNSET, 0)));
    MPI_Sendrecv_replace(out, COUNT, MPI_INT, peer, 0, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    assert(holds(out, COUNT, peer, 2));
    MPI_Recv(in, 2 * COUNT, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Some of two requests, by one of MPI's ways. Returns how many. */
static int complete(MPI_Request *requests, int way)
{
    int flag = 0, index, count, indices[2];
    switch (way) {
    case 0:
        return MPI_Waitall(2, requests, MPI_STATUSES_IGNORE) == MPI_SUCCESS ? 2 : 0;
    case 1:
        MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
        return 2 * flag;
    case 2:
        return MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE) == MPI_SUCCESS;
    case 3:
        MPI_Testany(2, requests, &index, &flag, MPI_STATUS_IGNORE);
        return flag;
    case 4:
        MPI_Waitsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
        return count;
    case 5:
        MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
        return count;
    default:
        MPI_Test(&requests[0], &flag, MPI_STATUS_IGNORE);
        return flag && MPI_Wait(&requests[1], MPI_STATUS_IGNORE) == MPI_SUCCESS ? 2 : 0;
    }
}

static void requests_complete_in_every_way(void)
{
    for (int way = 0; way < 7; way++) {
        MPI_Request requests[2];
        reset();
        MPI_Irecv(in + 1, COUNT - 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(out, COUNT - 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[1]);
        set(in, 1, way, 0);
        for (int done = 0; done < 2;)
            done += complete(requests, way);
        assert(holds(in + 1, COUNT - 1, peer, 2) && holds(in, 1, way, 0));
    }
}

static void persistent_and_freed_requests(void)
{
    MPI_Request requests[2], freed;
    MPI_Recv_init(in, COUNT, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Send_init(out, COUNT, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[1]);
    for (int round = 0; round < 3; round++) {
        set(out, COUNT, rank, round);
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        assert(holds(in, COUNT, peer, round));
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);

    reset();
    MPI_Isend(out, COUNT, MPI_INT, peer, 0, MPI_COMM_WORLD, &freed);
    MPI_Request_free(&freed);
    MPI_Recv(in, COUNT, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    assert(holds(in, COUNT, peer, 2));
}

/* The two columns' extents overlap, and the second message is one element short. */
static void columns_leave_their_gaps(void)
{
    MPI_Datatype column;
    MPI_Request requests[2];
    reset();
    MPI_Type_vector(SIDE, 1, SIDE, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Irecv(in, 1, column, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(in + SIDE - 1, 1, column, peer, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Send(out + 1, 1, column, peer, 0, MPI_COMM_WORLD);
    MPI_Send(out, SIDE - 1, MPI_INT, peer, 1, MPI_COMM_WORLD);
    MPI_Type_free(&column);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int row = 0; row < SIDE; row++) {
        const int *line = in + row * SIDE;
        assert(holds(line, 1, peer + 2 * (row * SIDE + 1), 0) && holds(line + 1, SIDE - 2, UNSET, 0));
        assert(holds(line + SIDE - 1, 1, row < SIDE - 1 ? peer + 2 * row : UNSET, 0));
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    peer = 1 - rank;
    out = create(COUNT);
    in = create(COUNT);
    through_host_data();
    a_short_message_leaves_the_rest();
    requests_complete_in_every_way();
    persistent_and_freed_requests();
    columns_leave_their_gaps();
    MPI_Finalize();
    return 0;
}
