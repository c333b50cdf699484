/* A fast path for short kernels that belong on the pool. As long as all data is only in the host's own memory, the
 * device behaves just like the multicore device. A short kernel of class 0 can then run as it would there: in place,
 * with no data clauses and no plan. Every so often a launch takes the normal path, so that its class is still being
 * learnt. */
#ifndef EXTENSIONS_SPLIT_WORK_SHORTCUT_H
#define EXTENSIONS_SPLIT_WORK_SHORTCUT_H

#include "runtime/extensions/split/state.h"

/* Whether a synchronous compute construct can put off its data clauses until a kernel needs them. */
bool shortcut_is_open(struct device_context *context, const struct accc_map *maps, unsigned count);
/* Call this after doing those data clauses late. Kernels that took the shortcut may already have written the new
 * mappings' homes. */
void shortcut_note_late_data(struct device_context *context);

/* shortcut_allow lets the kernel's next SHORTCUT_LAUNCHES launches of this shape take the shortcut. It returns false if
 * they are unlikely to be able to. */
enum { SHORTCUT_LAUNCHES = 63 };
bool shortcut_allow(const struct split_device *device, const struct accc_kernel *kernel,
                    const struct accc_shape *shape);
/* Runs a synchronous kernel by the shortcut and returns true; or returns false if it cannot. */
bool shortcut_run(struct device_context *context, const struct accc_kernel *kernel, const void *arguments,
                  const struct accc_shape *shape);

#endif
