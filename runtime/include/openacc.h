/* The OpenACC 3.3 runtime library (chapter 3 of the standard). docs/runtime.md says what each device type means in
 * accc. This file is valid C89 and C++. Parameter names are in comments, so that a program's macros cannot break
 * them. */
#ifndef OPENACC_H
#define OPENACC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum acc_device_t {
    acc_device_none = 0,
    acc_device_default = 1,
    acc_device_host = 2,
    acc_device_not_host = 3,
    acc_device_nvidia = 4, /* that vendor's OpenCL devices, or the default type if there are none */
    acc_device_radeon = 5, /* likewise */
    acc_device_opencl = 6,
    acc_device_multicore = 7,
    acc_device_current = 8
} acc_device_t;

typedef enum acc_device_property_t {
    acc_property_memory = 1,
    acc_property_free_memory = 2,
    acc_property_shared_memory_support = 3,
    acc_property_name = 101,
    acc_property_vendor = 102,
    acc_property_driver = 103
} acc_device_property_t;

enum { acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3 };

/* NOLINTBEGIN(readability-named-parameter) */

/* ---- Devices ---- */

int acc_get_num_devices(acc_device_t);
void acc_set_device_type(acc_device_t);
acc_device_t acc_get_device_type(void);
void acc_set_device_num(int /* device */, acc_device_t);
int acc_get_device_num(acc_device_t);
size_t acc_get_property(int /* device */, acc_device_t, acc_device_property_t);
const char *acc_get_property_string(int /* device */, acc_device_t, acc_device_property_t);
void acc_init(acc_device_t);
void acc_init_device(int /* device */, acc_device_t);
void acc_shutdown(acc_device_t);
void acc_shutdown_device(int /* device */, acc_device_t);
int acc_on_device(acc_device_t);

/* NVIDIA's extensions, by which device code asks which gang, worker and vector lane it is. The last two take a
 * dimension, counting from 1. See docs/porting.md. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __pgi_gangidx(void);
int __pgi_workeridx(void);
int __pgi_vectoridx(void);
int __pgi_blockidx(int /* dimension */);
int __pgi_threadidx(int /* dimension */);
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- Queues ---- */

int acc_async_test(int /* queue */);
int acc_async_test_device(int /* queue */, int /* device */);
int acc_async_test_all(void);
int acc_async_test_all_device(int /* device */);
void acc_wait(int /* queue */);
void acc_wait_device(int /* queue */, int /* device */);
void acc_wait_all(void);
void acc_wait_all_device(int /* device */);
void acc_wait_async(int /* queue */, int /* async */);
void acc_wait_device_async(int /* queue */, int /* async */, int /* device */);
void acc_wait_all_async(int /* async */);
void acc_wait_all_device_async(int /* async */, int /* device */);
int acc_wait_any(int /* count */, int * /* queues */);
int acc_wait_any_device(int /* count */, int * /* queues */, int /* device */);
int acc_get_default_async(void);
void acc_set_default_async(int /* async */);

/* ---- Data. Sizes are in bytes, and the last parameter of an _async routine is its queue ---- */

void *acc_malloc(size_t);
void acc_free(void * /* device */);

void *acc_copyin(void * /* host */, size_t);
void *acc_create(void * /* host */, size_t);
void acc_copyin_async(void * /* host */, size_t, int);
void acc_create_async(void * /* host */, size_t, int);

void acc_copyout(void * /* host */, size_t);
void acc_delete(void * /* host */, size_t);
void acc_copyout_finalize(void * /* host */, size_t);
void acc_delete_finalize(void * /* host */, size_t);
void acc_copyout_async(void * /* host */, size_t, int);
void acc_delete_async(void * /* host */, size_t, int);
void acc_copyout_finalize_async(void * /* host */, size_t, int);
void acc_delete_finalize_async(void * /* host */, size_t, int);

void acc_update_device(void * /* host */, size_t);
void acc_update_self(void * /* host */, size_t);
void acc_update_device_async(void * /* host */, size_t, int);
void acc_update_self_async(void * /* host */, size_t, int);

void acc_map_data(void * /* host */, void * /* device */, size_t);
void acc_unmap_data(void * /* host */);
void *acc_deviceptr(void * /* host */);
void *acc_hostptr(void * /* device */);
int acc_is_present(void * /* host */, size_t);

void acc_memcpy_to_device(void * /* to */, void * /* from */, size_t);
void acc_memcpy_from_device(void * /* to */, void * /* from */, size_t);
void acc_memcpy_device(void * /* to */, void * /* from */, size_t);
void acc_memcpy_d2d(void * /* to host */, void * /* from host */, size_t, int /* to device */, int /* from device */);
void acc_memcpy_to_device_async(void * /* to */, void * /* from */, size_t, int);
void acc_memcpy_from_device_async(void * /* to */, void * /* from */, size_t, int);
void acc_memcpy_device_async(void * /* to */, void * /* from */, size_t, int);
void acc_memcpy_d2d_async(void * /* to host */, void * /* from host */, size_t, int /* to device */,
                          int /* from device */, int);

void acc_attach(void ** /* host */);
void acc_detach(void ** /* host */);
void acc_detach_finalize(void ** /* host */);
void acc_attach_async(void ** /* host */, int);
void acc_detach_async(void ** /* host */, int);
void acc_detach_finalize_async(void ** /* host */, int);

/* ---- Names from earlier versions of the standard ---- */

void *acc_pcopyin(void * /* host */, size_t);
void *acc_pcreate(void * /* host */, size_t);
void *acc_present_or_copyin(void * /* host */, size_t);
void *acc_present_or_create(void * /* host */, size_t);
void acc_async_wait(int /* queue */);
void acc_async_wait_all(void);

/* ---- NVIDIA's extension: the routine gets the message of a fatal run-time error, and may end the program ---- */

void acc_set_error_routine(void (*)(char * /* message */));

/* ---- CUDA (section A.2.1). The handles are a CUdevice cast to a pointer, a CUcontext and a CUstream, or null when
 * CUDA does not drive the current device ---- */

void *acc_get_current_cuda_device(void);
void *acc_get_current_cuda_context(void);
void *acc_get_cuda_stream(int /* async */);
void acc_set_cuda_stream(int /* async */, void * /* stream */);

/* ---- OpenCL (section A.2.2). The handles are a cl_device_id, a cl_context and a cl_command_queue, or null when the
 * current device is not an OpenCL one ---- */

struct _cl_command_queue; /* NOLINT(bugprone-reserved-identifier): OpenCL's own name for it */

void *acc_get_current_opencl_device(void);
void *acc_get_current_opencl_context(void);
struct _cl_command_queue *acc_get_opencl_queue(int /* async */);
void acc_set_opencl_queue(int /* async */, struct _cl_command_queue *);

/* NOLINTEND(readability-named-parameter) */

#ifdef __cplusplus
}
#endif

#endif
