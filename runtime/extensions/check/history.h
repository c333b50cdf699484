/* What has happened to each byte of a mapping: whether the device's copy has been given a value, and what both copies
 * held when it last was. Ranges are of device addresses, inside a mapping that has a history. */
#ifndef EXTENSIONS_CHECK_HISTORY_H
#define EXTENSIONS_CHECK_HISTORY_H

#include "runtime/libacc/data/present.h"

enum flaw { FLAW_NONE, FLAW_UNWRITTEN, FLAW_STALE };

/* `data` is what the device holds now. Returns an enum flaw for each byte, to be freed; or null if none has one. */
unsigned char *history_find_flaws(struct mapping *mapping, struct range range, const char *data);

/* The device has been given `data` while the host held `host`. */
void history_record(struct mapping *mapping, struct range range, const char *data, const char *host);

/* Code that the checker cannot see may have written any of it, perhaps with the value that it had. */
void history_forgive(struct mapping *mapping);

#endif
