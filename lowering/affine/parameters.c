/* The run-time test under which a nest's model holds, and the values of the model's parameters. */
#include "lowering/affine/tiling.h"
#include "lowering/oracle/algebra/express.h"

/* The condition that the value is within LARGEST_PARAMETER of zero. The model reads an unsigned long above LONG_MAX as
 * negative, so such values are excluded too. */
static const struct formula *is_moderate(struct algebra *algebra, struct poly value)
{
    const struct formula *all =
        formula_and(algebra, formula_ordered(algebra, value, -LARGEST_PARAMETER, (struct poly){0}),
                    formula_ordered(algebra, (struct poly){0}, -LARGEST_PARAMETER, value));
    symbol_list symbols = {0};
    poly_add_symbols(algebra, value, &symbols);
    FOR_EACH (symbol, symbols) {
        const struct type *type = symbol->kind == SYMBOL_PARAMETER ? symbol->variable->type
                                  : symbol->kind == SYMBOL_LOAD    ? symbol->value->type
                                                                   : &type_int;
        if (!type->is_signed && type->size == type_long.size)
            all = formula_and(algebra, all, formula_nonnegative(algebra, poly_of_symbol(algebra, symbol)));
    }
    return all;
}

struct variable *declare_trips(struct tiling *tiling, struct stmt *block, const struct affine_loop *loop,
                               struct variable *exists)
{
    struct arena *arena = tiling->arena;
    isl_set *instances = tiling->main->instances;
    isl_pw_aff *span =
        isl_pw_aff_sub(isl_set_dim_max(COPY(instances), loop->depth), isl_set_dim_min(COPY(instances), loop->depth));
    struct expr *trips = build_binary(arena, OPERATOR_ADD, code_of_value(tiling, tiling->context, span),
                                      build_integer(arena, &type_long, 1));
    return declare_in(arena, block, "trips", &type_long, value_or(arena, exists, trips, 0));
}

/* The run-time test that one of the `measured` loops is long enough. It appends the declarations that it needs to the
 * block. */
static struct expr *is_worth_tiling(struct tiling *tiling, struct stmt *block, struct variable *exists)
{
    struct arena *arena = tiling->arena;
    struct expr *is_long = NULL;
    FOR_EACH (loop, tiling->measured) {
        struct expr *test = variable_with(arena, declare_trips(tiling, block, loop, exists), OPERATOR_GREATER_EQUAL,
                                          tiling->fewest_trips);
        is_long = is_long ? build_binary(arena, OPERATOR_OR, is_long, test) : test;
    }
    return is_long;
}

struct variable *declare_parameters(struct tiling *tiling, struct stmt *block)
{
    struct arena *arena = tiling->arena;
    struct affine_nest *nest = tiling->nest;
    struct algebra *algebra = &nest->algebra;
    const struct formula *moderate = &formula_true;
    FOR_EACH (parameter, nest->parameters)
        moderate = formula_and(algebra, moderate, is_moderate(algebra, poly_of_term(algebra, parameter.term)));
    struct expr *test = express_formula(arena, moderate);
    for (size_t i = nest->model.preconditions.count; i-- > 0;)
        test = build_binary(arena, OPERATOR_AND, nest->model.preconditions.items[i], test);
    struct variable *fits = tiling->fits = declare_in(arena, block, "fits", &type_int, test);
    FOR_EACH (parameter, nest->parameters) {
        struct expr *value = express_poly(arena, poly_of_term(algebra, parameter.term));
        LIST_PUSH(arena, block->children, build_declare(arena, parameter.variable, value_or(arena, fits, value, 0)));
    }
    tiling->context = HOLD(nest, isl_set_coalesce(isl_set_params(COPY(tiling->main->instances))));
    isl_set *anything = HOLD(nest, isl_set_universe(isl_set_get_space(tiling->context)));
    test = build_binary(arena, OPERATOR_AND, build_variable(arena, fits),
                        code_of_test(tiling, anything, COPY(tiling->context)));
    if (tiling->measured.count)
        test = is_worth_tiling(tiling, block, declare_in(arena, block, "exists", &type_int, test));
    return declare_in(arena, block, "runs", &type_int, test);
}

struct expr *tiling_condition(struct tiling *tiling, struct variable *runs)
{
    struct arena *arena = tiling->arena;
    return build_binary(arena, OPERATOR_AND, build_variable(arena, runs),
                        express_formula(arena, tiling->nest->condition));
}
