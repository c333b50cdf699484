/* The usable OpenCL devices of every platform, and what the driver needs to know of each. */
#ifndef LIBACC_DRIVERS_OPENCL_DEVICES_H
#define LIBACC_DRIVERS_OPENCL_DEVICES_H

#include "runtime/libacc/drivers/driver.h"
#include "runtime/libacc/drivers/opencl/loader.h"
#include "runtime/libacc/drivers/opencl/work/shape.h"

/* The `handle` of a device_description. */
struct opencl_device {
    cl_platform_id platform;
    cl_device_id id;
    const char *name, *vendor, *driver, *platform_version;
    acc_device_t vendor_type;
    size_t memory_bytes;
    size_t argument_bytes; /* the most that one kernel's arguments may take */
    struct shape_limits limits;

    const char *language; /* the value of -cl-std */
    bool has_generic_pointers;
    bool has_ptx;
    unsigned generation;   /* with that, the major number of its compute capability */
    bool has_exact_divide; /* correctly rounded float division and square root */
    bool has_own_cache;    /* of built programs, which is faster than asking it for a binary */
    bool has_own_memory;   /* across a bus, so that transfers gain from pinned memory */
    bool has_narrow_ids;   /* get_global_id, with its offset, has only 32 bits */
    bool keeps_parts;      /* its threads still use a sub-device after its queues have gone, so none may be released */
    bool is_simulator;     /* it checks each access against the bounds of a buffer */
};

/* The driver's `discover` and `refusals`. */
size_t devices_discover(const struct device_description **devices, const char **reason);
size_t devices_refusals(const char *const **refusals);

#endif
