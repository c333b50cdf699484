/* The interpreter's state: the values of variables, and the set of iterations that reach the current statement. Both
 * are linked lists that share their tails, so the state can be saved at a branch without copying. */
#include "frontend/tree/query.h"
#include "lowering/oracle/model/interpreter.h"

enum variation value_variation(struct value value)
{
    enum variation variation = poly_traits(value.number).variation;
    if (value.base && value.base->variation > variation)
        variation = value.base->variation;
    return value.variation > variation ? value.variation : variation;
}

struct value value_unknown(struct interpreter *interpreter, const struct type *type, enum variation variation)
{
    /* A value that only outer loops change is fixed during one run of the focus. */
    if (variation == VARIATION_OUTER && !interpreter->request->is_iteration)
        variation = VARIATION_FIXED;
    uint64_t loops = variation == VARIATION_FIXED ? 0 : interpreter->open_loops;
    struct value value = {.variation = variation};
    if (type->kind == TYPE_POINTER) {
        value.base = ARENA_NEW(interpreter->arena, struct base, .kind = BASE_UNKNOWN, .variation = variation,
                               .loops = loops, .is_hidden = true);
    } else if (type_is_integer(type)) {
        struct traits traits = {variation, .is_uncertain = variation != VARIATION_FIXED, .is_hidden = true,
                                .loops = loops};
        value.number =
            poly_of_symbol(interpreter->algebra, symbol_create(interpreter->algebra, SYMBOL_UNKNOWN, type, traits));
    }
    return value;
}

struct value value_arbitrary(struct interpreter *interpreter, const struct type *type)
{
    bool repeats = interpreter->is_inside || (interpreter->has_labels && !interpreter->request->focus);
    return value_unknown(interpreter, type,
                         repeats                   ? VARIATION_MOVING
                         : interpreter->open_loops ? VARIATION_OUTER
                                                   : VARIATION_FIXED);
}

struct value value_select(struct interpreter *interpreter, const struct type *type, const struct formula *test,
                          struct value yes, struct value no)
{
    if (!test->size)
        return test == &formula_true ? yes : no;
    if (yes.base == no.base && (yes.base || type_is_integer(type))) {
        yes.number = symbol_select(interpreter->algebra, test, yes.number, no.number);
        yes.may_wrap |= no.may_wrap;
        return yes;
    }
    if (yes.base && no.base)
        yes.base->is_copied = no.base->is_copied = true;
    enum variation variation = value_variation(yes) > value_variation(no) ? value_variation(yes) : value_variation(no);
    return value_unknown(interpreter, type, test->traits.variation > variation ? test->traits.variation : variation);
}

void value_escape(struct interpreter *interpreter, struct value value)
{
    if (!value.base)
        return;
    value.base->escapes = true;
    interpreter->model.follows_unknown_pointer |= value.base->kind == BASE_UNKNOWN;
}

bool state_tracks(const struct interpreter *interpreter, const struct variable *variable)
{
    const struct type *type = variable->type;
    return type_is_scalar(type) && !type->is_volatile && !LIST_HAS(interpreter->in_memory, variable) &&
           !(variable_is_static(variable) && interpreter->calls_unseen && !type->is_const);
}

static const struct binding *find_binding(const struct binding *binding, const struct variable *variable)
{
    return binding ? trie_find(binding->by_variable, (uintptr_t)variable) : NULL;
}

static const struct binding *add_binding(struct arena *arena, const struct binding *earlier, struct variable *variable,
                                         struct value value)
{
    struct binding *binding = ARENA_NEW(arena, struct binding, variable, value, earlier);
    binding->by_variable = trie_with(arena, earlier ? earlier->by_variable : NULL, (uintptr_t)variable, binding);
    return binding;
}

static struct value initial_value(struct interpreter *interpreter, struct variable *variable)
{
    if (variable->type->kind == TYPE_POINTER)
        return (struct value){.base = memory_base(interpreter, BASE_POINTER, variable)};
    if (!type_is_integer(variable->type))
        return (struct value){0};
    bool is_hidden = !LIST_HAS(interpreter->effects.used, variable) ||
                     LIST_HAS(interpreter->effects.declared, variable) || variable->type->size > type_long.size;
    struct symbol *symbol =
        symbol_create(interpreter->algebra, SYMBOL_PARAMETER, variable->type, (struct traits){.is_hidden = is_hidden});
    symbol->variable = variable;
    if (variable->host_extent)
        symbol->interval.low = 0;
    return (struct value){.number = poly_of_symbol(interpreter->algebra, symbol)};
}

static struct value lookup_in(struct interpreter *interpreter, const struct binding *bindings,
                              struct variable *variable)
{
    const struct binding *binding = find_binding(bindings, variable);
    if (!binding)
        binding = find_binding(interpreter->initial, variable);
    if (!binding)
        binding = interpreter->initial =
            add_binding(interpreter->arena, interpreter->initial, variable, initial_value(interpreter, variable));
    return binding->value;
}

struct value state_lookup(struct interpreter *interpreter, struct variable *variable)
{
    return lookup_in(interpreter, interpreter->state.bindings, variable);
}

bool state_has_changed(const struct interpreter *interpreter, const struct variable *variable)
{
    return find_binding(interpreter->state.bindings, variable) != NULL;
}

void state_bind(struct interpreter *interpreter, struct variable *variable, struct value value)
{
    if (value.base)
        value.base->is_copied = true;
    algebra_spend(interpreter->algebra, 16);
    interpreter->state.bindings = add_binding(interpreter->arena, interpreter->state.bindings, variable, value);
}

void state_forget(struct interpreter *interpreter, variable_list variables)
{
    FOR_EACH (variable, variables) {
        if (!state_tracks(interpreter, variable))
            continue;
        if (variable->type->kind == TYPE_POINTER && !state_has_changed(interpreter, variable))
            state_lookup(interpreter, variable).base->is_copied = true;
        state_bind(interpreter, variable, value_arbitrary(interpreter, variable->type));
    }
}

uint64_t state_open_loop(struct interpreter *interpreter)
{
    uint64_t last = interpreter->newest_loop;
    interpreter->newest_loop = !last ? 1 : last << 1 ? last << 1 : last;
    interpreter->open_loops |= interpreter->newest_loop;
    return interpreter->newest_loop;
}

static struct context *narrow(struct interpreter *interpreter, const struct formula *formula)
{
    const struct context *outer = interpreter->state.context;
    struct context *context = arena_copy(interpreter->arena, outer, sizeof *outer);
    context->outer = outer;
    context->adds_doubt = false;
    context->added_loops = formula->traits.loops;
    context->domain = formula_and(interpreter->algebra, outer->domain, formula);
    interpreter->state.context = context;
    return context;
}

void state_restrict(struct interpreter *interpreter, const struct formula *bounds)
{
    narrow(interpreter, bounds);
}

void state_assume(struct interpreter *interpreter, const struct formula *condition)
{
    /* A goto may arrive without passing the test. */
    struct context *context = narrow(interpreter, interpreter->has_labels ? &formula_true : condition);
    context->has_condition = context->adds_doubt = true;
    context->has_switch |= condition->size && condition->traits.variation == VARIATION_FIXED;
}

void state_blur(struct interpreter *interpreter)
{
    struct context *context = narrow(interpreter, &formula_true);
    context->is_exact = false;
    context->adds_doubt = true;
    context->added_loops = UINT64_MAX;
}

struct branch branch_begin(struct interpreter *interpreter, const struct formula *test)
{
    struct branch branch = {.test = test, .before = interpreter->state, .first_yes = interpreter->model.accesses.count};
    state_assume(interpreter, test);
    branch.yes_context = interpreter->state.context;
    return branch;
}

void branch_otherwise(struct interpreter *interpreter, struct branch *branch)
{
    branch->after_yes = interpreter->state;
    branch->first_no = interpreter->model.accesses.count;
    interpreter->state = branch->before;
    state_assume(interpreter, formula_not(interpreter->algebra, branch->test));
    branch->no_context = interpreter->state.context;
}

/* An access that both sides of a branch make happens whatever the test gives, so it moves to the context before the
 * branch. Only the copy in the second side moves, which keeps it after everything that precedes either copy. */
static void lift_common_accesses(struct interpreter *interpreter, const struct branch *branch)
{
    access_list accesses = interpreter->model.accesses;
    for (size_t no = branch->first_no; no < accesses.count; no++) {
        struct access *access = accesses.items[no];
        if (!algebra_spend(interpreter->algebra, branch->first_no - branch->first_yes))
            return;
        for (size_t yes = branch->first_yes; yes < branch->first_no && access->context == branch->no_context; yes++)
            if (accesses.items[yes]->context == branch->yes_context && access_same(accesses.items[yes], access))
                access->context = branch->before.context;
    }
}

static void merge_bindings(struct interpreter *interpreter, const struct branch *branch, const struct binding *yes,
                           const struct binding *no)
{
    variable_list changed = {0};
    for (const struct binding *binding = yes; binding != branch->before.bindings; binding = binding->earlier)
        LIST_ADD(interpreter->arena, changed, binding->variable);
    for (const struct binding *binding = no; binding != branch->before.bindings; binding = binding->earlier)
        LIST_ADD(interpreter->arena, changed, binding->variable);
    FOR_EACH (variable, changed)
        state_bind(interpreter, variable,
                   interpreter->has_labels
                       ? value_arbitrary(interpreter, variable->type)
                       : value_select(interpreter, variable->type, branch->test, lookup_in(interpreter, yes, variable),
                                      lookup_in(interpreter, no, variable)));
}

void branch_end(struct interpreter *interpreter, const struct branch *branch)
{
    struct state yes = branch->after_yes, no = interpreter->state;
    lift_common_accesses(interpreter, branch);
    if (yes.is_dead != no.is_dead) {
        interpreter->state = yes.is_dead ? no : yes;
        return;
    }
    interpreter->state = branch->before;
    interpreter->state.is_dead = yes.is_dead;
    if (yes.context != branch->yes_context || no.context != branch->no_context)
        state_blur(interpreter);
    merge_bindings(interpreter, branch, yes.bindings, no.bindings);
}
