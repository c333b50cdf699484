// Ranks as the processes of MPI_COMM_WORLD.
#include "../ranks.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdlib.h>

// What the first rank tells the waiting ones, unless it is an exit status.
enum { CARRY_ON = -1 };

// MPI counts in int, so long arrays go in pieces.
enum { PIECE = 1 << 24 };

static int self, rank_count;
static bool admitted;

static int piece_length(size_t start, size_t count)
{
    return count - start < PIECE ? (int)(count - start) : PIECE;
}

static int broadcast(int verdict)
{
    MPI_Bcast(&verdict, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return verdict;
}

void ranks_start(int *argc, char ***argv)
{
    int provided;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &self);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    if (self == 0)
        return;
    int verdict = broadcast(CARRY_ON);
    if (verdict != CARRY_ON) {
        MPI_Finalize();
        exit(verdict);
    }
    admitted = true;
}

void ranks_admit(void)
{
    if (!admitted)
        broadcast(CARRY_ON);
    admitted = true;
}

void ranks_exit(int status)
{
    if (!admitted)
        broadcast(status);
    else if (status != EXIT_SUCCESS && rank_count > 1)
        MPI_Abort(MPI_COMM_WORLD, status);
    MPI_Finalize();
    exit(status);
}

int ranks_self(void)
{
    return self;
}

int ranks_count(void)
{
    return rank_count;
}

void ranks_sum(double *values, size_t count)
{
    for (size_t start = 0; start < count; start += PIECE)
        MPI_Reduce(self == 0 ? MPI_IN_PLACE : &values[start], self == 0 ? &values[start] : NULL,
                   piece_length(start, count), MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
}

void ranks_send_to_first(const float *values, size_t count)
{
    for (size_t start = 0; start < count; start += PIECE)
        MPI_Send(&values[start], piece_length(start, count), MPI_FLOAT, 0, 0, MPI_COMM_WORLD);
}

void ranks_receive(int sender, float *values, size_t count)
{
    for (size_t start = 0; start < count; start += PIECE)
        MPI_Recv(&values[start], piece_length(start, count), MPI_FLOAT, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
