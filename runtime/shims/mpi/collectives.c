/* Wrappers for MPI's collective operations. Each operation has one expression that stages its buffers (stage.h), from
 * which a macro makes both the blocking and the nonblocking wrapper. A buffer that MPI ignores on this rank is not
 * touched. */
#include "requests.h"

struct stages {
    struct stage sent, received;
};

/* What this rank does in an operation with a root. */
struct role {
    bool is_root;
    bool is_member; /* it sends or receives a part of its own */
};

static bool is_between_groups(MPI_Comm comm)
{
    int flag = 0;
    PMPI_Comm_test_inter(comm, &flag);
    return flag;
}

static int rank_in(MPI_Comm comm)
{
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

static int group_size(MPI_Comm comm)
{
    int size = 0;
    PMPI_Comm_size(comm, &size);
    return size;
}

static int peer_count(MPI_Comm comm)
{
    int size = group_size(comm);
    if (is_between_groups(comm))
        PMPI_Comm_remote_size(comm, &size);
    return size;
}

static struct role role_in(MPI_Comm comm, int root)
{
    if (is_between_groups(comm))
        return (struct role){root == MPI_ROOT, root != MPI_ROOT && root != MPI_PROC_NULL};
    return (struct role){root == rank_in(comm), true};
}

static enum stage_use only_if(bool condition, enum stage_use use)
{
    return condition ? use : STAGE_UNUSED;
}

static enum stage_use target_use(const void *source)
{
    return source == MPI_IN_PLACE ? STAGE_BOTH : STAGE_RECEIVE;
}

/* Defines both wrappers of an operation. `open` is an expression that gives its struct stages, and `arguments` refer to
 * the staged buffers as SENT and RECEIVED. */
#define LIST(...) __VA_ARGS__
#define COLLECTIVE(name, nonblocking_name, parameters, open, arguments)                \
    MPI_WRAPPER int name(LIST parameters)                                              \
    {                                                                                  \
        struct stages stages = open;                                                   \
        int result = P##name(LIST arguments);                                          \
        stage_close(&stages.sent);                                                     \
        return stage_finish(&stages.received, NULL, result);                           \
    }                                                                                  \
    MPI_WRAPPER int nonblocking_name(LIST parameters, MPI_Request *request)            \
    {                                                                                  \
        struct stages stages = open;                                                   \
        return requests_add(REQUEST_COLLECTIVE, request, stages.sent, stages.received, \
                            P##nonblocking_name(LIST arguments, request));             \
    }
#define SENT stages.sent.buffer
#define RECEIVED stages.received.buffer

/* ---- Broadcasts and reductions ---- */

static struct stages open_broadcast(const char *routine, void *buffer, int count, MPI_Datatype type, struct role role)
{
    enum stage_use use = role.is_root ? STAGE_SEND : only_if(role.is_member, STAGE_RECEIVE);
    return (struct stages){.received = stage_open(routine, stage_unless_direct(use, buffer), buffer, count, type)};
}

COLLECTIVE(MPI_Bcast, MPI_Ibcast, (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm),
           open_broadcast(__func__, buffer, count, type, role_in(comm, root)), (RECEIVED, count, type, root, comm))

static struct stages open_reduction(const char *routine, const void *source, void *target, int count, MPI_Datatype type,
                                    struct role role)
{
    return (struct stages){stage_open(routine, only_if(role.is_member, STAGE_SEND), source, count, type),
                           stage_open(routine, only_if(role.is_root, target_use(source)), target, count, type)};
}

static const struct role everyone = {true, true};

#define REDUCTION const void *source, void *target, int count, MPI_Datatype type, MPI_Op op

COLLECTIVE(MPI_Reduce, MPI_Ireduce, (REDUCTION, int root, MPI_Comm comm),
           open_reduction(__func__, source, target, count, type, role_in(comm, root)),
           (SENT, RECEIVED, count, type, op, root, comm))
COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, (REDUCTION, MPI_Comm comm),
           open_reduction(__func__, source, target, count, type, everyone), (SENT, RECEIVED, count, type, op, comm))
COLLECTIVE(MPI_Scan, MPI_Iscan, (REDUCTION, MPI_Comm comm),
           open_reduction(__func__, source, target, count, type, everyone), (SENT, RECEIVED, count, type, op, comm))
COLLECTIVE(MPI_Exscan, MPI_Iexscan, (REDUCTION, MPI_Comm comm),
           open_reduction(__func__, source, target, count, type,
                          (struct role){rank_in(comm) > 0 || source == MPI_IN_PLACE, true}),
           (SENT, RECEIVED, count, type, op, comm))

/* Without `counts`, each rank gets `count` elements. */
static struct stages open_scattered_reduction(const char *routine, const void *source, void *target, const int *counts,
                                              int count, MPI_Datatype type, MPI_Comm comm)
{
    MPI_Count total = 0;
    for (int rank = 0, size = group_size(comm); rank < size; rank++)
        total += counts ? counts[rank] : count;
    MPI_Count own = source == MPI_IN_PLACE ? total : counts ? counts[rank_in(comm)] : count;
    return (struct stages){stage_open(routine, STAGE_SEND, source, total, type),
                           stage_open(routine, target_use(source), target, own, type)};
}

COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter,
           (const void *source, void *target, const int counts[], MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           open_scattered_reduction(__func__, source, target, counts, 0, type, comm),
           (SENT, RECEIVED, counts, type, op, comm))
COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, (REDUCTION, MPI_Comm comm),
           open_scattered_reduction(__func__, source, target, NULL, count, type, comm),
           (SENT, RECEIVED, count, type, op, comm))

/* ---- Gathering and scattering ---- */

#define SOURCE const void *source, int source_count, MPI_Datatype source_type
#define SOURCES const void *source, const int source_counts[], const int source_places[], MPI_Datatype source_type
#define TARGET void *target, int target_count, MPI_Datatype target_type
#define TARGETS void *target, const int target_counts[], const int target_places[], MPI_Datatype target_type

#define PASS_SOURCE SENT, source_count, source_type
#define PASS_SOURCES SENT, source_counts, source_places, source_type
#define PASS_TARGET RECEIVED, target_count, target_type
#define PASS_TARGETS RECEIVED, target_counts, target_places, target_type

/* Stage a buffer that has one part (ONE), a part of equal size for each peer (EQUAL), or a part of any size for each
 * peer (UNEQUAL). */
#define ONE(side, use) stage_open(__func__, stage_unless_direct(use, side), side, side##_count, side##_type)
#define EQUAL(side, use) \
    stage_open(__func__, stage_unless_direct(use, side), side, (MPI_Count)side##_count *peer_count(comm), side##_type)
#define UNEQUAL(side, use)                                                                                            \
    stage_open_blocks(__func__, stage_unless_direct(use, side), side, peer_count(comm), side##_counts, side##_places, \
                      side##_type)

#define AT_ROOT(use) only_if(role_in(comm, root).is_root, use)
#define AT_MEMBER(use) only_if(role_in(comm, root).is_member, use)
#define STAGES(sent, received) ((struct stages){sent, received})

COLLECTIVE(MPI_Gather, MPI_Igather, (SOURCE, TARGET, int root, MPI_Comm comm),
           STAGES(ONE(source, AT_MEMBER(STAGE_SEND)), EQUAL(target, AT_ROOT(target_use(source)))),
           (PASS_SOURCE, PASS_TARGET, root, comm))
COLLECTIVE(MPI_Gatherv, MPI_Igatherv, (SOURCE, TARGETS, int root, MPI_Comm comm),
           STAGES(ONE(source, AT_MEMBER(STAGE_SEND)), UNEQUAL(target, AT_ROOT(target_use(source)))),
           (PASS_SOURCE, PASS_TARGETS, root, comm))
COLLECTIVE(MPI_Scatter, MPI_Iscatter, (SOURCE, TARGET, int root, MPI_Comm comm),
           STAGES(EQUAL(source, AT_ROOT(STAGE_SEND)), ONE(target, AT_MEMBER(STAGE_RECEIVE))),
           (PASS_SOURCE, PASS_TARGET, root, comm))
COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, (SOURCES, TARGET, int root, MPI_Comm comm),
           STAGES(UNEQUAL(source, AT_ROOT(STAGE_SEND)), ONE(target, AT_MEMBER(STAGE_RECEIVE))),
           (PASS_SOURCES, PASS_TARGET, root, comm))
COLLECTIVE(MPI_Allgather, MPI_Iallgather, (SOURCE, TARGET, MPI_Comm comm),
           STAGES(ONE(source, STAGE_SEND), EQUAL(target, target_use(source))), (PASS_SOURCE, PASS_TARGET, comm))
COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, (SOURCE, TARGETS, MPI_Comm comm),
           STAGES(ONE(source, STAGE_SEND), UNEQUAL(target, target_use(source))), (PASS_SOURCE, PASS_TARGETS, comm))
COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, (SOURCE, TARGET, MPI_Comm comm),
           STAGES(EQUAL(source, STAGE_SEND), EQUAL(target, target_use(source))), (PASS_SOURCE, PASS_TARGET, comm))
COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, (SOURCES, TARGETS, MPI_Comm comm),
           STAGES(UNEQUAL(source, STAGE_SEND), UNEQUAL(target, target_use(source))), (PASS_SOURCES, PASS_TARGETS, comm))

#define MIXED_PARTS(side, qualifier, place) \
    qualifier void *side, const int side##_counts[], const place side##_places[], const MPI_Datatype side##_types[]
#define PASS_MIXED \
    SENT, source_counts, source_places, source_types, RECEIVED, target_counts, target_places, target_types

COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, (MIXED_PARTS(source, const, int), MIXED_PARTS(target, , int), MPI_Comm comm),
           STAGES(stage_open_mixed(__func__, STAGE_SEND, source, peer_count(comm), source_counts, source_places, NULL,
                                   source_types),
                  stage_open_mixed(__func__, target_use(source), target, peer_count(comm), target_counts, target_places,
                                   NULL, target_types)),
           (PASS_MIXED, comm))

/* ---- Neighbourhoods ---- */

struct neighbours {
    int source, target; /* how many parts each buffer has */
};

static struct neighbours neighbours_in(MPI_Comm comm)
{
    int topology = MPI_UNDEFINED, is_weighted;
    struct neighbours count = {0, 0};
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(comm, &count.target, &count.source, &is_weighted);
        return count;
    }
    if (topology == MPI_CART && PMPI_Cartdim_get(comm, &count.source) == MPI_SUCCESS)
        count.source *= 2;
    else if (topology == MPI_GRAPH)
        PMPI_Graph_neighbors_count(comm, rank_in(comm), &count.source);
    count.target = count.source;
    return count;
}

/* MPI does not write the part for a missing neighbour, beyond the edge of a grid. So a target is copied in as well as
 * out, to keep that part's value. */
#define NEAR_EQUAL(side, use) \
    stage_open(__func__, use, side, (MPI_Count)side##_count *neighbours_in(comm).side, side##_type)
#define NEAR_UNEQUAL(side, use) \
    stage_open_blocks(__func__, use, side, neighbours_in(comm).side, side##_counts, side##_places, side##_type)
#define NEAR_MIXED(side, use) \
    stage_open_mixed(__func__, use, side, neighbours_in(comm).side, side##_counts, NULL, side##_places, side##_types)

COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, (SOURCE, TARGET, MPI_Comm comm),
           STAGES(ONE(source, STAGE_SEND), NEAR_EQUAL(target, STAGE_BOTH)), (PASS_SOURCE, PASS_TARGET, comm))
COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, (SOURCE, TARGETS, MPI_Comm comm),
           STAGES(ONE(source, STAGE_SEND), NEAR_UNEQUAL(target, STAGE_BOTH)), (PASS_SOURCE, PASS_TARGETS, comm))
COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, (SOURCE, TARGET, MPI_Comm comm),
           STAGES(NEAR_EQUAL(source, STAGE_SEND), NEAR_EQUAL(target, STAGE_BOTH)), (PASS_SOURCE, PASS_TARGET, comm))
COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, (SOURCES, TARGETS, MPI_Comm comm),
           STAGES(NEAR_UNEQUAL(source, STAGE_SEND), NEAR_UNEQUAL(target, STAGE_BOTH)),
           (PASS_SOURCES, PASS_TARGETS, comm))
COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
           (MIXED_PARTS(source, const, MPI_Aint), MIXED_PARTS(target, , MPI_Aint), MPI_Comm comm),
           STAGES(NEAR_MIXED(source, STAGE_SEND), NEAR_MIXED(target, STAGE_BOTH)), (PASS_MIXED, comm))
