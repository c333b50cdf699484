/* Learns each kernel's class (its tenths on the device) for ACC_SPLIT=auto.
 *
 * Kernels that share data form a group with one class, since placing them differently would move that data back and
 * forth. A group's class is the one under which its recent launches, and the host's copies of its data, would have
 * taken least time. The class changes only once the time that would have been saved exceeds the cost of moving the
 * data.
 *
 * What has not been measured is guessed optimistically, so a class is tried if and only if it could pay. Times are in
 * nanoseconds. */
#ifndef EXTENSIONS_SPLIT_WORK_LEARNING_H
#define EXTENSIONS_SPLIT_WORK_LEARNING_H

#include "runtime/extensions/split/memory/turn.h"
#include "runtime/extensions/split/settings.h"

/* What is known of one kernel's launches of about one size. It lasts as long as the process. */
struct history;
struct history *learning_find(const struct accc_kernel *kernel, double work);
/* The current class of the kernel's group. */
int learning_tenths(struct history *history);

struct launch_facts {
    struct history *history;
    unsigned freedom;
    double work;
    bool knows_work; /* `work` is in operations; otherwise it only counts iterations */
    double bytes;    /* that the launch may touch */
    bool is_gpu;
};

struct verdict {
    int tenths;
    bool wants_device_time;
    bool is_trifle; /* it belongs on the pool, and is so short that placing it is a large overhead */
};

/* Chooses the class for a launch that is about to run with these uses of replicas. */
struct verdict learning_advise(const struct launch_facts *facts, const struct use *uses, size_t count);
void learning_join(struct replica *replica, void *history);

struct outcome {
    int advised;           /* the class under which it ran, or -1 */
    double device_share;   /* of the iterations */
    int64_t pool_time;     /* 0 if unknown, and so is device_time */
    int64_t device_time;   /* from the start of the slices */
    bool device_was_ahead; /* the device's slice may have ended well before device_time */
    struct traffic traffic;
};
void learning_report(const struct launch_facts *facts, const struct outcome *outcome);

/* Counts further launches like this one, which will take the shortcut and so not be reported. */
void learning_add_launches(const struct launch_facts *facts, unsigned count);

/* The program has copied some of the replica to or from the host. */
void learning_note_host_copy(struct replica *replica, size_t bytes);
void learning_note_bus(size_t bytes, int64_t time);

#endif
