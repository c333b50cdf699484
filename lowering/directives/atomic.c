/* Matches the statement of an atomic construct against the forms that the standard allows, to find its location,
 * operator and operand. The match is not stored: later passes rewrite the statement like any other, and the targets
 * match it again when they print it. A pass must therefore rewrite every mention of the location in the same way. */
#include "lowering/directives/atomic.h"

#include "lowering/rewrite.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_atomic_operator(enum operator_kind op)
{
    return op >= OPERATOR_ADD && op <= OPERATOR_BIT_XOR;
}

static bool is_plain_assignment(const struct expr *expr)
{
    return expr && expr->kind == EXPR_ASSIGN && expr->op == OPERATOR_NONE;
}

static bool is_lvalue(const struct expr *expr)
{
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_INDEX ||
           expr->kind == EXPR_MEMBER;
}

/* `x + a + b` parses as `(x + a) + b`, but the standard reads it as `x + (a + b)`. Returns the operand `a + b`, or null
 * if `sum` does not have such a form. */
static struct expr *operand_after(struct arena *arena, const struct expr *sum, const struct expr *location,
                                  enum operator_kind *op)
{
    if (sum->kind != EXPR_BINARY || !is_atomic_operator(sum->op))
        return NULL;
    struct expr *left = expr_unconverted(sum->operands.items[0]);
    struct expr *right = sum->operands.items[1];
    if (expr_same(left, location)) {
        *op = sum->op;
        return right;
    }
    struct expr *rest = operand_after(arena, left, location, op);
    if (!rest)
        return NULL;
    bool is_sum =
        (sum->op == OPERATOR_ADD || sum->op == OPERATOR_SUBTRACT) && (*op == OPERATOR_ADD || *op == OPERATOR_SUBTRACT);
    bool associates = sum->op == *op && (*op == OPERATOR_MULTIPLY || *op >= OPERATOR_BIT_AND);
    if (!is_sum && !associates)
        return NULL;
    enum operator_kind joint = !is_sum ? *op : sum->op == *op ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    return build_binary(arena, joint, rest, right);
}

/* Matches `atomic compare` (OpenMP 5.1, 2.19.7). `choice` is the conditional expression assigned to the location. */
static bool match_comparison(const struct expr *choice, struct atomic_form *form)
{
    const struct expr *test = expr_unconverted(choice->operands.items[0]);
    if (test->kind != EXPR_BINARY || !operator_is_comparison(test->op) || !type_is_arithmetic(form->location->type) ||
        !expr_same(expr_unconverted(choice->operands.items[2]), form->location))
        return false;
    bool is_mirrored = !expr_same(expr_unconverted(test->operands.items[0]), form->location);
    if (!expr_same(expr_unconverted(test->operands.items[is_mirrored]), form->location))
        return false;
    form->comparison = is_mirrored ? operator_mirrored(test->op) : test->op;
    form->operand = choice->operands.items[1];
    struct expr *limit = test->operands.items[!is_mirrored];
    form->limit = expr_same(limit, form->operand) ? NULL : limit;
    return true;
}

static bool match_update(struct arena *arena, const struct expr *expr, struct atomic_form *form)
{
    if (!expr || (expr->kind != EXPR_INCREMENT && expr->kind != EXPR_ASSIGN))
        return false;
    *form = (struct atomic_form){.location = expr->operands.items[0], .op = expr->op};
    if (expr->kind == EXPR_INCREMENT) {
        form->operand = build_integer(arena, &type_int, 1);
        return true;
    }
    form->operand = expr->operands.items[1];
    if (expr->op != OPERATOR_NONE)
        return true;
    const struct expr *value = expr_unconverted(form->operand);
    if (value->kind == EXPR_CONDITIONAL)
        return value->operands.count == 3 && match_comparison(value, form);
    if ((form->operand = operand_after(arena, value, form->location, &form->op)))
        return true;
    if (value->kind != EXPR_BINARY || !is_atomic_operator(value->op) ||
        !expr_same(expr_unconverted(value->operands.items[1]), form->location))
        return false;
    form->op = value->op;
    form->operand = value->operands.items[0];
    form->operand_first = true;
    return true;
}

static bool match_read(const struct expr *expr, struct atomic_form *form)
{
    if (!is_plain_assignment(expr) || !is_lvalue(expr_unconverted(expr->operands.items[1])))
        return false;
    *form =
        (struct atomic_form){.location = expr_unconverted(expr->operands.items[1]), .result = expr->operands.items[0]};
    return true;
}

static bool match_write(const struct expr *expr, struct atomic_form *form)
{
    if (!is_plain_assignment(expr))
        return false;
    *form = (struct atomic_form){.location = expr->operands.items[0], .operand = expr->operands.items[1]};
    return true;
}

static struct expr *expression_of(const struct stmt *stmt)
{
    stmt = stmt_unwrapped(stmt);
    return stmt->kind == STMT_EXPRESSION ? stmt->value : NULL;
}

static bool match_capture(struct arena *arena, const struct stmt *body, struct atomic_form *form)
{
    const struct expr *expr = expression_of(body);
    if (is_plain_assignment(expr)) {
        const struct expr *update = expr_unconverted(expr->operands.items[1]);
        if (!match_update(arena, update, form))
            return false;
        form->result = expr->operands.items[0];
        form->captures_new = update->kind != EXPR_INCREMENT || !update->is_postfix;
        return true;
    }
    body = stmt_unwrapped(body);
    if (body->kind != STMT_BLOCK || body->children.count != 2)
        return false;
    for (int read_at = 0; read_at < 2; read_at++) {
        const struct expr *change = expression_of(body->children.items[1 - read_at]);
        struct atomic_form read;
        if (match_read(expression_of(body->children.items[read_at]), &read) &&
            (match_update(arena, change, form) || (read_at == 0 && match_write(change, form))) &&
            expr_same(read.location, form->location)) {
            form->result = read.result;
            form->captures_new = read_at == 1;
            return true;
        }
    }
    return false;
}

static bool match(struct arena *arena, enum clause_kind kind, const struct stmt *body, struct atomic_form *form)
{
    switch (kind) {
    case CLAUSE_READ:
        return match_read(expression_of(body), form);
    case CLAUSE_WRITE:
        return match_write(expression_of(body), form);
    case CLAUSE_CAPTURE:
        return match_capture(arena, body, form);
    default:
        return match_update(arena, expression_of(body), form);
    }
}

/* `if (x < e) { x = e; }` becomes `x = x < e ? e : x;`, by itself or beside a capture. */
static void respell_conditions(struct arena *arena, struct stmt *body)
{
    FOR_EACH_OF (stmt, find_statements(arena, body, STMT_IF)) {
        struct expr *store = expression_of(stmt->body);
        if (stmt->otherwise || !is_plain_assignment(store))
            continue;
        struct expr **value = &store->operands.items[1];
        *value =
            build_convert(arena, (*value)->type,
                          build_conditional(arena, stmt->value, *value, clone_expr(arena, store->operands.items[0])));
        *stmt = (struct stmt){.kind = STMT_EXPRESSION, .span = stmt->span, .value = store};
    }
}

bool atomic_normalize(struct plan *plan, struct stmt *stmt)
{
    static const char *const examples[] = {"'v = x;'", "'x = value;'", "'x++;', 'x += value;' or 'x = x + value;'",
                                           "'v = x++;', 'v = x += value;' or '{ v = x; x += value; }'"};
    const struct directive *directive = stmt->directive;
    enum clause_kind kind = CLAUSE_READ;
    while (kind != CLAUSE_CAPTURE && !directive_clause(directive, kind))
        kind++;
    struct atomic_form form;
    if (directive->may_compare)
        respell_conditions(plan->arena, stmt->body);
    if (!match(plan->arena, kind, stmt->body, &form) || (form.comparison && !directive->may_compare)) {
        diagnose_error(plan->diagnostics, stmt->body->span.begin,
                       "this statement is not one that 'atomic %s' allows; write it like %s",
                       directive->may_compare ? "compare" : clause_name(kind),
                       directive->may_compare ? "'if (x < value) { x = value; }' or '{ v = x; if (x == e) { x = d; } }'"
                                              : examples[kind - CLAUSE_READ]);
        return false;
    }
    const struct expr *location = form.location;
    if (!type_is_scalar(location->type) || expr_is_bit_field(location)) {
        diagnose_error(plan->diagnostics, location->span.begin,
                       "an atomic operation needs a number or a pointer that is not a bit-field; use a whole scalar");
        return false;
    }
    const struct clause *condition = directive_clause(directive, CLAUSE_IF);
    stmt->kind = STMT_ATOMIC;
    stmt->value = condition ? clone_expr(plan->arena, condition->values.items[0]) : NULL;
    stmt->atomic = ARENA_NEW(plan->arena, struct atomic_plan, .kind = kind, .offset = directive->span.begin);
    return true;
}

struct atomic_form atomic_form_of(struct arena *arena, const struct stmt *atomic)
{
    struct atomic_form form = {0};
    if (!match(arena, atomic->atomic->kind, atomic->body, &form)) {
        fputs("accc: internal error: a pass has changed the form of an atomic statement\n", stderr);
        abort();
    }
    return form;
}

struct expr *atomic_new_value(struct arena *arena, const struct atomic_form *form, struct expr *old,
                              struct expr *operand)
{
    struct expr *value = operand;
    if (form->comparison)
        value = build_conditional(
            arena, build_binary(arena, form->comparison, old, form->limit ? form->limit : operand), operand, old);
    if (form->op != OPERATOR_NONE)
        value = form->operand_first ? build_binary(arena, form->op, operand, old)
                                    : build_binary(arena, form->op, old, operand);
    return build_convert(arena, type_unqualified(arena, form->location->type), value);
}
