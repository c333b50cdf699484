/* The actions of data clauses (section 2.7), for all the items of one directive together. Callers hold the device's
 * data lock, and close the channel before they give it up. */
#ifndef LIBACC_DATA_CLAUSES_H
#define LIBACC_DATA_CLAUSES_H

#include "acc_prof.h"
#include "runtime/libacc/data/present.h"
#include "runtime/libacc/data/section.h"
#include "runtime/libacc/data/tally.h"
#include "runtime/libacc/queue/channel.h"

/* Gives each piece its mapping, if it is to have one, and counts each mapping once for each item. */
void clauses_enter(struct channel *channel, struct pieces *pieces, enum counter counter);

/* Undoes a structured entry. The pieces are those of the entry, whatever pointers have changed since. */
void clauses_exit_structured(struct channel *channel, struct pieces *pieces);
/* `exit data`, on fresh pieces. What is absent is left alone. */
void clauses_exit_dynamic(struct channel *channel, struct pieces *pieces);

void clauses_update(struct channel *channel, struct pieces *pieces);

/* Ends a mapping's lifetime whatever its counts, and copies nothing. */
void clauses_discard(struct channel *channel, struct mapping *mapping);

/* Tells tools of acc_ev_create or acc_ev_delete. */
void clauses_announce(acc_event_t type, const struct channel *channel, const struct mapping *mapping);

/* The mapping that holds all of a range, or null if none holds any of it. Otherwise an error. */
struct mapping *clauses_find_whole(const struct channel *channel, const char *name, struct range range);

#endif
