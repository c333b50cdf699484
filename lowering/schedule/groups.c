/* Every loop of a group is parallel and the group is rectangular, so its loops may be put in any order. */
#include "lowering/schedule/groups.h"

#include "lowering/analysis/contents.h"
#include "lowering/analysis/cost.h"
#include "lowering/oracle/strides.h"
#include "lowering/rewrite.h"

static struct effects header_effects(struct arena *arena, const struct stmt *loop)
{
    return effects_of_stmt(arena, stmt_header(arena, loop));
}

static bool has_same_reductions(const struct stmt *outer, const struct stmt *inner)
{
    FOR_EACH (reduction, inner->loop->reductions) {
        bool found = false;
        FOR_EACH (other, outer->loop->reductions)
            found |= other.op == reduction.op && expr_same(other.section.base, reduction.section.base);
        if (!found)
            return false;
    }
    return true;
}

/* The loop that ends the body, if all before it are declarations that could as well be inside it. */
static struct stmt *loop_after_declarations(struct arena *arena, const struct stmt *loop)
{
    struct stmt *body = stmt_unwrapped(loop->body);
    if (body->kind != STMT_BLOCK || !body->children.count)
        return body->kind == STMT_FOR ? body : NULL;
    struct stmt *inner = stmt_unwrapped(body->children.items[body->children.count - 1]);
    struct stmt before = *body;
    before.children.count--;
    FOR_EACH (child, before.children)
        if (child->kind != STMT_DECLARE || !type_is_scalar(child->variable->type))
            return NULL;
    if (inner->kind != STMT_FOR)
        return NULL;
    struct effects moved = effects_of_stmt(arena, &before);
    struct effects effects = effects_of_stmt(arena, inner);
    bool can_move = effects_are_pure(&moved) && !moved.reads_memory && !variables_meet(effects.written, moved.used) &&
                    !variables_meet(effects.written, moved.declared) &&
                    !variables_meet(header_effects(arena, inner).used, moved.declared);
    FOR_EACH (variable, moved.used)
        can_move &= type_is_scalar(variable->type);
    return can_move ? inner : NULL;
}

static void sink_declarations(struct arena *arena, struct stmt *loop, struct stmt *inner)
{
    struct stmt *body = stmt_unwrapped(loop->body);
    for (size_t i = body->kind == STMT_BLOCK ? body->children.count - 1 : 0; i-- > 0;)
        stmt_prepend(arena, inner->body, body->children.items[i]);
    loop->body = inner;
}

static bool can_join(struct arena *arena, stmt_list group, const struct stmt *inner, enum device_kind device)
{
    if (!inner || !loop_is_parallel_on(inner, device) || !has_same_reductions(group.items[0], inner))
        return false;
    struct effects header = header_effects(arena, inner);
    FOR_EACH (outer, group)
        if (LIST_HAS(header.used, form_of(arena, outer).index))
            return false;
    /* Each iteration of the outer loops would have read its bounds afresh. */
    struct effects body = effects_of_stmt(arena, inner->body);
    return inner->loop->directive || !(header.reads_memory && body.writes_memory) || !group.items[0]->loop->directive;
}

stmt_list form_group(struct arena *arena, struct stmt *loop, enum device_kind device, bool only_collapsed)
{
    stmt_list group = {0};
    LIST_PUSH(arena, group, loop);
    for (;;) {
        struct stmt *inner = loop_after_declarations(arena, loop);
        if (!can_join(arena, group, inner, device) || (only_collapsed && !inner->loop->is_collapsed))
            return group;
        sink_declarations(arena, loop, inner);
        LIST_PUSH(arena, group, inner);
        loop = inner;
    }
}

/* Lower is better: each access that jumps costs a cache line. */
static int stride_penalty(struct arena *arena, const struct stmt *loop)
{
    struct strides strides = cost_strides(arena, loop);
    return 4 * (int)(strides.strided + strides.irregular) - (strides.unit > 0);
}

void exchange_loops(struct stmt *outer, struct stmt *inner)
{
    struct stmt was = *outer;
    struct stmt *body = inner->body;
    *outer = *inner;
    *inner = was;
    outer->body = was.body;
    inner->body = body;
    reduction_list reductions = inner->loop->reductions;
    inner->loop->reductions = outer->loop->reductions;
    outer->loop->reductions = reductions;
}

/* A bound that is loaded or divided need only be valid where `outer` has iterations, and the loop is to leave it. */
static void guard_bounds(struct arena *arena, const struct stmt *loop, const struct stmt *outer)
{
    struct loop_form form = form_of(arena, loop), around = form_of(arena, outer);
    struct expr *bounds[] = {form.first, form.limit, form.step};
    for (size_t i = 0; i < COUNT_OF(bounds) && constant_trips(arena, outer) <= 0; i++) {
        struct stmt *evaluation = build_evaluate(arena, bounds[i]);
        bool is_step = bounds[i] == form.step;
        if (!code_may_trap(evaluation) && !find_accesses(arena, evaluation).count &&
            !(is_step && !expr_constant(form.step, &(int64_t){0})))
            continue;
        struct expr *harmless = build_cast(arena, bounds[i]->type, build_integer(arena, &type_int, is_step));
        *bounds[i] = *build_conditional(arena, loop_form_trips(arena, &around), clone_expr(arena, bounds[i]), harmless);
    }
}

void order_by_stride(struct arena *arena, stmt_list group)
{
    enum { SHORT_LOOP = 8 };
    size_t last = group.count - 1;
    size_t best = last;
    int lowest = last ? stride_penalty(arena, group.items[last]) : 0;
    for (size_t i = last; i-- > 0;) {
        int penalty = stride_penalty(arena, group.items[i]);
        int64_t trips = likely_trips(arena, group.items[i]);
        if (penalty < lowest - 1 && (trips < 0 || trips >= SHORT_LOOP)) {
            lowest = penalty;
            best = i;
        }
    }
    for (size_t i = best; i < last; i++) {
        guard_bounds(arena, group.items[i + 1], group.items[i]);
        exchange_loops(group.items[i], group.items[i + 1]);
    }
    if (best != last)
        group.items[last]->loop->transformation = "Loop moved innermost, where it steps through neighbouring elements";
}
