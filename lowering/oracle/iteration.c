/* Implements iteration.h. Two accesses cannot overlap if the rules of C keep their bases apart, or if they have the
 * same base and their offsets never coincide. The nest's independence gives one more rule: if two iterations load the
 * same address, no iteration can store to it. */
#include "lowering/oracle/iteration.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/oracle/algebra/express.h"
#include "lowering/oracle/aliasing/aliasing.h"
#include "lowering/oracle/analysis.h"

enum { MOST_ACCESSES = 1024, MOST_LOOPS = 48, MOST_GUESSES = 4 };

const struct access *oracle_access(const struct iteration *iteration, const struct expr *lvalue)
{
    return map_find(iteration->nodes, (const void *)&lvalue, sizeof(void *));
}

const struct visit *oracle_visit(const struct iteration *iteration, const struct stmt *stmt)
{
    return map_find(iteration->model.visits, (const void *)&stmt, sizeof(void *));
}

access_list oracle_accesses_in(const struct iteration *iteration, const struct stmt *stmt)
{
    if (!iteration)
        return (access_list){0};
    const struct visit *visit = oracle_visit(iteration, stmt);
    return (access_list){iteration->model.every_access.items + visit->first, visit->end - visit->first};
}

bool oracle_same_place(const struct access *a, const struct access *b)
{
    return a->address.base == b->address.base && poly_equal(a->address.offset, b->address.offset) &&
           type_same(a->lvalue->type, b->lvalue->type) && !expr_is_bit_field(a->lvalue) &&
           !expr_is_bit_field(b->lvalue);
}

uint64_t oracle_moves_with(const struct access *access)
{
    return access->address.base->loops | poly_traits(access->address.offset).loops;
}

/* A loop around the body that is not itself an axis counts as part of every axis, since any of the indices may be
 * computed from it. */
uint64_t oracle_axis(const struct iteration *iteration, size_t axis)
{
    uint64_t loops = oracle_visit(iteration, iteration->request.body)->loops;
    FOR_EACH (index, iteration->model.indices)
        if (index && index_at != axis)
            loops &= ~index->traits.loops;
    return loops;
}

uint64_t oracle_loop(const struct iteration *iteration, const struct stmt *loop)
{
    return oracle_visit(iteration, loop)->counted.iterator->traits.loops;
}

/* ---- Sharing ---- */

static bool is_in_carried(const struct expr *lvalue)
{
    return lvalue->is_carried || (lvalue->operands.count && is_in_carried(lvalue->operands.items[0]));
}

/* A pointer that the model has lost track of may point into any object that belongs to a lane, if that object's address
 * is taken. */
static bool may_lead_into_lane(const struct iteration *iteration, const struct base *pointer)
{
    if (pointer->kind != BASE_UNKNOWN && pointer->kind != BASE_LOADED)
        return false;
    FOR_EACH (base, iteration->model.bases) {
        bool is_lanes = base->is_new;
        FOR_EACH (object, iteration->request.reduced)
            is_lanes |= lvalue_root(object) == base->variable;
        if (is_lanes && (base->escapes || (base->is_copied && pointer->kind == BASE_UNKNOWN)))
            return true;
    }
    return false;
}

enum sharing oracle_sharing(const struct iteration *iteration, const struct access *access)
{
    const struct base *base = access->address.base;
    if (base->is_local)
        return SHARED_BY_NONE;
    bool is_carried = base->is_new || is_in_carried(access->lvalue) || may_lead_into_lane(iteration, base);
    FOR_EACH (object, iteration->request.reduced)
        is_carried |= object->kind == EXPR_VARIABLE && object->variable == base->variable;
    return is_carried ? SHARED_BY_LANE : SHARED_BY_ALL;
}

/* Marks what a lane carries from one iteration to the next: each expression that is spelled as in a reduction clause,
 * and each outer scalar that the body writes. */
static bool mark_named_carried(struct expr *expr, void *context)
{
    const struct iteration *iteration = context;
    FOR_EACH (object, iteration->request.reduced)
        expr->is_carried |= expr_same(expr, object);
    expr->is_carried |= expr->kind == EXPR_VARIABLE && type_is_scalar(expr->type) &&
                        LIST_HAS(iteration->effects.written, expr->variable) &&
                        !LIST_HAS(iteration->effects.declared, expr->variable);
    return true;
}

bool oracle_keeps_fixed_loads(const struct iteration *iteration)
{
    FOR_EACH (load, iteration->model.every_access) {
        const struct type *type = load->lvalue->type;
        if (!load->is_write && !load->is_scalar && !load->is_stable && !oracle_moves_with(load) &&
            !load->address.base->is_local && (type_is_integer(type) || type->kind == TYPE_POINTER))
            return false;
    }
    return true;
}

/* ---- Control ---- */

/* Collects the conditions between the start of `stmt` and the access, by joining what each context adds. */
static struct context conditions_within(const struct iteration *iteration, const struct access *access,
                                        const struct stmt *stmt)
{
    const struct context *outer = oracle_visit(iteration, stmt)->context, *context = access->context;
    struct context all = {0};
    for (; context && context != outer; context = context->outer) {
        all.adds_doubt |= context->adds_doubt;
        all.added_loops |= context->added_loops;
    }
    return context ? all : (struct context){.adds_doubt = true, .added_loops = UINT64_MAX};
}

bool oracle_is_certain(const struct iteration *iteration, const struct access *access, const struct stmt *stmt)
{
    return !conditions_within(iteration, access, stmt).adds_doubt;
}

bool oracle_may_precede(const struct iteration *iteration, const struct access *earlier, const struct access *later)
{
    return earlier->position < later->position ||
           earlier->loops & later->loops & ~oracle_visit(iteration, iteration->request.body)->loops;
}

/* ---- Meeting ---- */

/* Each pair of accesses gets its own step budget. If one pair exhausts it, the twins of symbols may be invalid, so
 * every later proof fails too. */
static bool offsets_are_apart(struct iteration *iteration, const struct access *a, const struct access *b,
                              struct poly separation, bool in_rows)
{
    struct algebra *algebra = &iteration->algebra;
    uint64_t steps = algebra->steps;
    struct conflict_test test = {algebra, iteration->solver, iteration->results, separation, {0}};
    bool is_apart = conflict_between(&test, a, b, in_rows).apart_if == &formula_true && !algebra->is_exhausted;
    algebra->steps = steps;
    return is_apart;
}

static bool is_taken_apart(const struct iteration *iteration, const struct base *base)
{
    return (base->kind == BASE_POINTER || base->kind == BASE_OBJECT) &&
           LIST_HAS(iteration->request.apart, base->variable);
}

/* `separation` is as in struct conflict_test. */
static bool are_apart(struct iteration *iteration, const struct access *a, const struct access *b,
                      struct poly separation)
{
    const struct base *first = a->address.base, *second = b->address.base;
    if (a->is_scalar || b->is_scalar)
        return true;
    if (first == second)
        return first->variation < VARIATION_INNER && offsets_are_apart(iteration, a, b, separation, false);
    if (aliasing_types_are_apart(a->lvalue, b->lvalue) ||
        ((a->is_write || b->is_write) && is_taken_apart(iteration, first) && is_taken_apart(iteration, second) &&
         first->variable != second->variable))
        return true;
    if (aliasing_are_rows(first, second))
        return first->is_restrict && second->is_restrict && offsets_are_apart(iteration, a, b, separation, true);
    return !aliasing_may_overlap(&iteration->algebra, &iteration->model, iteration->origins, first, second);
}

/* Finds an axis on which neither the load's address nor its condition depends, so that all iterations along it make the
 * same load. Returns 0 if there is none. */
static axis_set repeating_axis(const struct iteration *iteration, const struct access *load)
{
    uint64_t loops = oracle_moves_with(load) | conditions_within(iteration, load, iteration->request.body).added_loops;
    for (size_t axis = iteration->model.indices.count; axis-- > 0;)
        if (!(loops & oracle_axis(iteration, axis)))
            return 1U << axis;
    return 0;
}

bool oracle_may_meet(struct iteration *iteration, const struct access *a, const struct access *b, axis_set *repeated)
{
    if (are_apart(iteration, a, b, (struct poly){0}))
        return false;
    const struct access *store = a->is_write ? a : b, *load = a->is_write ? b : a;
    if (!repeated || !store->is_write || load->is_write || store->is_atomic || load->is_atomic ||
        oracle_sharing(iteration, store) != SHARED_BY_ALL || oracle_sharing(iteration, load) != SHARED_BY_ALL)
        return true;
    axis_set axis = repeating_axis(iteration, load);
    *repeated |= axis;
    return !axis;
}

/* ---- Between loops of the body ---- */

bool oracle_same_iterations(const struct iteration *iteration, const struct stmt *first, const struct stmt *second)
{
    const struct counted_loop *a = &oracle_visit(iteration, first)->counted;
    const struct counted_loop *b = &oracle_visit(iteration, second)->counted;
    return a->comparison != OPERATOR_NONE && a->comparison == b->comparison && poly_equal(a->first, b->first) &&
           poly_equal(a->limit, b->limit) && poly_equal(a->step, b->step) && a->counts_steps == b->counts_steps;
}

static bool happens_whenever(const struct access *access, const struct access *other)
{
    const struct context *context = other->context;
    while (context && context != access->context)
        context = context->outer;
    return context;
}

/* `write` is in the loop `from`, and `other` is in the loop `to`. Returns whether, whenever `other` is made, each
 * iteration of `to` may itself store to the address that the same iteration of `from` writes. Since `to` is parallel,
 * no other iteration of `to` can then touch that address. */
static bool is_stored_by_both(struct iteration *iteration, const struct access *write, const struct stmt *from,
                              const struct access *other, const struct stmt *to, const struct stmt *around)
{
    uint64_t outer = oracle_visit(iteration, around ? around : from)->loops;
    if (!write->is_write || oracle_moves_with(write) & ~(outer | oracle_loop(iteration, from)))
        return false;
    struct algebra *algebra = &iteration->algebra;
    struct access moved = *write;
    moved.address.offset =
        poly_substitute(algebra, write->address.offset, oracle_visit(iteration, from)->counted.iterator,
                        poly_of_symbol(algebra, oracle_visit(iteration, to)->counted.iterator));
    FOR_EACH_OF (store, oracle_accesses_in(iteration, to->body))
        if (store->is_write && oracle_same_place(store, &moved) && happens_whenever(store, other) &&
            !(conditions_within(iteration, store, to->body).added_loops & oracle_loop(iteration, to)))
            return true;
    return false;
}

bool oracle_loops_align(struct iteration *iteration, const struct stmt *first, const struct stmt *second,
                        const struct stmt *around)
{
    struct algebra *algebra = &iteration->algebra;
    struct poly separation =
        poly_subtract(algebra, poly_of_symbol(algebra, oracle_visit(iteration, first)->counted.iterator),
                      poly_twin(algebra, poly_of_symbol(algebra, oracle_visit(iteration, second)->counted.iterator)));
    variable_list own = effects_of_stmt(algebra->arena, first->body).declared;
    FOR_EACH_OF (a, oracle_accesses_in(iteration, first->body)) {
        if (a->address.base->kind == BASE_OBJECT && LIST_HAS(own, a->address.base->variable))
            continue;
        FOR_EACH_OF (b, oracle_accesses_in(iteration, second->body)) {
            if (!a->is_write && !b->is_write)
                continue;
            bool is_settled = !a->is_atomic && !b->is_atomic &&
                              (is_stored_by_both(iteration, a, first, b, second, around) ||
                               is_stored_by_both(iteration, b, second, a, first, around));
            if (!is_settled && !are_apart(iteration, a, b, separation))
                return false;
        }
    }
    return !algebra->is_exhausted;
}

bool oracle_loop_is_free(struct iteration *iteration, const struct stmt *loop)
{
    struct algebra *algebra = &iteration->algebra;
    struct poly index = poly_of_symbol(algebra, oracle_visit(iteration, loop)->counted.iterator);
    struct poly separation = poly_subtract(algebra, index, poly_twin(algebra, index));
    variable_list own = effects_of_stmt(algebra->arena, loop->body).declared;
    size_t first = oracle_visit(iteration, loop->body)->first;
    access_list accesses = oracle_accesses_in(iteration, loop);
    FOR_EACH (store, accesses) {
        const struct base *base = store->address.base;
        if (!store->is_write || store->is_scalar || (base->kind == BASE_OBJECT && LIST_HAS(own, base->variable)))
            continue;
        if (oracle_sharing(iteration, store) != SHARED_BY_ALL)
            return false;
        FOR_EACH (other, accesses)
            if (!are_apart(iteration, store, other, other->position < first ? (struct poly){0} : separation))
                return false;
    }
    return !algebra->is_exhausted;
}

/* ---- Building the model ---- */

static bool is_changed(struct iteration *iteration, const struct access *load)
{
    axis_set repeated = iteration->repeated;
    FOR_EACH (store, iteration->model.every_access)
        if (store->is_write &&
            oracle_may_meet(iteration, store, load, iteration->request.may_assume ? &repeated : NULL))
            return true;
    iteration->repeated = repeated;
    return oracle_sharing(iteration, load) != SHARED_BY_ALL;
}

/* The model guesses that a load's value depends only on its address. Returns whether every guess was right, and adds
 * the loads for which it was wrong to `unstable`. */
static bool check_guesses(struct iteration *iteration, struct map **unstable)
{
    bool is_right = true;
    iteration->repeated = 0;
    FOR_EACH (load, iteration->model.every_access) {
        if (!load->is_stable || !is_changed(iteration, load))
            continue;
        map_put(iteration->algebra.arena, unstable, (const void *)&load->lvalue, sizeof(void *), load);
        is_right = false;
    }
    return is_right;
}

static bool build_model(struct iteration *iteration)
{
    const struct iteration_request *request = &iteration->request;
    const struct model *model = &iteration->model;
    struct map *unstable = NULL;
    for (int guess = 0; guess < MOST_GUESSES && request->indices.count <= MOST_AXES; guess++) {
        iteration->algebra = (struct algebra){.arena = iteration->algebra.arena};
        iteration->model =
            model_build(&iteration->algebra,
                        &(struct model_request){iteration->results, request->scope, request->body, .is_iteration = true,
                                                request->indices, unstable, request->in_memory,
                                                .assumes_no_wrapping = request->may_assume});
        if (iteration->algebra.is_exhausted || model->obstacles[0] || model->has_labels ||
            model->every_access.count > MOST_ACCESSES || model->loops.count > MOST_LOOPS)
            return false;
        if (check_guesses(iteration, &unstable))
            return !iteration->algebra.is_exhausted;
    }
    return false;
}

struct iteration *iteration_create(struct analysis *analysis, const struct iteration_request *request)
{
    struct arena *arena = arena_create();
    analysis->origins = origins_of(analysis->arena, request->function, analysis->origins);
    struct iteration *iteration = ARENA_NEW(arena, struct iteration, *request, analysis->arena, {.arena = arena},
                                            .effects = effects_of_stmt(arena, request->body),
                                            .changed = effects_of_stmt(arena, request->scope).written,
                                            .solver = analysis->solver, .origins = analysis->origins);
    walk_stmt(request->body, &(struct visitor){.expr = mark_named_carried, .context = iteration});
    iteration->is_blind = !build_model(iteration);
    if (iteration->is_blind)
        return iteration;
    FOR_EACH (access, iteration->model.every_access) {
        struct expr *node = (struct expr *)(access->call ? access->call : access->lvalue);
        node->is_carried |= !access->is_scalar && oracle_sharing(iteration, access) == SHARED_BY_LANE;
        node->is_steady |= (access->is_stable || access->is_scalar) && !access->call && !request->may_assume;
        if (!access->call && !access->is_scalar)
            map_put(arena, &iteration->nodes, (const void *)&access->lvalue, sizeof(void *), access);
    }
    if (iteration->model.assumption != &formula_true) {
        iteration->assumption = express_formula(analysis->arena, iteration->model.assumption);
        iteration->is_blind = variables_meet(effects_of_expr(arena, iteration->assumption).used, iteration->changed);
    }
    return iteration;
}

void iteration_destroy(struct iteration *iteration)
{
    if (iteration)
        arena_destroy(iteration->algebra.arena);
}
