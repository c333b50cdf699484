/* Atomic updates whose results nothing in the kernel reads can be made in any order, so a gang adds them up in memory
 * of its own and makes each once at its end. That memory mirrors the first elements of the array, as many as the
 * loop's length pays for; updates beyond them are made at once. */
#include "accc_abi.h"
#include "lowering/directives/atomic.h"
#include "lowering/elementwise.h"
#include "lowering/groups.h"
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"
#include "lowering/transform/strips.h"
#include "lowering/transform/variation.h"

static const struct limits {
    int bytes, iterations_for_an_element;
} limits[DEVICE_KIND_COUNT] = {[DEVICE_CPU] = {64 << 10, 128}, [DEVICE_OPENCL] = {16 << 10, 4096}};

enum { MOST_ARRAYS = 4 };

struct deferral {
    struct expr *place; /* a pointer to the array; or an object, which counts as an array of one */
    bool is_array;
    enum operator_kind op;
    stmt_list updates;
};
typedef LIST(struct deferral) deferral_list;

static enum operator_kind commuting_operator(struct arena *arena, const struct atomic_form *form)
{
    const struct type *type = form->location->type;
    if (form->result || !form->operand || type->size > type_long.size || type->is_volatile ||
        (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOATING) || !type_is_arithmetic(form->operand->type) ||
        type_common(arena, type, form->operand->type)->kind != type->kind)
        return OPERATOR_NONE;
    if (form->op == OPERATOR_SUBTRACT && !form->operand_first)
        return OPERATOR_ADD;
    return form->op == OPERATOR_ADD || form->op == OPERATOR_BIT_OR || form->op == OPERATOR_BIT_XOR ? form->op
                                                                                                   : OPERATOR_NONE;
}

static bool is_fixed(struct arena *arena, const struct effects *nest, struct expr *place)
{
    struct effects effects = effects_of_expr(arena, place);
    const struct variable *owner = lvalue_owner(place->kind == EXPR_DECAY ? place->operands.items[0] : place);
    FOR_EACH (variable, effects.used)
        if (LIST_HAS(nest->declared, variable) ||
            (LIST_HAS(nest->written, variable) && (variable != owner || place->type->kind == TYPE_POINTER) &&
             place->kind != EXPR_DECAY))
            return false;
    FOR_EACH_OF (access, find_accesses(arena, build_evaluate(arena, place)))
        if (access != place && access->type->kind != TYPE_POINTER)
            return false;
    return effects_are_pure(&effects);
}

/* Returns false unless every atomic construct in the nest can wait. */
static bool gather(struct arena *arena, const struct stmt *loop, deferral_list *deferrals)
{
    struct effects effects = effects_of_stmt(arena, loop);
    if (!effects_call_only_pure(&effects))
        return false;
    FOR_EACH_OF (atomic, find_statements(arena, loop, STMT_ATOMIC)) {
        struct atomic_form form = atomic_form_of(arena, atomic);
        struct deferral found = {
            form.location, !is_fixed(arena, &effects, form.location), commuting_operator(arena, &form), {0}};
        if (found.is_array && form.location->kind == EXPR_INDEX)
            found.place = form.location->operands.items[0];
        if (found.op == OPERATOR_NONE || atomic->value || !is_fixed(arena, &effects, found.place))
            return false;
        size_t at = 0;
        while (at < deferrals->count && !expr_same(deferrals->items[at].place, found.place))
            at++;
        if (at == deferrals->count)
            LIST_PUSH(arena, *deferrals, found);
        if (found.op != deferrals->items[0].op)
            return false;
        LIST_PUSH(arena, deferrals->items[at].updates, atomic);
    }
    return !effects.has_opaque && !effects.has_labels && deferrals->count && deferrals->count <= MOST_ARRAYS;
}

/* An iteration may plainly read what only it has updated, so an access that may come after an update must be elsewhere.
 * `updated` has the locations of the updates so far. */
static bool sees_no_update(struct arena *arena, const struct stmt *stmt, expr_list *updated)
{
    if (!stmt)
        return true;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            if (!sees_no_update(arena, child, updated))
                return false;
        return true;
    }
    if (stmt_is_loop(stmt) || stmt->kind == STMT_SWITCH)
        FOR_EACH_OF (atomic, find_statements(arena, stmt, STMT_ATOMIC))
            LIST_PUSH(arena, *updated, atomic_form_of(arena, atomic).location);
    struct stmt own = {.kind = STMT_FOR, .children = stmt->children, .value = stmt->value, .step = stmt->step};
    struct atomic_form form = {0};
    if (stmt->kind == STMT_ATOMIC) {
        form = atomic_form_of(arena, stmt);
        own.value = form.operand;
        own.step = form.location->kind == EXPR_INDEX ? form.location->operands.items[1] : NULL;
    }
    FOR_EACH (location, *updated) {
        if (location->kind == EXPR_VARIABLE ? stmt_uses(&own, location->variable) : code_names_overlap(&own, location))
            return false;
        FOR_EACH_OF (access, find_accesses(arena, &own))
            if (location->kind != EXPR_VARIABLE && !accesses_are_apart(access, location))
                return false;
    }
    if (stmt->kind != STMT_ATOMIC)
        return sees_no_update(arena, stmt->body, updated) && sees_no_update(arena, stmt->otherwise, updated);
    LIST_PUSH(arena, *updated, form.location);
    return true;
}

static struct stmt *build_update(struct arena *arena, const struct stmt *like, struct expr *target,
                                 enum operator_kind op, struct expr *operand, bool is_atomic)
{
    struct expr *update =
        ARENA_NEW(arena, struct expr, .kind = EXPR_ASSIGN, .op = op, .type = type_unqualified(arena, target->type),
                  .computation = type_common(arena, target->type, operand->type));
    LIST_PUSH(arena, update->operands, target);
    LIST_PUSH(arena, update->operands, build_convert(arena, update->computation, operand));
    struct stmt *plain = build_evaluate(arena, update);
    if (!is_atomic)
        return plain;
    return ARENA_NEW(arena, struct stmt, .kind = STMT_ATOMIC, .span = like->span, .body = plain,
                     .atomic = like->atomic);
}

static struct expr *element_of(struct arena *arena, const struct deferral *deferral, const struct expr *index)
{
    struct expr *place = clone_expr(arena, deferral->place);
    return deferral->is_array ? build_index(arena, place, clone_expr(arena, index)) : place;
}

static void redirect(struct arena *arena, const struct deferral *deferral, struct stmt *atomic,
                     const struct expr *pending, const struct expr *count, bool is_shared)
{
    struct atomic_form form = atomic_form_of(arena, atomic);
    struct stmt *block = build_block(arena);
    struct expr *index = build_integer(arena, &type_long, 0);
    if (deferral->is_array)
        index = block_declare(arena, block, "element", build_cast(arena, &type_long, form.location->operands.items[1]));
    struct expr *operand = block_declare(arena, block, "operand", build_cast(arena, form.operand->type, form.operand));
    struct stmt *update =
        build_update(arena, atomic, build_index(arena, clone_expr(arena, pending), clone_expr(arena, index)), form.op,
                     clone_expr(arena, operand), is_shared);
    if (deferral->is_array) {
        struct expr *is_mirrored =
            build_binary(arena, OPERATOR_LESS, build_cast(arena, &type_unsigned_long, clone_expr(arena, index)),
                         clone_expr(arena, count));
        update = build_if(arena, is_mirrored, update,
                          build_update(arena, atomic, element_of(arena, deferral, index), form.op, operand, true));
    }
    stmt_append(arena, block, update);
    *atomic = *block;
}

static struct stmt *each_element(struct arena *arena, const struct expr *count, bool is_shared, struct expr **index)
{
    *index = build_variable(arena, build_temporary(arena, "element", &type_int));
    struct stmt *loop = build_counted_loop(arena, (*index)->variable, clone_expr(arena, count));
    if (is_shared)
        *loop->loop = (struct loop_plan){.is_parallel = true, .depth = 1, .uses_lanes = true};
    return loop;
}

static void defer(const struct nest *nest, const struct deferral *deferral, size_t arrays, struct stmt *before,
                  struct stmt *after)
{
    struct arena *arena = nest->plan->arena;
    struct limits limit = limits[nest->schedule->hardware.kind];
    bool is_shared = nest->schedule->hardware.kind == DEVICE_OPENCL;
    const struct type *type =
        type_unqualified(arena, deferral->is_array ? deferral->place->type->target : deferral->place->type);
    int64_t room = deferral->is_array ? limit.bytes / (int64_t)(arrays * type->size) : 1;
    struct expr *count = build_integer(arena, &type_unsigned_long, room), *index = NULL;
    if (deferral->is_array) {
        struct expr *earned = build_binary(arena, OPERATOR_DIVIDE, group_trips(arena, nest->loops),
                                           build_integer(arena, &type_int, limit.iterations_for_an_element));
        count = block_declare(arena, before, "mirrored", build_binary(arena, OPERATOR_MIN, earned, count));
    }
    struct expr *pending = build_variable(arena, build_temporary(arena, "pending", type_array_of(arena, type, room)));
    stmt_append(arena, before, build_declare(arena, pending->variable, NULL));
    if (is_shared)
        LIST_PUSH(arena, nest->schedule->shared, pending->variable);

    struct stmt *clear = each_element(arena, count, is_shared, &index);
    clear->body = build_evaluate(arena, build_assign(arena, build_index(arena, clone_expr(arena, pending), index),
                                                     reduction_identity(arena, deferral->op, type)));
    stmt_append(arena, before, clear);
    struct stmt *flush = each_element(arena, count, is_shared, &index);
    struct expr *total = build_index(arena, clone_expr(arena, pending), clone_expr(arena, index));
    /* An element that got no update need not exist. */
    struct expr *is_due = type->kind == TYPE_FLOATING
                              ? build_unary(arena, OPERATOR_NOT, build_is_negative_zero(arena, total))
                              : clone_expr(arena, total);
    flush->body = build_if(
        arena, is_due,
        build_update(arena, deferral->updates.items[0], element_of(arena, deferral, index), deferral->op, total, true),
        NULL);
    stmt_append(arena, after, flush);
    FOR_EACH (atomic, deferral->updates)
        redirect(arena, deferral, atomic, pending, count, is_shared);
}

void defer_atomics(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *loop = nest->loops.items[0];
    bool is_grid = nest->schedule->grid_rank;
    deferral_list deferrals = {0};
    /* When rounding downwards, an element with no update could not be told from one whose updates came to +0. */
    if (nest->plan->options->observes_fenv || (nest->schedule->hardware.kind == DEVICE_OPENCL && !is_grid) ||
        !gather(arena, loop, &deferrals) || !sees_no_update(arena, nest_loop(nest, 0)->body, &(expr_list){0}))
        return;
    /* Bounds that are loaded may only be evaluated where the outer loops have iterations. */
    struct stmt *trips = build_evaluate(arena, group_trips(arena, nest->loops));
    if (nest->loops.count > 1 && find_accesses(arena, trips).count)
        return;
    struct stmt *before = build_block(arena), *after = build_block(arena);
    if (is_grid)
        stmt_append(arena, after, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    for (size_t i = 0; i < deferrals.count; i++)
        defer(nest, &deferrals.items[i], deferrals.count, before, after);
    if (is_grid)
        stmt_append(arena, before, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    nest->schedule->flags |= is_grid ? ACCC_KERNEL_COSTLY_GANGS : 0;
    loop->loop->transformation = "Each gang adds up its atomic updates, and makes them once";
    stmt_append(arena, before, arena_copy(arena, loop, sizeof *loop));
    stmt_append(arena, before, after);
    *loop = *before;
}
