/* Turns loops into counted loops, and their induction variables into closed forms. It takes the loops from the inside
 * out. A loop that is already counted keeps its header, and its other induction variables become functions of its
 * index. A loop that tests an induction variable gets a new header:
 *
 *     while (k < n) { ...; k++; }            for (int k2 = k; k2 < n; k2++)
 *     while (n--), if nothing else reads n   for (int trip = 0; trip < n; trip++)
 *     for (p = a; p < a + n; p++)            for (long trip = 0; trip < n; trip++)
 *
 * Assignments after the loop give the variables their final values. To the enclosing loop, those assignments look like
 * ordinary steps of induction variables. */
#include "lowering/directives/constructs.h"
#include "lowering/form/form.h"
#include "lowering/form/induction.h"
#include "lowering/regions/gangs.h"
#include "lowering/regions/parallelism.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

/* With steps no larger than LONGEST_STEP, no loop runs long enough to cover a distance that overflows a `long`. */
enum { LONGEST_STEP = 4096, FARTHEST_DEFINITION = 12 };

struct counter {
    const struct device_body *body;
    struct arena *arena;
    variable_list pinned;
    variable_list named_later; /* the variables that are named after the current outermost loop */
    bool has_labels;
    int depth, gang_loops; /* the loops around the current one, and how many of them gangs share */
    bool may_count_gangs;  /* the program could tell that each gang steps its own copy of a variable */
};

/* The work on one loop. The loop itself is changed only once every part is known to succeed. */
struct attempt {
    struct arena *arena;
    struct stmt *loop;
    stmt_list before; /* the statements that lead up to its first test */
    struct changes changes;
    induction_list inductions;
    struct stmt *header;       /* the counted loop's header */
    struct loop_form form;     /* of that header */
    struct induction *control; /* the induction variable that a new header replaces, or null */
};

/* ---- Values at the start ---- */

static const struct variable *defined_variable(const struct stmt *stmt, struct expr **value)
{
    *value = stmt->value;
    if (stmt->kind == STMT_DECLARE)
        return stmt->variable;
    if (stmt->kind != STMT_EXPRESSION || stmt->value->kind != EXPR_ASSIGN || stmt->value->op != OPERATOR_NONE ||
        stmt->value->operands.items[0]->kind != EXPR_VARIABLE)
        return NULL;
    *value = stmt->value->operands.items[1];
    return stmt->value->operands.items[0]->variable;
}

/* A copy of the value that the statements just before the loop assign to the variable. Null if there is none, or if
 * they later change something that the value uses. */
static struct expr *value_before(const struct attempt *attempt, const struct variable *variable)
{
    struct changes later = {.is_unknown = true};
    for (size_t back = 1; back <= attempt->before.count && back <= FARTHEST_DEFINITION; back++) {
        struct expr *value = NULL;
        const struct variable *defined = defined_variable(attempt->before.items[attempt->before.count - back], &value);
        if (!defined || (value && !is_unchanged_by(&(struct changes){0}, value)))
            return NULL;
        LIST_PUSH(attempt->arena, later.effects.written, (struct variable *)defined);
        if (defined != variable)
            continue;
        if (!value || !variable_is_plain(variable) || !is_unchanged_by(&later, value))
            return NULL;
        value = clone_expr(attempt->arena, value);
        replace_value(attempt->arena, value, value);
        return value;
    }
    return NULL;
}

static struct expr *first_value(const struct attempt *attempt, struct variable *variable)
{
    struct expr *value = value_before(attempt, variable);
    return value && is_unchanged_by(&attempt->changes, value) ? value : build_variable(attempt->arena, variable);
}

/* `limit - start`, if the limit is written as the start plus some offsets; or null. */
static struct expr *offset_from(const struct attempt *attempt, const struct expr *limit, const struct expr *start,
                                int depth)
{
    struct arena *arena = attempt->arena;
    if (!limit || !start || depth > FARTHEST_DEFINITION)
        return NULL;
    if (expr_same(limit, start))
        return build_integer(arena, &type_long, 0);
    if (limit->kind == EXPR_VARIABLE)
        return offset_from(attempt, value_before(attempt, limit->variable), start, depth + 1);
    struct expr *offset = limit->kind == EXPR_BINARY && limit->op == OPERATOR_ADD
                              ? offset_from(attempt, limit->operands.items[0], start, depth + 1)
                              : NULL;
    return offset ? build_binary(arena, OPERATOR_ADD, offset,
                                 build_cast(arena, &type_long, clone_expr(arena, limit->operands.items[1])))
                  : NULL;
}

static struct expr *pointer_distance(const struct attempt *attempt, struct expr *limit, struct variable *pointer)
{
    struct expr *start = build_variable(attempt->arena, pointer);
    struct expr *distance = offset_from(attempt, limit, start, 0);
    if (!distance)
        distance = offset_from(attempt, limit, value_before(attempt, pointer), 0);
    return distance && is_unchanged_by(&attempt->changes, distance)
               ? distance
               : build_binary(attempt->arena, OPERATOR_SUBTRACT, limit, start);
}

/* ---- Counts ---- */

static bool is_usable(const struct loop_form *form, int64_t *step)
{
    return form->is_straight && form->limit->type->kind != TYPE_FLOATING && expr_constant(form->step, step) &&
           *step <= LONGEST_STEP;
}

/* How far `value` is from the first index, in the direction of the loop's steps. */
static struct expr *distance_to(struct arena *arena, const struct loop_form *form, const struct expr *value)
{
    const struct type *type = type_same(value->type, &type_unsigned_long) ? value->type : &type_long;
    struct expr *from = build_cast(arena, type, build_cast(arena, value->type, clone_expr(arena, form->first)));
    struct expr *to = build_cast(arena, type, clone_expr(arena, value));
    return build_cast(arena, &type_long,
                      build_binary(arena, OPERATOR_SUBTRACT, form->subtracts ? from : to, form->subtracts ? to : from));
}

static struct expr *in_steps(struct arena *arena, const struct loop_form *form, struct expr *distance)
{
    return build_binary(arena, OPERATOR_DIVIDE, distance, build_cast(arena, &type_long, clone_expr(arena, form->step)));
}

/* The trip count, which is valid only if the loop has a first iteration. */
static struct expr *trips_of(struct arena *arena, const struct loop_form *form)
{
    int64_t step = 0;
    expr_constant(form->step, &step);
    bool stops_short = form->comparison == OPERATOR_LESS || form->comparison == OPERATOR_GREATER;
    return in_steps(arena, form,
                    build_binary(arena, OPERATOR_ADD, distance_to(arena, form, form->limit),
                                 build_integer(arena, &type_long, step - stops_short)));
}

/* ---- Headers ---- */

static struct stmt *make_header(struct arena *arena, struct variable *index, struct expr *first,
                                enum operator_kind comparison, struct expr *limit, int64_t step)
{
    struct stmt *header = build_counted_loop(arena, index, build_integer(arena, &type_int, 0));
    header->children.items[0] = build_declare(arena, index, first);
    header->value = build_binary(arena, comparison, build_variable(arena, index), limit);
    header->step->op = step < 0 ? OPERATOR_SUBTRACT : OPERATOR_ADD;
    if (step == 1 || step == -1)
        return header;
    const struct type *type = type_promoted(index->type);
    header->step->kind = EXPR_ASSIGN;
    header->step->computation = type;
    LIST_PUSH(arena, header->step->operands, build_integer(arena, type, step < 0 ? -step : step));
    return header;
}

/* The test as `operand comparison limit`, where the operand is an induction variable or its increment. */
struct test {
    struct induction *control;
    const struct expr *operand;
    enum operator_kind comparison;
    struct expr *limit;
};

static struct test match_test(const struct attempt *attempt)
{
    struct expr *condition = expr_unconverted(attempt->loop->value);
    bool compares = condition->kind == EXPR_BINARY && operator_is_comparison(condition->op);
    for (int side = 0; side <= compares; side++) {
        const struct expr *operand = expr_unconverted(compares ? condition->operands.items[side] : condition);
        struct test test = {
            induction_of(attempt->inductions, operand->kind == EXPR_INCREMENT ? operand->operands.items[0] : operand),
            operand, OPERATOR_NOT_EQUAL, build_integer(attempt->arena, &type_int, 0)};
        if (compares) {
            test.comparison = side ? operator_mirrored(condition->op) : condition->op;
            test.limit = clone_expr(attempt->arena, condition->operands.items[1 - side]);
            replace_value(attempt->arena, test.limit, test.limit);
        }
        if (test.control && test.comparison != OPERATOR_EQUAL && is_unchanged_by(&attempt->changes, test.limit))
            return test;
    }
    return (struct test){0};
}

/* Two pointers to elements whose size is their alignment are a whole number of elements apart. */
static bool count_pointer(struct attempt *attempt, struct test test, int64_t step)
{
    struct arena *arena = attempt->arena;
    struct variable *pointer = test.control->variable;
    const struct type *element = pointer->type->target;
    if (!type_same(test.limit->type, pointer->type) || !element->size || element->size != element->alignment ||
        test.operand->kind != EXPR_VARIABLE)
        return false;
    struct variable *count = build_temporary(arena, "trip", &type_long);
    attempt->header = make_header(arena, count, build_integer(arena, &type_long, 0), test.comparison,
                                  pointer_distance(attempt, test.limit, pointer), step);
    test.control->base = build_binary(arena, OPERATOR_ADD, test.control->base, build_variable(arena, count));
    return true;
}

static void count_integer(struct attempt *attempt, struct test test, int64_t step)
{
    struct arena *arena = attempt->arena;
    struct induction *control = test.control;
    struct variable *index = variable_like(arena, control->variable, control->variable->type);
    struct expr *first = first_value(attempt, control->variable);
    if (attempt->loop->kind == STMT_DO) {
        /* The first iteration of a `do` loop is not tested. With `!=`, a loop that starts at its limit would overflow,
         * and need not be considered. */
        enum operator_kind farther = step > 0 ? OPERATOR_MAX : OPERATOR_MIN;
        bool is_strict = test.comparison == OPERATOR_LESS || test.comparison == OPERATOR_GREATER;
        struct expr *second = build_binary(arena, OPERATOR_ADD, clone_expr(arena, first),
                                           build_integer(arena, &type_int, is_strict ? step : 0));
        if (test.comparison != OPERATOR_NOT_EQUAL)
            test.limit = build_binary(arena, farther, test.limit, second);
    } else if (test.operand->kind == EXPR_INCREMENT && !test.operand->is_postfix) {
        first = induction_moved(arena, control, first, induction_amount(arena, control, test.operand));
        control->offset = build_unary(arena, OPERATOR_NEGATE, induction_amount(arena, control, test.operand));
    }
    attempt->header = make_header(arena, index, first, test.comparison, test.limit, step);
    attempt->header->step->wraps = control->may_wrap;
    control->base = build_variable(arena, index);
}

/* A countdown to zero whose counter is not otherwise read counts up instead, as the subscripts that are made from it
 * do. */
static void turn_upwards(struct attempt *attempt, int64_t step)
{
    struct arena *arena = attempt->arena;
    const struct loop_form *form = &attempt->form;
    int64_t limit = 0;
    if (attempt->control->reads > 1 || step != -1 || form->comparison != OPERATOR_GREATER ||
        !expr_constant(form->limit, &limit) || limit || !type_same(form->limit->type, form->index->type))
        return;
    attempt->header = build_counted_loop(arena, build_temporary(arena, "trip", form->index->type), form->first);
    attempt->form = form_of(arena, attempt->header);
}

static bool make_new_header(struct attempt *attempt)
{
    struct test test = match_test(attempt);
    int64_t step = 0, size = 0;
    if (!test.control || !expr_constant(test.control->stride, &step))
        return false;
    if (test.control->arithmetic == &type_unsigned)
        step = (int32_t)step;
    if (!step || step < -LONGEST_STEP || step > LONGEST_STEP)
        return false;
    if (attempt->loop->kind == STMT_DO &&
        (test.control->may_wrap || !type_same(test.control->variable->type, test.limit->type) ||
         test.limit->type->kind != TYPE_INTEGER || (test.operand->kind == EXPR_INCREMENT && test.operand->is_postfix)))
        return false;
    if (test.control->variable->type->kind != TYPE_POINTER)
        count_integer(attempt, test, step);
    else if (!count_pointer(attempt, test, step))
        return false;
    if (!loop_form_match(attempt->arena, attempt->header, &attempt->form, NULL) || !is_usable(&attempt->form, &size) ||
        size != (step < 0 ? -step : step) || loop_form_counts_up(&attempt->form) != (step > 0))
        return false;
    attempt->control = test.control;
    turn_upwards(attempt, step);
    return true;
}

/* ---- One loop ---- */

static bool is_needed_after(const struct counter *counter, const struct stmt *loop, const struct variable *variable)
{
    const struct device_body *body = counter->body;
    FOR_EACH (child, loop->children)
        if (child->kind == STMT_DECLARE && child->variable == variable)
            return false;
    return counter->depth || counter->has_labels || LIST_HAS(counter->named_later, variable) ||
           (body->region && (variable_may_be_present(body->plan, variable) ||
                             variable_is_read_later(body->plan, body->region, variable)));
}

static struct stmt *last_value(const struct attempt *attempt, const struct induction *induction)
{
    struct arena *arena = attempt->arena;
    struct expr *trips = build_cast(arena, induction->arithmetic, trips_of(arena, &attempt->form));
    struct expr *distance =
        build_conditional(arena, loop_form_runs(arena, &attempt->form),
                          build_binary(arena, OPERATOR_MULTIPLY, trips, clone_expr(arena, induction->stride)),
                          build_integer(arena, induction->arithmetic, 0));
    if (induction->is_stepped_in_test && attempt->loop->kind != STMT_DO)
        distance =
            build_binary(arena, OPERATOR_ADD, distance, induction_amount(arena, induction, induction->steps.items[0]));
    struct expr *value = induction_moved(arena, induction, build_variable(arena, induction->variable), distance);
    struct stmt *stmt = build_evaluate(arena, build_assign(arena, build_variable(arena, induction->variable), value));
    stmt->span = attempt->loop->span;
    return stmt;
}

static void push_parts(struct arena *arena, stmt_list *list, struct expr *expr)
{
    if (expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA)
        FOR_EACH (operand, expr->operands)
            push_parts(arena, list, operand);
    else
        LIST_PUSH(arena, *list, build_evaluate(arena, expr));
}

static stmt_list initialization_of(struct arena *arena, const struct stmt *loop)
{
    stmt_list parts = {0};
    FOR_EACH (child, loop->children) {
        if (child->kind == STMT_EXPRESSION)
            push_parts(arena, &parts, child->value);
        else
            LIST_PUSH(arena, parts, child);
    }
    return parts;
}

/* A variable that is stepped but never read is a sum, and is left to become a reduction. */
static induction_list closable_inductions(const struct attempt *attempt)
{
    struct arena *arena = attempt->arena;
    const struct loop_form *form = &attempt->form;
    struct expr *count = in_steps(arena, form, distance_to(arena, form, build_variable(arena, form->index)));
    induction_list closable = {0};
    FOR_EACH (induction, attempt->inductions) {
        if (induction == attempt->control || induction->variable == form->index ||
            !(induction->reads || induction->is_stepped_in_header))
            continue;
        induction->count = count;
        LIST_PUSH(arena, closable, induction);
    }
    /* The control variable comes last, because the others' final values may depend on its initial value. */
    if (attempt->control)
        LIST_PUSH(arena, closable, attempt->control);
    return closable;
}

static void rebuild(const struct counter *counter, const struct attempt *attempt, induction_list closable)
{
    struct arena *arena = attempt->arena;
    struct stmt *loop = attempt->loop;
    stmt_list parts = attempt->control ? initialization_of(arena, loop) : (stmt_list){0};
    struct stmt *counted = arena_copy(arena, loop, sizeof *loop);
    LIST_PUSH(arena, parts, counted);
    FOR_EACH (induction, closable)
        if (is_needed_after(counter, loop, induction->variable))
            LIST_PUSH(arena, parts, last_value(attempt, induction));
    apply_closed_forms(arena, counted, closable);
    if (attempt->control) {
        if (counted->step)
            stmt_append(arena, counted->body, build_evaluate(arena, counted->step));
        struct stmt *header = attempt->header;
        header->body = counted->body;
        header->span = loop->span;
        header->loop = loop->loop ? loop->loop : header->loop;
        *counted = *header;
    }
    *loop = parts.count == 1 ? *counted : (struct stmt){STMT_BLOCK, loop->span, .children = parts};
}

static bool has_only_steps_in_header(const struct attempt *attempt)
{
    stmt_list parts = {0};
    if (attempt->loop->step)
        push_parts(attempt->arena, &parts, attempt->loop->step);
    FOR_EACH (part, parts)
        if (!expr_is_assignment(part->value) || !induction_of(attempt->inductions, part->value->operands.items[0]))
            return false;
    return true;
}

/* Whether the loop may get a new header. Anything else that the old header's step does will move to the end of the
 * body. A loop with a directive keeps its header where a new one would hide a violation of the standard under strict
 * checking, or would change which index is private. */
static bool may_replace_header(const struct counter *counter, const struct attempt *attempt, bool is_counted)
{
    const struct stmt *loop = attempt->loop;
    bool has_directive = loop->kind == STMT_FOR && loop->loop->directive;
    if (has_directive && (is_counted ? !attempt->form.declares_index : counter->body->plan->options->frontend.strict))
        return false;
    if (!counter->depth && attempt->inductions.count == 1)
        return false;
    return has_only_steps_in_header(attempt) || (!has_directive && !find_jump_out(loop->body, JUMP_CONTINUE));
}

static bool has_fixed_count(const struct attempt *attempt)
{
    const struct loop_form *form = &attempt->form;
    struct induction *index = induction_of(attempt->inductions, build_variable(attempt->arena, form->index));
    return form->index->type->kind == TYPE_INTEGER && is_usable(form, &(int64_t){0}) && index &&
           index->steps.count == 1 && is_unchanged_by(&attempt->changes, form->first) &&
           is_unchanged_by(&attempt->changes, form->limit);
}

static void count_loop(const struct counter *counter, struct stmt *loop, stmt_list before)
{
    struct arena *arena = counter->arena;
    struct stmt iterations = *loop;
    iterations.children = (stmt_list){0};
    struct attempt attempt = {arena, loop, .changes = changes_of(arena, &iterations)};
    attempt.inductions = find_inductions(arena, loop, &attempt.changes, counter->pinned);
    if (!attempt.inductions.count)
        return;
    bool is_counted = loop_form_match(arena, loop, &attempt.form, NULL);
    bool has_index = is_counted && attempt.form.index->type->kind == TYPE_INTEGER;
    if (has_index && attempt.inductions.count == 1)
        return;
    for (size_t i = before.count > FARTHEST_DEFINITION ? before.count - FARTHEST_DEFINITION : 0; i < before.count; i++)
        LIST_PUSH(arena, attempt.before, before.items[i]);
    FOR_EACH_OF (part, initialization_of(arena, loop))
        LIST_PUSH(arena, attempt.before, part);
    bool keeps_header = has_index && (!attempt.form.subtracts || loop->loop->directive);
    if (keeps_header ? !has_fixed_count(&attempt)
                     : !may_replace_header(counter, &attempt, is_counted) || !make_new_header(&attempt))
        return;
    induction_list closable = closable_inductions(&attempt);
    if (closable.count)
        rebuild(counter, &attempt, closable);
}

/* ---- All loops ---- */

static bool note_name(struct expr *expr, void *context)
{
    struct counter *counter = context;
    if (expr->kind == EXPR_VARIABLE)
        LIST_ADD(counter->arena, counter->named_later, expr->variable);
    return true;
}

/* Goes backwards through each block, so that `named_later` is known at every loop. */
static void count_in(struct counter *counter, struct stmt *stmt, stmt_list before)
{
    if (!stmt)
        return;
    for (size_t i = stmt->children.count; stmt->kind == STMT_BLOCK && i-- > 0;)
        count_in(counter, stmt->children.items[i], (stmt_list){.items = stmt->children.items, .count = i});
    bool is_loop = stmt_is_loop(stmt);
    const struct directive *directive = stmt->kind == STMT_FOR ? stmt->loop->directive : NULL;
    bool is_shared = counter->may_count_gangs && directive &&
                     (directive_clause(directive, CLAUSE_GANG) || stmt->loop->is_collapsed ||
                      (!counter->gang_loops && loop_claims_gangs(stmt)));
    counter->depth += is_loop;
    counter->gang_loops += is_shared;
    count_in(counter, stmt->otherwise, (stmt_list){0});
    count_in(counter, stmt->body, (stmt_list){0});
    counter->depth -= is_loop;
    counter->gang_loops -= is_shared;
    if (is_loop && stmt->value && !is_shared)
        count_loop(counter, stmt, before);
    const struct visitor visitor = {.expr = note_name, .context = counter};
    if (!counter->depth && is_loop)
        walk_stmt(stmt, &visitor);
    else if (!counter->depth)
        walk_expr(stmt->value, &visitor);
}

void close_inductions(const struct device_body *body)
{
    struct arena *arena = body->plan->arena;
    struct region *region = body->region;
    struct counter counter = {body, arena, .pinned = variables_in_clauses(arena, body->code),
                              .has_labels = find_statements(arena, body->code, STMT_LABEL).count,
                              .may_count_gangs = directive_clause(body->function->routine, CLAUSE_GANG)};
    FOR_EACH_OF (variable, variables_in_types(arena, body->code))
        LIST_ADD(arena, counter.pinned, variable);
    if (region) {
        FOR_EACH (reduction, region->reductions)
            LIST_ADD(arena, counter.pinned, section_root(&reduction.section));
        counter.may_count_gangs = region_is(region, DIRECTIVE_PARALLEL) &&
                                  (region_has(region, CLAUSE_NUM_GANGS) || needs_real_gangs(arena, region));
    }
    count_in(&counter, body->code, (stmt_list){0});
}
