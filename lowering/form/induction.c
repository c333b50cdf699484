/* Finds induction variables, and replaces them by closed forms. Both walk through an iteration in the order of
 * evaluation. Going from left to right within an expression is correct, since C does not let an expression step a
 * variable and also use it without a sequence point in between. */
#include "lowering/form/induction.h"

#include "lowering/analysis/contents.h"
#include "lowering/rewrite.h"
#include "support/map.h"

enum { LONGEST_STRIDE = 32 }; /* in operations */

struct finder {
    struct arena *arena;
    const struct changes *changes;
    struct map *found;
    induction_list all;
    bool is_in_test, is_in_header;
    bool may_have_continued;
    int inner_loops, switches;
    bool is_unclear; /* a `case` leads into the loop, or it has a statement expression */
};

static bool is_name_of(const struct expr *expr, const struct variable *variable)
{
    expr = expr_unconverted(expr);
    return expr->kind == EXPR_VARIABLE && expr->variable == variable;
}

/* The sum in `v = v + e`, with or without the conversions that this pass adds after an inner loop; or null. */
static const struct expr *stepping_sum(const struct expr *step)
{
    const struct variable *variable = step->operands.items[0]->variable;
    const struct expr *sum = step->operands.items[1];
    while (sum->kind == EXPR_CONVERT && sum->operands.items[0]->type->kind == TYPE_INTEGER &&
           sum->operands.items[0]->type->size >= variable->type->size)
        sum = sum->operands.items[0];
    if (sum->kind != EXPR_BINARY || (sum->op != OPERATOR_ADD && sum->op != OPERATOR_SUBTRACT) ||
        sum->type->kind != variable->type->kind)
        return NULL;
    const struct expr *old = sum->operands.items[0];
    if (old->kind == EXPR_CONVERT && old->type->kind == TYPE_INTEGER && old->type->size >= variable->type->size)
        old = old->operands.items[0];
    return old->kind == EXPR_VARIABLE && old->variable == variable ? sum : NULL;
}

/* The operation that adds or subtracts, in an assignment or increment of a variable; or null. */
static const struct expr *stepping_operation(const struct expr *step)
{
    const struct expr *operation = step->op == OPERATOR_NONE ? stepping_sum(step) : step;
    if (!operation || (operation->op != OPERATOR_ADD && operation->op != OPERATOR_SUBTRACT))
        return NULL;
    return operation->kind == EXPR_INCREMENT || (type_is_integer(operation->operands.items[1]->type) &&
                                                 operation->operands.items[1]->type->size <= type_long.size)
               ? operation
               : NULL;
}

static bool step_may_wrap(const struct expr *step)
{
    const struct expr *operation = stepping_operation(step);
    const struct type *type = step->operands.items[0]->type;
    if (type->kind == TYPE_POINTER || (step->op == OPERATOR_NONE && step->operands.items[1]->is_exact))
        return false;
    return !type->is_signed || type->size < type_int.size || operation->wraps ||
           !type_same(operation->kind == EXPR_ASSIGN ? operation->computation : operation->type, type);
}

/* A pointer, or an `int` that cannot wrap, is summed exactly in a `long`. Other types use unsigned arithmetic, since a
 * 64-bit distance may overflow even where none of the values does. */
static const struct type *arithmetic_for(const struct induction *induction)
{
    const struct type *type = induction->variable->type;
    if (type->kind == TYPE_POINTER || (type_same(type, &type_int) && !induction->may_wrap))
        return &type_long;
    return type_same(type, &type_unsigned) ? &type_unsigned : &type_unsigned_long;
}

struct expr *induction_amount(struct arena *arena, const struct induction *induction, const struct expr *step)
{
    const struct expr *operation = stepping_operation(step);
    struct expr *amount = operation->kind == EXPR_INCREMENT ? build_integer(arena, &type_int, 1)
                                                            : clone_expr(arena, operation->operands.items[1]);
    amount = build_cast(arena, induction->arithmetic, amount);
    return operation->op == OPERATOR_ADD ? amount : build_unary(arena, OPERATOR_NEGATE, amount);
}

struct expr *induction_moved(struct arena *arena, const struct induction *induction, struct expr *base,
                             struct expr *distance)
{
    const struct type *type = induction->variable->type;
    int64_t constant = 0;
    if (type->kind == TYPE_POINTER)
        return build_binary(arena, OPERATOR_ADD, base, distance);
    if (expr_constant(distance, &constant) && !constant)
        return base;
    struct expr *value = build_cast(
        arena, type, build_binary(arena, OPERATOR_ADD, build_cast(arena, induction->arithmetic, base), distance));
    value->is_exact = value->kind == EXPR_CONVERT && induction->arithmetic == &type_long &&
                      type_same(value->operands.items[0]->type, &type_long);
    return value;
}

/* ---- Finding ---- */

static struct induction *candidate(struct finder *finder, const struct expr *name)
{
    struct variable *variable = name->kind == EXPR_VARIABLE ? name->variable : NULL;
    if (!variable || !LIST_HAS(finder->changes->effects.written, variable))
        return NULL;
    struct induction *induction = map_find_at(finder->found, variable);
    if (!induction) {
        induction = ARENA_NEW(finder->arena, struct induction, .variable = variable);
        map_put_at(finder->arena, &finder->found, variable, induction);
        LIST_PUSH(finder->arena, finder->all, induction);
    }
    return induction;
}

static void find_in_stmt(struct finder *finder, const struct stmt *stmt, bool is_certain);

static void find_in_expr(struct finder *finder, struct expr *expr, bool is_certain, bool is_used)
{
    if (!expr)
        return;
    struct induction *induction = candidate(finder, expr_is_assignment(expr) ? expr->operands.items[0] : expr);
    if (induction && expr->kind != EXPR_VARIABLE) {
        const struct expr *operation = stepping_operation(expr);
        induction->is_stepped_in_test |= finder->is_in_test;
        induction->is_stepped_in_header |= finder->is_in_header;
        if (operation && is_certain &&
            (operation->kind == EXPR_INCREMENT || is_unchanged_by(finder->changes, operation->operands.items[1]))) {
            LIST_PUSH(finder->arena, induction->steps, expr);
            induction->may_wrap |= step_may_wrap(expr);
            induction->reads += is_used;
            return;
        }
        induction->is_irregular = true;
    } else if (induction) {
        induction->reads++;
    }
    bool is_comma = expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA;
    bool is_choice = expr->kind == EXPR_CONDITIONAL ||
                     (expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR));
    FOR_EACH (operand, expr->operands)
        find_in_expr(finder, operand, is_certain && !(is_choice && operand_at), !is_comma || (operand_at && is_used));
    if (expr->kind == EXPR_STATEMENT)
        finder->is_unclear = true;
}

static void find_in_stmt(struct finder *finder, const struct stmt *stmt, bool is_certain)
{
    if (!stmt)
        return;
    bool is_loop = stmt_is_loop(stmt);
    finder->is_unclear |= stmt->kind == STMT_CASE && !finder->switches;
    finder->may_have_continued |= stmt->kind == STMT_CONTINUE && !finder->inner_loops;
    FOR_EACH (child, stmt->children)
        find_in_stmt(finder, child, is_certain && !is_loop);
    find_in_expr(finder, stmt->value, is_certain && !is_loop && !finder->may_have_continued,
                 stmt->kind != STMT_EXPRESSION);
    find_in_expr(finder, stmt->step, false, false);
    finder->inner_loops += is_loop;
    finder->switches += stmt->kind == STMT_SWITCH;
    find_in_stmt(finder, stmt->body, false);
    find_in_stmt(finder, stmt->otherwise, false);
    finder->inner_loops -= is_loop;
    finder->switches -= stmt->kind == STMT_SWITCH;
}

/* Sets the stride. Each use gets a copy of it, which may be evaluated earlier than the steps were, so it must be short
 * and unable to trap. */
static bool add_up_steps(struct arena *arena, struct induction *induction)
{
    induction->stride = build_integer(arena, induction->arithmetic, 0);
    FOR_EACH (step, induction->steps) {
        induction->stride =
            build_binary(arena, OPERATOR_ADD, induction->stride, induction_amount(arena, induction, step));
        struct stmt stride = {STMT_EXPRESSION, .value = induction->stride};
        if (code_may_trap(&stride) || find_expressions(arena, &stride, EXPR_BINARY).count > LONGEST_STRIDE)
            return false;
    }
    return true;
}

induction_list find_inductions(struct arena *arena, const struct stmt *loop, const struct changes *changes,
                               variable_list pinned)
{
    struct finder finder = {arena, changes, .is_in_test = true};
    find_in_expr(&finder, loop->value, true, true);
    finder.is_in_test = false;
    find_in_stmt(&finder, loop->body, true);
    finder.is_in_header = true;
    find_in_expr(&finder, loop->step, true, false);

    induction_list inductions = {0};
    if (finder.is_unclear || changes->effects.has_labels || changes->effects.has_opaque ||
        find_jump_out(loop->body, JUMP_BREAK | JUMP_RETURN | JUMP_GOTO))
        return inductions;
    FOR_EACH (induction, finder.all) {
        const struct variable *variable = induction->variable;
        const struct type *type = variable->type;
        if (induction->is_irregular || !induction->steps.count || !variable_is_plain(variable) ||
            (type->kind != TYPE_INTEGER && type->kind != TYPE_POINTER) || type->size > type_long.size ||
            LIST_HAS(pinned, variable) || LIST_HAS(changes->effects.declared, variable))
            continue;
        induction->arithmetic = arithmetic_for(induction);
        induction->offset = build_integer(arena, induction->arithmetic, 0);
        induction->base = build_variable(arena, induction->variable);
        if (add_up_steps(arena, induction))
            LIST_PUSH(arena, inductions, induction);
    }
    return inductions;
}

struct induction *induction_of(induction_list inductions, const struct expr *name)
{
    FOR_EACH (induction, inductions)
        if (is_name_of(name, induction->variable))
            return induction;
    return NULL;
}

/* ---- Replacing ---- */

struct closer {
    struct arena *arena;
    struct map *inductions;
    expr_list holding; /* for each inner loop around the current node, the test that it has a first iteration */
};

/* What an inner loop adds is `runs ? distance : 0`, which is simply the distance inside that loop. */
static bool assume_running(struct expr *expr, void *context)
{
    const struct closer *closer = context;
    FOR_EACH (condition, closer->holding)
        if (expr->kind == EXPR_CONDITIONAL && expr_same(expr->operands.items[0], condition))
            replace_value(closer->arena, expr, expr->operands.items[1]);
    return true;
}

static struct expr *closed_form(struct closer *closer, const struct induction *induction)
{
    struct arena *arena = closer->arena;
    struct expr *distance = clone_expr(arena, induction->offset);
    if (induction->count) {
        struct expr *count = build_cast(arena, induction->arithmetic, clone_expr(arena, induction->count));
        struct expr *passed = build_binary(arena, OPERATOR_MULTIPLY, count, clone_expr(arena, induction->stride));
        distance = build_binary(arena, OPERATOR_ADD, passed, distance);
    }
    walk_expr(distance, &(struct visitor){.expr = assume_running, .context = closer});
    struct expr *value = induction_moved(arena, induction, clone_expr(arena, induction->base), distance);
    fold_address(arena, value);
    return value;
}

static struct induction *named_induction(const struct closer *closer, const struct expr *expr)
{
    const struct expr *name = expr_is_assignment(expr) ? expr->operands.items[0] : expr;
    return name->kind == EXPR_VARIABLE ? map_find_at(closer->inductions, name->variable) : NULL;
}

static bool close_in_expr(struct closer *closer, struct expr *expr)
{
    struct arena *arena = closer->arena;
    struct induction *induction = named_induction(closer, expr);
    if (!induction) {
        bool is_changed = false;
        FOR_EACH (operand, expr->operands)
            is_changed |= close_in_expr(closer, operand);
        if (is_changed)
            fold_address(arena, expr);
        return is_changed;
    }
    struct expr *old = expr->kind == EXPR_INCREMENT && expr->is_postfix ? closed_form(closer, induction) : NULL;
    if (expr->kind != EXPR_VARIABLE)
        induction->offset =
            build_binary(arena, OPERATOR_ADD, induction->offset, induction_amount(arena, induction, expr));
    replace_value(arena, expr, old ? old : closed_form(closer, induction));
    return true;
}

/* Replaces induction variables in an expression whose value is not used. Returns what is left once their steps are
 * removed, or null. */
static struct expr *close_in_effects(struct closer *closer, struct expr *expr)
{
    if (expr && expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA) {
        struct expr *left = close_in_effects(closer, expr->operands.items[0]);
        struct expr *right = close_in_effects(closer, expr->operands.items[1]);
        return left && right ? build_binary(closer->arena, OPERATOR_COMMA, left, right) : left ? left : right;
    }
    bool is_step = expr && named_induction(closer, expr);
    if (expr)
        close_in_expr(closer, expr);
    return is_step ? NULL : expr;
}

static void close_in_stmt(struct closer *closer, struct stmt *stmt)
{
    if (!stmt)
        return;
    stmt_list kept = {0};
    FOR_EACH (child, stmt->children) {
        close_in_stmt(closer, child);
        if (child->kind != STMT_BLOCK || child->children.count)
            LIST_PUSH(closer->arena, kept, child);
    }
    stmt->children = kept;
    if (stmt->kind == STMT_EXPRESSION && !(stmt->value = close_in_effects(closer, stmt->value)))
        *stmt = *build_block(closer->arena);
    else if (stmt->kind != STMT_EXPRESSION && stmt->value)
        close_in_expr(closer, stmt->value);
    if (stmt->step)
        close_in_expr(closer, stmt->step);
    struct loop_form form;
    bool is_counted = stmt->kind == STMT_FOR && loop_form_match(closer->arena, stmt, &form, NULL);
    if (is_counted)
        LIST_PUSH(closer->arena, closer->holding, loop_form_runs(closer->arena, &form));
    close_in_stmt(closer, stmt->body);
    close_in_stmt(closer, stmt->otherwise);
    closer->holding.count -= is_counted;
}

void apply_closed_forms(struct arena *arena, struct stmt *loop, induction_list inductions)
{
    struct closer closer = {.arena = arena};
    FOR_EACH (induction, inductions)
        map_put_at(arena, &closer.inductions, induction->variable, induction);
    if (loop->kind != STMT_DO)
        close_in_expr(&closer, loop->value);
    close_in_stmt(&closer, loop->body);
    loop->step = close_in_effects(&closer, loop->step);
}
