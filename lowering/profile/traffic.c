/* Counts the distinct elements that a kernel touches. Accesses that move through an array in the same way form a sweep.
 * Within a sweep, accesses that are a few iterations apart, as in a stencil, touch the same elements and count as one
 * stream. The others, such as the components of a vector, are separate streams. Different sweeps of an array may also
 * touch the same elements, so only the largest sweep counts. */
#include "lowering/profile/traffic.h"

#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"

#include <stdlib.h>

enum { FARTHEST_NEIGHBOUR = 16, MOST_SWEEPS_OF_AN_ARRAY = 4 };
enum use { USE_READ, USE_WRITE, USE_ANY, USE_COUNT };

struct move {
    const struct symbol *iterator;
    struct variable *trips;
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
    uint64_t bytes[USE_COUNT]; /* in one iteration */
};

/* All the rows of a table are one array, and each member of a struct is another. */
struct array {
    const struct base *base;
    int depth; /* how many tables of pointers lie between the base and the data */
    const struct member *member;
    LIST(struct sweep *) sweeps;
};

struct sorter {
    struct algebra *algebra;
    measured_loop_list loops;
    struct poly row; /* the distance from one row of a table to the next */
    LIST(struct array *) arrays;
    bool is_partial;
    /* For the current access: the loops on which its quotients depend, which are left out of its offset. */
    uint64_t divided_loops;
    bool has_quotient;
    symbol_list row_edges; /* of the loops that move it */
};

/* ---- Offsets as they are away from the edges ---- */

static struct poly usual_value(struct algebra *algebra, struct symbol *symbol, void *context);

/* Simplifies a remainder. In a wrap-around such as `(i + n - 1) % n`, where `n` is a loop's limit, the multiples of `n`
 * are dropped. Any other remainder counts as sweeping the array only if the offset also has a quotient, as with the
 * index of a flattened loop. */
static struct poly usual_remainder(struct sorter *sorter, struct poly dividend, struct poly modulus)
{
    struct poly rest = {0};
    FOR_EACH (measured, sorter->loops)
        if (modulus.count && poly_equal(measured.loop.counted.limit, modulus))
            poly_divide(sorter->algebra, dividend, modulus, &rest);
    sorter->divided_loops |= rest.count ? 0 : poly_traits(dividend).loops;
    return rest.count || !sorter->has_quotient ? rest : dividend;
}

static struct poly usual_operation(struct sorter *sorter, const struct symbol *symbol)
{
    struct algebra *algebra = sorter->algebra;
    struct poly left = poly_map(algebra, symbol->left, usual_value, sorter);
    if (symbol->op == OPERATOR_ADD)
        return left;
    if (symbol->op == OPERATOR_REMAINDER || (symbol->op == OPERATOR_BIT_AND && !poly_varies(symbol->right)))
        return usual_remainder(sorter, left, poly_offset(algebra, symbol->right, symbol->op == OPERATOR_BIT_AND));
    sorter->is_partial |= symbol->op != OPERATOR_DIVIDE && symbol->op != OPERATOR_SHIFT_RIGHT;
    sorter->divided_loops |= symbol->traits.loops;
    return (struct poly){0};
}

/* The arm of a choice that applies away from the edges. If both arms move, it is the simpler one, since the other jumps
 * across the array. */
static struct poly usual_arm(const struct symbol *choice)
{
    if (poly_varies(choice->left) != poly_varies(choice->right))
        return poly_varies(choice->left) ? choice->left : choice->right;
    int64_t left = llabs(poly_constant_term(choice->left)), right = llabs(poly_constant_term(choice->right));
    size_t left_terms = choice->left.count - (left != 0), right_terms = choice->right.count - (right != 0);
    bool is_left_longer = left_terms != right_terms ? left_terms > right_terms : left > right;
    return is_left_longer ? choice->right : choice->left;
}

/* A dividend that spans one period at most, as in `(i + 1) % 100`, wraps round only at an edge. */
static bool wraps_once(const struct symbol *quotient)
{
    struct interval dividend = poly_interval(quotient->left);
    return dividend.high - dividend.low <= (double)poly_constant_term(quotient->right);
}

/* The symbol's value away from the array's edges. In the result, each iterator counts the steps of its loop. A value
 * that depends on data, or is a small remainder such as a parity, becomes 0. */
static struct poly usual_value(struct algebra *algebra, struct symbol *symbol, void *context)
{
    struct sorter *sorter = context;
    struct poly self = poly_of_symbol(algebra, symbol);
    if (symbol->traits.variation == VARIATION_FIXED)
        return self;
    FOR_EACH (measured, sorter->loops) {
        const struct counted_loop *counted = &measured.loop.counted;
        if (counted->iterator == symbol && (counted->counts_steps || !counted->step.count))
            return self;
        if (counted->iterator == symbol)
            return poly_add(algebra, poly_map(algebra, counted->first, usual_value, sorter),
                            poly_multiply(algebra, self, poly_map(algebra, counted->step, usual_value, sorter)));
    }
    if (LIST_HAS(sorter->row_edges, symbol) && !symbol->load->address.base->loops)
        return poly_multiply(algebra, sorter->row,
                             poly_map(algebra, symbol->load->address.offset, usual_value, sorter));
    if (symbol->kind == SYMBOL_SELECT)
        return poly_map(algebra, usual_arm(symbol), usual_value, sorter);
    if (symbol->kind == SYMBOL_OPERATION)
        return usual_operation(sorter, symbol);
    if (symbol->kind == SYMBOL_FLOOR && wraps_once(symbol)) {
        struct interval dividend = poly_interval(symbol->left);
        return poly_constant(
            algebra, floor_divide((int64_t)((dividend.low + dividend.high) / 2), poly_constant_term(symbol->right)));
    }
    sorter->divided_loops |= symbol->kind == SYMBOL_FLOOR ? symbol->traits.loops : 0;
    sorter->is_partial |= symbol->kind != SYMBOL_FLOOR && symbol->kind != SYMBOL_RESIDUE;
    return (struct poly){0};
}

static struct poly usual_offset(struct sorter *sorter, struct poly offset)
{
    struct algebra *algebra = sorter->algebra;
    symbol_list symbols = {0};
    poly_add_symbols(algebra, offset, &symbols);
    sorter->has_quotient = false;
    FOR_EACH (symbol, symbols) {
        sorter->has_quotient |= symbol->op == OPERATOR_DIVIDE || symbol->op == OPERATOR_SHIFT_RIGHT;
        if (symbol->kind != SYMBOL_FLOOR || !poly_varies(symbol->left) || wraps_once(symbol))
            continue;
        /* A remainder by a constant is its dividend minus a multiple of this quotient. If the offset has the remainder
         * alone, both parts are dropped. */
        struct poly rest, times = poly_divide(algebra, poly_coefficient(algebra, offset, symbol), symbol->right, &rest);
        struct poly others = poly_add(algebra, poly_substitute(algebra, offset, symbol, (struct poly){0}),
                                      poly_multiply(algebra, times, symbol->left));
        if (!rest.count && (symbol->traits.loops & ~poly_traits(others).loops)) {
            sorter->is_partial = true;
            offset = others;
        }
    }
    return poly_map(algebra, offset, usual_value, sorter);
}

/* ---- Sorting accesses ---- */

static int compare_strides(const void *left, const void *right)
{
    const struct term *a = ((const struct move *)left)->stride.items, *b = ((const struct move *)right)->stride.items;
    if (a->degree != b->degree)
        return b->degree - a->degree;
    return (llabs(a->coefficient) < llabs(b->coefficient)) - (llabs(a->coefficient) > llabs(b->coefficient));
}

static move_list find_moves(const struct sorter *sorter, struct poly offset)
{
    move_list moves = {0};
    FOR_EACH (measured, sorter->loops) {
        struct poly stride = poly_coefficient(sorter->algebra, offset, measured.loop.counted.iterator);
        if (stride.count)
            LIST_PUSH(sorter->algebra->arena, moves,
                      (struct move){measured.loop.counted.iterator, measured.trips, stride});
    }
    if (moves.count)
        qsort(moves.items, moves.count, sizeof *moves.items, compare_strides);
    return moves;
}

static bool same_moves(move_list a, move_list b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.items[i].iterator != b.items[i].iterator || !poly_equal(a.items[i].stride, b.items[i].stride))
            return false;
    return a.count == b.count;
}

static struct array *find_array(struct sorter *sorter, const struct base *base, int depth, const struct expr *lvalue)
{
    struct algebra *algebra = sorter->algebra;
    const struct member *member = lvalue_member(lvalue);
    algebra_spend(algebra, sorter->arrays.count / 16);
    FOR_EACH (array, sorter->arrays)
        if (array->base == base && array->depth == depth && array->member == member)
            return array;
    LIST_PUSH(algebra->arena, sorter->arrays, ARENA_NEW(algebra->arena, struct array, base, depth, member, {0}));
    return sorter->arrays.items[sorter->arrays.count - 1];
}

/* Finds or adds the sweep. Null if the array already has too many, which keeps the generated code short. */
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

/* Whether a few iterations of the loops cover the distance. */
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

/* An offset that is made of a flattened index's quotient and remainder is known only roughly. */
static struct stream *find_stream(const struct sorter *sorter, struct sweep *sweep, struct poly offset)
{
    struct algebra *algebra = sorter->algebra;
    FOR_EACH (stream, sweep->streams)
        if (sorter->divided_loops || algebra->is_exhausted ||
            is_near(algebra, sweep->moves, poly_subtract(algebra, offset, stream->offset)))
            return stream;
    LIST_PUSH(algebra->arena, sweep->streams, ARENA_NEW(algebra->arena, struct stream, .offset = offset));
    return sweep->streams.items[sweep->streams.count - 1];
}

static void use_stream(struct sweep *sweep, struct stream *stream, enum use use, uint64_t bytes)
{
    sweep->bytes[use] += stream->has[use] ? 0 : bytes;
    stream->has[use] = true;
}

static void add_access(struct sorter *sorter, const struct access *access)
{
    struct algebra *algebra = sorter->algebra;
    const struct base *base = access->address.base;
    int depth = 0;
    sorter->divided_loops = 0;
    sorter->row_edges = (symbol_list){0};
    FOR_EACH (measured, sorter->loops)
        if (poly_mentions(access->address.offset, measured.loop.counted.iterator))
            LIST_PUSH_ALL(algebra->arena, sorter->row_edges, measured.row_edges);
    struct poly offset = usual_offset(sorter, access->address.offset), unit = sorter->row;
    for (; base->kind == BASE_LOADED && base->variation != VARIATION_FIXED; base = base->holder.base, depth++) {
        offset = poly_add(algebra, offset, poly_multiply(algebra, unit, usual_offset(sorter, base->holder.offset)));
        unit = poly_multiply(algebra, unit, sorter->row);
    }
    move_list moves = find_moves(sorter, offset);
    bool is_lost = base->variation != VARIATION_FIXED || (depth && base->is_local);
    sorter->is_partial |= is_lost || (sorter->divided_loops & ~poly_traits(offset).loops);
    /* An access that stays at one address is in effect a scalar, and is not counted. */
    if (is_lost || base->is_new || !moves.count || algebra->is_exhausted)
        return;
    struct sweep *sweep = find_sweep(algebra->arena, find_array(sorter, base, depth, access->lvalue), moves);
    if (!sweep)
        return;
    struct stream *stream = find_stream(sorter, sweep, offset);
    /* The kernel need not fetch what it has just written. */
    if (access->is_write || !stream->has[USE_WRITE])
        use_stream(sweep, stream, access->is_write ? USE_WRITE : USE_READ, access->lvalue->type->size);
    use_stream(sweep, stream, USE_ANY, access->lvalue->type->size);
}

/* ---- Totals ---- */

/* Loops with the same stride slide over the same elements, as in `a[i + k]`, so only the longest of them counts. */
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
            if (is_first && moves.items[j].trips)
                longest = counts_combine(arena, OPERATOR_MAX, build_variable(arena, moves.items[j].trips), longest);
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

struct traffic traffic_of(struct arena *arena, struct algebra *algebra, const struct model *model,
                          measured_loop_list loops)
{
    struct symbol *row = symbol_create(algebra, SYMBOL_UNKNOWN, &type_long, (struct traits){0});
    struct sorter sorter = {algebra, loops, .row = poly_of_symbol(algebra, row)};
    FOR_EACH (access, model->accesses)
        if (!algebra->is_exhausted && access->context->domain != &formula_false)
            add_access(&sorter, access);
    struct traffic totals = {.is_partial = sorter.is_partial || algebra->is_exhausted};
    FOR_EACH (array, sorter.arrays) {
        for (enum use use = USE_READ; use <= USE_WRITE; use++)
            totals.moved_bytes =
                counts_combine(arena, OPERATOR_ADD, totals.moved_bytes, array_bytes(arena, array, use));
        totals.held_bytes = counts_combine(arena, OPERATOR_ADD, totals.held_bytes, array_bytes(arena, array, USE_ANY));
    }
    return totals;
}
