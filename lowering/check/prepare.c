/* Prepares kernels for -acc=check, and reports the private and reduction clauses that accc has supplied. A loop that
 * lacks such a clause still gives the right result with accc, so it gets a note at compile time and no report at run
 * time. Other compilers need not supply the clause, so under -acc=strict the note is a warning. */
#include "lowering/check/check.h"

#include "accc_abi.h"
#include "accc_check.h"
#include "lowering/regions/parallelism.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

static void use_in(struct arena *arena, struct stmt *block, struct expr *value)
{
    if (value)
        LIST_PUSH(arena, block->children, build_evaluate(arena, value));
}

static void use_sections(struct arena *arena, struct stmt *block, reduction_list reductions)
{
    FOR_EACH (reduction, reductions) {
        use_in(arena, block, reduction.section.base);
        use_in(arena, block, reduction.section.lower);
        use_in(arena, block, reduction.section.length);
    }
}

struct stmt *check_reference_code(struct arena *arena, const struct kernel *kernel)
{
    struct stmt *code = build_block(arena);
    use_sections(arena, code, kernel->reductions);
    FOR_EACH_OF (loop, find_statements(arena, kernel->body, STMT_FOR))
        use_sections(arena, code, loop->loop->reductions);
    LIST_PUSH(arena, code->children, kernel->body);
    return code;
}

/* Adds dead uses of the variables that only the reference needs. Parameters are made from what the schedules use, and a
 * transformation may have removed every use of a variable. */
static void keep_variables(struct arena *arena, const struct kernel *kernel)
{
    struct stmt *body = kernel->schedules[DEVICE_CPU]->body, *uses = build_block(arena);
    variable_list used = free_variables_of(arena, body);
    FOR_EACH_OF (variable, free_variables_of(arena, check_reference_code(arena, kernel)))
        if (!LIST_HAS(used, variable))
            use_in(arena, uses, build_variable(arena, variable));
    if (uses->children.count)
        stmt_append(arena, body, build_if(arena, build_integer(arena, &type_int, 0), uses, NULL));
}

/* Whether a clause of that kind names the variable. Source offsets are compared, since the variable may be a copy of
 * the one in the clause. */
static bool names(const struct directive *directive, enum clause_kind kind, const struct variable *variable)
{
    for (size_t i = 0; directive && i < directive->clauses.count; i++)
        FOR_EACH (item, directive->clauses.items[i]->items)
            if (directive->clauses.items[i]->kind == kind && item->variable->offset == variable->offset)
                return true;
    return false;
}

static bool is_named_in(struct arena *arena, const struct kernel *kernel, const struct stmt *code,
                        enum clause_kind kind, const struct variable *variable)
{
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR))
        if (names(loop->loop->directive, kind, variable))
            return true;
    return names(kernel->region->construct->directive, kind, variable);
}

/* Whether another compiler's iterations would share the variable. Each gang has its own copy of a scalar that is not
 * mapped, and every compiler makes loop indices private. */
static bool would_be_shared(struct arena *arena, const struct region *region, const struct stmt *loop,
                            const struct variable *copy)
{
    struct loop_form form;
    FOR_EACH_OF (inner, find_statements(arena, loop, STMT_FOR))
        if (loop_form_match(arena, inner, &form, NULL) && form.index->offset == copy->offset)
            return false;
    FOR_EACH (variable, region->outer)
        if (variable->offset == copy->offset && variable_is_shared(region, variable))
            return true;
    return !type_is_scalar(copy->type) || !loop_claims_gangs(loop);
}

/* Whether different iterations assign the same part of the variable. accc may also privatise an array in which each
 * iteration uses its own elements, if none is read later, but that needs no clause. */
static bool is_assigned_by_all(struct arena *arena, const struct stmt *loop, const struct variable *copy)
{
    FOR_EACH_OF (assignment, find_expressions(arena, loop, EXPR_ASSIGN))
        if (lvalue_owner(assignment->operands.items[0]) == copy &&
            !expr_uses(assignment->operands.items[0], form_of(arena, loop).index))
            return true;
    return false;
}

static void point_out(struct plan *plan, const struct stmt *loop, const char *variable, const char *clause)
{
    static const char format[] = "this loop's iterations share '%s', and are independent only with '%s', which accc "
                                 "supplies; write the clause for other compilers";
    plan->diagnostics->last_was_dropped = plan->options->warnings_are_off;
    (plan->options->frontend.strict ? diagnose_warning : diagnose_note)(plan->diagnostics, loop->span.begin, format,
                                                                        variable, clause);
}

static void point_out_clauses(struct plan *plan, const struct kernel *kernel, const struct stmt *loop)
{
    struct arena *arena = plan->arena;
    FOR_EACH (reduction, loop->loop->reductions) {
        const struct variable *root = section_root(&reduction.section);
        if (reduction.is_implicit && root && !is_named_in(arena, kernel, kernel->body, CLAUSE_REDUCTION, root))
            point_out(plan, loop, root->name,
                      arena_format(arena, "reduction(%s:%s)", operator_spelling(reduction.op), reduction.text));
    }
    /* A private copy keeps the source offset of its original, so an offset before the loop identifies one. */
    FOR_EACH (child, loop->body->children) {
        const struct variable *copy = child->kind == STMT_DECLARE ? child->variable : NULL;
        if (copy && !copy->is_generated && copy->offset < loop->span.begin && is_assigned_by_all(arena, loop, copy) &&
            would_be_shared(arena, kernel->region, loop, copy) &&
            !is_named_in(arena, kernel, loop, CLAUSE_PRIVATE, copy))
            point_out(plan, loop, copy->name, arena_format(arena, "private(%s)", copy->name));
    }
}

/* Makes the reference's iterations share the variables that were made private without proof, as they do in the
 * sequential program. A wrong guess then shows up as a difference in results. */
static void share_guessed_copies(struct arena *arena, struct stmt *loop)
{
    variable_list guessed = loop->loop->guessed;
    stmt_list declarations = find_statements(arena, loop->body, STMT_DECLARE);
    wrap_in_block(arena, loop);
    FOR_EACH (declaration, declarations) {
        if (!LIST_HAS(guessed, declaration->variable))
            continue;
        stmt_prepend(arena, loop, arena_copy(arena, declaration, sizeof *declaration));
        *declaration = *build_block(arena);
    }
}

void check_prepare_kernel(struct plan *plan, struct kernel *kernel)
{
    if (!plan->options->check)
        return;
    keep_variables(plan->arena, kernel);
    FOR_EACH_OF (loop, find_statements(plan->arena, kernel->body, STMT_FOR))
        if (!kernel->is_fallback && loop->loop->is_parallel &&
            (check_loop(plan, kernel, NULL, loop).flags & ACCC_CHECK_ASSERTED))
            point_out_clauses(plan, kernel, loop);
    FOR_EACH_OF (loop, find_statements(plan->arena, kernel->body, STMT_FOR))
        if (loop->loop->guessed.count)
            share_guessed_copies(plan->arena, loop);
}
