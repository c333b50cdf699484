/* A "stage" stands in for one buffer of an MPI call. If the buffer is in device or managed memory, MPI is given a copy
 * in ordinary memory instead. */
#ifndef SHIMS_MPI_STAGE_H
#define SHIMS_MPI_STAGE_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

/* Weak, so that a program's own wrapper of an MPI function wins. */
#define MPI_WRAPPER __attribute__((weak, visibility("default")))

enum stage_use { STAGE_UNUSED = 0, STAGE_SEND = 1, STAGE_RECEIVE = 2, STAGE_BOTH = STAGE_SEND | STAGE_RECEIVE };

struct stage {
    void *buffer; /* the address to pass to MPI; if `copy` is null, ignore the other fields */
    char *copy;
    char *original;
    size_t bytes; /* the size of both, from the first byte that the datatype names to the last */
    const char *routine;
    enum stage_use use;
    MPI_Count count;
    MPI_Datatype type; /* a duplicate that the stage owns, unless it is predefined */
};

/* False if the buffer is certainly ordinary memory. */
bool stage_is_needed(const void *buffer, MPI_Datatype type);

/* Returns STAGE_UNUSED if a CUDA-aware MPI can send or receive the buffer where it is, and otherwise `use`. It is only
 * for calls that just move data, since CUDA-aware libraries differ in which other calls they support. */
enum stage_use stage_unless_direct(enum stage_use use, const void *buffer);

/* Makes a stage for a buffer, and copies the buffer's contents into it if they are to be sent. */
struct stage stage_open(const char *routine, enum stage_use use, const void *buffer, MPI_Count count,
                        MPI_Datatype type);
/* The same for a buffer of `blocks` parts, as in MPI_Gatherv. */
struct stage stage_open_blocks(const char *routine, enum stage_use use, const void *buffer, int blocks,
                               const int *counts, const int *displacements, MPI_Datatype type);
/* The same with a datatype for each part, as in MPI_Alltoallw. The parts' offsets are in bytes, in `places`, or if that
 * is null in `wide_places`. */
struct stage stage_open_mixed(const char *routine, enum stage_use use, const void *buffer, int blocks,
                              const int *counts, const int *places, const MPI_Aint *wide_places,
                              const MPI_Datatype *types);

/* Reads the buffer again, if it is to be sent. */
void stage_fill(const struct stage *stage);
/* Writes what was received to the buffer: as much as `status` says, or everything if that is null. */
void stage_deliver(const struct stage *stage, const MPI_Status *status);
void stage_close(struct stage *stage);

/* Delivers if `result` is success, closes, and returns `result`. */
int stage_finish(struct stage *stage, const MPI_Status *status, int result);

/* Zeroed, and never managed memory. Running out aborts the job. */
void *stage_allocate(size_t bytes);
void stage_free(void *memory);

#endif
