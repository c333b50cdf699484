/* Only the bytes that a message names are written back. The gaps of a datatype may belong to another message, or to a
 * kernel that is running. */
#include "stage.h"

#include "../shims.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

void *stage_allocate(size_t bytes)
{
    void *memory = accc_stage_allocate(bytes);
    if (!memory) {
        (void)fprintf(stderr, "libacc: error: no host memory is left to stage %zu bytes for MPI\n", bytes);
        PMPI_Abort(MPI_COMM_WORLD, 1);
    }
    return memory;
}

void stage_free(void *memory)
{
    accc_stage_free(memory);
}

static bool is_predefined(MPI_Datatype type)
{
    int integers, addresses, types, combiner;
    PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    return combiner == MPI_COMBINER_NAMED;
}

static bool needs_stage(enum stage_use use, const void *buffer, MPI_Datatype type)
{
    return use != STAGE_UNUSED && buffer != MPI_IN_PLACE && type != MPI_DATATYPE_NULL && accc_needs_staging(buffer);
}

struct stage stage_open(const char *routine, enum stage_use use, const void *buffer, MPI_Count count, MPI_Datatype type)
{
    struct stage stage = {.buffer = (void *)buffer, .routine = routine, .use = use, .count = count, .type = type};
    if (count <= 0 || !needs_stage(use, buffer, type))
        return stage;
    MPI_Count lower, stride, first, span;
    PMPI_Type_get_extent_x(type, &lower, &stride);
    PMPI_Type_get_true_extent_x(type, &first, &span);
    if (span <= 0)
        return stage;
    first += stride < 0 ? (count - 1) * stride : 0;
    stage.bytes = (size_t)(span + (count - 1) * (stride < 0 ? -stride : stride));
    stage.original = (char *)buffer + first;
    stage.copy = stage_allocate(stage.bytes);
    stage.buffer = stage.copy - first;
    /* The program may free its datatype before a request completes. */
    if (!is_predefined(type))
        PMPI_Type_dup(type, &stage.type);
    stage_fill(&stage);
    return stage;
}

struct stage stage_open_blocks(const char *routine, enum stage_use use, const void *buffer, int blocks,
                               const int *counts, const int *displacements, MPI_Datatype type)
{
    MPI_Datatype whole;
    if (!needs_stage(use, buffer, type) ||
        PMPI_Type_indexed(blocks, counts, displacements, type, &whole) != MPI_SUCCESS)
        return (struct stage){.buffer = (void *)buffer};
    PMPI_Type_commit(&whole);
    struct stage stage = stage_open(routine, use, buffer, 1, whole);
    PMPI_Type_free(&whole);
    return stage;
}

void stage_fill(const struct stage *stage)
{
    if (stage->copy && (stage->use & STAGE_SEND))
        accc_stage_read(stage->routine, stage->copy, stage->original, stage->bytes);
}

/* MPI itself marks the bytes, by scattering a message of ones as it would the real one. */
static char *mark_received(const struct stage *stage, MPI_Count received)
{
    MPI_Count size;
    PMPI_Type_size_x(stage->type, &size);
    if (size * stage->count > INT_MAX) {
        (void)fprintf(stderr, "%s: error: device memory with gaps in its datatype can receive at most 2 GiB\n",
                      stage->routine);
        PMPI_Abort(MPI_COMM_WORLD, 1);
    }
    int position = 0, packed_bytes = (int)(size * stage->count);
    char *mask = stage_allocate(stage->bytes), *packed = stage_allocate((size_t)packed_bytes);
    memset(packed, 1, (size_t)received);
    PMPI_Unpack(packed, packed_bytes, &position, mask + ((char *)stage->buffer - stage->copy), (int)stage->count,
                stage->type, MPI_COMM_SELF);
    stage_free(packed);
    return mask;
}

void stage_deliver(const struct stage *stage, const MPI_Status *status)
{
    if (!stage->copy || !(stage->use & STAGE_RECEIVE))
        return;
    MPI_Count size, received;
    int is_cancelled = 0;
    PMPI_Type_size_x(stage->type, &size);
    size *= stage->count;
    if (status) {
        PMPI_Test_cancelled(status, &is_cancelled);
        PMPI_Get_elements_x(status, MPI_BYTE, &received);
    }
    if (!status || received > size)
        received = size;
    if (is_cancelled || received <= 0)
        return;

    if ((size_t)size == stage->bytes && (received == size || is_predefined(stage->type))) {
        accc_stage_write(stage->routine, stage->original, stage->copy, (size_t)received, NULL);
        return;
    }
    char *mask = mark_received(stage, received);
    accc_stage_write(stage->routine, stage->original, stage->copy, stage->bytes, mask);
    stage_free(mask);
}

void stage_close(struct stage *stage)
{
    if (!stage->copy)
        return;
    if (!is_predefined(stage->type))
        PMPI_Type_free(&stage->type);
    stage_free(stage->copy);
    stage->copy = NULL;
}

int stage_finish(struct stage *stage, const MPI_Status *status, int result)
{
    if (result == MPI_SUCCESS)
        stage_deliver(stage, status);
    stage_close(stage);
    return result;
}
