/* Matches a loop's header, and builds its trip count in unsigned arithmetic, which cannot overflow. */
#include "lowering/analysis/loop_form.h"

#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"

static bool is_index(const struct expr *expr, const struct loop_form *form)
{
    expr = expr_unconverted(expr);
    return expr->kind == EXPR_VARIABLE && expr->variable == form->index;
}

/* A cast that loses nothing, as in `(size_t)i < n`, compares as the same implicit conversion would. */
static bool is_compared_index(const struct expr *expr, const struct loop_form *form)
{
    expr = expr_unconverted(expr);
    if (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_INTEGER && type_is_integer(form->index->type) &&
        expr->type->size >= form->index->type->size)
        expr = expr->operands.items[0];
    return is_index(expr, form);
}

static const char *match_start(const struct stmt *loop, struct loop_form *form)
{
    const struct stmt *start = loop->children.count == 1 ? loop->children.items[0] : NULL;
    const struct expr *value = start ? start->value : NULL;
    if (value && start->kind == STMT_DECLARE && value->kind != EXPR_INITIALIZER) {
        *form = (struct loop_form){.index = start->variable, .declares_index = true, .first = start->value};
    } else if (value && start->kind == STMT_EXPRESSION && value->kind == EXPR_ASSIGN && value->op == OPERATOR_NONE &&
               value->operands.items[0]->kind == EXPR_VARIABLE) {
        *form = (struct loop_form){.index = value->operands.items[0]->variable, .first = value->operands.items[1]};
    } else {
        return "it does not start by setting one index";
    }
    const struct type *type = form->index->type;
    if ((type->kind != TYPE_INTEGER && type->kind != TYPE_POINTER) || type->size > type_long.size)
        return "its index is not an integer or a pointer";
    return NULL;
}

static const char *match_condition(const struct expr *condition, struct loop_form *form)
{
    condition = expr_unconverted(condition);
    if (condition && condition->kind == EXPR_BINARY && operator_is_comparison(condition->op) &&
        condition->op != OPERATOR_EQUAL) {
        for (int side = 0; side < 2; side++) {
            if (!is_compared_index(condition->operands.items[side], form))
                continue;
            form->limit = condition->operands.items[1 - side];
            form->comparison = side ? operator_mirrored(condition->op) : condition->op;
            if (form->limit->type->kind != TYPE_COMPLEX && form->limit->type->kind != TYPE_OPAQUE)
                return NULL;
        }
    }
    return "its condition does not compare the index with a bound";
}

static struct expr *find_step(struct arena *arena, const struct expr *step, const struct loop_form *form,
                              enum operator_kind *op)
{
    if (!step || (step->kind != EXPR_INCREMENT && step->kind != EXPR_ASSIGN) ||
        !is_index(step->operands.items[0], form))
        return NULL;
    *op = step->op;
    if (step->kind == EXPR_INCREMENT)
        return build_integer(arena, &type_int, 1);
    if (step->op != OPERATOR_NONE)
        return step->operands.items[1];
    const struct expr *sum = expr_unconverted(step->operands.items[1]);
    if (sum->kind != EXPR_BINARY)
        return NULL;
    *op = sum->op;
    if (is_index(sum->operands.items[0], form))
        return sum->operands.items[1];
    return sum->op == OPERATOR_ADD && is_index(sum->operands.items[1], form) ? sum->operands.items[0] : NULL;
}

static bool counts_up(const struct loop_form *form)
{
    return form->comparison == OPERATOR_LESS || form->comparison == OPERATOR_LESS_EQUAL;
}

static const char *match_step(struct arena *arena, const struct expr *step, struct loop_form *form)
{
    enum operator_kind op = OPERATOR_NONE;
    form->step = expr_unconverted(find_step(arena, step, form, &op));
    if (!form->step || (op != OPERATOR_ADD && op != OPERATOR_SUBTRACT) || !type_is_integer(form->step->type))
        return "its index does not change by a fixed integer step";
    form->subtracts = op == OPERATOR_SUBTRACT;
    int64_t amount;
    if (!expr_constant(form->step, &amount))
        return form->comparison == OPERATOR_NOT_EQUAL ? "it tests with '!=' and its step is not a constant" : NULL;
    if (amount == 0 || amount == INT64_MIN)
        return "its index does not change by a fixed integer step";
    if (amount < 0) {
        form->step = build_integer(arena, amount > INT32_MIN ? &type_int : &type_long, -amount);
        form->subtracts = !form->subtracts;
    }
    if (form->comparison == OPERATOR_NOT_EQUAL)
        form->comparison = form->subtracts ? OPERATOR_GREATER : OPERATOR_LESS;
    return counts_up(form) == form->subtracts ? "its index steps away from its bound" : NULL;
}

static const char *check_operands(struct arena *arena, const struct loop_form *form)
{
    const struct expr *operands[] = {form->first, form->limit, form->step};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        if (expr_uses(operands[i], form->index))
            return "its bounds or step depend on its own index";
        struct effects effects = effects_of_expr(arena, operands[i]);
        if (!effects_are_pure(&effects))
            return "its bounds or step may have side effects";
    }
    return NULL;
}

bool loop_form_match(struct arena *arena, const struct stmt *loop, struct loop_form *form, const char **why)
{
    const char *problem = loop->kind == STMT_FOR ? match_start(loop, form) : "it is not a 'for' loop";
    if (!problem)
        problem = match_condition(loop->value, form);
    if (!problem)
        problem = match_step(arena, loop->step, form);
    if (!problem)
        problem = check_operands(arena, form);
    if (problem && why)
        *why = problem;
    return !problem;
}

static struct expr *cast_clone(struct arena *arena, const struct type *type, const struct expr *expr)
{
    return build_cast(arena, type, clone_expr(arena, expr));
}

/* How far one step takes the index towards the limit. A step that is not constant may be negative. */
static struct expr *stride(struct arena *arena, const struct loop_form *form)
{
    if (counts_up(form) != form->subtracts)
        return cast_clone(arena, &type_unsigned_long, form->step);
    const struct type *type = form->step->type->is_signed ? &type_unsigned_long : form->step->type;
    return build_cast(arena, &type_unsigned_long,
                      build_unary(arena, OPERATOR_NEGATE, cast_clone(arena, type, form->step)));
}

static struct expr *holds_at(struct arena *arena, const struct loop_form *form, struct expr *index)
{
    return build_binary(arena, form->comparison, build_convert(arena, form->limit->type, index),
                        clone_expr(arena, form->limit));
}

/* The last integer that passes a floating limit: the limit truncated, or the one before that. */
static struct expr *last_before_floating_limit(struct arena *arena, const struct loop_form *form)
{
    struct expr *fails =
        build_unary(arena, OPERATOR_NOT, holds_at(arena, form, cast_clone(arena, &type_long, form->limit)));
    return build_binary(arena, counts_up(form) ? OPERATOR_SUBTRACT : OPERATOR_ADD,
                        cast_clone(arena, &type_long, form->limit), fails);
}

static struct expr *distance_to_limit(struct arena *arena, const struct loop_form *form)
{
    struct expr *from = clone_expr(arena, form->first), *to;
    if (form->index->type->kind == TYPE_POINTER) {
        to = cast_clone(arena, form->index->type, form->limit);
    } else if (form->limit->type->kind == TYPE_FLOATING) {
        from = build_cast(arena, &type_unsigned_long, from);
        to = build_cast(arena, &type_unsigned_long, last_before_floating_limit(arena, form));
    } else {
        from = build_cast(arena, &type_unsigned_long, build_cast(arena, form->limit->type, from));
        to = cast_clone(arena, &type_unsigned_long, form->limit);
    }
    struct expr *distance = counts_up(form) ? build_binary(arena, OPERATOR_SUBTRACT, to, from)
                                            : build_binary(arena, OPERATOR_SUBTRACT, from, to);
    return build_cast(arena, &type_unsigned_long, distance);
}

struct expr *loop_form_trips(struct arena *arena, const struct loop_form *form)
{
    bool excludes_limit = (form->comparison == OPERATOR_LESS || form->comparison == OPERATOR_GREATER) &&
                          form->limit->type->kind != TYPE_FLOATING;
    struct expr *trips = distance_to_limit(arena, form);
    int64_t step;
    if (!excludes_limit || !expr_constant(form->step, &step) || step != 1) {
        trips =
            build_binary(arena, OPERATOR_SUBTRACT, trips, build_integer(arena, &type_unsigned_long, excludes_limit));
        trips = build_binary(arena, OPERATOR_DIVIDE, trips, stride(arena, form));
        trips = build_binary(arena, OPERATOR_ADD, trips, build_integer(arena, &type_unsigned_long, 1));
    }
    return build_conditional(arena, holds_at(arena, form, clone_expr(arena, form->first)), trips,
                             build_integer(arena, &type_unsigned_long, 0));
}

struct expr *loop_form_index_at(struct arena *arena, const struct loop_form *form, struct expr *iteration)
{
    const struct type *type = form->index->type;
    bool is_pointer = type->kind == TYPE_POINTER;
    /* A long holds every narrower index, and tells the C compiler that nothing wraps. */
    const struct type *wide = is_pointer || type->size < type_long.size ? &type_long : &type_unsigned_long;
    struct expr *moved =
        build_binary(arena, OPERATOR_MULTIPLY, build_cast(arena, wide, iteration), cast_clone(arena, wide, form->step));
    struct expr *first = cast_clone(arena, is_pointer ? type : wide, form->first);
    return build_cast(arena, type,
                      build_binary(arena, form->subtracts ? OPERATOR_SUBTRACT : OPERATOR_ADD, first, moved));
}

struct loop_form form_of(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form = {0};
    loop_form_match(arena, loop, &form, NULL);
    return form;
}

int64_t constant_trips(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form;
    int64_t trips = -1;
    if (loop->kind != STMT_FOR || !loop_form_match(arena, loop, &form, NULL) ||
        !expr_constant(loop_form_trips(arena, &form), &trips))
        return -1;
    return trips;
}
