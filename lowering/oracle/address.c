/* Implements address.h. New addresses are made by editing copies of the user's own lvalues, so that they keep their
 * types and stay readable. */
#include "lowering/oracle/address.h"

#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/contents.h"
#include "lowering/oracle/algebra/express.h"

#include <stdlib.h>

enum { MOST_STEPS = 32, MOST_NODES = 256 };

struct path path_of(const struct access *access)
{
    struct path path = {access->address.base, 1, {access->address.offset}};
    for (; path.root->is_steady && path.depth < MOST_LEVELS; path.root = path.root->holder.base)
        path.offsets[path.depth++] = path.root->holder.offset;
    return path;
}

bool path_stride(struct iteration *iteration, struct poly offset, const struct symbol *symbol, struct poly *stride)
{
    struct algebra *algebra = &iteration->algebra;
    *stride = poly_coefficient(algebra, offset, symbol);
    struct poly rest = poly_substitute(algebra, offset, (struct symbol *)symbol, (struct poly){0});
    return !((poly_traits(*stride).loops | poly_traits(rest).loops) & symbol->traits.loops) && !algebra->is_exhausted;
}

bool path_take_steps(struct iteration *iteration, struct poly *distance, struct poly stride, int64_t *steps)
{
    struct algebra *algebra = &iteration->algebra;
    int64_t size = 0, whole = 0;
    struct poly remainder;
    if (poly_is_constant(stride, &size) && size && poly_is_constant(*distance, &whole))
        *steps = floor_divide(whole + llabs(size) / 2, llabs(size)) * (size > 0 ? 1 : -1);
    else if (!poly_is_constant(poly_divide(algebra, *distance, stride, &remainder), steps))
        return false;
    *distance = poly_subtract(algebra, *distance, poly_scale(algebra, stride, *steps));
    return llabs(*steps) <= MOST_STEPS && !algebra->is_exhausted;
}

bool oracle_is_consecutive(struct iteration *iteration, const struct access *access, const struct symbol *symbol)
{
    struct poly stride;
    return symbol && !(access->address.base->loops & symbol->traits.loops) &&
           path_stride(iteration, access->address.offset, symbol, &stride) && poly_equal(stride, access->size);
}

/* ---- As C ---- */

struct speller {
    struct iteration *iteration;
    const struct effects *effects; /* of the statement */
    int nodes;
    bool failed;
};

static bool has_inner_extent(const struct speller *speller, const struct type *type)
{
    for (; type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER; type = type->target)
        if (type->kind == TYPE_ARRAY && type->extent &&
            variables_meet(effects_of_expr(speller->iteration->algebra.arena, type->extent).used,
                           speller->effects->declared))
            return true;
    return false;
}

static struct expr *spell(struct speller *speller, const struct expr *expr, bool is_place);

static struct expr *spell_variable(struct speller *speller, struct expr *name)
{
    struct iteration *iteration = speller->iteration;
    struct variable *variable = name->variable;
    bool is_declared = LIST_HAS(speller->effects->declared, variable);
    bool changes = type_is_scalar(variable->type) && LIST_HAS(speller->effects->written, variable);
    const struct stmt *declaration = map_find(iteration->declarations, (const void *)&variable, sizeof(void *));
    if (!is_declared || declaration->kind == STMT_FOR) {
        speller->failed |= changes && !is_declared;
        return name;
    }
    if (changes || !type_is_scalar(variable->type) || !declaration->value ||
        declaration->value->kind == EXPR_INITIALIZER) {
        speller->failed = true;
        return name;
    }
    struct expr *value = spell(speller, declaration->value, false);
    return build_cast(iteration->results, type_unqualified(iteration->results, variable->type), value);
}

static struct expr *spell(struct speller *speller, const struct expr *expr, bool is_place)
{
    struct arena *arena = speller->iteration->results;
    const struct access *load = is_place ? NULL : oracle_access(speller->iteration, expr);
    struct expr *copy = arena_copy(arena, expr, sizeof *expr);
    speller->failed |= ++speller->nodes > MOST_NODES || (load && !load->is_stable) || expr_is_assignment(expr) ||
                       expr->kind >= EXPR_INITIALIZER || has_inner_extent(speller, expr->type);
    if (expr->kind == EXPR_CALL) {
        struct effects effects = effects_of_expr(speller->iteration->algebra.arena, expr);
        speller->failed |= !effects_call_only_pure(&effects) && (effects.reads_memory || effects.writes_memory);
    }
    if (speller->failed)
        return copy;
    if (expr->kind == EXPR_VARIABLE)
        return spell_variable(speller, copy);
    copy->operands = (expr_list){0};
    FOR_EACH (operand, expr->operands)
        LIST_PUSH(arena, copy->operands, spell(speller, operand, false));
    return copy;
}

/* Maps each variable to its declaration. The index of a counted loop, which nothing else changes, maps to the loop. */
static bool note_declaration(struct stmt *stmt, void *context)
{
    struct iteration *iteration = context;
    struct arena *arena = iteration->algebra.arena;
    const struct stmt *declaration =
        stmt->kind == STMT_FOR && stmt->children.count == 1 ? stmt->children.items[0] : stmt;
    const void *key = (const void *)&declaration->variable;
    if (declaration->kind == STMT_DECLARE && !map_find(iteration->declarations, key, sizeof(void *)) &&
        (declaration == stmt || oracle_visit(iteration, stmt)->counted.comparison != OPERATOR_NONE))
        map_put(arena, &iteration->declarations, key, sizeof(void *), stmt);
    return true;
}

static struct expr *spell_in(struct iteration *iteration, const struct expr *expr, const struct stmt *stmt,
                             bool is_place)
{
    struct stmt *body = iteration->request.body;
    if (!iteration->declarations)
        walk_stmt(body, &(struct visitor){.stmt = note_declaration, .context = iteration});
    struct effects effects = stmt == body ? iteration->effects : effects_of_stmt(iteration->algebra.arena, stmt);
    struct speller speller = {iteration, .effects = &effects};
    struct expr *result = spell(&speller, expr, is_place);
    return speller.failed ? NULL : result;
}

struct expr *oracle_spell(struct iteration *iteration, const struct expr *lvalue, const struct stmt *stmt)
{
    return spell_in(iteration, lvalue, stmt, true);
}

struct expr *oracle_spell_value(struct iteration *iteration, const struct expr *value)
{
    return spell_in(iteration, value, iteration->request.body, false);
}

bool access_is_replaceable(struct arena *arena, const struct access *access)
{
    return !access->call && !access->is_atomic && expr_is_pure(arena, access->lvalue);
}

bool place_is_fragile(struct arena *arena, struct expr *element)
{
    struct stmt *evaluation = build_evaluate(arena, element);
    return find_accesses(arena, evaluation).count > 1 || code_may_trap(evaluation);
}

static struct expr *express_symbol(struct iteration *iteration, struct symbol *symbol)
{
    struct arena *arena = iteration->results;
    struct expr *value = !symbol->traits.is_hidden ? express_poly(arena, poly_of_symbol(&iteration->algebra, symbol))
                         : symbol->value           ? oracle_spell_value(iteration, symbol->value)
                                                   : NULL;
    FOR_EACH_OF (variable, effects_of_expr(arena, value).used)
        if (type_is_scalar(variable->type) && LIST_HAS(iteration->changed, variable))
            return NULL;
    return value;
}

struct expr *oracle_express(struct iteration *iteration, struct poly poly)
{
    struct arena *arena = iteration->results;
    struct expr *sum = build_integer(arena, &type_long, 0);
    FOR_EACH (term, poly) {
        struct expr *product = build_integer(arena, &type_long, term.coefficient);
        for (int i = 0; i < term.degree; i++) {
            struct expr *factor = express_symbol(iteration, term.factors[i]);
            if (!factor)
                return NULL;
            product = build_binary(arena, OPERATOR_MULTIPLY, product, build_cast(arena, &type_long, factor));
        }
        sum = build_binary(arena, OPERATOR_ADD, sum, product);
    }
    return sum;
}

static bool is_subscript(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE;
}

static bool has_arithmetic(const struct expr *pointer)
{
    return pointer->operands.count && (pointer->operands.count > 1 || has_arithmetic(pointer->operands.items[0]));
}

/* Adds `steps * length` to the subscript. If the subscript is signed and is the whole offset from the pointer, its type
 * can hold the offset of every element. The sum then keeps that type, which a GPU computes faster than a long. */
static void add_to_subscript(struct arena *arena, struct expr *part, const struct expr *steps, struct expr *length)
{
    struct expr *pointer = part->operands.items[0];
    struct expr *old = part->kind == EXPR_INDEX ? part->operands.items[1] : build_integer(arena, &type_long, 0);
    bool is_whole = !has_arithmetic(pointer) && old->type->is_signed && old->type->size >= type_int.size;
    const struct type *type = is_whole ? old->type : &type_long;
    struct expr *distance = build_binary(arena, OPERATOR_MULTIPLY, build_cast(arena, type, clone_expr(arena, steps)),
                                         build_cast(arena, type, length));
    *part = *build_index(arena, pointer, build_binary(arena, OPERATOR_ADD, build_cast(arena, type, old), distance));
}

/* Whether the pointer points into an array member of a struct, and the stride is large enough to leave that member, for
 * example to reach the next struct. */
static bool leaves_member(const struct expr *pointer, struct poly stride)
{
    const struct member *member = pointer->kind == EXPR_DECAY ? lvalue_member(pointer->operands.items[0]) : NULL;
    int64_t bytes = 0;
    return member && member->type->size && poly_is_constant(stride, &bytes) &&
           (uint64_t)llabs(bytes) >= member->type->size;
}

bool oracle_move(struct iteration *iteration, struct expr *element, int level, struct poly stride,
                 const struct expr *steps)
{
    struct arena *arena = iteration->results;
    struct algebra *algebra = &iteration->algebra;
    for (struct expr *part = element; level >= 0 && part->operands.count; part = part->operands.items[0]) {
        struct expr *inner = part->operands.items[0];
        struct poly rest, size = poly_constant(algebra, (int64_t)part->type->size);
        if (!level && is_subscript(part) && size.count && !leaves_member(inner, stride)) {
            struct expr *length = oracle_express(iteration, poly_divide(algebra, stride, size, &rest));
            if (length && !rest.count) {
                add_to_subscript(arena, part, steps, length);
                return !algebra->is_exhausted;
            }
        }
        if (part->kind == EXPR_CONDITIONAL || part->kind == EXPR_CALL || part->op == OPERATOR_COMMA ||
            (type_is_arithmetic(inner->type) && part->kind != EXPR_ADDRESS))
            return false;
        /* Here a pointer is loaded. */
        level -= inner->type->kind == TYPE_POINTER && part->kind != EXPR_ADDRESS &&
                 (is_subscript(inner) || inner->kind == EXPR_MEMBER);
    }
    return false;
}
