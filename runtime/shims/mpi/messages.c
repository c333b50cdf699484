/* Point-to-point communication. */
#include "requests.h"

static const struct stage none;

#define BLOCKING_SEND(name)                                                                                \
    MPI_WRAPPER int name(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) \
    {                                                                                                      \
        struct stage sent = open_message(__func__, toward(to, STAGE_SEND), buffer, count, type);           \
        return stage_finish(&sent, NULL, P##name(sent.buffer, count, type, to, tag, comm));                \
    }

#define REQUESTED_SEND(name, kind)                                                                                 \
    MPI_WRAPPER int name(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,         \
                         MPI_Request *request)                                                                     \
    {                                                                                                              \
        struct stage sent = open_message(__func__, toward(to, STAGE_SEND), buffer, count, type);                   \
        return requests_add(kind, request, sent, none, P##name(sent.buffer, count, type, to, tag, comm, request)); \
    }

#define REQUESTED_RECEIVE(name, kind)                                                                     \
    MPI_WRAPPER int name(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,    \
                         MPI_Request *request)                                                            \
    {                                                                                                     \
        struct stage received = open_message(__func__, toward(from, STAGE_RECEIVE), buffer, count, type); \
        return requests_add(kind, request, none, received,                                                \
                            P##name(received.buffer, count, type, from, tag, comm, request));             \
    }

/* Nothing is staged for MPI_PROC_NULL. A rank at the edge of a grid may pass a halo that lies outside its array. */
static enum stage_use toward(int rank, enum stage_use use)
{
    return rank == MPI_PROC_NULL ? STAGE_UNUSED : use;
}

static struct stage open_message(const char *routine, enum stage_use use, const void *buffer, int count,
                                 MPI_Datatype type)
{
    return stage_open(routine, stage_unless_direct(use, buffer), buffer, count, type);
}

BLOCKING_SEND(MPI_Send)
BLOCKING_SEND(MPI_Ssend)
BLOCKING_SEND(MPI_Bsend)
BLOCKING_SEND(MPI_Rsend)
REQUESTED_SEND(MPI_Isend, REQUEST_MESSAGE)
REQUESTED_SEND(MPI_Issend, REQUEST_MESSAGE)
REQUESTED_SEND(MPI_Ibsend, REQUEST_MESSAGE)
REQUESTED_SEND(MPI_Irsend, REQUEST_MESSAGE)
REQUESTED_SEND(MPI_Send_init, REQUEST_PERSISTENT)
REQUESTED_SEND(MPI_Ssend_init, REQUEST_PERSISTENT)
REQUESTED_SEND(MPI_Bsend_init, REQUEST_PERSISTENT)
REQUESTED_SEND(MPI_Rsend_init, REQUEST_PERSISTENT)
REQUESTED_RECEIVE(MPI_Irecv, REQUEST_MESSAGE)
REQUESTED_RECEIVE(MPI_Recv_init, REQUEST_PERSISTENT)

MPI_WRAPPER int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                         MPI_Status *status)
{
    MPI_Status own, *kept = status == MPI_STATUS_IGNORE ? &own : status;
    struct stage received = open_message(__func__, toward(from, STAGE_RECEIVE), buffer, count, type);
    return stage_finish(&received, kept, PMPI_Recv(received.buffer, count, type, from, tag, comm, kept));
}

MPI_WRAPPER int MPI_Mrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status)
{
    MPI_Status own, *kept = status == MPI_STATUS_IGNORE ? &own : status;
    struct stage received = open_message(__func__, STAGE_RECEIVE, buffer, count, type);
    return stage_finish(&received, kept, PMPI_Mrecv(received.buffer, count, type, message, kept));
}

MPI_WRAPPER int MPI_Imrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Request *request)
{
    struct stage received = open_message(__func__, STAGE_RECEIVE, buffer, count, type);
    return requests_add(REQUEST_MESSAGE, request, none, received,
                        PMPI_Imrecv(received.buffer, count, type, message, request));
}

MPI_WRAPPER int MPI_Sendrecv(const void *source, int source_count, MPI_Datatype source_type, int to, int sent_tag,
                             void *target, int target_count, MPI_Datatype target_type, int from, int received_tag,
                             MPI_Comm comm, MPI_Status *status)
{
    MPI_Status own, *kept = status == MPI_STATUS_IGNORE ? &own : status;
    struct stage sent = open_message(__func__, toward(to, STAGE_SEND), source, source_count, source_type);
    struct stage received = open_message(__func__, toward(from, STAGE_RECEIVE), target, target_count, target_type);
    int result = PMPI_Sendrecv(sent.buffer, source_count, source_type, to, sent_tag, received.buffer, target_count,
                               target_type, from, received_tag, comm, kept);
    stage_close(&sent);
    return stage_finish(&received, kept, result);
}

MPI_WRAPPER int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int sent_tag, int from,
                                     int received_tag, MPI_Comm comm, MPI_Status *status)
{
    MPI_Status own, *kept = status == MPI_STATUS_IGNORE ? &own : status;
    struct stage both = stage_open(__func__, toward(to, STAGE_SEND) | toward(from, STAGE_RECEIVE), buffer, count, type);
    return stage_finish(&both, kept,
                        PMPI_Sendrecv_replace(both.buffer, count, type, to, sent_tag, from, received_tag, comm, kept));
}
