/* Inlines calls. If the callee is one expression, that expression replaces the call. Otherwise the callee's code goes
 * before the statement that holds the call, which is valid if the call is evaluated whenever the statement is. That
 * code is one block, which the `split` pass never divides, so its variables are never needed outside a kernel. */
#include "lowering/analysis/library.h"
#include "lowering/form/callees.h"
#include "lowering/form/form.h"
#include "lowering/rewrite.h"

/* MOST_ADDED_NODES limits how much inlining may grow one region or routine. */
enum { MOST_ADDED_NODES = 4000, MOST_COPIED_NODES = 24 };

struct inliner {
    struct plan *plan;
    const struct function *caller;
    const struct region *region; /* null in a routine */
    variable_list declared;      /* in the region */
    bool is_printed_in_place;
    size_t budget;
    /* For the current expression: the code to put before its statement, its root, and how many of its calls may write
     * memory. */
    stmt_list before;
    const struct expr *root;
    size_t writers;
};

static const struct changes no_changes;

static void inline_in_stmt(struct inliner *inliner, struct stmt *stmt, bool is_in_loop);

static void inline_in_callee(struct plan *plan, const struct function *function, struct stmt *body)
{
    inline_in_stmt(&(struct inliner){plan, function, .is_printed_in_place = true, .budget = MOST_ADDED_NODES}, body,
                   true);
}

static bool has_run_time_lengths(const struct type *type)
{
    return type && ((type->kind == TYPE_ARRAY && type->extent) || has_run_time_lengths(type->target));
}

/* A call that passes the address of an outer scalar is not inlined. The `split` pass can tell from the call that the
 * scalar only receives a result, and give each iteration its own. */
static bool is_outer_scalar_address(const struct inliner *inliner, const struct expr *argument)
{
    const struct expr *object = argument->kind == EXPR_ADDRESS ? argument->operands.items[0] : NULL;
    return inliner->region && object && object->kind == EXPR_VARIABLE && type_is_scalar(object->type) &&
           !LIST_HAS(inliner->declared, object->variable);
}

/* The callee to inline at this call, or null. A callee that is defined later in the file may use declarations that are
 * not yet visible at the caller. That matters because a routine is printed at its own place, and the host may evaluate
 * parts of a region there too. */
static const struct callee *callee_at(const struct inliner *inliner, const struct expr *call)
{
    const struct callee *callee = call_body(call) && !call->function && expr_callee(call)->type->has_prototype
                                      ? callee_of(inliner->plan, expr_callee(call), inline_in_callee)
                                      : NULL;
    if (!callee || callee->size > inliner->budget ||
        (callee->body->span.begin > inliner->caller->body->span.begin &&
         (inliner->is_printed_in_place || callee->follows_struct_pointer)))
        return NULL;
    FOR_EACH (parameter, callee->function->parameters) {
        const struct expr *argument = call->operands.items[parameter_at + 1];
        const struct type *given = argument->type;
        if (is_outer_scalar_address(inliner, expr_unconverted(argument)))
            return NULL;
        if (!type_same(parameter->type, given) &&
            (parameter->type->kind != TYPE_POINTER || given->kind != TYPE_POINTER))
            return NULL;
    }
    return callee;
}

/* ---- Arguments ---- */

static bool find_cost(struct expr *expr, void *found)
{
    bool is_floating = expr->type->kind == TYPE_FLOATING || expr->type->kind == TYPE_COMPLEX;
    bool is_operation = expr->kind == EXPR_BINARY || expr->kind == EXPR_CONDITIONAL;
    *(bool *)found |= expr->kind == EXPR_CALL || (is_floating && is_operation) ||
                      ((expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE) && type_is_arithmetic(expr->type));
    if (expr->kind != EXPR_ADDRESS)
        return true;
    FOR_EACH (operand, expr->operands.items[0]->operands)
        walk_expr(operand, &(struct visitor){.expr = find_cost, .context = found});
    return false;
}

/* Whether the value is cheap enough to repeat: names, constants, members and a little arithmetic on subscripts, which
 * compilers evaluate only once anyway. */
static bool is_cheap(struct arena *arena, struct expr *value)
{
    bool costs = false;
    walk_expr(value, &(struct visitor){.expr = find_cost, .context = &costs});
    return !costs && count_nodes(build_evaluate(arena, value)) <= MOST_COPIED_NODES;
}

/* Binds a parameter or an extent to its value, by substitution or by a declaration. If `declarations` is null, only
 * substitution is possible. */
static bool bind(struct renaming *renaming, const struct callee *callee, const struct variable *variable,
                 const struct expr *argument, stmt_list *declarations)
{
    struct arena *arena = renaming->arena;
    const struct type *type = renamed_type(renaming, variable->type);
    struct expr *value = variable->host_extent ? renamed_expr(renaming, argument) : clone_expr(arena, argument);
    bool drops_qualifier = type->kind == TYPE_POINTER && type_innermost(value->type->target)->is_const &&
                           !type_innermost(type->target)->is_const;
    if (!type_same(type, value->type) || drops_qualifier)
        value = build_cast(arena, type, value);
    replace_value(arena, value, value);
    const struct changes *changes = callee->value ? &no_changes : &callee->changes;
    bool is_fixed = is_unchanged_by(changes, value) && is_unchanged_by(changes, argument) &&
                    !LIST_HAS(callee->changes.effects.written, variable);
    if (!declarations || (is_fixed && is_cheap(arena, value))) {
        renaming_bind(renaming, variable, value);
        return is_fixed;
    }
    struct stmt *declaration = renaming_declare(renaming, variable, value);
    declaration->span = argument->span;
    LIST_PUSH(arena, *declarations, declaration);
    return true;
}

/* Binds the parameters in two rounds, because the extents depend on some parameters, and the types of others depend on
 * the extents. */
static bool bind_arguments(struct renaming *renaming, const struct callee *callee, const struct expr *call,
                           stmt_list *declarations)
{
    bool is_bound = true;
    for (int has_lengths = 0; has_lengths <= 1; has_lengths++) {
        FOR_EACH (parameter, callee->function->parameters)
            if (has_run_time_lengths(parameter->type) == has_lengths)
                is_bound &= bind(renaming, callee, parameter, call->operands.items[parameter_at + 1], declarations);
        for (size_t i = 0; !has_lengths && i < callee->extents.count; i++) {
            const struct stmt *extent = callee->extents.items[i];
            FOR_EACH (parameter, callee->function->parameters)
                is_bound &= !has_run_time_lengths(parameter->type) || !expr_uses(extent->value, parameter);
            is_bound &= bind(renaming, callee, extent->variable, extent->value, declarations);
        }
    }
    return is_bound;
}

/* Whether substituting the arguments would compute one of them twice, or not at all. */
static bool repeats_work(struct arena *arena, const struct callee *callee, const struct expr *call)
{
    expr_list names = find_expressions(arena, build_evaluate(arena, callee->value), EXPR_VARIABLE);
    FOR_EACH (parameter, callee->function->parameters) {
        size_t uses = 0;
        FOR_EACH (name, names)
            uses += name->variable == parameter;
        if (uses != 1 && !is_cheap(arena, call->operands.items[parameter_at + 1]))
            return true;
    }
    return false;
}

/* ---- Order of evaluation ---- */

static bool may_write(const struct expr *expr)
{
    if (expr->kind != EXPR_CALL || library_is_pure(expr_callee(expr)))
        return expr->kind == EXPR_OPAQUE || expr->kind == EXPR_STATEMENT;
    if (!call_body(expr))
        return true;
    const struct effects *effects = function_effects(expr_callee(expr));
    FOR_EACH (variable, effects->written)
        if (variable_is_static(variable))
            return true;
    return effects->writes_memory || effects->has_side_effects;
}

static bool count_writer(struct expr *expr, void *count)
{
    *(size_t *)count += may_write(expr);
    return true;
}

/* Whether the rest of the expression has the same value before and after the call. */
static bool ignores_call(const struct expr *expr, const struct expr *call, const struct changes *changes)
{
    if (expr->kind != EXPR_BINARY && expr->kind != EXPR_UNARY && expr->kind != EXPR_CONVERT)
        return expr == call || is_unchanged_by(changes, expr);
    FOR_EACH (operand, expr->operands)
        if (!ignores_call(operand, call, changes))
            return false;
    return true;
}

/* Whether the callee's code may run before the rest of the expression. C leaves that order unspecified. Where the order
 * could matter, the call is left for the host compiler to order. */
static bool may_go_first(const struct inliner *inliner, const struct expr *call, const struct callee *callee)
{
    struct arena *arena = inliner->plan->arena;
    bool writes = may_write(call);
    const struct expr *root = inliner->root;
    if (inliner->writers > writes)
        return false;
    if (!writes || root->kind != EXPR_ASSIGN)
        return !writes || ignores_call(root, call, &callee->changes);
    struct expr *place = build_address(arena, root->operands.items[0]);
    return is_unchanged_by(&callee->changes, place) && ignores_call(root->operands.items[1], call, &callee->changes);
}

/* ---- Calls ---- */

static bool inline_value(struct inliner *inliner, struct expr *call, const struct callee *callee)
{
    struct arena *arena = inliner->plan->arena;
    struct renaming renaming = {arena, NULL};
    if (!bind_arguments(&renaming, callee, call, NULL))
        return false;
    struct expr *value = renamed_expr(&renaming, callee->value);
    size_t size = count_nodes(build_evaluate(arena, value));
    if (size > inliner->budget)
        return false;
    inliner->budget -= size;
    if (call == inliner->root && call->type->kind == TYPE_VOID)
        *call = *value;
    else
        replace_value(arena, call, value);
    return true;
}

static void assign_results(struct arena *arena, struct stmt *body, struct variable *result)
{
    FOR_EACH_OF (stmt, find_statements(arena, body, STMT_RETURN)) {
        struct span span = stmt->span;
        *stmt = *(!stmt->value ? build_block(arena)
                  : result     ? build_initialization(arena, build_variable(arena, result), stmt->value)
                               : build_evaluate(arena, stmt->value));
        stmt->span = span;
    }
}

static bool inline_code(struct inliner *inliner, struct expr *call, const struct callee *callee)
{
    struct arena *arena = inliner->plan->arena;
    struct renaming renaming = {arena, NULL};
    struct stmt *block = build_block(arena);
    if (!bind_arguments(&renaming, callee, call, &block->children))
        return false;
    inliner->budget -= callee->size;
    struct variable *result = NULL;
    if (call->type->kind != TYPE_VOID) {
        result = build_temporary(arena, arena_format(arena, "from_%s", callee->function->name),
                                 renamed_type(&renaming, call->type));
        LIST_PUSH(arena, inliner->before, build_declare(arena, result, NULL));
    }
    if (callee->value)
        stmt_append(arena, block,
                    renamed_stmt(&renaming, &(struct stmt){STMT_RETURN, call->span, .value = callee->value}));
    for (size_t i = 0; !callee->value && i < callee->body->children.count; i++)
        stmt_append(arena, block, renamed_stmt(&renaming, callee->body->children.items[i]));
    assign_results(arena, block, result);
    block->span = call->span;
    LIST_PUSH(arena, inliner->before, block);
    replace_value(arena, call, result ? build_variable(arena, result) : build_integer(arena, &type_int, 0));
    return true;
}

static bool updates_variable(const struct expr *root, const struct expr *call)
{
    const struct expr *target = root->kind == EXPR_ASSIGN ? root->operands.items[0] : root;
    return target->kind == EXPR_VARIABLE && expr_uses(call, target->variable);
}

static bool inline_call(struct inliner *inliner, struct expr *call, bool is_always_evaluated)
{
    struct arena *arena = inliner->plan->arena;
    const struct callee *callee = callee_at(inliner, call);
    if (!callee)
        return false;
    bool writes = may_write(call);
    /* A temporary would not live long enough in the callee's block. */
    bool lends_temporary = stmt_has_expr(build_evaluate(arena, call), is_temporary_address);
    bool can_move = is_always_evaluated && !lends_temporary && may_go_first(inliner, call, callee);
    /* C never interleaves a call with the rest of its expression, so the callee's loads must not end up among the
     * expression's stores. */
    bool can_stay = callee->value && (call == inliner->root || (!writes && !inliner->writers));
    /* A reduction such as `most = larger(most, x)` is recognised only as one expression. */
    can_move &= !(callee->value && updates_variable(inliner->root, call));
    bool is_inlined =
        (can_stay && !(can_move && repeats_work(arena, callee, call)) && inline_value(inliner, call, callee)) ||
        (can_move && inline_code(inliner, call, callee));
    inliner->writers -= is_inlined && writes;
    return is_inlined;
}

static bool inline_in_expr(struct inliner *inliner, struct expr *expr, bool is_always_evaluated)
{
    if (expr->kind == EXPR_OPAQUE)
        return false;
    bool is_changed = false;
    bool is_sequence = expr->kind == EXPR_CONDITIONAL ||
                       (expr->kind == EXPR_BINARY &&
                        (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR || expr->op == OPERATOR_COMMA));
    FOR_EACH (operand, expr->operands)
        is_changed |= inline_in_expr(inliner, operand, is_always_evaluated && !(is_sequence && operand_at));
    if (is_changed)
        fold_address(inliner->plan->arena, expr);
    return (expr->kind == EXPR_CALL && inline_call(inliner, expr, is_always_evaluated)) || is_changed;
}

static void inline_in_root(struct inliner *inliner, struct expr *root, bool may_go_before)
{
    if (!root)
        return;
    inliner->root = root;
    inliner->writers = 0;
    walk_expr(root, &(struct visitor){.expr = count_writer, .context = &inliner->writers});
    inline_in_expr(inliner, root, may_go_before);
}

/* ---- Statements ---- */

static bool is_idle(const struct stmt *stmt)
{
    const struct expr *value = stmt->kind == STMT_EXPRESSION ? stmt->value : NULL;
    if (value && value->kind == EXPR_CONVERT)
        value = value->operands.items[0];
    return value && (value->kind == EXPR_INTEGER || value->kind == EXPR_VARIABLE) && !value->type->is_volatile;
}

/* Inlines the calls in a statement, and returns the statements that replace it. A declaration among them belongs to the
 * enclosing block. */
static stmt_list expanded(struct inliner *inliner, struct stmt *stmt, bool is_in_loop)
{
    struct arena *arena = inliner->plan->arena;
    bool is_loop = stmt_is_loop(stmt);
    stmt_list children = {0};
    FOR_EACH (child, stmt->children) {
        if (is_loop)
            inline_in_root(inliner, child->value, false);
        else
            FOR_EACH_OF (part, expanded(inliner, child, is_in_loop))
                LIST_PUSH(arena, children, part);
    }
    if (!is_loop)
        stmt->children = children;
    if (stmt->kind != STMT_ATOMIC) {
        inline_in_stmt(inliner, stmt->body, is_in_loop || is_loop);
        inline_in_stmt(inliner, stmt->otherwise, is_in_loop);
    }
    inliner->before = (stmt_list){0};
    if (is_loop || (is_in_loop && stmt->kind != STMT_ATOMIC)) {
        inline_in_root(inliner, stmt->value,
                       !is_loop && !(stmt->kind == STMT_DECLARE && expr_uses(stmt->value, stmt->variable)));
        inline_in_root(inliner, stmt->step, false);
    }
    stmt_list parts = inliner->before;
    if (!parts.count || !is_idle(stmt))
        LIST_PUSH(arena, parts, stmt);
    return parts;
}

static void inline_in_stmt(struct inliner *inliner, struct stmt *stmt, bool is_in_loop)
{
    if (!stmt)
        return;
    struct arena *arena = inliner->plan->arena;
    struct stmt *moved = arena_copy(arena, stmt, sizeof *stmt);
    stmt_list parts = expanded(inliner, moved, is_in_loop);
    *stmt = parts.count == 1 ? *parts.items[0] : (struct stmt){STMT_BLOCK, moved->span, .children = parts};
}

void inline_calls(const struct device_body *body)
{
    struct inliner inliner = {body->plan,
                              body->function,
                              body->region,
                              effects_of_stmt(body->plan->arena, body->code).declared,
                              .is_printed_in_place = !body->region,
                              .budget = MOST_ADDED_NODES};
    inline_in_stmt(&inliner, body->code, false);
}
