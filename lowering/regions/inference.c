/* Turns the oracle's footprints, which are the ranges of memory that code touches, into bounds for mappings. The host
 * evaluates the bounds as it enters the construct, so they are valid only if the scalars in them have the same values
 * on the device. Scalars for which that is uncertain are listed as `doubted`. */
#include "lowering/regions/inference.h"

#include "lowering/analysis/library.h"
#include "lowering/directives/constructs.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

#include <limits.h>

static bool may_differ_on_device(const struct plan *plan, const struct region *region, const struct variable *scalar)
{
    return !scalar->host_extent && !scalar->type->is_const &&
           ((variable_is_shared(region, scalar) && variable_may_be_present(plan, scalar)) ||
            LIST_HAS(plan->async_results, scalar));
}

static void add_doubts(const struct inference *inference, const struct expr *bound, struct inferred_range *range)
{
    struct arena *arena = inference->plan->arena;
    FOR_EACH_OF (variable, effects_of_expr(arena, bound).used)
        if (may_differ_on_device(inference->plan, inference->region, variable))
            LIST_ADD(arena, range->doubted, variable);
}

/* The construct's code, preceded by `&scalar` for each scalar that a pointer may overwrite. The analysis assumes that
 * any store may change a scalar whose address is taken. */
static struct stmt *code_to_analyse(struct arena *arena, const struct region *region, bool fears_members)
{
    struct stmt *code = build_block(arena);
    FOR_EACH (scalar, region->outer)
        if (LIST_HAS(region->overwritten, scalar) ||
            (fears_members && type_is_integer(scalar->type) && LIST_HAS(region->in_memory, scalar)))
            LIST_PUSH(arena, code->children,
                      build_evaluate(arena, build_address(arena, build_variable(arena, scalar))));
    LIST_PUSH(arena, code->children, region->construct->stmt);
    return code;
}

static bool rests_on_memory(const struct inference *inference, const struct variable *pointer)
{
    struct plan *plan = inference->plan;
    if (!inference->region->in_memory.count || pointer->type->kind != TYPE_POINTER)
        return false;
    struct footprints *wary = footprints_create(plan->analysis, code_to_analyse(plan->arena, inference->region, true));
    bool is_found = footprint_of_pointer(wary, pointer, &(struct footprint){0});
    footprints_destroy(wary);
    return !is_found;
}

const struct inferred_range *infer_range(struct inference *inference, const struct variable *variable,
                                         struct footprint *footprint)
{
    struct plan *plan = inference->plan;
    if (!plan_moves_data(plan) ||
        (variable->type->kind == TYPE_POINTER && pointer_lives_on_device(inference->region, variable)))
        return NULL;
    if (!inference->footprints)
        inference->footprints =
            footprints_create(plan->analysis, code_to_analyse(plan->arena, inference->region, false));
    if (!footprint_of_pointer(inference->footprints, variable, footprint))
        return NULL;
    struct inferred_range *range =
        ARENA_NEW(plan->arena, struct inferred_range, footprint->lower, footprint->length,
                  build_size_of(plan->arena, variable->type->target), footprint->assumption, .grain = footprint->grain);
    range->rests_on_memory = rests_on_memory(inference, variable);
    add_doubts(inference, range->lower, range);
    add_doubts(inference, range->length, range);
    add_doubts(inference, range->assumption, range);
    return range;
}

static bool is_known_at_launch(const struct plan *plan, const struct region *region, const struct expr *bound)
{
    FOR_EACH_OF (variable, effects_of_expr(plan->arena, bound).used)
        if (!LIST_HAS(region->on_host, variable) &&
            (!LIST_HAS(region->outer, variable) || LIST_HAS(region->effects.written, variable) ||
             LIST_HAS(region->effects.escaped, variable) || may_differ_on_device(plan, region, variable)))
            return false;
    return true;
}

void infer_touched(struct plan *plan, struct kernel *kernel)
{
    const struct region *region = kernel->region;
    struct footprints *footprints = NULL;
    variable_list used = effects_of_stmt(plan->arena, kernel->body).used;
    FOR_EACH (variable, region->outer) {
        if (!LIST_HAS(used, variable))
            continue;
        mapping_list sections = visible_sections(plan->arena, region->construct, variable);
        if (!sections.count || sections.items[0]->is_implicit)
            continue;
        if (!footprints)
            footprints = footprints_create(plan->analysis, kernel->body);
        struct footprint found;
        if (footprint_of_pointer(footprints, variable, &found) && !found.is_loose && !found.assumption &&
            is_known_at_launch(plan, region, found.lower) && is_known_at_launch(plan, region, found.length))
            LIST_PUSH(plan->arena, kernel->touched, (struct touched_range){variable, found.lower, found.length});
    }
    footprints_destroy(footprints);
}

struct member_search {
    const struct variable *variable;
    uint64_t begin, end;
};

static bool note_member(struct expr *expr, void *context)
{
    struct member_search *search = context;
    const struct expr *record = expr->kind == EXPR_MEMBER ? expr->operands.items[0] : expr;
    if (record->kind != EXPR_VARIABLE || record->variable != search->variable)
        return true;
    bool is_part = record != expr && !expr->member->is_bit_field && expr->type->size;
    uint64_t begin = is_part ? expr->member->bit_offset / CHAR_BIT : 0,
             end = begin + (is_part ? expr : record)->type->size;
    search->begin = begin < search->begin ? begin : search->begin;
    search->end = end > search->end ? end : search->end;
    return false;
}

const struct inferred_range *infer_members(const struct inference *inference, const struct variable *variable)
{
    struct arena *arena = inference->plan->arena;
    const struct region *region = inference->region;
    struct member_search search = {variable, variable->type->size, 0};
    walk_stmt(region->construct->stmt, &(struct visitor){.expr = note_member, .context = &search});
    /* Real programs take one member's address and step on into the next, so a struct whose address escapes is mapped
     * whole. */
    if (!plan_moves_data(inference->plan) || LIST_HAS(region->effects.escaped, variable) ||
        search.begin >= search.end || search.end - search.begin == variable->type->size)
        return NULL;
    return ARENA_NEW(arena, struct inferred_range, build_integer(arena, &type_long, (int64_t)search.begin),
                     build_integer(arena, &type_long, (int64_t)(search.end - search.begin)),
                     .stride = build_integer(arena, &type_int, 1));
}

bool callees_may_read_globals(const struct inference *inference)
{
    struct arena *arena = inference->plan->arena;
    const struct effects *effects = &inference->region->effects;
    FOR_EACH_OF (callee, effects_callees(arena, effects)) {
        if (!callee->body && !library_name(callee))
            return true;
        FOR_EACH (variable, function_effects(callee)->read)
            if (variable_is_static(variable))
                return true;
    }
    return effects->has_opaque;
}
