/* Moves managed memory between the host and an OpenCL device. The device has a mirror of the heap, in which each byte
 * lies at one fixed distance from the host's. Work on the device claims granules, which are copied there if the host
 * has changed them. The host's next access to one faults, waits for the device, and copies it back.
 *
 * One device at a time has a mirror. */
#ifndef EXTENSIONS_MANAGED_COHERENCE_H
#define EXTENSIONS_MANAGED_COHERENCE_H

#include "accc_abi.h"
#include "runtime/extensions/managed/arena.h"

struct device;

/* These bracket the claims for one operation and its submission, so that a fault cannot come between the two. The
 * caller must not touch managed memory meanwhile, and holds the device's stream already if it is going to use it. */
void coherence_begin(struct device *device, const struct accc_site *site);
void coherence_end(void);
/* Makes a range current in the mirror, and there alone. This may move the mirror. */
void coherence_claim(struct range range);
/* The device's address for one in the heap, or for a pointer that is counted from one. */
char *coherence_translate(const void *address);
struct range coherence_mirror(void);

/* Gives the host a range now, for an access that cannot fault, such as a system call's. Its start is in the heap. */
void coherence_bring_home(struct range range, bool is_for_writing);
/* The same for all of a heap that is not empty. Returns whether the host lacked any access. */
bool coherence_bring_all_home(void);
/* From now on, each operation on a device is waited for, and the host then gets everything back. */
void coherence_keep_at_home(void);
/* Changes whenever the host loses some access. */
unsigned long coherence_epoch(void);

/* If that device has the mirror, gives the host everything and frees it. */
void coherence_leave(struct device *device);
/* A child process cannot use its parent's device, so the host gets everything first. */
void coherence_before_fork(void);
void coherence_after_fork(void);

#endif
