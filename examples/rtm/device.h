// Arrays that exist both on the host and on the device, and the queues that work on them.
#pragma once

#include <stddef.h>

// Every kernel goes on QUEUE_COMPUTE, so the host runs ahead until it needs a result. Snapshots travel on
// QUEUE_TRANSFER and the queue after it.
enum { QUEUE_COMPUTE = 1, QUEUE_TRANSFER = 2 };

// The device's copy starts as zeros.
float *device_allocate(size_t count, const char *purpose);
void device_free(float *array, size_t count);

void device_clear(float *array, size_t count);

// These wait for QUEUE_COMPUTE, and return when the copy is made.
void device_upload(const float *array, size_t count);
void device_download(float *array, size_t count);

void device_wait(void);
