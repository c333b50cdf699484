/* Parses and prints the text that says how to divide a device, as given to ACC_PARTITION or accc_partition. */
#ifndef EXTENSIONS_PARTS_PARTITION_H
#define EXTENSIONS_PARTS_PARTITION_H

#include "runtime/libacc/drivers/partition.h"

#include <stdbool.h>

/* Reads text such as "equally:4". If the device cannot be divided that way, returns false and gives the reason. In
 * either case the caller must call partition_free. */
bool partition_read(struct partition *partition, const char *text, struct partition_offer offer,
                    struct partition_text *reason);
void partition_free(struct partition *partition);

/* Lists the kinds of partition on offer, such as "equally:N counts:N,N,...", or "none". */
struct partition_text partition_describe(struct partition_offer offer);

#endif
