/* Some reductions depend on the order of their operands by more than rounding, but only for rare values. Such a
 * reduction runs in parallel. If its result then shows that it met one of those values, one thread "replays" it,
 * computing it again in sequential order.
 *
 *     Reduction                The order matters when                 The sign of that is
 *     max, min by comparison   a value is NaN, or both zeros occur    the result is a marker (see below)
 *     floating-point sum       a partial sum overflows                the result is not finite
 *     && and ||                no iteration updates the variable      it started as neither 0 nor 1
 *
 * A marker is a special constant that the parallel code uses in place of a NaN or -0.
 *
 * If a loop cannot be replayed it runs sequentially, unless the reduction is a sum. A floating-point product always
 * runs sequentially, since its result does not show whether the sequential product would have overflowed or underflowed
 * along the way. */
#include "lowering/schedule/order/order.h"

#include "lowering/analysis/cost.h"
#include "lowering/directives/normalize.h"
#include "lowering/elementwise.h"
#include "lowering/oracle/strides.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/parallelism.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/order/replay.h"
#include "lowering/schedule/order/spelling.h"

#include <assert.h>

enum risk { RISK_NONE, RISK_SUM, RISK_LOGICAL, RISK_EXTREMUM, RISK_PRODUCT };

/* One reduction under examination, in a copy of its code in which a scalar replaces the reduced object. */
struct subject {
    struct arena *arena;
    const struct reduction *reduction;
    struct stmt *copy;
    struct variable *scalar;
    update_list updates;
    bool is_unsigned;
    enum risk risk;
};

static enum risk risk_of(const struct subject *subject)
{
    enum operator_kind op = subject->reduction->op;
    const struct type *type = subject->scalar->type;
    unsigned manners = updates_manners(subject->updates);
    if (!subject->updates.count)
        return RISK_NONE;
    if (op == OPERATOR_AND || op == OPERATOR_OR)
        return type->kind == TYPE_BOOL ? RISK_NONE : RISK_LOGICAL;
    if (type_is_integer(type))
        return RISK_NONE;
    if (op == OPERATOR_MULTIPLY)
        return RISK_PRODUCT;
    if (op == OPERATOR_ADD)
        return subject->is_unsigned && !(manners & MANNER_SUBTRACTS) ? RISK_NONE : RISK_SUM;
    bool is_exact = manners == MANNER_LIBRARY || (manners == MANNER_KEEPS_FIRST && subject->is_unsigned);
    return is_exact ? RISK_NONE : RISK_EXTREMUM;
}

static struct subject examine(struct arena *arena, const struct stmt *code, const struct reduction *reduction)
{
    const struct expr *object = reduction->section.base;
    struct subject subject = {.arena = arena, .reduction = reduction};
    if (!reduction->is_implicit || reduction->section.length || !type_is_arithmetic(object->type))
        return subject;
    subject.copy = clone_code(arena, code);
    subject.scalar = build_temporary(arena, "in_order", type_unqualified(arena, object->type));
    replace_object(arena, subject.copy, object, build_variable(arena, subject.scalar));
    subject.updates = reduction_updates(arena, subject.copy, subject.scalar);
    subject.is_unsigned = updates_are_unsigned(arena, subject.copy, subject.updates);
    subject.risk = risk_of(&subject);
    return subject;
}

static bool updates_are_statements(const struct subject *subject)
{
    FOR_EACH (update, subject->updates)
        if (!update.stmt)
            return false;
    return true;
}

/* ---- Markers ---- */

/* The marker for a NaN, or for -0. It wins the comparison against every value that the NaN or -0 could have displaced,
 * and so survives to the result whenever the order mattered. */
static struct expr *marker(const struct subject *subject, bool is_for_nan)
{
    struct expr *size =
        floating_constant_of(subject->arena, subject->scalar->type, is_for_nan ? "__builtin_inf()" : "1e-37");
    return subject->reduction->op == OPERATOR_MAX ? size : build_unary(subject->arena, OPERATOR_NEGATE, size);
}

static struct stmt *marked_update(const struct subject *subject, const struct update *update)
{
    struct arena *arena = subject->arena;
    enum operator_kind op = subject->reduction->op;
    struct stmt *block = build_block(arena);
    FOR_EACH (operand, update->operands) {
        struct variable *variable = build_temporary(arena, "value", subject->scalar->type);
        struct expr *value = build_variable(arena, variable), *marked = clone_expr(arena, value);
        stmt_append(arena, block, build_declare(arena, variable, build_convert(arena, variable->type, operand)));
        if (update->manners & MANNER_TAKES_NAN)
            marked =
                build_binary(arena, op == OPERATOR_MAX ? OPERATOR_MIN : OPERATOR_MAX, marked, marker(subject, true));
        if (!subject->is_unsigned)
            marked = build_conditional(arena, build_is_negative_zero(arena, value), marker(subject, false), marked);
        struct variable *rival = build_temporary(arena, "rival", variable->type);
        struct expr *best = build_variable(arena, subject->scalar);
        stmt_append(arena, block, build_declare(arena, rival, marked));
        stmt_append(arena, block,
                    build_initialization(arena, clone_expr(arena, best),
                                         build_binary(arena, op, build_variable(arena, rival), best)));
    }
    return update->condition ? build_if(arena, update->condition, block, NULL) : block;
}

/* Rewrites every update as an ordinary maximum or minimum, with markers in place of NaN and -0. */
static void add_markers(struct arena *arena, struct stmt *loop, const struct reduction *reduction)
{
    struct subject subject = examine(arena, loop, reduction);
    assert(subject.copy);
    FOR_EACH (update, subject.updates) {
        struct span span = update.stmt->span;
        *update.stmt = *marked_update(&subject, &update);
        update.stmt->span = span;
    }
    replace_object(arena, subject.copy->body, build_variable(arena, subject.scalar), reduction->section.base);
    loop->body = subject.copy->body;
}

/* ---- Rechecks ---- */

static struct expr *either(struct arena *arena, struct expr *first, struct expr *second)
{
    return build_binary(arena, OPERATOR_OR, first, second);
}

/* Uses only tests of equality, which raise no floating-point exception on a quiet NaN. */
static struct expr *is_not_finite(struct arena *arena, const struct expr *value)
{
    if (value->type->kind == TYPE_COMPLEX)
        return either(arena, is_not_finite(arena, build_unary(arena, OPERATOR_REAL, clone_expr(arena, value))),
                      is_not_finite(arena, build_unary(arena, OPERATOR_IMAGINARY, clone_expr(arena, value))));
    struct expr *infinity = floating_constant_of(arena, value->type, "__builtin_inf()");
    struct expr *lowest = build_unary(arena, OPERATOR_NEGATE, clone_expr(arena, infinity));
    return either(arena, build_is_nan(arena, value),
                  either(arena, build_binary(arena, OPERATOR_EQUAL, clone_expr(arena, value), infinity),
                         build_binary(arena, OPERATOR_EQUAL, clone_expr(arena, value), lowest)));
}

static struct expr *is_doubtful(const struct subject *subject)
{
    struct arena *arena = subject->arena;
    const struct expr *result = subject->reduction->section.base;
    if (subject->risk == RISK_LOGICAL)
        return build_binary(arena, OPERATOR_BIT_AND, build_variable(arena, subject->scalar),
                            build_integer(arena, &type_int, -2));
    if (subject->risk == RISK_SUM)
        return is_not_finite(arena, result);
    /* Updates never produce a NaN or -0, so such a result can only be the value from before the loop. */
    struct expr *doubt = either(arena, build_is_nan(arena, result), build_is_negative_zero(arena, result));
    for (int is_for_nan = 0; is_for_nan <= 1; is_for_nan++)
        if (is_for_nan ? updates_manners(subject->updates) & MANNER_TAKES_NAN : !subject->is_unsigned)
            doubt = either(arena, doubt,
                           build_binary(arena, OPERATOR_EQUAL, clone_expr(arena, result), marker(subject, is_for_nan)));
    return doubt;
}

/* Simplifies the replay. For && and ||, it only has to find out whether any update happens. A sum can stop once it is
 * NaN, since it then stays NaN. */
static void shorten_replay(const struct subject *subject)
{
    struct arena *arena = subject->arena;
    struct expr *scalar = build_variable(arena, subject->scalar);
    if (subject->risk == RISK_LOGICAL)
        FOR_EACH (update, subject->updates)
            *update.stmt = *build_initialization(arena, clone_expr(arena, scalar), build_integer(arena, &type_int, 0));
    if (subject->risk == RISK_SUM && subject->scalar->type->kind == TYPE_FLOATING)
        stmt_append(
            arena, find_outer_loops(arena, subject->copy, stmt_is_loop).items[0]->body,
            build_if(arena, build_is_nan(arena, scalar), ARENA_NEW(arena, struct stmt, .kind = STMT_BREAK), NULL));
}

/* Adds the test and the replay to `recheck`, or returns false if the reduction cannot be replayed. The subject's copy
 * of the code becomes the replay, and cannot be used again. */
static bool add_recheck(struct plan *plan, const struct kernel *kernel, const struct subject *subject,
                        struct expr *test, struct recheck *recheck)
{
    struct arena *arena = subject->arena;
    const struct expr *object = subject->reduction->section.base;
    if (subject->risk == RISK_PRODUCT || !updates_are_statements(subject))
        return false;
    shorten_replay(subject);
    /* A sum's replay is not important enough to tighten the guard, which would make the loop sequential for equal
     * pointers. */
    struct replay_guard guard = {kernel ? kernel->region->construct->function : NULL, test,
                                 .may_tighten = subject->risk != RISK_SUM};
    variable_list locals = effects_of_stmt(arena, subject->copy).declared;
    if (variables_meet(effects_of_expr(arena, object).used, locals) ||
        !cut_to_replay(plan, subject->copy, subject->scalar, &guard))
        return false;
    if (!recheck->before)
        *recheck = (struct recheck){.before = build_block(arena), .after = build_block(arena)};
    struct stmt *replay = build_block(arena);
    struct stmt *store = build_initialization(arena, clone_expr(arena, object), build_variable(arena, subject->scalar));
    stmt_append(arena, replay, subject->copy);
    stmt_append(arena, replay,
                subject->risk == RISK_LOGICAL ? build_if(arena, build_variable(arena, subject->scalar), store, NULL)
                                              : store);
    stmt_append(arena, recheck->before, build_declare(arena, subject->scalar, clone_expr(arena, object)));
    struct expr *is_due = is_doubtful(subject);
    if (guard.premise)
        is_due = build_binary(arena, OPERATOR_AND, is_due, guard.premise);
    stmt_append(arena, recheck->after, build_if(arena, is_due, replay, NULL));
    return true;
}

void surround_with_recheck(struct arena *arena, struct stmt *code, struct recheck recheck)
{
    if (!recheck.before)
        return;
    FOR_EACH (declaration, recheck.before->children)
        stmt_prepend(arena, code, declaration);
    stmt_append(arena, code, recheck.after);
}

/* The elements of a register tile get no recheck, as a replay of each would be larger than the tile's own code. */
struct recheck recheck_of_lanes(struct plan *plan, const struct kernel *kernel, const struct stmt *loop,
                                const struct reduction *reduction)
{
    struct recheck recheck = {0};
    const struct expr *object = reduction->section.base;
    if (object->kind != EXPR_VARIABLE || object->variable->storage_plan)
        return recheck;
    struct subject subject = examine(plan->arena, loop, reduction);
    if (subject.risk == RISK_SUM)
        add_recheck(plan, kernel, &subject, NULL, &recheck);
    return recheck;
}

/* ---- The pass ---- */

struct keeper {
    struct plan *plan;
    struct kernel *kernel;  /* null in a routine */
    reduction_list settled; /* reductions that an enclosing clause or recheck already covers */
    bool is_in_parallel_loop;
};

static const char *const reasons[] = {[RISK_LOGICAL] = "is 0 or 1 only if an iteration updates it",
                                      [RISK_EXTREMUM] = "depends on the order of any NaNs or zeros of unlike sign",
                                      [RISK_PRODUCT] = "may overflow or underflow in another order"};

static const char *clause_for(struct arena *arena, const struct reduction *reduction)
{
    return arena_format(arena, "reduction(%s:%s)", operator_spelling(reduction->op), reduction->text);
}

static void make_sequential(const struct keeper *keeper, struct stmt *loop, const struct subject *subject)
{
    struct plan *plan = keeper->plan;
    struct kernel *kernel = keeper->kernel;
    const char *why = arena_format(plan->arena, "'%s' %s; add '%s' to allow any order", subject->reduction->text,
                                   reasons[subject->risk], clause_for(plan->arena, subject->reduction));
    if (loop_claim(loop->loop, kernel ? kernel->region->construct : NULL) == CLAIM_INDEPENDENT &&
        !(kernel && kernel->is_fallback))
        diagnose_warning(plan->diagnostics, loop->span.begin, "this loop runs sequentially: %s", why);
    if (kernel && kernel->form == KERNEL_REDUNDANT && loop_claims_gangs(loop))
        kernel->form = KERNEL_ONE_GANG;
    loop->loop->is_parallel = loop->loop->is_guarded = false;
    loop->loop->remarks.count = 0;
    loop->loop->advice = NULL;
    LIST_PUSH(plan->arena, loop->loop->remarks, arena_format(plan->arena, "Loop not parallelized: %s", why));
}

static bool is_declared_in(struct arena *arena, const struct stmt *code, const struct reduction *wanted)
{
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR))
        FOR_EACH (reduction, loop->loop->reductions)
            if (!reduction.is_implicit && expr_same(reduction.section.base, wanted->section.base))
                return true;
    return false;
}

static bool is_settled(const struct keeper *keeper, const struct stmt *loop, const struct reduction *wanted)
{
    FOR_EACH (reduction, keeper->settled)
        if (expr_same(reduction.section.base, wanted->section.base))
            return true;
    return is_declared_in(keeper->plan->arena, loop, wanted);
}

static bool is_nest(struct arena *arena, const struct kernel *kernel, const struct stmt *loop)
{
    return kernel->form == KERNEL_NEST && find_outer_loops(arena, kernel->body, stmt_is_loop).items[0] == loop;
}

/* Whether to try a recheck. In a kernel whose gangs run more than this loop, there is no point at which to replay it.
 * And an inner maximum with strided accesses is faster without lanes of its own, since the enclosing loop then gets
 * them. */
static bool has_place_for_recheck(const struct keeper *keeper, const struct stmt *loop, enum risk risk)
{
    if (keeper->kernel && keeper->kernel->form == KERNEL_REDUNDANT && loop_claims_gangs(loop))
        return false;
    return risk != RISK_EXTREMUM || !keeper->is_in_parallel_loop || loop->loop->directive ||
           !cost_strides(keeper->plan->arena, loop).strided;
}

/* Returns the loop, which a recheck may have put inside a block. */
static struct stmt *settle_loop(const struct keeper *keeper, struct stmt *loop)
{
    struct arena *arena = keeper->plan->arena;
    struct kernel *kernel = keeper->kernel;
    bool is_whole = kernel && is_nest(arena, kernel, loop);
    struct recheck recheck = {0};
    reduction_list marked = {0};
    FOR_EACH (reduction, loop->loop->reductions) {
        if (is_settled(keeper, loop, &reduction))
            continue;
        struct subject subject = examine(arena, is_whole ? kernel->body : loop, &reduction);
        if (subject.risk == RISK_NONE || (subject.risk == RISK_SUM && !is_whole))
            continue;
        struct expr *guard = kernel && loop->loop->is_guarded ? kernel->guard : NULL;
        bool is_rechecked = has_place_for_recheck(keeper, loop, subject.risk) &&
                            add_recheck(keeper->plan, kernel, &subject, guard, &recheck);
        if (!is_rechecked && subject.risk != RISK_SUM) {
            make_sequential(keeper, loop, &subject);
            return loop;
        }
        if (subject.risk == RISK_EXTREMUM)
            LIST_PUSH(arena, marked, reduction);
    }
    FOR_EACH (reduction, marked) {
        add_markers(arena, loop, &reduction);
        LIST_PUSH(arena, loop->loop->remarks,
                  arena_format(arena, "One thread computes '%s' again if it meets a NaN or -0.0; '%s' avoids that",
                               reduction.text, clause_for(arena, &reduction)));
    }
    if (is_whole)
        kernel->recheck = recheck;
    if (is_whole || !recheck.before)
        return loop;
    struct stmt *inner = wrap_in_block(arena, loop);
    surround_with_recheck(arena, loop, recheck);
    return inner;
}

static void settle_loops(const struct keeper *keeper, struct stmt *code)
{
    struct arena *arena = keeper->plan->arena;
    FOR_EACH_OF (found, find_outer_loops(arena, code, loop_is_parallel)) {
        struct stmt *loop = settle_loop(keeper, found);
        struct keeper inner = {
            keeper->plan, keeper->kernel, {0}, keeper->is_in_parallel_loop || loop_is_parallel(loop)};
        LIST_PUSH_ALL(arena, inner.settled, keeper->settled);
        FOR_EACH (reduction, loop->loop->reductions)
            if (loop_is_parallel(loop) || !reduction.is_implicit)
                LIST_PUSH(arena, inner.settled, reduction);
        settle_loops(&inner, loop->body);
    }
}

void keep_reduction_order(struct plan *plan, struct kernel *kernel)
{
    settle_loops(&(struct keeper){plan, kernel, kernel->reductions, false}, kernel->body);
}

void keep_routine_reduction_order(struct plan *plan, struct stmt *body)
{
    settle_loops(&(struct keeper){.plan = plan}, body);
}
