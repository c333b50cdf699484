/* Finds chains. It walks each function's blocks, and takes the longest sequences of statements that a set of rules
 * allows. Where a statement is not allowed, it looks for chains inside that statement. This file also has the rules
 * that chains_find uses. Code that could observe an unfinished kernel is called "loud", and other code is "quiet". */
#include "lowering/directives/chains.h"

#include "lowering/analysis/contents.h"
#include "lowering/analysis/library.h"
#include "lowering/directives/constructs.h"
#include "lowering/rewrite.h"

bool chain_is_broken_by(const struct expr *expr)
{
    return expr->kind == EXPR_OPAQUE || expr->type->is_volatile || expr->type->kind == TYPE_OPAQUE ||
           (expr->kind == EXPR_CALL && !library_is_pure(expr_callee(expr)));
}

static bool find_loud_expr(struct expr *expr, void *is_loud)
{
    *(bool *)is_loud |= chain_is_broken_by(expr);
    walk_named_extents(expr, &(struct visitor){.expr = find_loud_expr, .context = is_loud});
    return true;
}

bool chain_is_broken_by_clauses(const struct directive *directive)
{
    bool is_loud = false;
    struct visitor visitor = {.expr = find_loud_expr, .context = &is_loud};
    FOR_EACH (clause, directive->clauses) {
        walk_expr(clause->device_number, &visitor);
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
    return is_loud;
}

static bool is_quiet_directive(const struct directive *directive)
{
    FOR_EACH (clause, directive->clauses)
        if (clause->kind == CLAUSE_ASYNC || clause->kind == CLAUSE_WAIT || clause->kind == CLAUSE_IF ||
            clause->kind == CLAUSE_SELF)
            return false;
    return (directive_is_compute(directive) || directive->kind == DIRECTIVE_DATA ||
            directive->kind == DIRECTIVE_UPDATE) &&
           !chain_is_broken_by_clauses(directive);
}

struct finder {
    struct plan *plan;
    struct chain_rules rules;
    chain_test *is_quiet;
    struct map *regions; /* keyed by their constructs' statements */
    struct map *pauses;
    chain_list chains;
    bool is_loud;
};

struct gathering {
    const struct finder *finder;
    stmt_list found;
};

static bool find_loud_host_expr(struct expr *expr, void *finder)
{
    return find_loud_expr(expr, &((struct finder *)finder)->is_loud);
}

static bool find_loud_stmt(struct stmt *stmt, void *context)
{
    struct finder *finder = context;
    if (map_find_at(finder->pauses, stmt))
        return false;
    if (stmt->kind == STMT_DIRECTIVE) {
        finder->is_loud |= !is_quiet_directive(stmt->directive);
        return !directive_is_compute(stmt->directive);
    }
    /* No jump may enter a chain. */
    finder->is_loud |= stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
    return true;
}

static bool has_text(const struct plan *plan, struct span span, const char *word)
{
    return span.begin < span.end &&
           memmem(plan->unit->source->text + span.begin, span.end - span.begin, word, strlen(word));
}

/* Searches the source text, because the tree has no pragmas other than OpenACC's. */
static bool has_other_pragma(const struct plan *plan, struct span span)
{
    const char *text = plan->unit->source->text, *end = text + span.end;
    for (const char *at = text + span.begin;
         at < end && (at = memmem(at, (size_t)(end - at), "#pragma ", strlen("#pragma "))); at++)
        if (strncmp(at, "#pragma acc ", strlen("#pragma acc ")) != 0)
            return true;
    return false;
}

/* Whether the text may make the host do something that is not in the tree: another pragma, such as OpenMP's barrier; a
 * call through a cleanup attribute; or evaluating an array length in a typedef. A `musttail` call counts too, since
 * leaving a chain runs code after the call. */
static bool hides_action(const struct plan *plan, struct span span)
{
    bool has_attribute = has_text(plan, span, "__attribute") || has_text(plan, span, "[[");
    return has_other_pragma(plan, span) || (has_attribute && has_text(plan, span, "cleanup")) ||
           has_text(plan, span, "typedef") || has_text(plan, span, "musttail");
}

bool chain_has_hidden_action(const struct plan *plan, const struct stmt *stmt)
{
    struct span host = stmt->span;
    FOR_EACH_OF (construct, find_statements(plan->arena, stmt, STMT_DIRECTIVE)) {
        if (!directive_is_compute(construct->directive) || construct->span.begin < host.begin)
            continue;
        struct span before = {host.begin, construct->span.begin};
        if (hides_action(plan, before))
            return true;
        host.begin = construct->span.end;
    }
    return hides_action(plan, host);
}

static bool is_quiet(void *context, struct stmt *stmt)
{
    struct finder *finder = context;
    finder->is_loud = stmt->kind == STMT_DECLARE;
    walk_stmt(stmt, &(struct visitor){find_loud_stmt, find_loud_host_expr, finder});
    return !finder->is_loud && !chain_has_hidden_action(finder->plan, stmt) &&
           finder->is_quiet(finder->plan, stmt, finder->pauses);
}

static bool can_be_pause(struct finder *finder, struct stmt *branch)
{
    struct arena *arena = finder->plan->arena;
    if (!branch || branch->kind == STMT_DIRECTIVE || find_statements(arena, branch, STMT_LABEL).count ||
        find_statements(arena, branch, STMT_CASE).count)
        return false;
    FOR_EACH_OF (inner, find_statements(arena, branch, STMT_DIRECTIVE))
        if (directive_is_compute(inner->directive))
            return false;
    return !is_quiet(finder, branch);
}

static bool list_host_ifs(struct stmt *stmt, void *context)
{
    struct gathering *gathering = context;
    if (stmt->kind == STMT_IF)
        LIST_PUSH(gathering->finder->plan->arena, gathering->found, stmt);
    return stmt->kind != STMT_DIRECTIVE || !directive_is_compute(stmt->directive);
}

/* Inner branches come first, so that a pause is as small as it can be. */
static void find_pauses(struct finder *finder, struct stmt *body)
{
    struct gathering ifs = {finder};
    walk_stmt(body, &(struct visitor){.stmt = list_host_ifs, .context = &ifs});
    for (size_t at = ifs.found.count; at-- > 0;) {
        struct stmt *branches[] = {ifs.found.items[at]->body, ifs.found.items[at]->otherwise};
        for (size_t i = 0; i < COUNT_OF(branches); i++)
            if (can_be_pause(finder, branches[i]))
                map_put_at(finder->plan->arena, &finder->pauses, branches[i], branches[i]);
    }
}

static bool list_pauses(struct stmt *stmt, void *context)
{
    struct gathering *gathering = context;
    bool is_pause = map_find_at(gathering->finder->pauses, stmt);
    if (is_pause)
        LIST_PUSH(gathering->finder->plan->arena, gathering->found, stmt);
    return !is_pause;
}

static bool has_construct(void *context, struct stmt *stmt)
{
    const struct finder *finder = context;
    return find_statements(finder->plan->arena, stmt, STMT_DIRECTIVE).count;
}

static void add_chain(struct finder *finder, stmt_list run)
{
    struct arena *arena = finder->plan->arena;
    struct chain chain = {{run.items[0]->span.begin, run.items[run.count - 1]->span.end}};
    LIST_PUSH_ALL(arena, chain.statements, run);
    FOR_EACH_OF (directive,
                 find_statements(arena, &(struct stmt){.kind = STMT_BLOCK, .children = run}, STMT_DIRECTIVE)) {
        struct region *region = map_find_at(finder->regions, directive);
        if (region)
            LIST_PUSH(arena, chain.regions, region);
    }
    struct gathering pauses = {finder};
    FOR_EACH (stmt, run)
        walk_stmt(stmt, &(struct visitor){.stmt = list_pauses, .context = &pauses});
    chain.pauses = pauses.found;
    LIST_PUSH(arena, finder->chains, chain);
}

/* Whether nothing lies between two statements. A chain becomes a block, so it may not contain a declaration that later
 * code needs. Declarations of types leave no node in the tree, so this searches the text for them. */
static bool are_adjacent(const struct plan *plan, const struct stmt *first, const struct stmt *second)
{
    struct span between = {first->span.end, second->span.begin};
    return between.begin <= between.end && !has_text(plan, between, ";") && !has_other_pragma(plan, between);
}

static bool may_make_object(const struct expr *expr)
{
    return expr_is_literal_address(expr) || expr->kind == EXPR_OPAQUE;
}

/* A compound literal lives until the end of its enclosing block, so the chain's new block would shorten its life. */
static bool may_hold(const struct chain_rules *rules, struct stmt *stmt)
{
    return !(stmt->kind == STMT_EXPRESSION && stmt_has_expr(stmt, may_make_object)) &&
           rules->may_hold(rules->context, stmt);
}

static void find_in(struct finder *finder, struct stmt *stmt, bool is_claimed);

/* Finds the chains in a list of statements whose text starts at `before`. A pragma that is not OpenACC's may apply to
 * ("claim") the statement after it. That statement cannot share a chain with the ones that follow. If it is a nest of
 * loops or a block of expressions, it must also keep its form. */
static void find_in_list(struct finder *finder, stmt_list list, size_t before, bool is_in_claimed_nest)
{
    const struct plan *plan = finder->plan;
    const struct chain_rules *rules = &finder->rules;
    for (size_t at = 0; at < list.count; before = list.items[at++]->span.end) {
        struct stmt *first = list.items[at];
        size_t begin = at, last = at;
        if (!rules->may_launch(rules->context, first))
            continue;
        bool follows_pragma = has_other_pragma(plan, (struct span){before, first->span.begin});
        bool may_be_nest = stmt_is_loop(first) || first->kind == STMT_BLOCK;
        bool is_claimed =
            may_be_nest ? follows_pragma || is_in_claimed_nest : is_in_claimed_nest && first->kind == STMT_EXPRESSION;
        if (is_claimed || !may_hold(rules, first)) {
            find_in(finder, first, is_claimed);
            continue;
        }
        for (; !follows_pragma && at + 1 < list.count && may_hold(rules, list.items[at + 1]) &&
               are_adjacent(plan, list.items[at], list.items[at + 1]);
             at++)
            last = rules->may_launch(rules->context, list.items[at + 1]) ? at + 1 : last;
        add_chain(finder, (stmt_list){list.items + begin, last + 1 - begin});
    }
}

static void find_in(struct finder *finder, struct stmt *stmt, bool is_claimed)
{
    if (stmt->kind == STMT_DIRECTIVE && directive_is_compute(stmt->directive))
        return;
    if (stmt->kind == STMT_BLOCK)
        find_in_list(finder, stmt->children, stmt->span.begin, is_claimed);
    if (stmt->body)
        find_in_list(finder, (stmt_list){&stmt->body, 1}, stmt->span.begin, is_claimed);
    if (stmt->body && stmt->otherwise)
        find_in_list(finder, (stmt_list){&stmt->otherwise, 1}, stmt->body->span.end, false);
}

chain_list chains_find_in(struct plan *plan, struct stmt *body, const struct chain_rules *rules)
{
    struct finder finder = {plan, *rules};
    find_in(&finder, body, false);
    return finder.chains;
}

chain_list chains_find(struct plan *plan, chain_test *is_quiet_too)
{
    struct finder finder = {plan, {is_quiet, has_construct, &finder}, is_quiet_too};
    FOR_EACH (region, plan->regions)
        if (!region->is_twin)
            map_put_at(plan->arena, &finder.regions, region->construct->stmt, region);
    FOR_EACH (function, plan->unit->functions) {
        if (!function->body || !has_construct(&finder, function->body))
            continue;
        find_pauses(&finder, function->body);
        find_in(&finder, function->body, false);
    }
    return finder.chains;
}

bool chain_repeats(const struct chain *chain, const struct region *region)
{
    const struct construct *construct = region->construct;
    for (; construct && construct->stmt && construct->stmt->span.begin >= chain->span.begin;
         construct = construct->outer)
        if (construct->host_loop && construct->host_loop->span.begin >= chain->span.begin)
            return true;
    return false;
}
