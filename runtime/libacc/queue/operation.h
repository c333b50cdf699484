/* An operation is one step of a device's work, such as a copy or a launch. Async code puts it in a queue's packet, and
 * synchronous code issues it at once. "Issuing" hands the operation to the driver's stream. "Retiring" cleans up after
 * it, such as by freeing memory, once the stream has finished it. */
#ifndef LIBACC_QUEUE_OPERATION_H
#define LIBACC_QUEUE_OPERATION_H

#include "runtime/libacc/base/floating.h"
#include "runtime/libacc/drivers/driver.h"

#include <stdint.h>

struct device;
struct queue;

/* A place in a queue. It is reached when all that was queued before it has finished. */
struct queue_mark {
    struct queue *queue;
    uint64_t position;
};

enum operation_kind {
    OPERATION_LAUNCH,
    OPERATION_ZERO,
    OPERATION_COPY_IN,
    OPERATION_COPY_IN_OWNED, /* `from` is freed afterwards */
    OPERATION_COPY_OUT,
    OPERATION_COPY_WITHIN,
    OPERATION_RELEASE, /* frees the allocation at `to` */
    /* A queue's thread handles the rest itself. They never reach the driver's stream. */
    OPERATION_HOST,
    OPERATION_BARRIER,
    OPERATION_FLUSH, /* finish what came before, without waiting for what follows */
    OPERATION_STOP
};

struct operation {
    enum operation_kind kind;
    uint32_t payload_bytes; /* of `call` */
    const struct accc_site *site;
    struct profile_work *timed; /* null unless a tool times it, in which case it is retired before the next is issued */
    union {
        struct {
            void *to;
            const void *from;
            size_t bytes;
        };
        struct {
            struct device_launch *launch;   /* from launch_memory_take; given back once it is issued */
            struct floating_state floating; /* of the thread that queued it */
        };
        struct queue_mark barrier;
        bool covers_users; /* for a flush: also wait for the program's own commands in the stream */
        struct {
            void (*function)(const void *payload, size_t bytes);
            union {
                unsigned char payload[24];
                void *long_payload; /* a pointer to the payload, if that does not fit above */
            };
        } call;
    };
};

void operation_issue(struct device *device, struct device_stream *stream, const struct operation *operation);

bool operation_needs_retiring(const struct operation *operation);
void operation_retire(struct device *device, const struct operation *operation);

#endif
