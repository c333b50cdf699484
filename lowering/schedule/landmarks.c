/* The `landmarks` pass decides how to translate pointers that cannot be looked up by their own addresses.
 *
 * A landmark is a pointer that a kernel compares but never dereferences, such as the end of an array. It may lie
 * outside all present data, or at the start of the next array. So it is translated by way of the data of the pointer
 * that it is compared with, which keeps the distance between the two. A pointer that the construct derives from another
 * is translated in the same way.
 *
 * Two pointers that are dereferenced as well as compared are each looked up as usual. They are marked as partners,
 * which tells libacc that their distance matters. */
#include "accc_abi.h"
#include "lowering/analysis/scalars.h"
#include "lowering/directives/constructs.h"
#include "lowering/oracle/offsets.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"

struct tracer {
    struct arena *arena;
    const struct stmt *code;
    stmt_list declarations;
    expr_list assignments, pairs; /* `pairs` are the expressions that compare or subtract two pointers */
    variable_list declared, seen;
    variable_list origins; /* the variables that a pointer derives from; a null entry means a load or a call */
};

static void trace(struct tracer *tracer, const struct expr *pointer);

static void trace_variable(struct tracer *tracer, struct variable *variable)
{
    if (LIST_HAS(tracer->seen, variable))
        return;
    LIST_PUSH(tracer->arena, tracer->seen, variable);
    if (variable->type->kind != TYPE_POINTER || !LIST_HAS(tracer->declared, variable))
        LIST_PUSH(tracer->arena, tracer->origins, variable);
    FOR_EACH (declaration, tracer->declarations)
        if (declaration->variable == variable && declaration->value && variable->type->kind == TYPE_POINTER)
            trace(tracer, declaration->value);
    FOR_EACH (assignment, tracer->assignments) {
        const struct expr *target = assignment->operands.items[0];
        if (assignment->op == OPERATOR_NONE && target->kind == EXPR_VARIABLE && target->variable == variable)
            trace(tracer, assignment->operands.items[1]);
    }
}

static void trace(struct tracer *tracer, const struct expr *pointer)
{
    if (pointer->kind == EXPR_VARIABLE) {
        trace_variable(tracer, pointer->variable);
    } else if (pointer->kind == EXPR_ADDRESS || pointer->kind == EXPR_DECAY) {
        const struct expr *first = pointer->operands.items[0];
        while (first->kind == EXPR_MEMBER)
            first = first->operands.items[0];
        trace(tracer, first->kind == EXPR_INDEX || first->kind == EXPR_DEREFERENCE ? first->operands.items[0] : first);
    } else if (pointer->kind == EXPR_CONVERT || pointer->kind == EXPR_INCREMENT || pointer->kind == EXPR_ASSIGN ||
               (pointer->kind == EXPR_BINARY && pointer->op != OPERATOR_COMMA)) {
        if (pointer->operands.items[0]->type->kind == TYPE_POINTER)
            trace(tracer, pointer->operands.items[0]);
    } else {
        LIST_ADD(tracer->arena, tracer->origins, (struct variable *)NULL);
    }
}

static variable_list origins_in(struct tracer tracer, const struct expr *pointer)
{
    trace(&tracer, pointer);
    return tracer.origins;
}

static bool is_mapped(const struct parameter *parameter)
{
    return parameter->kind == ACCC_PARAMETER_MAPPED || parameter->kind == ACCC_PARAMETER_MAYBE_MAPPED;
}

static struct parameter *mapped_parameter(const struct kernel *kernel, const struct variable *variable)
{
    FOR_EACH (parameter, kernel->parameters)
        if (is_mapped(parameter) && lvalue_root(parameter->value) == variable)
            return parameter;
    return NULL;
}

struct use_search {
    const struct tracer *tracer;
    const struct variable *pointer;
    bool is_found;
};

static bool find_real_use(struct expr *expr, void *context)
{
    struct use_search *search = context;
    bool is_traced = expr->kind == EXPR_BINARY || expr->kind == EXPR_INCREMENT ||
                     (expr->kind == EXPR_CONVERT && expr->type->kind != TYPE_INTEGER) ||
                     (expr->kind == EXPR_ASSIGN && expr->operands.items[0]->kind == EXPR_VARIABLE &&
                      LIST_HAS(search->tracer->declared, expr->operands.items[0]->variable));
    if (is_traced && expr->op != OPERATOR_COMMA)
        return true;
    search->is_found |= expr->kind == EXPR_STATEMENT && expr->type->kind == TYPE_POINTER;
    FOR_EACH (operand, expr->operands) {
        if (operand->type->kind != TYPE_POINTER)
            continue;
        variable_list origins = origins_in(*search->tracer, operand);
        search->is_found |= LIST_HAS(origins, search->pointer);
    }
    return !search->is_found;
}

static bool is_landmark(const struct tracer *tracer, const struct parameter *parameter)
{
    struct use_search search = {tracer, parameter->variable, false};
    if (parameter->lookup.sections.count || parameter->value->kind != EXPR_VARIABLE)
        return false;
    walk_stmt((struct stmt *)tracer->code, &(struct visitor){.expr = find_real_use, .context = &search});
    return !search.is_found;
}

static bool is_equality(const struct expr *pair)
{
    return pair->op == OPERATOR_EQUAL || pair->op == OPERATOR_NOT_EQUAL;
}

/* The origins of the pointers that are compared with the landmark. With `by_equality` only `==` and `!=` count, and
 * otherwise only ordering and subtraction. */
static variable_list partners_of(const struct tracer *tracer, const struct variable *landmark, bool by_equality)
{
    variable_list partners = {0};
    FOR_EACH (pair, tracer->pairs) {
        if (by_equality != is_equality(pair))
            continue;
        struct expr *const *sides = pair->operands.items;
        variable_list origins[] = {origins_in(*tracer, sides[0]), origins_in(*tracer, sides[1])};
        for (int side = 0; side < 2; side++)
            FOR_EACH (other, origins[1 - side])
                if (LIST_HAS(origins[side], landmark) && other != landmark)
                    LIST_ADD(tracer->arena, partners, other);
    }
    return partners;
}

/* Gives the landmark the lookup of a pointer that it is compared with. Pointers that are ordered or subtracted must lie
 * in one array, so those are preferred. Equality proves less, and is used only if there is a single candidate. */
static void locate(const struct tracer *tracer, const struct kernel *kernel, struct parameter *landmark)
{
    variable_list partners = partners_of(tracer, landmark->variable, false);
    if (!partners.count) {
        partners = partners_of(tracer, landmark->variable, true);
        partners.count = partners.count == 1;
    }
    FOR_EACH (variable, partners) {
        const struct parameter *partner = variable ? mapped_parameter(kernel, variable) : NULL;
        if (partner && (landmark->lookup.base == landmark->value || !is_landmark(tracer, partner))) {
            landmark->lookup = partner->lookup;
            landmark->kind = ACCC_PARAMETER_MAYBE_MAPPED;
        }
    }
}

static struct parameter *last_partner(struct parameter *parameter)
{
    while (parameter->partner)
        parameter = (struct parameter *)parameter->partner;
    return parameter;
}

static void relate(const struct tracer *tracer, const struct kernel *kernel, const struct expr *a, const struct expr *b,
                   bool is_only_equated)
{
    FOR_EACH_OF (first, origins_in(*tracer, a)) {
        FOR_EACH_OF (second, origins_in(*tracer, b)) {
            struct parameter *left = first ? mapped_parameter(kernel, first) : NULL;
            struct parameter *right = second ? mapped_parameter(kernel, second) : NULL;
            if (!left || !right || left->lookup.base == right->lookup.base || last_partner(left) == last_partner(right))
                continue;
            struct parameter *last = last_partner(left);
            last->partner = right;
            last->flags |= is_only_equated ? ACCC_ONLY_EQUATED : 0;
        }
    }
}

static expr_list find_pairs(struct arena *arena, const struct stmt *code)
{
    expr_list pairs = {0};
    FOR_EACH_OF (pair, find_expressions(arena, code, EXPR_BINARY))
        if ((pair->op == OPERATOR_SUBTRACT || operator_is_comparison(pair->op)) &&
            pair->operands.items[1]->type->kind == TYPE_POINTER)
            LIST_PUSH(arena, pairs, pair);
    return pairs;
}

/* A callee that compares any pointers may compare any two of its arguments. */
static void relate_arguments(const struct tracer *tracer, const struct kernel *kernel, const struct expr *call)
{
    struct effects effects = effects_of_expr(tracer->arena, call);
    bool compares = false;
    FOR_EACH_OF (callee, effects_callees(tracer->arena, &effects))
        FOR_EACH_OF (pair, find_pairs(tracer->arena, callee->body))
            compares |= lvalue_root(pair->operands.items[0]) && lvalue_root(pair->operands.items[1]);
    for (size_t i = 1; compares && i < call->operands.count; i++)
        for (size_t j = i + 1; j < call->operands.count; j++)
            if (call->operands.items[i]->type->kind == TYPE_POINTER &&
                call->operands.items[j]->type->kind == TYPE_POINTER)
                relate(tracer, kernel, call->operands.items[i], call->operands.items[j], true);
}

/* Strips members and array subscripts from an lvalue, down to the dereference of a pointer, if it has one. */
static struct expr *through_pointer(struct expr *lvalue)
{
    while (lvalue->kind == EXPR_MEMBER || lvalue_array(lvalue))
        lvalue = lvalue->kind == EXPR_MEMBER ? lvalue->operands.items[0] : lvalue_array(lvalue);
    return lvalue;
}

/* Whether the offset has a negative term. An offset such as `-n + at[i]` has no known sign, but is probably meant to go
 * backwards, as is the offset of a pointer that steps down. */
static bool has_negation(const struct expr *offset)
{
    int64_t value = 0;
    if (expr_constant(offset, &value))
        return value < 0;
    if (offset->kind == EXPR_UNARY)
        return offset->op == OPERATOR_NEGATE;
    if (offset->kind == EXPR_CONVERT || offset->kind == EXPR_BINARY || offset->kind == EXPR_CONDITIONAL)
        FOR_EACH (operand, offset->operands)
            if (has_negation(operand))
                return true;
    return false;
}

struct end_search {
    const struct tracer *tracer;
    const struct kernel *kernel;
    expr_list backward;
    variable_list forward;
};

/* Marks the pointers that may be the end of an array. A pointer without bounds that lies just past present data is
 * ambiguous: it may be that data's end, or the start of another array that is absent. It is taken to be an end only if
 * the kernel steps back from it, compares it, or passes it to code that may step back, and never reaches forward from
 * it. */
static bool find_ends(struct expr *expr, void *context)
{
    const struct end_search *search = context;
    bool adds_offset = expr->kind == EXPR_INDEX || (expr->op == OPERATOR_ADD && expr->operands.count == 2);
    bool steps_back = expr->op == OPERATOR_SUBTRACT ||
                      (expr->kind == EXPR_BINARY && operator_is_comparison(expr->op)) ||
                      (adds_offset && has_negation(expr->operands.items[1])) || LIST_HAS(search->backward, expr);
    if (expr->kind == EXPR_CALL)
        FOR_EACH_OF (step, find_expressions(search->tracer->arena, call_body(expr), EXPR_INCREMENT))
            steps_back |= step->op == OPERATOR_SUBTRACT && step->type->kind == TYPE_POINTER;
    FOR_EACH (operand, expr->operands) {
        if (!steps_back || operand->type->kind != TYPE_POINTER)
            continue;
        FOR_EACH_OF (origin, origins_in(*search->tracer, operand))
            if (origin && !LIST_HAS(search->forward, origin) && mapped_parameter(search->kernel, origin))
                mapped_parameter(search->kernel, origin)->flags |= ACCC_MAY_BE_END;
    }
    return true;
}

static struct tracer make_tracer(struct arena *arena, const struct stmt *code)
{
    return (struct tracer){.arena = arena,
                           .code = code,
                           .declarations = find_statements(arena, code, STMT_DECLARE),
                           .assignments = find_expressions(arena, code, EXPR_ASSIGN),
                           .pairs = find_pairs(arena, code),
                           .declared = effects_of_stmt(arena, code).declared};
}

/* Looks up a derived pointer by the sections of its origin. For example, `row = a + i * n` may be set between two
 * kernels, and need not itself lie in the section of `a` that the second kernel uses. */
static void locate_derived(struct plan *plan, const struct region *region, struct parameter *parameter)
{
    struct arena *arena = plan->arena;
    struct variable *pointer = parameter->variable;
    if (parameter->value->kind != EXPR_VARIABLE || !LIST_HAS(region->on_host, pointer) ||
        (LIST_HAS(region->outer, pointer) && scalars_live_before(arena, region->construct->stmt, pointer)))
        return;
    struct tracer tracer = make_tracer(arena, region->construct->stmt);
    LIST_ADD(arena, tracer.declared, pointer);
    variable_list origins = origins_in(tracer, parameter->value);
    struct variable *origin = origins.count == 1 ? origins.items[0] : NULL;
    mapping_list sections = origin ? visible_sections(arena, region->construct, origin) : (mapping_list){0};
    if (sections.count && LIST_HAS(region->outer, origin) && !LIST_HAS(region->effects.escaped, pointer) &&
        (origin->type->kind == TYPE_ARRAY ||
         (origin->type->kind == TYPE_POINTER && !LIST_HAS(region->effects.written, origin))))
        parameter->lookup = (struct lookup){build_decay(arena, build_variable(arena, origin)), .sections = sections};
}

void locate_landmarks(struct plan *plan, struct kernel *kernel)
{
    struct arena *arena = plan->arena;
    FOR_EACH (parameter, kernel->parameters)
        if (is_mapped(parameter) && lvalue_root(parameter->value) == parameter->variable)
            locate_derived(plan, kernel->region, parameter);
    struct tracer tracer = make_tracer(arena, kernel->body);
    /* There are two rounds, since a landmark may be compared with another landmark that is located only later. */
    for (int round = 0; round < 2 && tracer.pairs.count; round++)
        FOR_EACH (parameter, kernel->parameters)
            if (parameter == mapped_parameter(kernel, parameter->variable) && is_landmark(&tracer, parameter))
                locate(&tracer, kernel, parameter);
    if (!plan_moves_data(plan))
        return;
    struct directions directions = oracle_directions(arena, kernel->body);
    struct end_search search = {&tracer, kernel, .forward = directions.forward};
    FOR_EACH (pointer, directions.only_backward)
        if (mapped_parameter(kernel, pointer))
            mapped_parameter(kernel, pointer)->flags |= ACCC_LOOKS_BACK;
    FOR_EACH (lvalue, directions.backward)
        LIST_ADD(arena, search.backward, through_pointer(lvalue));
    walk_stmt(kernel->body, &(struct visitor){.expr = find_ends, .context = &search});
    for (int equalities = 0; equalities < 2; equalities++)
        FOR_EACH (pair, tracer.pairs)
            if (is_equality(pair) == equalities)
                relate(&tracer, kernel, pair->operands.items[0], pair->operands.items[1], equalities);
    FOR_EACH_OF (call, find_expressions(arena, kernel->body, EXPR_CALL))
        if (call_body(call))
            relate_arguments(&tracer, kernel, call);
}
