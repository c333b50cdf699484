/* The printer's dialect for references (check.h). It hands accesses to accesses.c and calls to calls.c. It also adds
 * the calls that tell the checker about loops, local objects, and decisions that a rounding difference could change. */
#include "accc_check.h"
#include "lowering/check/check.h"
#include "lowering/directives/atomic.h"
#include "lowering/rewrite.h"
#include "targets/check/check.h"

void check_open_block(struct printer *printer, struct block *block)
{
    *block = (struct block){
        {.arena = printer->arena, .depth = printer->out->depth + 1}, printer->out, print_enter_scope(printer)};
    printer->out = &block->text;
}

const char *check_close_block(struct printer *printer, struct block *block)
{
    printer->out = block->outer;
    print_leave_scope(printer, block->scope);
    return FORMAT("({\n%s})", text_string(&block->text));
}

const char *check_position(struct printer *printer, const struct expr *expr)
{
    const struct reference *reference = printer->context;
    struct position position =
        source_position(printer->plan->unit->source, expr && expr->span.end ? expr->span.begin : reference->offset);
    return FORMAT("%s, %d", text_quote(printer->arena, position.file), position.line);
}

/* ---- Expressions ---- */

static bool takes_floating(const struct expr *expr)
{
    return expr->operands.items[0]->type->kind == TYPE_FLOATING;
}

/* Prints a floating-point comparison or a conversion to an integer, and passes its operands to the checker. */
static const char *print_decision(struct printer *printer, const struct expr *expr, const char *function)
{
    struct block block;
    struct expr *plain = clone_expr(printer->arena, expr);
    const char *names[2] = {"", ""};
    check_open_block(printer, &block);
    FOR_EACH (operand, expr->operands) {
        const struct type *type = type_unqualified(printer->arena, operand->type);
        plain->operands.items[operand_at] = print_named_value(printer, "side", type, operand);
        names[operand_at] = print_variable(printer, plain->operands.items[operand_at]->variable);
    }
    PRINT(printer, "accc_check_%s(%s%s%s);", function, names[0], *names[1] ? ", " : "", names[1]);
    if (plain->kind == EXPR_CONVERT)
        plain->is_implicit = false;
    PRINT(printer, "%s;", print_plain_expr(printer, plain, PRECEDENCE_COMMA));
    return check_close_block(printer, &block);
}

/* OpenCL computes long double as double, and complex products by formulas of its own. */
static bool is_inexact(const struct printer *printer, const struct expr *expr)
{
    bool is_arithmetic = (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) && expr->op >= OPERATOR_ADD &&
                         expr->op <= OPERATOR_DIVIDE;
    const struct type *part = expr->type->kind == TYPE_COMPLEX ? expr->type->target : expr->type;
    return is_arithmetic && part->kind == TYPE_FLOATING && plan_targets_opencl(printer->plan) &&
           (part->size > type_double.size || (part != expr->type && expr->op >= OPERATOR_MULTIPLY));
}

/* Whether a pointer is converted to an integer. The result may differ from the kernel's, whose local objects have other
 * addresses. */
static bool exposes_address(const struct expr *expr)
{
    return expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_INTEGER &&
           expr->operands.items[0]->type->kind == TYPE_POINTER;
}

static const char *print_value(struct printer *printer, const struct expr *expr)
{
    const struct expr *first = expr->operands.count ? expr->operands.items[0] : NULL;
    switch (expr->kind) {
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
        return check_is_in_memory(printer, first) ? check_print_store(printer, expr) : NULL;
    case EXPR_ADDRESS:
        return FORMAT("(&%s)", check_print_place(printer, first));
    case EXPR_DECAY:
        return check_print_place(printer, first);
    case EXPR_CALL:
        return check_print_call(printer, expr);
    case EXPR_OPAQUE:
        return check_give_up(printer, expr, FORMAT("has %s", expr->opaque.what));
    case EXPR_BINARY:
        return operator_is_comparison(expr->op) && takes_floating(expr) ? print_decision(printer, expr, "decide")
                                                                        : NULL;
    case EXPR_CONVERT:
        if (exposes_address(expr))
            return FORMAT("(accc_check_unordered(), %s)", print_plain_expr(printer, expr, PRECEDENCE_ASSIGN));
        return expr->type->kind == TYPE_INTEGER && takes_floating(expr) ? print_decision(printer, expr, "round") : NULL;
    default:
        if (!check_is_in_memory(printer, expr))
            return NULL;
        return expr->type->size && expr->type->kind != TYPE_ARRAY && expr->type->kind != TYPE_FUNCTION &&
                       expr->type->kind != TYPE_VOID
                   ? check_print_load(printer, expr)
                   : check_print_place(printer, expr);
    }
}

static const char *print_own_expr(struct printer *printer, const struct expr *expr)
{
    const char *text = print_value(printer, expr);
    if (!is_inexact(printer, expr))
        return text;
    return check_print_inexact(printer, expr->type, text ? text : print_plain_expr(printer, expr, PRECEDENCE_ASSIGN));
}

/* ---- Statements ---- */

static void print_plain(struct printer *printer, const struct stmt *stmt)
{
    ((struct reference *)printer->context)->plain = stmt;
    print_stmt(printer, stmt);
}

static void print_declaration(struct printer *printer, const struct stmt *stmt)
{
    const struct reference *reference = printer->context;
    print_plain(printer, stmt);
    const char *name = print_variable(printer, stmt->variable);
    if (!stmt->value && !type_is_scalar(stmt->variable->type))
        PRINT(printer, "__builtin_memset((void *)&%s, ACCC_CHECK_UNSET, sizeof %s);", name, name);
    if (LIST_HAS(reference->watched, stmt->variable))
        PRINT(printer, "accc_check_declare((const void *)&%s, sizeof %s);", name, name);
}

void check_print_exemptions(struct printer *printer, reduction_list exempt)
{
    struct arena *arena = printer->arena;
    FOR_EACH (reduction, exempt) {
        struct section section = reduction.section;
        struct expr *start = build_address(arena, section.base), *bytes = build_size_of(arena, section.base->type);
        if (section.length) {
            start = build_binary(arena, OPERATOR_ADD, build_decay(arena, section.base), section.lower);
            bytes = build_binary(arena, OPERATOR_MULTIPLY, build_size_of(arena, section.base->type->target),
                                 section.length);
        }
        const char *address = print_expr(printer, start, PRECEDENCE_UNARY);
        PRINT(printer, "accc_check_exempt((const void *)%s, %s, %d);", address,
              print_expr(printer, bytes, PRECEDENCE_ASSIGN),
              reduction.op == OPERATOR_ADD || reduction.op == OPERATOR_MULTIPLY);
    }
}

static void print_loop(struct printer *printer, const struct stmt *loop)
{
    const struct reference *reference = printer->context;
    struct checked_loop checked = check_loop(printer->plan, reference->kernel, reference->routine, loop);
    const char *position = check_position(printer, NULL);
    size_t scope = print_enter_scope(printer);
    PRINT(printer, "{");
    FOR_EACH (child, loop->children)
        print_stmt(printer, child);
    if (checked.is_checked) {
        const char *name = print_temporary(printer, "loop");
        PRINT(printer, "static const struct accc_check_loop %s = {%s, %s, %u};\naccc_check_begin(&%s);", name, position,
              checked.index ? text_quote(printer->arena, checked.index->name) : "0", checked.flags, name);
        check_print_exemptions(printer, checked.exempt);
    }
    const char *test = loop->value ? print_test(printer, loop->value, PRECEDENCE_COMMA) : "";
    PRINT(printer, "for (; %s; %s) {", test, loop->step ? print_expr(printer, loop->step, PRECEDENCE_COMMA) : "");
    if (checked.is_checked)
        PRINT(printer, "accc_check_next((long)%s);",
              checked.index ? print_expr(printer, build_variable(printer->arena, (struct variable *)checked.index),
                                         PRECEDENCE_UNARY)
                            : "0");
    print_body(printer, loop->body);
    PRINT(printer, "}\n%s}", checked.is_checked ? "accc_check_end();\n" : "");
    print_leave_scope(printer, scope);
}

static unsigned update_mode(const struct atomic_form *form)
{
    static const unsigned modes[] = {[OPERATOR_NONE] = ACCC_CHECK_ATOMIC,  [OPERATOR_ADD] = ACCC_CHECK_ADD,
                                     [OPERATOR_SUBTRACT] = ACCC_CHECK_ADD, [OPERATOR_MULTIPLY] = ACCC_CHECK_MULTIPLY,
                                     [OPERATOR_BIT_AND] = ACCC_CHECK_AND,  [OPERATOR_BIT_OR] = ACCC_CHECK_OR,
                                     [OPERATOR_BIT_XOR] = ACCC_CHECK_XOR};
    if (form->op == OPERATOR_NONE)
        return modes[form->op];
    const struct type *type = form->location->type;
    bool truncates = type->kind == TYPE_BOOL || (type_is_integer(type) && !type_is_integer(form->operand->type));
    bool commutes = modes[form->op] && !truncates && !(form->op == OPERATOR_SUBTRACT && form->operand_first);
    return commutes ? modes[form->op] : ACCC_CHECK_ORDERED;
}

static void print_atomic_construct(struct printer *printer, const struct stmt *stmt)
{
    struct reference *reference = printer->context;
    struct atomic_form form = atomic_form_of(printer->arena, stmt);
    PRINT(printer, "if (%s) {", stmt->value ? print_test(printer, stmt->value, PRECEDENCE_COMMA) : "1");
    reference->atomic = form.location;
    reference->store_mode = update_mode(&form);
    reference->load_mode = form.result ? ACCC_CHECK_ATOMIC : reference->store_mode;
    print_body(printer, stmt->body);
    reference->atomic = NULL;
    if (stmt->value) {
        PRINT(printer, "} else {");
        print_body(printer, stmt->body);
    }
    PRINT(printer, "}");
}

static bool print_own_stmt(struct printer *printer, const struct stmt *stmt)
{
    struct reference *reference = printer->context;
    if (stmt->span.end)
        reference->offset = stmt->span.begin;
    if (stmt->kind == STMT_EXPRESSION)
        reference->discarded = stmt->value;
    if (stmt == reference->plain) {
        reference->plain = NULL;
        return false;
    }
    if (stmt->kind == STMT_DECLARE)
        print_declaration(printer, stmt);
    else if (stmt->kind == STMT_FOR)
        print_loop(printer, stmt);
    else if (stmt->kind == STMT_ATOMIC)
        print_atomic_construct(printer, stmt);
    return stmt->kind == STMT_DECLARE || stmt->kind == STMT_FOR || stmt->kind == STMT_ATOMIC;
}

const struct dialect check_dialect = {.expr = print_own_expr, .stmt = print_own_stmt};
