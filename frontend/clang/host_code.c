/* Converts the functions that only the host runs, and stores each tree in the function's `host_body`. This must not
 * change what is known about device code, so a function's `body` and the `is_address_taken` flags of globals are
 * restored afterwards. */
#include "frontend/clang/converter.h"
#include "frontend/tree/query.h"

static bool is_whole(const struct converter *converter, struct token_range range)
{
    FOR_EACH (error, converter->errors)
        if (range.first <= error.token && error.token <= range.last)
            return false;
    FOR_EACH (hole, converter->holes)
        if (range.first <= hole && hole <= range.last)
            return false;
    return true;
}

static variable_list list_unaddressed_globals(struct arena *arena, const struct unit *unit)
{
    variable_list found = {0};
    FOR_EACH (function, unit->functions)
        FOR_EACH_OF (use, find_expressions(arena, function->body, EXPR_VARIABLE))
            if (variable_is_global(use->variable) && !use->variable->is_address_taken)
                LIST_ADD(arena, found, use->variable);
    return found;
}

void convert_host_functions(struct converter *converter, symbol_list definitions, struct unit *unit)
{
    variable_list unaddressed = list_unaddressed_globals(converter->arena, unit);
    FOR_EACH (symbol, definitions) {
        if (symbol->runs_on_device)
            continue;
        struct function *function = function_of(converter, symbol);
        if (function->is_library)
            continue;
        struct stmt *body = function->body;
        convert_function(converter, symbol);
        if (function->body && is_whole(converter, range_of(converter, symbol->definition))) {
            function->host_body = function->body;
            LIST_PUSH(converter->arena, unit->host_functions, function);
        }
        function->body = body;
    }
    FOR_EACH (variable, unaddressed)
        variable->is_address_taken = false;
}
