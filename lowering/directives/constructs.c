/* The `constructs` pass. It walks the host code, and makes a construct for each directive and a region for each compute
 * construct. Each construct is linked to the data constructs around it, and its data clauses become mappings. */
#include "lowering/directives/constructs.h"

#include "accc_abi.h"
#include "lowering/directives/atomic.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"

static const struct {
    enum clause_kind clause;
    unsigned flags;
} data_clauses[] = {
    {CLAUSE_COPY, ACCC_MAP_IN | ACCC_MAP_OUT},
    {CLAUSE_COPYIN, ACCC_MAP_IN},
    {CLAUSE_COPYOUT, ACCC_MAP_OUT},
    {CLAUSE_CREATE, 0},
    {CLAUSE_DELETE, 0},
    {CLAUSE_NO_CREATE, ACCC_MAP_NO_CREATE},
    {CLAUSE_PRESENT, ACCC_MAP_PRESENT},
    {CLAUSE_ATTACH, ACCC_MAP_ATTACH},
    {CLAUSE_DETACH, ACCC_MAP_ATTACH},
    {CLAUSE_DEVICE_RESIDENT, ACCC_MAP_DEVICE_RESIDENT},
    {CLAUSE_LINK, ACCC_MAP_LINK},
    {CLAUSE_DEVICEPTR, ACCC_MAP_DEVICEPTR},
    {CLAUSE_UPDATE_SELF, ACCC_MAP_OUT},
    {CLAUSE_UPDATE_DEVICE, ACCC_MAP_IN},
};

static bool data_clause_flags(enum clause_kind clause, unsigned *flags)
{
    for (size_t i = 0; i < COUNT_OF(data_clauses); i++) {
        if (data_clauses[i].clause == clause) {
            *flags = data_clauses[i].flags;
            return true;
        }
    }
    return false;
}

bool directive_is_compute(const struct directive *directive)
{
    return directive->kind == DIRECTIVE_PARALLEL || directive->kind == DIRECTIVE_SERIAL ||
           directive->kind == DIRECTIVE_KERNELS;
}

struct mapping *construct_add_mapping(struct arena *arena, struct construct *construct, const struct clause_item *item,
                                      enum clause_kind clause, bool is_implicit)
{
    struct mapping *mapping = ARENA_NEW(arena, struct mapping, .item = item, .construct = construct, .clause = clause,
                                        .number = (int)construct->mappings.count, .is_implicit = is_implicit);
    data_clause_flags(clause, &mapping->flags);
    if (is_implicit)
        mapping->flags |= ACCC_MAP_IMPLICIT;
    LIST_PUSH(arena, construct->mappings, mapping);
    mapping_list *same = map_slot_at(arena, &construct->mappings_by_variable, item->variable, sizeof *same);
    LIST_PUSH(arena, *same, mapping);
    return mapping;
}

mapping_list mappings_of(const struct construct *construct, const struct variable *variable)
{
    const mapping_list *mappings = map_find_at(construct->mappings_by_variable, variable);
    return mappings ? *mappings : (mapping_list){0};
}

static unsigned modifier_flags(const struct directive *directive, const struct clause *clause)
{
    return (clause->modifiers & MODIFIER_ZERO ? ACCC_MAP_ZERO : 0) |
           (clause->modifiers & MODIFIER_ALWAYS_IN ? ACCC_MAP_ALWAYS_IN : 0) |
           (clause->modifiers & MODIFIER_ALWAYS_OUT ? ACCC_MAP_ALWAYS_OUT : 0) |
           (clause->modifiers & MODIFIER_CAPTURE ? ACCC_MAP_CAPTURE : 0) |
           (directive_clause(directive, CLAUSE_FINALIZE) ? ACCC_MAP_FINALIZE : 0) |
           (directive_clause(directive, CLAUSE_IF_PRESENT) ? ACCC_MAP_IF_PRESENT : 0);
}

static bool may_mean_target(const struct directive *directive, const struct clause *clause,
                            const struct clause_item *item)
{
    return (directive->kind == DIRECTIVE_EXIT_DATA || directive->kind == DIRECTIVE_UPDATE) &&
           clause->kind != CLAUSE_DETACH && !item->ranges.count && item->base->type->kind == TYPE_POINTER;
}

static bool needs_mapping(const struct construct *construct, const struct clause *clause,
                          const struct clause_item *item)
{
    if (clause->kind == CLAUSE_DEVICEPTR)
        return !construct->function;
    /* Programs write `present(p)` to say that p's target is present. The launch checks that, so no mapping is
     * needed. */
    return clause->kind != CLAUSE_PRESENT || item->ranges.count || item->base->type->kind != TYPE_POINTER;
}

static void note_device_copies(struct plan *plan, const struct clause *clause)
{
    enum clause_kind kind = clause->kind;
    FOR_EACH (item, clause->items) {
        LIST_ADD(plan->arena, plan->kept_on_device, item->variable);
        if (kind != CLAUSE_CREATE && kind != CLAUSE_COPYIN && kind != CLAUSE_PRESENT && kind != CLAUSE_DELETE)
            LIST_ADD(plan->arena, plan->read_on_device, item->variable);
    }
}

static struct construct *add_construct(struct plan *plan, const struct directive *directive, struct stmt *stmt,
                                       struct function *function, const struct construct *outer)
{
    struct construct *construct = ARENA_NEW(plan->arena, struct construct, .number = (int)plan->constructs.count,
                                            .directive = directive, .stmt = stmt, .function = function, .outer = outer);
    LIST_PUSH(plan->arena, plan->constructs, construct);
    FOR_EACH (clause, directive->clauses) {
        if (!directive_is_compute(directive))
            note_device_copies(plan, clause);
        unsigned flags = 0;
        if (!data_clause_flags(clause->kind, &flags))
            continue;
        FOR_EACH (item, clause->items) {
            if (!needs_mapping(construct, clause, item)) {
                if (clause->kind == CLAUSE_PRESENT && item->base->kind == EXPR_MEMBER && construct->function)
                    construct_add_mapping(plan->arena, construct, item, CLAUSE_PRESENT, false)->flags |=
                        ACCC_MAP_ATTACH;
                continue;
            }
            construct_add_mapping(plan->arena, construct, item, clause->kind, false)->flags |=
                modifier_flags(directive, clause) |
                (may_mean_target(directive, clause, item) ? ACCC_MAP_BARE_POINTER : 0);
            if (!item->ranges.count && type_is_scalar(item->variable->type))
                LIST_ADD(plan->arena, plan->in_data_clauses, item->variable);
        }
    }
    return construct;
}

struct construct *construct_copy(struct plan *plan, const struct construct *original)
{
    return add_construct(plan, original->directive, original->stmt, original->function, original->outer);
}

struct finder {
    struct plan *plan;
    struct function *function;
    const struct construct *outer;
    const struct stmt *loop;
};

static bool find_in_stmt(struct stmt *stmt, void *context);

static void find_inside(struct stmt *stmt, struct finder finder)
{
    struct visitor visitor = {.stmt = find_in_stmt, .context = &finder};
    FOR_EACH (child, stmt->children)
        walk_stmt(child, &visitor);
    walk_stmt(stmt->body, &visitor);
}

static void add_region(struct plan *plan, struct construct *construct)
{
    construct->region = ARENA_NEW(plan->arena, struct region, .construct = construct,
                                  .body = clone_stmt(plan->arena, construct->stmt->body));
    LIST_PUSH(plan->arena, plan->regions, construct->region);
    FOR_EACH_OF (stmt, find_statements(plan->arena, construct->stmt, STMT_DIRECTIVE))
        if (directive_clause(stmt->directive, CLAUSE_CACHE))
            LIST_PUSH(plan->arena, construct->region->caches, stmt->directive);
}

static bool find_in_directive(struct stmt *stmt, struct finder *finder)
{
    struct plan *plan = finder->plan;
    enum directive_kind kind = stmt->directive->kind;
    if (kind == DIRECTIVE_LOOP || kind == DIRECTIVE_CACHE)
        return true; /* it belongs to a routine, or has no effect on the host */
    if (kind == DIRECTIVE_ATOMIC) {
        struct stmt *atomic = clone_stmt(plan->arena, stmt);
        if (atomic_normalize(plan, atomic))
            LIST_PUSH(plan->arena, plan->host_atomics, atomic);
        return false;
    }
    struct construct *construct = add_construct(plan, stmt->directive, stmt, finder->function, finder->outer);
    construct->host_loop = finder->loop;
    if (directive_is_compute(stmt->directive))
        add_region(plan, construct);
    else if (kind == DIRECTIVE_DECLARE)
        finder->outer = construct; /* a declare directive is visible until its block ends */
    else
        find_inside(stmt,
                    (struct finder){plan, finder->function, construct, kind == DIRECTIVE_DATA ? NULL : finder->loop});
    return false;
}

static bool find_in_stmt(struct stmt *stmt, void *context)
{
    struct finder *finder = context;
    if (stmt->kind == STMT_DIRECTIVE)
        return find_in_directive(stmt, finder);
    if (stmt->kind != STMT_BLOCK && !stmt_is_loop(stmt))
        return true;
    find_inside(stmt, (struct finder){finder->plan, finder->function, finder->outer,
                                      finder->loop || !stmt_is_loop(stmt) ? finder->loop : stmt});
    return false;
}

void find_constructs(struct plan *plan)
{
    const struct construct *declared = NULL;
    FOR_EACH (directive, plan->unit->file_directives) {
        if (directive->kind == DIRECTIVE_ROUTINE)
            continue;
        const struct construct *construct = add_construct(plan, directive, NULL, NULL, declared);
        if (directive->kind == DIRECTIVE_DECLARE)
            declared = construct;
    }
    FOR_EACH (function, plan->unit->functions)
        find_inside(function->body, (struct finder){plan, function, declared, NULL});
}

bool mapping_is_of_object(const struct mapping *mapping)
{
    const struct type *type = mapping->item->base->type;
    if (mapping->item->ranges.count || (mapping->flags & (ACCC_MAP_ATTACH | ACCC_MAP_UNBOUNDED)))
        return false;
    return !mapping->inferred || (type->kind != TYPE_POINTER && (type->size || type_is_variable_array(type)));
}

const struct clause_item *directive_item(const struct directive *directive, enum clause_kind kind,
                                         const struct variable *variable)
{
    FOR_EACH (clause, directive->clauses)
        if (clause->kind == kind)
            FOR_EACH (item, clause->items)
                if (item->variable == variable && item->base->kind == EXPR_VARIABLE)
                    return item;
    return NULL;
}

const struct mapping *visible_mapping(const struct construct *construct, const struct variable *variable)
{
    for (; construct; construct = construct->outer) {
        const struct mapping *found = NULL;
        FOR_EACH_OF (mapping, mappings_of(construct, variable)) {
            const struct clause_item *item = mapping->item;
            bool maps_it = item->base->kind == EXPR_VARIABLE &&
                           !(mapping->flags & (ACCC_MAP_ATTACH | ACCC_MAP_DEVICEPTR | ACCC_MAP_UNBOUNDED));
            if (maps_it && (!found || (item->ranges.count && !found->item->ranges.count)))
                found = mapping;
        }
        if (found)
            return found;
    }
    return NULL;
}

mapping_list visible_sections(struct arena *arena, const struct construct *construct, const struct variable *variable)
{
    mapping_list sections = {0};
    for (; construct; construct = construct->outer) {
        mapping_list mappings = mappings_of(construct, variable);
        FOR_EACH (mapping, mappings) {
            const struct clause_item *item = mapping->item;
            if (item->base->kind != EXPR_VARIABLE ||
                (mapping->flags & (ACCC_MAP_ATTACH | ACCC_MAP_DEVICEPTR | ACCC_MAP_UNBOUNDED)))
                continue;
            bool is_section = item->ranges.count || mapping->inferred;
            /* The maps of a directive at file scope no longer exist when a function's construct runs. */
            if (is_section ? !construct->function || (mapping->inferred && mapping->inferred->is_least)
                           : variable->type->kind != TYPE_POINTER)
                return (mapping_list){0};
            if (is_section)
                LIST_PUSH(arena, sections, mapping);
        }
        if (sections.count && sections.items[0]->inferred)
            break;
    }
    return sections;
}

bool variable_may_be_present(const struct plan *plan, const struct variable *variable)
{
    return variable_is_static(variable) || variable->is_address_taken || LIST_HAS(plan->in_data_clauses, variable);
}

bool visible_deviceptr(const struct construct *construct, const struct variable *variable)
{
    const struct mapping *mapping = visible_mapping(construct, variable);
    for (; construct; construct = construct->outer) {
        if (directive_item(construct->directive, CLAUSE_DEVICEPTR, variable) ||
            (directive_item(construct->directive, CLAUSE_USE_DEVICE, variable) && variable->type->kind == TYPE_POINTER))
            return true;
        if (mapping && mapping->construct == construct)
            break;
    }
    return false;
}

bool mapping_is_current(struct plan *plan, const struct mapping *mapping)
{
    struct construct *construct = mapping->construct;
    if (!construct->function)
        return false;
    if (!construct->effects) {
        struct effects effects = construct->stmt->body ? effects_of_stmt(plan->arena, construct->stmt->body)
                                                       : *function_effects(construct->function);
        construct->effects = arena_copy(plan->arena, &effects, sizeof effects);
    }
    return !LIST_HAS(construct->effects->written, mapping->item->variable);
}
