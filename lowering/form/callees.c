/* A callee is inlined only if it is small and self-contained. It may name no static variable except constants, so that
 * inlining changes no data clause. It may have no effect except stores, so that no message has to name it. Its early
 * returns become branches. The parallel loops of a worker or vector routine become inner parallel loops of its
 * caller. */
#include "lowering/form/callees.h"

#include "lowering/directives/normalize.h"
#include "lowering/rewrite.h"
#include "support/map.h"

enum { MOST_NODES = 600, MOST_NODES_WITH_LANES = 1500, DEEPEST_CALL = 8, LARGEST_VARIABLE_BYTES = 256 };
/* A loop is charged extra, because each one needs a dependence test over the whole kernel. */
enum { NODES_FOR_A_LOOP = 64 };

static bool count_stmt(struct stmt *stmt, void *count)
{
    *(size_t *)count += stmt->kind != STMT_BLOCK;
    return true;
}

static bool count_expr(struct expr *expr, void *count)
{
    *(size_t *)count += expr->kind != EXPR_CONVERT;
    return true;
}

size_t count_nodes(const struct stmt *stmt)
{
    size_t count = 0;
    walk_stmt((struct stmt *)stmt, &(struct visitor){count_stmt, count_expr, &count});
    return count;
}

/* ---- Copies ---- */

void renaming_bind(struct renaming *renaming, const struct variable *variable, struct expr *value)
{
    map_put_at(renaming->arena, &renaming->values, variable, value);
}

const struct type *renamed_type(struct renaming *renaming, const struct type *type)
{
    if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY)
        return type;
    struct type copy = *type;
    copy.target = renamed_type(renaming, type->target);
    bool has_extent = type->kind == TYPE_ARRAY && type->extent;
    if (has_extent)
        copy.extent = renamed_expr(renaming, type->extent);
    copy.is_restrict = false;
    return has_extent || type->is_restrict || copy.target != type->target
               ? arena_copy(renaming->arena, &copy, sizeof copy)
               : type;
}

struct stmt *renaming_declare(struct renaming *renaming, const struct variable *variable, struct expr *value)
{
    struct variable *copy = variable_like(renaming->arena, variable, renamed_type(renaming, variable->type));
    copy->is_address_taken = variable->is_address_taken;
    copy->alignment = variable->alignment;
    copy->is_inlined = true;
    renaming_bind(renaming, variable, build_variable(renaming->arena, copy));
    return build_declare(renaming->arena, copy, value);
}

struct expr *renamed_expr(struct renaming *renaming, const struct expr *expr)
{
    if (!expr)
        return NULL;
    struct arena *arena = renaming->arena;
    struct expr *copy = arena_copy(arena, expr, sizeof *expr);
    if (expr->kind == EXPR_VARIABLE) {
        const struct expr *value =
            expr->variable->constant ? expr->variable->constant : map_find_at(renaming->values, expr->variable);
        if (value)
            copy = clone_expr(arena, value);
        copy->span = value && value->span.end ? value->span : expr->span;
        return copy;
    }
    copy->type = renamed_type(renaming, expr->type);
    if (expr->kind == EXPR_SIZEOF)
        copy->measured = renamed_type(renaming, expr->measured);
    if (expr->kind == EXPR_ASSIGN && expr->computation)
        copy->computation = renamed_type(renaming, expr->computation);
    copy->operands = (expr_list){0};
    FOR_EACH (operand, expr->operands)
        LIST_PUSH(arena, copy->operands, renamed_expr(renaming, operand));
    fold_address(arena, copy);
    return copy;
}

static struct loop_plan *renamed_plan(struct renaming *renaming, const struct loop_plan *plan)
{
    struct loop_plan *copy = arena_copy(renaming->arena, plan, sizeof *plan);
    copy->reductions = (reduction_list){0};
    FOR_EACH (reduction, plan->reductions) {
        struct section section = reduction.section;
        reduction.section =
            (struct section){renamed_expr(renaming, section.base), renamed_expr(renaming, section.lower),
                             renamed_expr(renaming, section.length)};
        LIST_PUSH(renaming->arena, copy->reductions, reduction);
    }
    return copy;
}

struct stmt *renamed_stmt(struct renaming *renaming, const struct stmt *stmt)
{
    if (!stmt)
        return NULL;
    struct arena *arena = renaming->arena;
    struct stmt *copy = arena_copy(arena, stmt, sizeof *stmt);
    if (stmt->kind == STMT_DECLARE)
        copy->variable = renaming_declare(renaming, stmt->variable, NULL)->variable;
    if (stmt_is_loop(stmt))
        copy->loop = renamed_plan(renaming, stmt->loop);
    copy->children = (stmt_list){0};
    FOR_EACH (child, stmt->children)
        LIST_PUSH(arena, copy->children, renamed_stmt(renaming, child));
    copy->value = renamed_expr(renaming, stmt->value);
    copy->step = renamed_expr(renaming, stmt->step);
    copy->body = renamed_stmt(renaming, stmt->body);
    copy->otherwise = renamed_stmt(renaming, stmt->otherwise);
    return copy;
}

/* ---- Returns ---- */

static bool always_returns(const struct stmt *stmt)
{
    if (!stmt || stmt->kind == STMT_IF)
        return stmt && always_returns(stmt->body) && always_returns(stmt->otherwise);
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (child, stmt->children)
            if (always_returns(child))
                return true;
    return stmt->kind == STMT_RETURN;
}

/* Moves the code after an early return into the branch that does not return. Fails if that code would have to be
 * duplicated. */
static bool make_returns_last(struct arena *arena, struct stmt *stmt)
{
    if (!stmt || stmt->kind == STMT_RETURN || !find_jump_out(stmt, JUMP_RETURN))
        return true;
    if (stmt->kind != STMT_BLOCK)
        return stmt->kind == STMT_IF && make_returns_last(arena, stmt->body) &&
               make_returns_last(arena, stmt->otherwise);
    size_t at = 0;
    while (!find_jump_out(stmt->children.items[at], JUMP_RETURN))
        at++;
    struct stmt *first = stmt->children.items[at], *rest = first->kind == STMT_BLOCK ? first : NULL;
    if (at + 1 < stmt->children.count && !always_returns(first)) {
        if (first->kind == STMT_IF && !first->otherwise)
            first->otherwise = build_block(arena);
        if (first->kind == STMT_IF)
            rest = always_returns(first->body)        ? first->otherwise
                   : always_returns(first->otherwise) ? first->body
                                                      : NULL;
        if (!rest)
            return false;
        for (size_t i = at + 1; i < stmt->children.count; i++)
            stmt_append(arena, rest, stmt->children.items[i]);
    }
    stmt->children.count = at + 1;
    return make_returns_last(arena, first);
}

/* ---- A body as one expression ---- */

static bool is_index_arithmetic(const struct changes *changes, const struct stmt *stmt)
{
    const struct type *type = stmt->kind == STMT_DECLARE && stmt->value ? stmt->variable->type : &type_void;
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER) && variable_is_plain(stmt->variable) &&
           !LIST_HAS(changes->effects.written, stmt->variable) && is_unchanged_by(&(struct changes){0}, stmt->value);
}

/* The statement as one expression, or null. The integers and pointers that it declares along the way are replaced by
 * their values. */
static struct expr *value_of(struct renaming *renaming, const struct callee *callee, const struct stmt *stmt)
{
    struct arena *arena = renaming->arena;
    if (!stmt || (stmt->kind == STMT_BLOCK && !stmt->children.count))
        return NULL;
    if (stmt->kind == STMT_BLOCK) {
        for (size_t i = 0; i + 1 < stmt->children.count; i++) {
            const struct stmt *child = stmt->children.items[i];
            if (!is_index_arithmetic(&callee->changes, child))
                return NULL;
            struct expr *value = build_variable(arena, child->variable);
            replace_value(arena, value, renamed_expr(renaming, child->value));
            if (count_nodes(build_evaluate(arena, value)) > callee->size || expr_uses(value, child->variable) ||
                value->type->target != child->variable->type->target)
                return NULL;
            renaming_bind(renaming, child->variable, value);
        }
        return value_of(renaming, callee, stmt->children.items[stmt->children.count - 1]);
    }
    if (stmt->kind != STMT_IF) {
        bool has_result = callee->function->type->target->kind != TYPE_VOID;
        return stmt->kind == (has_result ? STMT_RETURN : STMT_EXPRESSION) ? renamed_expr(renaming, stmt->value) : NULL;
    }
    struct expr *yes = value_of(renaming, callee, stmt->body), *no = value_of(renaming, callee, stmt->otherwise);
    if (!yes || !no || !type_is_arithmetic(callee->function->type->target))
        return NULL;
    return build_conditional(arena, renamed_expr(renaming, stmt->value), build_cast(arena, yes->type, yes),
                             build_cast(arena, no->type, no));
}

static struct expr *sole_value(struct arena *arena, const struct callee *callee)
{
    const struct changes nothing = {0};
    struct expr *value = value_of(&(struct renaming){arena, NULL}, callee, callee->body);
    if (!value || variables_meet(callee->changes.effects.written, callee->function->parameters) ||
        count_nodes(build_evaluate(arena, value)) > MOST_NODES)
        return NULL;
    if (value->kind != EXPR_ASSIGN || callee->function->type->target->kind != TYPE_VOID)
        return is_unchanged_by(&nothing, value) ? value : NULL;
    return is_unchanged_by(&nothing, value->operands.items[0]) && is_unchanged_by(&nothing, value->operands.items[1])
               ? value
               : NULL;
}

/* ---- Which may be inlined ---- */

static bool has_lane_level(const struct directive *directive)
{
    return directive_clause(directive, CLAUSE_WORKER) || directive_clause(directive, CLAUSE_VECTOR);
}

static bool is_sequential(const struct directive *directive)
{
    FOR_EACH (clause, directive->clauses)
        if (clause->kind != CLAUSE_SEQ)
            return false;
    return directive->clauses.count;
}

/* Only a worker or vector routine may have parallel loops, and only lanes may share them. */
static bool has_movable_directives(struct arena *arena, const struct function *function)
{
    FOR_EACH_OF (stmt, find_statements(arena, function->body, STMT_DIRECTIVE)) {
        const struct directive *directive = stmt->directive;
        if (directive->kind == DIRECTIVE_ATOMIC)
            continue;
        if (directive->kind != DIRECTIVE_LOOP || directive_clause(directive, CLAUSE_GANG) ||
            !(is_sequential(directive) || has_lane_level(function->routine)))
            return false;
    }
    static const enum clause_kind others[] = {CLAUSE_GANG, CLAUSE_BIND, CLAUSE_DEVICE_TYPE};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (directive_clause(function->routine, others[i]))
            return false;
    return true;
}

/* Whether a loop that is marked independent could not be made parallel. It has already had its warning, which each
 * inlined copy would repeat. */
static bool has_refused_loop(struct arena *arena, const struct routine_plan *routine)
{
    FOR_EACH_OF (loop, find_statements(arena, routine->unscheduled, STMT_FOR))
        if (!loop->loop->is_parallel && loop_claim(loop->loop, NULL) == CLAIM_INDEPENDENT)
            return true;
    return !routine->unscheduled;
}

/* Rejects clauses that make large private copies, or that reduce into a parameter, which an inlined copy may no longer
 * have as a variable. */
static bool has_small_clauses(struct arena *arena, const struct stmt *body)
{
    variable_list declared = effects_of_stmt(arena, body).declared;
    FOR_EACH (variable, declared)
        if (!variable->type->size || variable->type->size > LARGEST_VARIABLE_BYTES)
            return false;
    FOR_EACH_OF (loop, find_statements(arena, body, STMT_FOR)) {
        FOR_EACH (reduction, loop->loop->reductions) {
            struct variable *owner = lvalue_owner(reduction.section.base);
            if (!owner || !LIST_HAS(declared, owner) || reduction.section.base->type->kind == TYPE_POINTER)
                return false;
        }
    }
    return true;
}

/* A copy of a loop's directive, for use in the caller. Clauses that name variables have already been applied, and are
 * dropped. A loop with no level gets `worker`, since inside a construct it would otherwise be taken for a gang loop. */
static const struct directive *moved_directive(struct arena *arena, const struct directive *directive)
{
    struct directive *moved = ARENA_NEW(arena, struct directive, directive->kind, .span = directive->span);
    FOR_EACH (clause, directive->clauses)
        if (!clause->items.count)
            LIST_PUSH(arena, moved->clauses, clause);
    if (!has_lane_level(directive))
        LIST_PUSH(arena, moved->clauses,
                  ARENA_NEW(arena, struct clause, CLAUSE_WORKER, directive->span.begin, .devices = ~0U));
    return moved;
}

static void mark_inlined(struct arena *arena, const struct function *function, struct loop_plan *loop)
{
    enum loop_claim claim = loop_claim(loop, NULL);
    loop->is_inlined = true;
    loop->keeps_sums |= function->routine && claim != CLAIM_INDEPENDENT;
    if (claim == CLAIM_INDEPENDENT)
        loop->directive = moved_directive(arena, loop->directive);
}

static bool has_effects_besides_atomics(struct arena *arena, const struct function *function)
{
    struct stmt *plain = clone_stmt(arena, function->body);
    FOR_EACH_OF (stmt, find_statements(arena, plain, STMT_DIRECTIVE))
        if (stmt->directive->kind == DIRECTIVE_ATOMIC && !directive_clause(stmt->directive, CLAUSE_IF))
            *stmt = *stmt->body;
    return effects_of_stmt(arena, plain).has_side_effects;
}

static bool is_self_contained(struct arena *arena, const struct function *function)
{
    const struct effects *effects = function_effects(function);
    if ((effects->has_side_effects && has_effects_besides_atomics(arena, function)) || effects->has_labels ||
        find_expressions(arena, function->body, EXPR_STATEMENT).count)
        return false;
    FOR_EACH (variable, effects->used)
        if ((variable_is_static(variable) && (!variable->constant || LIST_HAS(effects->escaped, variable))) ||
            !variable->type->size || variable->type->size > LARGEST_VARIABLE_BYTES)
            return false;
    return true;
}

/* Moves the declarations of the lengths in the parameters' types, which start the body, to `extents`. */
static void take_extents(struct arena *arena, struct callee *callee)
{
    struct stmt *parameters = build_block(arena), *rest = build_block(arena);
    FOR_EACH (parameter, callee->function->parameters)
        LIST_PUSH(arena, parameters->children, build_declare(arena, parameter, NULL));
    variable_list extents = variables_in_types(arena, parameters);
    FOR_EACH (child, callee->body->children) {
        stmt_list *list =
            child->kind == STMT_DECLARE && LIST_HAS(extents, child->variable) ? &callee->extents : &rest->children;
        LIST_PUSH(arena, *list, child);
    }
    callee->body->children = rest->children;
}

static const struct callee *prepare(struct plan *plan, const struct function *function,
                                    void (*inline_inside)(struct plan *, const struct function *, struct stmt *))
{
    struct arena *arena = plan->arena;
    bool has_lanes = has_lane_level(function->routine);
    size_t most_nodes = has_lanes ? MOST_NODES_WITH_LANES : MOST_NODES;
    if (function->keeps_calls || function->type->is_variadic || count_nodes(function->body) > most_nodes ||
        !is_self_contained(arena, function) || !has_movable_directives(arena, function) ||
        (has_lanes && has_refused_loop(arena, function->plan)))
        return NULL;
    struct callee *callee = ARENA_NEW(arena, struct callee, function, .body = clone_stmt(arena, function->body));
    normalize_routine(plan, callee->body);
    take_extents(arena, callee);
    FOR_EACH (extent, callee->extents)
        if (!expr_is_pure(arena, extent->value))
            return NULL;
    if ((has_lanes && !has_small_clauses(arena, callee->body)) || !make_returns_last(arena, callee->body))
        return NULL;
    inline_inside(plan, function, callee->body);
    for (enum stmt_kind kind = STMT_FOR; kind <= STMT_DO; kind++) {
        FOR_EACH_OF (loop, find_statements(arena, callee->body, kind)) {
            loop->loop = loop->loop ? loop->loop : ARENA_NEW(arena, struct loop_plan, 0);
            callee->size += NODES_FOR_A_LOOP;
            mark_inlined(arena, function, loop->loop);
        }
    }
    FOR_EACH_OF (member, find_expressions(arena, callee->body, EXPR_MEMBER))
        callee->follows_struct_pointer |= !lvalue_owner(member);
    callee->size += count_nodes(callee->body);
    callee->changes = changes_of(arena, callee->body);
    callee->value = sole_value(arena, callee);
    return callee->size <= most_nodes ? callee : NULL;
}

/* A function that calls itself counts as having side effects, and so is not inlined. */
const struct callee *callee_of(struct plan *plan, struct function *function,
                               void (*inline_inside)(struct plan *, const struct function *, struct stmt *))
{
    struct routine_plan *routine = function->plan;
    if (routine && !routine->is_examined && plan->inlining_depth < DEEPEST_CALL) {
        routine->is_examined = true;
        plan->inlining_depth++;
        routine->callee = prepare(plan, function, inline_inside);
        plan->inlining_depth--;
    }
    return routine ? routine->callee : NULL;
}
