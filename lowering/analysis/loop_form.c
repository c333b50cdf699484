/* Matches a loop's header, and decides whether its index goes straight to its limit, that is, without wrapping. A loop
 * that would never end, or whose signed index would overflow, need not be considered (C11 6.8.5 and 6.5). */
#include "lowering/analysis/loop_form.h"

#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"

#include <limits.h>

/* If a 64-bit index with a step no larger than this wrapped, it would need 2^52 more steps to reach its limit, which no
 * program takes. */
enum { SHORT_STEP = 4096 };

static bool is_index(const struct expr *expr, const struct loop_form *form)
{
    expr = expr_unconverted(expr);
    return expr->kind == EXPR_VARIABLE && expr->variable == form->index;
}

static bool holds_every_value(const struct type *to, const struct type *from)
{
    return to->is_signed == from->is_signed ? to->size >= from->size : to->is_signed && to->size > from->size;
}

/* A cast, as in `(size_t)i < n`, is allowed if the index would compare in the same way without it. */
static bool is_compared_index(const struct expr *operand, const struct loop_form *form)
{
    const struct expr *expr = expr_unconverted(operand);
    const struct type *index = form->index->type;
    if (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_INTEGER && index->kind == TYPE_INTEGER &&
        (holds_every_value(expr->type, index) ||
         (type_same(expr->type, operand->type) && expr->type->size >= index->size)))
        expr = expr->operands.items[0];
    return is_index(expr, form);
}

static bool is_usable_limit(const struct loop_form *form)
{
    const struct type *type = form->limit->type;
    return type->size <= type_long.size && (type->kind == TYPE_FLOATING ? form->comparison != OPERATOR_NOT_EQUAL
                                                                        : type->kind == form->index->type->kind);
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
            return is_usable_limit(form) ? NULL : "its limit has a type that it cannot be counted up to";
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

bool loop_form_counts_up(const struct loop_form *form)
{
    if (form->comparison == OPERATOR_NOT_EQUAL)
        return !form->subtracts;
    return form->comparison == OPERATOR_LESS || form->comparison == OPERATOR_LESS_EQUAL;
}

/* Whether stepping past an end of the index's type is defined. It is not if the addition itself would overflow. */
static bool step_wraps(const struct expr *step, const struct loop_form *form)
{
    const struct type *type = form->index->type;
    return type->kind == TYPE_INTEGER && (!type->is_signed || step->wraps || type->size < type_int.size ||
                                          !holds_every_value(type, type_promoted(form->step->type)));
}

/* Of the steps that equal `amount` modulo the range of the index's type, the one nearest to zero. */
static int64_t shortest_step(const struct type *index, int64_t amount)
{
    struct type as_signed = {.kind = TYPE_INTEGER, .size = index->size, .is_signed = true};
    return (int64_t)type_wrap(&as_signed, (uint64_t)amount);
}

static const char *match_step(struct arena *arena, const struct expr *step, struct loop_form *form)
{
    enum operator_kind op = OPERATOR_NONE;
    form->step = expr_unconverted(find_step(arena, step, form, &op));
    if (!form->step || (op != OPERATOR_ADD && op != OPERATOR_SUBTRACT) || !type_is_integer(form->step->type))
        return "its index does not change by a fixed integer step";
    form->subtracts = op == OPERATOR_SUBTRACT;
    form->wraps = step_wraps(step, form);
    bool is_pointer = form->index->type->kind == TYPE_POINTER;
    int64_t written = 0;
    if (!expr_constant(form->step, &written))
        return is_pointer && form->comparison == OPERATOR_NOT_EQUAL
                   ? "it tests with '!=' and its step is not a constant"
                   : NULL;
    int64_t amount = shortest_step(form->index->type, written);
    if (amount == 0 || amount == INT64_MIN)
        return "its index does not change by a fixed integer step";
    form->subtracts ^= amount < 0;
    amount = amount < 0 ? -amount : amount;
    if (amount != written)
        form->step = build_integer(arena, amount <= INT32_MAX ? &type_int : &type_long, amount);
    return is_pointer && loop_form_counts_up(form) == form->subtracts ? "its index steps away from its bound" : NULL;
}

/* ---- Whether the index goes straight to the limit ---- */

uint64_t loop_form_farthest(const struct loop_form *form, bool is_up)
{
    const struct type *type = form->index->type;
    uint64_t sign = UINT64_C(1) << (CHAR_BIT * type->size - 1);
    bool compares_signed = form->limit->type->is_signed || form->limit->type->kind == TYPE_FLOATING;
    return type_wrap(type, (type->is_signed && compares_signed ? sign : 0) - is_up);
}

static bool is_farthest(const struct loop_form *form, const struct expr *value, bool is_up)
{
    int64_t constant = 0;
    return expr_constant(value, &constant) &&
           type_wrap(form->index->type, (uint64_t)constant) == loop_form_farthest(form, is_up);
}

/* Whether a signed index is compared as unsigned, which orders its values differently. */
static bool is_reordered(const struct loop_form *form)
{
    return form->index->type->is_signed && form->limit->type->kind == TYPE_INTEGER && !form->limit->type->is_signed;
}

/* Whether one step beyond the limit, and so beyond any index that passes the test, still fits a narrow index's type. */
static bool has_room_for(const struct loop_form *form, int64_t step)
{
    const struct type *index = form->index->type, *written = expr_unconverted(form->limit)->type;
    int64_t limit = 0;
    if (index->size >= type_long.size || form->limit->type->kind != TYPE_INTEGER)
        return false;
    if (!expr_constant(form->limit, &limit)) {
        if (written->size >= index->size || (written->is_signed && !form->limit->type->is_signed))
            return false;
        int64_t values = INT64_C(1) << (CHAR_BIT * written->size), lowest = written->is_signed ? -values / 2 : 0;
        limit = form->subtracts ? lowest : lowest + values - 1;
    }
    step -= form->comparison == OPERATOR_LESS || form->comparison == OPERATOR_GREATER;
    uint64_t beyond = (uint64_t)limit + (uint64_t)(form->subtracts ? -step : step);
    return type_wrap(index, (uint64_t)limit) == (uint64_t)limit && type_wrap(index, beyond) == beyond;
}

/* An index whose step is a power of two only repeats its old values after it wraps, so the loop would never end. Such a
 * loop can be assumed not to wrap. */
static bool stops_without_wrapping(const struct loop_form *form, int64_t step)
{
    bool is_up = !form->subtracts;
    bool gets_one_chance =
        (step & (step - 1)) == 0 || (form->index->type->size == type_long.size && step <= SHORT_STEP);
    if (form->comparison == OPERATOR_NOT_EQUAL)
        return gets_one_chance && (is_farthest(form, form->first, !is_up) || is_farthest(form, form->limit, is_up));
    return gets_one_chance || has_room_for(form, step);
}

static bool goes_straight(const struct loop_form *form)
{
    int64_t step = 0;
    if (form->index->type->kind == TYPE_POINTER)
        return true;
    if (!expr_constant(form->step, &step))
        return !form->wraps && !is_reordered(form) && form->comparison != OPERATOR_NOT_EQUAL;
    if (loop_form_counts_up(form) == form->subtracts)
        return false;
    if (form->wraps)
        return !is_reordered(form) && stops_without_wrapping(form, step);
    /* To an unsigned comparison, a step between -1 and 0 looks like wrapping. */
    return !is_reordered(form) || form->comparison != OPERATOR_NOT_EQUAL ||
           is_farthest(form, form->subtracts ? form->limit : form->first, false);
}

static const char *check_operands(struct arena *arena, const struct loop_form *form)
{
    const struct expr *operands[] = {form->first, form->limit, form->step};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        if (expr_uses(operands[i], form->index))
            return "its bounds or step depend on its own index";
        if (!expr_is_pure(arena, operands[i]))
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
    if (problem) {
        if (why)
            *why = problem;
        return false;
    }
    form->is_straight = goes_straight(form);
    if (form->is_straight && form->comparison == OPERATOR_NOT_EQUAL)
        form->comparison = form->subtracts ? OPERATOR_GREATER : OPERATOR_LESS;
    return true;
}

struct loop_form form_of(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form = {0};
    loop_form_match(arena, loop, &form, NULL);
    return form;
}

variable_list indices_of(struct arena *arena, stmt_list loops)
{
    variable_list indices = {0};
    struct loop_form form;
    FOR_EACH (loop, loops)
        if (loop_form_match(arena, loop, &form, NULL))
            LIST_ADD(arena, indices, form.index);
    return indices;
}
