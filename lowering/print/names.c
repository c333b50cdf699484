/* Chooses the names in generated code. Variables keep the user's names. A variable gets a numeric suffix only where
 * lowering has put two with the same name in scope together. */
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"
#include "support/hash.h"

static struct binding innermost(const struct printer *printer)
{
    return printer->bindings.count ? printer->bindings.items[printer->bindings.count - 1] : (struct binding){0};
}

/* The highest suffix known to be taken for the name, or null if the name is free. */
static const int *last_number(const struct printer *printer, const char *name)
{
    return trie_find(innermost(printer).numbers, hash_string(HASH_START, name));
}

static void take_name(struct printer *printer, const char *name, int number)
{
    struct binding *binding = &printer->bindings.items[printer->bindings.count - 1];
    binding->numbers = trie_with(printer->arena, binding->numbers, hash_string(HASH_START, name),
                                 ARENA_NEW(printer->arena, int, number));
}

static const char *bind_free_name(struct printer *printer, const struct variable *variable, const char *wanted)
{
    const char *name = wanted;
    int number = last_number(printer, wanted) ? *last_number(printer, wanted) : 1;
    while (last_number(printer, name))
        name = arena_format(printer->arena, "%s_%d", wanted, ++number);
    print_bind_as(printer, variable, name);
    if (number > 1)
        take_name(printer, wanted, number);
    return name;
}

const char *print_bind(struct printer *printer, const struct variable *variable)
{
    const char *prefix = printer->dialect->prefix && !variable->is_generated ? printer->dialect->prefix : "";
    const char *suffix = LIST_HAS(printer->copied, variable) ? "_outer" : "";
    return bind_free_name(printer, variable, arena_format(printer->arena, "%s%s%s", prefix, variable->name, suffix));
}

void print_bind_as(struct printer *printer, const struct variable *variable, const char *text)
{
    struct binding binding = innermost(printer);
    if (variable)
        binding.names = trie_with(printer->arena, binding.names, (uintptr_t)variable, text);
    LIST_PUSH(printer->arena, printer->bindings, binding);
    take_name(printer, text, 1);
}

const char *print_temporary(struct printer *printer, const char *name)
{
    return bind_free_name(printer, NULL, arena_format(printer->arena, "__acc_%s", name));
}

void print_reserve_functions(struct printer *printer, const struct stmt *code)
{
    FOR_EACH_OF (name, find_expressions(printer->arena, code, EXPR_FUNCTION))
        print_bind_as(printer, NULL, name->function->name);
}

void print_reserve_names(struct printer *printer, const struct stmt *code)
{
    print_reserve_functions(printer, code);
    FOR_EACH_OF (variable, free_variables_of(printer->arena, code))
        if (!print_is_bound(printer, variable))
            print_bind_as(printer, NULL, variable->name);
}

static const char *bound_name(const struct printer *printer, const struct variable *variable)
{
    return trie_find(innermost(printer).names, (uintptr_t)variable);
}

void print_unbind_since(struct printer *printer, size_t scope)
{
    if (printer->bindings.count > scope)
        printer->bindings.items[printer->bindings.count - 1].names =
            scope ? printer->bindings.items[scope - 1].names : NULL;
}

bool print_is_bound(const struct printer *printer, const struct variable *variable)
{
    return bound_name(printer, variable);
}

/* Whether `needs` has yet to declare the thing. If so, the caller must declare it, since it now counts as declared. */
static bool is_undeclared(struct printer *printer, const void *thing)
{
    if (!printer->needs || LIST_HAS(printer->declared, thing))
        return false;
    LIST_ADD(printer->arena, printer->declared, thing);
    return true;
}

static const char *print_static(struct printer *printer, const struct hoisted_static *hoisted)
{
    const struct variable *variable = hoisted->variable;
    const char *name =
        arena_format(printer->arena, "__acc_static_%td_%s", hoisted - printer->plan->statics.items, variable->name);
    if (!is_undeclared(printer, variable))
        return name;
    const char *declarator = print_declarator(printer, variable->type, name);
    const char *value = hoisted->value ? print_expr(printer, hoisted->value, PRECEDENCE_ASSIGN) : NULL;
    text_lines(printer->needs, "static %s%s%s%s;", variable->is_thread_local ? "__thread " : "", declarator,
               value ? " = " : "", value ? value : "");
    return name;
}

const char *print_variable(struct printer *printer, const struct variable *variable)
{
    const char *name = bound_name(printer, variable);
    if (name)
        return name;
    if (variable->host_extent)
        return arena_format(printer->arena, printer->is_for_messages ? "(%s)" : "((long)(%s))", variable->host_extent);
    if (printer->is_for_messages)
        return variable->is_generated ? "..." : variable->name;
    const struct hoisted_static *hoisted = printer->needs ? plan_static(printer->plan, variable) : NULL;
    if (hoisted)
        return print_static(printer, hoisted);
    if (variable->storage == STORAGE_EXTERNAL && !variable->is_file_scope && is_undeclared(printer, variable)) {
        const char *type = print_type(printer, variable->type);
        text_lines(printer->needs, "extern %s__typeof__(%s) %s;",
                   type_innermost(variable->type)->is_const ? "const " : "", type, variable->name);
    }
    return variable->name;
}

const char *print_function(struct printer *printer, const struct function *function)
{
    bool is_builtin = !strncmp(function->name, "__builtin_", strlen("__builtin_")) ||
                      (function->is_library && function->is_undeclared);
    bool is_in_scope =
        printer->is_apart ? !strncmp(function->name, "__acc_", strlen("__acc_")) : function->is_file_scope;
    if (!is_in_scope && !is_builtin && is_undeclared(printer, function))
        text_lines(printer->needs, "extern %s;", print_declarator(printer, function->type, function->name));
    return function->name;
}

size_t print_enter_scope(const struct printer *printer)
{
    return printer->bindings.count;
}

void print_leave_scope(struct printer *printer, size_t scope)
{
    printer->bindings.count = scope;
}
