/* Two syntactic analyses of a reduction. The first shows that operands are not negative ("unsigned" here), as with
 * `fabs(x)` or `x * x`, following local variables to their assignments. The second recognises reductions that use only
 * fmax or fmin, and chooses how their accumulators start. */
#include "lowering/schedule/order/spelling.h"

#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

enum { DEEPEST_DEFINITION = 3 };

/* ---- Signs ---- */

static bool is_unsigned(struct arena *arena, const struct stmt *code, const struct expr *expr, int depth);

static bool is_unsigned_variable(struct arena *arena, const struct stmt *code, const struct variable *variable,
                                 int depth)
{
    struct effects effects = effects_of_stmt(arena, code);
    if (depth == DEEPEST_DEFINITION || !LIST_HAS(effects.declared, variable) || LIST_HAS(effects.escaped, variable))
        return false;
    FOR_EACH_OF (declaration, find_statements(arena, code, STMT_DECLARE))
        if (declaration->variable == variable && declaration->value &&
            !is_unsigned(arena, code, declaration->value, depth + 1))
            return false;
    FOR_EACH_OF (change, find_expressions(arena, code, EXPR_INCREMENT))
        if (lvalue_owner(change->operands.items[0]) == variable)
            return false;
    FOR_EACH_OF (change, find_expressions(arena, code, EXPR_ASSIGN))
        if (lvalue_owner(change->operands.items[0]) == variable &&
            (change->op == OPERATOR_SUBTRACT || !is_unsigned(arena, code, change->operands.items[1], depth + 1)))
            return false;
    return true;
}

static bool is_unsigned_call(struct arena *arena, const struct stmt *code, const struct expr *call, int depth)
{
    static const char *const always[] = {"fabs", "cabs", "hypot", "exp", "cosh"};
    const char *name = library_math_name(expr_callee(call));
    for (size_t i = 0; name && i < COUNT_OF(always); i++)
        if (!strcmp(name, always[i]))
            return true;
    return name && !strcmp(name, "sqrt") && is_unsigned(arena, code, call->operands.items[1], depth);
}

static bool is_unsigned(struct arena *arena, const struct stmt *code, const struct expr *expr, int depth)
{
    struct expr *const *operands = expr->operands.items;
    int64_t value = 0;
    if (expr->type->kind != TYPE_FLOATING)
        return type_is_integer(expr->type) && expr_constant(expr, &value) && value >= 0;
    switch (expr->kind) {
    case EXPR_FLOATING:
        return true;
    case EXPR_VARIABLE:
        return is_unsigned_variable(arena, code, expr->variable, depth);
    case EXPR_CONVERT:
        return is_unsigned(arena, code, operands[0], depth);
    case EXPR_CONDITIONAL:
        return is_unsigned(arena, code, operands[1], depth) && is_unsigned(arena, code, operands[2], depth);
    case EXPR_CALL:
        return is_unsigned_call(arena, code, expr, depth);
    case EXPR_BINARY:
        if (expr->op == OPERATOR_MULTIPLY && expr_same(operands[0], operands[1]))
            return !effects_of_expr(arena, expr).has_side_effects;
        return expr->op != OPERATOR_SUBTRACT && is_unsigned(arena, code, operands[0], depth) &&
               is_unsigned(arena, code, operands[1], depth);
    default:
        return false;
    }
}

static bool is_unsigned_operand(struct arena *arena, const struct stmt *code, const struct expr *operand)
{
    return type_is_integer(expr_unconverted(operand)->type) || is_unsigned(arena, code, operand, 0);
}

bool updates_are_unsigned(struct arena *arena, const struct stmt *code, update_list updates)
{
    FOR_EACH (update, updates)
        FOR_EACH (operand, update.operands)
            if (!is_unsigned_operand(arena, code, operand))
                return false;
    return true;
}

/* ---- fmax and fmin, on scalars and on elements alike ---- */

struct census {
    struct arena *arena;
    const struct stmt *code;
    const struct reduction *reduction;
    size_t uses, library_uses; /* all uses of the reduced object, and those in fmax or fmin updates */
    bool may_be_infinite;      /* an operand may equal the infinity with which an ordinary accumulator starts */
};

static bool is_reduced_object(const struct census *census, const struct expr *expr)
{
    const struct section *section = &census->reduction->section;
    if (type_is_arithmetic(section->base->type))
        return expr_same(expr, section->base);
    return expr->kind == EXPR_VARIABLE && expr->variable == section_root(section);
}

/* Whether `value` is `target` wrapped in one or more calls of fmax, or of fmin for a minimum. */
static bool is_library_chain(struct census *census, const struct expr *value, const struct expr *target)
{
    bool is_max = census->reduction->op == OPERATOR_MAX;
    value = expr_unconverted(value);
    const char *name = library_math_name(expr_callee(value));
    if (!name || strcmp(name, is_max ? "fmax" : "fmin") != 0 || value->operands.count != 3)
        return false;
    for (size_t own = 1; own <= 2; own++) {
        const struct expr *operand = value->operands.items[own];
        if (!expr_same(expr_unconverted(operand), target) && !is_library_chain(census, operand, target))
            continue;
        census->may_be_infinite |=
            !is_max || !is_unsigned_operand(census->arena, census->code, value->operands.items[3 - own]);
        return true;
    }
    return false;
}

static bool count_use(struct expr *expr, void *context)
{
    struct census *census = context;
    census->uses += is_reduced_object(census, expr);
    if (expr->kind != EXPR_ASSIGN || expr->op != OPERATOR_NONE)
        return true;
    const struct expr *target = expr->operands.items[0];
    const struct section *section = &census->reduction->section;
    bool is_own = type_is_arithmetic(section->base->type) ? expr_same(target, section->base)
                                                          : lvalue_root(target) == section_root(section);
    if (is_own && is_library_chain(census, expr->operands.items[1], target))
        census->library_uses += 2;
    return true;
}

/* An accumulator that starts at an infinity needs one instruction for each update. But at the end it cannot tell
 * whether it met that infinity or met no number at all. An accumulator that starts as NaN can tell, provided that only
 * fmax or fmin ever reads it. */
struct combination combination_of(struct arena *arena, const struct stmt *code, const struct reduction *reduction)
{
    const struct section *section = &reduction->section;
    if (reduction->op != OPERATOR_MAX && reduction->op != OPERATOR_MIN)
        return (struct combination){reduction->op, false};
    struct census census = {.arena = arena, .code = code, .reduction = reduction};
    walk_stmt((struct stmt *)code, &(struct visitor){.expr = count_use, .context = &census});
    const struct type *element = type_innermost(section->length ? section->base->type->target : section->base->type);
    if (element->kind == TYPE_FLOATING && census.uses == census.library_uses && census.may_be_infinite)
        return (struct combination){reduction->op == OPERATOR_MAX ? OPERATOR_FMAX : OPERATOR_FMIN, false};
    unsigned manners = section->base->kind == EXPR_VARIABLE
                           ? updates_manners(reduction_updates(arena, code, section->base->variable))
                           : 0;
    return (struct combination){reduction->op, census.library_uses || manners & MANNER_TAKES_NAN};
}
