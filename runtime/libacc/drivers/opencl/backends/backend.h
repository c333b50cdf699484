/* A backend is the interface through which the driver allocates memory and sends commands to a device. There are two:
 * OpenCL itself, and CUDA's driver API. The rest of the driver, with its launch shapes, staging, programs and cache, is
 * written once on top of this table.
 *
 * Each `void *` is an object that only the backend understands. An operation that fails ends the process, unless its
 * comment says otherwise. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_BACKEND_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_BACKEND_H

#include "acc_prof.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct accc_site;
struct buffer;
struct kernel_object;
struct opencl_context;
struct opencl_device;
struct opencl_stream;
struct pinned;

/* A built program. */
struct binary {
    unsigned char *data; /* null for none; else released with free() */
    size_t bytes;
};

/* An address in device memory, with the buffer that contains it. */
struct place {
    uintptr_t address;
    const struct buffer *buffer; /* null if the program allocated the memory itself */
};

struct work_range {
    unsigned rank;
    const size_t *offsets; /* of the global ids, or null; always null if the device `has_narrow_ids` */
    const size_t *groups, *lanes;
};

struct backend {
    acc_device_api api;

    /* Sets the context's `handle` and `state`. */
    void (*start)(struct opencl_context *context);
    void (*stop)(struct opencl_context *context);
    /* Returns the reason why the context can no longer be used, or null if it can. This operation and the next two may
     * be null. */
    const char *(*find_loss)(const struct opencl_context *context);
    /* Frees any device memory that the backend can do without. Returns whether it freed any. */
    bool (*make_room)(const struct opencl_context *context);
    /* Makes the device current for the program's own calls of this interface on the calling thread. */
    void (*select)(const struct opencl_device *device);

    /* Allocates the buffer's `bytes`, and sets its `address` and `handle`. Returns false when memory has run out. */
    bool (*allocate)(const struct opencl_context *context, struct buffer *buffer);
    void (*release)(const struct opencl_context *context, const struct buffer *buffer);
    /* Whether these bytes lie in device memory that the program allocated itself. Null if the backend's commands cannot
     * use such memory. */
    bool (*is_programs_memory)(const struct opencl_context *context, uintptr_t address, size_t bytes);
    /* Whether the program got this host memory from the interface, as with cudaMallocHost. If so, this also waits for
     * the program's commands in the default stream, which may be using it. It is called only for devices with
     * `is_shared`. */
    bool (*claim_host_memory)(const struct opencl_context *context, const void *memory);
    /* Allocates `pinned->bytes` of page-locked host memory, and sets `memory` and `handle`. Returns false if the host
     * will not lock that much. */
    bool (*pin)(const struct opencl_context *context, struct pinned *pinned);
    void (*unpin)(const struct opencl_context *context, const struct pinned *pinned);

    /* Compiles OpenCL C and returns the program. If the compiler rejects the source, returns null and puts its messages
     * in *log. Unless `binary` is null, it gets the compiled binary too. */
    void *(*compile)(const struct opencl_context *context, const char *source, const char *options,
                     struct binary *binary, char **log);
    /* Makes a program from a binary. Returns null if the device rejects the binary. */
    void *(*load)(const struct opencl_context *context, struct binary binary, const char *options);
    void (*unload)(const struct opencl_context *context, void *program);
    /* Sets the kernel's `handle` and `lane_limit`. */
    void (*open_kernel)(const struct opencl_context *context, struct kernel_object *kernel, void *program,
                        const char *symbol);
    /* May be null. */
    void (*close_kernel)(const struct kernel_object *kernel);

    /* Sets the stream's `queue` and `state`. `device` is the context's device or one of its sub-devices. */
    void (*open_queue)(struct opencl_stream *stream, const struct opencl_device *device);
    void (*close_queue)(struct opencl_stream *stream);

    /* The remaining operations need the stream to be locked. `use_queue` checks a queue that the program supplies, and
     * makes the stream use it. The stream's own queue has finished by then. */
    void (*use_queue)(struct opencl_stream *stream, void *queue);
    /* These queue one command. `done`, unless null, gets an event for `await`. */
    void (*write)(struct opencl_stream *stream, struct place to, const void *from, size_t bytes, void **done);
    void (*read)(struct opencl_stream *stream, void *to, struct place from, size_t bytes, void **done);
    /* The ranges do not overlap. */
    void (*copy)(struct opencl_stream *stream, struct place to, struct place from, size_t bytes);
    void (*zero)(struct opencl_stream *stream, struct place to, size_t bytes);
    /* `timer`, unless null, gets an object for `take_length`. */
    void (*launch)(struct opencl_stream *stream, struct kernel_object *kernel, struct work_range range, void **timer);
    /* Makes the device start the queued commands. The next `finish` waits for them, including any that the program has
     * put in the queue itself. */
    void (*flush)(struct opencl_stream *stream);
    void (*finish)(struct opencl_stream *stream);
    /* Whether an exposed stream has finished what came before its last flush. It does not wait. */
    bool (*is_done)(struct opencl_stream *stream);
    /* Waits for the event, and frees it. */
    void (*await)(struct opencl_stream *stream, void *done);

    /* How long a finished launch took, in nanoseconds; negative if that is not known. It frees the timer. */
    int64_t (*take_length)(const struct opencl_context *context, void *timer);
};

extern const struct backend opencl_backend, cuda_backend;

static inline struct place place_advance(struct place place, size_t bytes)
{
    return (struct place){place.address + bytes, place.buffer};
}

#endif
