/* The OpenCL backend's operations on a stream. backend.h says what each does. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_COMMANDS_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_COMMANDS_H

#include "runtime/libacc/drivers/opencl/program/kernel.h"
#include "runtime/libacc/drivers/opencl/work/stream.h"

/* Creates an in-order queue on `device`, which is the context's device or one of its sub-devices. */
cl_command_queue opencl_create_queue(const struct opencl_context *context, const struct opencl_device *device);

void opencl_open_queue(struct opencl_stream *stream, const struct opencl_device *device);
void opencl_close_queue(struct opencl_stream *stream);
void opencl_use_queue(struct opencl_stream *stream, void *queue);
void opencl_write(struct opencl_stream *stream, struct place to, const void *from, size_t bytes, void **done);
void opencl_read(struct opencl_stream *stream, void *to, struct place from, size_t bytes, void **done);
void opencl_copy(struct opencl_stream *stream, struct place to, struct place from, size_t bytes);
void opencl_zero(struct opencl_stream *stream, struct place to, size_t bytes);
void opencl_launch(struct opencl_stream *stream, struct kernel_object *kernel, struct work_range range, void **timer);
void opencl_flush(struct opencl_stream *stream);
void opencl_finish(struct opencl_stream *stream);
bool opencl_is_done(struct opencl_stream *stream);
void opencl_await(struct opencl_stream *stream, void *done);
int64_t opencl_take_length(const struct opencl_context *context, void *timer);

#endif
