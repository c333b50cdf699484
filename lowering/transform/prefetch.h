/* On the CPU, a nest asks for memory before it needs it: the processor's own prefetching stops at the end of each page,
 * and follows few streams at once. */
#ifndef LOWERING_TRANSFORM_PREFETCH_H
#define LOWERING_TRANSFORM_PREFETCH_H

#include "lowering/transform/strips.h"

enum { PREFETCH_DISTANCE = 2048, CACHE_LINE = 64 };

/* Sets the nest's `leading`, `walks_neighbours` and `walks_rows`. */
void find_leading_elements(struct nest *nest);
/* A call that asks for so many bytes, from `ahead` bytes after the element. Its operands are an address and a size. */
struct stmt *build_prefetch(struct arena *arena, const struct expr *element, int ahead, int bytes);
/* Asks for what the leading elements will be in so many iterations of the innermost loop, and tells the hints. */
struct stmt *prefetch_leading(const struct nest *nest, int iterations);
/* Declares before the nest whether it goes through too much data for a core's own caches. */
struct expr *nest_needs_prefetching(struct nest *nest, const struct strip *strips);

/* The innermost loop `prefetches`: its body starts with an `if` around such calls, for one iteration. The target makes
 * them once for each run of iterations. */
void prefetch_rows(struct nest *nest);

#endif
