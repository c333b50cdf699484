/* The `captures` pass turns the outer variables that a kernel uses into its parameters. A scalar is passed by value
 * where possible. Other scalars, and all aggregates, are passed as pointers that the runtime translates to device
 * addresses, and each use of such a variable becomes a dereference of its pointer. */
#include "accc_abi.h"
#include "lowering/analysis/scalars.h"
#include "lowering/directives/constructs.h"
#include "lowering/groups.h"
#include "lowering/passes.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"

static bool is_passed_by_value(const struct kernel *kernel, const struct variable *variable)
{
    const struct region *region = kernel->region;
    if (!type_is_scalar(variable->type))
        return false;
    if (variable->type->kind == TYPE_POINTER)
        return !pointer_lives_on_device(region, variable);
    if (LIST_HAS(region->on_host, variable))
        return !LIST_HAS(kernel->results, variable);
    return !variable_is_shared(region, variable) || !visible_mapping(region->construct, variable);
}

static struct parameter *add_parameter(struct arena *arena, struct kernel *kernel, struct variable *variable,
                                       unsigned kind, struct expr *value)
{
    const char *name = variable->is_generated ? "(temporary)" : variable->name;
    struct parameter *parameter = ARENA_NEW(arena, struct parameter, .name = name, .kind = kind, .variable = variable,
                                            .value = value, .lookup.base = value);
    LIST_PUSH(arena, kernel->parameters, parameter);
    return parameter;
}

static struct parameter *add_reference(struct arena *arena, struct kernel *kernel, struct variable *variable,
                                       unsigned kind)
{
    const struct type *type = variable->type;
    struct variable *handle = variable_like(arena, variable, handle_type(arena, type_writable(arena, type)));
    handle->points_to = variable;
    struct expr *object = build_variable(arena, variable);
    struct expr *address = type->kind == TYPE_ARRAY ? build_decay(arena, object) : build_address(arena, object);
    struct parameter *parameter = add_parameter(arena, kernel, handle, kind, address);
    if (type->size || type_is_variable_array(type))
        parameter->lookup.bytes = build_size_of(arena, type);
    return parameter;
}

void copy_written_values(struct plan *plan, struct kernel *kernel)
{
    struct arena *arena = plan->arena;
    struct effects effects = effects_of_stmt(arena, kernel->body);
    FOR_EACH (variable, effects.written) {
        if (LIST_HAS(effects.declared, variable) || plan_static(plan, variable) ||
            !is_passed_by_value(kernel, variable))
            continue;
        struct variable *copy = variable_like(arena, variable, variable->type);
        replace_variable(arena, kernel->body, variable, copy);
        wrap_in_block(arena, kernel->body);
        stmt_prepend(arena, kernel->body, build_declare(arena, copy, build_variable(arena, variable)));
        if (variable->type->kind != TYPE_POINTER || !LIST_HAS(kernel->results, variable))
            continue;
        /* The pointer's value is translated on the way in, so its new value is returned through a separate
         * parameter. */
        struct variable *slot = add_reference(arena, kernel, variable, ACCC_PARAMETER_RESULT)->variable;
        stmt_append(arena, kernel->body,
                    build_initialization(arena, build_dereference(arena, build_variable(arena, slot)),
                                         build_variable(arena, copy)));
    }
}

static void snapshot_section(struct arena *arena, struct parameter *parameter, const struct clause_item *item)
{
    parameter->kind = ACCC_PARAMETER_SNAPSHOT;
    if (!item->ranges.count)
        return;
    struct range range = item->ranges.items[0];
    parameter->lookup.inside = build_binary(arena, OPERATOR_ADD, item->base, range.lower);
    parameter->lookup.bytes =
        build_binary(arena, OPERATOR_MULTIPLY, range.length, build_size_of(arena, item->base->type->target));
}

static bool may_be_absent(const struct region *region, const struct variable *variable)
{
    const struct mapping *mapping = visible_mapping(region->construct, variable);
    return mapping && mapping->clause == CLAUSE_NO_CREATE;
}

static void look_up_by_sections(struct arena *arena, const struct kernel *kernel, const struct variable *variable,
                                struct parameter *parameter)
{
    struct lookup *lookup = &parameter->lookup;
    lookup->sections = visible_sections(arena, kernel->region->construct, variable);
    if (!lookup->sections.count)
        return;
    lookup->whole_bytes = lookup->bytes;
    lookup->bytes = NULL;
    FOR_EACH (range, kernel->touched) {
        if (range.variable != variable)
            continue;
        struct expr *length = build_binary(arena, OPERATOR_MAX, range.length, build_integer(arena, &type_long, 0));
        lookup->inside = build_binary(arena, OPERATOR_ADD, lookup->base, range.lower);
        lookup->bytes = build_binary(arena, OPERATOR_MULTIPLY, length, build_size_of(arena, variable->type->target));
    }
    if (!lookup->bytes && lookup->sections.items[0]->construct != kernel->region->construct)
        parameter->flags |= ACCC_MAY_LEAVE_SECTION;
}

/* Code that `acc_on_device` keeps for the host may follow pointers to data that no device has. */
static bool is_for_host_alone(const struct kernel *kernel, const struct variable *pointer)
{
    const struct schedule *schedule = kernel->schedules[DEVICE_OPENCL];
    if (!schedule || !schedule->lacks_host_branches)
        return false;
    for (; schedule; schedule = schedule->next)
        if (stmt_uses(schedule->body, pointer) || stmt_uses(schedule->finish, pointer))
            return false;
    return true;
}

static void capture_pointer(struct plan *plan, struct kernel *kernel, struct variable *pointer)
{
    struct arena *arena = plan->arena;
    const struct region *region = kernel->region;
    const struct clause_item *private = directive_item(region->construct->directive, CLAUSE_FIRSTPRIVATE, pointer);
    struct parameter *parameter =
        add_parameter(arena, kernel, pointer, ACCC_PARAMETER_MAPPED, build_variable(arena, pointer));
    if (pointer->type->target->kind == TYPE_FUNCTION || visible_deviceptr(region->construct, pointer)) {
        parameter->kind = ACCC_PARAMETER_DEVICE;
    } else if (private && private->ranges.count) {
        snapshot_section(arena, parameter, private);
    } else {
        bool is_set_inside = LIST_HAS(region->effects.declared, pointer) ||
                             (LIST_HAS(region->effects.written, pointer) &&
                              !scalars_live_before(arena, region->construct->stmt, pointer));
        if (may_be_absent(region, pointer) || is_for_host_alone(kernel, pointer) ||
            !LIST_HAS(region->effects.followed, pointer) || (is_set_inside && LIST_HAS(kernel->results, pointer)))
            parameter->kind = ACCC_PARAMETER_MAYBE_MAPPED;
        look_up_by_sections(arena, kernel, pointer, parameter);
    }
}

/* A scalar that the kernel only reads is loaded once, since any store might otherwise seem to change it. */
static struct expr *load_at_start(struct arena *arena, struct kernel *kernel, struct variable *variable,
                                  const struct expr *value)
{
    struct variable *copy = variable_like(arena, variable, variable->type);
    FOR_EACH_SCHEDULE (schedule, kernel) {
        stmt_prepend(arena, schedule->body, build_declare(arena, copy, clone_expr(arena, value)));
        if (stmt_uses(schedule->finish, variable))
            stmt_prepend(arena, schedule->finish, build_declare(arena, copy, clone_expr(arena, value)));
    }
    return build_variable(arena, copy);
}

/* This function and the next return the expression that replaces the variable in the kernel, or null to leave it. */
static struct expr *capture_number(struct plan *plan, struct kernel *kernel, struct variable *variable)
{
    struct arena *arena = plan->arena;
    const struct region *region = kernel->region;
    if (!variable_is_shared(region, variable) || LIST_HAS(region->on_host, variable) ||
        !variable_may_be_present(plan, variable)) {
        add_parameter(arena, kernel, variable, ACCC_PARAMETER_VALUE, build_variable(arena, variable));
        return NULL;
    }
    struct variable *value = variable_like(arena, variable, variable->type);
    add_parameter(arena, kernel, value, ACCC_PARAMETER_VALUE, build_variable(arena, variable));
    struct expr *place =
        build_variable(arena, add_reference(arena, kernel, variable, ACCC_PARAMETER_IF_PRESENT)->variable);
    return load_at_start(
        arena, kernel, variable,
        build_conditional(arena, place, build_dereference(arena, place), build_variable(arena, value)));
}

static struct expr *capture_object(struct plan *plan, struct kernel *kernel, struct variable *variable,
                                   const struct effects *effects)
{
    struct arena *arena = plan->arena;
    const struct region *region = kernel->region;
    const struct clause_item *private = directive_item(region->construct->directive, CLAUSE_FIRSTPRIVATE, variable);
    struct parameter *parameter = add_reference(arena, kernel, variable, ACCC_PARAMETER_MAPPED);
    if (LIST_HAS(region->on_host, variable))
        parameter->kind = LIST_HAS(kernel->results, variable) ? ACCC_PARAMETER_RESULT : ACCC_PARAMETER_SNAPSHOT;
    else if (private)
        snapshot_section(arena, parameter, private);
    else if (may_be_absent(region, variable))
        parameter->kind = ACCC_PARAMETER_MAYBE_MAPPED;
    if (!type_is_scalar(variable->type) && !private && !LIST_HAS(region->on_host, variable))
        look_up_by_sections(arena, kernel, variable, parameter);
    struct expr *object = object_at(arena, build_variable(arena, parameter->variable), variable->type);
    bool is_constant = type_is_scalar(variable->type) && !variable->type->is_volatile &&
                       !LIST_HAS(effects->written, variable) && parameter->kind == ACCC_PARAMETER_MAPPED &&
                       !(effects->writes_memory &&
                         (routines_may_use(region, variable) || variable->is_address_taken ||
                          LIST_HAS(region->effects.escaped, variable) || LIST_HAS(region->in_memory, variable)));
    return is_constant ? load_at_start(arena, kernel, variable, object) : object;
}

static bool is_provided(const struct plan *plan, const struct kernel *kernel, const struct variable *variable)
{
    return variable->storage_plan || plan_static(plan, variable) || parameter_of(kernel, variable);
}

void capture_variables(struct plan *plan, struct kernel *kernel)
{
    struct arena *arena = plan->arena;
    struct effects effects = effects_of_stmt(arena, kernel->body);
    variable_list captured = {0};
    FOR_EACH_SCHEDULE (schedule, kernel) {
        struct stmt *code = whole_schedule(arena, schedule);
        FOR_EACH_OF (declaration, find_statements(arena, code, STMT_DECLARE))
            if (declaration->variable->storage_plan && declaration->variable->storage_plan->object)
                LIST_PUSH(arena, code->children,
                          build_evaluate(arena, build_size_of(arena, declaration->variable->storage_plan->object)));
        FOR_EACH_OF (variable, free_variables_of(arena, code))
            if (!is_provided(plan, kernel, variable))
                LIST_ADD(arena, captured, variable);
    }
    struct map *replacements = NULL;
    FOR_EACH (variable, captured) {
        if (!is_passed_by_value(kernel, variable))
            map_put_at(arena, &replacements, variable, capture_object(plan, kernel, variable, &effects));
        else if (variable->type->kind == TYPE_POINTER)
            capture_pointer(plan, kernel, variable);
        else
            map_put_at(arena, &replacements, variable, capture_number(plan, kernel, variable));
    }
    FOR_EACH_SCHEDULE (schedule, kernel) {
        replace_variables(arena, schedule->body, replacements);
        replace_variables(arena, schedule->finish, replacements);
    }
}
