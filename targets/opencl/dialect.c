/* The OpenCL dialect's entry points, which hand each node to the file that prints its kind, and the helpers that those
 * files share. */
#include "targets/opencl/dialect.h"

#include "accc_abi.h"

struct opencl_function *opencl_current(const struct printer *printer)
{
    return printer->context;
}

const char *opencl_refuse(struct printer *printer, const struct expr *where, const char *what, const char *remedy)
{
    struct device_function *function = opencl_current(printer)->function;
    if (function->is_optional)
        function->is_left_out = true;
    else
        diagnose_error(printer->plan->diagnostics,
                       where && where->span.end ? where->span.begin : opencl_current(printer)->offset,
                       "%s cannot run on an OpenCL device; %s, or compile with -ta=multicore", what, remedy);
    return "0";
}

struct expr *opencl_verbatim(struct printer *printer, const struct type *type, const char *text)
{
    return build_variable(printer->arena,
                          ARENA_NEW(printer->arena, struct variable, .name = text, .type = type, .is_generated = true));
}

const char *opencl_argument(struct printer *printer, const struct type *type, const struct expr *value)
{
    return print_expr(printer, build_cast(printer->arena, type, (struct expr *)value), PRECEDENCE_ASSIGN);
}

const char *opencl_sequence(struct printer *printer, struct stmt *block, struct expr *value)
{
    struct arena *arena = printer->arena;
    if (!block->children.count)
        return print_expr(printer, value, PRECEDENCE_POSTFIX);
    LIST_PUSH(arena, block->children, build_evaluate(arena, value));
    return print_plain_expr(printer, &(struct expr){.kind = EXPR_STATEMENT, .type = value->type, .block = block},
                            PRECEDENCE_POSTFIX);
}

struct expr *opencl_keep(struct arena *arena, struct stmt *block, const char *name, struct expr *value)
{
    struct variable *variable = build_temporary(arena, name, type_unqualified(arena, value->type));
    LIST_PUSH(arena, block->children, build_declare(arena, variable, value));
    return build_variable(arena, variable);
}

const char *opencl_context(struct printer *printer)
{
    opencl_current(printer)->uses_context = true;
    return "acc";
}

const char *opencl_heap_context(struct printer *printer)
{
    opencl_current(printer)->function->flags |= ACCC_KERNEL_USES_HEAP;
    return opencl_context(printer);
}

/* An empty asm statement becomes a memory fence. Its operands are still evaluated for their side effects. */
static const char *print_empty_asm(struct printer *printer, const struct expr *expr)
{
    struct text text = {.arena = printer->arena};
    FOR_EACH (operand, expr->operands)
        if (!expr_is_pure(printer->arena, operand))
            text_format(&text, "%s, ", opencl_argument(printer, &type_void, operand));
    return FORMAT("(%smem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))", text_string(&text));
}

static const char *print_own_expr(struct printer *printer, const struct expr *expr)
{
    const struct type *type = expr->type;
    if (expr->kind == EXPR_OPAQUE)
        return expr->opaque.is_empty_asm ? print_empty_asm(printer, expr)
                                         : opencl_refuse(printer, expr, expr->opaque.what, "write it in plain C");
    if (type->kind == TYPE_OPAQUE || (type->kind == TYPE_INTEGER && type->size > type_long.size))
        return opencl_refuse(printer, expr, FORMAT("a value of type '%s'", type->spelling), "use a standard C type");
    switch (expr->kind) {
    case EXPR_FUNCTION:
        return opencl_function_address(printer, expr);
    case EXPR_CALL:
        return opencl_call(printer, expr);
    case EXPR_INITIALIZER:
    case EXPR_LITERAL:
        return opencl_initializer(printer, expr);
    default: {
        const char *place = opencl_place(printer, expr);
        return place ? place : opencl_number(printer, expr);
    }
    }
}

static bool print_return(struct printer *printer, const struct stmt *stmt)
{
    if (!opencl_current(printer)->heap_arrays.count)
        return false;
    size_t scope = print_enter_scope(printer);
    const char *result = "";
    PRINT(printer, "{");
    if (stmt->value && stmt->value->type->kind == TYPE_VOID)
        print_stmt(printer, build_evaluate(printer->arena, stmt->value));
    else if (stmt->value)
        result = FORMAT(" %s", print_expr(printer, print_named_value(printer, "result", stmt->value->type, stmt->value),
                                          PRECEDENCE_COMMA));
    opencl_print_heap_release(printer);
    PRINT(printer, "return%s;\n}", result);
    print_leave_scope(printer, scope);
    return true;
}

static bool print_own_stmt(struct printer *printer, const struct stmt *stmt)
{
    if (stmt->span.begin)
        opencl_current(printer)->offset = stmt->span.begin;
    if (opencl_print_gang_stmt(printer, stmt)) {
        if (LIST_HAS(opencl_current(printer)->heap_arrays, stmt))
            opencl_print_heap_check(printer);
        return true;
    }
    switch (stmt->kind) {
    case STMT_DECLARE:
        return opencl_print_initialized(printer, stmt);
    case STMT_EXPRESSION:
        return opencl_print_array_copy(printer, stmt);
    case STMT_RETURN:
        return print_return(printer, stmt);
    default:
        return false;
    }
}

const struct dialect opencl_dialect = {.prefix = "u_",
                                       .pointee = "acc_any ",
                                       .is_foreign = true,
                                       .type = opencl_type,
                                       .expr = print_own_expr,
                                       .test = opencl_test,
                                       .stmt = print_own_stmt,
                                       .atomic = opencl_print_atomic};
