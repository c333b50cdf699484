/* Records every assignment of one pointer from another. The analysis is flow-insensitive: it ignores the order of the
 * assignments. */
#include "lowering/oracle/aliasing/origins.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/oracle/aliasing/leaks.h"

struct derivation {
    struct variable *holder;
    const struct expr *value;
};

struct origins {
    struct arena *arena;
    const struct function *function;
    struct effects effects;
    LIST(struct derivation) derivations;
    leak_list leaks;
    variable_list receivers; /* the variables that may receive any leaked pointer */
};

static void note(struct origins *origins, struct variable *holder, const struct expr *value)
{
    if (holder && value && !type_is_arithmetic(type_innermost(value->type)))
        LIST_PUSH(origins->arena, origins->derivations, (struct derivation){holder, clone_expr(origins->arena, value)});
}

static bool note_declaration(struct stmt *stmt, void *origins)
{
    if (stmt->kind == STMT_DECLARE)
        note(origins, stmt->variable, stmt->value);
    return true;
}

static bool note_assignment(struct expr *expr, void *origins)
{
    if (expr->kind == EXPR_ASSIGN)
        note(origins, lvalue_root(expr->operands.items[0]), expr->operands.items[1]);
    return true;
}

/* Adds the variables that may be set from those in the list. */
static void add_derived(struct arena *arena, const struct origins *origins, variable_list *variables)
{
    FOR_EACH (variable, *variables)
        FOR_EACH (derivation, origins->derivations)
            if (expr_uses(derivation.value, variable))
                LIST_ADD(arena, *variables, derivation.holder);
}

static variable_list derived_from(struct arena *arena, const struct origins *origins, const struct variable *source)
{
    variable_list derived = {0};
    LIST_PUSH(arena, derived, (struct variable *)source);
    add_derived(arena, origins, &derived);
    return derived;
}

static bool is_plain_pointer(const struct type *type)
{
    return type->kind == TYPE_POINTER && type_is_arithmetic(type_innermost(type->target));
}

static void find_receivers(struct origins *origins)
{
    FOR_EACH (variable, origins->effects.used) {
        const struct type *type = type_innermost(variable->type);
        if (!type_is_arithmetic(type) &&
            (!is_plain_pointer(type) || variable_is_static(variable) || LIST_HAS(origins->effects.escaped, variable)))
            LIST_PUSH(origins->arena, origins->receivers, variable);
    }
    FOR_EACH (derivation, origins->derivations)
        if (leaks_may_return(derivation.value))
            LIST_ADD(origins->arena, origins->receivers, derivation.holder);
    add_derived(origins->arena, origins, &origins->receivers);
}

const struct origins *origins_of(struct arena *arena, const struct function *function, const struct origins *known)
{
    if (!function || !function->body)
        return NULL;
    if (known && known->function == function)
        return known;
    struct origins *origins =
        ARENA_NEW(arena, struct origins, .arena = arena, .function = function, .effects = *function_effects(function));
    walk_stmt(function->body, &(struct visitor){note_declaration, note_assignment, origins});
    origins->leaks = leaks_of(arena, function, origins->effects.has_labels);
    find_receivers(origins);
    return origins;
}

bool origins_expose(const struct origins *origins, const struct variable *object)
{
    if (object->is_address_taken || variable_is_static(object))
        return true;
    return !origins || !LIST_HAS(origins->effects.used, object) || LIST_HAS(origins->effects.escaped, object);
}

bool origins_is_argument(const struct origins *origins, const struct variable *pointer)
{
    return origins && LIST_HAS(origins->function->parameters, pointer) && !LIST_HAS(origins->effects.written, pointer);
}

bool origins_may_derive(struct arena *arena, const struct origins *origins, const struct variable *holder,
                        const struct variable *source)
{
    if (!origins || !LIST_HAS(origins->effects.used, holder) || !LIST_HAS(origins->effects.used, source))
        return holder->storage != STORAGE_PARAMETER && !holder->type->is_restrict;
    variable_list derived = derived_from(arena, origins, source);
    return LIST_HAS(derived, holder);
}

bool origins_may_receive(struct arena *arena, const struct origins *origins, const struct variable *holder,
                         const struct variable *source, size_t offset)
{
    if (!origins || !LIST_HAS(origins->receivers, holder))
        return false;
    variable_list derived = derived_from(arena, origins, source);
    FOR_EACH (leak, origins->leaks)
        if (leak.offset < offset && LIST_HAS(derived, leak.variable))
            return true;
    return false;
}

struct address_search {
    const struct variable *variable;
    variable_list holders;
    bool found;
};

static bool find_address(struct expr *expr, void *context)
{
    struct address_search *search = context;
    search->found |= expr->kind == EXPR_ADDRESS
                         ? lvalue_owner(expr->operands.items[0]) == search->variable
                         : expr->kind == EXPR_VARIABLE && LIST_HAS(search->holders, expr->variable);
    return !type_is_arithmetic(expr->type) && expr->kind != EXPR_CALL;
}

bool origins_point_to(struct arena *arena, const struct origins *origins, const struct variable *pointer,
                      const struct variable *variable)
{
    struct address_search search = {.variable = variable};
    for (bool has_grown = origins; has_grown;) {
        has_grown = false;
        FOR_EACH (derivation, origins->derivations) {
            search.found = false;
            walk_expr((struct expr *)derivation.value, &(struct visitor){.expr = find_address, .context = &search});
            if (search.found && !LIST_HAS(search.holders, derivation.holder)) {
                LIST_PUSH(arena, search.holders, derivation.holder);
                has_grown = true;
            }
        }
    }
    return LIST_HAS(search.holders, pointer);
}
