/* The `data` pass adds an implicit data clause for each variable that a region needs and no clause maps (OpenACC
 * 2.6.2).
 *
 * An array or struct is mapped by its type's size. A pointer's bounds come from a reduction clause, or are inferred
 * from its subscripts. If neither gives bounds, the launch looks the pointer up among the data that is present.
 *
 * A clause's bounds and direction are narrowed to what the code does through that variable alone. If another variable
 * turns out to alias the same bytes, libacc widens the clause again at run time. */
#include "accc_abi.h"
#include "lowering/analysis/scalars.h"
#include "lowering/directives/constructs.h"
#include "lowering/passes.h"
#include "lowering/print/printer.h"
#include "lowering/regions/inference.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/memory/pointers.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

enum { LONGEST_SHOWN_SECTION = 160 };

/* A default clause on a data construct holds for the compute constructs in it (OpenACC 2.6.2). */
static bool has_default(const struct region *region, enum clause_kind kind)
{
    for (const struct construct *construct = region->construct; construct; construct = construct->outer)
        if (directive_clause(construct->directive, CLAUSE_DEFAULT_PRESENT) ||
            directive_clause(construct->directive, CLAUSE_DEFAULT_NONE))
            return directive_clause(construct->directive, kind);
    return false;
}

static struct clause_item *item_for(struct arena *arena, const struct region *region, struct variable *variable)
{
    return ARENA_NEW(arena, struct clause_item, .text = variable->name, .variable = variable,
                     .offset = region->construct->stmt->span.begin, .base = build_variable(arena, variable));
}

static const char *section_text(struct plan *plan, const char *name, const struct expr *lower,
                                const struct expr *length)
{
    int64_t value = 0;
    bool starts_at_zero = expr_constant(lower, &value) && !value;
    return arena_format(plan->arena, "%s[%s:%s]", name, starts_at_zero ? "" : describe_expr(plan, lower),
                        describe_expr(plan, length));
}

static void add_bounds(struct plan *plan, struct clause_item *item, struct expr *lower, struct expr *length)
{
    item->text = section_text(plan, item->text, lower, length);
    LIST_PUSH(plan->arena, item->ranges, (struct range){lower, length});
}

/* Adds an implicit mapping. One that becomes `present` keeps its copy directions, which apply to any parts of the data
 * that turn out not to be present. */
static struct mapping *add_mapping(struct plan *plan, struct region *region, const struct clause_item *item,
                                   bool is_read, bool is_written)
{
    enum clause_kind clause = !is_written ? CLAUSE_COPYIN : is_read ? CLAUSE_COPY : CLAUSE_COPYOUT;
    struct mapping *mapping = construct_add_mapping(plan->arena, region->construct, item, clause, true);
    FOR_EACH_OF (other, mappings_of(region->construct, item->variable))
        if (!other->is_implicit)
            mapping->flags |= ACCC_MAP_REMAINDER;
    if (LIST_HAS(region->device_pointers, item->variable))
        return mapping;
    if (directive_item(region->construct->directive, CLAUSE_PRESENT, item->variable) ||
        (has_default(region, CLAUSE_DEFAULT_PRESENT) && !type_is_arithmetic(item->variable->type))) {
        mapping->clause = CLAUSE_PRESENT;
        mapping->flags |= ACCC_MAP_PRESENT | ACCC_MAP_IN;
    }
    return mapping;
}

/* A data construct with an `if` clause may have mapped nothing. */
static bool is_surely_mapped(const struct region *region, const struct variable *variable)
{
    const struct mapping *mapping = visible_mapping(region->construct, variable);
    return mapping && (mapping->construct == region->construct || mapping->clause == CLAUSE_NO_CREATE ||
                       !directive_clause(mapping->construct->directive, CLAUSE_IF));
}

/* The reductions of all the kernels and their loops. reduction_of searches from the end, so the list is reversed to
 * make it find a variable's first reduction. */
static reduction_list find_reductions(struct arena *arena, const struct region *region)
{
    LIST(reduction_list) lists = {0};
    FOR_EACH (kernel, region->kernels) {
        LIST_PUSH(arena, lists, kernel->reductions);
        FOR_EACH_OF (loop, find_statements(arena, kernel->body, STMT_FOR))
            LIST_PUSH(arena, lists, loop->loop->reductions);
    }
    reduction_list all = {0};
    while (lists.count--)
        LIST_PUSH_ALL(arena, all, lists.items[lists.count]);
    return all;
}

static bool is_known_at_entry(struct plan *plan, const struct region *region, const struct expr *bound)
{
    FOR_EACH_OF (variable, effects_of_expr(plan->arena, bound).used)
        if (LIST_HAS(region->effects.declared, variable) || plan_static(plan, variable))
            return false;
    return true;
}

static bool map_by_footprint(struct inference *inference, struct variable *pointer)
{
    struct plan *plan = inference->plan;
    struct footprint footprint;
    const struct inferred_range *range = infer_range(inference, pointer, &footprint);
    if (!range)
        return false;
    struct clause_item *item = item_for(plan->arena, inference->region, pointer);
    struct mapping *mapping =
        add_mapping(plan, inference->region, item, footprint.needs_old_values || callees_may_read_globals(inference),
                    footprint.is_written);
    mapping->inferred = range;
    mapping->flags |= (footprint.is_loose ? ACCC_MAP_LOOSE : 0) | (footprint.is_sparse ? ACCC_MAP_SPARSE : 0);
    if (mapping->clause != CLAUSE_PRESENT)
        item->text = section_text(plan, item->text, footprint.usual_lower, footprint.usual_length);
    if (strlen(item->text) > LONGEST_SHOWN_SECTION)
        item->text = arena_format(plan->arena, "%s[...]", pointer->name);
    return true;
}

/* The pointer members of the variable whose sections clauses name. `copy(s.a[0:n])` does not map `s` itself, yet the
 * region reaches the array through `s`, so `s.a` must be attached. */
static expr_list mapped_members(struct arena *arena, const struct region *region, const struct variable *variable)
{
    expr_list members = {0};
    for (const struct construct *construct = region->construct; construct; construct = construct->outer)
        FOR_EACH_OF (mapping, mappings_of(construct, variable))
            if (mapping->item->ranges.count && mapping->item->base->kind == EXPR_MEMBER &&
                mapping->item->base->type->kind == TYPE_POINTER)
                LIST_PUSH(arena, members, mapping->item->base);
    return members;
}

static void attach_members(struct plan *plan, struct region *region, struct variable *variable, expr_list members)
{
    FOR_EACH (member, members) {
        struct clause_item *item = item_for(plan->arena, region, variable);
        item->base = member;
        item->text = describe_expr(plan, member);
        construct_add_mapping(plan->arena, region->construct, item, CLAUSE_ATTACH, true);
    }
}

/* Whether a clause names a member of `*pointer`, which shows that the struct exists. */
static bool has_mapped_member(const struct region *region, const struct variable *pointer)
{
    for (const struct construct *construct = region->construct; construct; construct = construct->outer) {
        FOR_EACH (clause, construct->directive->clauses) {
            FOR_EACH (item, clause->items) {
                const struct expr *record = item->base;
                while (record->kind == EXPR_MEMBER)
                    record = record->operands.items[0];
                if (clause->kind != CLAUSE_PRIVATE && clause->kind != CLAUSE_FIRSTPRIVATE &&
                    item->variable == pointer && record != item->base && record->kind == EXPR_DEREFERENCE &&
                    record->operands.items[0]->kind == EXPR_VARIABLE)
                    return true;
            }
        }
    }
    return false;
}

/* The number of times that the region's code has `pointer->member`. */
static size_t count_members_of(struct arena *arena, const struct region *region, const struct variable *pointer)
{
    size_t count = 0;
    FOR_EACH_OF (member, find_expressions(arena, region->construct->stmt, EXPR_MEMBER)) {
        const struct expr *record = member->operands.items[0];
        count += record->kind == EXPR_DEREFERENCE && record->operands.items[0]->kind == EXPR_VARIABLE &&
                 record->operands.items[0]->variable == pointer;
    }
    return count;
}

static bool only_names_members(struct arena *arena, const struct region *region, const struct variable *pointer)
{
    size_t uses = 0;
    FOR_EACH_OF (use, find_expressions(arena, region->construct->stmt, EXPR_VARIABLE))
        uses += use->variable == pointer;
    return uses == count_members_of(arena, region, pointer);
}

/* An array of length 0 or 1 at the end of a struct counts too: it is the old way to write a flexible array member. */
static bool has_flexible_member(const struct record *record)
{
    const struct type *last = record->members.count ? record->members.items[record->members.count - 1]->type : NULL;
    return last && (last->kind == TYPE_RECORD ? has_flexible_member(last->record)
                                              : last->kind == TYPE_ARRAY && last->length <= 1);
}

/* Maps the one struct that a pointer points to, where no bounds could be inferred. Unless a clause names one of its
 * members, at least part of the struct must already be present. */
static void map_struct_behind(struct plan *plan, struct region *region, struct variable *pointer)
{
    struct arena *arena = plan->arena;
    const struct type *target = pointer->type->target;
    bool is_named = has_mapped_member(region, pointer);
    if (!plan_moves_data(plan) || target->kind != TYPE_RECORD || !target->size ||
        (!is_named && LIST_HAS(region->effects.written, pointer)))
        return;
    struct clause_item *item = item_for(arena, region, pointer);
    struct mapping *mapping =
        add_mapping(plan, region, item, true, LIST_HAS(region->effects.written_through, pointer) && !target->is_const);
    mapping->inferred =
        ARENA_NEW(arena, struct inferred_range, build_integer(arena, &type_long, 0),
                  build_integer(arena, &type_long, 1), build_size_of(arena, target),
                  .is_least = has_flexible_member(target->record) || !only_names_members(arena, region, pointer));
    mapping->flags |= ACCC_MAP_REMAINDER;
    if (!is_named) {
        mapping->clause = CLAUSE_PRESENT;
        mapping->flags |= ACCC_MAP_PRESENT | ACCC_MAP_LOOSE;
    }
    if (mapping->clause != CLAUSE_PRESENT)
        item->text = arena_format(arena, "%s[:1]", pointer->name);
}

static void map_pointer(struct inference *inference, struct variable *pointer, const struct reduction *reduction)
{
    struct plan *plan = inference->plan;
    struct region *region = inference->region;
    struct arena *arena = plan->arena;
    if (!LIST_HAS(region->effects.followed, pointer))
        return;
    expr_list members = mapped_members(arena, region, pointer);
    const struct section *section = reduction ? &reduction->section : NULL;
    if (section && section->length && section->base->kind == EXPR_VARIABLE &&
        is_known_at_entry(plan, region, section->lower) && is_known_at_entry(plan, region, section->length)) {
        struct clause_item *item = item_for(arena, region, pointer);
        add_bounds(plan, item, section->lower, section->length);
        add_mapping(plan, region, item, true, true);
    } else if (!map_by_footprint(inference, pointer)) {
        map_struct_behind(plan, region, pointer);
    }
    attach_members(plan, region, pointer, members);
}

static void map_object(struct inference *inference, struct variable *variable, bool is_written)
{
    struct plan *plan = inference->plan;
    struct region *region = inference->region;
    const struct type *type = variable->type;
    if (!type->size && !type_is_variable_array(type)) {
        map_by_footprint(inference, variable);
        return;
    }
    expr_list members = mapped_members(plan->arena, region, variable);
    bool is_constant = type_innermost(type)->is_const;
    is_written |= effects_callees_write(plan->arena, &region->effects, variable);
    struct mapping *mapping =
        add_mapping(plan, region, item_for(plan->arena, region, variable), true, is_written && !is_constant);
    mapping->flags |= is_constant ? ACCC_MAP_CONSTANT : 0;
    struct footprint footprint = {.is_loose = true};
    if (type->kind == TYPE_ARRAY)
        mapping->inferred = infer_range(inference, variable, &footprint);
    else if (type->kind == TYPE_RECORD)
        mapping->inferred = infer_members(inference, variable);
    if (type->kind == TYPE_ARRAY && (!mapping->inferred || footprint.is_loose))
        mapping->flags |= ACCC_MAP_LOOSE;
    attach_members(plan, region, variable, members);
}

static bool has_own_section(const struct region *region, const struct variable *pointer)
{
    const struct mapping *mapping = visible_mapping(region->construct, pointer);
    return mapping && mapping->construct == region->construct &&
           !(mapping->inferred && mapping->inferred->is_least && mapping->clause == CLAUSE_PRESENT) &&
           (mapping->inferred || mapping->item->ranges.count);
}

/* Adds an ACCC_MAP_UNBOUNDED mapping for each followed pointer that has no section of its own. Without it, a section
 * that is inferred for one pointer could make another pointer's data look present. */
static void list_unbounded_pointers(struct plan *plan, struct region *region)
{
    bool infers = false;
    FOR_EACH (mapping, region->construct->mappings)
        infers |= mapping->is_implicit && mapping->clause != CLAUSE_PRESENT && mapping->clause != CLAUSE_ATTACH &&
                  (mapping->item->ranges.count || (mapping->inferred && !mapping_is_of_object(mapping)));
    FOR_EACH (pointer, region->outer) {
        /* Nothing else looks up the target of a pointer that stays in memory. */
        bool must_be_present = LIST_HAS(region->device_pointers, pointer);
        if (pointer->type->kind != TYPE_POINTER || !(infers || must_be_present) ||
            !LIST_HAS(region->effects.followed, pointer) || has_own_section(region, pointer) ||
            visible_deviceptr(region->construct, pointer) || is_explicit_firstprivate(region, pointer) ||
            (LIST_HAS(region->effects.written, pointer) &&
             !scalars_live_before(plan->arena, region->construct->stmt, pointer)))
            continue;
        construct_add_mapping(plan->arena, region->construct, item_for(plan->arena, region, pointer), CLAUSE_CREATE,
                              true)
            ->flags |=
            ACCC_MAP_UNBOUNDED | (must_be_present && LIST_HAS(region->effects.read, pointer) ? ACCC_MAP_PRESENT : 0);
    }
}

/* The type of the mapped elements. Null if the mapping has separately allocated rows, which the clause itself
 * attaches. */
static const struct type *element_type(const struct mapping *mapping)
{
    const struct type *type = mapping->item->base->type;
    size_t dimensions = mapping->inferred && !mapping_is_of_object(mapping) ? 1 : mapping->item->ranges.count;
    for (size_t i = 0; i < dimensions; i++) {
        if (i > 0 && type->kind == TYPE_POINTER)
            return NULL;
        type = type->target;
    }
    return type;
}

/* The variables through which the code may reach the data: the variable itself and, if the code passes it on, the
 * locals and parameters that may then alias it. */
static variable_list names_for(struct arena *arena, const struct region *region, const struct pointer_survey *survey,
                               struct variable *variable)
{
    variable_list names = {0};
    LIST_PUSH(arena, names, variable);
    if (variable->type->kind == TYPE_POINTER ? !only_names_members(arena, region, variable)
                                             : LIST_HAS(region->effects.escaped, variable))
        FOR_EACH (followed, survey->followed)
            if (followed.root && !variable_is_static(followed.root) && !LIST_HAS(region->outer, followed.root))
                LIST_ADD(arena, names, (struct variable *)followed.root);
    return names;
}

/* Records where the pointers lie in each mapping's data, so that libacc can attach them. An explicit clause normally
 * copies pointers unchanged. It attaches them too if the code stores no pointers, since the program then cannot tell.
 * The standard does not promise this, so it is not done under -acc=check, which should report a program that needs
 * it. */
static void describe_pointers_inside(struct plan *plan, struct region *region)
{
    struct pointer_survey survey = survey_pointers_with_callees(plan->arena, region->construct->stmt);
    FOR_EACH (mapping, region->construct->mappings) {
        struct variable *variable = mapping->item->variable;
        const struct type *type = element_type(mapping);
        if (mapping->is_implicit && LIST_HAS(region->device_pointers, variable) && mapping_is_of_object(mapping)) {
            mapping->layout = layout_of_pointer(plan->arena);
        } else if (type && type_holds_pointer(type) && (mapping->flags & (ACCC_MAP_IN | ACCC_MAP_OUT))) {
            struct layout layout =
                layout_of(plan->arena, &survey, type, names_for(plan->arena, region, &survey, variable));
            if (mapping->is_implicit || !(layout.is_assigned || plan->options->check))
                mapping->layout = layout;
        }
    }
}

static bool is_named_by_clause(const struct region *region, const struct variable *variable)
{
    for (const struct construct *construct = region->construct; construct; construct = construct->outer)
        FOR_EACH (clause, construct->directive->clauses)
            FOR_EACH (item, clause->items)
                if (item->variable == variable)
                    return true;
    return false;
}

static void check_default_none(struct plan *plan, const struct region *region, const struct variable *variable,
                               const struct stmt *code)
{
    if (variable->is_generated || is_named_by_clause(region, variable))
        return;
    /* PGI's compilers require a clause only where data would move, so a read-only scalar gets just a warning. */
    bool is_read_only_scalar = type_is_arithmetic(variable->type) && !LIST_HAS(region->effects.written, variable);
    FOR_EACH_OF (use, find_expressions(plan->arena, code, EXPR_VARIABLE)) {
        if (use->variable != variable)
            continue;
        bool is_error = !is_read_only_scalar || plan->options->frontend.strict;
        (is_error ? diagnose_error : diagnose_warning)(
            plan->diagnostics, use->span.begin,
            "'%s' is in no clause, which 'default(none)' forbids; add it to a %s clause", variable->name,
            type_is_arithmetic(variable->type) ? "firstprivate or data" : "data");
        return;
    }
}

/* Whether an async construct may have written the scalar, so that its copy back to the host may still be in a queue. */
static bool may_be_written_in_queue(struct plan *plan, const struct region *region, const struct variable *scalar)
{
    const struct function *function = region->construct->function;
    FOR_EACH (other, plan->regions) {
        if (!variable_is_global(scalar) && !scalar->is_address_taken)
            break;
        if (!region_has(other, CLAUSE_ASYNC))
            continue;
        if (routines_may_write(plan, other, scalar))
            return true;
        FOR_EACH (pointer, other->effects.written_through)
            if (scalar->is_address_taken && other->construct->function == function &&
                analysis_points_to(plan->analysis, function, pointer, scalar))
                return true;
    }
    return LIST_HAS(plan->async_results, scalar);
}

static bool needs_copy(struct plan *plan, const struct region *region, const struct variable *scalar, bool is_written)
{
    return is_written || LIST_HAS(region->effects.escaped, scalar) || routines_may_use(region, scalar) ||
           LIST_HAS(region->in_memory, scalar) ||
           (region_has(region, CLAUSE_ASYNC) && may_be_written_in_queue(plan, region, scalar));
}

void map_implicitly(struct plan *plan, struct region *region)
{
    struct arena *arena = plan->arena;
    struct stmt *code = build_block(arena);
    LIST_PUSH(arena, code->children, region->body);
    FOR_EACH (kernel, region->kernels)
        LIST_PUSH(arena, code->children, kernel->body);
    struct effects effects = effects_of_stmt(arena, code);
    struct inference inference = {plan, region, NULL};
    reduction_list reductions = find_reductions(arena, region);
    FOR_EACH (variable, region->outer) {
        if (!LIST_HAS(effects.used, variable))
            continue;
        if (has_default(region, CLAUSE_DEFAULT_NONE))
            check_default_none(plan, region, variable, code);
        const struct clause_item *firstprivate =
            directive_item(region->construct->directive, CLAUSE_FIRSTPRIVATE, variable);
        if (LIST_HAS(region->device_pointers, variable)) {
            map_object(&inference, variable, true);
            continue;
        }
        if (is_surely_mapped(region, variable) || visible_deviceptr(region->construct, variable))
            continue;
        /* A guard takes the addresses of aggregates, which makes `effects` count them as written though they are
         * not. */
        bool is_written = LIST_HAS(effects.written, variable) &&
                          (type_is_scalar(variable->type) || LIST_HAS(region->effects.written, variable) ||
                           reduction_of(region->reductions, variable) || reduction_of(reductions, variable));
        if (variable->type->kind == TYPE_POINTER) {
            if (!firstprivate || !firstprivate->ranges.count)
                map_pointer(&inference, variable, reduction_of(reductions, variable));
        } else if (variable_is_shared(region, variable) && !LIST_HAS(region->on_host, variable) &&
                   (!type_is_scalar(variable->type) || needs_copy(plan, region, variable, is_written) ||
                    visible_mapping(region->construct, variable))) {
            map_object(&inference, variable, is_written);
        }
    }
    footprints_destroy(inference.footprints);
    if (plan_moves_data(plan)) {
        list_unbounded_pointers(plan, region);
        describe_pointers_inside(plan, region);
        FOR_EACH (kernel, region->kernels)
            infer_touched(plan, kernel);
    }
}
