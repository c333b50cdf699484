/* Chooses streaming (non-temporal) stores and software prefetches on the CPU. Both pay only in a memory-bound loop
 * whose data is larger than the caches. The amount of data is tested at run time. */
#include "lowering/schedule/choose/choose.h"

/* A body with more than MOST_STREAMING_OPERATIONS, or MOST_PREFETCHING_OPERATIONS, is not memory-bound. */
enum { MOST_STREAMING_OPERATIONS = 40 /* for each store */, MOST_STREAMS = 32, SHORTEST_STREAM = 256 };

enum {
    MOST_PREFETCHING_OPERATIONS = 200,
    MOST_PREFETCHED = 8,
    MOST_IN_REDUCTION = 4,
    MOST_ACCESSES = 128,
    LONG_ROW = 64,
    LARGE_BYTES = 8 << 20
};

static bool is_element(const struct access *access)
{
    return !access->call && cost_is_in_memory(access->lvalue);
}

/* How many elements the access touches in one iteration of the nest, counting short inner loops. */
static int64_t elements_of(struct nest *nest, const struct iteration *oracle, const struct access *access)
{
    int64_t count = 1;
    FOR_EACH_OF (loop, find_statements(nest->plan->arena, nest->body, STMT_FOR)) {
        int64_t trips = constant_trips(nest->plan->arena, loop);
        if (trips > 0 && count * trips <= MOST_STREAMS && oracle_moves_with(access) & oracle_loop(oracle, loop))
            count *= trips;
    }
    return count;
}

/* Declares a run-time flag that is true if rows have at least `row` iterations, and the nest's estimated memory traffic
 * exceeds `bytes`. */
static struct expr *exceeds(const struct chooser *chooser, const char *name, int row, struct expr *bytes)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    const struct iteration *oracle = nest_oracle(nest, false);
    LIST(const struct base *) roots = {0};
    int64_t each = 0;
    uint64_t axes = 0;
    for (size_t axis = 0; axis < nest->axes.count; axis++)
        axes |= oracle_axis(oracle, axis);
    FOR_EACH_OF (access, oracle_accesses_in(oracle, nest->body)) {
        /* Different pointer members of one struct count as different arrays. */
        const struct base *base = access->address.base, *root = base->loops ? path_of(access).root : base;
        if (!is_element(access) || LIST_HAS(roots, root) || (access->is_stable && !oracle_moves_with(access)) ||
            access->lvalue->type->kind == TYPE_POINTER || oracle_sharing(oracle, access) == SHARED_BY_NONE ||
            !(oracle_moves_with(access) & axes))
            continue;
        each += (int64_t)access->lvalue->type->size * elements_of(nest, oracle, access);
        LIST_PUSH(arena, roots, root);
    }
    struct expr *total = build_integer(arena, &type_long, each);
    FOR_EACH (loop, nest->loops)
        total = build_binary(arena, OPERATOR_MULTIPLY, total, nest_trips(nest, loop));
    struct expr *is_long = with_integer(arena, OPERATOR_GREATER_EQUAL, nest_trips(nest, nest_loop(nest, 0)), row);
    return nest_declare(
        nest, name, build_binary(arena, OPERATOR_AND, is_long, build_binary(arena, OPERATOR_GREATER, total, bytes)));
}

/* ---- Streaming stores ---- */

/* A store is worth streaming if it writes consecutive elements of an array that the iteration has not read. A line that
 * has been read is in the cache already. */
static bool is_worth_streaming(struct nest *nest, const struct expr *element)
{
    struct iteration *oracle = nest_oracle(nest, false);
    const struct access *store = oracle ? oracle_access(oracle, element) : NULL;
    if (!store || !oracle_is_consecutive(
                      oracle, store, nest_symbol(nest, oracle, form_of(nest->plan->arena, nest_loop(nest, 0)).index)))
        return false;
    FOR_EACH_OF (access, oracle_accesses_in(oracle, nest->body))
        if (!access->is_write && access->position < store->position &&
            (access->address.base == store->address.base ||
             (store->address.base->loops && access->address.base->is_steady &&
              path_of(access).root == path_of(store).root)))
            return false;
    return true;
}

static bool has_only_short_loops(struct arena *arena, const struct stmt *body)
{
    FOR_EACH_OF (loop, find_statements(arena, body, STMT_FOR))
        if (constant_trips(arena, loop) < 0 || constant_trips(arena, loop) > MOST_STREAMS)
            return false;
    return !find_statements(arena, body, STMT_WHILE).count && !find_statements(arena, body, STMT_DO).count;
}

static bool is_in_short_row(const struct expr *element, int64_t limit)
{
    const struct expr *row = lvalue_array(element);
    return row && row->type->length >= 0 && row->type->length < limit;
}

void choose_streams(struct chooser *chooser)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    const struct stmt *loop = nest_loop(nest, 0);
    if (!has_only_short_loops(arena, nest->body) || !loop_can_be_cut(arena, loop, SHORTEST_STREAM))
        return;
    struct cost cost = cost_of_iteration(arena, loop);
    if (cost.library_calls ||
        cost.floating_operations > MOST_STREAMING_OPERATIONS * (2 + find_stores(arena, nest->body).count) ||
        (cost_strides(arena, loop).strided && !is_tiled_in_squares(chooser)))
        return;
    struct step step = {STEP_STREAM, .when = build_integer(arena, &type_int, 0)};
    int count = 0;
    FOR_EACH_OF (element, find_stores(arena, nest->body)) {
        step.access = element;
        count += count < MOST_STREAMS && !is_in_short_row(element, SHORTEST_STREAM) &&
                 is_worth_streaming(nest, element) && apply(chooser, step);
    }
    if (!count)
        return;
    /* The target declares `cache_bytes` only in a kernel that has streaming stores, so the real test is filled in only
     * now that some step has succeeded. */
    struct variable *cache = build_temporary(arena, "cache_bytes", &type_long);
    cache->storage_plan = ARENA_NEW(arena, struct region_storage, .space = SPACE_PROVIDED);
    /* The ends of a row use ordinary stores. In a short row, that costs more than streaming saves. */
    struct expr *when = exceeds(chooser, "streams", SHORTEST_STREAM, build_variable(arena, cache));
    FOR_EACH_OF (stream, find_statements(arena, nest->body, STMT_STREAM))
        stream->value = clone_expr(arena, when);
    add_transformation(arena, loop, "Stores bypass the cache when the arrays are larger than it");
}

/* ---- Prefetching ---- */

/* The distance between two addresses, measured in iterations of the nest's loops. */
struct distance {
    int64_t order; /* iterations of the outermost loop in which the distance is not 0 */
    int64_t rows;  /* iterations of the second loop from the inside */
};

/* Finds the distance from one path to another, or returns false if they are not a fixed number of iterations apart.
 * Members of the same element count as the same address. */
static bool find_distance(const struct chooser *chooser, struct iteration *oracle, const struct path *from,
                          const struct path *to, struct distance *distance)
{
    const struct nest *nest = chooser->nest;
    size_t deciding = SIZE_MAX;
    *distance = (struct distance){0};
    if (from->root != to->root || from->depth != to->depth)
        return false;
    for (int level = 0; level < from->depth; level++) {
        struct poly rest = poly_subtract(&oracle->algebra, to->offsets[level], from->offsets[level]);
        FOR_EACH (loop, nest->loops) {
            const struct symbol *index = nest_symbol(nest, oracle, form_of(chooser->arena, loop).index);
            struct poly stride =
                index ? poly_coefficient(&oracle->algebra, from->offsets[level], index) : (struct poly){0};
            int64_t steps = 0;
            if (stride.count && !path_take_steps(oracle, &rest, stride, &steps))
                return false;
            if (steps && loop_at < deciding) {
                deciding = loop_at;
                distance->order = steps;
            }
            distance->rows += loop_at + 2 == nest->loops.count ? steps : 0;
        }
        if (level ? rest.count : !poly_is_constant(rest, NULL))
            return false;
    }
    return true;
}

/* The access's path when the iterators of all the loops in the body have that value. */
static struct path path_at(struct iteration *oracle, const struct access *access, int64_t value)
{
    struct path path = path_of(access);
    uint64_t inner = access->loops & ~oracle_visit(oracle, oracle->request.body)->loops;
    FOR_EACH (loop, oracle->model.loops) {
        const struct counted_loop *counted = &loop.counted;
        for (int level = 0; level < path.depth && counted->iterator->traits.loops & inner; level++) {
            /* A loop that starts at `j - 1` depends on the nest's index, so count from its first value. */
            bool follows = !counted->counts_steps && poly_traits(counted->first).loops;
            struct poly at = poly_offset(&oracle->algebra, follows ? counted->first : (struct poly){0}, value);
            path.offsets[level] = poly_substitute(&oracle->algebra, path.offsets[level], counted->iterator, at);
        }
    }
    return path;
}

/* Whether the access sweeps through its array: each iteration of the innermost loop takes the next element, and each
 * row takes different elements from the row before. */
static bool is_stream(const struct chooser *chooser, struct iteration *oracle, const struct access *access,
                      const struct path *path)
{
    const struct nest *nest = chooser->nest;
    const struct symbol *column = nest_symbol(nest, oracle, form_of(chooser->arena, nest_loop(nest, 0)).index);
    const struct expr *element = access->lvalue;
    while (element->kind == EXPR_MEMBER)
        element = element->operands.items[0];
    uint64_t loops = access->address.base->loops | poly_traits(path->offsets[0]).loops;
    struct poly stride;
    return column && !(access->address.base->loops & column->traits.loops) &&
           path_stride(oracle, path->offsets[0], column, &stride) && stride.count &&
           poly_equal(stride, poly_constant(&oracle->algebra, (int64_t)element->type->size)) &&
           (nest->loops.count < 2 || loops & nest_loop_bits(nest, oracle, nest_loop(nest, 1)));
}

static expr_list streamed_elements(struct arena *arena, const struct stmt *body)
{
    expr_list elements = {0};
    FOR_EACH_OF (stream, find_statements(arena, body, STMT_STREAM))
        LIST_PUSH(arena, elements, stream->body->value->operands.items[0]);
    return elements;
}

/* Several accesses may follow each other through one array, as a stencil's do. Only the leading one misses the cache,
 * so only that one needs a prefetch. */
void find_leading_accesses(struct chooser *chooser)
{
    struct arena *arena = chooser->arena;
    struct nest *nest = chooser->nest;
    if (find_accesses(arena, nest->body).count > MOST_ACCESSES || !loop_steps_by_one(arena, nest_loop(nest, 0)))
        return;
    struct iteration *oracle = nest_oracle(nest, true);
    if (!oracle || oracle->effects.has_side_effects)
        return;
    expr_list streamed = streamed_elements(arena, nest->body), leading = {0};
    LIST(struct path) samples = {0}; /* each leading access's path, in the inner loops' second iteration */
    FOR_EACH_OF (access, oracle_accesses_in(oracle, nest->body)) {
        struct path start = path_at(oracle, access, 0), sample = path_at(oracle, access, 1);
        struct distance distance;
        if (!is_element(access) || LIST_HAS(streamed, access->lvalue) ||
            oracle_sharing(oracle, access) != SHARED_BY_ALL || !is_stream(chooser, oracle, access, &sample) ||
            !find_distance(chooser, oracle, &start, &sample, &distance))
            continue;
        chooser->walks_neighbours |= distance.order != 0;
        chooser->walks_rows |= distance.rows != 0;
        size_t at = 0;
        while (at < samples.count && !find_distance(chooser, oracle, &samples.items[at], &sample, &distance))
            at++;
        if (at == samples.count) {
            LIST_PUSH(arena, samples, sample);
            LIST_PUSH(arena, leading, (struct expr *)access->lvalue);
        } else if (distance.order > 0) {
            samples.items[at] = sample;
            leading.items[at] = (struct expr *)access->lvalue;
        }
        if (leading.count > MOST_PREFETCHED)
            return;
    }
    chooser->leading = leading;
}

struct expr *needs_prefetching(struct chooser *chooser)
{
    struct arena *arena = chooser->arena;
    struct expr *large = build_integer(arena, &type_int, LARGE_BYTES);
    if (chooser->nest->kernel && chooser->nest->kernel->fusion) {
        /* A slice of a fused kernel is small, so libacc also passes the size of the whole data. */
        struct variable *whole = build_temporary(arena, "gang->sliced_bytes", &type_long);
        whole->storage_plan = ARENA_NEW(arena, struct region_storage, .space = SPACE_PROVIDED);
        large = build_binary(arena, OPERATOR_SUBTRACT, large, build_variable(arena, whole));
    }
    return exceeds(chooser, "prefetches", LONG_ROW, large);
}

bool prefetch_leading(struct chooser *chooser, enum prefetch_site site, struct expr *when)
{
    bool is_any = false;
    FOR_EACH (element, chooser->leading) {
        if (!apply(chooser, (struct step){STEP_PREFETCH, .access = element, .when = when, .site = site}))
            continue;
        is_any = true;
        const struct expr *spelled = oracle_spell(nest_oracle(chooser->nest, false), element, chooser->nest->body);
        FOR_EACH (hint, chooser->hints)
            if (cache_hint_names(hint, spelled))
                *hint = (struct cache_hint){
                    hint->item,
                    site == PREFETCH_NEXT_TILE ? "a tile ahead" : "when the nest's data outgrows a core's caches",
                    true};
    }
    return is_any;
}

static bool is_known_small(const struct chooser *chooser)
{
    double bytes = 0;
    FOR_EACH (element, chooser->leading) {
        while (element->kind == EXPR_MEMBER)
            element = element->operands.items[0];
        bytes += (double)element->type->size;
    }
    FOR_EACH (loop, chooser->nest->loops) {
        int64_t trips = likely_trips(chooser->arena, loop);
        bytes *= trips < 0 ? LARGE_BYTES : (double)trips;
    }
    return 2 * bytes < LARGE_BYTES;
}

void choose_row_prefetches(struct chooser *chooser)
{
    struct arena *arena = chooser->arena;
    const struct stmt *loop = nest_loop(chooser->nest, 0);
    if (!chooser->leading.count || !nest_oracle(chooser->nest, false))
        return;
    struct cost cost = cost_of_iteration(arena, loop);
    if (!loop_can_be_cut(arena, loop, LONG_ROW) || is_known_small(chooser) ||
        is_in_short_row(chooser->leading.items[0], 2 * LONG_ROW))
        cache_hints_decline(chooser->hints, "the nest has too few iterations");
    else if (code_has_long_loop(arena, loop->body) || cost_strides(arena, loop).strided || cost.library_calls ||
             cost.floating_operations > MOST_PREFETCHING_OPERATIONS)
        cache_hints_decline(chooser->hints, "the loop spends its time on inner loops, strided accesses or arithmetic");
    else if (prefetch_leading(chooser, PREFETCH_IN_ROW, needs_prefetching(chooser)))
        add_transformation(arena, loop, "Large arrays are prefetched");
}

/* Such a loop has few arrays, so all of them are prefetched. The generated code skips the prefetches in a short row. */
void choose_reduction_prefetches(struct plan *plan, struct schedule *schedule, struct stmt *loop)
{
    struct arena *arena = plan->arena;
    if (loop->loop->prefetches || find_accesses(arena, loop->body).count > 2 * MOST_IN_REDUCTION ||
        !loop_steps_by_one(arena, loop) || !loop_can_be_cut(arena, loop, LONG_ROW))
        return;
    struct nest nest = {plan, schedule, .block = loop};
    nest_extend(&nest, loop);
    struct iteration *oracle = nest_oracle(&nest, false);
    expr_list consecutive = {0};
    size_t count = 0;
    FOR_EACH_OF (access, oracle_accesses_in(oracle, nest.body)) {
        if (!is_element(access) || oracle_access(oracle, access->lvalue) != access ||
            (access->is_stable && !oracle_moves_with(access)))
            continue;
        count++;
        if (oracle_is_consecutive(oracle, access, oracle->model.indices.items[0]))
            LIST_PUSH(arena, consecutive, (struct expr *)access->lvalue);
    }
    for (size_t i = 0; i < consecutive.count && count <= MOST_IN_REDUCTION; i++)
        step_apply(&nest, (struct step){STEP_PREFETCH, .access = consecutive.items[i],
                                        .when = build_integer(arena, &type_int, 1)});
    nest_forget(&nest);
}
