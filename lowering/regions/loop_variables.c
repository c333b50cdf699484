/* Examines each variable that a loop writes. A variable that every iteration writes before reading becomes private, and
 * one that is only accumulated becomes a reduction. If a private variable's value is needed after the loop, the last
 * iteration stores it. Any other scalar carries a dependence and keeps the loop sequential, apart from some idioms,
 * such as flags, that are recognised below. Arrays that cannot be made private are left to the dependence test. */
#include "lowering/regions/loop_variables.h"

#include "lowering/analysis/library.h"
#include "lowering/analysis/scalars.h"
#include "lowering/directives/atomic.h"
#include "lowering/directives/constructs.h"
#include "lowering/directives/privatize.h"
#include "lowering/oracle/dependence.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

struct examination {
    struct loop_search *search;
    struct stmt *loop;
    bool is_asserted;
    struct effects effects; /* of the whole loop */
    stmt_list reducing;     /* the outermost loops inside it that have reductions */
    variable_list inner_indices,
        /* The indices of the inner loops; and the indices of all loops with directives, this one included. */
        directive_indices;
    struct loop_variables found;
};

variable_list atomic_targets(struct arena *arena, const struct stmt *stmt)
{
    variable_list targets = {0};
    FOR_EACH_OF (atomic, find_statements(arena, stmt, STMT_ATOMIC)) {
        struct variable *owner = lvalue_owner(atomic_form_of(arena, atomic).location);
        if (owner && atomic->atomic->kind != CLAUSE_READ)
            LIST_ADD(arena, targets, owner);
    }
    return targets;
}

const struct reduction *reduction_of(reduction_list reductions, const struct variable *variable)
{
    for (size_t i = reductions.count; i-- > 0;)
        if (section_root(&reductions.items[i].section) == variable)
            return &reductions.items[i];
    return NULL;
}

struct reduction clone_reduction(struct arena *arena, const struct reduction *reduction)
{
    return (struct reduction){reduction->op, clone_section(arena, reduction->section), reduction->text, true};
}

/* Whether the variable's value may be read after the loop. The standard makes the index of a loop directive private, so
 * such an index is live only if visible code reads it, even when it is global or its address is taken. */
static bool is_live_after(const struct examination *exam, const struct variable *variable)
{
    const struct loop_search *search = exam->search;
    bool is_reachable = variable_is_static(variable) || variable->is_address_taken;
    bool outlives = search->region ? variable_outlives(search->plan, search->region, variable) : is_reachable;
    if (is_reachable && LIST_HAS(exam->directive_indices, variable))
        outlives = false;
    return outline_live_after(search->outline, exam->loop, variable, outlives);
}

static bool is_shared(const struct loop_search *search, const struct variable *variable)
{
    return search->region ? variable_is_shared(search->region, variable) : variable_is_static(variable);
}

/* Whether each gang has its own copy of the variable: every gang runs the code around the loop, and only that gang's
 * iterations change its copy. */
static bool belongs_to_gang(const struct loop_search *search, const struct variable *variable)
{
    return search->is_redundant && !is_shared(search, variable);
}

static bool is_only_set_to_constants(struct arena *arena, const struct stmt *loop, const struct variable *variable)
{
    int64_t value = 0;
    FOR_EACH_OF (change, find_expressions(arena, loop, EXPR_INCREMENT))
        if (lvalue_owner(change->operands.items[0]) == variable)
            return false;
    FOR_EACH_OF (change, find_expressions(arena, loop, EXPR_ASSIGN))
        if (lvalue_owner(change->operands.items[0]) == variable &&
            (change->op != OPERATOR_NONE || !expr_constant(expr_unconverted(change->operands.items[1]), &value)))
            return false;
    return true;
}

static bool is_set_to_one_value(struct arena *arena, const struct stmt *loop, const struct variable *variable)
{
    const struct expr *value = NULL;
    FOR_EACH_OF (change, find_expressions(arena, loop, EXPR_ASSIGN)) {
        if (lvalue_owner(change->operands.items[0]) != variable)
            continue;
        if (value && !expr_same(value, change->operands.items[1]))
            return false;
        value = change->operands.items[1];
    }
    return true;
}

/* Whether the variable is a flag, which iterations may set in any order. That holds if they all store the same
 * constant. In a loop that is asserted independent they may store different constants, provided that the loop never
 * reads the variable. */
static bool is_flag(const struct examination *exam, const struct variable *variable)
{
    struct arena *arena = exam->search->plan->arena;
    const struct region *region = exam->search->region;
    if (!is_only_set_to_constants(arena, exam->loop, variable))
        return false;
    if (exam->is_asserted)
        return !LIST_HAS(exam->effects.read, variable) || is_set_to_one_value(arena, exam->loop, variable);
    return region && LIST_HAS(region->outer, variable) && type_is_arithmetic(variable->type) &&
           is_set_to_one_value(arena, exam->loop, variable);
}

static size_t count_uses(struct arena *arena, const struct stmt *stmt, const struct variable *variable)
{
    size_t count = 0;
    FOR_EACH_OF (use, find_expressions(arena, stmt, EXPR_VARIABLE))
        count += use->variable == variable;
    return count;
}

static bool is_invariant(const struct examination *exam, const struct expr *expr, const struct variable *except)
{
    FOR_EACH_OF (variable, effects_of_expr(exam->search->plan->arena, expr).used)
        if (variable != except &&
            (LIST_HAS(exam->effects.written, variable) || LIST_HAS(exam->effects.declared, variable)))
            return false;
    return true;
}

static bool is_fixed_number(const struct examination *exam, const struct expr *expr)
{
    struct effects effects = effects_of_expr(exam->search->plan->arena, expr);
    FOR_EACH (variable, effects.used)
        if (!type_is_arithmetic(variable->type) || variable->is_address_taken || variable_is_static(variable))
            return false;
    return effects_are_pure(&effects) && !effects.reads_memory && is_invariant(exam, expr, NULL);
}

/* Whether the condition is true in at most one iteration, as `i == n - 1 && ...` is. */
static bool holds_in_one_iteration(const struct examination *exam, const struct expr *condition)
{
    struct arena *arena = exam->search->plan->arena;
    condition = expr_unconverted(condition);
    if (condition->kind != EXPR_BINARY)
        return false;
    const struct variable *index = form_of(arena, exam->loop).index;
    FOR_EACH (operand, condition->operands) {
        const struct expr *plain = expr_unconverted(operand), *other = condition->operands.items[1 - operand_at];
        if (condition->op == OPERATOR_AND && holds_in_one_iteration(exam, operand))
            return true;
        if (condition->op == OPERATOR_EQUAL && plain->kind == EXPR_VARIABLE && plain->variable == index &&
            type_is_integer(operand->type) && !expr_uses(other, index) && is_fixed_number(exam, other))
            return true;
    }
    return false;
}

static bool is_left_to_one_iteration(const struct examination *exam, const struct variable *variable)
{
    struct arena *arena = exam->search->plan->arena;
    if (!exam->is_asserted || !is_shared(exam->search, variable) || exam->effects.has_labels)
        return false;
    FOR_EACH_OF (branch, find_statements(arena, exam->loop->body, STMT_IF))
        if (holds_in_one_iteration(exam, branch->value) && !find_statements(arena, branch, STMT_CASE).count &&
            count_uses(arena, branch->body, variable) == count_uses(arena, exam->loop, variable))
            return true;
    return false;
}

static bool has_reductions(const struct stmt *loop)
{
    return loop->loop->reductions.count;
}

/* Finds a reduction of the variable that only inner loops declare. It can be extended to this loop if nothing else in
 * this loop uses the variable. */
static const struct reduction *inner_reduction(const struct examination *exam, const struct variable *variable)
{
    struct arena *arena = exam->search->plan->arena;
    const struct reduction *found = NULL;
    size_t uses = 0;
    FOR_EACH (inner, exam->reducing) {
        const struct reduction *reduction = reduction_of(inner->loop->reductions, variable);
        if (!reduction || (found && (found->op != reduction->op || strcmp(found->text, reduction->text) != 0)))
            continue;
        found = reduction;
        uses += count_uses(arena, inner, variable);
    }
    bool is_fixed = found && is_invariant(exam, found->section.base, variable) &&
                    is_invariant(exam, found->section.lower, NULL) && is_invariant(exam, found->section.length, NULL);
    return is_fixed && uses == count_uses(arena, exam->loop, variable) ? found : NULL;
}

static bool inherit_reduction(struct examination *exam, const struct reduction *reduction)
{
    struct arena *arena = exam->search->plan->arena;
    if (reduction)
        LIST_PUSH(arena, exam->found.reductions, clone_reduction(arena, reduction));
    return reduction;
}

static void warn_of_lost_value(const struct examination *exam, const struct variable *variable)
{
    struct plan *plan = exam->search->plan;
    const struct region *region = exam->search->region;
    if (!region || !LIST_HAS(region->outer, variable) || variable_is_shared(region, variable) ||
        is_explicit_firstprivate(region, variable) || LIST_HAS(exam->directive_indices, variable) ||
        !variable_is_read_later(plan, region, variable) || !is_only_set_to_constants(plan->arena, exam->loop, variable))
        return;
    diagnose_warning(plan->diagnostics, exam->loop->span.begin,
                     "'%s' is firstprivate here, so the code after the construct does not see what this loop assigns "
                     "to it; add 'copy(%s)' or a reduction clause",
                     variable->name, variable->name);
}

/* Whether the variable is an inner loop's index whose value is never used afterwards. Programs list indices in data
 * clauses, as in `create(i, j, k)`, without meaning to share them. */
static bool is_idle_index(const struct examination *exam, const struct variable *variable)
{
    const struct loop_search *search = exam->search;
    return exam->is_asserted && search->region && !variable_is_static(variable) && !variable->is_address_taken &&
           LIST_HAS(exam->inner_indices, variable) &&
           !outline_live_after(search->outline, exam->loop, variable, false) &&
           !variable_is_read_later(search->plan, search->region, variable);
}

static void examine_private(struct examination *exam, struct variable *variable, bool is_always_written)
{
    struct arena *arena = exam->search->plan->arena;
    if (!is_live_after(exam, variable) || is_idle_index(exam, variable)) {
        if (!is_always_written)
            warn_of_lost_value(exam, variable);
        LIST_ADD(arena, exam->found.privates, variable);
    } else if (belongs_to_gang(exam->search, variable)) {
        LIST_PUSH(arena, exam->found.ignored, variable);
    } else if (is_always_written && variable->type->kind != TYPE_POINTER &&
               !find_jump_out(exam->loop->body, JUMP_CONTINUE)) {
        LIST_ADD(arena, exam->found.privates, variable);
        LIST_ADD(arena, exam->found.last_private, variable);
    } else if (is_flag(exam, variable) || is_left_to_one_iteration(exam, variable)) {
        LIST_PUSH(arena, exam->found.ignored, variable);
    } else {
        /* Whichever iteration assigns last must win, so a race would differ from the sequential build. */
        exam->found.obstacle = (struct obstacle){
            arena_format(arena, "Scalar last value needed after loop for '%s'", variable->name),
            arena_format(arena, "the value of '%s' after the loop comes from whichever iteration assigns it last",
                         variable->name),
            arena_format(arena, "use a reduction if one fits, or add 'private(%s)' if that value is not needed",
                         variable->name)};
    }
}

/* Whether each iteration may start from the value that the variable had before the loop, as it would if it ran in a
 * gang of its own. A loop that is asserted independent allows this, unless the value is needed afterwards or there is
 * only one gang. */
static bool may_start_afresh(const struct examination *exam, const struct variable *variable)
{
    const struct loop_search *search = exam->search;
    struct arena *arena = search->plan->arena;
    const struct clause *gangs =
        search->region ? directive_clause(search->region->construct->directive, CLAUSE_NUM_GANGS) : NULL;
    int64_t count = 0;
    if (!exam->is_asserted || is_shared(search, variable) ||
        (gangs && gangs->values.count == 1 && expr_constant(gangs->values.items[0], &count) && count == 1))
        return false;
    return count_uses(arena, search->code, variable) == count_uses(arena, exam->loop, variable) ||
           !is_live_after(exam, variable);
}

static void examine_carried(struct examination *exam, struct variable *variable, const struct variable_use *use)
{
    const struct loop_search *search = exam->search;
    struct plan *plan = search->plan;
    if (inherit_reduction(exam, inner_reduction(exam, variable)) ||
        (exam->is_asserted && inherit_reduction(exam, reduction_of(search->enclosing, variable))))
        return;
    if (belongs_to_gang(search, variable) ||
        (exam->is_asserted && is_only_set_to_constants(plan->arena, exam->loop, variable) &&
         is_shared(search, variable))) {
        LIST_PUSH(plan->arena, exam->found.ignored, variable);
    } else if (use->written_at < use->read_at && may_start_afresh(exam, variable) &&
               outline_live_before(search->outline, exam->loop, variable) &&
               plan_line(plan, use->written_at) != plan_line(plan, use->read_at)) {
        /* The variable is assigned under one condition and read under another. By asserting independence, the user
         * promises that an iteration reads it only after assigning it. */
        LIST_PUSH(plan->arena, exam->found.privates, variable);
        LIST_PUSH(plan->arena, exam->found.first_private, variable);
    } else {
        exam->found.obstacle.heading =
            arena_format(plan->arena, "Loop carried scalar dependence for '%s'", variable->name);
        exam->found.obstacle.detail = arena_format(
            plan->arena, "'%s' is read at line %d with the value that an earlier iteration wrote at line %d",
            variable->name, plan_line(plan, use->read_at), plan_line(plan, use->written_at));
        exam->found.obstacle.advice = "unless it is a true recurrence, compute it from the loop's index, or add a "
                                      "private or reduction clause";
    }
}

static bool callee_may_read(const struct examination *exam, const struct variable *variable)
{
    return variable_is_static(variable) && effects_callees_use(exam->search->plan->arena, &exam->effects, variable);
}

static bool may_have_atomics(const struct examination *exam)
{
    struct arena *arena = exam->search->plan->arena;
    FOR_EACH_OF (callee, effects_callees(arena, &exam->effects)) {
        if (!callee->body && !library_name(callee))
            return true;
        FOR_EACH_OF (stmt, find_statements(arena, callee->body, STMT_DIRECTIVE))
            if (stmt->directive->kind == DIRECTIVE_ATOMIC)
                return true;
    }
    return find_statements(arena, exam->loop, STMT_ATOMIC).count;
}

/* Whether the scalar is only an output argument of a callee, and so can be private. If the code sets it before the
 * loop, it may instead be a counter that the iterations share through atomic constructs. */
static bool is_callees_result(const struct examination *exam, const struct variable *variable)
{
    const struct loop_search *search = exam->search;
    struct arena *arena = search->plan->arena;
    if (!LIST_HAS(exam->effects.escaped, variable) || !may_start_afresh(exam, variable) ||
        is_live_after(exam, variable) || reduction_of(search->enclosing, variable))
        return false;
    bool is_set = count_uses(arena, search->code, variable) > count_uses(arena, exam->loop, variable);
    FOR_EACH_OF (declaration, find_statements(arena, search->code, STMT_DECLARE))
        is_set |= declaration->variable == variable && declaration->value;
    return !is_set || !may_have_atomics(exam);
}

/* Whether each gang accumulates its own sum, which later code reads. That must not become a reduction across gangs. */
static bool is_sum_of_gang(const struct examination *exam, const struct variable *variable)
{
    const struct loop_search *search = exam->search;
    return belongs_to_gang(search, variable) && loop_has_fixed_gangs(exam->loop) &&
           !reduction_of(search->enclosing, variable) &&
           outline_live_after(search->outline, exam->loop, variable, false);
}

static void examine_scalar(struct examination *exam, struct variable *variable)
{
    struct arena *arena = exam->search->plan->arena;
    struct variable_use use = outline_classify(exam->search->outline, exam->loop, variable);
    if (!exam->is_asserted && callee_may_read(exam, variable)) {
        exam->found.obstacle = (struct obstacle){
            .detail = arena_format(arena,
                                   "a function that it calls may read the global '%s', which it changes; pass the "
                                   "value as an argument",
                                   variable->name)};
    } else if (use.kind == LOOP_USE_PRIVATE) {
        examine_private(exam, variable, use.always_written);
    } else if (use.kind == LOOP_USE_REDUCTION && !is_sum_of_gang(exam, variable)) {
        struct reduction reduction = {use.op, {.base = build_variable(arena, variable)}, variable->name, true};
        LIST_PUSH(arena, exam->found.reductions, reduction);
    } else if (is_callees_result(exam, variable)) {
        LIST_ADD(arena, exam->found.privates, variable);
        LIST_PUSH(arena, exam->found.first_private, variable);
    } else {
        examine_carried(exam, variable, &use);
    }
}

/* Whether the function names the variable nowhere but in the loop. */
static bool is_confined(const struct examination *exam, const struct variable *variable)
{
    const struct region *region = exam->search->region;
    if (!region || variable_is_static(variable))
        return false;
    const struct stmt *code =
        LIST_HAS(region->outer, variable) ? region->construct->function->body : exam->search->code;
    FOR_EACH_OF (use, find_expressions(exam->search->plan->arena, code, EXPR_VARIABLE))
        if (use->variable == variable &&
            (use->span.begin < exam->loop->span.begin || use->span.end > exam->loop->span.end))
            return false;
    return true;
}

/* Whether the variable is a small scratch array: each iteration fills a part of it, whose size is known only at run
 * time, and reads only that part. */
static bool is_scratch(const struct examination *exam, const struct variable *variable)
{
    enum { LARGEST_SCRATCH_BYTES = 2048 };
    const struct loop_search *search = exam->search;
    return variable->type->size && variable->type->size <= LARGEST_SCRATCH_BYTES &&
           LIST_HAS(exam->effects.read, variable) && !LIST_HAS(exam->effects.escaped, variable) &&
           is_confined(exam, variable) && !visible_mapping(search->region->construct, variable) &&
           dependence_writes_first(search->plan->analysis, exam->loop, variable);
}

/* An array or struct that is not reduced, owned by a gang or private is left to the dependence test. */
static void examine_aggregate(struct examination *exam, struct variable *variable)
{
    const struct loop_search *search = exam->search;
    struct arena *arena = search->plan->arena;
    if (inherit_reduction(exam, inner_reduction(exam, variable)) || reduction_of(search->enclosing, variable))
        return;
    if (belongs_to_gang(search, variable))
        LIST_PUSH(arena, exam->found.ignored, variable);
    else if (outline_classify(exam->search->outline, exam->loop, variable).kind == LOOP_USE_PRIVATE
                 ? !is_live_after(exam, variable)
                 : is_scratch(exam, variable))
        LIST_ADD(arena, exam->found.privates, variable);
}

/* A callee sees the thread-local variables of whichever thread runs it, so using one keeps the loop sequential. The
 * exception is an asserted loop whose callees also set the variable, where the user may intend exactly that. */
static void examine_thread_locals(struct examination *exam)
{
    struct arena *arena = exam->search->plan->arena;
    FOR_EACH_OF (callee, effects_callees(arena, &exam->effects))
        FOR_EACH (variable, function_effects(callee)->used)
            if (variable->is_thread_local && !type_innermost(variable->type)->is_const &&
                !(exam->is_asserted && effects_callees_write(arena, &exam->effects, variable)))
                exam->found.obstacle = (struct obstacle){
                    .detail = arena_format(
                        arena,
                        "'%s' uses the thread-local '%s', which other threads do not share; pass it as an argument",
                        callee->name, variable->name)};
}

static void examine_global_index(struct examination *exam, const struct variable *index)
{
    struct arena *arena = exam->search->plan->arena;
    FOR_EACH_OF (callee, effects_callees(arena, &exam->effects))
        if (stmt_uses(callee->body, index))
            exam->found.obstacle = (struct obstacle){
                .detail = arena_format(arena, "'%s' uses the global '%s', which is its index; pass it as an argument",
                                       callee->name, index->name)};
}

struct loop_variables examine_variables(struct loop_search *search, struct stmt *loop, bool is_asserted)
{
    struct arena *arena = search->plan->arena;
    struct examination exam = {search, loop, is_asserted, effects_of_stmt(arena, loop),
                               find_outer_loops(arena, loop->body, has_reductions)};
    exam.inner_indices = indices_of(arena, find_statements(arena, loop->body, STMT_FOR));
    stmt_list directed = {0};
    FOR_EACH_OF (inner, find_statements(arena, loop, STMT_FOR))
        if (inner->loop->directive)
            LIST_PUSH(arena, directed, inner);
    exam.directive_indices = indices_of(arena, directed);
    struct loop_form form = form_of(arena, loop);
    const struct variable *index = form.index;
    exam.found.keeps_index = !form.declares_index && is_live_after(&exam, index);
    variable_list atomic = atomic_targets(arena, loop);
    FOR_EACH (variable, exam.effects.written) {
        if (variable == index || LIST_HAS(exam.effects.declared, variable) || LIST_HAS(atomic, variable) ||
            reduction_of(loop->loop->reductions, variable))
            continue;
        if (type_is_scalar(variable->type))
            examine_scalar(&exam, variable);
        else
            examine_aggregate(&exam, variable);
    }
    FOR_EACH (variable, exam.effects.written_through)
        if (!LIST_HAS(exam.effects.declared, variable) && !reduction_of(loop->loop->reductions, variable) &&
            !reduction_of(exam.found.reductions, variable))
            inherit_reduction(&exam, inner_reduction(&exam, variable));
    examine_thread_locals(&exam);
    if (variable_is_global(index))
        examine_global_index(&exam, index);
    return exam.found;
}

/* Gives a private copy its first value, and stores its last, where the loop needs either. */
static void connect_private(struct arena *arena, struct stmt *loop, struct variable *variable, struct stmt *declaration,
                            const struct loop_variables *variables)
{
    if (LIST_HAS(variables->first_private, variable)) {
        declaration->value = build_variable(arena, variable);
        LIST_PUSH(arena, loop->loop->guessed, declaration->variable);
    }
    if (!LIST_HAS(variables->last_private, variable))
        return;
    struct loop_form form = form_of(arena, loop);
    struct expr *last = build_binary(arena, OPERATOR_SUBTRACT, loop_form_trips(arena, &form),
                                     build_integer(arena, &type_unsigned_long, 1));
    struct expr *is_last =
        build_binary(arena, OPERATOR_EQUAL, build_variable(arena, form.index), loop_form_index_at(arena, &form, last));
    struct expr *keep =
        build_assign(arena, build_variable(arena, variable), build_variable(arena, declaration->variable));
    stmt_append(arena, loop->body, build_if(arena, is_last, build_evaluate(arena, keep), NULL));
}

struct stmt *apply_variables(struct loop_search *search, struct stmt *loop, const struct loop_variables *variables)
{
    struct arena *arena = search->plan->arena;
    struct loop_form form = form_of(arena, loop);
    if (variables->keeps_index) {
        struct expr *end = loop_form_index_at(arena, &form, loop_form_trips(arena, &form));
        struct stmt *block = loop;
        loop = wrap_in_block(arena, block);
        struct stmt *keep = build_evaluate(arena, build_assign(arena, build_variable(arena, form.index), end));
        /* If the original loop may run instead, it may leave another value in the index. So assign the index first. */
        if (search->can_run_as_written && block == search->scope)
            stmt_prepend(arena, block, keep);
        else
            stmt_append(arena, block, keep);
    }
    privatize_index(arena, loop);
    stmt_list copies = privatize_variables(arena, loop->body, variables->privates);
    FOR_EACH (variable, variables->privates)
        connect_private(arena, loop, variable, copies.items[copies.count - 1 - variable_at], variables);
    LIST_PUSH_ALL(arena, loop->loop->reductions, variables->reductions);
    return loop;
}
