/* A library to preload, which makes the system or the OpenCL driver misbehave as FAULT says:
 *
 *     FUNCTION:N    that function fails from its Nth call on. Only libacc's calls of pthread_create count
 *     gpu           the device claims to be a GPU that cannot be divided
 *     single        the device has no double precision
 *
 * It says "injected" when it first makes a call fail. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static const char *fault(void)
{
    const char *text = getenv("FAULT");
    return text ? text : "";
}

static bool fails(const char *name)
{
    static atomic_long calls;
    size_t length = strlen(name);
    if (strncmp(fault(), name, length) != 0 || fault()[length] != ':')
        return false;
    long late = ++calls - strtol(fault() + length + 1, NULL, 10);
    if (late == 0)
        (void)fputs("injected\n", stderr);
    return late >= 0;
}

static void *refuse(cl_int *status, cl_int code)
{
    if (status)
        *status = code;
    return NULL;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    Dl_info caller;
    bool is_libaccs = dladdr(__builtin_return_address(0), &caller) && strstr(caller.dli_fname, "libacc.so");
    return is_libaccs && fails(__func__) ? EAGAIN : REAL(pthread_create)(thread, attributes, run, argument);
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t bytes, void *value, size_t *returned)
{
    cl_int status = REAL(clGetDeviceInfo)(id, what, bytes, value, returned);
    bool is_gpu = strcmp(fault(), "gpu") == 0;
    if (value && is_gpu && what == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (value && is_gpu && what == CL_DEVICE_OPENCL_C_VERSION)
        (void)snprintf(value, bytes, "OpenCL C 2.0");
    if (value && (is_gpu ? what == CL_DEVICE_PARTITION_PROPERTIES
                         : what == CL_DEVICE_DOUBLE_FP_CONFIG && strcmp(fault(), "single") == 0))
        memset(value, 0, bytes);
    return status;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
                           void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status)
{
    return fails(__func__) ? refuse(status, CL_DEVICE_NOT_AVAILABLE)
                           : REAL(clCreateContext)(properties, count, ids, notify, data, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *status)
{
    return fails(__func__) ? refuse(status, CL_MEM_OBJECT_ALLOCATION_FAILURE)
                           : REAL(clCreateBuffer)(context, flags, bytes, host, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                      void (*notify)(cl_program, void *), void *data)
{
    return fails(__func__) ? CL_BUILD_PROGRAM_FAILURE
                           : REAL(clBuildProgram)(program, count, ids, options, notify, data);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offsets,
                              const size_t *items, const size_t *lanes, cl_uint count, const cl_event *awaited,
                              cl_event *done)
{
    return fails(__func__)
               ? CL_OUT_OF_RESOURCES
               : REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offsets, items, lanes, count, awaited, done);
}

cl_int clFinish(cl_command_queue queue)
{
    return fails(__func__) ? CL_OUT_OF_RESOURCES : REAL(clFinish)(queue);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
