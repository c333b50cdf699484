// Snapshots pass through two staging buffers in turn, each with a transfer queue of its own. So the host always works
// on one buffer while the device has the other, and the time steps between two snapshots, in its queues:
//
//     device   steps, copy to A | steps, copy to B | steps, copy to A |
//     host                      | compress A       | compress B       | compress A
#include "snapshots.h"

#include "device.h"
#include "memory.h"
#include "progress.h"

#include <stdlib.h>
#include <string.h>

static size_t snapshot_size(const struct snapshots *snapshots)
{
    return (size_t)snapshots->nx * snapshots->nz;
}

struct snapshots snapshots_create(const struct grid *model, int capacity, double tolerance)
{
    struct snapshots snapshots = {.nx = model->nx, .nz = model->nz, .tolerance = tolerance};
    if (tolerance > 0)
        snapshots.compressed = memory_allocate(capacity, sizeof *snapshots.compressed, "the snapshots");
    else
        snapshots.plain = memory_allocate(capacity, grid_size(model) * sizeof *snapshots.plain,
                                          "the snapshots, which --zfp shrinks and --wavefield backward avoids");
    for (int i = 0; i < 2; i++)
        snapshots.staging[i] = device_allocate(grid_size(model), "a snapshot");
    return snapshots;
}

void snapshots_free(struct snapshots *snapshots)
{
    for (int i = 0; i < 2; i++)
        device_free(snapshots->staging[i], snapshot_size(snapshots));
    free(snapshots->plain);
    free(snapshots->compressed);
}

// Empties the staging buffer of the oldest snapshot that is still in one.
static void store_oldest(struct snapshots *snapshots)
{
    const int index = snapshots->stored_count++;
    const size_t size = snapshot_size(snapshots);
    const float *buffer = snapshots->staging[index % 2];
#pragma acc wait(QUEUE_TRANSFER + index % 2)
    if (snapshots->plain) {
        memcpy(&snapshots->plain[index * size], buffer, size * sizeof *buffer);
        return;
    }
    double start = progress_clock();
    snapshots->compressed[index] = codec_compress(buffer, snapshots->nx, snapshots->nz, snapshots->tolerance);
    snapshots->codec_seconds += progress_clock() - start;
    snapshots->plain_bytes += (double)(size * sizeof *buffer);
    snapshots->compressed_bytes += (double)snapshots->compressed[index].size;
}

static void fetch(struct snapshots *snapshots, int index, float *buffer)
{
    const size_t size = snapshot_size(snapshots);
    if (snapshots->plain) {
        memcpy(buffer, &snapshots->plain[index * size], size * sizeof *buffer);
        return;
    }
    double start = progress_clock();
    codec_expand(&snapshots->compressed[index], buffer, snapshots->nx, snapshots->nz);
    snapshots->codec_seconds += progress_clock() - start;
    free(snapshots->compressed[index].bytes);
}

void snapshots_push(struct snapshots *snapshots, struct view field)
{
    const int index = snapshots->count++, nx = snapshots->nx, nz = snapshots->nz;
    const long origin = field.origin, stride = field.stride;
    const float *restrict values = field.array;
    float *restrict buffer = snapshots->staging[index % 2];

#pragma acc parallel loop collapse(2) present(values[0 : field.size], buffer[0 : (long)nx * nz]) async(QUEUE_COMPUTE)
#pragma omp parallel for
    for (int x = 0; x < nx; x++) {
#pragma omp simd
        for (int z = 0; z < nz; z++)
            buffer[(long)x * nz + z] = values[origin + x * stride + z];
    }
#pragma acc update self(buffer[0 : (long)nx * nz]) wait(QUEUE_COMPUTE) async(QUEUE_TRANSFER + index % 2)

    if (index > 0)
        store_oldest(snapshots);
}

struct view snapshots_pop(struct snapshots *snapshots)
{
    if (snapshots->stored_count < snapshots->count)
        store_oldest(snapshots);
    const int index = snapshots->stored_count = --snapshots->count;
    const size_t size = snapshot_size(snapshots);
    float *buffer = snapshots->staging[index % 2];

    // The other buffer is free once the work queued so far is done. The last call said the same of this one.
#pragma acc wait(QUEUE_COMPUTE) async(QUEUE_TRANSFER + (index + 1) % 2)
#pragma acc wait(QUEUE_TRANSFER + index % 2)
    fetch(snapshots, index, buffer);
#pragma acc update device(buffer[0 : size]) async(QUEUE_TRANSFER + index % 2)
#pragma acc wait(QUEUE_TRANSFER + index % 2) async(QUEUE_COMPUTE)
    return (struct view){.array = buffer, .size = size, .stride = snapshots->nz};
}
