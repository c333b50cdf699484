/* Atomic updates whose results nothing in the kernel reads can be made in any order, so a gang adds them up in memory
 * of its own and makes each once at its end. That memory mirrors the first elements of the array, as many as the
 * loop's length pays for; updates beyond them are made at once. */
#include "lowering/directives/atomic.h"
#include "lowering/elementwise.h"
#include "lowering/steps/step.h"
#include "runtime/include/accc_abi.h"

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

/* `spelled` itself, if it means the same all through the nest. */
static struct expr *if_fixed(const struct nest *nest, struct expr *spelled)
{
    variable_list inner = effects_of_stmt(nest->plan->arena, nest->loops.items[0]).declared;
    return variables_meet(effects_of_expr(nest->plan->arena, spelled).used, inner) ? NULL : spelled;
}

/* Returns false unless every atomic construct in the nest can wait. */
static bool gather(struct nest *nest, struct iteration *oracle, deferral_list *deferrals)
{
    struct arena *arena = nest->plan->arena;
    FOR_EACH_OF (atomic, find_statements(arena, nest->body, STMT_ATOMIC)) {
        struct atomic_form form = atomic_form_of(arena, atomic);
        struct deferral found = {.op = commuting_operator(arena, &form)};
        if (found.op == OPERATOR_NONE || atomic->value)
            return false;
        found.place =
            if_fixed(nest, form.location->kind == EXPR_VARIABLE ? form.location
                                                                : oracle_spell(oracle, form.location, nest->body));
        found.is_array = !found.place && form.location->kind == EXPR_INDEX;
        if (found.is_array)
            found.place = if_fixed(nest, oracle_spell_value(oracle, form.location->operands.items[0]));
        if (!found.place)
            return false;
        /* Two spellings of one array would only get a mirror each. */
        size_t at = 0;
        while (at < deferrals->count && !expr_same(deferrals->items[at].place, found.place))
            at++;
        if (at == deferrals->count)
            LIST_PUSH(arena, *deferrals, found);
        if (found.op != deferrals->items[0].op)
            return false;
        LIST_PUSH(arena, deferrals->items[at].updates, atomic);
    }
    return deferrals->count && deferrals->count <= MOST_ARRAYS;
}

/* An iteration may plainly read what only it has updated, so an access that may come after an update must be elsewhere.
 */
static bool sees_no_update(struct iteration *oracle)
{
    access_list accesses = oracle_accesses_in(oracle, oracle->request.body);
    FOR_EACH (update, accesses) {
        if (update->is_atomic && update->call)
            return false;
        for (size_t i = 0; i < accesses.count && update->is_atomic && update->is_write; i++)
            if (!accesses.items[i]->is_atomic && oracle_may_precede(oracle, update, accesses.items[i]) &&
                oracle_may_meet(oracle, update, accesses.items[i], NULL))
                return false;
    }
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
    struct atomic_plan *plan =
        ARENA_NEW(arena, struct atomic_plan, like->atomic->kind, like->atomic->offset, !is_atomic);
    return ARENA_NEW(arena, struct stmt, .kind = STMT_ATOMIC, .span = like->span, .body = build_evaluate(arena, update),
                     .atomic = plan);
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

static void defer(struct nest *nest, const struct step *step, const struct deferral *deferral, size_t arrays,
                  struct stmt *before, struct stmt *after)
{
    struct arena *arena = nest->plan->arena;
    bool is_shared = nest->schedule->hardware.has_work_items;
    const struct type *type =
        type_unqualified(arena, deferral->is_array ? deferral->place->type->target : deferral->place->type);
    int64_t room = deferral->is_array ? step->size / (int64_t)(arrays * type->size) : 1;
    struct expr *count = build_integer(arena, &type_unsigned_long, room), *index = NULL;
    if (deferral->is_array) {
        struct expr *trips = build_integer(arena, &type_unsigned_long, 1);
        FOR_EACH (axis, nest->axes)
            trips = build_binary(arena, OPERATOR_MULTIPLY, trips, clone_expr(arena, axis.trips));
        struct expr *earned = build_binary(arena, OPERATOR_DIVIDE, trips, build_integer(arena, &type_int, step->count));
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

const char *step_defer(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct schedule *schedule = nest->schedule;
    bool is_grid = schedule->grid_rank;
    if (!nest->loops.items[0]->loop->gang_dimension || (schedule->hardware.has_work_items && !is_grid))
        return "the nest is not spread over all lanes";
    /* When rounding downwards, an element with no update could not be told from one whose updates came to +0. */
    if (nest->plan->options->observes_fenv)
        return "the program may round otherwise";
    struct iteration *oracle =
        nest->body && find_statements(arena, nest->body, STMT_ATOMIC).count ? nest_oracle(nest, false) : NULL;
    deferral_list deferrals = {0};
    if (!oracle || !gather(nest, oracle, &deferrals))
        return "the atomic constructs are not all updates of a few arrays by one operator that commutes";
    if (!sees_no_update(oracle))
        return "another access may see an update";

    nest_trips(nest, nest->loops.items[0]);
    struct stmt *before = build_block(arena), *after = nest->block;
    if (is_grid)
        stmt_append(arena, after, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    size_t position = nest->block->children.count - 1 - is_grid;
    for (size_t i = 0; i < deferrals.count; i++)
        defer(nest, step, &deferrals.items[i], deferrals.count, before, after);
    if (is_grid)
        stmt_append(arena, before, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    FOR_EACH (stmt, before->children)
        block_insert(arena, nest->block, position + stmt_at, stmt);
    schedule->flags |= is_grid ? ACCC_KERNEL_COSTLY_GANGS : 0;
    add_transformation(arena, nest->loops.items[0], "Each gang adds up its atomic updates, and makes them once");
    nest->body = NULL;
    nest->detail = " atomic updates to the end of each gang";
    return NULL;
}
