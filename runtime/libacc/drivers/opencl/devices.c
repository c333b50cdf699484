/* Asks every OpenCL platform for its devices, drops those that cannot run accc's kernels, and orders the rest by likely
 * speed. */
#include "runtime/libacc/drivers/opencl/devices.h"
#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/opencl/program/spawn.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/sizes.h"
#include "runtime/libacc/drivers/opencl/backends/choice.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { VENDOR_NVIDIA = 0x10de, VENDOR_AMD = 0x1002, VENDOR_INTEL = 0x8086 };

static struct {
    struct device_description *items;
    size_t count, capacity;
    const char **refusals;
    size_t refusal_count, refusal_capacity;
    enum cuda_wish wish;
} found;

static void add_refusal(const char *text)
{
    found.refusals = memory_grow(found.refusals, found.refusal_count, &found.refusal_capacity, sizeof text);
    found.refusals[found.refusal_count++] = text;
}

/* ---- Queries. A failed query gives zero or an empty string, just as a missing feature does ---- */

static char *device_text(cl_device_id id, cl_device_info what)
{
    size_t bytes = 0;
    opencl.GetDeviceInfo(id, what, 0, NULL, &bytes);
    char *text = memory_allocate(bytes + 1, 1);
    opencl.GetDeviceInfo(id, what, bytes, text, NULL);
    return text;
}

static char *platform_text(cl_platform_id platform, cl_platform_info what)
{
    size_t bytes = 0;
    opencl.GetPlatformInfo(platform, what, 0, NULL, &bytes);
    char *text = memory_allocate(bytes + 1, 1);
    opencl.GetPlatformInfo(platform, what, bytes, text, NULL);
    return text;
}

/* For a cl_uint or a cl_bool. */
static cl_uint device_uint(cl_device_id id, cl_device_info what)
{
    cl_uint value = 0;
    return opencl.GetDeviceInfo(id, what, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

/* For a cl_ulong, a size_t or a bit field. */
static cl_ulong device_ulong(cl_device_id id, cl_device_info what)
{
    cl_ulong value = 0;
    return opencl.GetDeviceInfo(id, what, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

static bool device_text_starts(cl_device_id id, cl_device_info what, const char *prefix)
{
    char *text = device_text(id, what);
    bool starts = strncmp(text, prefix, strlen(prefix)) == 0;
    free(text);
    return starts;
}

static bool has_extension(cl_device_id id, const char *name)
{
    char *names = device_text(id, CL_DEVICE_EXTENSIONS);
    bool has_it = strstr(names, name);
    free(names);
    return has_it;
}

/* ---- One device ---- */

enum { COMPUTE_CAPABILITY_MAJOR_NV = 0x4000 }; /* of cl_nv_device_attribute_query */

static void read_limits(struct opencl_device *device, bool is_gpu)
{
    struct shape_limits *limits = &device->limits;
    limits->is_gpu = is_gpu;
    limits->has_warps = device->has_ptx;
    limits->compute_units = device_uint(device->id, CL_DEVICE_MAX_COMPUTE_UNITS);
    if (limits->compute_units == 0)
        limits->compute_units = 1;

    size_t sizes[16] = {1, 1, 1};
    opencl.GetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    memcpy(limits->lanes_along, sizes, sizeof limits->lanes_along);

    /* A CPU device gets a smaller share for scratch, since its memory is the host's and has other uses. */
    limits->scratch_bytes = smaller(device->memory_bytes / (is_gpu ? 8 : 32), device->allocation_limit);
}

static void choose_language(struct opencl_device *device)
{
    device->language = "CL1.2";
    if (!device->limits.is_gpu)
        return;
    /* NVIDIA's driver does not report the generic address space, but does support it. */
    if (device->has_ptx || device_text_starts(device->id, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2."))
        device->language = "CL2.0";
    else if (device_uint(device->id, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT))
        device->language = "CL3.0";
    else
        return;
    device->has_generic_pointers = true;
}

/* A kernel may follow a stored pointer into memory that is not one of its arguments. OpenCL does not promise that this
 * works with buffer objects. It does work on CPUs, whose kernels run in this process, and on NVIDIA, which keeps all of
 * a context's buffers mapped. Other devices need unified shared memory or shared virtual memory. */
static enum addressing choose_addressing(const struct opencl_device *device)
{
    enum { DEVICE_MEM_CAPABILITIES_INTEL = 0x4191, ACCESS_INTEL = 1 }; /* of cl_intel_unified_shared_memory */
    if (!device->limits.is_gpu || device->has_ptx)
        return ADDRESSING_BUFFERS;
    if (!opencl.SetKernelExecInfo)
        return ADDRESSING_NONE;
    if (has_extension(device->id, "cl_intel_unified_shared_memory") &&
        device_ulong(device->id, DEVICE_MEM_CAPABILITIES_INTEL) & ACCESS_INTEL)
        return ADDRESSING_USM;
    return device_ulong(device->id, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER ? ADDRESSING_SVM
                                                                                                    : ADDRESSING_NONE;
}

static void read_traits(struct opencl_device *device)
{
    cl_device_id id = device->id;
    char *platform = platform_text(device->platform, CL_PLATFORM_NAME);
    bool is_pocl = strstr(platform, "Portable Computing Language");
    device->is_simulator = strstr(platform, "Oclgrind");
    device->has_ptx = strstr(platform, "NVIDIA CUDA");
    free(platform);

    /* Oclgrind claims to be every type of device. */
    bool is_gpu = !(device_ulong(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) && !device->is_simulator;
    cl_uint vendor = is_gpu ? device_uint(id, CL_DEVICE_VENDOR_ID) : 0;
    device->vendor_type = vendor == VENDOR_NVIDIA ? acc_device_nvidia
                          : vendor == VENDOR_AMD  ? acc_device_radeon
                                                  : acc_device_none;
    device->memory_bytes = device_ulong(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->allocation_limit = device_ulong(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device->is_intel_gpu = vendor == VENDOR_INTEL && has_extension(id, "cl_intel_driver_diagnostics");
    device->has_own_memory = is_gpu && !device_uint(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    device->has_exact_divide = device_ulong(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device->generation = device->has_ptx ? device_uint(id, COMPUTE_CAPABILITY_MAJOR_NV) : 0;
    device->compiles_to_ptx = has_extension(id, "cl_nv_compiler_options");
    device->has_narrow_ids = device->has_ptx;
    device->keeps_parts = is_pocl;
    device->has_own_cache = is_pocl || device->is_simulator;
    /* PoCL on a CPU and Oclgrind report the standard's minimum of 1 KiB for arguments. In fact they pass arguments in
     * host memory, with no limit. */
    bool is_unlimited = (is_pocl && !is_gpu) || device->is_simulator;
    device->argument_bytes = is_unlimited ? SIZE_MAX : device_ulong(id, CL_DEVICE_MAX_PARAMETER_SIZE);
    read_limits(device, is_gpu);
    /* On PoCL's CPU device a gang gets one lane by default. PoCL miscompiles some barriers inside conditional code, and
     * a CPU gains nothing from lanes that only take turns. */
    device->limits.gang_lanes = environment_bytes("ACC_OPENCL_LANES", is_pocl && !is_gpu);
    choose_language(device);
    device->addressing = choose_addressing(device);
}

/* Why the device cannot run C with the host's data layout, or null if it can. */
static const char *find_obstacle(const struct opencl_device *device)
{
    cl_device_id id = device->id;
    if (!device_uint(id, CL_DEVICE_AVAILABLE))
        return "is not available";
    if (!device_uint(id, CL_DEVICE_COMPILER_AVAILABLE))
        return "has no compiler";
    if (device_text_starts(id, CL_DEVICE_VERSION, "OpenCL 1.0") ||
        device_text_starts(id, CL_DEVICE_VERSION, "OpenCL 1.1"))
        return "is older than OpenCL 1.2";
    if (device_uint(id, CL_DEVICE_ADDRESS_BITS) != 64)
        return "does not have 64-bit addresses";
    if (!device_uint(id, CL_DEVICE_ENDIAN_LITTLE) != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        return "does not have the host's byte order";
    if (!device_ulong(id, CL_DEVICE_DOUBLE_FP_CONFIG))
        return "has no double precision";
    if (device->limits.is_gpu && !device->has_generic_pointers)
        return "has no generic address space";
    if (device->addressing == ADDRESSING_NONE)
        return "has neither shared virtual memory nor unified shared memory, so its kernels cannot follow pointers in "
               "data";
    return NULL;
}

/* Discrete GPUs, then integrated ones, then CPUs. */
static int preference(const struct opencl_device *device)
{
    return device->limits.is_gpu + device->has_own_memory;
}

static void insert(struct opencl_device *device)
{
    found.items = memory_grow(found.items, found.count, &found.capacity, sizeof *found.items);
    size_t place = found.count++;
    for (; place > 0 && preference(found.items[place - 1].handle) < preference(device); place--)
        found.items[place] = found.items[place - 1];
    found.items[place] = (struct device_description){
        .name = device->name,
        .vendor = device->vendor,
        .driver = device->driver,
        .platform = device->platform_version,
        .type = acc_device_opencl,
        .target = ACCC_TARGET_OPENCL,
        .api = device->backend->api,
        .is_shared = device->is_shared,
        .is_programs_choice = device->is_programs_choice,
        .memory_bytes = device->memory_bytes,
        .allocation_limit = device->backend == &opencl_backend && !device->has_ptx && !device->is_intel_gpu
                                ? device->allocation_limit
                                : 0,
        .limit_advice = device->vendor_type == acc_device_radeon ? "; GPU_SINGLE_ALLOC_PERCENT=100 raises that" : "",
        .cache_bytes = device_ulong(device->id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .local_bytes = device_ulong(device->id, CL_DEVICE_LOCAL_MEM_SIZE),
        .vendor_type = device->vendor_type,
        .is_gpu = device->limits.is_gpu,
        .resident_lanes = shape_resident_lanes(&device->limits),
        .has_warps = device->limits.has_warps,
        .handle = device,
    };
}

static void consider_device(cl_platform_id platform, cl_device_id id)
{
    struct opencl_device device = {.platform = platform, .id = id};
    read_traits(&device);
    char *name = device_text(id, CL_DEVICE_NAME);
    const char *obstacle = find_obstacle(&device);
    if (obstacle) {
        add_refusal(text_format("the OpenCL device '%s' %s", name, obstacle));
        free(name);
        return;
    }
    device.name = name;
    device.vendor = device_text(id, CL_DEVICE_VENDOR);
    device.driver = device_text(id, CL_DRIVER_VERSION);
    device.platform_version = platform_text(platform, CL_PLATFORM_VERSION);
    choice_assign(&device, found.wish);
    insert(memory_copy(&device, sizeof device));
}

/* ---- All of them ---- */

static void consider_platform(cl_platform_id platform)
{
    cl_uint count = 0;
    if (opencl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS || count == 0) {
        char *name = platform_text(platform, CL_PLATFORM_NAME);
        add_refusal(text_format("the OpenCL driver '%s' finds no device", name));
        free(name);
        return;
    }
    cl_device_id *ids = memory_allocate(count, sizeof *ids);
    if (opencl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids, NULL) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            consider_device(platform, ids[i]);
    free(ids);
}

size_t devices_discover(const struct device_description **devices, const char **reason)
{
    *devices = NULL;
    spawn_keep_environment();
    found.wish = choice_read_wish();
    *reason = loader_open();
    if (*reason)
        return 0;

    cl_uint count = 0;
    if (opencl.GetPlatformIDs(0, NULL, &count) != CL_SUCCESS || count == 0) {
        *reason = "no OpenCL driver is installed (the GPU's vendor supplies one, and PoCL is one for CPUs)";
        return 0;
    }
    cl_platform_id *platforms = memory_allocate(count, sizeof *platforms);
    if (opencl.GetPlatformIDs(count, platforms, NULL) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            consider_platform(platforms[i]);
    free(platforms);

    if (found.count == 0)
        *reason = found.refusal_count ? found.refusals[0] : "the installed OpenCL drivers find no device";
    *devices = found.items;
    return found.count;
}

size_t devices_refusals(const char *const **refusals)
{
    *refusals = found.refusals;
    return found.refusal_count;
}
