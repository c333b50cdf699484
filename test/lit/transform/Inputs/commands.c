/* A library to preload, which names each OpenCL command on standard error. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdio.h>

#define REAL(name, word) (fputs(word "\n", stderr), (__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                            const void *from, cl_uint count, const cl_event *awaited, cl_event *done)
{
    return REAL(clEnqueueWriteBuffer, "write")(queue, buffer, blocks, offset, bytes, from, count, awaited, done);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes, void *to,
                           cl_uint count, const cl_event *awaited, cl_event *done)
{
    return REAL(clEnqueueReadBuffer, "read")(queue, buffer, blocks, offset, bytes, to, count, awaited, done);
}

cl_int clFinish(cl_command_queue queue)
{
    return REAL(clFinish, "finish")(queue);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
