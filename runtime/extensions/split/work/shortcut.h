/* While no data has left its home, the device is as good as the multicore one, and a short kernel whose class is 0 can
 * run as it would there: in place, with no data clause and no plan. Now and then one takes the long way, so that its
 * class is still learnt. */
#ifndef EXTENSIONS_SPLIT_WORK_SHORTCUT_H
#define EXTENSIONS_SPLIT_WORK_SHORTCUT_H

#include "runtime/extensions/split/state.h"

/* Whether a synchronous compute construct can put off its data clauses until a kernel needs them. */
bool shortcut_is_open(struct device_context *context, const struct accc_map *maps, unsigned count);
/* After those clauses: kernels that took the shortcut may have written the new mappings' homes. */
void shortcut_note_late_data(struct device_context *context);

/* Lets the kernel's next launches of this shape take it. False if they are unlikely to be able to. */
enum { SHORTCUT_LAUNCHES = 63 };
bool shortcut_allow(const struct split_device *device, const struct accc_kernel *kernel,
                    const struct accc_shape *shape);
/* Runs a synchronous kernel and returns true, or does nothing. */
bool shortcut_run(struct device_context *context, const struct accc_kernel *kernel, const void *arguments,
                  const struct accc_shape *shape);

#endif
