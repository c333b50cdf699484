/* Finds the varying variables by iterating to a fixed point. The analysis is flow-insensitive: it ignores the order of
 * the statements. */
#include "lowering/oracle/uniform.h"

#include "frontend/tree/query.h"

static struct effects own_effects(struct arena *arena, const struct stmt *stmt)
{
    if (stmt->kind != STMT_IF && !stmt_is_loop(stmt))
        return effects_of_stmt(arena, stmt);
    return effects_of_stmt(arena, stmt_header(arena, stmt));
}

bool stmt_is_uniform(struct arena *arena, const struct stmt *stmt, variable_list varying)
{
    struct effects effects = own_effects(arena, stmt);
    bool jumps = find_jump_out(stmt_is_loop(stmt) ? stmt->body : stmt, JUMP_BREAK | JUMP_CONTINUE);
    return !jumps && !effects.writes_memory && !variables_meet(effects.used, varying) &&
           !variables_meet(effects.declared, varying);
}

bool expr_varies(struct arena *arena, const struct expr *expr, variable_list varying)
{
    return variables_meet(effects_of_expr(arena, expr).used, varying);
}

static void spread(struct arena *arena, const struct stmt *stmt, variable_list *varying)
{
    if (!stmt)
        return;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            spread(arena, child, varying);
    } else if (!stmt_is_uniform(arena, stmt, *varying)) {
        struct effects effects = effects_of_stmt(arena, stmt);
        FOR_EACH (variable, effects.written)
            LIST_ADD(arena, *varying, variable);
        FOR_EACH (variable, effects.declared)
            LIST_ADD(arena, *varying, variable);
    } else if (stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
        spread(arena, stmt->body, varying);
        spread(arena, stmt->otherwise, varying);
    }
}

variable_list varying_with(struct arena *arena, variable_list indices, const struct stmt *body)
{
    struct effects effects = effects_of_stmt(arena, body);
    variable_list varying = {0};
    FOR_EACH (index, indices)
        LIST_PUSH(arena, varying, index);
    FOR_EACH (variable, effects.written)
        if (!LIST_HAS(effects.declared, variable))
            LIST_PUSH(arena, varying, variable);
    for (size_t known = 0; known < varying.count;) {
        known = varying.count;
        spread(arena, body, &varying);
    }
    return varying;
}
