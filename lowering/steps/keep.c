/* Scalar replacement: `for (k...) c[i][j] += ...` loads the element once and stores it once. Every other access in the
 * loop must be elsewhere. If the oracle shows that only under a condition, a copy of the loop runs where it fails. */
#include "lowering/print/printer.h"
#include "lowering/steps/step.h"

static struct reduction *reduction_into(const struct stmt *loop, const struct expr *element)
{
    for (size_t i = 0; i < loop->loop->reductions.count; i++) {
        struct reduction *reduction = &loop->loop->reductions.items[i];
        if (!reduction->section.length && expr_same(reduction->section.base, element))
            return reduction;
    }
    return NULL;
}

/* Lanes may share the variable only as a reduction's. */
static bool lanes_would_race(struct arena *arena, const struct iteration *oracle, const struct stmt *loop,
                             const struct access *store)
{
    FOR_EACH_OF (inner, find_statements(arena, loop, STMT_FOR))
        if (inner->loop->is_parallel)
            FOR_EACH_OF (access, oracle_accesses_in(oracle, inner))
                if (access->is_write && oracle_same_place(access, store) && !reduction_into(inner, access->lvalue))
                    return true;
    return false;
}

static const char *keep_obstacle(struct nest *nest, struct iteration *oracle, const struct step *step,
                                 axis_set *repeated)
{
    struct arena *arena = nest->plan->arena;
    if (!oracle)
        return nest_blindness;
    const struct access *store = oracle_access(oracle, step->access);
    const struct stmt *loop = step->loop;
    if (!store || !store->is_write || !oracle_visit(oracle, loop) || !(store->loops & oracle_loop(oracle, loop)) ||
        !type_is_arithmetic(step->access->type) || expr_is_bit_field(step->access) ||
        step->access->kind == EXPR_VARIABLE)
        return "the loop does not store a number there";
    struct expr *element = oracle_spell(oracle, step->access, loop);
    if (!element || variables_meet(effects_of_expr(arena, element).used, effects_of_stmt(arena, loop).declared))
        return "its address changes in the loop";
    if (!loop_form_match(arena, loop, &(struct loop_form){0}, NULL) ||
        store->context != oracle_visit(oracle, loop->body)->context)
        return "the loop may not store it, and so it may not exist";
    if (lanes_would_race(arena, oracle, loop, store))
        return "lanes share the loop, and do not reduce into it";
    FOR_EACH_OF (access, oracle_accesses_in(oracle, loop)) {
        /* A reduction clause says that nothing else touches its object. */
        bool is_same = oracle_same_place(access, store);
        if (is_same ? access->call || access->is_atomic
                    : !reduction_into(loop, step->access) &&
                          oracle_may_meet(oracle, store, access, oracle->request.may_assume ? repeated : NULL))
            return "another access in the loop may be to it";
    }
    return NULL;
}

static void replace_accesses(struct arena *arena, const struct iteration *oracle, struct stmt *loop,
                             const struct access *store, struct variable *kept)
{
    stmt_list loops = find_statements(arena, loop, STMT_FOR);
    FOR_EACH_OF (access, oracle_accesses_in(oracle, loop)) {
        if (!oracle_same_place(access, store))
            continue;
        FOR_EACH (inner, loops)
            if (access->loops & oracle_loop(oracle, inner) && reduction_into(inner, access->lvalue))
                reduction_into(inner, access->lvalue)->section.base = build_variable(arena, kept);
        *(struct expr *)access->lvalue = *build_variable(arena, kept);
    }
}

const char *step_keep(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest_oracle(nest, false);
    axis_set repeated = 0;
    const char *obstacle = keep_obstacle(nest, oracle, step, &repeated);
    if (obstacle && (!oracle || keep_obstacle(nest, oracle = nest_oracle(nest, true), step, &repeated)))
        return obstacle;

    struct stmt *loop = step->loop, *unchanged = clone_code(arena, loop);
    struct loop_form form = form_of(arena, loop);
    struct expr *runs = loop_form_runs(arena, &form), *element = oracle_spell(oracle, step->access, loop);
    /* With no iterations, it still sets an index that is declared outside it. */
    struct stmt *otherwise = form.declares_index ? NULL : clone_stmt(arena, loop->children.items[0]);
    const struct variable *root = lvalue_root(element);
    struct variable *kept = build_temporary(arena, root && !root->is_generated ? root->name : "element",
                                            type_unqualified(arena, element->type));
    add_transformation(
        arena, loop,
        arena_format(arena, "%s is kept in a register through the loop", describe_expr(nest->plan, step->access)));
    replace_accesses(arena, oracle, loop, oracle_access(oracle, step->access), kept);

    struct stmt *block = arena_copy(arena, loop, sizeof *loop);
    stmt_prepend(arena, block, build_declare(arena, kept, clone_expr(arena, element)));
    stmt_append(arena, block, build_evaluate(arena, build_assign(arena, element, build_variable(arena, kept))));
    block = build_if(arena, runs, block, otherwise);
    struct expr *condition = nest_condition(nest, oracle, repeated);
    *loop = condition ? *build_if(arena, condition, block, unchanged) : *block;
    nest->detail = condition ? ", where a test shows that nothing else touches it" : "";
    return NULL;
}
