/* Scalar replacement: `for (k...) c[i][j] += ...` loads the element once and stores it once. That needs every other
 * access in the loop to be elsewhere. Besides what `restrict` and types say, a load that two of the nest's iterations
 * both make is of something that none of them stores, since they are independent. That says nothing of an array
 * of which each iteration, or each lane, has its own. */
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"
#include "lowering/transform/carried.h"
#include "lowering/transform/variation.h"

struct promoter {
    struct nest *nest;
    struct arena *arena;
    variable_list *varying; /* for each of the nest's loops */
};

/* Bit n stands for the nest's loop n. */
typedef unsigned loop_set;
enum { MOST_LOOPS = 8 };

/* One of the loops in `alike` whose iterations all make this access, or none. */
static loop_set repeated_across(const struct promoter *promoter, stmt_list straight, const struct expr *access,
                                loop_set alike)
{
    bool is_certain = false;
    FOR_EACH (stmt, straight)
        is_certain |= evaluates_always(stmt->value, access);
    for (size_t i = promoter->nest->loops.count; is_certain && i-- > 0;)
        if (alike & 1U << i && !expr_varies(promoter->arena, access, promoter->varying[i]))
            return 1U << i;
    return 0;
}

static bool is_reduced(const struct stmt *loop, const struct expr *element)
{
    FOR_EACH (reduction, loop->loop->reductions)
        if (!reduction.section.length && expr_same(reduction.section.base, element))
            return true;
    return false;
}

static bool is_shared(const struct promoter *promoter, const struct expr *element)
{
    struct effects kernel = effects_of_stmt(promoter->arena, promoter->nest->schedule->body);
    return !LIST_HAS(kernel.declared, lvalue_owner(element)) &&
           !expr_uses_carried(element, nest_carried(promoter->nest));
}

static bool stays_in_place(struct arena *arena, const struct effects *loop, struct expr *element)
{
    if (!type_is_arithmetic(element->type) || expr_is_bit_field(element))
        return false;
    struct effects effects = effects_of_expr(arena, element);
    const struct variable *owner = lvalue_owner(element);
    FOR_EACH (variable, effects.used)
        if (LIST_HAS(loop->declared, variable) || (variable != owner && LIST_HAS(loop->written, variable)))
            return false;
    /* The element comes first, and then what its address is loaded from. */
    expr_list accesses = find_accesses(arena, build_evaluate(arena, element));
    return effects_are_pure(&effects) && accesses.count && accesses.items[0] == element &&
           (accesses.count == 1 || element->type->kind == TYPE_FLOATING);
}

static bool stores_only(struct arena *arena, const struct stmt *loop, const struct expr *element)
{
    struct stmt *rest = clone_code(arena, loop);
    replace_object(arena, rest, element, build_variable(arena, build_temporary(arena, "element", element->type)));
    struct effects effects = effects_of_stmt(arena, rest);
    FOR_EACH (variable, effects.written)
        if (!type_is_scalar(variable->type))
            return false;
    return !effects.writes_memory;
}

/* A use of a scalar counts as an access if a pointer may lead to it. */
static expr_list accesses_and_scalars(const struct promoter *promoter, const struct stmt *loop)
{
    const struct region *region = promoter->nest->kernel->region;
    expr_list accesses = find_accesses(promoter->arena, loop);
    FOR_EACH_OF (name, find_expressions(promoter->arena, loop, EXPR_VARIABLE))
        if (type_is_arithmetic(name->type) &&
            (LIST_HAS(region->effects.escaped, name->variable) || LIST_HAS(region->in_memory, name->variable)))
            LIST_PUSH(promoter->arena, accesses, name);
    return accesses;
}

/* Sets `needed` to the loops that must have two iterations for it to be so. */
static bool is_alone(const struct promoter *promoter, const struct stmt *loop, stmt_list straight,
                     const struct expr *element, loop_set alike, loop_set *needed)
{
    if (!stores_only(promoter->arena, loop, element) || code_names_overlap(loop, element))
        return false;
    if (is_reduced(loop, element))
        return true;
    FOR_EACH_OF (access, accesses_and_scalars(promoter, loop)) {
        if (expr_same(access, element) || accesses_are_apart(access, element))
            continue;
        loop_set repeating = repeated_across(promoter, straight, access, alike);
        if (!repeating || !is_shared(promoter, element))
            return false;
        *needed |= repeating;
    }
    return !loop->loop->is_parallel;
}

static struct expr *repeats(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form = form_of(arena, loop);
    return build_binary(arena, OPERATOR_GREATER_EQUAL, loop_form_trips(arena, &form),
                        build_integer(arena, &type_int, 2));
}

static void promote(const struct promoter *promoter, struct stmt *loop, struct expr *element, loop_set needed)
{
    struct arena *arena = promoter->arena;
    struct loop_form form = form_of(arena, loop);
    struct expr *runs = loop_form_runs(arena, &form), *test = build_integer(arena, &type_int, 1);
    struct stmt *unchanged = clone_code(arena, loop);
    FOR_EACH (outer, promoter->nest->loops)
        if (needed & 1U << outer_at)
            test = build_binary(arena, OPERATOR_AND, test, repeats(arena, outer));
    /* With no iterations, it still sets an index that is declared outside it. */
    struct stmt *otherwise = form.declares_index ? NULL : clone_code(arena, loop);
    element = clone_expr(arena, element);
    const struct variable *root = lvalue_root(element);
    struct variable *kept =
        build_temporary(arena, root ? root->name : "element", type_unqualified(arena, element->type));
    add_transformation(
        arena, loop,
        arena_format(arena, "%s is kept in a register through the loop", describe_expr(promoter->nest->plan, element)));
    replace_object(arena, loop, element, build_variable(arena, kept));
    struct stmt *block = arena_copy(arena, loop, sizeof *loop);
    stmt_prepend(arena, block, build_declare(arena, kept, clone_expr(arena, element)));
    stmt_append(arena, block, build_evaluate(arena, build_assign(arena, element, build_variable(arena, kept))));
    block = build_if(arena, runs, block, otherwise);
    *loop = needed ? *build_if(arena, test, block, unchanged) : *block;
    size_t count = promoter->nest->loops.count;
    if (needed && count > 1 && needed >> (count - 2) << (count - 2) == needed)
        LIST_PUSH(arena, promoter->nest->repetition_tests, loop);
}

static bool is_plain_loop(struct arena *arena, const struct stmt *loop, const struct effects *effects)
{
    if (!effects_call_only_pure(effects))
        return false;
    return !effects->escaped.count && loop_form_match(arena, loop, &(struct loop_form){0}, NULL) &&
           !find_jump_out(loop->body, JUMP_BREAK | JUMP_CONTINUE);
}

static bool try_loop(const struct promoter *promoter, struct stmt *loop, loop_set alike)
{
    struct arena *arena = promoter->arena;
    struct effects effects = effects_of_stmt(arena, loop);
    if (!is_plain_loop(arena, loop, &effects))
        return false;
    stmt_list straight = straight_statements(arena, loop->body);
    FOR_EACH (stmt, straight) {
        if (stmt->kind != STMT_EXPRESSION || stmt->value->kind != EXPR_ASSIGN)
            continue;
        struct expr *element = stmt->value->operands.items[0];
        loop_set needed = 0;
        if (stays_in_place(arena, &effects, element) && is_alone(promoter, loop, straight, element, alike, &needed)) {
            promote(promoter, loop, element, needed);
            return true;
        }
    }
    return false;
}

/* `alike` has the loops whose iterations all reach `stmt` equally often. */
static void visit(const struct promoter *promoter, struct stmt *stmt, loop_set alike)
{
    if (!stmt)
        return;
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (child, stmt->children)
            visit(promoter, child, alike);
    if (stmt->kind != STMT_IF && !stmt_is_loop(stmt))
        return;
    for (size_t i = 0; i < promoter->nest->loops.count; i++)
        if (alike & 1U << i && !stmt_is_uniform(promoter->arena, stmt, promoter->varying[i]))
            alike &= ~(1U << i);
    if (stmt->kind == STMT_FOR && try_loop(promoter, stmt, alike))
        return;
    visit(promoter, stmt->body, alike);
    visit(promoter, stmt->otherwise, alike);
}

void promote_elements(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *body = nest_loop(nest, 0)->body;
    struct effects effects = effects_of_stmt(arena, body);
    if (!variation_is_visible(&effects) || nest->loops.count > MOST_LOOPS ||
        !find_statements(arena, body, STMT_FOR).count)
        return;
    variable_list varying[MOST_LOOPS];
    FOR_EACH (loop, nest->loops)
        varying[loop_at] = varying_in_loop(arena, loop, body);
    visit(&(struct promoter){nest, arena, varying}, body, find_jump_out(body, JUMP_CONTINUE) ? 0 : ~0U);
}
