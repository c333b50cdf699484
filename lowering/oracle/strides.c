/* Classifies a loop's accesses by stride. The oracle's model gives each address as a polynomial, and the stride is the
 * coefficient of the loop's iterator in that polynomial. The model also shows whether inner trip counts vary. */
#include "lowering/oracle/strides.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/cost.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/library.h"
#include "lowering/hardware.h"
#include "lowering/oracle/model/model.h"
#include <stdlib.h>

/* Whether the address changes other than linearly with the iterator. */
static bool is_irregular(struct algebra *algebra, const struct access *access, const struct symbol *iterator)
{
    symbol_list symbols = {0};
    poly_add_symbols(algebra, access->address.offset, &symbols);
    FOR_EACH (symbol, symbols)
        if (symbol != iterator && symbol->traits.variation == VARIATION_MOVING)
            return true;
    return access->address.base->variation == VARIATION_MOVING;
}

/* A clamped or periodic subscript is a choice between two values. This replaces it by the value that applies away from
 * the array's edges. */
static struct poly away_from_edges(struct algebra *algebra, struct poly offset)
{
    symbol_list symbols = {0};
    poly_add_symbols(algebra, offset, &symbols);
    FOR_EACH (symbol, symbols) {
        if (symbol->kind != SYMBOL_SELECT || symbol->traits.is_uncertain)
            continue;
        struct poly usual = poly_traits(symbol->left).variation == VARIATION_MOVING ? symbol->left : symbol->right;
        offset = poly_substitute(algebra, offset, symbol, away_from_edges(algebra, usual));
    }
    return offset;
}

/* Counts the access in `strides`. Returns the coefficient of the loop's iterator in its address. */
static struct poly classify_stride(struct algebra *algebra, const struct counted_loop *loop, struct access *access,
                                   struct strides *strides)
{
    access->address.offset = away_from_edges(algebra, access->address.offset);
    struct poly stride = poly_coefficient(algebra, access->address.offset, loop->iterator);
    int64_t bytes;
    if (is_irregular(algebra, access, loop->iterator) || poly_mentions(stride, loop->iterator)) {
        strides->irregular++;
    } else if (!stride.count) {
        strides->invariant++;
    } else if (poly_is_constant(loop->step, NULL) && !loop->skips && poly_is_constant(stride, &bytes) &&
               llabs(bytes) == poly_constant_term(access->size)) {
        strides->unit++;
    } else {
        strides->strided++;
    }
    return stride;
}

static unsigned count_crowded_rows(struct algebra *algebra, const struct model *model)
{
    access_list rows = {0};
    FOR_EACH (access, model->accesses) {
        int64_t bytes = 0, distance = 0;
        bool is_new =
            poly_is_constant(poly_coefficient(algebra, access->address.offset, model->focus.iterator), &bytes) &&
            bytes && bytes % CACHE_WAY_BYTES == 0;
        FOR_EACH (known, rows)
            is_new &= known->address.base != access->address.base ||
                      !poly_constant_sum(known->address.offset, -1, access->address.offset, &distance) ||
                      llabs(distance) >= CACHE_WAY_BYTES / 2;
        if (is_new)
            LIST_PUSH(algebra->arena, rows, access);
    }
    return (unsigned)rows.count;
}

struct strides cost_strides(struct arena *arena, const struct stmt *loop)
{
    struct algebra algebra = {.arena = arena_create()};
    struct model model = model_build(
        &algebra, &(struct model_request){.results = arena, .scope = loop, .focus = loop, .assumes_no_wrapping = true});
    struct strides strides = {0};
    FOR_EACH (access, model.accesses)
        if (!algebra.is_exhausted && cost_is_in_memory(access->lvalue))
            classify_stride(&algebra, &model.focus, access, &strides);
    if (strides.strided)
        strides.crowded = count_crowded_rows(&algebra, &model);
    arena_destroy(algebra.arena);
    return strides;
}

struct layout_fit cost_layout_fit(struct arena *arena, const struct stmt *loop, int64_t least_bytes)
{
    struct algebra algebra = {.arena = arena_create()};
    struct model model = model_build(
        &algebra, &(struct model_request){.results = arena, .scope = loop, .focus = loop, .assumes_no_wrapping = true});
    struct layout_fit fit = {0};
    int64_t step = 0, bytes;
    bool steps_by_one =
        model.focus.iterator && poly_is_constant(model.focus.step, &step) && llabs(step) == 1 && !model.focus.skips;
    FOR_EACH (access, model.accesses) {
        if (algebra.is_exhausted || !steps_by_one || !cost_is_in_memory(access->lvalue))
            continue;
        struct strides kind = {0};
        struct poly stride = classify_stride(&algebra, &model.focus, access, &kind);
        if (kind.unit)
            LIST_PUSH(arena, fit.contiguous, (struct expr *)access->lvalue);
        else if (kind.strided && (!poly_is_constant(stride, &bytes) || llabs(bytes) >= least_bytes))
            LIST_PUSH(arena, fit.distant, (struct expr *)access->lvalue);
    }
    arena_destroy(algebra.arena);
    return fit;
}

static bool find_loop(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt_is_loop(stmt);
    return true;
}

static bool find_call(struct expr *expr, void *found)
{
    const char *math_name = library_math_name(expr_callee(expr));
    *(bool *)found |= expr->kind == EXPR_CALL &&
                      (math_name ? !cost_is_one_instruction(math_name) : !library_is_pure(expr_callee(expr)));
    return true;
}

static bool find_heavy_branch(struct stmt *stmt, void *found)
{
    if (stmt->kind != STMT_IF && stmt->kind != STMT_SWITCH)
        return true;
    walk_stmt(stmt->body, &(struct visitor){find_loop, find_call, found});
    walk_stmt(stmt->otherwise, &(struct visitor){find_loop, find_call, found});
    return false;
}

bool cost_is_uneven(struct arena *arena, const struct stmt *loop)
{
    bool is_uneven = false, may_hold_loop = false;
    walk_stmt(loop->body, &(struct visitor){.stmt = find_heavy_branch, .context = &is_uneven});
    walk_stmt(loop->body, &(struct visitor){find_loop, find_call, &may_hold_loop});
    if (is_uneven || !may_hold_loop)
        return is_uneven;
    if (find_jump_out(loop->body, JUMP_CONTINUE))
        return true;
    struct algebra algebra = {.arena = arena_create()};
    struct model_request request = {.results = arena, .scope = loop, .focus = loop, .assumes_no_wrapping = true};
    is_uneven = model_build(&algebra, &request).has_uneven_loop;
    arena_destroy(algebra.arena);
    return is_uneven;
}
