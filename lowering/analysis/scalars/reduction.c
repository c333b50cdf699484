/* Matches each statement that names the variable against the forms that an update can have. Any conversion in the
 * update must keep the operator associative. For example, `sum += 0.5` on an int truncates at every step, and is not a
 * reduction. */
#include "lowering/analysis/scalars/reduction.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/library.h"

struct matcher {
    struct arena *arena;
    const struct variable *variable;
    enum operator_kind op;
    bool failed;
    update_list updates; /* the last is the one being matched */
};

/* `test ? yes : no`, or a call that has the same result. */
struct choice {
    const struct expr *yes, *no;
    bool is_strict, is_library;
};

static struct update *update_in_hand(const struct matcher *matcher)
{
    return &matcher->updates.items[matcher->updates.count - 1];
}

static bool note_operand(const struct matcher *matcher, const struct expr *operand, unsigned manner)
{
    LIST_PUSH(matcher->arena, update_in_hand(matcher)->operands, (struct expr *)operand);
    update_in_hand(matcher)->manners |= manner;
    return true;
}

/* A comparison with a NaN fails, and so yields `no`. */
static unsigned manner_of_choice(const struct choice *choice, bool own_is_yes)
{
    if (choice->is_library)
        return MANNER_LIBRARY;
    return own_is_yes ? MANNER_TAKES_NAN : choice->is_strict ? MANNER_KEEPS_FIRST : MANNER_TAKES_TIES;
}

static bool is_variable(const struct expr *expr, const struct variable *variable)
{
    return expr->kind == EXPR_VARIABLE && expr->variable == variable;
}

/* Whether converting never puts two values in the opposite order. */
static bool keeps_order(const struct type *from, const struct type *to)
{
    if (to->kind == TYPE_FLOATING)
        return type_is_integer(from) || from->kind == TYPE_FLOATING;
    if (to->kind != TYPE_INTEGER || !type_is_integer(from))
        return type_same(from, to);
    return from->is_signed == to->is_signed ? from->size <= to->size : to->is_signed && from->size < to->size;
}

static const struct expr *under_ordered_conversions(const struct expr *expr)
{
    while (expr->kind == EXPR_CONVERT && keeps_order(expr->operands.items[0]->type, expr->type))
        expr = expr->operands.items[0];
    return expr;
}

static bool is_rounded_in(const struct expr *value, const struct type *type)
{
    return type->kind == TYPE_FLOATING && value->type->size >= type->size + (value->type->kind == TYPE_FLOATING);
}

/* Whether `test` makes the choice a maximum or a minimum; OPERATOR_NONE if it is neither. */
static enum operator_kind selection(struct arena *arena, const struct expr *test, struct choice *choice)
{
    test = expr_unconverted(test);
    if (test->kind != EXPR_BINARY || test->op < OPERATOR_LESS || test->op > OPERATOR_GREATER_EQUAL ||
        !expr_is_pure(arena, test))
        return OPERATOR_NONE;
    const struct expr *left = under_ordered_conversions(test->operands.items[0]);
    const struct expr *right = under_ordered_conversions(test->operands.items[1]);
    /* If both are rounded for the comparison, different values could compare equal, and the result would depend on
     * their order. */
    const struct type *compared = test->operands.items[0]->type;
    if (is_rounded_in(left, compared) && is_rounded_in(right, compared))
        return OPERATOR_NONE;
    bool is_greater = test->op == OPERATOR_GREATER || test->op == OPERATOR_GREATER_EQUAL;
    const struct expr *yes = under_ordered_conversions(choice->yes), *no = under_ordered_conversions(choice->no);
    choice->is_strict = test->op == OPERATOR_GREATER || test->op == OPERATOR_LESS;
    if (expr_same(left, yes) && expr_same(right, no))
        return is_greater ? OPERATOR_MAX : OPERATOR_MIN;
    if (expr_same(left, no) && expr_same(right, yes))
        return is_greater ? OPERATOR_MIN : OPERATOR_MAX;
    return OPERATOR_NONE;
}

static enum operator_kind extremum_of_call(struct arena *arena, const struct expr *call, struct choice *choice)
{
    const struct function *callee = expr_callee(call);
    const char *name = library_math_name(callee);
    choice->is_library = name;
    if (name)
        return !strcmp(name, "fmax") ? OPERATOR_MAX : !strcmp(name, "fmin") ? OPERATOR_MIN : OPERATOR_NONE;
    const struct stmt *body = stmt_unwrapped(call_body(call));
    if (!body || body->kind != STMT_RETURN || !body->value || body->value->kind != EXPR_CONDITIONAL)
        return OPERATOR_NONE;
    struct expr *const *parts = body->value->operands.items;
    for (int first = 0; first < 2; first++) {
        if (!is_variable(parts[1], callee->parameters.items[first]) ||
            !is_variable(parts[2], callee->parameters.items[1 - first]))
            continue;
        struct choice inside = {.yes = parts[1], .no = parts[2]};
        enum operator_kind op = selection(arena, parts[0], &inside);
        *choice = (struct choice){call->operands.items[1 + first], call->operands.items[2 - first],
                                  .is_strict = inside.is_strict};
        return op;
    }
    return OPERATOR_NONE;
}

/* OPERATOR_MAX or OPERATOR_MIN if `expr` yields the greater or lesser of two pure operands, by `?:`, by fmax or fmin,
 * or by a function that only returns such a `?:`; else OPERATOR_NONE. */
static enum operator_kind extremum_of(struct arena *arena, const struct expr *expr, struct choice *choice)
{
    if ((expr->kind != EXPR_CONDITIONAL && expr->kind != EXPR_CALL) || expr->operands.count != 3)
        return OPERATOR_NONE;
    *choice = (struct choice){.yes = expr->operands.items[1], .no = expr->operands.items[2]};
    if (expr->kind == EXPR_CONDITIONAL)
        return selection(arena, expr->operands.items[0], choice);
    return expr_is_pure(arena, expr) ? extremum_of_call(arena, expr, choice) : OPERATOR_NONE;
}

static enum operator_kind associative_operator(enum operator_kind op)
{
    if (op == OPERATOR_ADD || op == OPERATOR_SUBTRACT)
        return OPERATOR_ADD;
    return op == OPERATOR_MULTIPLY || (op >= OPERATOR_BIT_AND && op <= OPERATOR_OR) ? op : OPERATOR_NONE;
}

/* Whether `op` may be carried out in `type` and its result stored in the variable. */
static bool can_compute_in(const struct matcher *matcher, enum operator_kind op, const struct type *type)
{
    const struct type *own = matcher->variable->type;
    if (op == OPERATOR_AND || op == OPERATOR_OR)
        return type_is_integer(own) && type_is_integer(type);
    if (own->kind == TYPE_BOOL)
        return (op == OPERATOR_BIT_AND || op == OPERATOR_BIT_OR) && type_is_integer(type);
    if (own->kind == TYPE_INTEGER)
        return type->kind == TYPE_INTEGER && type->size >= own->size;
    return type->kind == own->kind;
}

static bool is_chain(const struct matcher *matcher, const struct expr *expr, enum operator_kind op)
{
    bool is_logical = op == OPERATOR_AND || op == OPERATOR_OR;
    if (!can_compute_in(matcher, op, expr->type))
        return false;
    if (expr->kind == EXPR_CONVERT)
        return (!is_logical || expr->is_implicit) && is_chain(matcher, expr->operands.items[0], op);
    if (expr->kind != EXPR_BINARY || associative_operator(expr->op) != op)
        return is_variable(expr, matcher->variable);
    const struct expr *left = expr->operands.items[0], *right = expr->operands.items[1];
    unsigned manner = expr->op == OPERATOR_SUBTRACT ? MANNER_SUBTRACTS : 0;
    if (!expr_uses(right, matcher->variable))
        return (!is_logical || expr_is_pure(matcher->arena, right)) && is_chain(matcher, left, op) &&
               note_operand(matcher, right, manner);
    return !manner && !expr_uses(left, matcher->variable) && is_chain(matcher, right, op) &&
           note_operand(matcher, left, manner);
}

/* `op` is OPERATOR_NONE until the outermost selection sets it. */
static bool is_extremum_chain(const struct matcher *matcher, const struct expr *expr, enum operator_kind *op)
{
    expr = under_ordered_conversions(expr);
    if (is_variable(expr, matcher->variable))
        return true;
    struct choice choice;
    enum operator_kind found = extremum_of(matcher->arena, expr, &choice);
    if (found == OPERATOR_NONE || (*op != OPERATOR_NONE && *op != found))
        return false;
    *op = found;
    bool own_is_yes = expr_uses(choice.yes, matcher->variable);
    const struct expr *other = own_is_yes ? choice.no : choice.yes;
    return !expr_uses(other, matcher->variable) &&
           is_extremum_chain(matcher, own_is_yes ? choice.yes : choice.no, op) &&
           note_operand(matcher, other, manner_of_choice(&choice, own_is_yes));
}

static enum operator_kind operator_of_value(const struct matcher *matcher, const struct expr *value)
{
    const struct expr *top = value;
    while (top->kind == EXPR_CONVERT)
        top = top->operands.items[0];
    enum operator_kind op = top->kind == EXPR_BINARY ? associative_operator(top->op) : OPERATOR_NONE;
    if (op != OPERATOR_NONE)
        return is_chain(matcher, value, op) ? op : OPERATOR_NONE;
    /* An int passes through fmax exactly, and truncation keeps order. */
    if (value->kind == EXPR_CONVERT && value->operands.items[0] == top && value->type->kind == TYPE_INTEGER &&
        top->type->kind == TYPE_FLOATING && top->type->size > value->type->size)
        value = top;
    return is_extremum_chain(matcher, value, &op) ? op : OPERATOR_NONE;
}

static enum operator_kind operator_of_update(const struct matcher *matcher, const struct expr *expr)
{
    if (!expr_is_assignment(expr) || !is_variable(expr->operands.items[0], matcher->variable))
        return OPERATOR_NONE;
    if (expr->kind == EXPR_INCREMENT)
        return can_compute_in(matcher, OPERATOR_ADD, expr->type) ? OPERATOR_ADD : OPERATOR_NONE;
    if (expr->op == OPERATOR_NONE)
        return operator_of_value(matcher, expr->operands.items[1]);
    enum operator_kind op = associative_operator(expr->op);
    bool is_valid = can_compute_in(matcher, op, expr->computation ? expr->computation : expr->type);
    note_operand(matcher, expr->operands.items[1], expr->op == OPERATOR_SUBTRACT ? MANNER_SUBTRACTS : 0);
    return is_valid && !expr_uses(expr->operands.items[1], matcher->variable) ? op : OPERATOR_NONE;
}

/* `if (e > x) x = e;` */
static enum operator_kind operator_of_if(const struct matcher *matcher, const struct stmt *stmt)
{
    const struct stmt *body = stmt_unwrapped(stmt->body);
    const struct expr *update = body->value;
    if (stmt->otherwise || body->kind != STMT_EXPRESSION || update->kind != EXPR_ASSIGN ||
        update->op != OPERATOR_NONE || !is_variable(update->operands.items[0], matcher->variable) ||
        expr_uses(update->operands.items[1], matcher->variable))
        return OPERATOR_NONE;
    const struct expr *test = stmt->value;
    if (test->kind == EXPR_BINARY && test->op == OPERATOR_AND &&
        !expr_uses(test->operands.items[0], matcher->variable)) {
        update_in_hand(matcher)->condition = test->operands.items[0];
        test = test->operands.items[1];
    }
    struct choice choice = {.yes = update->operands.items[1], .no = update->operands.items[0]};
    enum operator_kind op = selection(matcher->arena, test, &choice);
    note_operand(matcher, choice.yes, manner_of_choice(&choice, false));
    return op;
}

static void start_update(struct matcher *matcher, const struct stmt *stmt)
{
    LIST_PUSH(matcher->arena, matcher->updates, (struct update){.stmt = (struct stmt *)stmt});
}

static void record(struct matcher *matcher, enum operator_kind op)
{
    matcher->failed |= op == OPERATOR_NONE || (matcher->op != OPERATOR_NONE && matcher->op != op);
    matcher->op = op;
}

/* `expr` is evaluated only for its effects. `stmt` is null unless it is a whole statement. */
static void match_discarded(struct matcher *matcher, const struct expr *expr, const struct stmt *stmt)
{
    if (!expr_uses(expr, matcher->variable))
        return;
    if (expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA) {
        FOR_EACH (operand, expr->operands)
            match_discarded(matcher, operand, NULL);
        return;
    }
    start_update(matcher, stmt);
    record(matcher, operator_of_update(matcher, expr));
}

static void match_stmt(struct matcher *matcher, const struct stmt *stmt)
{
    if (!stmt || matcher->failed)
        return;
    if (stmt->kind == STMT_EXPRESSION) {
        match_discarded(matcher, stmt->value, stmt);
    } else if (expr_uses(stmt->value, matcher->variable)) {
        start_update(matcher, stmt);
        record(matcher, stmt->kind == STMT_IF ? operator_of_if(matcher, stmt) : OPERATOR_NONE);
        return;
    }
    FOR_EACH (child, stmt->children)
        match_stmt(matcher, child);
    match_discarded(matcher, stmt->step, NULL);
    match_stmt(matcher, stmt->body);
    match_stmt(matcher, stmt->otherwise);
}

enum operator_kind reduction_operator(struct arena *arena, const struct stmt *loop, const struct variable *variable)
{
    struct matcher matcher = {.arena = arena, .variable = variable, .failed = !type_is_arithmetic(variable->type)};
    match_stmt(&matcher, loop);
    return matcher.failed ? OPERATOR_NONE : matcher.op;
}

update_list reduction_updates(struct arena *arena, const struct stmt *code, const struct variable *variable)
{
    struct matcher matcher = {.arena = arena, .variable = variable, .failed = !type_is_arithmetic(variable->type)};
    match_stmt(&matcher, code);
    return matcher.failed ? (update_list){0} : matcher.updates;
}

unsigned updates_manners(update_list updates)
{
    unsigned manners = 0;
    FOR_EACH (update, updates)
        manners |= update.manners;
    return manners;
}
