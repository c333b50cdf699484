/* Finds the jumps that leave a statement. */
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"

struct label_search {
    const char *label;
    bool found;
};

static bool find_label(struct stmt *stmt, void *context)
{
    struct label_search *search = context;
    search->found |= stmt->kind == STMT_LABEL && !strcmp(stmt->label, search->label);
    return !search->found;
}

static bool holds_label(const struct stmt *stmt, const char *label)
{
    struct label_search search = {.label = label};
    walk_stmt((struct stmt *)stmt, &(struct visitor){.stmt = find_label, .context = &search});
    return search.found;
}

struct jump_search {
    const struct stmt *whole;
    unsigned kinds;
    struct stmt *found;
};

static bool leaves(const struct jump_search *search, const struct stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_BREAK:
        return search->kinds & JUMP_BREAK;
    case STMT_CONTINUE:
        return search->kinds & JUMP_CONTINUE;
    case STMT_RETURN:
        return search->kinds & JUMP_RETURN;
    case STMT_GOTO:
        return search->kinds & JUMP_GOTO && !holds_label(search->whole, stmt->label);
    default:
        return false;
    }
}

static bool find_jump(struct stmt *stmt, void *context)
{
    struct jump_search *search = context;
    if (!search->found && leaves(search, stmt))
        search->found = stmt;
    if (search->found)
        return false;
    bool is_loop = stmt_is_loop(stmt);
    if (!is_loop && stmt->kind != STMT_SWITCH)
        return true;
    struct visitor visitor = {.stmt = find_jump, .context = search};
    FOR_EACH (child, stmt->children)
        walk_stmt(child, &visitor);
    walk_expr(stmt->value, &visitor);
    walk_expr(stmt->step, &visitor);
    unsigned kinds = search->kinds;
    search->kinds &= is_loop ? ~(JUMP_BREAK | JUMP_CONTINUE) : ~JUMP_BREAK;
    walk_stmt(stmt->body, &visitor);
    search->kinds = kinds;
    return false;
}

struct stmt *find_jump_out(const struct stmt *stmt, unsigned kinds)
{
    struct jump_search search = {.whole = stmt, .kinds = kinds};
    walk_stmt((struct stmt *)stmt, &(struct visitor){.stmt = find_jump, .context = &search});
    return search.found;
}
