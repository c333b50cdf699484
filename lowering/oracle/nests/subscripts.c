/* Recovers an array's dimensions from the byte offsets of its accesses, since isl cannot multiply `i` by `n`.
 *
 * Each offset is written as `quotient * stride + rest`. If all the rests together span less than the stride, two
 * offsets are equal exactly when their quotients and their rests are. The quotient is then one subscript, and the rests
 * are divided in the same way. The span is tested at run time where it depends on the sizes. */
#include "lowering/oracle/algebra/range.h"
#include "lowering/oracle/algebra/sign.h"
#include "lowering/oracle/iteration.h"
#include "lowering/oracle/nests/nest.h"

#include <stdlib.h>

/* A smaller constant stride, as in `a[2 * i + j]`, seldom starts a row. */
enum { SHORTEST_ROW = 16, DECLARED_RANK = 100 };

struct reference {
    struct affine_statement *statement;
    const struct access *access;
    poly_list subscripts;
    struct poly rest;
};
typedef LIST(struct reference) reference_list;

struct candidate {
    struct poly stride;
    int rank; /* candidates of higher rank are tried first */
};
typedef LIST(struct candidate) candidate_list;

static int by_promise(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->rank != b->rank || poly_degree(a->stride) != poly_degree(b->stride))
        return a->rank != b->rank ? b->rank - a->rank : poly_degree(b->stride) - poly_degree(a->stride);
    int64_t first = a->stride.items[0].coefficient, second = b->stride.items[0].coefficient;
    return (first < second) - (first > second);
}

static void add_candidate(struct algebra *algebra, candidate_list *list, struct poly stride, int rank, int64_t size)
{
    if (!stride.count || poly_varies(stride) || poly_traits(stride).is_hidden)
        return;
    stride = poly_scale(algebra, stride, stride.items[0].coefficient < 0 ? -1 : 1);
    if (!poly_degree(stride) && poly_constant_term(stride) < (rank == DECLARED_RANK ? 2 : SHORTEST_ROW) * size)
        return;
    FOR_EACH (known, *list)
        if (poly_equal(known.stride, stride) && known.rank >= rank)
            return;
    LIST_PUSH(algebra->arena, *list, (struct candidate){stride, rank});
}

/* Lists the strides that may be the size of a row, best first. The sizes of declared rows come first. Then come the
 * strides of the accesses that use the most loops, since an access such as `a[k * n + k]` mixes two dimensions in one
 * stride. */
static candidate_list candidates_for(struct affine_nest *nest, reference_list references, int64_t size)
{
    struct algebra *algebra = &nest->algebra;
    candidate_list list = {0};
    FOR_EACH (reference, references) {
        for (const struct container *row = reference.access->address.container; row; row = row->outer)
            add_candidate(algebra, &list, row->size, DECLARED_RANK, size);
        int loops = __builtin_popcountll(poly_traits(reference.rest).loops);
        FOR_EACH (loop, reference.statement->loops)
            add_candidate(algebra, &list, poly_coefficient(algebra, reference.rest, loop->iterator), loops, size);
    }
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, by_promise);
    return list;
}

static struct poly nearest_quotient(struct algebra *algebra, struct poly poly, struct poly stride)
{
    struct poly quotient = {0}, rest;
    int64_t size = 0;
    if (!poly_is_constant(stride, &size))
        return poly_divide(algebra, poly, stride, &rest);
    FOR_EACH (term, poly) {
        struct term part = term;
        part.coefficient = floor_divide(term.coefficient + size / 2, size);
        if (part.coefficient)
            quotient = poly_add(algebra, quotient, poly_of_term(algebra, part));
    }
    return quotient;
}

static const struct container *row_of_size(const struct access *access, struct poly stride)
{
    const struct container *row = access->address.container;
    while (row && !poly_equal(row->size, stride))
        row = row->outer;
    return row;
}

/* Takes the next subscript from the reference, and finds the range of what is left. */
static bool divide(struct algebra *algebra, struct reference *reference, struct poly stride, piece_list *pieces)
{
    const struct access *access = reference->access;
    const struct container *row = row_of_size(access, stride);
    struct poly within = row ? poly_subtract(algebra, access->address.offset, row->offset) : (struct poly){0};
    struct poly quotient = nearest_quotient(algebra, poly_subtract(algebra, reference->rest, within), stride);
    struct poly rest = poly_subtract(algebra, reference->rest, poly_multiply(algebra, quotient, stride));
    if (!poly_is_affine(quotient) || !range_find(algebra, rest, access->context->domain, RANGE_ENCLOSING, pieces))
        return false;
    /* A subscript that counts back from the end of a row leaves a whole stride in the quotient. */
    bool is_negative = !row && pieces->count;
    FOR_EACH (piece, *pieces)
        is_negative &= sign_is_negative(algebra, piece.high, piece.conditions);
    if (is_negative) {
        quotient = poly_offset(algebra, quotient, -1);
        rest = poly_add(algebra, rest, stride);
    }
    poly_list subscripts = {0};
    LIST_PUSH_ALL(algebra->arena, subscripts, reference->subscripts);
    LIST_PUSH(algebra->arena, subscripts, quotient);
    reference->subscripts = subscripts;
    reference->rest = rest;
    return !is_negative || range_find(algebra, rest, access->context->domain, RANGE_ENCLOSING, pieces);
}

/* Keeps only the greatest of polynomials that differ by a constant. */
static void add_extreme(struct algebra *algebra, poly_list *extremes, struct poly poly)
{
    int64_t excess = 0;
    FOR_EACH (known, *extremes) {
        if (poly_constant_sum(poly, -1, known, &excess)) {
            extremes->items[known_at] = excess > 0 ? poly : known;
            return;
        }
    }
    LIST_PUSH(algebra->arena, *extremes, poly);
}

/* Splits a dimension with this stride off every reference. Fails, and changes nothing, unless the rests can fit within
 * the stride and some new subscript is not a constant. */
static bool take_dimension(struct affine_nest *nest, reference_list *references, struct poly stride, int64_t size)
{
    struct algebra *algebra = &nest->algebra;
    reference_list divided = {0};
    poly_list highs = {0}, depths = {0}; /* `depths` holds the lower bounds, negated */
    bool is_useful = false;
    FOR_EACH (reference, *references) {
        piece_list pieces;
        if (!divide(algebra, &reference, stride, &pieces))
            return false;
        is_useful |= poly_degree(reference.subscripts.items[reference.subscripts.count - 1]) > 0;
        FOR_EACH (piece, pieces) {
            add_extreme(algebra, &highs, piece.high);
            add_extreme(algebra, &depths, poly_scale(algebra, piece.low, -1));
        }
        LIST_PUSH(algebra->arena, divided, reference);
    }
    const struct formula *fits = &formula_true;
    FOR_EACH (high, highs)
        FOR_EACH (depth, depths)
            fits = formula_and(algebra, fits, formula_ordered(algebra, poly_add(algebra, high, depth), size, stride));
    if (!is_useful || fits == &formula_false || fits->traits.is_hidden)
        return false;
    nest->condition = formula_and(algebra, nest->condition, fits);
    *references = divided;
    return true;
}

static bool add_relation(struct affine_nest *nest, struct reference reference, int64_t size)
{
    struct affine_statement *statement = reference.statement;
    if (poly_content(reference.rest) % size || poly_constant_term(reference.rest) % size)
        return false;
    isl_pw_aff_list *subscripts = isl_pw_aff_list_alloc(nest->objects.context, 0);
    LIST_PUSH(nest->algebra.arena, reference.subscripts, poly_shrink(&nest->algebra, reference.rest, size));
    FOR_EACH (subscript, reference.subscripts)
        subscripts = isl_pw_aff_list_add(subscripts, affine_value(nest, statement, subscript));
    const struct access *access = reference.access;
    if (access->is_write && !statement->stored.count)
        statement->stored = reference.subscripts;
    isl_union_map *element = HOLD(nest, affine_element(nest, statement, access->address.base, subscripts));
    isl_union_map **relation = access->is_write ? &statement->writes : &statement->reads;
    *relation = HOLD(nest, isl_union_map_union(COPY(*relation), COPY(element)));
    bool is_input = true;
    FOR_EACH (other, statement->accesses)
        is_input &= !other->is_write || !oracle_same_place(access, other);
    if (is_input)
        statement->inputs = HOLD(nest, isl_union_map_union(COPY(statement->inputs), COPY(element)));
    return element;
}

bool affine_add_array(struct affine_nest *nest, const struct base *base)
{
    reference_list references = {0};
    int64_t size = 0, own_size = 0;
    FOR_EACH (statement, nest->statements) {
        FOR_EACH (access, statement->accesses) {
            if (access->address.base != base)
                continue;
            if (!poly_is_constant(access->size, &own_size) || own_size < 1 || (size && own_size != size))
                return false;
            size = own_size;
            LIST_PUSH(nest->algebra.arena, references,
                      (struct reference){statement, access, .rest = access->address.offset});
        }
    }
    bool has_more = references.count;
    for (int dimension = 0; has_more && dimension < MOST_NEST_DEPTH; dimension++) {
        has_more = false;
        FOR_EACH_OF (candidate, candidates_for(nest, references, size))
            has_more = has_more || take_dimension(nest, &references, candidate.stride, size);
    }
    FOR_EACH (reference, references)
        if (!add_relation(nest, reference, size))
            return false;
    return true;
}
