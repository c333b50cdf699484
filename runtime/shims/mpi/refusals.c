/* Wrappers for the MPI functions that take a buffer but are not staged. Each stops the program if it is given device or
 * managed memory, on which MPI would crash or read stale data.
 *
 * Their arguments are all integers or pointers, so one signature serves and mpi.h is not needed. The references to PMPI
 * are weak where an MPI may lack the function. */
#include "../shims.h"

#if __has_include(<mpi.h>)
#include <mpi.h>
#endif

enum { MOST_ARGUMENTS = 14 };

#define ANY_PARAMETERS                                                                                          \
    void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j, void *k, void *l, \
        void *m, void *n
typedef int any_function(ANY_PARAMETERS);

static int refuse_or_call(const char *routine, any_function *function, unsigned buffers, void *const *at)
{
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        if ((buffers >> i & 1) && accc_needs_staging(at[i]))
            accc_shim_fail(routine,
                           accc_is_managed(at[i])
                               ? "this function cannot be given managed memory; get its buffer from MPI_Alloc_mem"
                               : "this function cannot be given a device's address; pass the host's copy, with "
                                 "'update' around the call");
    if (!function)
        accc_shim_fail(routine, "the MPI library has no such function");
    return function(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10], at[11], at[12],
                    at[13]);
}

/* `buffers` has a bit for each argument that is a buffer. */
#define AT(position) (1U << (position))
#define REFUSE_AS(linkage, name, buffers)                                                                         \
    linkage any_function real_##name __asm__("P" #name);                                                          \
    __attribute__((weak, visibility("default"))) any_function refusing_##name __asm__(#name);                     \
    int refusing_##name(ANY_PARAMETERS)                                                                           \
    {                                                                                                             \
        return refuse_or_call(#name, real_##name, buffers, (void *[]){a, b, c, d, e, f, g, h, i, j, k, l, m, n}); \
    }
#define REFUSE(name, buffers) REFUSE_AS(extern, name, buffers)

/* MPI 4 adds a form of each function for large counts, and a persistent form of each collective. */
#if defined(MPI_VERSION) && MPI_VERSION < 4
#define REFUSE_NEW(name, buffers)
#else
#define REFUSE_NEW(name, buffers) REFUSE_AS(__attribute__((weak)), name, buffers)
#endif
#define REFUSE_ANY_COUNT(name, buffers) REFUSE(name, buffers) REFUSE_NEW(name##_c, buffers)

/* The other files stage these, if there is an mpi.h to compile them with. */
#ifdef MPI_VERSION
#define STAGED(name, buffers) REFUSE_NEW(name##_c, buffers)
#else
#define STAGED(name, buffers) REFUSE_NEW(name, buffers) REFUSE_NEW(name##_c, buffers)
#endif
#define STAGED_COLLECTIVE(name, lower_name, buffers) \
    STAGED(MPI_##name, buffers)                      \
    STAGED(MPI_I##lower_name, buffers)               \
    REFUSE_NEW(MPI_##name##_init, buffers)           \
    REFUSE_NEW(MPI_##name##_init_c, buffers)

/* One-sided operations cannot be staged: other ranks use a window, and a transfer uses its buffer, until some later
 * call. */
REFUSE_ANY_COUNT(MPI_Win_create, AT(0))
REFUSE(MPI_Win_attach, AT(1))
REFUSE(MPI_Fetch_and_op, AT(0) | AT(1))
REFUSE(MPI_Compare_and_swap, AT(0) | AT(1) | AT(2))
REFUSE_ANY_COUNT(MPI_Put, AT(0))
REFUSE_ANY_COUNT(MPI_Get, AT(0))
REFUSE_ANY_COUNT(MPI_Accumulate, AT(0))
REFUSE_ANY_COUNT(MPI_Get_accumulate, AT(0) | AT(3))
REFUSE_ANY_COUNT(MPI_Rput, AT(0))
REFUSE_ANY_COUNT(MPI_Rget, AT(0))
REFUSE_ANY_COUNT(MPI_Raccumulate, AT(0))
REFUSE_ANY_COUNT(MPI_Rget_accumulate, AT(0) | AT(3))

REFUSE_ANY_COUNT(MPI_Pack_external, AT(1) | AT(4))
REFUSE_ANY_COUNT(MPI_Unpack_external, AT(1) | AT(4))

#if defined(MPI_MODE_RDONLY) || !defined(MPI_VERSION)
REFUSE_ANY_COUNT(MPI_File_read_all_begin, AT(1))
REFUSE_ANY_COUNT(MPI_File_write_all_begin, AT(1))
REFUSE_ANY_COUNT(MPI_File_read_at_all_begin, AT(2))
REFUSE_ANY_COUNT(MPI_File_write_at_all_begin, AT(2))
REFUSE_ANY_COUNT(MPI_File_read_ordered_begin, AT(1))
REFUSE_ANY_COUNT(MPI_File_write_ordered_begin, AT(1))
#endif

REFUSE_NEW(MPI_Isendrecv, AT(0) | AT(5))
REFUSE_NEW(MPI_Isendrecv_c, AT(0) | AT(5))
REFUSE_NEW(MPI_Isendrecv_replace, AT(0))
REFUSE_NEW(MPI_Isendrecv_replace_c, AT(0))
REFUSE_NEW(MPI_Psend_init, AT(0))
REFUSE_NEW(MPI_Precv_init, AT(0))

STAGED(MPI_Send, AT(0))
STAGED(MPI_Ssend, AT(0))
STAGED(MPI_Bsend, AT(0))
STAGED(MPI_Rsend, AT(0))
STAGED(MPI_Isend, AT(0))
STAGED(MPI_Issend, AT(0))
STAGED(MPI_Ibsend, AT(0))
STAGED(MPI_Irsend, AT(0))
STAGED(MPI_Send_init, AT(0))
STAGED(MPI_Ssend_init, AT(0))
STAGED(MPI_Bsend_init, AT(0))
STAGED(MPI_Rsend_init, AT(0))
STAGED(MPI_Recv, AT(0))
STAGED(MPI_Irecv, AT(0))
STAGED(MPI_Recv_init, AT(0))
STAGED(MPI_Mrecv, AT(0))
STAGED(MPI_Imrecv, AT(0))
STAGED(MPI_Sendrecv, AT(0) | AT(5))
STAGED(MPI_Sendrecv_replace, AT(0))
STAGED(MPI_Pack, AT(0) | AT(3))
STAGED(MPI_Unpack, AT(0) | AT(3))
STAGED(MPI_Reduce_local, AT(0) | AT(1))
STAGED(MPI_Buffer_attach, AT(0))

STAGED_COLLECTIVE(Bcast, bcast, AT(0))
STAGED_COLLECTIVE(Reduce, reduce, AT(0) | AT(1))
STAGED_COLLECTIVE(Allreduce, allreduce, AT(0) | AT(1))
STAGED_COLLECTIVE(Scan, scan, AT(0) | AT(1))
STAGED_COLLECTIVE(Exscan, exscan, AT(0) | AT(1))
STAGED_COLLECTIVE(Reduce_scatter, reduce_scatter, AT(0) | AT(1))
STAGED_COLLECTIVE(Reduce_scatter_block, reduce_scatter_block, AT(0) | AT(1))
STAGED_COLLECTIVE(Gather, gather, AT(0) | AT(3))
STAGED_COLLECTIVE(Gatherv, gatherv, AT(0) | AT(3))
STAGED_COLLECTIVE(Scatter, scatter, AT(0) | AT(3))
STAGED_COLLECTIVE(Scatterv, scatterv, AT(0) | AT(4))
STAGED_COLLECTIVE(Allgather, allgather, AT(0) | AT(3))
STAGED_COLLECTIVE(Allgatherv, allgatherv, AT(0) | AT(3))
STAGED_COLLECTIVE(Alltoall, alltoall, AT(0) | AT(3))
STAGED_COLLECTIVE(Alltoallv, alltoallv, AT(0) | AT(4))
STAGED_COLLECTIVE(Alltoallw, alltoallw, AT(0) | AT(4))
STAGED_COLLECTIVE(Neighbor_allgather, neighbor_allgather, AT(0) | AT(3))
STAGED_COLLECTIVE(Neighbor_allgatherv, neighbor_allgatherv, AT(0) | AT(3))
STAGED_COLLECTIVE(Neighbor_alltoall, neighbor_alltoall, AT(0) | AT(3))
STAGED_COLLECTIVE(Neighbor_alltoallv, neighbor_alltoallv, AT(0) | AT(4))
STAGED_COLLECTIVE(Neighbor_alltoallw, neighbor_alltoallw, AT(0) | AT(4))

#define STAGED_FILE_ACCESSES(suffix, buffers) \
    STAGED(MPI_File_read##suffix, buffers)    \
    STAGED(MPI_File_write##suffix, buffers)   \
    STAGED(MPI_File_iread##suffix, buffers)   \
    STAGED(MPI_File_iwrite##suffix, buffers)

STAGED_FILE_ACCESSES(, AT(1))
STAGED_FILE_ACCESSES(_all, AT(1))
STAGED_FILE_ACCESSES(_shared, AT(1))
STAGED_FILE_ACCESSES(_at, AT(2))
STAGED_FILE_ACCESSES(_at_all, AT(2))
STAGED(MPI_File_read_ordered, AT(1))
STAGED(MPI_File_write_ordered, AT(1))
