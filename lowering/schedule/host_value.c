/* To evaluate a kernel's expression on the host, this file replaces the kernel's constant locals by their definitions,
 * until only variables that the host has are left. It then makes divisions safe, and notes which scalars the host must
 * first fetch from the device. */
#include "lowering/schedule/host_value.h"

#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/directives/constructs.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

enum { PART_ALIGNMENT = 64 };

const struct expr *first_value(struct arena *arena, const struct stmt *code, const struct variable *variable)
{
    FOR_EACH_OF (declaration, find_statements(arena, code, STMT_DECLARE))
        if (declaration->variable == variable)
            return type_is_scalar(variable->type) && declaration->value && declaration->value->kind != EXPR_INITIALIZER
                       ? declaration->value
                       : NULL;
    return NULL;
}

static struct expr *substitute_locals(struct arena *arena, const struct stmt *code, struct effects effects,
                                      const struct expr *expr)
{
    struct expr *result = clone_expr(arena, expr);
    for (int round = 0; round < DEEPEST_CHAIN; round++) {
        variable_list used = effects_of_expr(arena, result).used;
        if (!variables_meet(used, effects.declared))
            return result;
        FOR_EACH (variable, used) {
            if (!LIST_HAS(effects.declared, variable))
                continue;
            const struct expr *value = first_value(arena, code, variable);
            if (!value || LIST_HAS(effects.written, variable))
                return NULL;
            substitute_in_expr(arena, result, variable, build_cast(arena, variable->type, clone_expr(arena, value)));
        }
    }
    return NULL;
}

struct expr *without_locals(struct arena *arena, const struct stmt *code, const struct expr *expr)
{
    return substitute_locals(arena, code, effects_of_stmt(arena, code), expr);
}

const struct parameter *parameter_of(const struct kernel *kernel, const struct variable *variable)
{
    FOR_EACH (parameter, kernel->parameters)
        if (parameter->variable == variable)
            return parameter;
    return NULL;
}

void fetch_scalars(struct plan *plan, struct kernel *kernel, const struct expr *expr)
{
    const struct region *region = kernel->region;
    FOR_EACH_OF (variable, effects_of_expr(plan->arena, expr).used)
        if (type_is_arithmetic(variable->type) && variable_is_shared(region, variable) &&
            !LIST_HAS(region->on_host, variable) &&
            (variable_may_be_present(plan, variable) || LIST_HAS(region->effects.written, variable) ||
             LIST_HAS(plan->async_results, variable)))
            LIST_ADD(plan->arena, kernel->fetched, variable);
}

/* Replaces a divisor by 1 where the division would trap. The host evaluates the expression unconditionally, but the
 * kernel might never have reached it. */
static bool make_division_safe(struct expr *expr, void *context)
{
    struct arena *arena = context;
    int64_t value = 0;
    if (expr->kind != EXPR_BINARY || (expr->op != OPERATOR_DIVIDE && expr->op != OPERATOR_REMAINDER) ||
        !type_is_integer(expr->type) || expr_constant(expr->operands.items[1], &value))
        return true;
    struct expr *divisor = expr->operands.items[1];
    walk_expr(divisor, &(struct visitor){.expr = make_division_safe, .context = arena});
    walk_expr(expr->operands.items[0], &(struct visitor){.expr = make_division_safe, .context = arena});
    struct expr *is_safe = clone_expr(arena, divisor);
    if (expr->type->is_signed && expr->type->size <= type_long.size) {
        int64_t least = INT64_MIN >> (64 - 8 * expr->type->size);
        struct expr *fits =
            build_binary(arena, OPERATOR_OR, with_integer(arena, OPERATOR_NOT_EQUAL, divisor, -1),
                         build_binary(arena, OPERATOR_GREATER, clone_expr(arena, expr->operands.items[0]),
                                      build_integer(arena, expr->type, least)));
        is_safe = build_binary(arena, OPERATOR_AND, is_safe, fits);
    }
    expr->operands.items[1] = build_conditional(arena, is_safe, divisor, build_integer(arena, divisor->type, 1));
    return false;
}

static bool host_has(const struct plan *plan, const struct kernel *kernel, const struct variable *variable,
                     enum precision precision)
{
    if (plan_static(plan, variable) || variable->storage_plan || pointer_lives_on_device(kernel->region, variable))
        return false;
    return type_is_scalar(variable->type) || precision == HOST_CLAUSE ||
           (precision == HOST_ESTIMATE && variable->type->kind == TYPE_RECORD);
}

struct expr *host_view_in(struct plan *plan, struct kernel *kernel, const struct stmt *code,
                          const struct effects *around, const struct expr *expr, enum precision precision)
{
    struct arena *arena = plan->arena;
    struct expr *view = substitute_locals(arena, code, *around, expr);
    if (!view)
        return NULL;
    struct effects effects = effects_of_expr(arena, view);
    if (!effects_are_pure(&effects) || (effects.reads_memory && precision != HOST_CLAUSE))
        return NULL;
    FOR_EACH (function, effects.called)
        if (!library_is_pure(function) && precision != HOST_CLAUSE)
            return NULL;
    if (precision != HOST_ESTIMATE && variables_meet(effects.used, around->written))
        return NULL;
    FOR_EACH (variable, effects.used) {
        const struct parameter *parameter = parameter_of(kernel, variable);
        if (parameter)
            substitute_in_expr(arena, view, variable, parameter->value);
        else if (!host_has(plan, kernel, variable, precision))
            return NULL;
    }
    walk_expr(view, &(struct visitor){.expr = make_division_safe, .context = arena});
    if (precision != HOST_ESTIMATE)
        fetch_scalars(plan, kernel, view);
    return view;
}

struct expr *host_view(struct plan *plan, struct kernel *kernel, const struct schedule *schedule,
                       const struct expr *expr, enum precision precision)
{
    struct effects around = effects_of_stmt(plan->arena, schedule->body);
    return host_view_in(plan, kernel, schedule->body, &around, expr, precision);
}

bool host_knows(struct plan *plan, const struct kernel *kernel, const struct schedule *schedule,
                const struct expr *expr)
{
    struct kernel trial = *kernel;
    trial.fetched = (variable_list){0};
    if (!host_view(plan, &trial, schedule, expr, HOST_EXACT))
        return false;
    FOR_EACH (variable, trial.fetched)
        if (!LIST_HAS(kernel->fetched, variable))
            return false;
    return true;
}

struct expr *pass_host_value(struct arena *arena, struct kernel *kernel, const char *name, struct expr *value)
{
    int64_t constant = 0;
    value = build_cast(arena, &type_long, value);
    if (expr_constant(value, &constant))
        return build_integer(arena, &type_long, constant);
    FOR_EACH (parameter, kernel->parameters)
        if (parameter->kind == ACCC_PARAMETER_VALUE && expr_same(parameter->value, value))
            return build_variable(arena, parameter->variable);
    struct variable *variable = build_temporary(arena, name, &type_long);
    LIST_PUSH(arena, kernel->parameters,
              ARENA_NEW(arena, struct parameter, .name = name, .kind = ACCC_PARAMETER_VALUE, .variable = variable,
                        .value = value));
    return build_variable(arena, variable);
}

struct expr *reserve_bytes(struct arena *arena, struct kernel *kernel, struct expr **total, struct expr *bytes)
{
    struct expr *start = *total ? *total : build_integer(arena, &type_long, 0);
    /* A length may be negative if the kernel never reaches the array's declaration. That must not shrink the total. */
    bytes =
        build_binary(arena, OPERATOR_MAX, build_cast(arena, &type_long, bytes), build_integer(arena, &type_long, 1));
    bytes = build_binary(arena, OPERATOR_ADD, bytes, build_integer(arena, &type_long, PART_ALIGNMENT - 1));
    bytes = build_binary(arena, OPERATOR_BIT_AND, bytes, build_integer(arena, &type_long, -PART_ALIGNMENT));
    *total = build_binary(arena, OPERATOR_ADD, clone_expr(arena, start), bytes);
    return pass_host_value(arena, kernel, "offset", start);
}
