/* Alias analysis. It first applies C's rules: distinct objects, `restrict`, and types. For bases that may still
 * overlap, it builds a run-time test that compares the byte ranges that the loop accesses through each. */
#include "lowering/oracle/aliasing/aliasing.h"

#include "frontend/tree/query.h"
#include "lowering/analysis/effects.h"
#include "lowering/oracle/aliasing/extents.h"

enum { MOST_COMPARISONS = 512 };

struct group {
    struct base *base;
    reach_list reaches;
};

struct comparer {
    const struct conflict_test *test;
    struct algebra *algebra;
    const struct model *model;
    const struct origins *origins;
    bool ignore_atomics;
    access_pair_list *row_pairs;
    struct aliasing result;
};

/* ---- What the language keeps apart ---- */

bool aliasing_are_rows(const struct base *a, const struct base *b)
{
    if (a->kind != BASE_LOADED || b->kind != BASE_LOADED || (a->pointer && b->pointer))
        return false;
    a = a->holder.base;
    b = b->holder.base;
    return !a->is_local && !a->is_private && ((a == b && a->variation == VARIATION_FIXED) || aliasing_are_rows(a, b));
}

static bool can_reach_object(const struct comparer *comparer, const struct base *pointer, const struct base *object)
{
    if (object->is_constant || pointer->is_restrict)
        return false;
    bool is_handed_out = pointer->kind != BASE_POINTER && (object->is_copied || object->escapes);
    if (object->is_new)
        return is_handed_out;
    if (pointer->kind == BASE_POINTER && !variable_is_static(object->variable) &&
        origins_is_argument(comparer->origins, pointer->variable))
        return false;
    return is_handed_out || origins_expose(comparer->origins, object->variable);
}

/* Whether `restrict` on `restricted` shows that `other` points to different memory. */
static bool excludes(const struct comparer *comparer, const struct base *restricted, const struct base *other)
{
    /* Two structs may be the same one, and then their members are the same restricted pointer. */
    if (!restricted->is_restrict || !restricted->variable || !other->variable ||
        (restricted->kind == BASE_LOADED && other->kind == BASE_LOADED &&
         poly_equal(restricted->holder.offset, other->holder.offset)))
        return false;
    struct arena *arena = comparer->algebra->arena;
    /* A member or a global existed before the call, so any pointer may already be based on it. */
    if (!other->is_restrict && (restricted->kind == BASE_LOADED || variable_is_static(restricted->variable) ||
                                origins_may_receive(arena, comparer->origins, other->variable, restricted->variable,
                                                    comparer->model->focus_end)))
        return false;
    if (restricted->kind == BASE_LOADED && other->kind == BASE_LOADED)
        return poly_is_constant(restricted->holder.offset, NULL) && poly_is_constant(other->holder.offset, NULL);
    return other->variable == restricted->variable ||
           !origins_may_derive(arena, comparer->origins, other->variable, restricted->variable);
}

static bool bases_may_overlap(const struct comparer *comparer, const struct base *a, const struct base *b)
{
    if ((a->is_private && a->kind != BASE_OBJECT) || (b->is_private && b->kind != BASE_OBJECT))
        return false;
    if (a->kind == BASE_OBJECT || b->kind == BASE_OBJECT)
        return a->kind != b->kind &&
               can_reach_object(comparer, a->kind == BASE_OBJECT ? b : a, a->kind == BASE_OBJECT ? a : b);
    if (a->kind == BASE_POINTER && b->kind == BASE_POINTER && a->variable != b->variable &&
        LIST_HAS(comparer->test->apart, a->variable) && LIST_HAS(comparer->test->apart, b->variable))
        return false;
    /* Rows of one table are compared by the dependence test, not here. */
    if (aliasing_are_rows(a, b))
        return false;
    bool a_excludes = excludes(comparer, a, b), b_excludes = excludes(comparer, b, a);
    return a->is_restrict && b->is_restrict ? !(a_excludes && b_excludes) : !a_excludes && !b_excludes;
}

bool aliasing_may_overlap(struct algebra *algebra, const struct model *model, const struct origins *origins,
                          const struct base *a, const struct base *b)
{
    return bases_may_overlap(&(struct comparer){&(struct conflict_test){0}, algebra, model, .origins = origins}, a, b);
}

static const struct variable *object_behind(const struct variable *origin)
{
    return origin->type->kind == TYPE_POINTER ? origin->points_to : origin;
}

static bool is_restricted_parameter(const struct variable *origin)
{
    return origin->type->is_restrict && origin->storage == STORAGE_PARAMETER && !origin->points_to;
}

bool aliasing_origins_are_apart(const struct variable *a, const struct variable *b)
{
    if (!a || !b || a == b)
        return false;
    if (object_behind(a) && object_behind(b))
        return object_behind(a) != object_behind(b);
    return is_restricted_parameter(a) && is_restricted_parameter(b);
}

/* Programs do access an array of numbers through another type. They are trusted not to do so with a pointer, a member
 * or a scalar variable. */
static bool has_certain_type(const struct expr *lvalue)
{
    return lvalue->type->kind == TYPE_POINTER || lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_VARIABLE;
}

bool aliasing_types_are_apart(const struct expr *a, const struct expr *b)
{
    const struct type *type_a = a->type->kind == TYPE_COMPLEX ? a->type->target : a->type;
    const struct type *type_b = b->type->kind == TYPE_COMPLEX ? b->type->target : b->type;
    if (!type_is_scalar(type_a) || !type_is_scalar(type_b) ||
        (type_a->kind == type_b->kind && type_a->size == type_b->size))
        return false;
    if ((type_a->size == 1 && a->kind != EXPR_VARIABLE) || (type_b->size == 1 && b->kind != EXPR_VARIABLE))
        return false;
    return (has_certain_type(a) || has_certain_type(b)) && !lvalue_may_be_punned(a) && !lvalue_may_be_punned(b);
}

/* Whether the access cannot touch the scalar variable. An access whose address changes in every iteration must be to an
 * array, unless it is narrower than the scalar and may be stepping through its bytes. */
static bool misses_scalar(const struct comparer *comparer, const struct access *access, const struct access *scalar)
{
    if (!scalar->is_scalar)
        return false;
    struct poly stride = poly_coefficient(comparer->algebra, access->address.offset, comparer->model->focus.iterator);
    if (stride.count && (access->is_write || poly_is_constant(stride, NULL)) && access->context->is_exact &&
        !access->context->has_condition && access->lvalue->type->size >= scalar->lvalue->type->size)
        return true;
    /* Device code gets a copy of a scalar that it only reads, so no store can change it. */
    return !scalar->is_write && !scalar->lvalue->variable->is_address_taken;
}

static bool may_conflict(const struct comparer *comparer, const struct access *a, const struct access *b)
{
    return (a->is_write || b->is_write) && !(comparer->ignore_atomics && a->is_atomic && b->is_atomic) &&
           !aliasing_types_are_apart(a->lvalue, b->lvalue) && !misses_scalar(comparer, a, b) &&
           !misses_scalar(comparer, b, a);
}

/* ---- Tests at run time ---- */

/* A symbol for the distance in bytes between two bases. Null if a guard cannot name one of them. */
static struct symbol *distance_between(struct algebra *algebra, struct arena *results, const struct base *from,
                                       const struct base *to)
{
    if (from->is_hidden || to->is_hidden)
        return NULL;
    struct symbol *distance = symbol_create(algebra, SYMBOL_DISTANCE, &type_long, (struct traits){0});
    distance->interval = (struct interval){distance->interval.low / 2, distance->interval.high / 2};
    distance->origin = base_start(results, from);
    distance->value = base_start(results, to);
    return distance;
}

static const struct formula *extents_are_apart(struct algebra *algebra, extent_list a, extent_list b,
                                               struct poly distance)
{
    const struct formula *all = &formula_true;
    FOR_EACH (first, a)
        FOR_EACH (second, b)
            all = formula_and(
                algebra, all,
                formula_or(algebra, formula_ordered(algebra, first.end, 0, poly_add(algebra, distance, second.start)),
                           formula_ordered(algebra, poly_add(algebra, distance, second.end), 0, first.start)));
    return all;
}

/* The condition that the pointer lies outside the variable. A pointer can reach a variable only if it points into it
 * or, for an array, just past its end. */
static const struct formula *starts_outside(struct algebra *algebra, const struct base *object, struct poly from_object)
{
    const struct type *type = object->variable->type;
    if (!type->size)
        return &formula_false;
    return formula_or(
        algebra, formula_ordered(algebra, from_object, 1, (struct poly){0}),
        formula_ordered(algebra, poly_constant(algebra, (int64_t)type->size), !type_is_scalar(type), from_object));
}

/* The pairs of accesses between two groups that may conflict, and in which the first group's access is a write. */
struct doubts {
    extent_list written, others;
    bool is_measured;
    /* if the two bases have the same address, the accesses are independent when this holds */
    const struct formula *if_same;
    const struct access *write, *other;
};

static struct doubts find_doubts(struct comparer *comparer, const struct group *writer, const struct group *group)
{
    struct algebra *algebra = comparer->algebra;
    struct doubts doubts = {.if_same = &formula_true};
    reach_list writes = {0}, others = {0};
    FOR_EACH (write, writer->reaches) {
        FOR_EACH (other, group->reaches) {
            const struct access *a = write->access, *b = other->access;
            if (!a->is_write || !algebra_spend(algebra, 1) || !may_conflict(comparer, a, b))
                continue;
            if (!doubts.write) {
                doubts.write = a;
                doubts.other = b;
            }
            LIST_ADD(algebra->arena, writes, write);
            LIST_ADD(algebra->arena, others, other);
            bool is_elementwise = doubts.if_same != &formula_false && !a->is_scalar && !b->is_scalar && !a->is_stable &&
                                  !b->is_stable && !writer->base->is_private && !group->base->is_private &&
                                  poly_equal(a->address.offset, b->address.offset) && poly_equal(a->size, b->size);
            doubts.if_same = is_elementwise ? formula_and(algebra, doubts.if_same,
                                                          conflict_between(comparer->test, a, b, false).apart_if)
                                            : &formula_false;
        }
    }
    doubts.is_measured = !writer->base->is_hidden && !group->base->is_hidden &&
                         extents_add(algebra, &doubts.written, writes) && extents_add(algebra, &doubts.others, others);
    return doubts;
}

static const struct formula *guard_for(const struct conflict_test *test, const struct base *a, const struct base *b,
                                       const struct doubts doubts[2])
{
    struct algebra *algebra = test->algebra;
    struct symbol *symbol = distance_between(algebra, test->results, a, b);
    if (!symbol)
        return &formula_false;
    struct poly distance = poly_of_symbol(algebra, symbol), back = poly_scale(algebra, distance, -1);
    const struct formula *same = formula_and(algebra, formula_zero(algebra, distance),
                                             formula_and(algebra, doubts[0].if_same, doubts[1].if_same));
    if (doubts[0].is_measured && doubts[1].is_measured)
        return formula_or(algebra,
                          formula_and(algebra,
                                      extents_are_apart(algebra, doubts[0].written, doubts[0].others, distance),
                                      extents_are_apart(algebra, doubts[1].others, doubts[1].written, distance)),
                          same);
    if (a->kind == BASE_OBJECT || b->kind == BASE_OBJECT)
        return a->kind == BASE_OBJECT ? starts_outside(algebra, a, distance) : starts_outside(algebra, b, back);
    return &formula_false;
}

static void compare_groups(struct comparer *comparer, const struct group *a, const struct group *b)
{
    struct aliasing *result = &comparer->result;
    if (result->apart_if == &formula_false || !bases_may_overlap(comparer, a->base, b->base))
        return;
    struct doubts doubts[] = {find_doubts(comparer, a, b), find_doubts(comparer, b, a)};
    const struct doubts *first = doubts[0].write ? &doubts[0] : &doubts[1];
    if (!first->write)
        return;
    if (comparer->row_pairs && (rows_table(a->base) || rows_table(b->base))) {
        LIST_PUSH(comparer->algebra->arena, *comparer->row_pairs, (struct access_pair){first->write, first->other});
        return;
    }
    const struct formula *all =
        formula_and(comparer->algebra, result->apart_if, guard_for(comparer->test, a->base, b->base, doubts));
    result->apart_if = all->size > MOST_COMPARISONS ? &formula_false : all;
    if (!result->write || result->apart_if == &formula_false) {
        result->write = first->write;
        result->other = first->other;
    }
}

struct aliasing aliasing_of(const struct conflict_test *test, const struct model *model, const struct origins *origins,
                            bool ignore_atomics, access_pair_list *row_pairs)
{
    struct arena *arena = test->algebra->arena;
    struct comparer comparer = {
        test, test->algebra, model, origins, ignore_atomics, row_pairs, {.apart_if = &formula_true}};
    LIST(struct group) groups = {0};
    FOR_EACH (access, model->accesses) {
        size_t at = 0;
        while (at < groups.count && groups.items[at].base != access->address.base)
            at++;
        if (at == groups.count)
            LIST_PUSH(arena, groups, (struct group){.base = access->address.base});
        LIST_PUSH(arena, groups.items[at].reaches, ARENA_NEW(arena, struct reach, .access = access));
    }
    for (size_t i = 0; i < groups.count; i++)
        for (size_t j = i + 1; j < groups.count && algebra_spend(test->algebra, 1); j++)
            compare_groups(&comparer, &groups.items[i], &groups.items[j]);
    return comparer.result;
}
