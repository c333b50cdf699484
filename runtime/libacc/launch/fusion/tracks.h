/* The dependences between the launches of a batch.
 *
 * A position x cuts each launch's iterations in three: those below x + left, those from x + right on, and a gap
 * between. The launches' skews, `left` and `right`, are chosen so that nothing left of a cut depends on anything that
 * is not, and likewise on the right. That holds for every x, because launches that share an array move through it at
 * one stride. A track records how far the launches so far have come in an array, so that the next need not be compared
 * with each of them.
 *
 * A row of a table of pointers is tracked by the address of its pointer. That is right while no two rows overlap, and
 * no row overlaps anything else that the batch reaches, which is tested. */
#ifndef LIBACC_LAUNCH_FUSION_TRACKS_H
#define LIBACC_LAUNCH_FUSION_TRACKS_H

#include "runtime/libacc/launch/fusion/tables.h"

enum { MOST_LAUNCHES = 256, MOST_TRACKS = 192 };

struct skew {
    long left, right; /* left <= right */
};

/* The reads, or the writes, of one array. */
struct track {
    long low, high; /* of all the addresses */
    long stride;    /* 0 if they do not move with the position */
    /* At position 0: the lowest address of what is not left of the cut, and the end of what is not right of it. */
    long lowest, highest;
    unsigned launch; /* the last to add to it */
    bool is_written, is_rows;
};

/* Starts zeroed. */
struct tracks {
    unsigned count;
    double position_bytes;             /* how many new bytes the arrays add up to, from one position to the next */
    bool writes_shared[MOST_LAUNCHES]; /* by launch: another touches an array that it writes */
    struct track items[MOST_TRACKS];
    struct tables tables;
    bool has_failed; /* a table did not pass its tests */
};

/* Returns how many tables the launches used. */
unsigned tracks_clear(struct tracks *tracks);

/* The least skew that keeps a launch behind all that it depends on. Fails if there is none. */
bool tracks_place(const struct tracks *tracks, const struct reach *reach, struct skew *skew);
/* How many of the bytes that each iteration adds are in arrays that have tracks already, as a fraction. */
double tracks_shared_fraction(const struct tracks *tracks, const struct reach *reach);
/* Fails if there is no room, if rows overlap, or if what the launch's values were loaded from may change. The tracks
 * are then good only to be cleared. */
bool tracks_add(struct tracks *tracks, unsigned launch, const struct reach *reach, struct skew skew);

/* Whether the launches may write those addresses or, with `counts_reads`, touch them. */
bool tracks_meet(const struct tracks *tracks, long low, long high, bool counts_reads);

#endif
