/* A synchronous construct must have finished before the host could notice that it has not. With separate memory the
 * host notices only through a call, such as one that reads a clock, or a volatile object. So where constructs follow
 * each other with neither between them, the host waits once, at the end of that chain. */
#include "lowering/analysis/library.h"
#include "lowering/directives/constructs.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"

static bool find_loud_expr(struct expr *expr, void *is_loud)
{
    *(bool *)is_loud |= expr->kind == EXPR_OPAQUE || expr->type->is_volatile || expr->type->kind == TYPE_OPAQUE ||
                        (expr->kind == EXPR_CALL && !library_is_pure(expr_callee(expr)));
    return true;
}

static bool is_quiet_directive(const struct directive *directive)
{
    bool is_loud =
        !directive_is_compute(directive) && directive->kind != DIRECTIVE_DATA && directive->kind != DIRECTIVE_UPDATE;
    struct visitor visitor = {.expr = find_loud_expr, .context = &is_loud};
    FOR_EACH (clause, directive->clauses) {
        is_loud |= clause->kind == CLAUSE_ASYNC || clause->kind == CLAUSE_WAIT || clause->kind == CLAUSE_IF ||
                   clause->kind == CLAUSE_SELF;
        FOR_EACH (value, clause->values)
            walk_expr(value, &visitor);
        FOR_EACH (item, clause->items) {
            walk_expr(item->base, &visitor);
            FOR_EACH (range, item->ranges) {
                walk_expr(range.lower, &visitor);
                walk_expr(range.length, &visitor);
            }
        }
    }
    return !is_loud;
}

static bool find_loud_stmt(struct stmt *stmt, void *is_loud)
{
    if (stmt->kind == STMT_DIRECTIVE) {
        *(bool *)is_loud |= !is_quiet_directive(stmt->directive);
        return !directive_is_compute(stmt->directive);
    }
    /* No jump may enter a chain. */
    *(bool *)is_loud |= stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
    return true;
}

static bool is_quiet(struct stmt *stmt)
{
    bool is_loud = stmt->kind == STMT_DECLARE;
    walk_stmt(stmt, &(struct visitor){find_loud_stmt, find_loud_expr, &is_loud});
    return !is_loud;
}

static bool has_construct(struct arena *arena, const struct stmt *stmt)
{
    return find_statements(arena, stmt, STMT_DIRECTIVE).count;
}

static void add_chain(struct plan *plan, const struct map *regions, stmt_list run)
{
    struct span span = {run.items[0]->span.begin, run.items[run.count - 1]->span.end};
    stmt_list directives =
        find_statements(plan->arena, &(struct stmt){.kind = STMT_BLOCK, .children = run}, STMT_DIRECTIVE);
    LIST(struct region *) chained = {0};
    size_t launches = 0;
    FOR_EACH (directive, directives) {
        struct region *region = map_find_at(regions, directive);
        if (!region)
            continue;
        LIST_PUSH(plan->arena, chained, region);
        launches += region->construct->host_loop && region->construct->host_loop->span.begin >= span.begin ? 2 : 1;
    }
    if (launches < 2)
        return;
    LIST_PUSH(plan->arena, plan->chains, span);
    FOR_EACH (region, chained)
        region->is_chained = true;
}

static void find_in(struct plan *plan, const struct map *regions, struct stmt *stmt);

/* A chain becomes a block, so it may not hold a declaration that later code needs; those of types leave no node. */
static bool are_adjacent(const struct plan *plan, const struct stmt *first, const struct stmt *second)
{
    return first->span.end <= second->span.begin &&
           !memchr(plan->unit->source->text + first->span.end, ';', second->span.begin - first->span.end);
}

static void find_in_list(struct plan *plan, const struct map *regions, stmt_list list)
{
    for (size_t at = 0; at < list.count; at++) {
        struct stmt *first = list.items[at];
        size_t begin = at, last = at;
        if (!has_construct(plan->arena, first))
            continue;
        if (!is_quiet(first)) {
            find_in(plan, regions, first);
            continue;
        }
        for (; at + 1 < list.count && is_quiet(list.items[at + 1]) &&
               are_adjacent(plan, list.items[at], list.items[at + 1]);
             at++)
            last = has_construct(plan->arena, list.items[at + 1]) ? at + 1 : last;
        add_chain(plan, regions, (stmt_list){list.items + begin, last + 1 - begin});
    }
}

static void find_in(struct plan *plan, const struct map *regions, struct stmt *stmt)
{
    if (stmt->kind == STMT_DIRECTIVE && directive_is_compute(stmt->directive))
        return;
    if (stmt->kind == STMT_BLOCK)
        find_in_list(plan, regions, stmt->children);
    if (stmt->body)
        find_in_list(plan, regions, (stmt_list){&stmt->body, 1});
    if (stmt->otherwise)
        find_in_list(plan, regions, (stmt_list){&stmt->otherwise, 1});
}

/* Another pragma may need the statement after it to stay as it is. */
static bool has_other_pragmas(const struct plan *plan, struct span span)
{
    const char *text = plan->unit->source->text, *end = text + span.end;
    for (const char *at = text + span.begin; (at = memmem(at, (size_t)(end - at), "#pragma ", strlen("#pragma ")));
         at++)
        if (strncmp(at, "#pragma acc ", strlen("#pragma acc ")) != 0)
            return true;
    return false;
}

void find_chains(struct plan *plan)
{
    if (hardware_of(plan->options, plan_main_device(plan)).runs_host_code || !plan->options->optimize)
        return;
    struct map *regions = NULL; /* by their constructs' statements */
    FOR_EACH (region, plan->regions)
        map_put_at(plan->arena, &regions, region->construct->stmt, region);
    FOR_EACH (function, plan->unit->functions)
        if (function->body && !has_other_pragmas(plan, function->body->span))
            find_in(plan, regions, function->body);
}
