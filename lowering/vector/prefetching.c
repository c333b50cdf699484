/* Software prefetching for bodies with many streams of memory. A processor prefetches a few dozen streams at most, and
 * waits for the cache misses of stores one by one. So such a body prefetches the next lines of each stream itself. */
#include "lowering/vector/lanes.h"

#include <stdlib.h>

enum { MANY_STREAMS = 20, STRIPS_AHEAD = 2, NEAREST_BYTES = 128, FIRST_CACHE = 3 };

/* Returns false if an earlier access of the strip is in the same stream. */
static bool add_stream(struct lanes *lanes, struct form form)
{
    uint64_t line = (uint64_t)lanes->hardware->cache_line;
    FOR_EACH (stream, lanes->followed)
        if (stream.terms == form.terms && stream.constant - form.constant + line < 2 * line)
            return false;
    LIST_PUSH(lanes->arena, lanes->followed, form);
    return true;
}

void follow_stream(struct lanes *lanes, struct place place)
{
    struct arena *arena = lanes->arena;
    int64_t size = (int64_t)place.type->size, bytes = size * lanes->count, line = lanes->hardware->cache_line;
    int64_t ahead = STRIPS_AHEAD * bytes > NEAREST_BYTES ? STRIPS_AHEAD * bytes : NEAREST_BYTES;
    if (lanes->is_trial || lanes->streams || !place.form.is_known || place.address.shape != SHAPE_LINEAR ||
        likely_stride(place.address) != size)
        return;
    /* In an inner loop, the next use is that loop's next iteration. */
    if (lanes->loop && place.address.history.loops >> lanes->loop->depth & 1)
        ahead = step_in_loop(lanes, place.form) * lanes->loop->direction;
    if (llabs(ahead) < line || !add_stream(lanes, place.form))
        return;
    bool *has_many = finding_of(lanes, lanes->effects, sizeof *has_many);
    lanes->is_stale |= !*has_many && lanes->followed.count >= MANY_STREAMS;
    *has_many |= lanes->followed.count >= MANY_STREAMS;
    for (int64_t at = 0; *has_many && at < bytes; at += line) {
        struct expr *address =
            build_binary(arena, OPERATOR_ADD, place.address.scalar, build_integer(arena, &type_long, ahead + at));
        expr_list operands =
            EXPRESSIONS(address, build_integer(arena, &type_int, 0), build_integer(arena, &type_int, FIRST_CACHE));
        emit(lanes, build_evaluate(arena, build_library_call(arena, "__builtin_prefetch", &type_void, operands)));
    }
}
