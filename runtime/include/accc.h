/* accc's extensions to OpenACC: sub-devices and two-way queues. docs/devices.md describes them. As with the routines of
 * openacc.h, a bad argument ends the program with a message.
 *
 * This file is valid C89 and C++. Parameter names are in comments, so that a program's macros cannot break them. */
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

/* Returns the number of units in a device: threads for a multicore device, or compute units for an OpenCL one. */
int accc_get_num_units(int /* device */, acc_device_t);
/* Returns the operating system's number for the processor that a unit runs on, or -1 if the unit is not tied to one. */
int accc_get_processor(int /* device */, acc_device_t, int /* unit */);
/* Returns the number of the device that this one is a part of, or -1 if it is not a part. */
int accc_get_parent(int /* device */, acc_device_t);

int accc_can_partition(int /* device */, acc_device_t, const char * /* partition */);
/* Divides a device into parts. Stores the parts' device numbers in `parts`, which has space for `room` of them, and
 * returns how many parts there are. There are never more than the device has units. The numbers can be used wherever
 * OpenACC takes a device number, but acc_get_num_devices does not count the parts. */
int accc_partition(int /* device */, acc_device_t, const char * /* partition */, int * /* parts */, int /* room */);
/* Waits for a part's work to finish, and frees its threads and data. A later part may reuse its number. */
void accc_release_part(int /* device */, acc_device_t);

/* Makes an async queue of the current device run its later work on the units of one of that device's parts. The queue's
 * data still belongs to the current device. To undo this, pass the current device's own number as `part`. */
void accc_bind_queue(int /* async */, int /* part */);

/* ---- Two-way queues ----
 * A payload is copied when it is queued, and its copy is aligned for any standard type. A host function cannot use
 * directives, or routines that work on a device. */

typedef void accc_host_function(const void * /* payload */, size_t /* bytes */);
typedef void accc_device_function(const void * /* payload */, long /* index */);

/* The largest payload, in bytes, that device code can pass. */
enum { ACCC_MAX_PAYLOAD = 256 };

/* Adds a call of a host function to an async queue of the current device. The function runs after all earlier work in
 * that queue, and before all later work. */
void accc_queue_host_function(accc_host_function *, const void * /* payload */, size_t /* bytes */, int /* async */);

/* Registers a host function, and returns the number that device code passes to accc_post to call it. */
int accc_register_host_function(accc_host_function *);
/* Called from device code, to have the host run a registered function. Posted functions run one at a time, and a kernel
 * does not count as finished until all that it posted have run. */
void accc_post(int /* function */, const void * /* payload */, size_t /* bytes */);
/* Called from device code, to add parallel work. It is not available on OpenCL. After the kernel's gangs have ended,
 * the device calls the function in parallel for each index from 0 to `count` - 1. The kernel counts as finished only
 * when those calls, and any that they spawn, have finished. */
void accc_spawn(accc_device_function *, long /* count */, const void * /* payload */, size_t /* bytes */);

/* NOLINTEND(readability-named-parameter) */

#ifdef __cplusplus
}
#endif

#endif
