/* accc's extensions to OpenACC, which docs/devices.md describes. This file is C89 and C++. Parameters are named only in
 * comments, out of the reach of users' macros. As in openacc.h, a bad argument ends the program with a message. */
#ifndef ACCC_H
#define ACCC_H

#include "accc_split.h"
#include "openacc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-named-parameter) */

/* ---- Sub-devices ----
 * A device is named by its number and type. A partition is written as in ACC_PARTITION: "equally:4", "counts:2,6",
 * "names:0-3/4,6", "l3" or "numa". */

/* The threads of a multicore device, or the compute units of an OpenCL one. */
int accc_get_num_units(int /* device */, acc_device_t);
/* The operating system's number for the processor that a unit runs on, or -1 if it has none of its own. */
int accc_get_processor(int /* device */, acc_device_t, int /* unit */);
/* The device that this is a part of, or -1. */
int accc_get_parent(int /* device */, acc_device_t);

int accc_can_partition(int /* device */, acc_device_t, const char * /* partition */);
/* Stores the parts' device numbers, and returns how many there are: never more than the device has units. The numbers
 * serve wherever OpenACC takes one, but acc_get_num_devices does not count them. */
int accc_partition(int /* device */, acc_device_t, const char * /* partition */, int * /* parts */, int /* room */);
/* Waits for a part's work, and frees its threads and data. A later part may get its number. */
void accc_release_part(int /* device */, acc_device_t);

/* From now on this queue of the current device runs its work on the units of one of that device's parts. Its data is
 * still the current device's. The current device's own number undoes that. */
void accc_bind_queue(int /* async */, int /* part */);

/* ---- Two-way queues ----
 * A payload is copied when it is queued, and its copy is aligned for any standard type. A host function cannot use
 * directives, or routines that work on a device. */

typedef void accc_host_function(const void * /* payload */, size_t /* bytes */);
typedef void accc_device_function(const void * /* payload */, long /* index */);

/* The most bytes that device code can pass. */
enum { ACCC_MAX_PAYLOAD = 256 };

/* The function runs after all that is in this queue of the current device, and before all that follows. */
void accc_queue_host_function(accc_host_function *, const void * /* payload */, size_t /* bytes */, int /* async */);

/* The number by which device code posts the function. */
int accc_register_host_function(accc_host_function *);
/* For device code. Posted functions run one at a time, and have all run before their kernel counts as finished. */
void accc_post(int /* function */, const void * /* payload */, size_t /* bytes */);
/* For device code, but not on OpenCL. Once the kernel's gangs have ended, the device calls the function in parallel for
 * each index from 0 up to the count. The kernel counts as finished when those calls, and all that they spawn, have. */
void accc_spawn(accc_device_function *, long /* count */, const void * /* payload */, size_t /* bytes */);

/* NOLINTEND(readability-named-parameter) */

#ifdef __cplusplus
}
#endif

#endif
