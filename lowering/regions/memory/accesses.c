/* Runs the oracle's dependence test on a loop. If the test finds a dependence, this file tries again with extra
 * assumptions that might remove it: that an accumulated memory location is a reduction, that the sections named in data
 * clauses do not overlap, or that pointers loaded from memory can be compared. Conditions that must be tested at run
 * time are added to the kernel's guard.
 *
 * A loop that the user asserts to be independent is accepted unless a dependence is proven. */
#include "lowering/regions/memory/accesses.h"

#include "lowering/analysis/contents.h"
#include "lowering/directives/constructs.h"
#include "lowering/oracle/dependence.h"
#include "lowering/oracle/iteration.h"
#include "lowering/regions/memory/exposed.h"
#include "lowering/regions/memory/places.h"
#include "lowering/regions/memory/sections.h"
#include "lowering/regions/memory/wording.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

static void add_to_query(struct arena *arena, struct dependence_query *query, reduction_list reductions)
{
    FOR_EACH (reduction, reductions) {
        struct variable *root = section_root(&reduction.section);
        if (reduction_is_into_place(&reduction)) {
            LIST_PUSH(arena, query->reduced, reduction.section.base);
        } else if (root) {
            LIST_PUSH(arena, query->privates, root);
            if (root->type->kind == TYPE_POINTER)
                LIST_PUSH(arena, query->private_targets, root);
        }
    }
}

static struct expr *host_region(struct arena *arena, struct region *region)
{
    static const struct type type = {.kind = TYPE_OPAQUE, .spelling = "struct accc_region"};
    if (!region->handle)
        region->handle = build_temporary(arena, arena_format(arena, "region_%d", region->construct->number), &type);
    return build_address(arena, build_variable(arena, region->handle));
}

static struct dependence_query make_query(const struct loop_search *search, const struct stmt *loop,
                                          const struct loop_variables *variables, reduction_list places,
                                          bool is_asserted)
{
    struct arena *arena = search->plan->arena;
    struct dependence_query query = {.scope = search->scope,
                                     .loop = loop,
                                     .function = search->region ? search->region->construct->function : NULL,
                                     .may_load = !is_asserted && search->is_nest &&
                                                 (loop == search->scope || search->guard_loads),
                                     .wants_only_proof = is_asserted,
                                     .ignore_atomics = true};
    if (!is_asserted && search->region && !search->is_guard_remote)
        query.region = host_region(arena, search->region);
    /* Atomic updates commute with each other, so they cause no dependence. The order of other atomic operations
     * matters. */
    FOR_EACH_OF (atomic, find_statements(arena, loop, STMT_ATOMIC))
        query.ignore_atomics &= is_asserted || atomic->atomic->kind == CLAUSE_UPDATE;
    LIST_ADD_ALL(arena, query.privates, variables->privates);
    LIST_ADD_ALL(arena, query.privates, variables->ignored);
    add_to_query(arena, &query, loop->loop->reductions);
    add_to_query(arena, &query, variables->reductions);
    query.first_inferred = query.reduced.count;
    add_to_query(arena, &query, places);
    return query;
}

static struct dependence test(const struct loop_search *search, const struct stmt *loop,
                              const struct loop_variables *variables, reduction_list places, bool is_asserted)
{
    struct dependence_query query = make_query(search, loop, variables, places, is_asserted);
    return dependence_of_loop(search->plan->analysis, &query);
}

/* ---- Reductions that no clause of the loop names ---- */

/* An enclosing loop's array reduction applies to this loop too, if this loop's iterations conflict in that array. */
static bool inherit_array_reductions(const struct loop_search *search, const struct stmt *loop,
                                     struct loop_variables *variables)
{
    struct arena *arena = search->plan->arena;
    bool changed = false;
    FOR_EACH (reduction, search->enclosing) {
        const struct variable *root = section_root(&reduction.section);
        if (!root || type_is_arithmetic(root->type) || !stmt_uses(loop, root) ||
            reduction_of(loop->loop->reductions, root) || reduction_of(variables->reductions, root))
            continue;
        LIST_PUSH(arena, variables->reductions, clone_reduction(arena, &reduction));
        changed = true;
    }
    return changed;
}

static bool is_reduced_in(reduction_list reductions, const struct reduction *wanted)
{
    FOR_EACH (reduction, reductions)
        if (expr_same(reduction.section.base, wanted->section.base))
            return true;
    return false;
}

/* The memory locations that the loop could treat as reductions. An inner loop gets only those that an enclosing loop
 * reduces too. Otherwise it is better left sequential, since the loops around it already keep the device busy. */
static reduction_list places_to_reduce(const struct loop_search *search, const struct stmt *loop,
                                       const struct loop_variables *variables)
{
    reduction_list places = {0};
    if (!search->is_nest || (loop != search->scope && !search->enclosing.count))
        return places;
    FOR_EACH_OF (place, find_reduced_places(search->plan, loop)) {
        const struct variable *root = section_root(&place.section);
        if (!reduction_of(loop->loop->reductions, root) && !reduction_of(variables->reductions, root) &&
            !LIST_HAS(variables->privates, root) && (loop == search->scope || is_reduced_in(search->enclosing, &place)))
            LIST_PUSH(search->plan->arena, places, place);
    }
    return places;
}

/* ---- Deciding ---- */

/* Storing one constant from many iterations gives the same result in any order. */
static bool is_harmless(struct arena *arena, const struct stmt *loop, const struct dependence *dependence)
{
    FOR_EACH_OF (assign, find_expressions(arena, loop, EXPR_ASSIGN)) {
        if (assign->operands.items[0]->span.begin != dependence->source->span.begin)
            continue;
        enum expr_kind kind = expr_unconverted(assign->operands.items[1])->kind;
        return assign->op == OPERATOR_NONE && (kind == EXPR_INTEGER || kind == EXPR_FLOATING);
    }
    return false;
}

/* Whether the host can evaluate the guard. It cannot load from device memory, or compare a device address with a host
 * address. */
static bool host_can_test(const struct loop_search *search, const struct dependence *dependence)
{
    size_t device = 0;
    size_t host = 0;
    FOR_EACH_OF (variable, effects_of_expr(search->plan->arena, dependence->guard).used) {
        if (plan_static(search->plan, variable) || pointer_lives_on_device(search->region, variable))
            return false;
        if (!type_is_arithmetic(variable->type))
            ++*(visible_deviceptr(search->region->construct, variable) ? &device : &host);
    }
    FOR_EACH_OF (variable, effects_of_expr(search->plan->arena, dependence->guard).escaped)
        host += type_is_arithmetic(variable->type);
    return !dependence->guard_loads && (!device || (!host && !dependence->guard_tests_rows));
}

static bool has_conjunct(const struct expr *all, const struct expr *one)
{
    return all && (expr_same(all, one) ||
                   (all->kind == EXPR_BINARY && all->op == OPERATOR_AND &&
                    (has_conjunct(all->operands.items[0], one) || has_conjunct(all->operands.items[1], one))));
}

static void add_conjuncts(struct arena *arena, struct expr **all, struct expr *more)
{
    if (more->kind == EXPR_BINARY && more->op == OPERATOR_AND)
        FOR_EACH (operand, more->operands)
            add_conjuncts(arena, all, operand);
    else if (!has_conjunct(*all, more))
        *all = *all ? build_binary(arena, OPERATOR_AND, *all, more) : more;
}

/* Whether the guard's sequential fallback would be correct. The last values of the index and of private variables are
 * computed from the loop's bounds, and the fallback may overwrite those bounds through an alias. */
static bool has_faithful_fallback(const struct loop_search *search, const struct stmt *loop,
                                  const struct loop_variables *variables)
{
    struct arena *arena = search->plan->arena;
    struct loop_form form = form_of(arena, loop);
    if (search->can_run_as_written || (!variables->keeps_index && !variables->last_private.count))
        return true;
    struct effects bounds = effects_of_expr(arena, loop_form_trips(arena, &form));
    FOR_EACH (variable, bounds.used)
        if (!type_is_scalar(variable->type) || LIST_HAS(search->region->in_memory, variable))
            return false;
    return !bounds.reads_memory;
}

/* Whether the guard tests for an alias of a private variable or of the index. Such a guard is no use: the sequential
 * fallback keeps the private copies, which a pointer to the original would not see. */
static bool guards_private(const struct loop_search *search, const struct stmt *loop,
                           const struct loop_variables *variables, const struct expr *guard)
{
    struct arena *arena = search->plan->arena;
    FOR_EACH_OF (variable, effects_of_expr(arena, guard).used)
        if (LIST_HAS(search->region->effects.escaped, variable) &&
            (LIST_HAS(variables->privates, variable) || variable == form_of(arena, loop).index))
            return true;
    return false;
}

/* Whether the iterations are independent, either always or under a run-time test that this function adds to the guard.
 * A test that the host cannot evaluate needs a kernel of its own, which is worthwhile only for the outermost loop. */
static bool accept(struct loop_search *search, struct stmt *loop, const struct loop_variables *variables,
                   const struct dependence *dependence)
{
    struct arena *arena = search->plan->arena;
    if (dependence->kind != DEPENDENCE_GUARDED || !search->region || !has_faithful_fallback(search, loop, variables) ||
        guards_private(search, loop, variables, dependence->guard))
        return dependence->kind == DEPENDENCE_NONE;
    if (!search->is_guard_remote && !host_can_test(search, dependence)) {
        if (!search->is_nest || loop != search->scope || dependence->guard_tests_rows)
            return false;
        search->is_guard_remote = true;
    }
    if (loop == search->scope)
        search->guard_loads = dependence->guard_loads;
    add_conjuncts(arena, &search->guard, dependence->guard);
    loop->loop->is_guarded = true;
    LIST_PUSH(
        arena, loop->loop->remarks,
        arena_format(arena, "Loop is parallelizable if %s, which is tested at run time", describe_guard(dependence)));
    return true;
}

static bool accept_with_places(struct loop_search *search, struct stmt *loop, struct loop_variables *variables,
                               struct dependence *dependence)
{
    if (dependence->kind != DEPENDENCE_POSSIBLE && dependence->kind != DEPENDENCE_PROVEN)
        return false;
    reduction_list places = places_to_reduce(search, loop, variables);
    if (!places.count)
        return false;
    struct dependence rest = test(search, loop, variables, places, false);
    if (!accept(search, loop, variables, &rest)) {
        if (rest.kind == DEPENDENCE_PROVEN)
            *dependence = rest;
        return false;
    }
    LIST_PUSH_ALL(search->plan->arena, variables->reductions, places);
    return true;
}

/* Tries again, assuming that each pointer stays within the section that its data clause names. A clause may name less
 * than the loop uses, so this is assumed only for a loop with a gang, worker or vector clause. */
static bool accept_with_sections(struct loop_search *search, struct stmt *loop, const struct loop_variables *variables,
                                 const struct dependence *dependence)
{
    struct arena *arena = search->plan->arena;
    const struct directive *directive = loop->loop->directive;
    bool has_level = directive_clause(directive, CLAUSE_GANG) || directive_clause(directive, CLAUSE_WORKER) ||
                     directive_clause(directive, CLAUSE_VECTOR);
    if (!has_level || !dependence->through_aliasing || !search->is_nest || loop != search->scope ||
        search->is_guard_remote)
        return false;
    struct dependence_query query = make_query(search, loop, variables, (reduction_list){0}, false);
    query.apart = sections_of_loop(search->plan, search->region, loop);
    if (query.apart.count < 2)
        return false;
    struct dependence rest = dependence_of_loop(search->plan->analysis, &query);
    if (rest.kind > DEPENDENCE_GUARDED)
        return false;
    struct expr *guard = sections_guard(arena, search->region, query.apart);
    rest.kind = DEPENDENCE_GUARDED;
    rest.guard = rest.guard ? build_binary(arena, OPERATOR_AND, rest.guard, guard) : guard;
    rest.guard_tests_aliasing = rest.guard_tests_rows = true; /* like a test of rows, this guard calls libacc */
    return accept(search, loop, variables, &rest);
}

/* Whether the nest is at least three loops deep at this loop, and so has enough work to pay for an extra kernel that
 * tests a guard. */
static bool is_deep(struct arena *arena, const struct stmt *nest, const struct stmt *loop)
{
    size_t depth = stmt_has_loop(arena, loop->body);
    FOR_EACH_OF (other, find_statements(arena, nest, STMT_FOR))
        depth += stmt_contains(other, loop);
    return depth >= 3;
}

static bool nest_keeps_what_it_loads(const struct loop_search *search)
{
    struct arena *arena = search->plan->arena;
    struct stmt *nest = clone_code(arena, search->scope);
    struct iteration_request request = region_iteration(arena, search->region, nest, loop_block(arena, nest));
    LIST_PUSH(arena, request.indices, form_of(arena, nest).index);
    FOR_EACH (reduction, nest->loop->reductions)
        LIST_PUSH(arena, request.reduced, reduction.section.base);
    struct iteration *iteration = iteration_create(search->plan->analysis, &request);
    bool keeps = !iteration->is_blind && oracle_keeps_fixed_loads(iteration);
    iteration_destroy(iteration);
    return keeps;
}

/* Tries again with a guard that loads from memory. Even if the outer loop needed no guard, an inner loop may need to
 * compare pointers that are struct members, such as `a->data`. */
static bool accept_with_loads(struct loop_search *search, struct stmt *loop, const struct loop_variables *variables,
                              const struct dependence *dependence)
{
    if (dependence->kind != DEPENDENCE_POSSIBLE || !dependence->through_aliasing || !search->is_nest ||
        loop == search->scope || search->guard || region_has(search->region, CLAUSE_ASYNC) ||
        !is_deep(search->plan->arena, search->scope, loop) || !nest_keeps_what_it_loads(search))
        return false;
    search->guard_loads = search->is_guard_remote = true;
    struct dependence rest = test(search, loop, variables, (reduction_list){0}, false);
    return search->guard_loads = search->is_guard_remote =
               rest.kind == DEPENDENCE_GUARDED && accept(search, loop, variables, &rest);
}

void cover_preceding_loads(struct loop_search *search, struct stmt *outer)
{
    struct arena *arena = search->plan->arena;
    struct stmt *body = stmt_unwrapped(outer->body), *loads = build_block(arena);
    struct stmt *loop = body->kind == STMT_BLOCK && body->children.count
                            ? stmt_unwrapped(body->children.items[body->children.count - 1])
                            : body;
    if (outer->loop->is_parallel || loop == body || loop->kind != STMT_FOR || !loop->loop->is_guarded)
        return;
    variable_list written = effects_of_stmt(arena, body).written;
    for (size_t i = 0; i + 1 < body->children.count; i++) {
        const struct stmt *stmt = body->children.items[i];
        struct expr *value = stmt->value;
        if (stmt->kind == STMT_EXPRESSION && value->kind == EXPR_ASSIGN &&
            value->operands.items[0]->kind == EXPR_VARIABLE)
            value = value->operands.items[1];
        else if (stmt->kind != STMT_DECLARE)
            return;
        struct effects effects = effects_of_expr(arena, value);
        FOR_EACH (variable, effects.used)
            if (type_is_scalar(variable->type) && LIST_HAS(written, variable))
                return;
        if (!effects_are_pure(&effects))
            return;
        if (value && find_accesses(arena, build_evaluate(arena, value)).count + effects.called.count)
            stmt_append(arena, loads, build_evaluate(arena, clone_expr(arena, value)));
    }
    if (!loads->children.count)
        return;
    struct stmt *own = loop->body;
    size_t remarks = loop->loop->remarks.count;
    stmt_append(arena, loop->body = loads, own);
    const struct loop_variables none = {0};
    struct dependence dependence = test(search, loop, &none, (reduction_list){0}, false);
    loop->body = own;
    loop->loop->covers_preceding_loads = accept(search, loop, &none, &dependence);
    loop->loop->remarks.count = remarks;
}

/* Whether the dependence is in an object of which each gang has its own copy. That is safe, since a gang runs its
 * iterations in order. */
static bool is_within_gang(const struct loop_search *search, const struct stmt *loop,
                           const struct loop_variables *variables, const struct dependence *dependence)
{
    return search->is_redundant && loop_claims_gangs(loop) && LIST_HAS(variables->ignored, dependence->root) &&
           dependence->root->type->kind != TYPE_POINTER;
}

static struct obstacle examine_dependence(struct loop_search *search, struct stmt *loop,
                                          struct loop_variables *variables, bool is_asserted)
{
    const struct obstacle none = {0};
    struct plan *plan = search->plan;
    struct dependence dependence = test(search, loop, variables, (reduction_list){0}, is_asserted);
    if (dependence.kind > DEPENDENCE_GUARDED && is_asserted && inherit_array_reductions(search, loop, variables))
        dependence = test(search, loop, variables, (reduction_list){0}, is_asserted);
    if (is_asserted ? dependence.kind != DEPENDENCE_PROVEN || is_harmless(plan->arena, loop, &dependence)
                    : accept(search, loop, variables, &dependence))
        return none;
    /* With `static:`, the program may know that the conflicting iterations run in the same gang. */
    if (is_asserted &&
        (is_within_gang(search, loop, variables, &dependence) || (search->is_redundant && loop_has_fixed_gangs(loop))))
        return none;
    if (accept_with_places(search, loop, variables, &dependence) ||
        (!is_asserted && (accept_with_sections(search, loop, variables, &dependence) ||
                          accept_with_loads(search, loop, variables, &dependence))))
        return none;
    struct obstacle obstacle = describe_dependence(plan, loop, &dependence);
    if (!is_asserted || !directive_clause(loop->loop->directive, CLAUSE_INDEPENDENT))
        return obstacle;
    diagnose_warning(plan->diagnostics, loop->span.begin, "this loop is marked 'independent', but %s",
                     describe_obstacle(plan->arena, obstacle));
    return none;
}

/* ---- Scalars that a pointer loaded from memory may alias ---- */

static void guard_against_one_trip(struct loop_search *search, const struct stmt *loop)
{
    struct arena *arena = search->plan->arena;
    struct loop_form form = form_of(arena, loop);
    struct expr *trips = loop_form_trips(arena, &form);
    struct effects effects = effects_of_expr(arena, trips);
    search->is_guard_remote = effects.reads_memory || !effects_call_only_pure(&effects);
    FOR_EACH (variable, effects.used)
        search->is_guard_remote |= !type_is_arithmetic(variable->type) || plan_static(search->plan, variable);
    search->guard = build_binary(arena, OPERATOR_NOT_EQUAL, trips, build_integer(arena, trips->type, 1));
}

static struct obstacle exposed_obstacle(struct arena *arena, const struct variable *scalar)
{
    return (struct obstacle){
        .detail = arena_format(arena,
                               "a pointer that it follows may lead to '%s', which it changes; use a local variable, "
                               "or name '%s' in a private or reduction clause",
                               scalar->name, scalar->name)};
}

/* Refuses a loop that needs private copies of such a scalar but has no sequential fallback, as when it is not a kernel
 * of its own. If the loop also has a dependence, that is reported instead, as the more useful message. */
static struct obstacle refuse_copies(struct loop_search search, struct stmt *loop, struct loop_variables *variables,
                                     bool is_asserted, const struct variable *scalar)
{
    struct loop_plan unjudged = *loop->loop;
    struct obstacle obstacle = examine_dependence(&search, loop, variables, is_asserted);
    *loop->loop = unjudged;
    return obstacle.detail ? obstacle : exposed_obstacle(search.plan->arena, scalar);
}

struct obstacle examine_accesses(struct loop_search *search, struct stmt *loop, struct loop_variables *variables,
                                 bool is_asserted)
{
    struct arena *arena = search->plan->arena;
    variable_list copies = exposed_copies(search, loop, variables);
    if (!copies.count)
        return examine_dependence(search, loop, variables, is_asserted);
    if (!search->can_run_as_written || loop != search->scope)
        return refuse_copies(*search, loop, variables, is_asserted, copies.items[0]);
    guard_against_one_trip(search, loop);
    bool is_believed = is_asserted && every_iteration_assigns(arena, loop, copies);
    struct obstacle obstacle = examine_dependence(search, loop, variables, is_believed);
    if (obstacle.detail)
        return is_asserted && !is_believed ? exposed_obstacle(arena, copies.items[0]) : obstacle;
    if (!loop->loop->is_guarded)
        LIST_PUSH(arena, loop->loop->remarks,
                  arena_format(arena, "Loop is parallelizable if no pointer leads to '%s', which is tested at run time",
                               copies.items[0]->name));
    loop->loop->is_guarded = true;
    return obstacle;
}
