/* Packing, local reductions, the buffer for MPI_Bsend, and files. */
#include "requests.h"

#include "../shims.h"

/* ---- Within one process ---- */

MPI_WRAPPER int MPI_Pack(const void *source, int count, MPI_Datatype type, void *packed, int bytes, int *position,
                         MPI_Comm comm)
{
    /* Only the part from the position on is staged, and only what is packed there is written back. */
    int room = bytes - *position, needed = room, used = 0;
    if (!accc_needs_staging(packed) && !stage_is_needed(source, type))
        return PMPI_Pack(source, count, type, packed, bytes, position, comm);
    PMPI_Pack_size(count, type, comm, &needed);
    needed = needed < room ? needed : room;
    struct stage from = stage_open(__func__, STAGE_SEND, source, count, type);
    struct stage to = stage_open(__func__, STAGE_BOTH, (char *)packed + *position, needed, MPI_BYTE);
    int result = PMPI_Pack(from.buffer, count, type, to.buffer, needed, &used, comm);
    *position += used;
    stage_close(&from);
    return stage_finish(&to, NULL, result);
}

MPI_WRAPPER int MPI_Unpack(const void *packed, int bytes, int *position, void *target, int count, MPI_Datatype type,
                           MPI_Comm comm)
{
    int room = bytes - *position, needed = room, used = 0;
    if (!accc_needs_staging(packed) && !stage_is_needed(target, type))
        return PMPI_Unpack(packed, bytes, position, target, count, type, comm);
    PMPI_Pack_size(count, type, comm, &needed);
    needed = needed < room ? needed : room;
    struct stage from = stage_open(__func__, STAGE_SEND, (const char *)packed + *position, needed, MPI_BYTE);
    struct stage to = stage_open(__func__, STAGE_RECEIVE, target, count, type);
    int result = PMPI_Unpack(from.buffer, needed, &used, to.buffer, count, type, comm);
    *position += used;
    stage_close(&from);
    return stage_finish(&to, NULL, result);
}

MPI_WRAPPER int MPI_Reduce_local(const void *source, void *target, int count, MPI_Datatype type, MPI_Op op)
{
    struct stage from = stage_open(__func__, STAGE_SEND, source, count, type);
    struct stage to = stage_open(__func__, STAGE_BOTH, target, count, type);
    int result = PMPI_Reduce_local(from.buffer, to.buffer, count, type, op);
    stage_close(&from);
    return stage_finish(&to, NULL, result);
}

/* The buffer for MPI_Bsend. Only MPI uses its contents, so ordinary memory can replace it with no copying. */
static struct {
    void *given, *used;
} attached;

MPI_WRAPPER int MPI_Buffer_attach(void *buffer, int bytes)
{
    if (bytes <= 0 || attached.used || !accc_needs_staging(buffer))
        return PMPI_Buffer_attach(buffer, bytes);
    attached.given = buffer;
    attached.used = stage_allocate((size_t)bytes);
    return PMPI_Buffer_attach(attached.used, bytes);
}

MPI_WRAPPER int MPI_Buffer_detach(void *address, int *bytes)
{
    int result = PMPI_Buffer_detach(address, bytes);
    if (result == MPI_SUCCESS && attached.used) {
        if (*(void **)address == attached.used)
            *(void **)address = attached.given;
        stage_free(attached.used);
        attached.used = NULL;
    }
    return result;
}

/* ---- Files ---- */

/* A read may stop early at the end of the file. Its stage starts as a copy of the buffer, so the unread part keeps its
 * value. */
#define FILE_ACCESS(name, use, ...)                                                                             \
    MPI_WRAPPER int name(MPI_File file, PLACE_PARAMETER __VA_ARGS__ void *buffer, int count, MPI_Datatype type, \
                         MPI_Status *status)                                                                    \
    {                                                                                                           \
        struct stage stage = stage_open(__func__, use, buffer, count, type);                                    \
        return stage_finish(&stage, NULL, P##name(file, PLACE_ARGUMENT stage.buffer, count, type, status));     \
    }
#define REQUESTED_FILE_ACCESS(name, use, ...)                                                                   \
    MPI_WRAPPER int name(MPI_File file, PLACE_PARAMETER __VA_ARGS__ void *buffer, int count, MPI_Datatype type, \
                         MPI_Request *request)                                                                  \
    {                                                                                                           \
        struct stage stage = stage_open(__func__, use, buffer, count, type);                                    \
        return requests_add(REQUEST_COLLECTIVE, request, (struct stage){0}, stage,                              \
                            P##name(file, PLACE_ARGUMENT stage.buffer, count, type, request));                  \
    }
#define BLOCKING_FILE_ACCESSES(suffix)               \
    FILE_ACCESS(MPI_File_read##suffix, STAGE_BOTH, ) \
    FILE_ACCESS(MPI_File_write##suffix, STAGE_SEND, const)
#define FILE_ACCESSES(suffix)                                   \
    BLOCKING_FILE_ACCESSES(suffix)                              \
    REQUESTED_FILE_ACCESS(MPI_File_iread##suffix, STAGE_BOTH, ) \
    REQUESTED_FILE_ACCESS(MPI_File_iwrite##suffix, STAGE_SEND, const)

#ifdef MPI_MODE_RDONLY
#define PLACE_PARAMETER
#define PLACE_ARGUMENT
FILE_ACCESSES()
FILE_ACCESSES(_all)
FILE_ACCESSES(_shared)
BLOCKING_FILE_ACCESSES(_ordered)
#undef PLACE_PARAMETER
#undef PLACE_ARGUMENT

#define PLACE_PARAMETER MPI_Offset offset,
#define PLACE_ARGUMENT offset,
FILE_ACCESSES(_at)
FILE_ACCESSES(_at_all)
#endif
