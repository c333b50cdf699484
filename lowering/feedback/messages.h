/* The facts that -Minfo reports, gathered from the plan before either layout prints them. */
#ifndef LOWERING_FEEDBACK_MESSAGES_H
#define LOWERING_FEEDBACK_MESSAGES_H

#include "lowering/analysis/cost.h"
#include "lowering/plan.h"

enum message_kind {
    MESSAGE_DATA,
    MESSAGE_LOOP,
    MESSAGE_KERNEL,
    MESSAGE_SCHEDULE, /* of the loop at `detail_offset`, under the kernel at `offset` */
    MESSAGE_DETAIL,   /* more about that loop */
    MESSAGE_ROUTINE,
    MESSAGE_HINT,
    MESSAGE_INTENSITY,
    MESSAGE_SPLIT /* JSON counts it among the messages about kernels */
};

struct message {
    enum message_kind kind;
    const struct function *function;
    size_t offset, detail_offset;
    const char *text;
    const char *target;   /* "multicore" or "opencl" if it holds for one alone */
    struct cost cost;     /* MESSAGE_INTENSITY */
    const char *parallel; /* a loop's verdict: "yes", "no" or "tested" */
    /* Null unless it is a heading that names its target: the words for when both targets have the same heading. */
    const char *joint_text;
    size_t order;
};

typedef LIST(struct message *) message_list;

struct messages {
    struct plan *plan;
    const struct function *function;
    message_list list;
    bool merges_targets; /* what holds for both targets is said once. JSON keeps a message for each */
    /* The effects of the host loop last asked about. */
    const struct stmt *host_loop;
    struct effects host_loop_effects;
    /* In the function last asked about, the accesses that step through neighbouring elements in a parallel loop. */
    const struct function *surveyed;
    expr_list contiguous;
};

/* Returns the message, for the caller to add to. */
struct message *messages_add(struct messages *messages, enum message_kind kind, size_t offset, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* data.c */
void describe_data(struct messages *messages, const struct construct *construct);
/* waits.c */
void describe_waits(struct messages *messages);
/* hints.c */
void hint_at_repeats(struct messages *messages, const struct construct *construct);
void hint_at_one_thread(struct messages *messages, const struct region *region);
/* Null, or advice for a loop whose lanes would gain from another layout of an array. */
const char *hint_at_layout(struct messages *messages, const struct stmt *loop);
/* schedules.c */
/* How each target runs it. `purpose` is null, or words for its heading that say what the code is for. */
void describe_schedules(struct messages *messages, const struct kernel *kernel, const char *purpose);
void describe_routine(struct messages *messages, const struct function *function);
/* Whether some target that was asked for runs any part of it on more than one thread or lane. */
bool kernel_is_parallel(const struct plan *plan, const struct kernel *kernel);
/* targets.c */
bool target_is_reported(const struct plan *plan, enum device_kind device);
const char *target_name(enum device_kind device);
/* Adds "Generating TARGET code", and then the `ending`. */
void messages_add_heading(struct messages *messages, size_t offset, enum device_kind device, const char *ending);
/* The messages from `first` on describe the same code on each target. In the text, this makes them one listing. */
void messages_merge_targets(struct messages *messages, size_t first);
/* loops.c */
void describe_region(struct messages *messages, const struct region *region);
void describe_splitting(struct messages *messages, const struct region *region);
void describe_intensity(struct messages *messages, const struct stmt *code);

/* "gang, vector": the levels that share a loop, in the words of the loop directive. */
const char *describe_levels(const struct loop_plan *loop);

#endif
