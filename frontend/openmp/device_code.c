/* Finds device code by following calls, starting from the compute constructs and routines. */
#include "frontend/openmp/device_code.h"

#include "frontend/directives/table.h"
#include "frontend/tree/query.h"

static void add_function(struct arena *arena, stmt_list *found, const struct function *function)
{
    if (function && function->body)
        LIST_ADD(arena, *found, function->body);
}

static void add_roots(struct arena *arena, stmt_list *found, const struct function *function)
{
    bool has_loops = false, has_host_directives = false;
    FOR_EACH_OF (stmt, find_statements(arena, function->body, STMT_DIRECTIVE)) {
        has_loops |= stmt->directive->kind == DIRECTIVE_LOOP;
        if (directive_is_in(stmt->directive, ON_COMPUTE))
            LIST_PUSH(arena, *found, stmt);
        enum directive_kind kind = stmt->directive->kind;
        has_host_directives |= kind != DIRECTIVE_LOOP && kind != DIRECTIVE_ATOMIC && kind != DIRECTIVE_CACHE;
    }
    if (function->routine || (has_loops && !has_host_directives))
        add_function(arena, found, function);
}

stmt_list find_device_statements(struct arena *arena, const struct unit *unit)
{
    stmt_list found = {0};
    FOR_EACH (function, unit->functions)
        add_roots(arena, &found, function);
    FOR_EACH (directive, unit->directives)
        FOR_EACH (clause, directive->clauses)
            add_function(arena, &found, clause->bound);
    FOR_EACH (code, found)
        FOR_EACH_OF (name, find_expressions(arena, code, EXPR_FUNCTION))
            add_function(arena, &found, name->function);
    return found;
}
