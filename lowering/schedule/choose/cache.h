/* The cache directive (OpenACC 2.10) is a hint about which arrays to prefetch or to stage in local memory. The parts to
 * fetch are worked out from the accesses and not from the directive, so a section that is too small or too large cannot
 * change a result. */
#ifndef LOWERING_SCHEDULE_CHOOSE_CACHE_H
#define LOWERING_SCHEDULE_CHOOSE_CACHE_H

#include "lowering/plan.h"

/* An item of such a directive, for one device. */
struct cache_hint {
    const struct clause_item *item;
    const char *outcome; /* for -Minfo: what was done, or why nothing was */
    bool is_followed;
};
typedef LIST(struct cache_hint *) hint_list;

hint_list cache_hints_of(struct arena *arena, const struct kernel *kernel);
/* Whether the access is to the hint's array. */
bool cache_hint_names(const struct cache_hint *hint, const struct expr *access);
/* Records `reason` as the outcome of each hint that has not been followed. */
void cache_hints_decline(hint_list hints, const char *reason);
void cache_hints_report(struct arena *arena, struct region *region, hint_list hints, const struct hardware *hardware);

#endif
