/* The entry point of the `defer` step (see deferral.h). It checks that the nest's atomic updates can be delayed, and
 * rewrites each of them. */
#include "lowering/steps/deferral/deferral.h"
#include "runtime/include/accc_abi.h"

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

/* Collects the nest's atomic updates. Fails unless every atomic construct is an update, and all use the same
 * commutative operator. */
static bool gather(struct deferral *deferral)
{
    struct arena *arena = deferral->arena;
    FOR_EACH_OF (atomic, find_statements(arena, deferral->nest->body, STMT_ATOMIC)) {
        struct deferred_update *update =
            ARENA_NEW(arena, struct deferred_update, atomic, atomic_form_of(arena, atomic));
        enum operator_kind op = commuting_operator(arena, &update->form);
        if (op == OPERATOR_NONE || atomic->value || (atomic_at && op != deferral->op))
            return false;
        deferral->op = op;
        FOR_EACH_OF (access, oracle_accesses_in(deferral->oracle, atomic))
            if (access->is_write && !access->call && expr_same(access->lvalue, update->form.location))
                update->store = access;
        LIST_PUSH(arena, deferral->updates, update);
    }
    return true;
}

static bool all_can_wait(const struct deferral *deferral)
{
    FOR_EACH (update, deferral->updates)
        if (!update->mirror && !update->table)
            return false;
    return true;
}

/* Whether no plain access can observe a delayed update. An iteration may legally read, without `atomic`, a location
 * that only it has updated. So an access that may follow an update must be to other memory or, if `may_test` is set, be
 * checked at run time. */
static bool sees_no_update(struct deferral *deferral, bool may_test)
{
    struct iteration *oracle = deferral->oracle;
    access_list accesses = oracle_accesses_in(oracle, oracle->request.body);
    FOR_EACH (access, accesses) {
        if (access->is_atomic && access->call)
            return false;
        FOR_EACH (update, deferral->updates)
            if (!access->is_atomic && update->store && oracle_may_precede(oracle, update->store, access) &&
                oracle_may_meet(oracle, update->store, access, NULL) &&
                !(may_test && tables_expose(deferral, update, access)))
                return false;
    }
    return true;
}

/* Tries run-time checks instead. Only a table can tell whether an address has pending updates. */
static bool tests_can_stand_in(struct deferral *deferral)
{
    tables_watch_mirrors(deferral);
    tables_assign(deferral);
    return all_can_wait(deferral) && sees_no_update(deferral, true);
}

static const char *defer_obstacle(struct deferral *deferral)
{
    static const char unlike[] =
        "the atomic constructs are not all updates of a few arrays by one operator that commutes";
    struct nest *nest = deferral->nest;
    if (!nest->loops.items[0]->loop->gang_dimension ||
        (nest->schedule->hardware.has_work_items && !nest->schedule->grid_rank))
        return "the nest is not spread over all lanes";
    /* An element that got no update is recognised by its still holding the identity. When rounding downwards, that
     * cannot be told from an element whose updates add up to zero. */
    if (nest->plan->options->observes_fenv)
        return "the program may round otherwise";
    if (nest->body && find_statements(deferral->arena, nest->body, STMT_ATOMIC).count)
        deferral->oracle = nest_oracle(nest, false);
    if (!deferral->oracle || !gather(deferral))
        return unlike;
    mirrors_assign(deferral);
    tables_assign(deferral);
    if (!all_can_wait(deferral))
        return unlike;
    return sees_no_update(deferral, false) || tests_can_stand_in(deferral) ? NULL : "another access may see an update";
}

static void redirect(const struct deferral *deferral, const struct deferred_update *update)
{
    struct arena *arena = deferral->arena;
    const struct atomic_form *form = &update->form;
    struct stmt *block = build_block(arena), *change = NULL;
    struct expr *index = NULL;
    struct expr *place = update->mirror ? mirror_locate(deferral, update, block, &index) : form->location;
    struct expr *operand =
        block_declare(arena, block, "operand", build_cast(arena, form->operand->type, form->operand));
    if (update->table)
        change = table_update(deferral, update, place, clone_expr(arena, operand));
    else
        change = build_atomic_update(arena, update->atomic, place, form->op, clone_expr(arena, operand), false);
    stmt_append(arena, block, update->mirror ? mirror_update(deferral, update, index, operand, change) : change);
    *update->atomic = *block;
}

const char *step_defer(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct deferral deferral = {nest, step, arena, .before = build_block(arena), .after = nest->block};
    const char *obstacle = defer_obstacle(&deferral);
    if (obstacle)
        return obstacle;

    bool is_grid = nest->schedule->grid_rank;
    nest_trips(nest, nest->loops.items[0]);
    size_t position = nest->block->children.count - 1;
    if (is_grid)
        stmt_append(arena, deferral.after, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    mirrors_declare(&deferral);
    tables_declare(&deferral);
    if (is_grid)
        stmt_append(arena, deferral.before, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    FOR_EACH (stmt, deferral.before->children)
        block_insert(arena, nest->block, position + stmt_at, stmt);
    FOR_EACH (update, deferral.updates)
        redirect(&deferral, update);
    nest->schedule->flags |= is_grid ? ACCC_KERNEL_COSTLY_GANGS : 0;
    add_transformation(arena, nest->loops.items[nest->loops.items[0]->loop->counts_pieces],
                       "Each gang adds up its atomic updates, and makes them once");
    nest->body = NULL;
    nest->detail = deferral.exposures.count ? " atomic updates until an access may see them"
                                            : " atomic updates to the end of each gang";
    return NULL;
}
