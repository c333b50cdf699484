/* Collects a unit's device code. Starting from the kernels and the routines that other files may call, it follows calls
 * and uses of globals, and gives each a symbol. The symbol of a static function or variable includes a hash of the
 * unit's text, so that statics of the same name in two files stay distinct. */
#include "lowering/device_code.h"

#include "accc_abi.h"
#include "lowering/analysis/library.h"
#include "lowering/directives/deep.h"
#include "lowering/directives/normalize.h"
#include "lowering/groups.h"
#include "lowering/print/printer.h"
#include "lowering/regions/memory/pointers.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"
#include "support/hash.h"

const char *device_routine_symbol(const struct device_code *code, const struct function *function)
{
    struct arena *arena = code->plan->arena;
    const char *version = function->plan && function->plan->original ? "l" : "";
    return function->is_static || function->is_bare_inline
               ? arena_format(arena, "%ss_%s_%lx", version, function->name, (unsigned long)code->module_hash)
               : arena_format(arena, "%sr_%s", version, function->name);
}

const char *device_address_symbol(const struct device_code *code, const struct function *function)
{
    return arena_format(code->plan->arena, "f_%s", device_routine_symbol(code, function));
}

const char *device_call_symbol(struct arena *arena, const struct expr *call)
{
    uint64_t hash = print_hash_passed_type(call->type, HASH_START);
    for (size_t i = 1; i < call->operands.count; i++)
        hash = print_hash_passed_type(call->operands.items[i]->type, hash);
    return arena_format(arena, "t_%lx", (unsigned long)hash);
}

const char *device_global_symbol(const struct device_code *code, const struct variable *variable)
{
    struct plan *plan = code->plan;
    const struct hoisted_static *hoisted = plan_static(plan, variable);
    if (variable->storage == STORAGE_EXTERNAL)
        return arena_format(plan->arena, "g_%s", variable->name);
    return arena_format(plan->arena, "v%td_%s_%lx", hoisted ? hoisted - plan->statics.items + 1 : 0, variable->name,
                        (unsigned long)code->module_hash);
}

static struct device_function *add_routine(struct device_code *code, const struct function *function)
{
    if (map_find_at(code->known, function))
        return map_find_at(code->known, function);
    struct device_function *routine = ARENA_NEW(
        code->plan->arena, struct device_function, .symbol = device_routine_symbol(code, function), .routine = function,
        .body = function->plan ? function->plan->bodies[plan_main_device(code->plan)] : NULL);
    LIST_PUSH(code->plan->arena, code->routines, routine);
    map_put_at(code->plan->arena, &code->known, function, routine);
    return routine;
}

static struct device_global *add_global(struct device_code *code, const struct variable *variable)
{
    if (map_find_at(code->known, variable))
        return map_find_at(code->known, variable);
    bool is_pointer = variable->type->kind == TYPE_POINTER && variable->type->target->kind != TYPE_FUNCTION;
    bool is_resident = plan_static(code->plan, variable) || (type_innermost(variable->type)->is_const && !is_pointer);
    struct device_global *global =
        ARENA_NEW(code->plan->arena, struct device_global, device_global_symbol(code, variable), variable,
                  .flags = is_resident  ? ACCC_GLOBAL_RESIDENT
                           : is_pointer ? ACCC_GLOBAL_POINTER
                                        : 0);
    LIST_PUSH(code->plan->arena, code->globals, global);
    map_put_at(code->plan->arena, &code->known, variable, global);
    return global;
}

/* The parameters through which a kernel returns results. A pointer that is stored through one is translated to a host
 * address at once, so it does not count as a pointer stored in device memory. */
static variable_list result_slots(struct arena *arena, const struct device_function *function)
{
    variable_list slots = {0};
    if (function->kernel)
        FOR_EACH (parameter, function->kernel->parameters)
            if (parameter->kind == ACCC_PARAMETER_RESULT)
                LIST_PUSH(arena, slots, parameter->variable);
    return slots;
}

/* Adds the functions whose addresses `body` takes. Returns the symbols of those addresses. */
static string_list add_addressed(struct device_code *code, const struct stmt *body)
{
    struct plan *plan = code->plan;
    expr_list addresses = find_expressions(plan->arena, body, EXPR_DECAY);
    LIST_PUSH_ALL(plan->arena, addresses, find_expressions(plan->arena, body, EXPR_ADDRESS));
    string_list symbols = {0};
    FOR_EACH (address, addresses) {
        const struct expr *name = address->operands.items[0];
        if (name->kind != EXPR_FUNCTION)
            continue;
        if (name->function->plan)
            add_routine(code, name->function);
        if (plan_targets_opencl(plan)) {
            LIST_ADD(plan->arena, code->addressed, name->function);
            LIST_PUSH(plan->arena, symbols, device_address_symbol(code, name->function));
        }
    }
    return symbols;
}

static void find_needs_of_function_pointers(struct device_code *code, struct device_function *function,
                                            variable_list used)
{
    struct arena *arena = code->plan->arena;
    LIST_PUSH_ALL(arena, function->needs, add_addressed(code, function->body));
    FOR_EACH (variable, used)
        if (plan_static(code->plan, variable) && plan_static(code->plan, variable)->value)
            add_addressed(code, build_evaluate(arena, plan_static(code->plan, variable)->value));
    FOR_EACH_OF (call, find_expressions(arena, function->body, EXPR_CALL))
        if (!expr_callee(call))
            LIST_PUSH(arena, function->needs, device_call_symbol(arena, call));
}

/* Makes the routine callable through function pointers, if its address may be taken. Any file may take the address of
 * an external routine. A routine with a `bind` clause is left out, since the device runs another function in its
 * place. */
static void offer_to_pointers(struct device_code *code, struct device_function *routine)
{
    struct plan *plan = code->plan;
    struct function *function = (struct function *)routine->routine;
    if (!routine->body || function->plan->original || function->type->is_variadic || bound_function(plan, function) ||
        ((function->is_static || function->is_bare_inline) && !function->is_address_taken))
        return;
    expr_list arguments = {0};
    FOR_EACH (parameter, function->parameters)
        LIST_PUSH(plan->arena, arguments, build_variable(plan->arena, parameter));
    routine->call_symbol = device_call_symbol(plan->arena, build_call(plan->arena, function, arguments));
    if (plan_targets_opencl(plan))
        LIST_ADD(plan->arena, code->addressed, function);
}

static void find_needs(struct device_code *code, struct device_function *function)
{
    struct plan *plan = code->plan;
    struct effects effects = effects_of_stmt(plan->arena, function->body);
    function->pointer_use = survey_pointers(plan->arena, function->body, result_slots(plan->arena, function)).use;
    if (function->kernel)
        FOR_EACH (parameter, function->kernel->parameters)
            if (parameter->kind != ACCC_PARAMETER_VALUE)
                parameter->flags |= (LIST_HAS(effects.followed, parameter->variable) ? ACCC_FOLLOWED : 0) |
                                    (LIST_HAS(effects.written_through, parameter->variable) ? ACCC_STORED_THROUGH : 0);
    FOR_EACH (callee, effects.called) {
        /* A call of another file's lane version needs the original routine too. The CPU runs the original, and that
         * file may have been compiled for the CPU alone and have no lane version. */
        if (callee->plan && callee->plan->original && !callee->body)
            LIST_PUSH(plan->arena, function->callees, add_routine(code, callee->plan->original));
        if (callee->plan || !library_name(callee))
            LIST_PUSH(plan->arena, function->callees, add_routine(code, callee));
    }
    FOR_EACH (callee, function->callees)
        LIST_PUSH(plan->arena, function->needs, callee->symbol);
    find_needs_of_function_pointers(code, function, effects.used);
    FOR_EACH (variable, effects.used) {
        /* On the CPU, code reaches its own statics directly. */
        if (!variable_is_static(variable) || (function->kernel && parameter_of(function->kernel, variable)) ||
            (hardware_of(plan->options, plan_main_device(plan)).runs_host_code &&
             (plan_static(plan, variable) || variable->is_thread_local)))
            continue;
        struct device_global *global = add_global(code, variable);
        if (LIST_HAS(effects.written, variable) && !(global->flags & ACCC_GLOBAL_RESIDENT))
            global->flags |= ACCC_GLOBAL_WRITTEN;
        LIST_PUSH(plan->arena, function->needs, global->symbol);
    }
}

static void find_recursion(struct device_function *routine)
{
    routine->is_recursive |= routine->visit == VISIT_UNDER_WAY;
    if (routine->visit != VISIT_NONE)
        return;
    routine->visit = VISIT_UNDER_WAY;
    FOR_EACH (callee, routine->callees)
        find_recursion(callee);
    routine->visit = VISIT_DONE;
}

/* Records where the pointers lie inside each global. For an external global that means all its pointers, since other
 * files' routines may follow members that this file never names. */
static void describe_pointers(struct device_code *code)
{
    struct arena *arena = code->plan->arena;
    struct stmt *all = build_block(arena);
    FOR_EACH (routine, code->routines)
        if (routine->body)
            LIST_PUSH(arena, all->children, (struct stmt *)routine->body);
    struct pointer_survey survey = survey_pointers(arena, all, (variable_list){0});
    FOR_EACH (global, code->globals) {
        survey.calls_unseen = global->variable->storage == STORAGE_EXTERNAL;
        struct variable *variable = (struct variable *)global->variable;
        if (global->flags & ACCC_GLOBAL_POINTER)
            global->layout = layout_of_pointer(arena);
        else if (!(global->flags & ACCC_GLOBAL_RESIDENT))
            global->layout = layout_of(arena, &survey, variable->type, (variable_list){&variable, 1});
        global->layout.is_assigned = global->flags & ACCC_GLOBAL_WRITTEN;
        bool is_constant = (global->flags & ACCC_GLOBAL_RESIDENT) && type_innermost(variable->type)->is_const;
        if (global->layout.runs.count || is_constant)
            global->deep = deep_type_for(code->plan, variable->type, variable->name, variable->offset);
    }
}

const char *device_version_name(struct arena *arena, const struct kernel *kernel, const struct schedule *schedule)
{
    int number = 1;
    for (const struct schedule *each = kernel->schedules[schedule->hardware.kind]; each != schedule; each = each->next)
        number++;
    return number > 1 ? arena_format(arena, "%s_v%d", kernel->name, number) : kernel->name;
}

static void add_versions(struct device_code *code, const struct kernel *kernel)
{
    struct arena *arena = code->plan->arena;
    for (const struct schedule *each = kernel->schedules[plan_main_device(code->plan)]; each; each = each->next)
        LIST_PUSH(arena, code->kernels,
                  ARENA_NEW(arena, struct device_function,
                            .symbol = arena_format(arena, "k_%s", device_version_name(arena, kernel, each)),
                            .body = whole_schedule(arena, each), .kernel = kernel, .schedule = each));
}

bool device_is_first_version(const struct device_function *function)
{
    return function->schedule == function->kernel->schedules[function->schedule->hardware.kind];
}

static bool is_needed(const struct device_function *function, const char *symbol)
{
    FOR_EACH (need, function->needs)
        if (!strcmp(need, symbol))
            return true;
    return false;
}

/* Adds the routines with a directive that other files can call, or else the static ones that a pointer may lead to.
 * Then adds all that those need. */
static void add_marked_routines(struct device_code *code, bool are_static)
{
    struct plan *plan = code->plan;
    size_t first = are_static ? code->routines.count : 0;
    FOR_EACH (function, plan->routines)
        if (function->routine && function->is_static == are_static && (!are_static || function->is_address_taken) &&
            function->plan->bodies[plan_main_device(plan)])
            add_routine(code, function);
    for (size_t i = first; i < code->routines.count; i++) {
        code->routines.items[i]->is_optional = are_static;
        find_needs(code, code->routines.items[i]);
    }
}

struct device_code *device_code_collect(struct plan *plan)
{
    struct arena *arena = plan->arena;
    const struct source *source = plan->unit->source;
    struct device_code *code = ARENA_NEW(arena, struct device_code, .plan = plan);
    FOR_EACH (region, plan->regions)
        FOR_EACH (kernel, region->kernels)
            add_versions(code, kernel);
    if (!plan_moves_data(plan))
        return code;
    code->module_hash = hash_bytes(HASH_START, source->text, source->length);
    struct device_function *first = NULL;
    FOR_EACH (kernel, code->kernels) {
        find_needs(code, kernel);
        /* A launch maps globals before it knows which version will run, so the first version lists the needs of all. */
        first = device_is_first_version(kernel) ? kernel : first;
        FOR_EACH (symbol, kernel->needs)
            if (first && !is_needed(first, symbol))
                LIST_PUSH(arena, first->needs, symbol);
    }
    add_marked_routines(code, false);
    add_marked_routines(code, true);
    FOR_EACH (routine, code->routines) {
        find_recursion(routine);
        offer_to_pointers(code, routine);
    }
    describe_pointers(code);
    return code;
}
