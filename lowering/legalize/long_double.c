/* No OpenCL device has long double. Device code can hold and copy one, in the host's format, and convert it to and from
 * double. This file evaluates constant expressions at compile time, and finds any other use, which the device would
 * compute as double. */
#include "lowering/analysis/library.h"
#include "lowering/device_code.h"
#include "lowering/legalize/legalize.h"
#include "lowering/rewrite.h"

#include <math.h>
#include <stdlib.h>

struct search {
    struct arena *arena;
    size_t offset; /* the source offset of the last node that has one */
    bool is_found;
};

static bool is_wide(const struct type *type)
{
    const struct type *part = type->kind == TYPE_COMPLEX ? type->target : type;
    return part->kind == TYPE_FLOATING && part->size > type_double.size;
}

/* ---- Constants ---- */

static long double rounded_to(const struct type *type, long double value)
{
    return is_wide(type) ? value : type->size == type_float.size ? (float)value : (double)value;
}

static bool evaluate(const struct expr *expr, long double *value)
{
    struct expr *const *operands = expr->operands.items;
    long double right = 0;
    int64_t integer = 0;
    char *end = NULL;
    if (type_is_integer(expr->type) && expr_constant(expr, &integer)) {
        *value = expr->type->is_signed ? (long double)integer : (long double)(uint64_t)integer;
        return true;
    }
    if (expr->type->kind != TYPE_FLOATING)
        return false;
    if (expr->kind == EXPR_FLOATING) {
        *value = is_wide(expr->type) ? strtold(expr->text, &end) : rounded_to(expr->type, strtod(expr->text, &end));
        return end != expr->text;
    }
    if (expr->kind == EXPR_CONVERT || (expr->kind == EXPR_UNARY && expr->op == OPERATOR_NEGATE)) {
        if (!evaluate(operands[0], value))
            return false;
        *value = expr->kind == EXPR_CONVERT ? rounded_to(expr->type, *value) : -*value;
        return true;
    }
    if (expr->kind != EXPR_BINARY || !is_wide(expr->type) || expr->op > OPERATOR_DIVIDE ||
        !evaluate(operands[0], value) || !evaluate(operands[1], &right))
        return false;
    *value = expr->op == OPERATOR_ADD        ? *value + right
             : expr->op == OPERATOR_SUBTRACT ? *value - right
             : expr->op == OPERATOR_MULTIPLY ? *value * right
                                             : *value / right;
    return true;
}

/* Replaces a constant expression that involves long double by a double constant, if a double holds its value
 * exactly. */
static bool fold(struct arena *arena, struct expr *expr)
{
    long double value = 0;
    bool involves_wide = is_wide(expr->type) || (expr->kind == EXPR_CONVERT && is_wide(expr->operands.items[0]->type));
    if (!involves_wide || !evaluate(expr, &value) || !isfinite(value) || (double)value != value)
        return false;
    struct expr *size = ARENA_NEW(arena, struct expr, .kind = EXPR_FLOATING, .type = &type_double,
                                  .text = arena_format(arena, "%a", fabs((double)value)));
    *expr = *build_cast(arena, expr->type, signbit(value) ? build_unary(arena, OPERATOR_NEGATE, size) : size);
    return true;
}

/* ---- What a double cannot do ---- */

static bool fits_double(const struct type *type)
{
    return !is_wide(type) && (!type_is_integer(type) || type->size <= type_int.size);
}

static bool is_library_constant(const struct expr *expr)
{
    const char *name = library_name(expr_callee(expr));
    return name && (!strcmp(name, "infl") || !strcmp(name, "huge_vall") || !strcmp(name, "nanl"));
}

/* Whether a double can hold the expression's value exactly, whatever the expression's type. */
static bool is_exact(const struct expr *expr)
{
    struct expr *const *operands = expr->operands.items;
    if (!is_wide(expr->type))
        return true;
    if (expr->kind == EXPR_CONDITIONAL)
        return is_exact(operands[1]) && is_exact(operands[2]);
    if (expr->kind == EXPR_CONVERT || expr->kind == EXPR_UNARY)
        return fits_double(operands[0]->type) || (is_wide(operands[0]->type) && is_exact(operands[0]));
    return is_library_constant(expr);
}

static bool operands_are_exact(const struct expr *expr)
{
    FOR_EACH (operand, expr->operands)
        if (!is_exact(operand))
            return false;
    return true;
}

static bool conversion_narrows(const struct expr *expr)
{
    const struct type *from = expr->operands.items[0]->type, *to = expr->type;
    const struct type *part = to->kind == TYPE_COMPLEX ? to->target : to;
    if (!is_wide(from))
        return is_wide(to) && !fits_double(from);
    return !operands_are_exact(expr) && to->kind != TYPE_VOID && !type_same(from, to) && !type_same(part, &type_double);
}

static bool narrows(const struct expr *expr)
{
    const struct function *callee = expr_callee(expr);
    switch (expr->kind) {
    case EXPR_FLOATING:
        return is_wide(expr->type);
    case EXPR_CONVERT:
        return conversion_narrows(expr);
    case EXPR_UNARY:
        return expr->op != OPERATOR_PLUS && expr->op != OPERATOR_REAL && expr->op != OPERATOR_IMAGINARY &&
               !operands_are_exact(expr);
    case EXPR_BINARY:
        return expr->op != OPERATOR_COMMA && (is_wide(expr->type) || !operands_are_exact(expr));
    case EXPR_ASSIGN:
        return expr->op != OPERATOR_NONE && (is_wide(expr->type) || is_wide(expr->operands.items[1]->type));
    case EXPR_INCREMENT:
        return is_wide(expr->type);
    case EXPR_CONDITIONAL:
        return !is_exact(expr->operands.items[0]);
    case EXPR_CALL:
        return library_name(callee) && !callee->plan && !(is_exact(expr) && operands_are_exact(expr));
    default:
        return false;
    }
}

/* ---- The search ---- */

static bool fold_constants(struct expr *expr, void *arena)
{
    return !fold(arena, expr);
}

/* Type-generic macros have an arm for long double, under a constant test. */
static bool search_expr(struct expr *expr, void *context)
{
    struct search *search = context;
    int64_t test = 0;
    if (search->is_found)
        return false;
    search->offset = expr->span.end ? expr->span.begin : search->offset;
    if (expr->kind == EXPR_CONDITIONAL && expr_constant(expr->operands.items[0], &test)) {
        walk_expr(expr->operands.items[test ? 1 : 2], &(struct visitor){.expr = search_expr, .context = search});
        return false;
    }
    search->is_found = narrows(expr);
    return true;
}

static bool search_stmt(struct stmt *stmt, void *context)
{
    struct search *search = context;
    if (search->is_found)
        return false;
    search->offset = stmt->span.end ? stmt->span.begin : search->offset;
    search->is_found = (stmt->kind == STMT_IF || stmt_is_loop(stmt)) && stmt->value && !is_exact(stmt->value);
    return true;
}

static void search_function(struct search *search, const struct device_function *function)
{
    if (search->is_found || !function->body)
        return;
    search->offset = function->kernel ? function->kernel->offset : function->body->span.begin;
    walk_stmt((struct stmt *)function->body, &(struct visitor){.expr = fold_constants, .context = search->arena});
    walk_stmt((struct stmt *)function->body, &(struct visitor){search_stmt, search_expr, search});
}

bool needs_long_double(struct plan *plan, size_t *offset)
{
    struct search search = {.arena = plan->arena};
    FOR_EACH (kernel, plan->device_code->kernels)
        search_function(&search, kernel);
    FOR_EACH (routine, plan->device_code->routines) {
        struct search alone = {.arena = plan->arena};
        search_function(routine->is_optional ? &alone : &search, routine);
        routine->is_left_out = alone.is_found && !plan->options->narrows_long_double;
    }
    *offset = search.offset;
    return search.is_found;
}
