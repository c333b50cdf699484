/* Translates a formula into isl's linear constraints. Each product of symbols becomes one unknown. Disjunctions are
 * searched depth first, so isl sees only convex sets, and a branch is dropped as soon as it is found empty. */
#include "lowering/oracle/affine/solver.h"

#include "lowering/oracle/algebra/symbol.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <limits.h>
#include <stdlib.h>

/* isl's operations are its allocations and pivots. */
enum { MOST_ISL_OPERATIONS = 50000, STEPS_PER_ENTRY = 8 };

struct solver {
    isl_ctx *context; /* made when first needed */
};

struct search {
    isl_ctx *context;
    struct algebra *algebra;
    formula_list comparisons, choices;
    LIST(const struct term *) columns;
};

struct solver *solver_create(struct arena *arena)
{
    return ARENA_NEW(arena, struct solver, NULL);
}

void solver_destroy(struct solver *solver)
{
    if (solver->context)
        isl_ctx_free(solver->context);
    solver->context = NULL;
}

/* The constant is column 0. */
static int column_of(struct search *search, const struct term *term)
{
    if (!term->degree)
        return 0;
    FOR_EACH (column, search->columns)
        if (term_same_factors(column, term))
            return (int)column_at + 1;
    LIST_PUSH(search->algebra->arena, search->columns, term);
    return (int)search->columns.count;
}

static isl_mat *matrix_of(struct search *search, enum formula_kind kind)
{
    unsigned rows = 0, columns = search->columns.count + 1;
    FOR_EACH (comparison, search->comparisons)
        rows += comparison->kind == kind;
    isl_mat *matrix = isl_mat_add_zero_rows(isl_mat_alloc(search->context, 0, columns), rows);
    int row = 0;
    FOR_EACH (comparison, search->comparisons) {
        for (size_t i = 0; i < comparison->poly.count && comparison->kind == kind; i++) {
            const struct term *term = &comparison->poly.items[i];
            int column = column_of(search, term);
            matrix = llabs(term->coefficient) <= INT_MAX
                         ? isl_mat_set_element_si(matrix, row, column, (int)term->coefficient)
                         : isl_mat_set_element_val(matrix, row, column,
                                                   isl_val_int_from_si(search->context, term->coefficient));
        }
        row += comparison->kind == kind;
    }
    return matrix;
}

static bool is_empty(struct search *search)
{
    search->columns.count = 0;
    FOR_EACH (comparison, search->comparisons)
        for (size_t i = 0; i < comparison->poly.count; i++)
            column_of(search, &comparison->poly.items[i]);
    if (!algebra_spend(search->algebra, STEPS_PER_ENTRY * search->comparisons.count * search->columns.count))
        return false;
    isl_ctx_reset_operations(search->context);
    isl_basic_set *set = isl_basic_set_from_constraint_matrices(
        isl_space_set_alloc(search->context, 0, search->columns.count), matrix_of(search, FORMULA_ZERO),
        matrix_of(search, FORMULA_NONNEGATIVE), isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div);
    isl_bool answer = isl_basic_set_is_empty(set);
    isl_basic_set_free(set);
    search->algebra->is_exhausted |= answer == isl_bool_error;
    return answer == isl_bool_true;
}

static void add(struct search *search, const struct formula *formula)
{
    if (formula->kind == FORMULA_AND) {
        add(search, formula->left);
        add(search, formula->right);
    } else if (formula->size) {
        LIST_PUSH(search->algebra->arena, *(formula->kind == FORMULA_OR ? &search->choices : &search->comparisons),
                  formula);
    }
}

/* A side has already been chosen in each disjunction before `next`. */
static bool has_solution(struct search *search, size_t next)
{
    /* With one disjunction left, trying its two sides is usually quicker than first testing for emptiness. */
    if (next + 1 != search->choices.count && is_empty(search))
        return false;
    if (next == search->choices.count || search->algebra->is_exhausted)
        return true;
    size_t comparisons = search->comparisons.count, choices = search->choices.count;
    const struct formula *sides[] = {search->choices.items[next]->left, search->choices.items[next]->right};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        add(search, sides[i]);
        if (has_solution(search, next + 1))
            return true;
        search->comparisons.count = comparisons;
        search->choices.count = choices;
    }
    return false;
}

enum solution solver_solve(struct solver *solver, struct algebra *algebra, const struct formula *formula)
{
    if (formula == &formula_false)
        return SOLUTION_NONE;
    if (!solver->context) {
        solver->context = isl_ctx_alloc();
        isl_options_set_on_error(solver->context, ISL_ON_ERROR_CONTINUE);
        isl_ctx_set_max_operations(solver->context, MOST_ISL_OPERATIONS);
    }
    struct search search = {.context = solver->context, .algebra = algebra};
    symbol_list symbols = {0};
    add(&search, formula);
    formula_add_symbols(algebra, formula, &symbols);
    FOR_EACH (symbol, symbols) {
        add(&search, symbol->definition);
        formula_add_symbols(algebra, symbol->definition, &symbols);
    }
    if (!has_solution(&search, 0))
        return SOLUTION_NONE;
    bool is_sure = !formula->traits.is_uncertain;
    FOR_EACH (comparison, search.comparisons)
        is_sure &= poly_is_affine(comparison->poly);
    return is_sure ? SOLUTION_FOUND : SOLUTION_UNSURE;
}
