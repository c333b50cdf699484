/* Mirrors, for the `defer` step. A mirror holds a gang's pending updates to the first elements of an array. Its length
 * is limited by the nest's trip count, so that handling it stays cheap next to the loop. A gang clears it at the start,
 * and at the end adds each element to the array's. */
#include "lowering/elementwise.h"
#include "lowering/steps/deferral/deferral.h"

enum { MOST_MIRRORS = 4 };

/* Returns `spelled` if it uses no variable that the nest declares; else null. */
static struct expr *if_fixed(const struct nest *nest, struct expr *spelled)
{
    variable_list inner = effects_of_stmt(nest->plan->arena, nest->loops.items[0]).declared;
    return variables_meet(effects_of_expr(nest->plan->arena, spelled).used, inner) ? NULL : spelled;
}

static struct mirror *mirror_for(struct deferral *deferral, const struct deferred_update *update)
{
    const struct nest *nest = deferral->nest;
    struct expr *location = update->form.location;
    struct mirror found = {.first = update->atomic};
    found.place = if_fixed(
        nest, location->kind == EXPR_VARIABLE ? location : oracle_spell(deferral->oracle, location, nest->body));
    found.is_array = !found.place && location->kind == EXPR_INDEX;
    if (found.is_array)
        found.place = if_fixed(nest, oracle_spell_value(deferral->oracle, location->operands.items[0]));
    if (!found.place)
        return NULL;
    /* If one array is spelled in two ways it gets two mirrors, which is harmless. */
    FOR_EACH (mirror, deferral->mirrors)
        if (expr_same(mirror->place, found.place))
            return mirror;
    LIST_PUSH(deferral->arena, deferral->mirrors, arena_copy(deferral->arena, &found, sizeof found));
    return deferral->mirrors.items[deferral->mirrors.count - 1];
}

void mirrors_assign(struct deferral *deferral)
{
    FOR_EACH (update, deferral->updates)
        update->mirror = mirror_for(deferral, update);
    if (deferral->mirrors.count <= MOST_MIRRORS)
        return;
    FOR_EACH (update, deferral->updates)
        update->mirror = NULL;
    deferral->mirrors.count = 0;
}

struct stmt *build_atomic_update(struct arena *arena, const struct stmt *like, struct expr *target,
                                 enum operator_kind op, struct expr *operand, bool is_private)
{
    struct expr *update =
        ARENA_NEW(arena, struct expr, .kind = EXPR_ASSIGN, .op = op, .type = type_unqualified(arena, target->type),
                  .computation = type_common(arena, target->type, operand->type));
    LIST_PUSH(arena, update->operands, target);
    LIST_PUSH(arena, update->operands, build_convert(arena, update->computation, operand));
    struct atomic_plan *plan =
        ARENA_NEW(arena, struct atomic_plan, like->atomic->kind, like->atomic->offset, is_private);
    return ARENA_NEW(arena, struct stmt, .kind = STMT_ATOMIC, .span = like->span, .body = build_evaluate(arena, update),
                     .atomic = plan);
}

static struct expr *element_of(struct arena *arena, const struct mirror *mirror, const struct expr *index)
{
    struct expr *place = clone_expr(arena, mirror->place);
    return mirror->is_array ? build_index(arena, place, clone_expr(arena, index)) : place;
}

static struct expr *pending_at(struct arena *arena, const struct mirror *mirror, const struct expr *index)
{
    return build_index(arena, clone_expr(arena, mirror->pending), clone_expr(arena, index));
}

struct expr *mirror_locate(const struct deferral *deferral, const struct deferred_update *update, struct stmt *block,
                           struct expr **index)
{
    struct arena *arena = deferral->arena;
    *index = build_integer(arena, &type_long, 0);
    if (update->mirror->is_array)
        *index = block_declare(arena, block, "element",
                               build_cast(arena, &type_long, update->form.location->operands.items[1]));
    return element_of(arena, update->mirror, *index);
}

struct stmt *mirror_update(const struct deferral *deferral, const struct deferred_update *update, struct expr *index,
                           struct expr *operand, struct stmt *beyond)
{
    struct arena *arena = deferral->arena;
    const struct mirror *mirror = update->mirror;
    struct stmt *within = build_atomic_update(arena, update->atomic, pending_at(arena, mirror, index), update->form.op,
                                              operand, !deferral->nest->schedule->hardware.has_work_items);
    if (!mirror->is_array)
        return within;
    struct expr *is_mirrored = build_binary(arena, OPERATOR_LESS, build_cast(arena, &type_unsigned_long, index),
                                            clone_expr(arena, mirror->count));
    return build_if(arena, is_mirrored, within, beyond);
}

static struct stmt *each_element(const struct deferral *deferral, const struct mirror *mirror, struct expr **index)
{
    struct arena *arena = deferral->arena;
    *index = build_variable(arena, build_temporary(arena, "element", &type_int));
    struct stmt *loop = build_counted_loop(arena, (*index)->variable, clone_expr(arena, mirror->count));
    if (deferral->nest->schedule->hardware.has_work_items)
        *loop->loop = (struct loop_plan){.is_parallel = true, .depth = 1, .uses_lanes = true};
    return loop;
}

static void declare_elements(struct deferral *deferral, struct mirror *mirror, const struct type *type)
{
    struct arena *arena = deferral->arena;
    struct nest *nest = deferral->nest;
    const struct step *step = deferral->step;
    int64_t room = mirror->is_array ? step->size / (int64_t)(deferral->mirrors.count * type->size) : 1;
    mirror->count = build_integer(arena, &type_unsigned_long, room);
    if (mirror->is_array) {
        struct expr *trips = build_integer(arena, &type_unsigned_long, 1);
        FOR_EACH (axis, nest->axes)
            trips = build_binary(arena, OPERATOR_MULTIPLY, trips, clone_expr(arena, axis.trips));
        struct expr *earned = build_binary(arena, OPERATOR_DIVIDE, trips, build_integer(arena, &type_int, step->count));
        mirror->count = block_declare(arena, deferral->before, "mirrored",
                                      build_binary(arena, OPERATOR_MIN, earned, mirror->count));
    }
    mirror->pending = build_variable(arena, build_temporary(arena, "pending", type_array_of(arena, type, room)));
    stmt_append(arena, deferral->before, build_declare(arena, mirror->pending->variable, NULL));
    if (nest->schedule->hardware.has_work_items)
        LIST_PUSH(arena, nest->schedule->shared, mirror->pending->variable);
}

void mirrors_declare(struct deferral *deferral)
{
    struct arena *arena = deferral->arena;
    FOR_EACH (mirror, deferral->mirrors) {
        const struct type *type =
            type_unqualified(arena, mirror->is_array ? mirror->place->type->target : mirror->place->type);
        declare_elements(deferral, mirror, type);
        struct expr *index = NULL;
        struct stmt *clear = each_element(deferral, mirror, &index);
        clear->body = build_evaluate(arena, build_assign(arena, pending_at(arena, mirror, index),
                                                         reduction_identity(arena, deferral->op, type)));
        stmt_append(arena, deferral->before, clear);

        struct stmt *flush = each_element(deferral, mirror, &index);
        struct expr *total = pending_at(arena, mirror, index);
        /* Skip an element that got no update, since the array may not be that long. */
        struct expr *is_due = type->kind == TYPE_FLOATING
                                  ? build_unary(arena, OPERATOR_NOT, build_is_negative_zero(arena, total))
                                  : clone_expr(arena, total);
        flush->body = build_if(
            arena, is_due,
            build_atomic_update(arena, mirror->first, element_of(arena, mirror, index), deferral->op, total, false),
            NULL);
        stmt_append(arena, deferral->after, flush);
    }
}
