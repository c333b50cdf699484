/* Prints expressions as C. Each node becomes a "phrase", which is its text with its precedence, and a parent adds
 * parentheses only where precedence needs them. Implicit conversions are left out. The target's dialect may print any
 * node in its own way instead. */
#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/print/printer.h"

#include <inttypes.h>

struct phrase {
    const char *text;
    int precedence;
};

static const char *operand(struct printer *printer, const struct expr *expr, size_t position, int precedence)
{
    return print_expr(printer, expr->operands.items[position], precedence);
}

static struct phrase integer(struct printer *printer, const struct expr *expr)
{
    const struct type *type = expr->type;
    int64_t value = (int64_t)expr->integer;
    bool is_negative = type->is_signed && value < 0;
    bool is_long = type->size >= type_long.size;
    bool has_literals = type->size == type_int.size || type->size == type_long.size;
    const char *suffix = printer->is_for_messages || (!has_literals && !is_long) ? ""
                         : type->is_signed                                       ? is_long ? "L" : ""
                         : is_long                                               ? "UL"
                                                                                 : "U";
    const char *text =
        is_negative ? FORMAT("%" PRId64 "%s", value, suffix) : FORMAT("%" PRIu64 "%s", expr->integer, suffix);
    if (is_negative && value == (is_long ? INT64_MIN : INT32_MIN))
        text = FORMAT("(%" PRId64 "%s - 1)", value + 1, suffix);
    if (!has_literals && !printer->is_for_messages)
        return (struct phrase){FORMAT("(%s)%s", print_type(printer, type), text), PRECEDENCE_UNARY};
    return (struct phrase){text, is_negative ? PRECEDENCE_UNARY : PRECEDENCE_POSTFIX};
}

static struct phrase prefixed(struct printer *printer, const char *prefix, const char *text)
{
    /* `- -x` must not become `--x`, and __real__ is a word. */
    bool needs_space = prefix[0] == '_' || (prefix[0] == text[0] && strchr("+-&", text[0]));
    return (struct phrase){FORMAT("%s%s%s", prefix, needs_space ? " " : "", text), PRECEDENCE_UNARY};
}

static struct phrase binary(struct printer *printer, const struct expr *expr)
{
    int precedence = operator_precedence(expr->op);
    bool is_logical = expr->op == OPERATOR_AND || expr->op == OPERATOR_OR;
    const char *left = (is_logical ? print_test : print_expr)(printer, expr->operands.items[0], precedence);
    /* Append to the left operand's text where possible. Copying it at each term of a long sum would take quadratic
     * time. */
    struct text text = {.arena = printer->arena};
    if (printer->last_binary == expr->operands.items[0] && printer->last_binary_text.data == left)
        text = printer->last_binary_text;
    else
        text_add(&text, left);
    const char *right = (is_logical ? print_test : print_expr)(printer, expr->operands.items[1], precedence + 1);
    const char *format = printer->is_for_messages ? "%s%s" : expr->op == OPERATOR_COMMA ? "%s %s" : " %s %s";
    text_format(&text, format, operator_spelling(expr->op), right);
    printer->last_binary = expr;
    printer->last_binary_text = text;
    return (struct phrase){text.data, precedence};
}

static struct phrase assignment(struct printer *printer, const struct expr *expr)
{
    struct arena *arena = printer->arena;
    struct expr *target = expr->operands.items[0];
    if (target->type->kind == TYPE_ARRAY) {
        const char *to = print_expr(printer, build_decay(arena, target), PRECEDENCE_ASSIGN);
        const char *from = print_expr(printer, build_decay(arena, expr->operands.items[1]), PRECEDENCE_ASSIGN);
        return (struct phrase){FORMAT("%s(%s, %s, %s)",
                                      printer->dialect->is_foreign ? "acc_memcpy" : "__builtin_memcpy", to, from,
                                      print_expr(printer, build_size_of(arena, target->type), PRECEDENCE_ASSIGN)),
                               PRECEDENCE_POSTFIX};
    }
    const char *left = operand(printer, expr, 0, PRECEDENCE_UNARY);
    return (struct phrase){FORMAT("%s %s= %s", left, expr->op == OPERATOR_NONE ? "" : operator_spelling(expr->op),
                                  operand(printer, expr, 1, PRECEDENCE_ASSIGN)),
                           PRECEDENCE_ASSIGN};
}

static struct phrase member(struct printer *printer, const struct expr *expr)
{
    const struct expr *record = expr->operands.items[0];
    while (record->kind == EXPR_MEMBER && !record->member->name)
        record = record->operands.items[0];
    bool is_arrow = record->kind == EXPR_DEREFERENCE;
    const char *base = print_expr(printer, is_arrow ? record->operands.items[0] : record, PRECEDENCE_POSTFIX);
    return (struct phrase){FORMAT("%s%s%s", base, is_arrow ? "->" : ".", print_member_name(printer, expr->member)),
                           PRECEDENCE_POSTFIX};
}

static struct phrase call(struct printer *printer, const struct expr *expr)
{
    struct text text = {.arena = printer->arena};
    text_format(&text, "%s(", operand(printer, expr, 0, PRECEDENCE_POSTFIX));
    for (size_t i = 1; i < expr->operands.count; i++)
        text_format(&text, "%s%s", i > 1 ? ", " : "", operand(printer, expr, i, PRECEDENCE_ASSIGN));
    text_add(&text, ")");
    return (struct phrase){text.data, PRECEDENCE_POSTFIX};
}

static const char *initializer(struct printer *printer, const struct expr *expr)
{
    struct text text = {.arena = printer->arena};
    text_add(&text, "{");
    FOR_EACH (value, expr->operands) {
        text_add(&text, value_at ? ", " : "");
        FOR_EACH (step, expr->paths[value_at]) {
            if (!step.member)
                text_format(&text, "[%" PRId64 "]", step.index);
            else if (step.member->name)
                text_format(&text, ".%s", print_member_name(printer, step.member));
        }
        text_format(&text, "%s%s", expr->paths[value_at].count ? " = " : "",
                    print_expr(printer, value, PRECEDENCE_ASSIGN));
    }
    text_add(&text, expr->operands.count ? "}" : "0}");
    return text.data;
}

static const char *statement_expression(struct printer *printer, const struct expr *expr)
{
    struct text *outer = printer->out;
    struct text text = {.arena = printer->arena, .depth = outer ? outer->depth + 1 : 1};
    if (printer->is_for_messages)
        return "({...})";
    printer->out = &text;
    print_body(printer, expr->block);
    printer->out = outer;
    return FORMAT("({\n%s})", text_string(&text));
}

static const char *opaque(struct printer *printer, const struct expr *expr)
{
    struct text text = {.arena = printer->arena};
    size_t next = 0;
    FOR_EACH (piece, expr->opaque.pieces) {
        text_add(&text, piece.text);
        if (piece.type)
            text_format(&text, " __typeof__(%s) ", print_type(printer, piece.type));
        if (piece.has_operand)
            text_add(&text, operand(printer, expr, next++, PRECEDENCE_POSTFIX));
    }
    return text_string(&text);
}

static struct phrase phrase_of(struct printer *printer, const struct expr *expr, bool asks_dialect);

/* Skips needless casts under a cast to `type`. An inner cast between integer types has no effect if the outer type is
 * no wider. */
static const struct expr *under_widening(const struct expr *value, const struct type *type)
{
    const struct expr *inner = value->kind == EXPR_CONVERT ? value->operands.items[0] : NULL;
    bool is_needless = inner && type->kind == TYPE_INTEGER && value->type->kind == TYPE_INTEGER &&
                       inner->type->kind == TYPE_INTEGER && value->type->size >= type->size &&
                       !expr_is_bit_field(inner);
    return is_needless ? under_widening(inner, type) : value;
}

static struct phrase conversion(struct printer *printer, const struct expr *expr)
{
    /* clang allows no cast to nullptr_t. */
    if (expr->is_implicit || type_is_nullptr(expr->type) || (printer->is_for_messages && type_is_integer(expr->type)))
        return phrase_of(printer, expr->operands.items[0], true);
    const struct expr *value = under_widening(expr->operands.items[0], expr->type);
    if (value != expr->operands.items[0] && value->kind == EXPR_VARIABLE && value->variable->is_generated &&
        type_same(value->type, expr->type))
        return phrase_of(printer, value, true);
    const char *type = print_type(printer, expr->type);
    return (struct phrase){FORMAT("(%s)%s", type, print_expr(printer, value, PRECEDENCE_UNARY)), PRECEDENCE_UNARY};
}

static struct phrase conditional(struct printer *printer, const struct expr *expr)
{
    const char *test = print_test(printer, expr->operands.items[0], PRECEDENCE_CONDITIONAL + 1);
    const char *yes = operand(printer, expr, 1, PRECEDENCE_ASSIGN);
    return (struct phrase){FORMAT("%s ? %s : %s", test, yes, operand(printer, expr, 2, PRECEDENCE_CONDITIONAL)),
                           PRECEDENCE_CONDITIONAL};
}

static struct phrase increment(struct printer *printer, const struct expr *expr)
{
    const char *spelling = expr->op == OPERATOR_ADD ? "++" : "--";
    if (!expr->is_postfix)
        return prefixed(printer, spelling, operand(printer, expr, 0, PRECEDENCE_UNARY));
    return (struct phrase){FORMAT("%s%s", operand(printer, expr, 0, PRECEDENCE_POSTFIX), spelling), PRECEDENCE_POSTFIX};
}

static const char *primary(struct printer *printer, const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return print_variable(printer, expr->variable);
    case EXPR_FUNCTION:
        return print_function(printer, expr->function);
    case EXPR_INDEX: {
        const char *base = operand(printer, expr, 0, PRECEDENCE_POSTFIX);
        return FORMAT("%s[%s]", base, operand(printer, expr, 1, PRECEDENCE_COMMA));
    }
    case EXPR_INITIALIZER:
        return initializer(printer, expr);
    case EXPR_LITERAL:
        return FORMAT("(%s)%s", print_type(printer, expr->type), operand(printer, expr, 0, PRECEDENCE_POSTFIX));
    case EXPR_STATEMENT:
        return statement_expression(printer, expr);
    case EXPR_SIZEOF:
        return print_expr(printer, build_size_of(printer->arena, expr->measured), PRECEDENCE_POSTFIX);
    default:
        return expr->text;
    }
}

static struct phrase phrase_of(struct printer *printer, const struct expr *expr, bool asks_dialect)
{
    const char *own = asks_dialect && printer->dialect->expr ? printer->dialect->expr(printer, expr) : NULL;
    if (own)
        return (struct phrase){own, PRECEDENCE_POSTFIX};
    switch (expr->kind) {
    case EXPR_INTEGER:
        return integer(printer, expr);
    case EXPR_UNARY:
        return prefixed(
            printer, operator_spelling(expr->op),
            (expr->op == OPERATOR_NOT ? print_test : print_expr)(printer, expr->operands.items[0], PRECEDENCE_UNARY));
    case EXPR_BINARY:
        return binary(printer, expr);
    case EXPR_ASSIGN:
        return assignment(printer, expr);
    case EXPR_INCREMENT:
        return increment(printer, expr);
    case EXPR_CONDITIONAL:
        return conditional(printer, expr);
    case EXPR_CONVERT:
        return conversion(printer, expr);
    case EXPR_DECAY:
        return phrase_of(printer, expr->operands.items[0], true);
    case EXPR_ADDRESS:
    case EXPR_DEREFERENCE:
        return prefixed(printer, expr->kind == EXPR_ADDRESS ? "&" : "*", operand(printer, expr, 0, PRECEDENCE_UNARY));
    case EXPR_MEMBER:
        return member(printer, expr);
    case EXPR_CALL:
        return call(printer, expr);
    case EXPR_OPAQUE:
        /* An initialiser's braces must not be put in parentheses. */
        return (struct phrase){opaque(printer, expr),
                               *expr->opaque.pieces.items[0].text == '{' ? PRECEDENCE_POSTFIX : PRECEDENCE_COMMA};
    default:
        return (struct phrase){primary(printer, expr), PRECEDENCE_POSTFIX};
    }
}

static const char *enclosed(struct printer *printer, struct phrase phrase, int precedence)
{
    return phrase.precedence < precedence ? FORMAT("(%s)", phrase.text) : phrase.text;
}

const char *print_expr(struct printer *printer, const struct expr *expr, int precedence)
{
    return enclosed(printer, phrase_of(printer, expr, true), precedence);
}

const char *print_plain_expr(struct printer *printer, const struct expr *expr, int precedence)
{
    return enclosed(printer, phrase_of(printer, expr, false), precedence);
}

const char *print_test(struct printer *printer, const struct expr *expr, int precedence)
{
    const char *own = printer->dialect->test ? printer->dialect->test(printer, expr) : NULL;
    return own ? own : print_expr(printer, expr, precedence);
}

const char *describe_expr(struct plan *plan, const struct expr *expr)
{
    static const struct dialect plain_c;
    struct printer printer = {.arena = plan->arena, .plan = plan, .dialect = &plain_c, .is_for_messages = true};
    return print_expr(&printer, expr, PRECEDENCE_COMMA);
}
