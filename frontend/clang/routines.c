/* Converts function definitions: those with directives, routines, and whatever device code calls (OpenACC 2.15.1). */
#include "frontend/clang/converter.h"
#include "frontend/tree/walk.h"

void convert_function(struct converter *converter, struct symbol *symbol)
{
    struct function *function = function_of(converter, symbol);
    if (function->body || !symbol->has_definition)
        return;
    cursor_list children = children_of(converter, symbol->definition);
    if (!children.count || clang_getCursorKind(children.items[children.count - 1]) != CXCursor_CompoundStmt) {
        note_hole(converter, range_of(converter, symbol->definition));
        return;
    }
    converter->scope = (struct function_scope){.function = function};
    stmt_list statements = {0};
    convert_parameters(converter, symbol->definition, &statements);
    function->body = convert_stmt(converter, children.items[children.count - 1]);
    check_declared_bounds(converter, function, statements);
    FOR_EACH (child, function->body->children)
        LIST_PUSH(converter->arena, statements, child);
    function->body->children = statements;
    converter->scope = (struct function_scope){0};
}

static struct symbol *function_named(const struct converter *converter, const char *name)
{
    struct symbol *symbol = find_symbol(converter, name);
    return symbol && symbol->is_function ? symbol : NULL;
}

/* Finds the function that an unnamed `routine` directive applies to. The directive stands before or inside its
 * declaration. */
static struct symbol *following_function(const struct converter *converter, const struct written_directive *written)
{
    const struct tokens *tokens = converter->tokens;
    for (size_t at = written->token; tokens->at[at].kind != TOKEN_EDGE; at++) {
        const struct token *token = &tokens->at[at];
        if (token->symbol == ';' || token->symbol == '=' || token->symbol == '}' ||
            (token->symbol == '{' && token[-1].symbol == ')'))
            return NULL;
        if (token->kind == TOKEN_DIRECTIVE || token->symbol == '{' ||
            (token->symbol == '(' && token_is_one_of(tokens, at - 1, "__attribute__ __attribute __typeof__ typeof")))
            at = token->partner;
        else if (token->kind == TOKEN_WORD && !token_is_one_of(tokens, at - 1, "struct union enum") &&
                 function_named(converter, token_text(tokens, at)))
            return function_named(converter, token_text(tokens, at));
    }
    return NULL;
}

static struct symbol *routine_subject(struct converter *converter, struct written_directive *written)
{
    if (!written->routine_name) {
        struct symbol *symbol = following_function(converter, written);
        if (!symbol)
            reject(converter->reader, written, written->token + 1,
                   "'routine' must come just before a function; or name one, as in 'routine(name)'");
        return symbol;
    }
    const char *name = token_text(converter->tokens, written->routine_name);
    struct symbol *symbol = function_named(converter, name);
    if (!symbol)
        reject(converter->reader, written, written->routine_name,
               "'%s' is not declared as a function; declare it before this directive", name);
    return symbol;
}

static enum clause_kind level_of(const struct directive *routine, enum device_kind device)
{
    static const enum clause_kind levels[] = {CLAUSE_GANG, CLAUSE_WORKER, CLAUSE_VECTOR};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (directive_clause_for(routine, levels[i], device))
            return levels[i];
    return CLAUSE_SEQ;
}

static bool agrees_with_earlier(struct converter *converter, struct written_directive *written,
                                const struct function *function)
{
    for (enum device_kind device = 0; function->routine && device < DEVICE_KIND_COUNT; device++) {
        enum clause_kind level = level_of(function->routine, device);
        if (level == level_of(written->directive, device))
            continue;
        reject(converter->reader, written, written->token + 1,
               "'%s' is already a '%s' routine; give both directives the same level", function->name,
               clause_name(level));
        diagnose_note(converter->diagnostics, function->routine->span.begin, "the earlier directive is here");
        return false;
    }
    return true;
}

struct reach {
    struct converter *converter;
    symbol_list found;
    bool has_orphan;
};

static void add_device_function(struct reach *reach, struct symbol *symbol)
{
    if (!symbol || symbol->runs_on_device)
        return;
    symbol->runs_on_device = true;
    LIST_PUSH(reach->converter->arena, reach->found, symbol);
}

static void bind_routine(struct reach *reach, const struct written_clause *clause, const struct function *routine)
{
    struct converter *converter = reach->converter;
    struct symbol *bound = function_named(converter, clause->bound_name);
    add_device_function(reach, bound);
    clause->clause->bound = bound ? function_of(converter, bound)
                                  : ARENA_NEW(converter->arena, struct function, .name = clause->bound_name,
                                              .type = routine->type, .offset = clause->clause->offset);
}

static void attach_routine(struct reach *reach, struct written_directive *written)
{
    struct converter *converter = reach->converter;
    if (!written->has_marker)
        complete_directive(converter->reader, written, &(struct directive_setting){0});
    struct symbol *symbol = routine_subject(converter, written);
    struct function *function = symbol ? function_of(converter, symbol) : NULL;
    if (!function || !agrees_with_earlier(converter, written, function))
        return;
    FOR_EACH (clause, written->clauses)
        if (clause->bound_name)
            bind_routine(reach, clause, function);
    /* Directives in a header and at the definition may differ in `bind` and `nohost`. Keep the one with more
     * clauses. */
    if (!function->routine || written->directive->clauses.count > function->routine->clauses.count)
        function->routine = written->directive;
    add_device_function(reach, symbol);
}

static bool find_callee(struct expr *expr, void *context)
{
    struct reach *reach = context;
    if (expr->kind == EXPR_FUNCTION)
        add_device_function(reach, function_named(reach->converter, expr->function->name));
    return true;
}

/* A loop directive's chunk size and section bounds are evaluated on the device, so their callees are device code
 * too. */
static bool find_clause_callees(struct stmt *stmt, void *context)
{
    const struct visitor visitor = {.expr = find_callee, .context = context};
    if (stmt->kind != STMT_DIRECTIVE || stmt->directive->kind != DIRECTIVE_LOOP)
        return true;
    FOR_EACH (clause, stmt->directive->clauses) {
        walk_expr(clause->chunk, &visitor);
        FOR_EACH (item, clause->items) {
            FOR_EACH (range, item->ranges) {
                walk_expr(range.lower, &visitor);
                walk_expr(range.length, &visitor);
            }
        }
    }
    return true;
}

static bool find_device_code(struct stmt *stmt, void *context)
{
    struct reach *reach = context;
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    if (directive_is_in(stmt->directive, ON_COMPUTE)) {
        walk_stmt(stmt->body, &(struct visitor){find_clause_callees, find_callee, reach});
        return false;
    }
    reach->has_orphan |= directive_is_in(stmt->directive, ON_LOOP | ON_ATOMIC);
    return true;
}

/* Marks the device functions whose address is taken, and which a function pointer may therefore lead to. It searches
 * the tokens, because most host code is never converted to a tree. A variable of the same name marks the function too,
 * which errs on the safe side. */
static void find_taken_addresses(struct converter *converter)
{
    const struct tokens *tokens = converter->tokens;
    for (size_t at = 1; at < tokens->count; at++) {
        const struct token *token = &tokens->at[at];
        if (token->kind == TOKEN_DIRECTIVE)
            at = token->partner;
        if (token->kind != TOKEN_WORD || token[1].symbol == '(' || token_is_one_of(tokens, at - 1, ". ->"))
            continue;
        struct symbol *symbol = function_named(converter, token_text(tokens, at));
        if (symbol && symbol->runs_on_device)
            function_of(converter, symbol)->is_address_taken = true;
    }
}

void convert_device_functions(struct converter *converter, symbol_list with_directives)
{
    struct reach reach = {.converter = converter};
    FOR_EACH (written, converter->reader->directives)
        if (written->directive->kind == DIRECTIVE_ROUTINE && !written->has_failed)
            attach_routine(&reach, written);
    FOR_EACH (symbol, with_directives) {
        reach.has_orphan = false;
        walk_stmt(symbol->function->body, &(struct visitor){.stmt = find_device_code, .context = &reach});
        if (reach.has_orphan)
            add_device_function(&reach, symbol);
    }
    FOR_EACH (symbol, reach.found) {
        convert_function(converter, symbol);
        if (symbol->has_definition)
            require_whole(converter, range_of(converter, symbol->definition));
        walk_stmt(symbol->function->body, &(struct visitor){find_clause_callees, find_callee, &reach});
    }
    if (reach.found.count)
        find_taken_addresses(converter);
}
