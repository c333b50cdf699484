/* The usable OpenCL devices of every platform, and what the driver needs to know of each. */
#ifndef LIBACC_DRIVERS_OPENCL_DEVICES_H
#define LIBACC_DRIVERS_OPENCL_DEVICES_H

#include "runtime/libacc/drivers/driver.h"
#include "runtime/libacc/drivers/opencl/backends/backend.h"
#include "runtime/libacc/drivers/opencl/loader.h"
#include "runtime/libacc/drivers/opencl/work/shape.h"

/* The kind of OpenCL memory that is used for the device's data. */
enum addressing {
    ADDRESSING_NONE,
    ADDRESSING_BUFFERS, /* buffer objects, on devices where they never move and any kernel can reach them */
    ADDRESSING_SVM,
    ADDRESSING_USM,
};

/* What the driver knows of one device. The `handle` of its device_description points to this. */
struct opencl_device {
    cl_platform_id platform;
    cl_device_id id;
    const char *name, *vendor, *driver, *platform_version;
    acc_device_t vendor_type;
    size_t memory_bytes;
    size_t allocation_limit; /* CL_DEVICE_MAX_MEM_ALLOC_SIZE */
    size_t argument_bytes;   /* the most that one kernel's arguments may take */
    struct shape_limits limits;

    const struct backend *backend;
    int cuda_device;                    /* for CUDA's backend, its CUdevice */
    bool is_shared, is_programs_choice; /* as in struct device_description */
    enum addressing addressing;         /* for the OpenCL backend */

    const char *language; /* the value of -cl-std */
    bool has_generic_pointers;
    bool is_intel_gpu;     /* and runs under Intel's own driver */
    bool compiles_to_ptx;  /* its compiler is NVIDIA's, whose binaries CUDA can load */
    bool has_ptx;          /* its programs may contain inline PTX, NVIDIA's assembly language */
    unsigned generation;   /* with has_ptx, the major number of its compute capability */
    bool has_exact_divide; /* correctly rounded float division and square root */
    bool has_own_cache;    /* its driver caches built programs, which is faster than fetching their binaries */
    bool has_own_memory;   /* its memory is across a bus, so transfers gain from pinned memory */
    bool has_narrow_ids;   /* get_global_id, with its offset, has only 32 bits */
    /* Never release its sub-devices: the driver's threads use them even after their queues are gone. */
    bool keeps_parts;
    bool is_simulator; /* it checks each access against the bounds of a buffer */
};

/* The driver's `discover` and `refusals`. */
size_t devices_discover(const struct device_description **devices, const char **reason);
size_t devices_refusals(const char *const **refusals);

#endif
