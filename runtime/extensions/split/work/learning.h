/* ACC_SPLIT=auto. Kernels that share data form a group with one class, since any other placement would move that data
 * back and forth. A group's class is the one under which its recent launches, and the host's copies of its data, would
 * have taken least time. It changes once the time that would have been saved has paid for moving the data.
 *
 * What has not been measured is guessed on the hopeful side, so it is tried if it could pay, and only then. Times are
 * in nanoseconds. */
#ifndef EXTENSIONS_SPLIT_WORK_LEARNING_H
#define EXTENSIONS_SPLIT_WORK_LEARNING_H

#include "runtime/extensions/split/memory/turn.h"
#include "runtime/extensions/split/settings.h"

/* What is known of one kernel's launches of about one size. It lasts as long as the process. */
struct history;
struct history *learning_find(const struct accc_kernel *kernel, double work);
/* Its group's class. */
int learning_tenths(struct history *history);

struct launch_facts {
    struct history *history;
    unsigned freedom;
    double work;
    bool knows_work; /* in operations; else it only counts iterations */
    double bytes;    /* that it reaches */
    bool is_gpu;
};

struct verdict {
    int tenths;
    bool wants_device_time;
    bool is_trifle; /* it belongs on the pool, and is so short that placing it takes a good part of its time */
};

/* Before a launch, which uses these replicas. */
struct verdict learning_advise(const struct launch_facts *facts, const struct use *uses, size_t count);
void learning_join(struct replica *replica, void *history);

struct outcome {
    int advised;           /* the class under which it ran, or -1 */
    double device_share;   /* of the iterations */
    int64_t pool_time;     /* or 0 if unknown, as the next */
    int64_t device_time;   /* from the start of the slices */
    bool device_was_ahead; /* its slice ended at some time before that */
    struct traffic traffic;
};
void learning_report(const struct launch_facts *facts, const struct outcome *outcome);

/* Counts launches like this one that will not be reported. */
void learning_add_launches(const struct launch_facts *facts, unsigned count);

/* The program has copied some of the replica to or from the host. */
void learning_note_host_copy(struct replica *replica, size_t bytes);
void learning_note_bus(size_t bytes, int64_t time);

#endif
