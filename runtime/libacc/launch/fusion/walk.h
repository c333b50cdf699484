/* Runs launches that were held back, in slices.
 *
 * Each thread takes the positions between two cuts (see tracks.h), and so has no need of any other thread's results. It
 * walks through them in steps, and at each step runs a slice of every launch, while the data is in its cache. When all
 * have finished, the gaps at the cuts are filled in the same way.
 *
 *     last launch     0 0 0 . . . . 1 1 . . . . 2 2 2
 *                     0 0 0 0 . . 1 1 1 1 . . 2 2 2 2
 *     first launch    0 0 0 0 0 1 1 1 1 1 1 2 2 2 2 2
 */
#ifndef LIBACC_LAUNCH_FUSION_WALK_H
#define LIBACC_LAUNCH_FUSION_WALK_H

#include "runtime/libacc/launch/fusion/tracks.h"
#include "runtime/libacc/pool/kernels/kernel.h"

enum { MOST_ARGUMENT_BYTES = 2048 };

struct held_launch {
    const struct accc_kernel *kernel;
    const struct accc_fusion *fusion; /* null if it runs as a whole */
    const void *arguments;
    long iterations;
    struct skew skew;
    unsigned long partial_bytes;
    bool streams; /* its stores should bypass the cache */
};

struct walk {
    const struct held_launch *launches;
    unsigned count;
    unsigned threads;
    long positions; /* from 0, to be shared among the threads. Each must get at least `widest_gap` */
    long widest_gap;
    long step;
    long bytes; /* of all the data */
    unsigned long scratch_bytes;
};

/* The slices, and so the order in which reductions add, depend on nothing but the walk. */
void walk_run(struct pool *part, const struct walk *walk);

#endif
