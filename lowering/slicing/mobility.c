/* Decides whether a kernel that was launched for an OpenCL device could run on the CPU's thread pool instead. The pool
 * works on its own copy of each array, at a different address. So the kernel can move only if every pointer that it
 * follows is an argument, which libacc translates, and if it never converts between addresses and integers. The walk
 * starts from the most freedom, and lowers it at each obstacle. */
#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"
#include "lowering/slicing/slicing.h"

struct judge {
    struct plan *plan;
    struct slicing *slicing;
    function_list callees;
    bool is_in_routine;
};

static void limit(struct judge *judge, unsigned freedom, const char *reason)
{
    if (freedom >= judge->slicing->freedom)
        return;
    judge->slicing->freedom = freedom;
    judge->slicing->reason = reason;
}

static void limit_for(struct judge *judge, unsigned freedom, const char *format, const char *name)
{
    if (freedom < judge->slicing->freedom)
        limit(judge, freedom, arena_format(judge->plan->arena, format, name));
}

static bool keeps_pointer_in_memory(const struct expr *expr)
{
    const struct type *type = expr->type;
    if (type->kind != TYPE_POINTER)
        return false;
    return expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE ||
           type_innermost(type->target)->kind == TYPE_POINTER;
}

static bool converts_address(const struct expr *expr)
{
    if (expr->kind != EXPR_CONVERT)
        return false;
    const struct expr *from = expr->operands.items[0];
    return (expr->type->kind == TYPE_INTEGER && from->type->kind == TYPE_POINTER) ||
           (expr->type->kind == TYPE_POINTER && type_is_integer(from->type) && !expr_constant(from, &(int64_t){0}));
}

static void judge_call(struct judge *judge, const struct expr *call)
{
    struct function *callee = expr_callee(call);
    if (!callee)
        limit(judge, ACCC_RUNS_ANYWHERE_IN_MEMORY, "it calls through a pointer");
    else if (call_body(call))
        LIST_ADD(judge->plan->arena, judge->callees, callee);
    else if (!library_name(callee))
        limit_for(judge, ACCC_RUNS_ANYWHERE_IN_MEMORY, "it calls '%s', which is not defined in this file",
                  callee->name);
    else if (!library_is_pure(callee) && !library_stores_results(callee))
        limit_for(judge, ACCC_RUNS_ON_OPENCL, "it calls '%s'", callee->name);
}

static void judge_variable(struct judge *judge, const struct variable *variable)
{
    const struct type *type = type_innermost(variable->type);
    if (!variable_is_static(variable) || !(judge->is_in_routine || plan_static(judge->plan, variable)))
        return;
    if (type->kind == TYPE_POINTER)
        limit_for(judge, ACCC_RUNS_ANYWHERE_IN_MEMORY, "it follows the pointer '%s', which is not an argument",
                  variable->name);
    else if (!type->is_const)
        limit_for(judge, ACCC_RUNS_ON_OPENCL, "it uses '%s' other than as an argument", variable->name);
}

static bool judge_expr(struct expr *expr, void *context)
{
    struct judge *judge = context;
    if (keeps_pointer_in_memory(expr))
        limit(judge, ACCC_RUNS_ANYWHERE_IN_MEMORY, "it uses pointers that are stored in memory");
    else if (converts_address(expr))
        limit(judge, ACCC_RUNS_ANYWHERE_IN_MEMORY, "it converts between addresses and integers");
    else if (expr->kind == EXPR_OPAQUE)
        limit_for(judge, ACCC_RUNS_ANYWHERE_IN_MEMORY, "it has %s", expr->opaque.what);
    if (expr->kind == EXPR_CALL)
        judge_call(judge, expr);
    else if (expr->kind == EXPR_VARIABLE)
        judge_variable(judge, expr->variable);
    return true;
}

void judge_mobility(struct plan *plan, const struct kernel *kernel, struct slicing *slicing)
{
    struct judge judge = {plan, slicing, {0}, false};
    const struct visitor visitor = {.expr = judge_expr, .context = &judge};
    slicing->freedom = ACCC_RUNS_IN_SLICES;
    slicing->offset = kernel->offset;
    FOR_EACH_OF (variable, free_variables_of(plan->arena, kernel->body))
        if (variable->type->kind == TYPE_POINTER &&
            (pointer_lives_on_device(kernel->region, variable) || LIST_HAS(kernel->results, variable)))
            limit_for(&judge, ACCC_RUNS_ANYWHERE_IN_MEMORY, "the pointer '%s' has its value on the device",
                      variable->name);
    walk_stmt(kernel->body, &visitor);
    judge.is_in_routine = true;
    FOR_EACH (callee, judge.callees)
        walk_stmt(callee->body, &visitor);
}
