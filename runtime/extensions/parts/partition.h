/* A partition as text. */
#ifndef EXTENSIONS_PARTS_PARTITION_H
#define EXTENSIONS_PARTS_PARTITION_H

#include "runtime/libacc/drivers/partition.h"

#include <stdbool.h>

/* Reads text such as "equally:4". If the device cannot be divided so, returns false and says why. Either way the
 * partition is to be freed. */
bool partition_read(struct partition *partition, const char *text, struct partition_offer offer,
                    struct partition_text *reason);
void partition_free(struct partition *partition);

/* Such as "equally:N counts:N,N,...", or "none". */
struct partition_text partition_describe(struct partition_offer offer);

#endif
