/* Replaces calls and streams in device code by calls of libacc. Those functions are declared in accc_abi.h, with which
 * every generated file begins. */
#include "lowering/directives/host_services.h"

#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

static const char stream_function[] = "accc_standard_stream";

static void replace(struct expr *expr, const struct expr *replacement)
{
    struct span span = expr->span;
    *expr = *replacement;
    expr->span = span;
}

static void locate_stop(struct plan *plan, struct expr *call, const char *name)
{
    struct arena *arena = plan->arena;
    expr_list arguments = {0};
    LIST_PUSH(arena, arguments, build_string(arena, source_position(plan->unit->source, call->span.begin).file));
    LIST_PUSH(arena, arguments, build_integer(arena, &type_int, plan_line(plan, call->span.begin)));
    if (call->operands.count > 1)
        LIST_PUSH(arena, arguments, build_convert(arena, &type_int, call->operands.items[1]));
    replace(call, build_library_call(arena, name, &type_void, arguments));
}

static int descriptor_of(const struct expr *expr)
{
    if (expr->kind != EXPR_VARIABLE || expr->variable->storage != STORAGE_EXTERNAL ||
        expr->type->kind != TYPE_POINTER || expr->type->target->kind != TYPE_RECORD)
        return 0;
    return !strcmp(expr->variable->name, "stdout") ? 1 : !strcmp(expr->variable->name, "stderr") ? 2 : 0;
}

/* accc_post and accc_spawn only read their payload. But the analyses treat taking a scalar's address as changing it,
 * which would matter for a loop's index. So the call is given the address of a copy. */
static void copy_payload(struct arena *arena, struct expr *call, size_t position)
{
    struct expr *address = call->operands.items[position];
    while (address->kind == EXPR_CONVERT)
        address = address->operands.items[0];
    struct expr *scalar = address->kind == EXPR_ADDRESS ? address->operands.items[0] : NULL;
    if (!scalar || scalar->kind != EXPR_VARIABLE || scalar->variable->is_generated || !type_is_arithmetic(scalar->type))
        return;
    struct variable *copy = build_temporary(arena, "payload", type_unqualified(arena, scalar->type));
    copy->is_address_taken = true;
    address->operands.items[0] = build_variable(arena, copy);
    struct stmt *block = build_block(arena);
    LIST_PUSH(arena, block->children, build_declare(arena, copy, scalar));
    LIST_PUSH(arena, block->children, build_evaluate(arena, clone_expr(arena, call)));
    replace(call, &(struct expr){.kind = EXPR_STATEMENT, .type = &type_void, .block = block});
}

/* `stdout` and `stderr` are replaced only where they are arguments, since there they are neither assigned nor have
 * their addresses taken. */
static bool rewrite_call(struct expr *call, void *context)
{
    struct plan *plan = context;
    struct arena *arena = plan->arena;
    if (call->kind != EXPR_CALL)
        return true;
    FOR_EACH (operand, call->operands) {
        struct expr *argument = expr_unconverted(operand);
        if (!descriptor_of(argument))
            continue;
        struct expr *descriptor = build_integer(arena, &type_int, descriptor_of(argument));
        struct expr *stream =
            build_library_call(arena, stream_function, type_pointer_to(arena, &type_void), (expr_list){&descriptor, 1});
        replace(argument, build_cast(arena, argument->type, stream));
    }
    const struct function *callee = expr_callee(call);
    const char *name = callee && !callee->body ? library_name(callee) : NULL;
    /* __builtin_trap is treated as abort, which GCC's manual allows. Not every GPU has a trap instruction, and some
     * ignore an invalid access. */
    if (name && (!strcmp(name, "abort") || !strcmp(name, "trap")) && call->operands.count == 1)
        locate_stop(plan, call, "accc_abort");
    else if (name && !strcmp(name, "exit") && call->operands.count == 2)
        locate_stop(plan, call, "accc_exit");
    else if (name && (!strcmp(name, "accc_post") || !strcmp(name, "accc_spawn")) && call->operands.count >= 4)
        copy_payload(arena, call, call->operands.count - 2);
    return true;
}

void use_host_services(struct plan *plan, struct stmt *code)
{
    walk_stmt(code, &(struct visitor){.expr = rewrite_call, .context = plan});
}

static bool calls(const struct expr *expr, const char *name)
{
    return library_name(expr_callee(expr)) && !strcmp(expr_callee(expr)->name, name);
}

bool code_says_where_it_stops(struct arena *arena, const struct stmt *code)
{
    FOR_EACH_OF (call, find_expressions(arena, code, EXPR_CALL))
        if (calls(call, "accc_abort") || calls(call, "accc_exit"))
            return true;
    return false;
}

int standard_stream_of(const struct expr *expr)
{
    int64_t descriptor = 0;
    while (expr->kind == EXPR_CONVERT)
        expr = expr->operands.items[0];
    return calls(expr, stream_function) && expr_constant(expr->operands.items[1], &descriptor) ? (int)descriptor : 0;
}
