/* Converts the trees of isl's AST generator into accc's typed tree. Coordinates are ints, which is safe after the
 * run-time test of the parameters, and is a form that vectorisers understand. Every multiplication is done in long. */
#include "lowering/affine/tiling.h"

#include <isl/options.h>

struct generator {
    struct tiling *tiling;
    struct arena *arena;
    struct map *iterators;  /* by isl's names for them */
    struct stmt *constants; /* null, or a block in which parts of the current expression can be declared */
};

struct variable *declare_in(struct arena *arena, struct stmt *block, const char *name, const struct type *type,
                            struct expr *value)
{
    struct variable *variable = build_temporary(arena, name, type);
    LIST_PUSH(arena, block->children, build_declare(arena, variable, value ? build_cast(arena, type, value) : NULL));
    return variable;
}

struct stmt *loop_in(struct arena *arena, struct stmt *block, const char *name, struct expr *count,
                     struct variable **index)
{
    *index = build_temporary(arena, name, count->type);
    struct stmt *loop = build_counted_loop(arena, *index, count);
    LIST_PUSH(arena, block->children, loop);
    return loop;
}

struct expr *variable_with(struct arena *arena, struct variable *variable, enum operator_kind op, int64_t number)
{
    return build_binary(arena, op, build_variable(arena, variable), build_integer(arena, &type_int, number));
}

struct expr *variables_with(struct arena *arena, struct variable *left, enum operator_kind op, struct variable *right)
{
    return build_binary(arena, op, build_variable(arena, left), build_variable(arena, right));
}

struct expr *value_or(struct arena *arena, struct variable *test, struct expr *value, int64_t otherwise)
{
    return build_conditional(arena, build_variable(arena, test), value, build_integer(arena, value->type, otherwise));
}

struct expr *quotient_down(struct arena *arena, struct expr *dividend, struct expr *divisor)
{
    struct expr *rest =
        build_binary(arena, OPERATOR_REMAINDER, clone_expr(arena, dividend), clone_expr(arena, divisor));
    return build_binary(arena, OPERATOR_SUBTRACT, build_binary(arena, OPERATOR_DIVIDE, dividend, divisor),
                        build_binary(arena, OPERATOR_LESS, rest, build_integer(arena, &type_int, 0)));
}

struct expr *quotient_up(struct arena *arena, struct expr *dividend, struct expr *divisor)
{
    struct expr *excess =
        build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, divisor), build_integer(arena, &type_int, 1));
    return build_binary(arena, OPERATOR_DIVIDE, build_binary(arena, OPERATOR_ADD, dividend, excess), divisor);
}

void place_instance(struct arena *arena, const struct affine_statement *statement, struct stmt *code,
                    struct expr *const *coordinates)
{
    struct map *values = NULL;
    FOR_EACH (loop, statement->loops) {
        struct expr *value = coordinates[loop->depth];
        value = loop->way < 0 ? build_unary(arena, OPERATOR_NEGATE, value) : value;
        map_put_at(arena, &values, loop->index, build_cast(arena, type_unqualified(arena, loop->index->type), value));
    }
    replace_variables(arena, code, values);
}

/* ---- Expressions ---- */

static struct expr *fail(struct generator *generator)
{
    generator->tiling->has_failed = true;
    return build_integer(generator->arena, &type_int, 1);
}

static struct expr *convert_expr(struct generator *generator, isl_ast_expr *expr);

static struct expr *argument(struct generator *generator, isl_ast_expr *expr, int position)
{
    return convert_expr(generator, isl_ast_expr_op_get_arg(expr, position));
}

/* Puts the value in a temporary. A minimum or maximum is printed in C with each operand twice, so a chain of them would
 * grow exponentially. */
static struct expr *named_once(struct generator *generator, struct expr *value)
{
    if (!generator->constants || !value->operands.count)
        return value;
    return build_variable(generator->arena,
                          declare_in(generator->arena, generator->constants, "bound", value->type, value));
}

static struct expr *convert_operation(struct generator *generator, isl_ast_expr *expr)
{
    static const enum operator_kind operators[] = {[isl_ast_expr_op_and] = OPERATOR_AND,
                                                   [isl_ast_expr_op_and_then] = OPERATOR_AND,
                                                   [isl_ast_expr_op_or] = OPERATOR_OR,
                                                   [isl_ast_expr_op_or_else] = OPERATOR_OR,
                                                   [isl_ast_expr_op_max] = OPERATOR_MAX,
                                                   [isl_ast_expr_op_min] = OPERATOR_MIN,
                                                   [isl_ast_expr_op_add] = OPERATOR_ADD,
                                                   [isl_ast_expr_op_sub] = OPERATOR_SUBTRACT,
                                                   [isl_ast_expr_op_mul] = OPERATOR_MULTIPLY,
                                                   [isl_ast_expr_op_div] = OPERATOR_DIVIDE,
                                                   [isl_ast_expr_op_pdiv_q] = OPERATOR_DIVIDE,
                                                   [isl_ast_expr_op_pdiv_r] = OPERATOR_REMAINDER,
                                                   [isl_ast_expr_op_zdiv_r] = OPERATOR_REMAINDER,
                                                   [isl_ast_expr_op_eq] = OPERATOR_EQUAL,
                                                   [isl_ast_expr_op_le] = OPERATOR_LESS_EQUAL,
                                                   [isl_ast_expr_op_lt] = OPERATOR_LESS,
                                                   [isl_ast_expr_op_ge] = OPERATOR_GREATER_EQUAL,
                                                   [isl_ast_expr_op_gt] = OPERATOR_GREATER};
    struct arena *arena = generator->arena;
    enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(expr);
    struct expr *result = argument(generator, expr, 0);
    if (type == isl_ast_expr_op_minus)
        return build_unary(arena, OPERATOR_NEGATE, result);
    if (type == isl_ast_expr_op_cond || type == isl_ast_expr_op_select)
        return build_conditional(arena, result, argument(generator, expr, 1), argument(generator, expr, 2));
    if (type == isl_ast_expr_op_fdiv_q)
        return quotient_down(arena, result, argument(generator, expr, 1));
    if ((size_t)type >= COUNT_OF(operators) || !operators[type])
        return fail(generator);
    if (type == isl_ast_expr_op_mul)
        result = build_cast(arena, &type_long, result);
    bool is_extreme = type == isl_ast_expr_op_min || type == isl_ast_expr_op_max;
    for (int i = 1; i < isl_ast_expr_op_get_n_arg(expr); i++)
        result = build_binary(arena, operators[type], is_extreme && i > 1 ? named_once(generator, result) : result,
                              argument(generator, expr, i));
    return result;
}

/* It consumes its argument. */
static struct expr *convert_expr(struct generator *generator, isl_ast_expr *expr)
{
    struct affine_nest *nest = generator->tiling->nest;
    enum isl_ast_expr_type type = isl_ast_expr_get_type(HOLD(nest, expr));
    if (type == isl_ast_expr_op)
        return convert_operation(generator, expr);
    if (type == isl_ast_expr_int) {
        long value = isl_val_get_num_si(HOLD(nest, isl_ast_expr_int_get_val(expr)));
        bool is_small = value >= -LARGEST_PARAMETER && value <= LARGEST_PARAMETER;
        return build_integer(generator->arena, is_small ? &type_int : &type_long, value);
    }
    isl_id *id = type == isl_ast_expr_id ? HOLD(nest, isl_ast_expr_id_get_id(expr)) : NULL;
    struct variable *variable = id ? isl_id_get_user(id) : NULL;
    if (id && !variable)
        variable = map_find(generator->iterators, isl_id_get_name(id), strlen(isl_id_get_name(id)));
    return variable ? build_variable(generator->arena, variable) : fail(generator);
}

/* isl wants the context to have the parameters of whatever it builds, in the same order. */
static isl_ast_build *build_in(struct tiling *tiling, isl_set *context, isl_space *parameters)
{
    isl_options_set_ast_build_detect_min_max(tiling->nest->objects.context, 1);
    return HOLD(tiling->nest, isl_ast_build_from_context(isl_set_align_params(COPY(context), parameters)));
}

static isl_space *parameters_of(isl_set *context, isl_space *more)
{
    return isl_space_align_params(isl_set_get_space(context), more);
}

struct expr *code_of_test(struct tiling *tiling, isl_set *context, isl_set *test)
{
    test = isl_set_align_params(test, parameters_of(context, isl_set_get_space(test)));
    isl_ast_build *build = build_in(tiling, context, isl_set_get_space(test));
    test = isl_set_gist_params(test, COPY(context));
    return convert_expr(&(struct generator){tiling, tiling->arena}, isl_ast_build_expr_from_set(build, test));
}

struct expr *code_of_value(struct tiling *tiling, isl_set *context, isl_pw_aff *value)
{
    value = isl_pw_aff_align_params(value, parameters_of(context, isl_pw_aff_get_domain_space(value)));
    isl_ast_build *build = build_in(tiling, context, isl_pw_aff_get_domain_space(value));
    value = isl_pw_aff_coalesce(value);
    return convert_expr(&(struct generator){tiling, tiling->arena}, isl_ast_build_expr_from_pw_aff(build, value));
}

/* ---- Statements ---- */

static struct stmt *convert_node(struct generator *generator, isl_ast_node *node, const struct band *band);

static struct stmt *convert_instance(struct generator *generator, isl_ast_node *node)
{
    struct affine_nest *nest = generator->tiling->nest;
    isl_ast_expr *call = HOLD(nest, isl_ast_node_user_get_expr(node));
    const struct affine_statement *statement =
        isl_id_get_user(HOLD(nest, isl_ast_expr_id_get_id(HOLD(nest, isl_ast_expr_op_get_arg(call, 0)))));
    if (!statement)
        return build_evaluate(generator->arena, fail(generator));
    struct expr *coordinates[MOST_NEST_DEPTH];
    FOR_EACH (loop, statement->loops)
        coordinates[loop->depth] = argument(generator, call, 1 + loop->depth);
    struct stmt *code = clone_code(generator->arena, statement->code);
    use_cells(generator->tiling, statement, code);
    place_instance(generator->arena, statement, code, coordinates);
    return code;
}

static struct stmt *convert_loop(struct generator *generator, isl_ast_node *node, const struct band *band)
{
    struct arena *arena = generator->arena;
    struct affine_nest *nest = generator->tiling->nest;
    const char *name =
        isl_id_get_name(HOLD(nest, isl_ast_expr_id_get_id(HOLD(nest, isl_ast_node_for_get_iterator(node)))));
    isl_ast_expr *test = HOLD(nest, isl_ast_node_for_get_cond(node));
    enum isl_ast_expr_op_type comparison = isl_ast_expr_op_get_type(test);
    if (!band || !name || (comparison != isl_ast_expr_op_le && comparison != isl_ast_expr_op_lt))
        return build_evaluate(arena, fail(generator));
    struct variable *index = variable_like(arena, band->loop->index, &type_int);
    map_put(arena, &generator->iterators, name, strlen(name), index);
    struct stmt *block = generator->constants = build_block(arena);
    struct stmt *loop = build_counted_loop(arena, index, argument(generator, test, 1));
    loop->value->op = comparison == isl_ast_expr_op_le ? OPERATOR_LESS_EQUAL : OPERATOR_LESS;
    loop->children.items[0]->value =
        build_cast(arena, &type_int, convert_expr(generator, isl_ast_node_for_get_init(node)));
    generator->constants = NULL;
    struct expr *step = convert_expr(generator, isl_ast_node_for_get_inc(node));
    if (step->kind != EXPR_INTEGER || step->integer != 1) {
        loop->step = build_assign(arena, build_variable(arena, index), step);
        loop->step->op = OPERATOR_ADD;
    }
    loop->span = band->loop->stmt->span;
    loop->loop->is_parallel = band->is_parallel;
    LIST_PUSH(arena, loop->body->children, convert_node(generator, isl_ast_node_for_get_body(node), NULL));
    if (!block->children.count)
        return loop;
    LIST_PUSH(arena, block->children, loop);
    return block;
}

/* Consumes `node`. `band` comes from the nearest mark above it. */
static struct stmt *convert_node(struct generator *generator, isl_ast_node *node, const struct band *band)
{
    struct arena *arena = generator->arena;
    struct affine_nest *nest = generator->tiling->nest;
    switch (isl_ast_node_get_type(HOLD(nest, node))) {
    case isl_ast_node_user:
        return convert_instance(generator, node);
    case isl_ast_node_for:
        return convert_loop(generator, node, band);
    case isl_ast_node_mark:
        return convert_node(generator, isl_ast_node_mark_get_node(node),
                            isl_id_get_user(HOLD(nest, isl_ast_node_mark_get_id(node))));
    case isl_ast_node_if: {
        struct expr *test = convert_expr(generator, isl_ast_node_if_get_cond(node));
        struct stmt *yes = convert_node(generator, isl_ast_node_if_get_then_node(node), band);
        bool has_else = surely(isl_ast_node_if_has_else_node(node));
        return build_if(arena, test, yes,
                        has_else ? convert_node(generator, isl_ast_node_if_get_else_node(node), band) : NULL);
    }
    case isl_ast_node_block: {
        isl_ast_node_list *children = HOLD(nest, isl_ast_node_block_get_children(node));
        struct stmt *block = build_block(arena);
        for (int i = 0; i < isl_ast_node_list_size(children); i++)
            LIST_PUSH(arena, block->children, convert_node(generator, isl_ast_node_list_get_at(children, i), band));
        return block;
    }
    default:
        return build_evaluate(arena, fail(generator));
    }
}

struct stmt *code_of_schedule(struct tiling *tiling, isl_schedule *schedule)
{
    isl_union_set *instances = HOLD(tiling->nest, isl_schedule_get_domain(schedule));
    isl_space *parameters = parameters_of(tiling->context, isl_union_set_get_space(instances));
    schedule = isl_schedule_align_params(schedule, isl_space_copy(parameters));
    isl_ast_node *node = isl_ast_build_node_from_schedule(build_in(tiling, tiling->context, parameters), schedule);
    return convert_node(&(struct generator){tiling, tiling->arena}, node, NULL);
}
