/* Copies buffers to and from their stages. Only the bytes that a message really covers are written back, since the gaps
 * in a datatype may belong to another message, or to a kernel that is running. */
#include "stage.h"

#include "../shims.h"

#include <limits.h>
#include <stdint.h>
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

/* Whether any displacement in a datatype, counted from `base`, is the address of device or managed memory. */
static bool names_staged_memory(const char *base, MPI_Datatype type)
{
    int integer_count, address_count, type_count, combiner;
    PMPI_Type_get_envelope(type, &integer_count, &address_count, &type_count, &combiner);
    if (combiner == MPI_COMBINER_NAMED)
        return false;
    int *integers = stage_allocate((size_t)integer_count * sizeof *integers);
    MPI_Aint *addresses = stage_allocate((size_t)address_count * sizeof *addresses);
    MPI_Datatype *types = stage_allocate((size_t)type_count * sizeof(MPI_Datatype));
    PMPI_Type_get_contents(type, integer_count, address_count, type_count, integers, addresses, types);
    bool is_named = false;
    for (int i = 0; i < address_count && !is_named; i++)
        is_named = accc_needs_staging((const void *)((uintptr_t)base + (uintptr_t)addresses[i]));
    for (int i = 0; i < type_count; i++) {
        is_named = is_named || names_staged_memory(base, types[i]);
        if (!is_predefined(types[i]))
            PMPI_Type_free(&types[i]);
    }
    stage_free(types);
    stage_free(addresses);
    stage_free(integers);
    return is_named;
}

/* A datatype that joins several objects has displacements from MPI_BOTTOM or from one of the objects, so testing
 * `buffer` is not enough. */
bool stage_is_needed(const void *buffer, MPI_Datatype type)
{
    if (buffer == MPI_IN_PLACE || type == MPI_DATATYPE_NULL)
        return false;
    if (buffer == MPI_BOTTOM)
        return names_staged_memory(buffer, type);
    if (accc_needs_staging(buffer))
        return true;
    if (is_predefined(type))
        return false;
    MPI_Count first, span;
    PMPI_Type_get_true_extent_x(type, &first, &span);
    const char *start = (const char *)buffer + first;
    return span > 0 && (accc_needs_staging(start) || accc_needs_staging(start + span - 1));
}

/* Open MPI, MPICH and their derivatives have this function, in the versions that can support CUDA. */
extern int query_cuda_support(void) __asm__("MPIX_Query_cuda_support") __attribute__((weak));

enum stage_use stage_unless_direct(enum stage_use use, const void *buffer)
{
    return use != STAGE_BOTH && query_cuda_support && accc_is_cuda_memory(buffer) && query_cuda_support() ? STAGE_UNUSED
                                                                                                          : use;
}

static bool needs_stage(enum stage_use use, const void *buffer, MPI_Datatype type)
{
    return use != STAGE_UNUSED && stage_is_needed(buffer, type);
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
    stage.original = (char *)((uintptr_t)buffer + (uintptr_t)first);
    const char *last = stage.original + stage.bytes - 1;
    if (!is_predefined(type) &&
        (!accc_needs_staging(stage.original) || accc_is_managed(stage.original) != accc_is_managed(last)))
        accc_shim_fail(routine, "this datatype joins device or managed memory with other memory; send the parts "
                                "separately, or pack them with MPI_Pack");
    stage.copy = stage_allocate(stage.bytes);
    stage.buffer = (void *)((uintptr_t)stage.copy - (uintptr_t)first);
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

/* A part with no elements may have no datatype. */
struct stage stage_open_mixed(const char *routine, enum stage_use use, const void *buffer, int blocks,
                              const int *counts, const int *places, const MPI_Aint *wide_places,
                              const MPI_Datatype *types)
{
    struct stage stage = {.buffer = (void *)buffer};
    if (buffer == MPI_IN_PLACE || (buffer != MPI_BOTTOM && !accc_needs_staging(buffer)))
        return stage;
    MPI_Aint *starts = stage_allocate((size_t)blocks * sizeof *starts);
    MPI_Datatype whole, *parts = stage_allocate((size_t)blocks * sizeof(MPI_Datatype));
    for (int i = 0; i < blocks; i++) {
        starts[i] = places ? places[i] : wide_places[i];
        parts[i] = counts[i] ? types[i] : MPI_BYTE;
    }
    if (PMPI_Type_create_struct(blocks, counts, starts, parts, &whole) == MPI_SUCCESS) {
        PMPI_Type_commit(&whole);
        stage = stage_open(routine, use, buffer, 1, whole);
        PMPI_Type_free(&whole);
    }
    stage_free(parts);
    stage_free(starts);
    return stage;
}

void stage_fill(const struct stage *stage)
{
    if (stage->copy && (stage->use & STAGE_SEND))
        accc_stage_read(stage->routine, stage->copy, stage->original, stage->bytes);
}

/* Returns a mask of the bytes that were received. MPI itself computes it, by unpacking a message of ones with the same
 * datatype. */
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
