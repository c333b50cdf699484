/* The history of a mapping, which shows whether a kernel reads stale or uninitialised data. For each byte it records
 * whether the device's copy has been written, and what the host and device copies held at the last write. Ranges are
 * device addresses inside a mapping that has a history. */
#ifndef EXTENSIONS_CHECK_HISTORY_H
#define EXTENSIONS_CHECK_HISTORY_H

#include "runtime/libacc/data/present.h"

enum flaw { FLAW_NONE, FLAW_UNWRITTEN, FLAW_STALE };

/* `data` is what the device holds now. Returns an enum flaw for each byte, to be freed; or null if none has one. */
unsigned char *history_find_flaws(struct mapping *mapping, struct range range, const char *data);

/* Records that `data` was written on the device, at a time when the host's copy held `host`. */
void history_record(struct mapping *mapping, struct range range, const char *data, const char *host);

/* Stops treating the mapping's data as stale. This is for unchecked code, which may have written any of it, even with
 * the value that it already had. */
void history_forgive(struct mapping *mapping);

#endif
