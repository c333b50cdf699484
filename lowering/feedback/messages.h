/* The messages of -Minfo. They are gathered from the plan into a list, which is then printed as text or as JSON. */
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
    const char *target;   /* "multicore" or "opencl" if the message is about only that target */
    struct cost cost;     /* MESSAGE_INTENSITY */
    const char *parallel; /* a loop's verdict: "yes", "no" or "tested" */
    /* For a heading that names its target, the text to use if both targets have the same heading. Otherwise null. */
    const char *joint_text;
    size_t order;
};

typedef LIST(struct message *) message_list;

struct messages {
    struct plan *plan;
    const struct function *function;
    message_list list;
    bool merges_targets; /* say once what holds for both targets; JSON keeps a message for each */
    /* A cache of the effects of the host loop that was examined last. */
    const struct stmt *host_loop;
    struct effects host_loop_effects;
    /* A cache, for the function that was examined last, of the accesses that step through consecutive elements in a
     * parallel loop. */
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
/* Describes how each target runs the kernel. `purpose` is null, or text for the heading that says what the code is
 * for. */
void describe_schedules(struct messages *messages, const struct kernel *kernel, const char *purpose);
void describe_routine(struct messages *messages, const struct function *function);
/* Whether any requested target runs some part of the kernel on more than one thread or lane. */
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
