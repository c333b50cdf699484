// A stack of past wavefields in host memory. The host stores and compresses them while the device carries on.
#pragma once

#include "codec.h"
#include "wave.h"

struct snapshots {
    int nx, nz;
    double tolerance; // relative to each snapshot's peak, or 0 for no compression
    int count;        // pushed and not yet popped
    int stored_count; // of those, how many have left their staging buffers
    float *staging[2];
    float *plain;                                        // without compression, the snapshots end to end
    struct compressed *compressed;                       // with it
    double plain_bytes, compressed_bytes, codec_seconds; // totals over all shots
};

struct snapshots snapshots_create(const struct grid *model, int capacity, double tolerance);
void snapshots_free(struct snapshots *snapshots);

// Saves the field as it will be when the work now on QUEUE_COMPUTE is done.
void snapshots_push(struct snapshots *snapshots, struct view field);

// The result is for work that goes on QUEUE_COMPUTE before the next call. Pop all before pushing again.
struct view snapshots_pop(struct snapshots *snapshots);
