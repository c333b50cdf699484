/* Decides whether each iteration of a loop writes the parts of an array before it reads them, so that the array can be
 * made private.
 *
 * An earlier write covers a read if some iteration of the write's own loops, those that do not also enclose the read,
 * stores to the same address. That iteration is guessed by dividing the distance between the two addresses by the
 * loops' strides, and isl checks that the iteration really runs. */
#include "lowering/oracle/analysis.h"
#include "lowering/oracle/dependence.h"
#include "lowering/oracle/model/model.h"

#include <stdlib.h>

/* Of the iterators in `offset` that are not in `shared`, the one with the largest constant stride; or null. */
static struct symbol *outermost_own(struct algebra *algebra, struct poly offset, symbol_list shared, int64_t *stride)
{
    symbol_list symbols = {0};
    struct symbol *found = NULL;
    int64_t each;
    poly_add_symbols(algebra, offset, &symbols);
    FOR_EACH (symbol, symbols) {
        if (symbol->kind == SYMBOL_ITERATOR && !LIST_HAS(shared, symbol) &&
            poly_is_constant(poly_coefficient(algebra, offset, symbol), &each) &&
            (!found || llabs(each) > llabs(*stride))) {
            found = symbol;
            *stride = each;
        }
    }
    return found;
}

struct replacement {
    const struct symbol *symbol;
    struct poly value;
};

static struct poly replace(struct algebra *algebra, struct symbol *symbol, void *context)
{
    const struct replacement *replacement = context;
    return symbol == replacement->symbol ? replacement->value : symbol_rebuild(algebra, symbol, replace, context);
}

static bool covers(struct solver *solver, struct algebra *algebra, const struct access *write,
                   const struct access *read)
{
    if (!write->is_write || !write->context->is_exact || !poly_equal(write->size, read->size))
        return false;
    symbol_list shared = {0};
    formula_add_symbols(algebra, read->context->domain, &shared);
    poly_add_symbols(algebra, read->address.offset, &shared);
    const struct formula *happens = write->context->domain;
    struct poly distance = poly_subtract(algebra, write->address.offset, read->address.offset), rest;
    int64_t stride = 0;
    for (struct symbol *own; (own = outermost_own(algebra, distance, shared, &stride));) {
        struct poly others = poly_scale(algebra, poly_substitute(algebra, distance, own, (struct poly){0}), -1);
        struct poly value = poly_divide(algebra, others, poly_constant(algebra, stride), &rest);
        distance = poly_scale(algebra, rest, -1);
        happens = formula_map(algebra, happens, replace, &(struct replacement){own, value});
        LIST_PUSH(algebra->arena, shared, own);
    }
    const struct formula *uncovered = formula_and(algebra, read->context->domain, formula_not(algebra, happens));
    return !distance.count && solver_solve(solver, algebra, uncovered) == SOLUTION_NONE;
}

bool dependence_writes_first(struct analysis *analysis, const struct stmt *loop, const struct variable *variable)
{
    struct algebra algebra = {.arena = arena_create()};
    variable_list privates = {(struct variable **)&variable, 1};
    struct model model = model_build(
        &algebra,
        &(struct model_request){.results = analysis->arena, .scope = loop, .focus = loop, .privates = privates});
    bool is_covered = !model.obstacles[0];
    FOR_EACH (read, model.accesses) {
        const struct base *base = read->address.base;
        if (!is_covered || read->is_write || base->kind != BASE_OBJECT || base->variable != variable)
            continue;
        is_covered = false;
        for (size_t i = 0; i < read_at && !is_covered; i++)
            is_covered = model.accesses.items[i]->address.base == base &&
                         covers(analysis->solver, &algebra, model.accesses.items[i], read);
    }
    is_covered &= !algebra.is_exhausted;
    arena_destroy(algebra.arena);
    return is_covered;
}
