/* Chooses between OpenCL and CUDA, from the environment and the libraries that the process has loaded. To use CUDA, it
 * finds the CUDA device that has the same UUID as the OpenCL device. */
#include "runtime/libacc/drivers/opencl/backends/choice.h"

#include "runtime/libacc/base/bindings.h"
#include "runtime/libacc/base/cuda_use.h"
#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/drivers/opencl/backends/cuda/loader.h"

#include <stdlib.h>
#include <string.h>

enum { DEVICE_UUID_KHR = 0x106A }; /* of cl_khr_device_uuid */

static bool is_type_named(const char *name)
{
    char *type = environment_word("ACC_DEVICE_TYPE");
    bool is_named = type && (strcmp(type, name) == 0 || (strncmp(type, "acc_device_", strlen("acc_device_")) == 0 &&
                                                         strcmp(type + strlen("acc_device_"), name) == 0));
    free(type);
    return is_named;
}

static bool uses_opencl_routines(void)
{
    static const char *const routines[] = {"acc_get_current_opencl_device", "acc_get_current_opencl_context",
                                           "acc_get_opencl_queue", "acc_set_opencl_queue", NULL};
    return bindings_have_import(routines);
}

/* If libacc is linked statically, uses_opencl_routines cannot see the program's calls, since they are not imports. But
 * a program that uses those routines also imports some of these OpenCL functions. */
static bool calls_opencl(void)
{
    static const char *const functions[] = {"clCreateKernel",
                                            "clCreateBuffer",
                                            "clCreateCommandQueue",
                                            "clCreateCommandQueueWithProperties",
                                            "clFinish",
                                            NULL};
    return bindings_have_import(functions);
}

enum cuda_wish choice_read_wish(void)
{
    bool is_used = cuda_use_is_likely();
    if (is_type_named("cuda"))
        return CUDA_USED;
    if (is_type_named("opencl") || uses_opencl_routines())
        return CUDA_UNWANTED;
    if (is_used)
        return CUDA_USED;
    return calls_opencl() ? CUDA_UNWANTED : cuda_use_is_declared() ? CUDA_ASKED_FOR : CUDA_PREFERRED;
}

/* Finds the same GPU in CUDA's list, and sets the device's `cuda_device`. Returns null on success, or else the
 * reason. */
static const char *find_twin(struct opencl_device *device)
{
    const char *obstacle = cuda_open();
    if (obstacle)
        return obstacle;
    unsigned char own[CUDA_UUID_BYTES], other[CUDA_UUID_BYTES];
    if (opencl.GetDeviceInfo(device->id, DEVICE_UUID_KHR, sizeof own, own, NULL) == CL_SUCCESS)
        for (int ordinal = 0; cuda.DeviceGet(&device->cuda_device, ordinal) == CUDA_SUCCESS; ordinal++)
            if (cuda.DeviceGetUuid(other, device->cuda_device) == CUDA_SUCCESS && memcmp(own, other, sizeof own) == 0)
                return NULL;
    return "CUDA lists no device with its UUID";
}

/* Whether the device is in an exclusive compute mode. It may then refuse the OpenCL context that compiling needs in
 * addition to CUDA's. */
static bool admits_one_context(const struct opencl_device *device)
{
    int mode = 0;
    cuda.DeviceGetAttribute(&mode, CUDA_ATTRIBUTE_COMPUTE_MODE, device->cuda_device);
    return mode != 0;
}

void choice_assign(struct opencl_device *device, enum cuda_wish wish)
{
    device->backend = &opencl_backend;
    if (wish == CUDA_UNWANTED || !device->compiles_to_ptx)
        return;
    const char *obstacle = find_twin(device);
    if (obstacle && is_type_named("cuda"))
        error_fatal(NULL, ERROR_DEVICE_TYPE_UNAVAILABLE, "ACC_DEVICE_TYPE is 'cuda', but CUDA cannot drive '%s': %s",
                    device->name, obstacle);
    if (obstacle && wish == CUDA_USED)
        error_warn("'%s' is driven through OpenCL, so CUDA calls cannot use its data: %s", device->name, obstacle);
    if (obstacle || (wish == CUDA_PREFERRED && admits_one_context(device)))
        return;

    int current = -1;
    device->backend = &cuda_backend;
    device->vendor_type = acc_device_nvidia;
    device->has_narrow_ids = true;
    device->is_shared = wish == CUDA_USED;
    device->is_programs_choice = cuda.CtxGetDevice(&current) == CUDA_SUCCESS && current == device->cuda_device;
}
