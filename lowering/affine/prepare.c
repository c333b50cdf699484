/* Prepares a nest for the affine model. A cheap walk over the statements rejects most nests first.
 *
 * Programs often declare indices and temporaries at the top of a function and reuse them in every loop, which creates
 * false dependences. Giving each loop its own copy removes those. */
#include "lowering/affine/tiling.h"
#include "lowering/analysis/contents.h"
#include "lowering/analysis/scalars.h"
#include "lowering/directives/privatize.h"

enum { MOST_LOOPS = 12, MOST_ACCESSES = 64 };

static bool expr_is_statement(const struct expr *expr)
{
    return expr->kind == EXPR_STATEMENT;
}

static bool find_irregular(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind > STMT_FOR || (stmt->kind == STMT_FOR && stmt->loop->prefetches);
    return true;
}

/* Whether the type has a run-time length. The model replaces constants by their values, and cannot do so inside a
 * type. */
static bool has_extent(const struct type *type)
{
    return type && (type_is_variable_array(type) || (type->kind == TYPE_POINTER && has_extent(type->target)));
}

static const char *variable_obstacle(const struct tiling_request *request, const struct effects *effects)
{
    FOR_EACH (variable, effects->used)
        if (LIST_HAS(request->region->in_memory, variable) || variable->is_thread_local)
            return "a pointer may lead to one of its scalars, or one is thread-local";
    FOR_EACH (variable, effects->declared)
        if (variable_is_static(variable) || variable->type->is_volatile || has_extent(variable->type))
            return "it declares a static or volatile variable, or a type with a run-time size";
    FOR_EACH (variable, effects->written) {
        bool is_reachable = variable_is_static(variable) || variable->is_address_taken;
        if (type_is_scalar(variable->type) && !LIST_HAS(effects->declared, variable) &&
            (request->root != ROOT_SEQUENTIAL || is_reachable))
            return "it changes a scalar that is declared outside it";
    }
    return NULL;
}

const char *nest_shape_obstacle(const struct tiling_request *request)
{
    struct arena *arena = request->plan->arena;
    const struct stmt *root = request->loop;
    stmt_list loops = find_statements(arena, root, STMT_FOR);
    if ((loops.count < 2 && request->root != ROOT_INNERMOST) || loops.count > MOST_LOOPS ||
        find_accesses(arena, root).count > MOST_ACCESSES)
        return "it is a single loop, or is very long";
    bool is_irregular = stmt_has_expr(root, expr_is_statement);
    walk_stmt((struct stmt *)root, &(struct visitor){.stmt = find_irregular, .context = &is_irregular});
    FOR_EACH (loop, loops) {
        struct loop_form form;
        is_irregular |= !loop_form_match(arena, loop, &form, NULL) || form.index->type->kind != TYPE_INTEGER;
    }
    struct effects effects = effects_of_stmt(arena, root);
    if (is_irregular || effects.has_side_effects || code_has_own_storage(arena, root))
        return "it has a jump, an uncounted loop, a side effect or an array of its own";
    if (root->loop->reductions.count)
        return "it has a reduction";
    return variable_obstacle(request, &effects);
}

/* Returns false if the loop's index is needed after it. */
static bool give_own_scalars(struct arena *arena, const struct stmt *scope, struct stmt *loop)
{
    struct loop_form form = form_of(arena, loop);
    if (!form.declares_index && scalars_live_after(arena, scope, loop, form.index, false))
        return false;
    privatize_index(arena, loop);
    struct effects effects = effects_of_stmt(arena, loop->body);
    variable_list privates = {0};
    FOR_EACH (variable, effects.written) {
        if (variable == form_of(arena, loop).index)
            return false;
        if (type_is_scalar(variable->type) && !LIST_HAS(effects.declared, variable) &&
            scalars_classify(arena, loop, variable).kind == LOOP_USE_PRIVATE &&
            !scalars_live_after(arena, scope, loop, variable, false))
            LIST_PUSH(arena, privates, variable);
    }
    if (privates.count)
        privatize_variables(arena, loop_block(arena, loop), privates);
    return true;
}

struct stmt *nest_with_own_scalars(struct arena *arena, const struct stmt *loop)
{
    struct stmt *copy = clone_code(arena, loop), *scope = build_block(arena);
    LIST_PUSH(arena, scope->children, copy);
    stmt_list loops = find_statements(arena, copy, STMT_FOR);
    for (size_t i = loops.count; i-- > 0;)
        if (!give_own_scalars(arena, scope, loops.items[i]))
            return NULL;
    struct effects effects = effects_of_stmt(arena, copy);
    FOR_EACH (variable, effects.written)
        if (type_is_scalar(variable->type) && !LIST_HAS(effects.declared, variable))
            return NULL;
    return copy;
}
