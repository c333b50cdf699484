/* The driver's operations for the copies that the program itself asks for. */
#ifndef EXTENSIONS_SPLIT_MEMORY_COPIES_H
#define EXTENSIONS_SPLIT_MEMORY_COPIES_H

#include "runtime/libacc/drivers/driver.h"

void split_zero(struct device_stream *handle, const struct accc_site *site, void *to, size_t bytes);
void split_copy_in(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                   size_t bytes);
void split_copy_out(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                    size_t bytes);
void split_copy_within(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                       size_t bytes);

#endif
