/* Accesses that move through an array in the same way form a sweep. In a sweep, those a few turns apart, as a stencil's
 * are, meet the same elements and make one stream; the others, such as a vector's components, make streams of their
 * own. Different sweeps of an array may meet the same elements too, so only its largest counts. */
#include "lowering/profile/traffic.h"

#include "frontend/tree/walk.h"
#include "lowering/profile/places.h"

#include <stdlib.h>

enum { FARTHEST_NEIGHBOUR = 16, MOST_SWEEPS_OF_AN_ARRAY = 4 };
enum use { USE_READ, USE_WRITE, USE_ANY, USE_COUNT };

struct move {
    struct counted loop;
    struct poly stride;
};
typedef LIST(struct move) move_list;

struct stream {
    struct poly offset;
    bool has[USE_COUNT];
};

struct sweep {
    move_list moves; /* the longest stride first */
    LIST(struct stream *) streams;
    uint64_t bytes[USE_COUNT]; /* in one turn */
};

struct array {
    const struct variable *root;
    uint64_t path;
    LIST(struct sweep *) sweeps;
};

struct traffic {
    struct arena *results;
    struct places places;
    LIST(struct array *) arrays;
    bool is_partial;
};

struct traffic *traffic_create(struct arena *arena, const variable_list *changing)
{
    return ARENA_NEW(arena, struct traffic, .results = arena,
                     .places = {.algebra = {.arena = arena_create()}, .changing = changing});
}

void traffic_destroy(struct traffic *traffic)
{
    arena_destroy(traffic->places.algebra.arena);
}

void traffic_add_period(struct traffic *traffic, const struct expr *limit)
{
    places_add_period(&traffic->places, limit);
}

/* ---- Sorting accesses ---- */

static int compare_strides(const void *left, const void *right)
{
    const struct term *a = ((const struct move *)left)->stride.items, *b = ((const struct move *)right)->stride.items;
    if (a->degree != b->degree)
        return b->degree - a->degree;
    return (llabs(a->coefficient) < llabs(b->coefficient)) - (llabs(a->coefficient) > llabs(b->coefficient));
}

static move_list find_moves(struct places *places, nest loops, struct place place)
{
    move_list moves = {0};
    FOR_EACH (loop, loops) {
        struct poly stride = places_stride(places, place, loop);
        if (stride.count)
            LIST_PUSH(places->algebra.arena, moves, (struct move){loop, stride});
    }
    if (moves.count)
        qsort(moves.items, moves.count, sizeof *moves.items, compare_strides);
    return moves;
}

static bool same_moves(move_list a, move_list b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.items[i].loop.turn != b.items[i].loop.turn || !poly_equal(a.items[i].stride, b.items[i].stride))
            return false;
    return a.count == b.count;
}

static struct array *find_array(struct traffic *traffic, struct place place)
{
    struct algebra *algebra = &traffic->places.algebra;
    algebra_spend(algebra, traffic->arrays.count / 16);
    FOR_EACH (array, traffic->arrays)
        if (array->root == place.root && array->path == place.path)
            return array;
    LIST_PUSH(algebra->arena, traffic->arrays,
              ARENA_NEW(algebra->arena, struct array, .root = place.root, .path = place.path));
    return traffic->arrays.items[traffic->arrays.count - 1];
}

/* Null if the array has too many, which keeps the generated code short. */
static struct sweep *find_sweep(struct arena *arena, struct array *array, move_list moves)
{
    FOR_EACH (sweep, array->sweeps)
        if (same_moves(sweep->moves, moves))
            return sweep;
    if (array->sweeps.count == MOST_SWEEPS_OF_AN_ARRAY)
        return NULL;
    LIST_PUSH(arena, array->sweeps, ARENA_NEW(arena, struct sweep, .moves = moves));
    return array->sweeps.items[array->sweeps.count - 1];
}

/* Whether a few turns of the loops cover the distance. */
static bool is_near(struct algebra *algebra, move_list moves, struct poly distance)
{
    FOR_EACH (move, moves) {
        const struct term *lead = move.stride.items;
        double turns = 0;
        FOR_EACH (term, distance)
            if (term_same_factors(&term, lead))
                turns = (double)term.coefficient / (double)lead->coefficient;
        if (turns < FARTHEST_NEIGHBOUR && turns > -FARTHEST_NEIGHBOUR)
            distance = poly_subtract(algebra, distance,
                                     poly_scale(algebra, move.stride, (int64_t)(turns + (turns < 0 ? -0.5 : 0.5))));
    }
    return !distance.count;
}

static struct stream *find_stream(struct algebra *algebra, struct sweep *sweep, struct place place)
{
    FOR_EACH (stream, sweep->streams)
        if (place.is_unflattened || algebra->is_exhausted ||
            is_near(algebra, sweep->moves, poly_subtract(algebra, place.offset, stream->offset)))
            return stream;
    LIST_PUSH(algebra->arena, sweep->streams, ARENA_NEW(algebra->arena, struct stream, .offset = place.offset));
    return sweep->streams.items[sweep->streams.count - 1];
}

static void use_stream(struct sweep *sweep, struct stream *stream, enum use use, uint64_t bytes)
{
    sweep->bytes[use] += stream->has[use] ? 0 : bytes;
    stream->has[use] = true;
}

void traffic_add(struct traffic *traffic, nest loops, const struct expr *lvalue, bool is_write)
{
    struct algebra *algebra = &traffic->places.algebra;
    if (algebra->is_exhausted)
        return;
    struct place place = places_locate(&traffic->places, loops, lvalue);
    move_list moves = find_moves(&traffic->places, loops, place);
    traffic->is_partial |= place.is_partial;
    /* What stays in one place is a scalar in all but name. */
    if (!place.root || !moves.count || algebra->is_exhausted)
        return;
    struct sweep *sweep = find_sweep(algebra->arena, find_array(traffic, place), moves);
    if (!sweep)
        return;
    struct stream *stream = find_stream(algebra, sweep, place);
    /* What the kernel has just written it need not fetch. */
    if (is_write || !stream->has[USE_WRITE])
        use_stream(sweep, stream, is_write ? USE_WRITE : USE_READ, lvalue->type->size);
    use_stream(sweep, stream, USE_ANY, lvalue->type->size);
}

/* ---- Totals ---- */

/* Loops with one stride slide over the same elements, as in `a[i + k]`, so only the longest counts. */
static struct expr *sweep_elements(struct arena *arena, move_list moves)
{
    struct expr *elements = NULL;
    for (size_t i = 0; i < moves.count; i++) {
        struct expr *longest = NULL;
        bool is_first = true;
        for (size_t j = 0; j < moves.count && is_first; j++) {
            struct poly a = moves.items[i].stride, b = moves.items[j].stride;
            int64_t rest = 0;
            if (!poly_equal(a, b) && !(poly_constant_sum(a, 1, b, &rest) && rest == 0))
                continue;
            is_first = j >= i;
            if (is_first && moves.items[j].loop.trips)
                longest =
                    counts_combine(arena, OPERATOR_MAX, build_variable(arena, moves.items[j].loop.trips), longest);
        }
        elements = counts_combine(arena, OPERATOR_MULTIPLY, elements, longest);
    }
    return elements;
}

static struct expr *array_bytes(struct arena *arena, const struct array *array, enum use use)
{
    expr_list sizes = {0};
    struct expr *largest = NULL;
    FOR_EACH (sweep, array->sweeps) {
        struct expr *bytes =
            counts_combine(arena, OPERATOR_MULTIPLY, build_integer(arena, &type_double, (int64_t)sweep->bytes[use]),
                           sweep_elements(arena, sweep->moves));
        bool is_new = sweep->bytes[use] > 0;
        FOR_EACH (size, sizes)
            is_new &= !expr_same(size, bytes);
        if (is_new) {
            LIST_PUSH(arena, sizes, bytes);
            largest = counts_combine(arena, OPERATOR_MAX, largest, bytes);
        }
    }
    return largest;
}

struct traffic_totals traffic_total(const struct traffic *traffic)
{
    struct arena *arena = traffic->results;
    struct traffic_totals totals = {.is_partial = traffic->is_partial || traffic->places.algebra.is_exhausted};
    FOR_EACH (array, traffic->arrays) {
        for (enum use use = USE_READ; use <= USE_WRITE; use++)
            totals.moved_bytes =
                counts_combine(arena, OPERATOR_ADD, totals.moved_bytes, array_bytes(arena, array, use));
        totals.held_bytes = counts_combine(arena, OPERATOR_ADD, totals.held_bytes, array_bytes(arena, array, USE_ANY));
    }
    return totals;
}
