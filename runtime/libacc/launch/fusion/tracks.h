/* Works out the dependences between the launches of a batch, so that they can be cut into slices safely.
 *
 * A "position" is an iteration number common to the whole batch. A cut at position x divides each launch's iterations
 * in three: those below x + left, those from x + right on, and a gap between the two. Each launch has its own `left`
 * and `right`, together called its skew. Skews are chosen so that iterations left of a cut depend only on iterations
 * left of it, and likewise on the right. One skew works for every x, because launches that share an array must move
 * through it with the same stride.
 *
 * A "track" sums up how the launches so far use one array. A new launch is compared with the tracks, instead of with
 * every earlier launch.
 *
 * A row of a table of pointers is tracked by the address of its pointer in the table. That is correct as long as rows
 * overlap neither each other nor anything else that the batch touches, which is tested (tables.h). */
#ifndef LIBACC_LAUNCH_FUSION_TRACKS_H
#define LIBACC_LAUNCH_FUSION_TRACKS_H

#include "runtime/libacc/launch/fusion/tables.h"

enum { MOST_LAUNCHES = 256, MOST_TRACKS = 192 };

struct skew {
    long left, right; /* left <= right */
};

/* The reads, or the writes, of one array. */
struct track {
    long low, high; /* bounds on all the addresses that are touched */
    long stride;    /* bytes per position; 0 if the addresses do not move */
    /* For a cut at position 0: `lowest` is the lowest address touched by iterations that are not left of the cut, and
     * `highest` is the end of the addresses touched by iterations that are not right of it. */
    long lowest, highest;
    unsigned launch; /* the last launch that added to the track */
    bool is_written, is_rows;
};

/* Starts zeroed. */
struct tracks {
    unsigned count;
    double position_bytes;             /* the new bytes, over all arrays, that each further position touches */
    bool writes_shared[MOST_LAUNCHES]; /* for each launch, whether another touches an array that it writes */
    struct track items[MOST_TRACKS];
    struct tables tables;
    bool has_failed; /* a table did not pass its tests */
};

/* Empties the tracks for the next batch. Returns how many tables of pointers the launches used. */
unsigned tracks_clear(struct tracks *tracks);

/* Finds the smallest skew that makes a launch run after everything that it depends on. Returns false if there is
 * none. */
bool tracks_place(const struct tracks *tracks, const struct reach *reach, struct skew *skew);
/* The fraction of each iteration's new bytes that lie in arrays which the batch already moves through. */
double tracks_shared_fraction(const struct tracks *tracks, const struct reach *reach);
/* Adds a launch to the tracks. Returns false if there is no room, if rows overlap, or if the batch may write to memory
 * that the launch's values were loaded from. After a failure the tracks must be cleared before another launch is
 * added. */
bool tracks_add(struct tracks *tracks, unsigned launch, const struct reach *reach, struct skew skew);

/* Whether the launches may write those addresses or, with `counts_reads`, touch them. */
bool tracks_meet(const struct tracks *tracks, long low, long high, bool counts_reads);

#endif
