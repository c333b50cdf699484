/* Vectorises conditions. A condition that is the same in all lanes stays a branch. Under any other, the code runs with
 * a mask (if-conversion). A test that skips the code when no lane is active is added only if the code is long, or would
 * not be safe to run. */
#include "lowering/vector/lanes.h"

/* Skipping masked code pays if it takes more cycles than this for each register of a strip. */
enum { WORTH_SKIPPING = 14 };

struct extent open_extent(struct lanes *lanes)
{
    struct extent extent = {lanes->is_open};
    lanes->is_open = ARENA_NEW(lanes->arena, bool, true);
    return extent;
}

void close_extent(struct lanes *lanes, struct extent extent)
{
    *lanes->is_open = false;
    lanes->is_open = extent.outer;
}

struct stmt *emit_marker(struct lanes *lanes)
{
    struct stmt *marker = build_block(lanes->arena);
    emit(lanes, marker);
    return marker;
}

static struct branch begin(struct lanes *lanes, struct stmt *before, struct value test, double share)
{
    struct branch branch = {lanes->out,   build_block(lanes->arena), before, lanes->mask, test, lanes->needs_a_lane,
                            lanes->tally, open_extent(lanes),        share};
    lanes->out = branch.block;
    lanes->needs_a_lane = false;
    lanes->tally.scalar_share *= share;
    if (test.shape == SHAPE_UNIFORM || !share) {
        lanes->tally.vector_share *= share ? share : 0.001;
    }
    if (test.shape != SHAPE_UNIFORM) {
        lanes->mask = arena_copy(lanes->arena, &test, sizeof test);
        lanes->level++;
    }
    return branch;
}

struct branch enter_branch(struct lanes *lanes, struct value truth, double share)
{
    if (truth.shape != SHAPE_UNIFORM)
        truth = among_active(lanes, truth);
    return begin(lanes, emit_marker(lanes), truth, share);
}

struct branch enter_otherwise(struct lanes *lanes, const struct branch *first, struct value truth, double share)
{
    if (truth.shape != SHAPE_UNIFORM)
        return enter_branch(lanes, opposite(lanes, truth), share);
    struct branch branch = begin(lanes, first->before, truth, share);
    branch.first = first->outer->children.items[first->outer->children.count - 1];
    return branch;
}

static struct expr *export_expr(struct lanes *lanes, const struct branch *branch, struct expr *expr)
{
    if (!expr || expr->kind == EXPR_INTEGER || expr->kind == EXPR_FLOATING)
        return expr;
    lanes->out = branch->before;
    struct expr *variable = declare_constant(lanes, NULL, zero_vector(lanes, expr->type));
    lanes->out = branch->block;
    emit_assignment(lanes, variable, expr);
    return variable;
}

static struct value export_value(struct lanes *lanes, const struct branch *branch, struct value value)
{
    expr_list parts = {0};
    FOR_EACH (part, value.parts)
        LIST_PUSH(lanes->arena, parts, export_expr(lanes, branch, part));
    value.parts = parts;
    value.scalar = export_expr(lanes, branch, value.scalar);
    value.stride = export_expr(lanes, branch, value.stride);
    value.is_linear = export_expr(lanes, branch, value.is_linear);
    if (value.index) {
        struct value index = export_value(lanes, branch, *value.index);
        value.index = arena_copy(lanes->arena, &index, sizeof index);
    }
    if (value.shape == SHAPE_AGGREGATE) {
        LIST(struct value) leaves = {0};
        for (size_t i = 0, count = leaves_of(lanes, value.type).count; i < count; i++)
            LIST_PUSH(lanes->arena, leaves, export_value(lanes, branch, value.leaves[i]));
        value.leaves = leaves.items;
    }
    return value;
}

void leave_branch(struct lanes *lanes, struct branch *branch, struct value *value)
{
    bool is_uniform = branch->test.shape == SHAPE_UNIFORM;
    double cycles = (lanes->tally.vector - branch->tally.vector) / lanes->tally.vector_share;
    bool is_tested = is_uniform || lanes->needs_a_lane || cycles * lanes->unit > WORTH_SKIPPING * lanes->count;
    if (value && branch->block->children.count)
        *value = is_tested ? export_value(lanes, branch, *value) : settle(lanes, *value, NULL);
    close_extent(lanes, branch->extent);
    lanes->out = branch->outer;
    lanes->mask = branch->outer_mask;
    lanes->level -= !is_uniform;
    lanes->needs_a_lane = branch->outer_needs_a_lane || (is_uniform && lanes->needs_a_lane);
    lanes->tally.scalar_share = branch->tally.scalar_share;
    lanes->tally.vector_share = branch->tally.vector_share;
    if (branch->first) {
        branch->first->otherwise = branch->block;
    } else if (is_uniform || (is_tested && branch->block->children.count)) {
        struct expr *test = any_lane(lanes, branch->test);
        if (!branch->share || (is_uniform && branch->share >= 0.9))
            test = build_library_call(lanes->arena, "__builtin_expect", &type_long,
                                      EXPRESSIONS(build_binary(lanes->arena, OPERATOR_NOT_EQUAL, test,
                                                               build_integer(lanes->arena, &type_int, 0)),
                                                  build_integer(lanes->arena, &type_int, branch->share > 0)));
        emit(lanes, build_if(lanes->arena, test, branch->block, NULL));
    } else {
        emit(lanes, branch->block);
    }
}

/* ---- C's conditions ---- */

/* The cost allows for a scalar branch on data often being mispredicted. */
static struct value evaluate_test(struct lanes *lanes, const struct expr *test, const struct expr *owner)
{
    struct value truth = truth_of(lanes, evaluate(lanes, test));
    if (!is_constant(truth, &(int64_t){0}))
        spend(lanes, truth, truth.shape == SHAPE_UNIFORM ? 0.4 : owner ? 1 : 2, 1);
    return settle(lanes, truth, "__acc_holds");
}

static struct value evaluate_arm(struct lanes *lanes, struct branch *branch, const struct expr *arm, bool is_test)
{
    lanes->arms++;
    struct value value = is_test ? truth_of(lanes, evaluate(lanes, arm)) : evaluate(lanes, arm);
    lanes->arms--;
    leave_branch(lanes, branch, &value);
    return value;
}

struct value evaluate_conditional(struct lanes *lanes, const struct expr *expr)
{
    struct expr *const *operands = expr->operands.items;
    struct value truth = evaluate_test(lanes, operands[0], expr);
    int64_t known = 0;
    if (is_constant(truth, &known))
        return evaluate(lanes, operands[known ? 1 : 2]);
    struct branch first = enter_branch(lanes, truth, 0.5);
    struct value yes = evaluate_arm(lanes, &first, operands[1], false);
    struct branch second = enter_otherwise(lanes, &first, truth, 0.5);
    struct value no = evaluate_arm(lanes, &second, operands[2], false);
    return expr->type->kind == TYPE_VOID ? yes : choose(lanes, truth, yes, no);
}

struct value evaluate_logical(struct lanes *lanes, const struct expr *expr)
{
    bool is_and = expr->op == OPERATOR_AND;
    struct value left = evaluate_test(lanes, expr->operands.items[0], expr);
    int64_t known = 0;
    if (is_constant(left, &known))
        return known == is_and ? truth_of(lanes, evaluate(lanes, expr->operands.items[1])) : left;
    struct branch branch = enter_branch(lanes, is_and ? left : opposite(lanes, left), 0.7);
    struct value right = evaluate_arm(lanes, &branch, expr->operands.items[1], true);
    return combine(lanes, is_and ? OPERATOR_BIT_AND : OPERATOR_BIT_OR, left, right);
}

void run_if(struct lanes *lanes, const struct stmt *stmt)
{
    struct value truth = evaluate_test(lanes, stmt->value, NULL);
    int64_t known = 0;
    if (is_constant(truth, &known)) {
        run(lanes, known ? stmt->body : stmt->otherwise);
        return;
    }
    struct branch first = enter_branch(lanes, truth, stmt->otherwise ? 0.5 : 0.7);
    run(lanes, stmt->body);
    leave_branch(lanes, &first, NULL);
    if (!stmt->otherwise)
        return;
    struct branch second = enter_otherwise(lanes, &first, truth, 0.5);
    run(lanes, stmt->otherwise);
    leave_branch(lanes, &second, NULL);
}
