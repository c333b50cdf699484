/* Builds a model in three steps. First it scans the code and its callees for what symbolic execution cannot follow,
 * such as labels and scalars whose address is taken. Then it runs the code, and last it drops repeated accesses. */
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/library.h"
#include "lowering/oracle/model/interpreter.h"
#include "lowering/plan.h"

static bool find_inner_case(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_CASE;
    return stmt->kind != STMT_SWITCH;
}

static void keep_in_memory(struct interpreter *interpreter, const struct expr *lvalue)
{
    struct variable *owner = lvalue_owner(lvalue);
    if (owner && type_is_scalar(owner->type))
        LIST_ADD(interpreter->arena, interpreter->in_memory, owner);
}

/* A scalar that is updated atomically is shared by the iterations. It is modelled as memory, so that its other uses are
 * compared with the updates. */
static bool survey_atomic(struct expr *expr, void *interpreter)
{
    if (!expr_is_assignment(expr))
        return true;
    const struct expr *target = expr->operands.items[0];
    if (expr->op != OPERATOR_NONE || !lvalue_owner(target) ||
        !LIST_HAS(((struct interpreter *)interpreter)->effects.declared, lvalue_owner(target)))
        keep_in_memory(interpreter, target);
    return true;
}

static bool survey_stmt(struct stmt *stmt, void *context)
{
    struct interpreter *interpreter = context;
    /* A case inside an `if` or a loop is entered as a label would be. */
    if (interpreter->has_switch && (stmt->kind == STMT_IF || stmt_is_loop(stmt)))
        walk_stmt(stmt, &(struct visitor){.stmt = find_inner_case, .context = &interpreter->has_buried_case});
    interpreter->has_switch |= stmt->kind == STMT_SWITCH;
    interpreter->has_labels |= stmt->kind == STMT_LABEL || interpreter->has_buried_case;
    if (stmt->kind == STMT_ATOMIC && interpreter->request->focus)
        walk_stmt(stmt->body, &(struct visitor){.expr = survey_atomic, .context = interpreter});
    return true;
}

static bool survey_expr(struct expr *expr, void *context)
{
    struct interpreter *interpreter = context;
    if (expr->kind == EXPR_ADDRESS || (expr_is_assignment(expr) && expr->operands.items[0]->kind == EXPR_UNARY))
        keep_in_memory(interpreter, expr->operands.items[0]);
    const struct function *callee = expr_callee(expr);
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_OPAQUE)
        interpreter->calls_unseen |= !callee || (!call_body(expr) && !library_name(callee));
    return true;
}

static void survey(struct interpreter *interpreter)
{
    struct arena *arena = interpreter->arena;
    const struct visitor visitor = {survey_stmt, survey_expr, interpreter};
    walk_stmt((struct stmt *)interpreter->request->scope, &visitor);
    FOR_EACH_OF (callee, effects_callees(arena, &interpreter->effects)) {
        walk_stmt(callee->body, &visitor);
        FOR_EACH (variable, function_effects(callee)->written)
            if (variable_is_static(variable))
                LIST_ADD(arena, interpreter->in_memory, variable);
    }
}

static access_list without_repeats(struct algebra *algebra, access_list accesses)
{
    access_list kept = {0};
    struct map *by_place = NULL; /* lists of those kept, by base and constant offset */
    FOR_EACH (access, accesses) {
        if (!algebra_spend(algebra, kept.count / 4))
            break;
        uintptr_t place = (uintptr_t)access->address.base + (uintptr_t)poly_constant_term(access->address.offset);
        access_list *near = map_slot(algebra->arena, &by_place, &place, sizeof place, sizeof *near);
        bool is_repeat = access->address.base->is_local || access->context->domain == &formula_false;
        for (size_t i = near->count; i-- > 0 && !is_repeat;)
            is_repeat = near->items[i]->context == access->context && access_same(near->items[i], access);
        if (!is_repeat) {
            LIST_PUSH(algebra->arena, *near, access);
            LIST_PUSH(algebra->arena, kept, access);
        }
    }
    return kept;
}

struct model model_build(struct algebra *algebra, const struct model_request *request)
{
    struct interpreter interpreter = {.algebra = algebra, .arena = algebra->arena, .request = request};
    interpreter.model.assumption = &formula_true;
    const struct stmt *focus = request->focus;
    bool is_in_place = focus && focus->span.end && !(focus->kind == STMT_FOR && focus->loop && focus->loop->is_inlined);
    interpreter.model.focus_end = is_in_place ? focus->span.end : SIZE_MAX;
    interpreter.effects = effects_of_stmt(algebra->arena, request->scope);
    LIST_ADD_ALL(algebra->arena, interpreter.in_memory, request->in_memory);
    survey(&interpreter);
    interpreter.model.has_labels = interpreter.has_labels;
    interpreter.state.context =
        ARENA_NEW(algebra->arena, struct context, .domain = &formula_true, .is_exact = !interpreter.has_labels);
    run_stmt(&interpreter, request->scope);
    FOR_EACH (base, interpreter.model.bases)
        if (!request->focus && base->variable->type->target)
            base->element_size = memory_size_of(&interpreter, base->variable->type->target);
    interpreter.model.every_access = interpreter.model.accesses;
    if (!request->is_iteration)
        interpreter.model.accesses = without_repeats(algebra, interpreter.model.accesses);
    return interpreter.model;
}
