/* `int at; ... at = i * n + j;` becomes a declaration with a value, in the innermost block that has all its uses. The
 * other transformations then see old C as they see new. */
#include "lowering/rewrite.h"
#include "lowering/transform/transform.h"

static bool becomes_declaration(struct arena *arena, struct stmt *stmt, struct variable *variable)
{
    const struct expr *value = stmt->kind == STMT_EXPRESSION ? stmt->value : NULL;
    if (!value || value->kind != EXPR_ASSIGN || value->op != OPERATOR_NONE ||
        !expr_same(value->operands.items[0], build_variable(arena, variable)) ||
        expr_uses(value->operands.items[1], variable))
        return false;
    struct span span = stmt->span;
    *stmt = *build_declare(arena, variable, value->operands.items[1]);
    stmt->span = span;
    return true;
}

static bool sink(struct arena *arena, struct stmt *stmt, struct variable *variable)
{
    struct stmt *first = NULL;
    size_t users = 0;
    FOR_EACH (child, stmt->children)
        if (stmt_uses(child, variable) && !users++)
            first = child;
    if (first)
        return becomes_declaration(arena, first, variable) ||
               (users == 1 && stmt->kind == STMT_BLOCK && sink(arena, first, variable));
    if ((stmt->kind != STMT_IF && !stmt_is_loop(stmt)) || expr_uses(stmt->value, variable) ||
        expr_uses(stmt->step, variable) || stmt_uses(stmt->otherwise, variable))
        return false;
    if (stmt->kind == STMT_FOR)
        FOR_EACH (reduction, stmt->loop->reductions)
            if (section_root(&reduction.section) == variable)
                return false;
    return sink(arena, stmt->body, variable);
}

static bool sink_in_block(struct stmt *block, void *arena)
{
    if (block->kind != STMT_BLOCK)
        return block->kind != STMT_SWITCH;
    stmt_list kept = {0};
    FOR_EACH (child, block->children)
        if (child->kind != STMT_DECLARE || child->value || !type_is_scalar(child->variable->type) ||
            !sink(arena, block, child->variable))
            LIST_PUSH((struct arena *)arena, kept, child);
    block->children = kept;
    return true;
}

void sink_declarations_to_values(const struct nest *nest)
{
    struct stmt *body = nest_loop(nest, 0)->body;
    struct effects effects = effects_of_stmt(nest->plan->arena, body);
    if (!effects.has_labels && !effects.has_opaque && !variables_meet(effects.escaped, effects.declared))
        walk_stmt(body, &(struct visitor){.stmt = sink_in_block, .context = nest->plan->arena});
}
