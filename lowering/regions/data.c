/* Gives a data clause to each variable that needs one and has none (OpenACC 2.6.2). For a pointer, the bounds come
 * from a reduction clause or from its subscripts; failing those, the launch looks it up. */
#include "accc_abi.h"
#include "lowering/analysis/footprint.h"
#include "lowering/directives/constructs.h"
#include "lowering/passes.h"
#include "lowering/print/printer.h"
#include "lowering/regions/loop_variables.h"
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

static void add_mapping(struct plan *plan, struct region *region, const struct clause_item *item, bool is_read,
                        bool is_written)
{
    enum clause_kind clause = !is_written ? CLAUSE_COPYIN : is_read ? CLAUSE_COPY : CLAUSE_COPYOUT;
    bool must_be_present = has_default(region, CLAUSE_DEFAULT_PRESENT) && !type_is_arithmetic(item->variable->type);
    construct_add_mapping(plan->arena, region->construct, item, must_be_present ? CLAUSE_PRESENT : clause, true);
}

/* A data construct with an `if` clause may have mapped nothing. */
static bool is_surely_mapped(const struct region *region, const struct variable *variable)
{
    const struct mapping *mapping = visible_mapping(region->construct, variable);
    return mapping && (mapping->construct == region->construct || mapping->clause == CLAUSE_NO_CREATE ||
                       !directive_clause(mapping->construct->directive, CLAUSE_IF));
}

static const struct reduction *find_reduction(struct arena *arena, const struct region *region,
                                              const struct variable *variable)
{
    FOR_EACH (kernel, region->kernels) {
        const struct reduction *found = reduction_of(kernel->reductions, variable);
        FOR_EACH_OF (loop, find_statements(arena, kernel->body, STMT_FOR))
            found = found ? found : reduction_of(loop->loop->reductions, variable);
        if (found)
            return found;
    }
    return NULL;
}

static bool is_known_at_entry(struct plan *plan, const struct region *region, const struct expr *bound)
{
    FOR_EACH_OF (variable, effects_of_expr(plan->arena, bound).used)
        if (LIST_HAS(region->effects.declared, variable) || plan_static(plan, variable))
            return false;
    return true;
}

/* The host evaluates bounds, and its value of a scalar may be stale if a kernel changes the device's. */
static bool may_be_stale(const struct plan *plan, const struct expr *bound)
{
    FOR_EACH_OF (variable, effects_of_expr(plan->arena, bound).used)
        if (LIST_HAS(plan->in_data_clauses, variable))
            FOR_EACH (region, plan->regions)
                if (LIST_HAS(region->effects.written, variable))
                    return true;
    return false;
}

/* Where the assumption fails and the data is present, an empty section leaves the launch to look it up. */
static struct expr *if_trusted(struct arena *arena, const struct region *region, struct variable *pointer,
                               const struct expr *assumption, struct expr *bound)
{
    static const struct type site_type = {.kind = TYPE_OPAQUE, .spelling = "struct accc_site"};
    static const struct type type = {.kind = TYPE_FUNCTION, .target = &type_int};
    static struct function function = {.name = "accc_needs_doubtful_bounds", .type = &type, .is_file_scope = true};
    if (!assumption)
        return bound;
    struct variable *site =
        build_temporary(arena, arena_format(arena, "site_%d", region->construct->number), &site_type);
    struct expr *arguments[] = {build_address(arena, build_variable(arena, site)),
                                ARENA_NEW(arena, struct expr, .kind = EXPR_STRING,
                                          .type = type_pointer_to(arena, &type_char),
                                          .text = arena_format(arena, "\"%s\"", pointer->name)),
                                build_decay(arena, build_variable(arena, pointer))};
    struct expr *is_trusted = build_binary(arena, OPERATOR_OR, clone_expr(arena, assumption),
                                           build_call(arena, &function, (expr_list){arguments, COUNT_OF(arguments)}));
    return build_conditional(arena, is_trusted, bound, build_integer(arena, &type_long, 0));
}

/* `footprints` is made when first needed. */
static bool map_by_footprint(struct plan *plan, struct region *region, struct variable *pointer,
                             struct footprints **footprints)
{
    struct footprint footprint;
    if (!plan_moves_data(plan) || has_default(region, CLAUSE_DEFAULT_PRESENT))
        return false;
    if (!*footprints)
        *footprints = footprints_create(plan->analysis, region->construct->stmt);
    if (!footprint_of_pointer(*footprints, pointer, &footprint) || may_be_stale(plan, footprint.lower) ||
        may_be_stale(plan, footprint.length))
        return false;
    struct clause_item *item = item_for(plan->arena, region, pointer);
    item->text = section_text(plan, item->text, footprint.usual_lower, footprint.usual_length);
    if (strlen(item->text) > LONGEST_SHOWN_SECTION)
        item->text = arena_format(plan->arena, "%s[...]", pointer->name);
    LIST_PUSH(plan->arena, item->ranges,
              (struct range){if_trusted(plan->arena, region, pointer, footprint.assumption, footprint.lower),
                             if_trusted(plan->arena, region, pointer, footprint.assumption, footprint.length)});
    add_mapping(plan, region, item, footprint.needs_old_values, footprint.is_written);
    return true;
}

/* `copy(s.a[0:n])` says nothing of `s`, through which the region reaches that array. */
static expr_list mapped_members(struct arena *arena, const struct region *region, const struct variable *variable)
{
    expr_list members = {0};
    for (const struct construct *construct = region->construct; construct; construct = construct->outer)
        FOR_EACH (mapping, construct->mappings)
            if (mapping->item->variable == variable && mapping->item->ranges.count &&
                mapping->item->base->kind == EXPR_MEMBER && mapping->item->base->type->kind == TYPE_POINTER)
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

static void map_pointer(struct plan *plan, struct region *region, struct variable *pointer,
                        struct footprints **footprints)
{
    struct arena *arena = plan->arena;
    if (directive_item(region->construct->directive, CLAUSE_PRESENT, pointer) ||
        !LIST_HAS(region->effects.followed, pointer))
        return;
    expr_list members = mapped_members(arena, region, pointer);
    const struct reduction *reduction = find_reduction(arena, region, pointer);
    const struct section *section = reduction ? &reduction->section : NULL;
    struct clause_item *item = item_for(arena, region, pointer);
    if (section && section->length && section->base->kind == EXPR_VARIABLE &&
        is_known_at_entry(plan, region, section->lower) && is_known_at_entry(plan, region, section->length)) {
        add_bounds(plan, item, section->lower, section->length);
        add_mapping(plan, region, item, true, true);
    } else if (!map_by_footprint(plan, region, pointer, footprints) && members.count &&
               members.items[0]->operands.items[0]->kind == EXPR_DEREFERENCE) {
        add_bounds(plan, item, build_integer(arena, &type_long, 0), build_integer(arena, &type_long, 1));
        add_mapping(plan, region, item, true, LIST_HAS(region->effects.written_through, pointer));
    }
    attach_members(plan, region, pointer, members);
}

static void map_object(struct plan *plan, struct region *region, struct variable *variable, bool is_written,
                       struct footprints **footprints)
{
    const struct type *type = variable->type;
    if (!type->size && !type_is_variable_array(type)) {
        map_by_footprint(plan, region, variable, footprints);
        return;
    }
    expr_list members = mapped_members(plan->arena, region, variable);
    add_mapping(plan, region, item_for(plan->arena, region, variable), true,
                is_written && !type_innermost(type)->is_const);
    attach_members(plan, region, variable, members);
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
    /* PGI asks for a clause only where data would move. */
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

static bool needs_copy(const struct plan *plan, const struct region *region, const struct variable *scalar,
                       bool is_written)
{
    return is_written || LIST_HAS(region->effects.escaped, scalar) || routines_may_use(region, scalar) ||
           (region_has(region, CLAUSE_ASYNC) && LIST_HAS(plan->async_results, scalar));
}

void map_implicitly(struct plan *plan, struct region *region)
{
    struct arena *arena = plan->arena;
    struct stmt *code = build_block(arena);
    LIST_PUSH(arena, code->children, region->body);
    FOR_EACH (kernel, region->kernels)
        LIST_PUSH(arena, code->children, kernel->body);
    struct effects effects = effects_of_stmt(arena, code);
    struct footprints *footprints = NULL;
    FOR_EACH (variable, region->outer) {
        if (!LIST_HAS(effects.used, variable))
            continue;
        if (has_default(region, CLAUSE_DEFAULT_NONE))
            check_default_none(plan, region, variable, code);
        const struct clause_item *firstprivate =
            directive_item(region->construct->directive, CLAUSE_FIRSTPRIVATE, variable);
        if (is_surely_mapped(region, variable) || visible_deviceptr(region->construct, variable))
            continue;
        /* A guard takes addresses without writing. */
        bool is_written = LIST_HAS(effects.written, variable) &&
                          (type_is_scalar(variable->type) || LIST_HAS(region->effects.written, variable) ||
                           reduction_of(region->reductions, variable) || find_reduction(arena, region, variable));
        if (variable->type->kind == TYPE_POINTER) {
            if (!firstprivate || !firstprivate->ranges.count)
                map_pointer(plan, region, variable, &footprints);
        } else if (variable_is_shared(region, variable) && !LIST_HAS(region->on_host, variable) &&
                   (!type_is_scalar(variable->type) || needs_copy(plan, region, variable, is_written) ||
                    visible_mapping(region->construct, variable))) {
            map_object(plan, region, variable, is_written, &footprints);
        }
    }
    footprints_destroy(footprints);
}
