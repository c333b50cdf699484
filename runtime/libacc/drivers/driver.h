/* The interface that each kind of device implements: a table of operations, called its driver. The present table,
 * reference counts, attachment and queues are written once, on top of this table.
 *
 * Work goes to a device through streams. A stream runs its operations in order, and different streams may overlap. Each
 * async queue has a stream, fed by that queue's thread, and there is one more for synchronous work. An operation may
 * return before the device has done it. Only `finish` guarantees that it is done, and until then the caller keeps the
 * host memory of each copy valid. Only one thread at a time uses a stream, though any thread may call `finish` on it.
 * All other operations may be called from several threads at once.
 *
 * Device addresses support ordinary pointer arithmetic. An operation that fails ends the process through error_fatal,
 * unless its comment says otherwise. */
#ifndef LIBACC_DRIVERS_DRIVER_H
#define LIBACC_DRIVERS_DRIVER_H

#include "acc_prof.h"
#include "accc_abi.h"
#include "openacc.h"
#include "runtime/libacc/drivers/partition.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Drivers cast these to and from types of their own. */
struct device_context;
struct device_stream;

/* Describes a device, whether or not it has started. The struct and its strings last as long as the process, except
 * that those of a sub-device (a "part") last until it is released. */
struct device_description {
    const char *name, *vendor, *driver;
    const char *platform;                          /* the version of the platform that the driver belongs to, or null */
    acc_device_t type;                             /* host, multicore or opencl */
    unsigned target;                               /* the ACCC_TARGET whose code it runs */
    bool shares_memory;                            /* with the host */
    struct pool *pool;                             /* the pool of a multicore sub-device; else null */
    size_t memory_bytes, cache_bytes, local_bytes; /* the last two are 0 if unknown */
    acc_device_t vendor_type;                      /* acc_device_nvidia, acc_device_radeon or acc_device_none */
    /* True for any accelerator, that is, anything but the host's own cores. */
    bool is_gpu;
    /* How many work-items it takes to keep the device busy. It is 0 if work-items should not share the loops inside a
     * nest on this device. */
    size_t resident_lanes;
    bool has_warps;
    /* The size of the largest allocation, if the driver limits that to less than the device's memory; else 0.
     * `limit_advice` is appended to the error message about that limit. */
    size_t allocation_limit;
    const char *limit_advice;

    acc_device_api api; /* the vendor's interface that the driver's `handles` belong to */
    /* The program calls the vendor's interface itself, and its calls may wait for any of the device's streams. */
    bool is_shared;
    bool is_programs_choice; /* the program had made it that interface's current device when libacc found it */
    void *handle;            /* for the driver's own use */
};

/* Where the device keeps a variable that the kernel's routines use. */
struct device_global {
    const char *symbol;
    const void *host;
    size_t bytes;
    void *address;
};

/* One launch of a kernel. A driver may use it only during the call of `launch`. */
struct device_launch {
    struct accc_kernel *kernel;
    /* A copy of the kernel's struct of arguments. In each struct accc_pointer, whatever the parameter's kind, `base` is
     * the address for the kernel to use, and `inside` identifies the allocation that `base` refers to. `base` itself
     * may lie outside that allocation, and `inside` may be one past its end. For a null pointer or an absent host
     * address, `inside` is in no allocation. Snapshot parameters have already been copied to device memory. */
    void *arguments;
    struct accc_shape shape;
    const struct device_global *globals; /* all that the kernel needs, however indirectly */
    size_t global_count;
    struct device *device;    /* whose present table the kernel's routines see; may be null */
    struct split_plan *split; /* the co-scheduling driver's plan, which that driver frees; or null */
    size_t bytes;             /* the size passed to launch_memory_take; 0 if it was allocated otherwise */
};

/* Finds a parameter's field in the struct of arguments. It works for every kind but ACCC_PARAMETER_VALUE. */
static inline struct accc_pointer *parameter_pointer(const struct accc_parameter *parameter, const void *arguments)
{
    return (struct accc_pointer *)((const char *)arguments + parameter->offset);
}

/* The kernel that an OpenCL device should run: the version that the shape names, if any. */
static inline struct accc_kernel *shape_kernel(const struct accc_shape *shape, const struct accc_kernel *kernel)
{
    return shape->version ? shape->version : (struct accc_kernel *)kernel;
}

/* The numbers of gangs, workers and vector lanes that a launch would get. */
struct launch_size {
    size_t gangs[3], workers, vector_length;
};

/* The timing of the kernels that a thread has launched while a tool was timing them. */
struct kernel_time {
    int64_t queued; /* when the first was queued, by clock_now; 0 if there was none */
    int64_t length; /* by the device's clock; negative if that is not known */
};

/* The objects of the vendor's own interface. Each may be null. */
struct device_handles {
    void *device, *context, *queue;
};

struct device_driver {
    const char *name;
    unsigned targets; /* of its devices */

    /* The driver finishes each operation before returning. Its streams hold no state, so several threads may use one at
     * once. */
    bool is_immediate;
    bool splits;           /* it may give a launch, or slices of one, to the thread pool */
    bool may_share_memory; /* it may keep mapped data in the host's own memory */

    /* Called once. Returns how many usable devices there are, GPUs first. If none, *reason says why. */
    size_t (*discover)(const struct device_description **devices, const char **reason);
    /* Called after `discover`: lists the reason why each device that was left out cannot be used. May be null. */
    size_t (*refusals)(const char *const **reasons);

    /* A device may start again after it stops. Its streams are closed first; `stop` frees what memory is left. */
    struct device_context *(*start)(const struct device_description *device);
    void (*stop)(struct device_context *context);
    /* The module is being unloaded, and its work has finished: drop what was built from it. May be null. */
    void (*forget)(struct device_context *context, const struct accc_module *module);

    /* `bytes` is at least 1, and the result is aligned to 64 bytes or more. Returns null when memory has run out. */
    void *(*allocate)(struct device_context *context, size_t bytes);
    /* Allocates "near" memory: host memory that kernels can reach directly. It is slow for kernels, but copies to and
     * from it need no command to the device. The first operation on it is always a `copy_in`. Returns null if none is
     * available. May be null. */
    void *(*allocate_near)(struct device_context *context, size_t bytes);
    /* `address` and `bytes` are those of an allocation that no unfinished operation uses. */
    void (*release)(struct device_context *context, void *address, size_t bytes);

    /* Tells the driver that `bytes` at `address`, in a new allocation, will be the device's copy of `host`. May be
     * null. */
    void (*adopt)(struct device_context *context, void *address, void *host, size_t bytes);

    struct device_stream *(*open_stream)(struct device_context *context);
    void (*close_stream)(struct device_stream *stream);
    void (*finish)(struct device_stream *stream);
    /* Makes sure that the device starts the work that it has been given, and that `finish` will also wait for the
     * commands that the program has put in the stream so far. Null if the driver is immediate. */
    void (*flush)(struct device_stream *stream);
    /* Whether an unfinished `copy_in` has yet to read the host's memory. If this is null, a synchronous directive waits
     * for all its operations except launches before it returns. */
    bool (*reads_host)(struct device_stream *stream);

    /* Each range has at least one byte, and may be any part of an allocation. `site` is for errors. */
    void (*zero)(struct device_stream *stream, const struct accc_site *site, void *to, size_t bytes);
    void (*copy_in)(struct device_stream *stream, const struct accc_site *site, void *to, const void *from,
                    size_t bytes);
    void (*copy_out)(struct device_stream *stream, const struct accc_site *site, void *to, const void *from,
                     size_t bytes);
    void (*copy_within)(struct device_stream *stream, const struct accc_site *site, void *to, const void *from,
                        size_t bytes);
    void (*launch)(struct device_stream *stream, const struct device_launch *launch);

    /* For profiling tools. `take_time` is called once the launches have finished, and may be null. */
    struct launch_size (*size)(const struct device_description *device, const struct accc_kernel *kernel,
                               const struct accc_shape *shape);
    struct kernel_time (*take_time)(void);

    /* This and the next four are for programs and tools that also use the vendor's interface, such as OpenCL or CUDA.
     * All are null in a driver that has no such interface. `context` and `stream` may be null. */
    struct device_handles (*handles)(const struct device_description *device, struct device_context *context,
                                     struct device_stream *stream);
    /* For a device with `is_shared`: makes it the current device for the thread's own calls of the vendor's interface.
     * The device need not have started. */
    void (*select)(const struct device_description *device);
    /* `expose` gives the program the vendor's queue behind a stream. `use_queue` replaces that queue with one of the
     * program's. */
    void *(*expose)(struct device_stream *stream, const struct accc_site *site);
    void (*use_queue)(struct device_stream *stream, const struct accc_site *site, void *queue);
    /* After `expose` or `use_queue`: whether libacc's operations on the stream have finished. It does not wait. */
    bool (*is_done)(struct device_stream *stream);

    /* Sub-devices. All four are null in a driver that has none. The device need not have started. */
    struct partition_offer (*offer)(const struct device_description *device);
    /* Divides the device. `parts` has room for as many parts as the device has units. Returns the number of parts, or 0
     * and a reason. */
    size_t (*divide)(const struct device_description *device, const struct partition *partition,
                     const struct device_description **parts, struct partition_text *reason);
    /* Frees a sub-device, which has stopped and has no parts or streams of its own. */
    void (*release_part)(const struct device_description *part);
    /* A stream of this context, whose work runs on one of its device's parts. */
    struct device_stream *(*open_stream_on)(struct device_context *context, const struct device_description *part);
};

/* The driver for devices that run the code of an ACCC_TARGET. */
const struct device_driver *drivers_find(unsigned target);
/* All the drivers, followed by a null pointer. */
extern const struct device_driver *const drivers[];

#endif
