/* The keep step, which is scalar replacement. In `for (k...) c[i][j] += ...`, it loads the element into a variable
 * before the loop and stores it once afterwards. No other access in the loop may alias the element. If the oracle can
 * show that only under a run-time condition, the original loop is kept for when the condition fails. */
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

/* Whether the lanes of a parallel loop would race on the new variable. They may write it only as a reduction. */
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

/* Whether `code` always stores the element. That shows that the element exists, so the new load and store cannot
 * fault. */
static bool is_always_stored(const struct iteration *oracle, const struct access *store, const struct stmt *code)
{
    FOR_EACH_OF (access, oracle_accesses_in(oracle, code))
        if (access->is_write && oracle_same_place(access, store) &&
            access->context == oracle_visit(oracle, code)->context)
            return true;
    return false;
}

/* `code` is the step's loop, or the nest's body. */
static const char *keep_obstacle(struct nest *nest, struct iteration *oracle, const struct step *step,
                                 const struct stmt *code, axis_set *repeated)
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
    struct expr *element = oracle_spell(oracle, step->access, code);
    if (!element || variables_meet(effects_of_expr(arena, element).used, effects_of_stmt(arena, code).declared))
        return "its address changes in the loop";
    if (code == loop ? !loop_form_match(arena, loop, &(struct loop_form){0}, NULL) ||
                           !is_always_stored(oracle, store, loop->body)
                     : !is_always_stored(oracle, store, code) || find_jump_out(code, JUMP_CONTINUE))
        return "the loop may not store it, and so it may not exist";
    if (code != loop && (nest->row_streams || oracle_sharing(oracle, store) != SHARED_BY_ALL))
        return "it is carried to the next iteration, or the body ends in a streaming store";
    if (lanes_would_race(arena, oracle, code, store))
        return "lanes share the loop, and do not reduce into it";
    /* A reduction clause promises that its object is accessed only by expressions spelled like the clause's item. */
    bool is_vouched_for = code == loop && reduction_into(loop, step->access);
    FOR_EACH_OF (access, oracle_accesses_in(oracle, code))
        if (oracle_same_place(access, store)
                ? !access_is_replaceable(arena, access)
                : (!is_vouched_for || expr_same(access->lvalue, step->access)) &&
                      oracle_may_meet(oracle, store, access, oracle->request.may_assume ? repeated : NULL))
            return "another access in the loop may be to it";
    return NULL;
}

static bool needs_old_value(const struct iteration *oracle, const struct access *store, const struct stmt *code)
{
    access_list accesses = oracle_accesses_in(oracle, code);
    size_t first = 0;
    while (!oracle_same_place(accesses.items[first], store))
        first++;
    return !accesses.items[first]->is_write || accesses.items[first]->context != oracle_visit(oracle, code)->context;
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
    struct stmt *loop = step->loop, *code = step->through_body ? nest->body : loop;
    axis_set repeated = 0;
    const char *obstacle = keep_obstacle(nest, oracle, step, code, &repeated);
    if (obstacle && (!oracle || keep_obstacle(nest, oracle = nest_oracle(nest, true), step, code, &repeated)))
        return obstacle;

    struct stmt *unchanged = clone_code(arena, code), *block = build_block(arena);
    struct expr *element = oracle_spell(oracle, step->access, code);
    const struct access *store = oracle_access(oracle, step->access);
    const struct variable *root = lvalue_root(element);
    struct variable *kept = build_temporary(arena, root && !root->is_generated ? root->name : "element",
                                            type_unqualified(arena, element->type));
    add_transformation(
        arena, loop,
        arena_format(arena, "'%s' is kept in a register through the loop", describe_expr(nest->plan, step->access)));
    stmt_append(arena, block,
                build_declare(arena, kept, needs_old_value(oracle, store, code) ? clone_expr(arena, element) : NULL));
    replace_accesses(arena, oracle, code, store, kept);
    stmt_append(arena, block, arena_copy(arena, code, sizeof *code));
    stmt_append(arena, block, build_evaluate(arena, build_assign(arena, element, build_variable(arena, kept))));
    if (code == loop) {
        struct loop_form form = form_of(arena, unchanged);
        /* A loop with no iterations must still initialise an index that is declared outside it. */
        block = build_if(arena, loop_form_runs(arena, &form), block,
                         form.declares_index ? NULL : clone_stmt(arena, unchanged->children.items[0]));
    }
    struct expr *condition = nest_condition(nest, oracle, repeated);
    *code = condition ? *build_if(arena, condition, block, unchanged) : *block;
    if (code != loop && condition)
        wrap_in_block(arena, code);
    nest->detail = arena_format(arena, "%s%s", code == loop ? "" : " and the rest of the iteration",
                                condition ? ", where a test shows that nothing else touches it" : "");
    return NULL;
}
