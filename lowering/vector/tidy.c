/* Tidies finished vector code. No two of its variables have the same name, so blocks are needed only as the bodies of
 * statements. Its declarations have no side effects, so unused ones can be removed. */
#include "lowering/vector/lanes.h"

struct tidier {
    struct arena *arena;
    struct map *used;
};

static bool note_use(struct expr *expr, void *context)
{
    struct tidier *tidier = context;
    if (expr->kind == EXPR_VARIABLE)
        map_put_at(tidier->arena, &tidier->used, expr->variable, expr);
    return true;
}

static struct stmt *tidied(struct tidier *tidier, struct stmt *code);

/* Goes from the last statement to the first, and so meets all uses of a variable before its declaration. */
static void add_backwards(struct tidier *tidier, stmt_list *list, struct stmt *stmt)
{
    if (stmt->kind == STMT_BLOCK) {
        for (size_t i = stmt->children.count; i-- > 0;)
            add_backwards(tidier, list, stmt->children.items[i]);
        return;
    }
    if (stmt->kind == STMT_DECLARE && !map_find_at(tidier->used, stmt->variable))
        return;
    struct stmt own = *stmt;
    if (stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
        own.body = own.otherwise = NULL;
        struct stmt *otherwise = stmt->otherwise ? tidied(tidier, stmt->otherwise) : NULL;
        stmt->otherwise = otherwise && otherwise->children.count ? otherwise : NULL;
        stmt->body = tidied(tidier, stmt->body);
        if (stmt->kind == STMT_IF && !stmt->body->children.count && !stmt->otherwise)
            return;
    }
    walk_stmt(&own, &(struct visitor){.expr = note_use, .context = tidier});
    LIST_PUSH(tidier->arena, *list, stmt);
}

static struct stmt *tidied(struct tidier *tidier, struct stmt *code)
{
    stmt_list backwards = {0};
    add_backwards(tidier, &backwards, code);
    struct stmt *block = build_block(tidier->arena);
    for (size_t i = backwards.count; i-- > 0;)
        LIST_PUSH(tidier->arena, block->children, backwards.items[i]);
    return block;
}

struct stmt *tidy_code(struct arena *arena, struct stmt *code)
{
    return tidied(&(struct tidier){arena}, code);
}
