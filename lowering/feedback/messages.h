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
    MESSAGE_INTENSITY
};

struct message {
    enum message_kind kind;
    const struct function *function;
    size_t offset, detail_offset;
    const char *text;
    const char *target;   /* "multicore" or "opencl" if it holds for one alone */
    struct cost cost;     /* MESSAGE_INTENSITY */
    const char *parallel; /* a loop's verdict: "yes", "no" or "tested" */
    size_t order;
};

struct messages {
    struct plan *plan;
    const struct function *function;
    LIST(struct message *) list;
    /* The effects of the host loop last asked about. */
    const struct stmt *host_loop;
    struct effects host_loop_effects;
};

/* Returns the message, for the caller to add to. */
struct message *messages_add(struct messages *messages, enum message_kind kind, size_t offset, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* data.c */
void describe_data(struct messages *messages, const struct construct *construct);
/* waits.c */
void describe_waits(struct messages *messages);
/* loops.c */
void describe_region(struct messages *messages, const struct region *region);
void describe_routine(struct messages *messages, const struct function *function);
void describe_intensity(struct messages *messages, const struct stmt *code);

/* "gang, vector": the levels that share a loop, in the words of the loop directive. */
const char *describe_levels(const struct loop_plan *loop);

#endif
