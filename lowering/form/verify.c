/* One walk over the code checks what every pass relies on: the code is a tree, each node has the operands and types of
 * its kind, variables are used in their scopes, jumps have targets, and loop plans agree with their loops. */
#include "lowering/form/verify.h"

#include "lowering/rewrite.h"
#include "support/map.h"

#include <stdio.h>
#include <stdlib.h>

struct binding_state {
    bool is_in_scope, is_declared, is_used_outside;
};

struct verifier {
    struct arena *arena;
    struct map *seen, *bindings;
    variable_list scope;
    unsigned targets; /* the enum jump bits of the jumps that have a target here */
    size_t offset;
    const char *defect;
};

static bool require(struct verifier *verifier, bool holds, const char *defect)
{
    if (!holds && !verifier->defect)
        verifier->defect = defect;
    return holds;
}

static bool claim(struct verifier *verifier, const void *node, const char *defect)
{
    bool is_new = !map_find_at(verifier->seen, node);
    map_put_at(verifier->arena, &verifier->seen, node, verifier);
    return require(verifier, is_new, defect);
}

/* A variable that the code never declares comes from outside it. Copies of a statement may declare the same variable.
 */
static void note_variable(struct verifier *verifier, struct variable *variable, bool declares)
{
    struct binding_state *state = map_find_at(verifier->bindings, variable);
    if (!state) {
        state = ARENA_NEW(verifier->arena, struct binding_state, 0);
        map_put_at(verifier->arena, &verifier->bindings, variable, state);
    }
    if (declares && state->is_in_scope)
        require(verifier, false, arena_format(verifier->arena, "'%s' is declared twice", variable->name));
    if (declares)
        LIST_PUSH(verifier->arena, verifier->scope, variable);
    state->is_declared |= declares;
    state->is_in_scope |= declares;
    state->is_used_outside |= !state->is_in_scope;
    if (state->is_declared && state->is_used_outside)
        require(verifier, false, arena_format(verifier->arena, "'%s' is used outside its scope", variable->name));
}

static void leave_scope(struct verifier *verifier, size_t count)
{
    while (verifier->scope.count > count) {
        struct binding_state *state = map_find_at(verifier->bindings, verifier->scope.items[--verifier->scope.count]);
        state->is_in_scope = false;
    }
}

static bool has_its_operands(const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOATING:
    case EXPR_STRING:
    case EXPR_VARIABLE:
    case EXPR_FUNCTION:
    case EXPR_SIZEOF:
    case EXPR_STATEMENT:
        return expr->operands.count == 0;
    case EXPR_BINARY:
    case EXPR_ASSIGN:
    case EXPR_INDEX:
        return expr->operands.count == 2;
    case EXPR_CONDITIONAL:
        return expr->operands.count == 3;
    case EXPR_CALL:
        return expr->operands.count >= 1;
    case EXPR_INITIALIZER:
    case EXPR_OPAQUE:
        return true;
    default:
        return expr->operands.count == 1;
    }
}

static bool is_lvalue(const struct expr *expr)
{
    if (expr->kind == EXPR_MEMBER || (expr->kind == EXPR_UNARY && expr->op >= OPERATOR_REAL))
        return is_lvalue(expr->operands.items[0]);
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE ||
           expr->kind == EXPR_LITERAL || expr->kind == EXPR_OPAQUE;
}

/* Whether two types match. C mixes real and complex operands without a conversion, so only real types must be the
 * same. */
static bool agree(const struct type *a, const struct type *b)
{
    bool are_real =
        type_is_arithmetic(a) && type_is_arithmetic(b) && a->kind != TYPE_COMPLEX && b->kind != TYPE_COMPLEX;
    return are_real ? type_same(a, b) : (a->kind == TYPE_POINTER) == (b->kind == TYPE_POINTER);
}

static bool binary_types_fit(const struct expr *expr, const struct type *left, const struct type *right)
{
    if (expr->op == OPERATOR_COMMA || expr->op == OPERATOR_AND || expr->op == OPERATOR_OR)
        return true;
    if (operator_is_comparison(expr->op))
        return agree(left, right);
    if (left->kind == TYPE_POINTER)
        return (right->kind == TYPE_POINTER) != (expr->type->kind == TYPE_POINTER);
    return agree(expr->type, left) &&
           (expr->op == OPERATOR_SHIFT_LEFT || expr->op == OPERATOR_SHIFT_RIGHT || agree(left, right));
}

static bool types_fit(const struct expr *expr)
{
    struct expr *const *operands = expr->operands.items;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return agree(expr->type, expr->variable->type);
    case EXPR_BINARY:
        return binary_types_fit(expr, operands[0]->type, operands[1]->type);
    case EXPR_ASSIGN: /* a store to a bit-field converts the value itself */
        return is_lvalue(operands[0]) && (expr->op != OPERATOR_NONE || expr_is_bit_field(operands[0]) ||
                                          agree(operands[0]->type, operands[1]->type));
    case EXPR_INCREMENT:
        return is_lvalue(operands[0]);
    case EXPR_CONDITIONAL:
        return expr->type->kind == TYPE_VOID ||
               (agree(expr->type, operands[1]->type) && agree(expr->type, operands[2]->type));
    case EXPR_DECAY:
        return operands[0]->type->kind == TYPE_ARRAY || operands[0]->type->kind == TYPE_FUNCTION;
    case EXPR_INDEX:
    case EXPR_DEREFERENCE:
        return operands[0]->type->kind == TYPE_POINTER && agree(expr->type, operands[0]->type->target) &&
               (expr->kind == EXPR_DEREFERENCE || type_is_integer(operands[1]->type));
    case EXPR_MEMBER:
        return operands[0]->type->kind == TYPE_RECORD;
    default:
        return true;
    }
}

static void verify_stmt(struct verifier *verifier, const struct stmt *stmt);

static void verify_expr(struct verifier *verifier, const struct expr *expr)
{
    if (!expr || verifier->defect || !claim(verifier, expr, "an expression has two parents") ||
        !require(verifier, expr->type && has_its_operands(expr), "an expression lacks its type or operands"))
        return;
    FOR_EACH (operand, expr->operands)
        if (require(verifier, operand, "an operand is null"))
            verify_expr(verifier, operand);
    if (!verifier->defect && !types_fit(expr))
        verifier->defect =
            arena_format(verifier->arena, "the types of an expression of kind %d do not fit", expr->kind);
    if (expr->kind == EXPR_VARIABLE)
        note_variable(verifier, expr->variable, false);
    if (expr->kind == EXPR_STATEMENT)
        verify_stmt(verifier, expr->block);
}

static void verify_group(struct verifier *verifier, const struct stmt *loop)
{
    variable_list indices = {0};
    for (int left = loop->loop->depth; left > 0; left--, loop = tight_inner_loop(loop)) {
        if (!require(verifier, loop && loop->loop->is_parallel, "a group is not a tight nest of parallel loops"))
            return;
        FOR_EACH (index, indices)
            require(verifier, !stmt_uses(stmt_header(verifier->arena, loop), index), "a group is not rectangular");
        LIST_PUSH(verifier->arena, indices, form_of(verifier->arena, loop).index);
    }
}

static void verify_loop(struct verifier *verifier, const struct stmt *loop)
{
    struct loop_form form;
    if (!require(verifier, loop->loop, "a 'for' loop has no plan") ||
        !claim(verifier, loop->loop, "two loops have one plan"))
        return;
    if (loop->loop->is_parallel)
        require(verifier, loop_form_match(verifier->arena, loop, &form, NULL) && form.declares_index,
                "a parallel loop is not counted, or does not declare its index");
    verify_group(verifier, loop);
}

static bool has_its_parts(const struct stmt *stmt)
{
    bool has_test =
        stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH || (stmt_is_loop(stmt) && stmt->kind != STMT_FOR);
    bool has_body = has_test || stmt->kind == STMT_FOR || stmt->kind == STMT_ATOMIC || stmt->kind == STMT_LEADER;
    if (stmt->kind == STMT_DECLARE && stmt->value && stmt->value->kind != EXPR_INITIALIZER &&
        !agree(stmt->variable->type, stmt->value->type))
        return false;
    return (stmt->value || (!has_test && stmt->kind != STMT_EXPRESSION)) && (stmt->body || !has_body) &&
           (!stmt->children.count || stmt->kind == STMT_BLOCK || stmt->kind == STMT_FOR);
}

static void verify_stmt(struct verifier *verifier, const struct stmt *stmt)
{
    if (!stmt || verifier->defect)
        return;
    if (stmt->span.end)
        verifier->offset = stmt->span.begin;
    unsigned targets = verifier->targets;
    size_t scope = verifier->scope.count;
    claim(verifier, stmt, "a statement has two parents");
    require(verifier, has_its_parts(stmt), "a statement lacks a part, or has a wrong one");
    require(verifier, stmt->kind != STMT_DIRECTIVE, "a directive is left");
    require(verifier, stmt->kind != STMT_BREAK || targets & JUMP_BREAK, "a 'break' has no target");
    require(verifier, stmt->kind != STMT_CONTINUE || targets & JUMP_CONTINUE, "a 'continue' has no target");
    if (stmt->kind == STMT_DECLARE)
        note_variable(verifier, stmt->variable, true);
    FOR_EACH (child, stmt->children)
        verify_stmt(verifier, child);
    verify_expr(verifier, stmt->value);
    verify_expr(verifier, stmt->step);
    verifier->targets |= stmt_is_loop(stmt) ? JUMP_BREAK | JUMP_CONTINUE : stmt->kind == STMT_SWITCH ? JUMP_BREAK : 0;
    verify_stmt(verifier, stmt->body);
    verify_stmt(verifier, stmt->otherwise);
    verifier->targets = targets;
    if (stmt->kind != STMT_DECLARE && stmt->kind != STMT_LABEL && stmt->kind != STMT_CASE)
        leave_scope(verifier, scope);
    if (stmt->kind == STMT_FOR && !verifier->defect)
        verify_loop(verifier, stmt);
}

const char *form_defect(struct arena *arena, const struct stmt *code, size_t *offset)
{
    struct verifier verifier = {.arena = arena};
    verify_stmt(&verifier, code);
    *offset = verifier.offset;
    return verifier.defect;
}

void form_verify(struct plan *plan, const struct stmt *code, const char *after)
{
    if (!plan->options->verify || plan->diagnostics->error_count)
        return;
    struct arena *scratch = arena_create();
    size_t offset = 0;
    const char *defect = form_defect(scratch, code, &offset);
    if (defect) {
        fprintf(stderr, "accc: internal error: after '%s', near line %d: %s\n", after, plan_line(plan, offset), defect);
        abort();
    }
    arena_destroy(scratch);
}

void form_verify_plan(struct plan *plan, bool has_regions, const char *after)
{
    FOR_EACH (function, plan->routines)
        for (enum device_kind device = 0; device < DEVICE_KIND_COUNT; device++)
            form_verify(plan, function->plan->bodies[device], after);
    for (size_t i = 0; has_regions && i < plan->regions.count; i++) {
        form_verify(plan, plan->regions.items[i]->body, after);
        FOR_EACH (kernel, plan->regions.items[i]->kernels) {
            form_verify(plan, kernel->body, after);
            FOR_EACH_SCHEDULE (schedule, kernel) {
                form_verify(plan, schedule->body, after);
                form_verify(plan, schedule->finish, after);
            }
        }
    }
}
