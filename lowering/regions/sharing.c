/* Applies OpenACC's rules for implicit data attributes to one variable at a time. It also finds the globals that a
 * region shares with the routines it calls, and whether a variable is live after the region. */
#include "lowering/regions/sharing.h"

#include "lowering/analysis/library.h"
#include "lowering/analysis/scalars.h"
#include "lowering/directives/constructs.h"
#include "lowering/regions/memory/pointers.h"
#include "lowering/rewrite.h"
#include "support/map.h"

bool region_is(const struct region *region, enum directive_kind kind)
{
    return region->construct->directive->kind == kind;
}

bool region_has(const struct region *region, enum clause_kind kind)
{
    return directive_clause(region->construct->directive, kind);
}

bool region_finds_parallelism(const struct plan *plan, const struct region *region)
{
    return plan->options->find_parallelism || region_is(region, DIRECTIVE_KERNELS);
}

bool is_explicit_firstprivate(const struct region *region, const struct variable *variable)
{
    return directive_item(region->construct->directive, CLAUSE_FIRSTPRIVATE, variable);
}

bool pointer_lives_on_device(const struct region *region, const struct variable *variable)
{
    if (LIST_HAS(region->device_pointers, variable))
        return true;
    for (const struct construct *construct = region->construct; construct; construct = construct->outer) {
        FOR_EACH_OF (mapping, mappings_of(construct, variable)) {
            const struct clause_item *item = mapping->item;
            if (item->base->kind != EXPR_VARIABLE || mapping->is_implicit || mapping->clause == CLAUSE_ATTACH ||
                mapping->clause == CLAUSE_DEVICEPTR)
                continue;
            if (item->ranges.count)
                return false;
            return mapping->clause == CLAUSE_DEVICE_RESIDENT || LIST_HAS(region->effects.written, variable) ||
                   construct->directive->kind == DIRECTIVE_DECLARE;
        }
    }
    return false;
}

bool variable_is_shared(const struct region *region, const struct variable *variable)
{
    if (!LIST_HAS(region->outer, variable))
        return variable_is_static(variable);
    if (variable->host_extent || is_explicit_firstprivate(region, variable))
        return false;
    if (!type_is_scalar(variable->type) || region_is(region, DIRECTIVE_KERNELS))
        return true;
    if (variable->type->kind == TYPE_POINTER)
        return pointer_lives_on_device(region, variable);
    return visible_mapping(region->construct, variable) || LIST_HAS(region->copied, variable);
}

bool routines_may_use(const struct region *region, const struct variable *variable)
{
    if (!variable_is_global(variable))
        return false;
    FOR_EACH (function, region->effects.called)
        if (!library_name(function))
            return true;
    return region->effects.has_opaque;
}

static bool is_asserted_parallel(const struct stmt *loop)
{
    const struct directive *directive = loop->loop->directive;
    return directive && !directive_clause(directive, CLAUSE_SEQ) && !directive_clause(directive, CLAUSE_AUTO) &&
           (directive->kind != DIRECTIVE_KERNELS || directive_clause(directive, CLAUSE_INDEPENDENT));
}

/* The region without its parallel loops. In those, a callee's use of a global would race with the loop's own. */
static struct stmt *code_in_sequence(struct arena *arena, const struct region *region)
{
    struct stmt *rest = clone_code(arena, region->body);
    if (!region_is(region, DIRECTIVE_SERIAL))
        FOR_EACH_OF (loop, find_outer_loops(arena, rest, is_asserted_parallel))
            if (region_is(region, DIRECTIVE_PARALLEL) || directive_clause(loop->loop->directive, CLAUSE_INDEPENDENT))
                *loop = *build_block(arena);
    return rest;
}

/* Whether a routine in another file may write the variable. It can write an external variable directly, and a static
 * one by calling this file's routines. */
static bool others_may_write(struct plan *plan, const struct variable *variable)
{
    FOR_EACH (routine, plan->routines)
        if (routine->routine && !routine->is_static) {
            struct effects effects = *function_effects(routine);
            if (LIST_HAS(effects.written, variable) || effects_callees_write(plan->arena, &effects, variable))
                return true;
        }
    return variable->storage == STORAGE_EXTERNAL && !variable->type->is_const;
}

bool routines_may_write(struct plan *plan, const struct region *region, const struct variable *variable)
{
    return routines_may_use(region, variable) &&
           (effects_callees_write(plan->arena, &region->effects, variable) ||
            (region->calls_unseen_in_sequence && others_may_write(plan, variable)));
}

void make_synchronous(struct arena *arena, struct region *region, const char *reason)
{
    if (region->is_synchronous || !region_has(region, CLAUSE_ASYNC))
        return;
    region->is_synchronous = true;
    LIST_PUSH(arena, region->remarks,
              (struct remark){region->construct->directive->span.begin,
                              arena_format(arena, "The host waits for this construct, because %s", reason)});
}

/* The globals that callees name, and that they or the region change. A callee in another file may name any that is
 * not static. */
static variable_list passed_globals(struct arena *arena, const struct region *region)
{
    variable_list passed = {0};
    FOR_EACH_OF (callee, effects_callees(arena, &region->effects)) {
        struct effects effects = *function_effects(callee);
        FOR_EACH (variable, effects.used)
            if (LIST_HAS(region->outer, variable) &&
                (LIST_HAS(effects.written, variable) || LIST_HAS(region->effects.written, variable)))
                LIST_ADD(arena, passed, variable);
    }
    if (region->effects.has_side_effects && survey_pointers_with_callees(arena, region->body).calls_unseen)
        FOR_EACH_OF (variable, effects_of_stmt(arena, code_in_sequence(arena, region)).written)
            if (variable->storage == STORAGE_EXTERNAL && LIST_HAS(region->outer, variable))
                LIST_ADD(arena, passed, variable);
    return passed;
}

void share_with_callees(struct arena *arena, struct region *region)
{
    FOR_EACH_OF (variable, passed_globals(arena, region)) {
        if (type_is_arithmetic(variable->type))
            LIST_ADD(arena, region->copied, variable);
        else if (variable->type->kind == TYPE_POINTER && !is_explicit_firstprivate(region, variable))
            LIST_ADD(arena, region->device_pointers, variable);
    }
    /* A callee sees the thread-local variables of the thread that runs it. For an async construct that would be the
     * queue's thread, and not the caller's. */
    FOR_EACH_OF (callee, effects_callees(arena, &region->effects))
        FOR_EACH (variable, function_effects(callee)->used)
            if (variable->is_thread_local && !type_innermost(variable->type)->is_const)
                make_synchronous(arena, region,
                                 arena_format(arena, "'%s' uses the thread-local '%s'", callee->name, variable->name));
    region->calls_unseen_in_sequence =
        region->effects.has_side_effects &&
        survey_pointers_with_callees(arena, code_in_sequence(arena, region)).calls_unseen;
}

static struct outline *function_outline(struct plan *plan, const struct function *function)
{
    if (!map_find_at(plan->outlines, function))
        map_put_at(plan->arena, &plan->outlines, function, outline_of(plan->arena, function->body));
    return map_find_at(plan->outlines, function);
}

bool variable_is_read_later(struct plan *plan, const struct region *region, const struct variable *variable)
{
    return outline_live_after(function_outline(plan, region->construct->function), region->construct->stmt, variable,
                              false);
}

/* Whether the variable's device copy may be read after the region. If a data directive keeps that copy alive, it still
 * holds what the region left in it, even after the host has assigned the variable. */
static bool device_copy_is_read(struct plan *plan, const struct region *region, const struct variable *variable)
{
    if (!LIST_HAS(plan->kept_on_device, variable) || LIST_HAS(plan->read_on_device, variable))
        return LIST_HAS(plan->read_on_device, variable);
    const struct function *function = region->construct->function;
    const void *key[] = {function, variable};
    bool *is_read = map_find(plan->read_by_regions, (const void *)key, sizeof key);
    if (is_read)
        return *is_read;
    is_read = ARENA_NEW(plan->arena, bool, false);
    map_put(plan->arena, &plan->read_by_regions, (const void *)key, sizeof key, is_read);
    FOR_EACH (other, plan->regions)
        *is_read =
            *is_read || (other->construct->function == function &&
                         outline_live_before(function_outline(plan, function), other->construct->stmt->body, variable));
    return *is_read;
}

bool variable_outlives(struct plan *plan, const struct region *region, const struct variable *variable)
{
    return variable_is_shared(region, variable) &&
           (variable_may_be_present(plan, variable) ||
            LIST_HAS(function_effects(region->construct->function)->escaped, variable) ||
            variable_is_read_later(plan, region, variable) || device_copy_is_read(plan, region, variable));
}

struct iteration_request region_iteration(struct arena *arena, const struct region *region, const struct stmt *scope,
                                          struct stmt *body)
{
    struct iteration_request request = {region->construct->function, scope, .body = body};
    LIST_PUSH_ALL(arena, request.in_memory, region->in_memory);
    LIST_PUSH_ALL(arena, request.in_memory, region->overwritten);
    LIST_PUSH_ALL(arena, request.in_memory, region->effects.escaped);
    return request;
}
