/* Implements offsets.h. Each question builds its own model, and none needs the solver. */
#include "lowering/oracle/offsets.h"

#include "frontend/tree/build.h"
#include "lowering/oracle/algebra/range.h"
#include "lowering/oracle/algebra/sign.h"
#include "lowering/oracle/iteration.h"

const struct expr *oracle_overwritten_load(struct arena *arena, const struct expr *value, const struct stmt *code)
{
    struct algebra algebra = {.arena = arena_create()};
    struct stmt *parts[] = {build_evaluate(algebra.arena, (struct expr *)value), (struct stmt *)code};
    struct stmt both = {.kind = STMT_BLOCK, .children = {parts, 2}};
    struct model model =
        model_build(&algebra, &(struct model_request){arena, &both, &both, .parts = {parts[0]}, .is_iteration = true});
    const struct expr *found = NULL;
    FOR_EACH (load, model.accesses)
        for (size_t i = load_at; load->part == 1 && !load->is_scalar && !found && i < model.accesses.count; i++)
            if (model.accesses.items[i]->is_write && oracle_same_place(load, model.accesses.items[i]))
                found = load->lvalue;
    arena_destroy(algebra.arena);
    return found;
}

static bool goes_forward(struct algebra *algebra, const struct access *access)
{
    piece_list pieces;
    if (access->address.base->kind != BASE_POINTER || !access->context->is_exact || access->context->has_condition ||
        !range_find(algebra, access->address.offset, access->context->domain, RANGE_EXACT, &pieces))
        return false;
    FOR_EACH (piece, pieces)
        if (!piece.is_exact || !sign_is_nonnegative(algebra, piece.high, piece.conditions))
            return false;
    return pieces.count && !algebra->is_exhausted;
}

static bool is_before(struct algebra *algebra, const struct access *access)
{
    piece_list pieces;
    if (!range_find(algebra, access->address.offset, access->context->domain, RANGE_ENCLOSING, &pieces))
        return false;
    FOR_EACH (piece, pieces)
        if (!sign_is_negative(algebra, piece.high, piece.conditions))
            return false;
    return pieces.count && !algebra->is_exhausted;
}

struct directions oracle_directions(struct arena *arena, const struct stmt *code)
{
    struct algebra algebra = {.arena = arena_create()};
    struct model model = model_build(&algebra, &(struct model_request){arena, code, .assumes_no_wrapping = true});
    struct directions found = {0};
    variable_list others = {0};
    FOR_EACH (access, model.accesses) {
        const struct base *base = access->address.base;
        size_t negative = 0;
        FOR_EACH (term, access->address.offset)
            negative += term.coefficient < 0;
        bool is_proven = negative && is_before(&algebra, access);
        /* An offset that only subtracts seems negative, whatever the signs of its variables. */
        if (is_proven || (negative && negative == access->address.offset.count))
            LIST_PUSH(arena, found.backward, (struct expr *)(access->call ? access->call : access->lvalue));
        if (base->kind == BASE_POINTER && (!is_proven || base->escapes))
            LIST_ADD(arena, others, base->variable);
        if (!LIST_HAS(found.forward, base->variable) && goes_forward(&algebra, access))
            LIST_ADD(arena, found.forward, base->variable);
    }
    FOR_EACH (access, model.accesses)
        if (access->address.base->kind == BASE_POINTER && !LIST_HAS(others, access->address.base->variable) &&
            !model.follows_unknown_pointer && !algebra.is_exhausted)
            LIST_ADD(arena, found.only_backward, access->address.base->variable);
    arena_destroy(algebra.arena);
    return found;
}
