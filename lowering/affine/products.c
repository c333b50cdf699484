/* Recognises matrix products, and finds a product's bulk: the instances that can run in register blocks.
 *
 * A product is any statement of the form `c[i][j] = f(c[i][j], a(i, k), b(k, j))`, where `a` and `b` stand for
 * expressions, and `f` is arithmetic. Each accumulator still takes its updates in the order of `k`. */
#include "lowering/affine/tiling.h"
#include "lowering/analysis/contents.h"

enum { MOST_OPERANDS = 8 };

static bool is_real(const struct type *type)
{
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOATING) && type->size <= type_double.size;
}

static bool take_operand(struct tiling *tiling, struct product *product, struct expr *expr, bool is_certain)
{
    struct arena *arena = tiling->arena;
    struct variable *placeholder = NULL;
    FOR_EACH (operand, product->operands)
        placeholder = expr_same(operand.value, expr) ? operand.placeholder : placeholder;
    /* Packing evaluates an operand for every instance, so a new operand must not be under a condition. */
    if (!placeholder && (!is_certain || !is_real(expr->type) || product->operands.count == MOST_OPERANDS))
        return false;
    if (!placeholder) {
        placeholder = build_temporary(arena, "operand", type_unqualified(arena, expr->type));
        LIST_PUSH(arena, product->operands,
                  (struct operand){clone_expr(arena, expr), placeholder, expr_uses(expr, product->column->index)});
    }
    *expr = *build_variable(arena, placeholder);
    return true;
}

/* Replaces by placeholders the largest subexpressions that do not use the row index, or do not use the column index. */
static bool take_operands(struct tiling *tiling, struct product *product, struct expr *expr, bool is_certain)
{
    struct effects effects = effects_of_expr(tiling->arena, expr);
    bool is_mixed = LIST_HAS(effects.used, product->placeholder) ||
                    (LIST_HAS(effects.used, product->row->index) && LIST_HAS(effects.used, product->column->index));
    if (!effects_are_pure(&effects))
        return false;
    if (!is_mixed) {
        bool is_plain =
            !effects.called.count && !find_accesses(tiling->arena, build_evaluate(tiling->arena, expr)).count;
        FOR_EACH (loop, product->statement->loops)
            is_plain &= !LIST_HAS(effects.used, loop->index);
        return is_plain || take_operand(tiling, product, expr, is_certain);
    }
    bool is_choice = expr->kind == EXPR_CONDITIONAL ||
                     (expr->kind == EXPR_BINARY && (expr->op == OPERATOR_AND || expr->op == OPERATOR_OR));
    if (!is_real(expr->type) || (expr->kind != EXPR_VARIABLE && expr->kind != EXPR_UNARY && expr->kind != EXPR_BINARY &&
                                 expr->kind != EXPR_CONVERT && expr->kind != EXPR_CALL && !is_choice))
        return false;
    FOR_EACH (operand, expr->operands)
        if ((operand_at || expr->kind != EXPR_CALL) &&
            !take_operands(tiling, product, operand, is_certain && !(is_choice && operand_at)))
            return false;
    return true;
}

static bool has_operand_along(const struct product *product, const struct affine_loop *loop)
{
    FOR_EACH (operand, product->operands)
        if (expr_uses(operand.value, loop->index) && expr_uses(operand.value, product->depth->index))
            return true;
    return false;
}

static bool split_update(struct tiling *tiling, struct product *product)
{
    struct arena *arena = tiling->arena;
    product->operands.count = 0;
    product->update = clone_code(arena, product->statement->code);
    replace_object(arena, product->update, product->accumulator, build_variable(arena, product->placeholder));
    FOR_EACH (scalar, tiling->nest->scalars)
        if (stmt_uses(product->update, scalar.variable))
            return false;
    FOR_EACH (child, product->update->children)
        if (!take_operands(tiling, product, child->value->operands.items[1], true))
            return false;
    struct effects effects = effects_of_stmt(arena, product->update);
    return effects_call_only_pure(&effects) && !code_may_trap(product->update) &&
           has_operand_along(product, product->row) && has_operand_along(product, product->column);
}

/* The one lvalue that all the code's statements assign; or null. */
static struct expr *accumulator_of(const struct stmt *code)
{
    struct expr *accumulator = NULL;
    FOR_EACH (child, code->children) {
        if (child->kind != STMT_EXPRESSION || child->value->kind != EXPR_ASSIGN)
            return NULL;
        struct expr *target = child->value->operands.items[0];
        if (!is_real(target->type) || expr_is_bit_field(target) || (accumulator && !expr_same(accumulator, target)))
            return NULL;
        accumulator = target;
    }
    return accumulator;
}

/* The depth is the only loop that does not move the accumulator. The column loop is the one that walks along the
 * accumulator's rows in memory. */
static bool find_loops(struct tiling *tiling, struct product *product)
{
    const struct expr *accumulator = product->accumulator;
    const struct affine_scalar *scalar =
        accumulator->kind == EXPR_VARIABLE ? affine_nest_scalar(tiling->nest, accumulator->variable) : NULL;
    int depths = 0;
    bool is_along_row = false;
    FOR_EACH (loop, product->statement->loops) {
        bool is_unit = false;
        FOR_EACH (access, product->statement->accesses)
            is_unit |= access->is_write && affine_stride(tiling->nest, access, loop) == STRIDE_UNIT;
        if (scalar ? loop->depth >= scalar->depth : !expr_uses(accumulator, loop->index)) {
            product->depth = loop;
            depths++;
        } else if (is_unit || !is_along_row) {
            product->column = loop;
            is_along_row = is_unit;
        }
    }
    return depths == 1 && product->column;
}

struct product *product_of(struct tiling *tiling, const struct affine_statement *statement)
{
    struct arena *arena = tiling->arena;
    struct product product = {statement, .accumulator = accumulator_of(statement->code)};
    if (statement->loops.count < 3 || !product.accumulator || !expr_is_pure(arena, product.accumulator) ||
        !find_loops(tiling, &product))
        return NULL;
    product.placeholder = build_temporary(arena, "accumulator", type_unqualified(arena, product.accumulator->type));
    for (size_t i = statement->loops.count; i-- > 0;) {
        product.row = statement->loops.items[i];
        if (product.row != product.column && product.row != product.depth && split_update(tiling, &product))
            return arena_copy(arena, &product, sizeof product);
    }
    return NULL;
}

/* ---- The bulk ---- */

/* These three functions do not consume their arguments. This one drops the set's constraints on one loop's
 * coordinate. */
static isl_set *along(struct affine_nest *nest, isl_set *set, const struct affine_loop *loop)
{
    return HOLD(nest, isl_set_eliminate(COPY(set), isl_dim_set, loop->depth, 1));
}

/* All the points that have the same coordinate in this loop as some element of the set. */
static isl_set *shadow(struct affine_nest *nest, isl_set *set, const struct affine_loop *loop)
{
    isl_map *same = isl_map_universe(isl_space_map_from_set(isl_set_get_space(set)));
    return HOLD(nest, isl_set_coalesce(isl_set_apply(
                          COPY(set), isl_map_equate(same, isl_dim_in, loop->depth, isl_dim_out, loop->depth))));
}

static bool has_no_gaps(struct affine_nest *nest, isl_set *shade, const struct affine_loop *loop)
{
    isl_map *any = isl_map_universe(isl_space_map_from_set(isl_set_get_space(shade)));
    isl_map *up = isl_map_order_le(any, isl_dim_in, loop->depth, isl_dim_out, loop->depth);
    isl_set *above = isl_set_apply(COPY(shade), COPY(up)), *below = isl_set_apply(COPY(shade), isl_map_reverse(up));
    return surely(isl_set_is_subset(HOLD(nest, isl_set_intersect(above, below)), shade));
}

static isl_union_map *restricted(struct affine_nest *nest, isl_union_map *relation, isl_set *instances)
{
    return HOLD(nest, isl_union_map_intersect_domain(COPY(relation), isl_union_set_from_set(COPY(instances))));
}

/* The instances whose operands cannot be packed beforehand, because the product itself writes an operand, or an earlier
 * instance that has not yet run does. */
static isl_set *entangled(struct tiling *tiling, const struct affine_statement *statement, isl_set *own,
                          isl_union_set *remaining)
{
    struct affine_nest *nest = tiling->nest;
    isl_union_map *inputs = restricted(nest, statement->inputs, own);
    isl_union_map *writes = HOLD(nest, isl_union_map_intersect_domain(COPY(nest->writes), COPY(remaining)));
    isl_union_map *pairs = isl_union_map_intersect(COPY(affine_nest_meetings(nest, writes, inputs)), COPY(nest->order));
    pairs =
        isl_union_map_union(pairs, COPY(affine_nest_meetings(nest, restricted(nest, statement->writes, own), inputs)));
    return isl_union_set_extract_set(HOLD(nest, isl_union_map_range(pairs)), isl_set_get_space(own));
}

/* Whether each pair of a row and a column has its own accumulator, and every other loop has just one value in the
 * tile. */
static bool has_own_accumulators(struct tiling *tiling, const struct product *product, isl_set *own)
{
    struct affine_nest *nest = tiling->nest;
    isl_union_map *stores =
        restricted(nest, HOLD(nest, isl_union_map_union(COPY(nest->writes), COPY(tiling->cell_writes))), own);
    isl_map *same = isl_map_universe(isl_space_map_from_set(isl_set_get_space(own)));
    bool is_one_batch = true;
    FOR_EACH (loop, product->statement->loops) {
        bool is_fixed = is_of_product(product, loop);
        FOR_EACH (axis, tiling->axes)
            is_fixed |= axis.cut.most == 1 && axis_follows(&axis, product->statement, loop);
        is_one_batch &= is_fixed;
        if (loop != product->depth)
            same = isl_map_equate(same, isl_dim_in, loop->depth, isl_dim_out, loop->depth);
    }
    isl_union_map *allowed = HOLD(nest, isl_union_map_from_map(same));
    return is_one_batch && surely(isl_union_map_is_subset(affine_nest_meetings(nest, stores, stores), allowed));
}

/* Whether the instances can have two rows and two columns, without which packing is wasted. */
static bool can_fill_block(struct affine_nest *nest, const struct product *product, isl_set *instances)
{
    isl_map *pairs = isl_map_from_domain_and_range(COPY(instances), COPY(instances));
    pairs = isl_map_order_lt(pairs, isl_dim_in, product->row->depth, isl_dim_out, product->row->depth);
    pairs = isl_map_order_lt(pairs, isl_dim_in, product->column->depth, isl_dim_out, product->column->depth);
    return !surely(isl_map_is_empty(HOLD(nest, pairs)));
}

/* The bulk consists of the depths at which every accumulator has an instance, and no instance is entangled. */
bool find_bulk(struct tiling *tiling, const struct product *product, isl_union_set *remaining, struct bulk *bulk)
{
    struct affine_nest *nest = tiling->nest;
    const struct affine_statement *statement = product->statement;
    isl_set *own = HOLD(nest, isl_union_set_extract_set(remaining, isl_set_get_space(statement->instances)));
    if (!has_own_accumulators(tiling, product, own))
        return false;
    isl_set *missing = isl_set_subtract(
        isl_set_intersect(COPY(along(nest, own, product->depth)), COPY(shadow(nest, own, product->depth))), COPY(own));
    isl_set *unfit = HOLD(nest, isl_set_union(missing, entangled(tiling, statement, own, remaining)));
    bulk->instances =
        HOLD(nest, isl_set_coalesce(isl_set_subtract(COPY(own), COPY(shadow(nest, unfit, product->depth)))));
    if (!can_fill_block(nest, product, bulk->instances))
        return false;
    isl_set *box = HOLD(nest, isl_set_universe(isl_set_get_space(own)));
    FOR_EACH (loop, statement->loops) {
        isl_set *shade = shadow(nest, bulk->instances, loop);
        if (!has_no_gaps(nest, shade, loop))
            return false;
        box = HOLD(nest, isl_set_intersect(COPY(box), COPY(shade)));
    }
    isl_set *mask = isl_set_remove_divs(COPY(along(nest, statement->instances, product->depth)));
    mask = HOLD(nest, isl_set_from_basic_set(isl_set_simple_hull(mask)));
    if (!surely(isl_set_is_equal(HOLD(nest, isl_set_intersect(COPY(mask), COPY(box))), bulk->instances)))
        return false;
    bool is_whole_box = surely(isl_set_is_subset(box, mask));
    bulk->mask = is_whole_box ? NULL : HOLD(nest, isl_set_gist_params(COPY(mask), isl_set_params(COPY(box))));
    return true;
}
