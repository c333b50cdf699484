/* The printer's dialect for CPU code. It prints what plain C lacks: loops shared among gangs, scratch memory, atomic
 * operations, vectors, and fmax and fmin without a call. */
#include "lowering/analysis/library.h"
#include "lowering/elementwise.h"
#include "lowering/rewrite.h"
#include "lowering/vector/instructions.h"
#include "targets/multicore/multicore.h"

#include "accc_abi.h"

static bool is_accumulator(const struct expr *expr)
{
    const struct expr *bare = expr_unconverted(expr);
    const struct region_storage *storage = bare->kind == EXPR_VARIABLE ? bare->variable->storage_plan : NULL;
    return storage && (storage->reduces == OPERATOR_MAX || storage->reduces == OPERATOR_MIN);
}

/* Prints fmax or fmin. The accumulator of a max or min reduction starts as a number and never becomes a NaN, so it can
 * use the cheaper `_number` form (library/math.h). */
static const char *print_extremum(struct printer *printer, const struct expr *call, const char *name)
{
    size_t first = is_accumulator(call->operands.items[2]) ? 2 : 1;
    const char *a = print_expr(printer, call->operands.items[first], PRECEDENCE_ASSIGN);
    const char *b = print_expr(printer, call->operands.items[3 - first], PRECEDENCE_ASSIGN);
    return arena_format(printer->arena, "__acc_%s%s(%s, %s)", name,
                        is_accumulator(call->operands.items[first]) ? "_number" : "", a, b);
}

static const char *print_bound_call(struct printer *printer, const struct expr *call)
{
    struct expr on_device = *call;
    on_device.function = NULL;
    struct expr *on_host = clone_expr(printer->arena, &on_device);
    on_host->operands.items[0]->function = call->function;
    const char *device = print_expr(printer, &on_device, PRECEDENCE_ASSIGN);
    bool is_sequential = printer->plan->options->targets == ACCC_TARGET_HOST;
    if (!is_sequential && directive_clause(call->function->routine, CLAUSE_NOHOST) && !call->function->body)
        return device;
    return arena_format(printer->arena, "(%s ? %s : %s)", is_sequential ? "0" : "accc_on_device()", device,
                        print_expr(printer, on_host, PRECEDENCE_ASSIGN));
}

static const char *print_call(struct printer *printer, const struct expr *expr)
{
    static const char *const extrema[] = {"fmax", "fmin", "fmaxf", "fminf"};
    const struct function *callee = expr_callee(expr);
    if (callee && expr->function)
        return print_bound_call(printer, expr);
    if (instruction_of(expr))
        return multicore_print_instruction(printer, expr);
    const char *name = callee ? library_name(callee) : NULL;
    /* The inline forms compare their operands, which raises an exception for a NaN. The real fmax does not. */
    if (printer->plan->options->observes_fenv)
        return NULL;
    for (size_t i = 0; name && expr->operands.count == 3 && i < COUNT_OF(extrema); i++)
        if (!strcmp(name, extrema[i]))
            return print_extremum(printer, expr, name);
    return NULL;
}

static const char *print_own_expr(struct printer *printer, const struct expr *expr)
{
    if (expr->kind == EXPR_FLOATING && expr->text == opposite_of_neutral_zero && printer->plan->options->observes_fenv)
        return "__acc_cancelled_zero()";
    return print_call(printer, expr);
}

static bool print_own_stmt(struct printer *printer, const struct stmt *stmt)
{
    if (stmt->kind == STMT_FOR && stmt->loop && stmt->loop->depth) {
        multicore_print_loop(printer, stmt);
        return true;
    }
    if (stmt->kind == STMT_ATOMIC && stmt->atomic->is_private) {
        print_stmt(printer, stmt->body);
        return true;
    }
    if (stmt->kind == STMT_FOR && stmt->loop && stmt->loop->unroll_factor && !printer_is_c89(printer))
        PRINT(printer, "#pragma GCC unroll %d", stmt->loop->unroll_factor);
    const struct region_storage *storage = stmt->kind == STMT_DECLARE ? stmt->variable->storage_plan : NULL;
    if (!storage || storage->space != SPACE_GANG_SCRATCH)
        return false;
    const char *declarator = print_declarator(printer, stmt->variable->type, print_bind(printer, stmt->variable));
    PRINT(printer, "%s = (void *)((char *)__acc_gang->scratch + %s);", declarator,
          print_expr(printer, storage->offset, PRECEDENCE_UNARY));
    return true;
}

/* Memory orders are printed as numbers, because the text is not preprocessed again: 0 is relaxed, 2 acquire, 3 release
 * and 4 both. */
static void print_atomic_step(struct printer *printer, const struct atomic_text *atomic)
{
    static const char *const fetches[] = {[OPERATOR_ADD] = "add",
                                          [OPERATOR_SUBTRACT] = "sub",
                                          [OPERATOR_BIT_AND] = "and",
                                          [OPERATOR_BIT_OR] = "or",
                                          [OPERATOR_BIT_XOR] = "xor"};
    const char *at = atomic->at;
    if (atomic->type->size > sizeof(long)) {
        PRINT(printer, "__acc_lock();\n%s = *%s;", atomic->old, at);
        if (atomic->update)
            PRINT(printer, "*%s = %s = %s;", at, atomic->new, atomic->update);
        PRINT(printer, "__acc_unlock();");
    } else if (!atomic->update) {
        PRINT(printer, "__atomic_load(%s, &%s, 2);", at, atomic->old);
    } else if (!atomic->needs_old) {
        PRINT(printer, "%s = %s;\n__atomic_store(%s, &%s, 3);", atomic->new, atomic->update, at, atomic->new);
    } else if (atomic->op != OPERATOR_NONE && atomic->type->kind == TYPE_INTEGER) {
        PRINT(printer, "%s = __atomic_fetch_%s(%s, %s, 4);", atomic->old, fetches[atomic->op], at, atomic->operand);
        PRINT(printer, "%s = %s;", atomic->new, atomic->update);
    } else {
        PRINT(printer, "__atomic_load(%s, &%s, 0);\ndo {\n%s = %s;", at, atomic->old, atomic->new, atomic->update);
        PRINT(printer, "} while (!__atomic_compare_exchange(%s, &%s, &%s, 1, 4, 0));", at, atomic->old, atomic->new);
    }
}

const struct dialect multicore_dialect = {
    .type = multicore_vector_type, .expr = print_own_expr, .stmt = print_own_stmt, .atomic = print_atomic_step};
