/* Prints atomic constructs. The location and the operand are evaluated once, and the dialect supplies the atomic
 * operation itself. */
#include "lowering/directives/atomic.h"

#include "lowering/print/printer.h"
#include "lowering/rewrite.h"

static enum operator_kind direct_operator(struct arena *arena, const struct atomic_form *form, const struct type *type)
{
    bool commutes = form->op == OPERATOR_ADD || form->op >= OPERATOR_BIT_AND;
    if (!form->operand || (form->op != OPERATOR_SUBTRACT && !commutes) || (form->operand_first && !commutes))
        return OPERATOR_NONE;
    const struct type *other = form->operand->type;
    bool is_direct = type->kind == TYPE_INTEGER ? type_is_integer(other)
                                                : type->kind == TYPE_FLOATING && type_is_arithmetic(other) &&
                                                      type_same(type, type_common(arena, type, other));
    return is_direct ? form->op : OPERATOR_NONE;
}

static void print_operation(struct printer *printer, const struct stmt *stmt)
{
    struct arena *arena = printer->arena;
    size_t scope = print_enter_scope(printer);
    struct atomic_form form = atomic_form_of(arena, stmt);
    const struct type *type = type_unqualified(arena, form.location->type);
    const struct type *pointer = type_pointer_to(arena, type);
    struct expr *at =
        print_named_value(printer, "at", pointer, build_cast(arena, pointer, build_address(arena, form.location)));
    struct expr *operand = NULL;
    if (form.operand)
        operand = print_named_value(printer, "operand", type_unqualified(arena, form.operand->type), form.operand);
    struct expr *old = print_named_value(printer, "old", type, NULL);
    struct expr *new = print_named_value(printer, "new", type, NULL);
    struct atomic_text text = {
        .type = type,
        .root = lvalue_root(form.location),
        .at = print_expr(printer, at, PRECEDENCE_POSTFIX),
        .operand = operand ? print_expr(printer, operand, PRECEDENCE_POSTFIX) : NULL,
        .old = print_expr(printer, old, PRECEDENCE_POSTFIX),
        .new = print_expr(printer, new, PRECEDENCE_POSTFIX),
        .update = operand ? print_expr(printer, atomic_new_value(arena, &form, old, operand), PRECEDENCE_ASSIGN) : NULL,
        .needs_old = stmt->atomic->kind != CLAUSE_WRITE,
        .op = direct_operator(arena, &form, type),
    };
    printer->dialect->atomic(printer, &text);
    if (form.result)
        print_stmt(printer, build_evaluate(arena, build_assign(arena, form.result, form.captures_new ? new : old)));
    print_leave_scope(printer, scope);
}

void print_atomic(struct printer *printer, const struct stmt *stmt)
{
    if (stmt->value)
        PRINT(printer, "if (%s) {", print_test(printer, stmt->value, PRECEDENCE_COMMA));
    else
        PRINT(printer, "{");
    print_operation(printer, stmt);
    if (stmt->value) {
        PRINT(printer, "} else {");
        print_body(printer, stmt->body);
    }
    PRINT(printer, "}");
}
