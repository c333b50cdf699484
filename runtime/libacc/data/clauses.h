/* The actions of data clauses (section 2.7). Each function handles all the items of one directive together, after
 * section.h has turned them into pieces. Callers hold the device's data lock, and must close the channel before they
 * release the lock. */
#ifndef LIBACC_DATA_CLAUSES_H
#define LIBACC_DATA_CLAUSES_H

#include "acc_prof.h"
#include "runtime/libacc/data/present.h"
#include "runtime/libacc/data/section.h"
#include "runtime/libacc/data/tally.h"
#include "runtime/libacc/queue/channel.h"

/* The entry actions: finds or creates each piece's mapping, copies data in, and attaches pointers. Each item adds one
 * to the reference count of each mapping that it uses. */
void clauses_enter(struct channel *channel, struct pieces *pieces, enum counter counter);

/* The exit actions of a construct. `pieces` are those that clauses_enter was given, so it does not matter if the
 * program has changed pointers since. */
void clauses_exit_structured(struct channel *channel, struct pieces *pieces);
/* The actions of `exit data`, on newly made pieces. Data that is absent is ignored. */
void clauses_exit_dynamic(struct channel *channel, struct pieces *pieces);

void clauses_update(struct channel *channel, struct pieces *pieces);

/* Removes a mapping whatever its reference counts, and copies nothing out. */
void clauses_discard(struct channel *channel, struct mapping *mapping);

/* Tells tools of acc_ev_create or acc_ev_delete. */
void clauses_announce(acc_event_t type, const struct channel *channel, const struct mapping *mapping);

/* The mapping that contains all of a range, or null if none of the range is present. A range that is partly present is
 * an error. */
struct mapping *clauses_find_whole(const struct channel *channel, const char *name, struct range range);

#endif
