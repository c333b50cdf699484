/* Reads a directive's clauses and loops for the variables that it makes private (OpenACC 2.6.1). */
#include "lowering/analysis/effects/privates.h"

#include "frontend/directive.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/loop_form.h"

static int associated_loops(const struct directive *directive)
{
    if (directive->kind != DIRECTIVE_LOOP && !directive->is_combined)
        return 0;
    const struct clause *collapse = directive_clause(directive, CLAUSE_COLLAPSE);
    const struct clause *tile = directive_clause(directive, CLAUSE_TILE);
    int count = collapse ? collapse->number : 1;
    return tile && (int)tile->values.count > count ? (int)tile->values.count : count;
}

static const struct stmt *first_loop(const struct stmt *stmt)
{
    if (!stmt || stmt->kind == STMT_FOR)
        return stmt;
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (child, stmt->children)
            if (stmt_unwrapped(child)->kind == STMT_FOR)
                return stmt_unwrapped(child);
    return NULL;
}

variable_list privates_of_directive(struct arena *arena, const struct stmt *stmt)
{
    variable_list privates = {0};
    FOR_EACH (clause, stmt->directive->clauses)
        if (clause->kind == CLAUSE_PRIVATE || clause->kind == CLAUSE_FIRSTPRIVATE)
            FOR_EACH (item, clause->items)
                if (item->base->kind == EXPR_VARIABLE)
                    LIST_ADD(arena, privates, item->variable);
    const struct stmt *loop = associated_loops(stmt->directive) ? first_loop(stmt->body) : NULL;
    for (int left = associated_loops(stmt->directive); loop && left > 0; left--) {
        struct loop_form form;
        if (loop_form_match(arena, loop, &form, NULL) && !form.declares_index)
            LIST_ADD(arena, privates, form.index);
        loop = first_loop(stmt_unwrapped(loop->body));
    }
    return privates;
}

static void add_input(struct arena *arena, expr_list *inputs, struct expr *input)
{
    if (input)
        LIST_PUSH(arena, *inputs, input);
}

expr_list privates_clause_inputs(struct arena *arena, const struct stmt *stmt)
{
    expr_list inputs = {0};
    FOR_EACH (clause, stmt->directive->clauses) {
        if (clause->kind == CLAUSE_CACHE)
            continue;
        FOR_EACH (value, clause->values)
            add_input(arena, &inputs, value);
        add_input(arena, &inputs, clause->chunk);
        add_input(arena, &inputs, clause->device_number);
        FOR_EACH (item, clause->items) {
            if (clause->kind != CLAUSE_PRIVATE && clause->kind != CLAUSE_REDUCTION)
                add_input(arena, &inputs, item->base);
            FOR_EACH (range, item->ranges) {
                add_input(arena, &inputs, range.lower);
                add_input(arena, &inputs, range.length);
            }
        }
    }
    return inputs;
}
