/* Following each of many variables through all of the code, or one variable from each of many loops, would take
 * quadratic time. So a long block gets a guide when it is first met, which lists the statements that name each
 * variable. The first question about a variable then sifts its list, dropping the statements that neither read nor
 * overwrite its value. */
#include "lowering/analysis/scalars/outline.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/scalars/flow.h"

#include <assert.h>

enum { SHORTEST_GUIDED_BLOCK = 16 };

typedef LIST(size_t) position_list; /* ascending */

/* A statement's place: the nearest long block around it, and the position of the child of that block that contains
 * it. */
struct place {
    struct guide *outer;
    size_t position;
    struct guide *guide; /* if it is a long block itself */
};

struct stops {
    position_list mentions;
    bool is_sifted;
    position_list sifted;      /* those that read the value or overwrite some of it */
    LIST(struct cells) spared; /* for each of those, the bytes that neither it nor a later one may read or overwrite */
};

struct guide {
    struct outline *outline;
    const struct place *place;
    stmt_list children;
    bool is_surveyed;
    struct map *stops; /* by variable */
    position_list entries, jumps, returns, calls;
    const struct stmt *start;
    size_t start_at;
};

struct placer {
    struct outline *outline;
    struct place place;
};

static bool place_stmt(struct stmt *stmt, void *context)
{
    const struct placer *placer = context;
    struct outline *outline = placer->outline;
    struct place *place = ARENA_NEW(outline->arena, struct place, placer->place.outer, placer->place.position);
    map_put_at(outline->arena, &outline->places, stmt, place);
    if (stmt->kind != STMT_BLOCK || stmt->children.count < SHORTEST_GUIDED_BLOCK)
        return true;
    place->guide = ARENA_NEW(outline->arena, struct guide, outline, place, stmt->children);
    FOR_EACH (child, stmt->children)
        walk_stmt(child, &(struct visitor){.stmt = place_stmt,
                                           .context = &(struct placer){outline, {place->guide, child_at}}});
    return false;
}

void outline_update(struct outline *outline, const struct stmt *stmt)
{
    const struct place *old = map_find_at(outline->places, stmt);
    struct placer placer = {outline, old ? *old : (struct place){0}};
    outline->effects = NULL;
    walk_stmt((struct stmt *)(old ? stmt : outline->code), &(struct visitor){.stmt = place_stmt, .context = &placer});
}

struct outline *outline_of(struct arena *arena, const struct stmt *code)
{
    struct outline *outline = ARENA_NEW(arena, struct outline, arena, code);
    outline_update(outline, code);
    return outline;
}

const struct effects *outline_effects(struct outline *outline, const struct stmt *stmt)
{
    struct effects *effects = map_find_at(outline->effects, stmt);
    if (!effects) {
        effects = arena_allocate(outline->arena, sizeof *effects);
        *effects = effects_of_stmt(outline->arena, stmt);
        map_put_at(outline->arena, &outline->effects, stmt, effects);
    }
    return effects;
}

bool outline_mark_start(struct outline *outline, const struct stmt *start)
{
    const struct place *place = map_find_at(outline->places, start);
    for (; place && place->outer; place = place->outer->place) {
        place->outer->start = start;
        place->outer->start_at = place->position;
    }
    return place;
}

static void survey_child(struct guide *guide, size_t at)
{
    struct arena *arena = guide->outline->arena;
    struct flow_survey survey = flow_survey(arena, guide->children.items[at]);
    FOR_EACH (variable, survey.variables) {
        struct stops *stops = map_slot_at(arena, &guide->stops, variable, sizeof *stops);
        LIST_PUSH(arena, stops->mentions, at);
    }
    if (survey.is_entered)
        LIST_PUSH(arena, guide->entries, at);
    /* A block may end in a `return` that is certain. */
    if (survey.jumps || (survey.returns && at + 1 == guide->children.count))
        LIST_PUSH(arena, guide->jumps, at);
    if (survey.returns)
        LIST_PUSH(arena, guide->returns, at);
    if (survey.calls)
        LIST_PUSH(arena, guide->calls, at);
}

struct guide *outline_guide(struct outline *outline, const struct stmt *stmt)
{
    bool is_long = stmt->kind == STMT_BLOCK && stmt->children.count >= SHORTEST_GUIDED_BLOCK;
    const struct place *place = is_long ? map_find_at(outline->places, stmt) : NULL;
    struct guide *guide = place ? place->guide : NULL;
    assert(!guide || (guide->children.items == stmt->children.items && guide->children.count == stmt->children.count));
    if (!guide || guide->is_surveyed)
        return guide;
    guide->is_surveyed = true;
    for (size_t at = 0; at < guide->children.count; at++)
        survey_child(guide, at);
    return guide;
}

bool guide_has_variable(const struct guide *guide, const struct variable *variable)
{
    return map_find_at(guide->stops, variable);
}

static size_t count_before(position_list positions, size_t at)
{
    size_t low = 0, high = positions.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (positions.items[middle] < at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first of the positions that is at least `at`, if that is before `end`; else `end`. */
static size_t next_of(position_list positions, size_t at, size_t end)
{
    size_t next = count_before(positions, at);
    return next < positions.count && positions.items[next] < end ? positions.items[next] : end;
}

size_t guide_next_entry(const struct guide *guide, size_t at, const struct stmt *start)
{
    bool is_ahead = start && guide->start == start && guide->start_at >= at;
    return next_of(guide->entries, at, is_ahead ? guide->start_at : guide->children.count);
}

static void sift(struct guide *guide, struct stops *stops, const struct variable *variable)
{
    const struct cells all = cells_of_type(variable->type);
    FOR_EACH (at, stops->mentions) {
        struct flow_result flow = flow_by_name(guide->outline, guide->children.items[at], variable);
        if (!flow.is_read && cells_include(&flow.at_end, &all))
            continue;
        LIST_PUSH(guide->outline->arena, stops->sifted, at);
        LIST_PUSH(guide->outline->arena, stops->spared, flow.is_read ? (struct cells){0} : flow.at_end);
    }
    for (size_t i = stops->spared.count; i-- > 1;)
        cells_intersect(&stops->spared.items[i - 1], &stops->spared.items[i]);
    stops->is_sifted = true;
}

size_t guide_next_stop(struct guide *guide, size_t at, const struct variable *variable, const struct cells *live)
{
    size_t next = next_of(guide->jumps, at, guide->children.count);
    if (variable_is_static(variable))
        next = next_of(guide->calls, at, next);
    struct stops *stops = map_find_at(guide->stops, variable);
    if (!stops || !live)
        return stops ? next_of(stops->mentions, at, next) : next;
    if (!stops->is_sifted)
        sift(guide, stops, variable);
    size_t first = count_before(stops->sifted, at);
    bool is_spared = first == stops->sifted.count || cells_include(&stops->spared.items[first], live);
    return is_spared ? next : next_of(stops->sifted, at, next);
}

size_t guide_next_return(const struct guide *guide, size_t at)
{
    return next_of(guide->returns, at, guide->children.count);
}
