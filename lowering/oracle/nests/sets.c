/* Translates the oracle's polynomials and formulas into isl's functions and sets. Each isl_id carries a pointer to what
 * it names: a statement, or the variable that holds a parameter. */
#include "frontend/tree/build.h"
#include "lowering/oracle/nests/nest.h"

isl_space *affine_space(struct affine_nest *nest, const struct affine_statement *statement)
{
    isl_ctx *context = nest->objects.context;
    return isl_space_set_tuple_id(
        isl_space_set_alloc(context, 0, statement->loops.count), isl_dim_set,
        isl_id_alloc(context, arena_format(nest->algebra.arena, "S%zu", statement->number), (void *)statement));
}

static isl_set *universe(const struct affine_statement *statement)
{
    return isl_set_universe(isl_set_get_space(statement->instances));
}

isl_pw_aff *affine_coordinate(const struct affine_statement *statement, int depth)
{
    return isl_pw_aff_var_on_domain(isl_local_space_from_space(isl_set_get_space(statement->instances)), isl_dim_set,
                                    depth);
}

isl_pw_aff *affine_variable(struct affine_nest *nest, const struct affine_statement *statement,
                            struct variable *variable)
{
    return isl_pw_aff_param_on_domain_id(universe(statement),
                                         isl_id_alloc(nest->objects.context, variable->name, variable));
}

static struct variable *parameter_for(struct affine_nest *nest, struct term term)
{
    FOR_EACH (parameter, nest->parameters)
        if (term_same_factors(&parameter.term, &term))
            return parameter.variable;
    const struct variable *named = term.degree == 1 ? term.factors[0]->variable : NULL;
    const char *name = named && !named->is_generated ? named->name : "size";
    struct variable *variable =
        build_temporary(nest->arena, arena_format(nest->arena, "%s_%zu", name, nest->parameters.count), &type_long);
    term.coefficient = 1;
    LIST_PUSH(nest->algebra.arena, nest->parameters, (struct affine_parameter){term, variable});
    return variable;
}

/* Without its coefficient. */
static isl_pw_aff *value_of_term(struct affine_nest *nest, const struct affine_statement *statement, struct term term)
{
    isl_ctx *context = nest->objects.context;
    if (!term.degree)
        return isl_pw_aff_val_on_domain(universe(statement), isl_val_one(context));
    FOR_EACH (loop, statement->loops)
        if (term.degree == 1 && term.factors[0] == loop->iterator)
            return isl_pw_aff_scale_val(affine_coordinate(statement, loop->depth),
                                        isl_val_int_from_si(context, loop->way));
    struct traits traits = poly_traits((struct poly){&term, 1});
    if (traits.variation != VARIATION_FIXED || traits.is_hidden)
        return NULL;
    return affine_variable(nest, statement, parameter_for(nest, term));
}

isl_pw_aff *affine_value(struct affine_nest *nest, const struct affine_statement *statement, struct poly poly)
{
    isl_ctx *context = nest->objects.context;
    isl_pw_aff *sum = isl_pw_aff_val_on_domain(universe(statement), isl_val_zero(context));
    FOR_EACH (term, poly) {
        isl_pw_aff *value = term.coefficient > LARGEST_COORDINATE || term.coefficient < -LARGEST_COORDINATE
                                ? NULL
                                : value_of_term(nest, statement, term);
        if (!value)
            return isl_pw_aff_free(sum);
        sum = isl_pw_aff_add(sum, isl_pw_aff_scale_val(value, isl_val_int_from_si(context, term.coefficient)));
    }
    return sum;
}

isl_set *affine_set(struct affine_nest *nest, const struct affine_statement *statement, const struct formula *formula)
{
    enum { LARGEST_COEFFICIENT = 4 };
    if (!formula->size)
        return formula == &formula_true ? universe(statement) : isl_set_empty(isl_set_get_space(statement->instances));
    if (formula->left)
        return (formula->kind == FORMULA_AND ? isl_set_intersect : isl_set_union)(
            affine_set(nest, statement, formula->left), affine_set(nest, statement, formula->right));
    FOR_EACH (term, formula->poly)
        if (term.degree && (term.coefficient > LARGEST_COEFFICIENT || term.coefficient < -LARGEST_COEFFICIENT))
            return NULL;
    isl_pw_aff *value = affine_value(nest, statement, formula->poly);
    return formula->kind == FORMULA_ZERO ? isl_pw_aff_zero_set(value) : isl_pw_aff_nonneg_set(value);
}

isl_union_map *affine_element(struct affine_nest *nest, const struct affine_statement *statement, const void *identity,
                              isl_pw_aff_list *subscripts)
{
    isl_map *map = isl_map_from_domain(COPY(statement->instances));
    for (int i = 0; i < isl_pw_aff_list_size(subscripts); i++)
        map = isl_map_flat_range_product(map, isl_map_from_pw_aff(isl_pw_aff_list_get_at(subscripts, i)));
    if (!subscripts)
        map = isl_map_free(map);
    isl_pw_aff_list_free(subscripts);
    /* isl orders the parts of a union by their names, which must therefore not depend on addresses. */
    if (!LIST_HAS(nest->arrays, identity))
        LIST_PUSH(nest->algebra.arena, nest->arrays, identity);
    const char *name = arena_format(nest->algebra.arena, "A%zu", LIST_POSITION(nest->arrays, identity));
    return isl_union_map_from_map(isl_map_set_tuple_name(map, isl_dim_out, name));
}
