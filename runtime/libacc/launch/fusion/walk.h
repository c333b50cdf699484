/* Runs the launches of a batch together, in slices.
 *
 * Each thread takes the positions between two cuts (see tracks.h), so it needs no other thread's results. It walks
 * through them in steps. At each step it runs a slice of every launch, while that data is in its cache. When all
 * threads have finished, a second pass fills the gaps at the cuts in the same way.
 *
 * In this picture each digit is an iteration, marked with the thread that runs it, and the dots are the gaps:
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
    const struct accc_fusion *fusion; /* null if the launch is not sliced */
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
    long positions; /* how many the threads divide among them; each must get at least `widest_gap` */
    long widest_gap;
    long step;
    long bytes; /* of all the data */
    unsigned long scratch_bytes;
};

/* Runs the launches. The slices depend only on `walk`, never on timing, so reductions always add in the same order. */
void walk_run(struct pool *part, const struct walk *walk);

#endif
