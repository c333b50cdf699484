/* Moves managed memory between the host and an OpenCL device, on demand.
 *
 * The device has a "mirror" of the heap, in which every byte lies at the same fixed offset from its host address.
 * Before an operation runs on the device, it "claims" the granules (arena.h) that it may use. They are copied to the
 * mirror if the host has changed them, and their pages on the host are protected. The host's next access to one faults,
 * waits for the device, and copies the granule back, or "home".
 *
 * Only one device at a time has a mirror. */
#ifndef EXTENSIONS_MANAGED_COHERENCE_H
#define EXTENSIONS_MANAGED_COHERENCE_H

#include "accc_abi.h"
#include "runtime/extensions/managed/arena.h"

struct device;

/* Call these around the claims for one operation and its submission, so that a fault cannot take the memory back in
 * between. The caller must not touch managed memory meanwhile. If it is going to use the device's synchronous stream,
 * it must have locked that already. */
void coherence_begin(struct device *device, const struct accc_site *site);
void coherence_end(void);
/* Brings a range up to date in the mirror, and takes it away from the host. This may move the mirror. */
void coherence_claim(struct range range);
/* The device's address for an address in the heap, or for a pointer that is offset from one. */
char *coherence_translate(const void *address);
struct range coherence_mirror(void);

/* Brings a range back to the host now. This is for an access that would fail instead of faulting, such as a system
 * call's. The range must start in the heap. */
void coherence_bring_home(struct range range, bool is_for_writing);
/* Brings back the whole heap, which must not be empty. Returns whether any of it was protected. */
bool coherence_bring_all_home(void);
/* From now on, libacc waits after each operation on a device, and then brings everything back to the host. */
void coherence_keep_at_home(void);
/* A number that changes whenever the host loses access to some of the heap. */
unsigned long coherence_epoch(void);

/* If that device has the mirror, gives the host everything and frees it. */
void coherence_leave(struct device *device);
/* A child process cannot use its parent's device, so the host gets everything first. */
void coherence_before_fork(void);
void coherence_after_fork(void);

#endif
