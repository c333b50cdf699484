/* OpenCL keeps string literals in an address space that users' pointers cannot reach, so a literal that is used as a
 * pointer becomes a static array, which the runtime copies to the device. */
#include "lowering/analysis/library.h"
#include "lowering/legalize/legalize.h"
#include "lowering/rewrite.h"

static bool hoist(struct expr *expr, void *context);

static bool takes_literals(const struct function *callee)
{
    static const char *const names[] = {"printf",        "__printf_chk", "puts",          "fprintf",
                                        "__fprintf_chk", "fputs",        "__assert_fail", "accc_abort",
                                        "accc_exit",     "nan",          "nanf",          "nanl"};
    const char *name = callee && !callee->plan ? library_name(callee) : NULL;
    for (size_t i = 0; name && i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i]))
            return true;
    return false;
}

static bool is_literal_pointer(const struct expr *expr)
{
    return (expr->kind == EXPR_DECAY || expr->kind == EXPR_ADDRESS) && expr->operands.items[0]->kind == EXPR_STRING;
}

/* The target prints a literal argument, or a choice between literals, directly, so those are not hoisted. */
static void visit_printed(struct expr *argument, struct plan *plan)
{
    struct expr *bare = expr_unconverted(argument);
    struct visitor visitor = {.expr = hoist, .context = plan};
    if (bare->kind == EXPR_CONDITIONAL && (is_literal_pointer(expr_unconverted(bare->operands.items[1])) ||
                                           is_literal_pointer(expr_unconverted(bare->operands.items[2])))) {
        walk_expr(bare->operands.items[0], &visitor);
        visit_printed(bare->operands.items[1], plan);
        visit_printed(bare->operands.items[2], plan);
    } else if (!is_literal_pointer(bare)) {
        walk_expr(argument, &visitor);
    }
}

/* Equal literals share one variable, so that expressions that were equal stay equal. */
static struct variable *variable_for(struct plan *plan, struct expr *literal)
{
    FOR_EACH (hoisted, plan->statics)
        if (hoisted.variable->is_generated && expr_same(hoisted.value, literal) &&
            type_same(hoisted.variable->type, literal->type))
            return hoisted.variable;
    struct variable *variable = build_temporary(plan->arena, "string", literal->type);
    variable->storage = STORAGE_STATIC_LOCAL;
    LIST_PUSH(plan->arena, plan->statics, (struct hoisted_static){variable, literal});
    return variable;
}

static bool hoist(struct expr *expr, void *context)
{
    struct plan *plan = context;
    if (takes_literals(expr_callee(expr))) {
        FOR_EACH (argument, expr->operands)
            visit_printed(argument, plan);
        return false;
    }
    if (!is_literal_pointer(expr))
        return true;
    expr->operands.items[0] = build_variable(plan->arena, variable_for(plan, expr->operands.items[0]));
    return false;
}

void hoist_strings(struct plan *plan, struct stmt *code)
{
    walk_stmt(code, &(struct visitor){.expr = hoist, .context = plan});
}
