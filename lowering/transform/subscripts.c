/* Unlike the analyses' model, this keeps the expressions, so that a transformation can build new accesses from them. */
#include "lowering/transform/subscripts.h"

#include "lowering/rewrite.h"
#include "lowering/transform/variation.h"

#include <stdlib.h>

enum { MOST_SUBSTITUTIONS = 64, MOST_STEPS = 32 };

struct known_body body_get_to_know(struct arena *arena, const struct stmt *body)
{
    struct known_body known = {effects_of_stmt(arena, body), find_statements(arena, body, STMT_DECLARE),
                               straight_statements(arena, body), .stores = find_stores(arena, body)};
    FOR_EACH_OF (loop, find_statements(arena, body, STMT_FOR))
        FOR_EACH (child, loop->children)
            if (child->kind == STMT_DECLARE && !LIST_HAS(effects_of_stmt(arena, loop->body).written, child->variable))
                LIST_PUSH(arena, known.indices, child->variable);
    return known;
}

bool body_always_makes(const struct known_body *body, const struct expr *access)
{
    FOR_EACH (stmt, body->straight)
        if (evaluates_always(stmt->value, access))
            return true;
    return false;
}

static const struct expr *constant_value(const struct known_body *body, const struct variable *variable)
{
    if (!type_is_integer(variable->type) && variable->type->kind != TYPE_POINTER)
        return NULL;
    FOR_EACH (declaration, body->declarations)
        if (declaration->variable == variable)
            return declaration->value && declaration->value->kind != EXPR_INITIALIZER ? declaration->value : NULL;
    return NULL;
}

/* `*(p + a)` and `(p + a)[b]` become subscripts of `p`. */
static bool absorb_arithmetic(struct expr *expr, void *arena)
{
    while (expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE) {
        struct expr *sum = expr->operands.items[0];
        while (sum->kind == EXPR_CONVERT && type_same(sum->type, sum->operands.items[0]->type))
            sum = sum->operands.items[0];
        if (sum->kind != EXPR_BINARY || sum->op != OPERATOR_ADD)
            break;
        struct expr *offset = sum->operands.items[1];
        if (expr->kind == EXPR_INDEX)
            offset = build_binary(arena, OPERATOR_ADD, build_cast(arena, &type_long, offset),
                                  build_cast(arena, &type_long, expr->operands.items[1]));
        *expr = *build_index(arena, sum->operands.items[0], offset);
    }
    return true;
}

struct expr *access_spelled_out(struct arena *arena, const struct known_body *body, const struct expr *access)
{
    struct expr *result = clone_expr(arena, access);
    for (int round = 0; round < MOST_SUBSTITUTIONS; round++) {
        struct effects own = effects_of_expr(arena, result);
        struct variable *local = NULL;
        FOR_EACH (variable, own.used) {
            bool is_declared = LIST_HAS(body->effects.declared, variable);
            if (LIST_HAS(body->effects.written, variable) && (is_declared || variable->type->kind != TYPE_ARRAY)) {
                if (!LIST_HAS(body->indices, variable))
                    return NULL;
            } else if (is_declared) {
                local = variable;
            }
        }
        if (!effects_are_pure(&own) || !effects_call_only_pure(&own))
            return NULL;
        if (!local) {
            walk_expr(result, &(struct visitor){.expr = absorb_arithmetic, .context = arena});
            return result;
        }
        const struct expr *value = constant_value(body, local);
        if (!value || find_expressions(arena, build_evaluate(arena, result), EXPR_VARIABLE).count > MOST_SUBSTITUTIONS)
            return NULL;
        substitute_in_expr(arena, result, local, build_convert(arena, local->type, clone_expr(arena, value)));
    }
    return NULL;
}

expr_list access_subscripts(struct arena *arena, const struct expr *access)
{
    expr_list subscripts = {0};
    for (; access->kind == EXPR_INDEX || access->kind == EXPR_MEMBER || access->kind == EXPR_DECAY ||
           access->kind == EXPR_DEREFERENCE || access->kind == EXPR_CONVERT;
         access = access->operands.items[0])
        if (access->kind == EXPR_INDEX)
            LIST_PUSH(arena, subscripts, access->operands.items[1]);
    return subscripts;
}

struct expr *access_pattern(struct arena *arena, const struct expr *access)
{
    struct expr *pattern = clone_expr(arena, access);
    FOR_EACH_OF (subscript, access_subscripts(arena, pattern))
        *subscript = *build_integer(arena, subscript->type->size > type_int.size ? &type_long : &type_int, 0);
    return pattern;
}

struct symbol *subscript_symbol(struct subscript_reader *reader, const struct expr *value)
{
    FOR_EACH (symbol, reader->symbols)
        if (expr_same(symbol->value, value))
            return symbol;
    struct symbol *symbol = symbol_create(&reader->algebra, SYMBOL_UNKNOWN, &type_long, (struct traits){0});
    symbol->value = clone_expr(reader->algebra.arena, value);
    LIST_PUSH(reader->algebra.arena, reader->symbols, symbol);
    return symbol;
}

/* A narrow value that may have wrapped is not the same number in wider arithmetic. */
static bool keeps_value(const struct expr *conversion, bool is_wide)
{
    const struct expr *from = conversion->operands.items[0];
    if (from->type->kind != TYPE_INTEGER || from->type->size < type_int.size || from->type->size > type_long.size)
        return false;
    if (!is_wide)
        return conversion->type->size >= type_int.size;
    return conversion->type->size == type_long.size &&
           (from->type->size == type_long.size || from->type->is_signed || from->kind == EXPR_VARIABLE);
}

static struct poly read_part(struct subscript_reader *reader, const struct expr *expr, bool is_wide)
{
    struct algebra *algebra = &reader->algebra;
    int64_t value = 0;
    if (expr_constant(expr, &value))
        return poly_constant(algebra, is_wide ? value : (int32_t)value);
    if (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_INTEGER && keeps_value(expr, is_wide))
        return read_part(reader, expr->operands.items[0], is_wide);
    if (is_wide && expr->type->size < type_long.size && expr_overflow_wraps(expr))
        return poly_of_symbol(algebra, subscript_symbol(reader, expr));
    if (expr->kind == EXPR_UNARY && expr->op == OPERATOR_NEGATE)
        return poly_scale(algebra, read_part(reader, expr->operands.items[0], is_wide), -1);
    if (expr->kind != EXPR_BINARY || expr->op > OPERATOR_MULTIPLY ||
        expr->operands.items[0]->type->kind != TYPE_INTEGER)
        return poly_of_symbol(algebra, subscript_symbol(reader, expr));
    struct poly left = read_part(reader, expr->operands.items[0], is_wide);
    struct poly right = read_part(reader, expr->operands.items[1], is_wide);
    return (expr->op == OPERATOR_ADD        ? poly_add
            : expr->op == OPERATOR_SUBTRACT ? poly_subtract
                                            : poly_multiply)(algebra, left, right);
}

struct poly subscript_read(struct subscript_reader *reader, const struct expr *subscript)
{
    return read_part(reader, subscript, subscript->type->size > type_int.size);
}

struct expr *subscript_write(struct arena *arena, struct poly poly, const struct type *type)
{
    struct expr *sum = build_integer(arena, type, 0);
    FOR_EACH (term, poly) {
        struct expr *product = build_integer(arena, type, term.coefficient);
        for (int i = 0; i < term.degree; i++)
            product = build_binary(arena, OPERATOR_MULTIPLY, product,
                                   build_cast(arena, type, clone_expr(arena, term.factors[i]->value)));
        sum = build_binary(arena, OPERATOR_ADD, sum, product);
    }
    return sum;
}

struct poly subscript_stride(struct subscript_reader *reader, struct poly poly, struct variable *variable)
{
    return poly_coefficient(&reader->algebra, poly,
                            subscript_symbol(reader, build_variable(reader->algebra.arena, variable)));
}

bool subscript_uses(struct subscript_reader *reader, struct poly poly, variable_list variables)
{
    symbol_list symbols = {0};
    poly_add_symbols(&reader->algebra, poly, &symbols);
    FOR_EACH (symbol, symbols)
        if (expr_varies(reader->algebra.arena, symbol->value, variables))
            return true;
    return false;
}

bool subscript_take_steps(struct subscript_reader *reader, struct poly *distance, struct poly stride, int64_t *steps)
{
    struct algebra *algebra = &reader->algebra;
    int64_t size = 0, whole = 0;
    struct poly remainder;
    if (poly_is_constant(stride, &size) && poly_is_constant(*distance, &whole))
        *steps = floor_divide(whole + llabs(size) / 2, llabs(size)) * (size > 0 ? 1 : -1);
    else if (!poly_is_constant(poly_divide(algebra, *distance, stride, &remainder), steps))
        return false;
    *distance = poly_subtract(algebra, *distance, poly_scale(algebra, stride, *steps));
    return llabs(*steps) <= MOST_STEPS;
}
