/* Words the messages about dependences: why a loop is sequential, and what to do about it. The headings match those of
 * PGI's compilers, since users search for that wording. */
#include "lowering/regions/memory/wording.h"

#include "lowering/print/printer.h"
#include "lowering/rewrite.h"

const char *describe_obstacle(struct arena *arena, struct obstacle obstacle)
{
    return obstacle.advice ? arena_format(arena, "%s; %s", obstacle.detail, obstacle.advice) : obstacle.detail;
}

/* A clause or qualifier that would remove the dependence. Null if the loop itself would have to be rewritten. */
static const char *remedy_for(const struct dependence *dependence)
{
    if (dependence->through_rows)
        return "add 'loop independent' if no two rows overlap";
    if (dependence->through_aliasing)
        return "declare the pointers 'restrict', or add 'loop independent', if they never overlap";
    if (dependence->kind != DEPENDENCE_PROVEN)
        return "add 'loop independent' if that never happens, or use 'atomic'";
    return NULL;
}

static const char *advice_for(const struct dependence *dependence)
{
    if (expr_same(dependence->source, dependence->sink))
        return "to parallelize this loop, use a scalar, a private or reduction clause, or 'atomic'";
    if (dependence->sink_is_written)
        return "to parallelize this loop, let only one iteration write each element";
    return "if the iterations should read only the old values, write the results to a separate array";
}

/* An access in a callee may be in another file than the loop. */
static const char *line_of(const struct plan *plan, const struct stmt *loop, const struct expr *expr)
{
    struct position position = source_position(plan->unit->source, expr->span.begin);
    bool is_elsewhere = strcmp(position.file, source_position(plan->unit->source, loop->span.begin).file) != 0;
    return arena_format(plan->arena, "line %d%s%s", position.line, is_elsewhere ? " of " : "",
                        is_elsewhere ? position.file : "");
}

static struct obstacle describe_conflict(struct plan *plan, const struct stmt *loop,
                                         const struct dependence *dependence)
{
    struct arena *arena = plan->arena;
    const struct variable *root = dependence->root ? dependence->root : lvalue_root(dependence->source);
    const char *source = describe_expr(plan, dependence->source);
    const char *remedy = remedy_for(dependence);
    bool is_proven = dependence->kind == DEPENDENCE_PROVEN;
    return (struct obstacle){
        arena_format(arena, "%s carried dependence of '%s' prevents parallelization",
                     is_proven ? "Loop" : "Complex loop", root && !root->is_generated ? root->name : source),
        arena_format(arena, "'%s', written at %s, %s %s by another iteration as '%s' at %s%s%s", source,
                     line_of(plan, loop, dependence->source), is_proven ? "is" : "may be",
                     dependence->sink_is_written ? "written" : "read", describe_expr(plan, dependence->sink),
                     line_of(plan, loop, dependence->sink), remedy ? "; " : "", remedy ? remedy : ""),
        remedy ? NULL : advice_for(dependence)};
}

struct obstacle describe_dependence(struct plan *plan, const struct stmt *loop, const struct dependence *dependence)
{
    if (dependence->kind == DEPENDENCE_BUDGET)
        return (struct obstacle){.detail = "it is too complex to analyse in bounded time; add 'loop independent' if "
                                           "its iterations are independent"};
    if (!dependence->source)
        return (struct obstacle){.detail = "its unsigned subscripts may wrap; add 'loop independent' if they do not"};
    if (dependence->kind != DEPENDENCE_CALL)
        return describe_conflict(plan, loop, dependence);
    const struct expr *source = dependence->source;
    const struct function *callee = expr_callee(source);
    const char *what = source->kind == EXPR_OPAQUE
                           ? source->opaque.what
                           : arena_format(plan->arena, "'%s'", callee ? callee->name : describe_expr(plan, source));
    return (struct obstacle){.detail = arena_format(plan->arena,
                                                    "%s at %s has effects that are ordered or cannot be seen; add "
                                                    "'loop independent' if their order does not matter",
                                                    what, line_of(plan, loop, source))};
}

const char *describe_guard(const struct dependence *dependence)
{
    if (dependence->guard_tests_aliasing)
        return dependence->guard_tests_sizes ? "its arrays do not overlap and its sizes keep the iterations apart"
                                             : "its arrays do not overlap";
    return dependence->guard_tests_sizes ? "its sizes keep the iterations apart" : "it accumulates anything";
}
