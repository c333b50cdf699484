/* Of the accesses that follow each other through an array, as a stencil's do, only the first finds it not in the cache.
 */
#include "lowering/transform/prefetch.h"

#include "lowering/analysis/cost.h"
#include "lowering/groups.h"
#include "lowering/oracle/strides.h"
#include "lowering/rewrite.h"
#include "lowering/transform/subscripts.h"
#include "lowering/transform/variation.h"

enum { MOST_STREAMS = 8, MOST_ACCESSES = 128, LONG_ROW = 64, LARGE_BYTES = 8 << 20, MOST_OPERATIONS = 200 };

struct search {
    struct nest *nest;
    struct known_body body;
    struct subscript_reader reader;
};

/* Counts the steps of each of the nest's loops that lead from `from` to `to`. Returns false if none do; else `order` is
 * those of the outermost loop that takes any, and `rows` those of the second from the inside. */
static bool steps_between(struct search *search, const struct expr *from, const struct expr *to, int64_t *order,
                          int64_t *rows)
{
    struct arena *arena = search->nest->plan->arena;
    if (lvalue_root(from) != lvalue_root(to) || !expr_same(access_pattern(arena, from), access_pattern(arena, to)))
        return false;
    expr_list others = access_subscripts(arena, to);
    size_t deciding = SIZE_MAX;
    *order = *rows = 0;
    FOR_EACH_OF (subscript, access_subscripts(arena, from)) {
        struct poly start = subscript_read(&search->reader, subscript);
        struct poly distance =
            poly_subtract(&search->reader.algebra, subscript_read(&search->reader, others.items[subscript_at]), start);
        FOR_EACH (loop, search->nest->loops) {
            struct poly stride = subscript_stride(&search->reader, start, form_of(arena, loop).index);
            int64_t steps = 0;
            if (stride.count && !subscript_take_steps(&search->reader, &distance, stride, &steps))
                return false;
            if (steps && loop_at < deciding) {
                deciding = loop_at;
                *order = steps;
            }
            *rows += loop_at + 2 == search->nest->loops.count ? steps : 0;
        }
        if (distance.count)
            return false;
    }
    return true;
}

/* Each iteration of the innermost loop has the next element, and no row has those of the row before. */
static bool is_stream(struct search *search, const struct expr *element)
{
    const struct nest *nest = search->nest;
    struct arena *arena = nest->plan->arena;
    struct loop_form form = form_of(arena, nest_loop(nest, 0));
    int64_t stride = 0, step = 0;
    if (element->kind != EXPR_INDEX || form.subtracts || !expr_constant(form.step, &step) ||
        expr_uses(element->operands.items[0], form.index) || !element->type->size || element->type->size > CACHE_LINE ||
        code_may_trap(build_evaluate(arena, (struct expr *)element)))
        return false;
    struct poly subscript = subscript_read(&search->reader, element->operands.items[1]);
    return poly_is_constant(subscript_stride(&search->reader, subscript, form.index), &stride) && stride == 1 &&
           step == 1 && (nest->loops.count < 2 || expr_uses(element, form_of(arena, nest_loop(nest, 1)).index));
}

/* The element with each inner loop's index replaced by that value, or by its bound if that is null. */
static struct expr *at_inner_index(const struct search *search, const struct expr *element, const struct expr *value)
{
    struct arena *arena = search->nest->plan->arena;
    struct expr *result = clone_expr(arena, element);
    if (!expr_varies(arena, result, search->body.indices))
        return result;
    FOR_EACH_OF (loop, find_statements(arena, nest_loop(search->nest, 0)->body, STMT_FOR)) {
        struct loop_form form;
        if (!loop_form_match(arena, loop, &form, NULL) || !expr_uses(result, form.index))
            continue;
        struct expr *limit = access_spelled_out(arena, &search->body, form.limit);
        if (!limit || !type_is_integer(form.index->type) || find_accesses(arena, build_evaluate(arena, limit)).count)
            return NULL;
        substitute_in_expr(arena, result, form.index,
                           build_convert(arena, form.index->type, value ? clone_expr(arena, value) : limit));
    }
    return expr_varies(arena, result, search->body.indices) ? NULL : result;
}

/* An address that is itself loaded may be computed early only if every iteration computes it. */
static bool address_is_safe(const struct search *search, const struct expr *access, struct expr *element)
{
    struct arena *arena = search->nest->plan->arena;
    expr_list parts = find_accesses(arena, build_evaluate(arena, element));
    for (size_t i = 1; i < parts.count; i++)
        FOR_EACH (store, search->body.stores)
            if (!accesses_are_apart(store, parts.items[i]))
                return false;
    return parts.count == 1 || (body_always_makes(&search->body, access) &&
                                !find_jump_out(nest_loop(search->nest, 0)->body, JUMP_CONTINUE));
}

static expr_list unstreamed_accesses(struct arena *arena, const struct stmt *body)
{
    expr_list streamed = {0}, accesses = {0};
    FOR_EACH_OF (stream, find_statements(arena, body, STMT_STREAM))
        LIST_PUSH(arena, streamed, stream->body->value->operands.items[0]);
    FOR_EACH_OF (access, find_accesses(arena, body))
        if (!LIST_HAS(streamed, access))
            LIST_PUSH(arena, accesses, access);
    return accesses;
}

void find_leading_elements(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    const struct stmt *body = nest_loop(nest, 0)->body;
    if (nest->schedule->hardware.kind != DEVICE_CPU || find_accesses(arena, body).count > MOST_ACCESSES)
        return;
    struct search search = {nest, body_get_to_know(arena, body), .reader.algebra.arena = arena};
    expr_list samples = {0}, leading = {0}; /* a sample is in an inner loop's second iteration */
    if (!variation_is_visible(&search.body.effects))
        return;
    FOR_EACH_OF (access, unstreamed_accesses(arena, body)) {
        struct expr *element = access_spelled_out(arena, &search.body, access);
        while (element && element->kind == EXPR_MEMBER)
            element = element->operands.items[0];
        struct expr *last =
            element && address_is_safe(&search, access, element) ? at_inner_index(&search, element, NULL) : NULL;
        if (!last || !is_stream(&search, last))
            continue;
        struct expr *sample = at_inner_index(&search, element, build_integer(arena, &type_int, 1));
        int64_t order = 0, rows = 0;
        if (!steps_between(&search, at_inner_index(&search, element, build_integer(arena, &type_int, 0)), sample,
                           &order, &rows))
            continue;
        nest->walks_neighbours |= order != 0;
        nest->walks_rows |= rows != 0;
        size_t at = 0;
        while (at < samples.count && !steps_between(&search, samples.items[at], sample, &order, &rows))
            at++;
        if (at == samples.count) {
            LIST_PUSH(arena, samples, sample);
            LIST_PUSH(arena, leading, last);
        } else if (order > 0) {
            samples.items[at] = sample;
            leading.items[at] = last;
        }
        if (leading.count > MOST_STREAMS)
            return;
    }
    nest->leading = leading;
}

struct stmt *build_prefetch(struct arena *arena, const struct expr *element, int ahead, int bytes)
{
    struct type *type =
        ARENA_NEW(arena, struct type, .kind = TYPE_FUNCTION, .target = &type_void, .has_prototype = true);
    /* To the analyses, it does nothing. */
    struct function *function = ARENA_NEW(arena, struct function, .name = "__acc_prefetch", .type = type,
                                          .is_file_scope = true, .is_library = true, .body = build_block(arena));
    struct expr *address = build_cast(arena, &type_unsigned_long, build_address(arena, clone_expr(arena, element)));
    struct expr *arguments[] = {build_binary(arena, OPERATOR_ADD, address, build_integer(arena, &type_int, ahead)),
                                build_integer(arena, &type_int, bytes)};
    struct expr *call = build_call(arena, function, (expr_list){arguments, COUNT_OF(arguments)});
    for (size_t i = 1; i < call->operands.count; i++) {
        LIST_PUSH(arena, type->parameters, call->operands.items[i]->type);
        LIST_PUSH(arena, function->parameters, build_temporary(arena, "argument", call->operands.items[i]->type));
    }
    return build_evaluate(arena, call);
}

struct stmt *prefetch_leading(const struct nest *nest, int iterations)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *calls = build_block(arena);
    FOR_EACH (element, nest->leading) {
        stmt_append(arena, calls,
                    build_prefetch(arena, element, PREFETCH_DISTANCE, iterations * (int)element->type->size));
        FOR_EACH (hint, nest->hints)
            if (cache_hint_names(hint, element))
                *hint = (struct cache_hint){hint->item, "when the nest's data outgrows a core's caches", true};
    }
    return calls;
}

struct expr *nest_needs_prefetching(struct nest *nest, const struct strip *strips)
{
    struct arena *arena = nest->plan->arena;
    struct expr *is_long =
        build_binary(arena, OPERATOR_GREATER_EQUAL, build_variable(arena, strips[nest->loops.count - 1].trips),
                     build_integer(arena, &type_int, LONG_ROW));
    struct expr *is_large =
        build_binary(arena, OPERATOR_GREATER, nest_bytes(nest, strips), build_integer(arena, &type_int, LARGE_BYTES));
    return nest_declare(nest, "prefetches", build_binary(arena, OPERATOR_AND, is_long, is_large));
}

static bool is_known_small(const struct nest *nest)
{
    double bytes = 0;
    FOR_EACH (element, nest->leading)
        bytes += (double)element->type->size;
    FOR_EACH (loop, nest->loops) {
        int64_t trips = likely_trips(nest->plan->arena, loop);
        bytes *= trips < 0 ? LARGE_BYTES : (double)trips;
    }
    return 2 * bytes < LARGE_BYTES;
}

void prefetch_rows(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *loop = nest_loop(nest, 0);
    if (!nest->leading.count)
        return;
    if (!loop_can_be_cut(arena, loop, LONG_ROW) || is_known_small(nest)) {
        cache_hints_decline(nest->hints, "the nest has too few iterations");
        return;
    }
    struct cost cost = cost_of_iteration(arena, loop);
    if (code_has_long_loop(arena, loop->body) || cost_strides(arena, loop).strided || cost.library_calls ||
        cost.floating_operations > MOST_OPERATIONS) {
        cache_hints_decline(nest->hints, "the loop spends its time on inner loops, strided accesses or arithmetic");
        return;
    }
    struct expr *test = nest_needs_prefetching(nest, nest_measure(nest));
    loop = nest_loop(nest, 0);
    struct stmt *body = build_block(arena);
    stmt_append(arena, body, build_if(arena, test, prefetch_leading(nest, 1), NULL));
    stmt_append(arena, body, loop->body);
    loop->body = body;
    loop->loop->prefetches = nest->loops.items[0]->loop->keeps_order = true;
    add_transformation(arena, loop, "Large arrays are prefetched");
}
