/* Renames the scalars of a loop's body so that each value has its own variable, much as in SSA form. An assignment
 * becomes the declaration of a new variable, unless its value may be read after the block that holds it. So `int at;
 * ... at = i * n; at += j;` becomes two declarations with values, and a C89 loop declares its index.
 *
 * One walk numbers the reads, and records which version of its variable each read sees, as if every assignment were
 * such a declaration. A version is then merged back into the outer version that it hides, if that one is read later or
 * in the same loop. */
#include "lowering/form/form.h"
#include "lowering/form/moving.h"
#include "lowering/rewrite.h"
#include "support/map.h"

struct version {
    struct stmt *definition;
    struct variable *original, *variable;
    const struct stmt *scope;
    struct version *hidden; /* the version in an enclosing scope, or null */
    size_t loop_depth;
    size_t exposed_from; /* a read of `hidden` after this time could see this version's value */
    size_t last_read;
};

struct use {
    struct expr *name;
    struct version *version;
};

struct renamer {
    struct arena *arena;
    variable_list pinned;
    struct map *current;
    LIST(struct version *) versions, open;
    LIST(struct use) uses;
    LIST(size_t) loop_starts;
    size_t time;
};

/* ---- Blocks ---- */

static void splice(struct arena *arena, stmt_list *list, const struct stmt *block)
{
    FOR_EACH (child, block->children) {
        bool has_array = false;
        FOR_EACH (part, child->children)
            has_array |= part->kind == STMT_DECLARE && part->variable->type->kind == TYPE_ARRAY;
        if (child->kind == STMT_BLOCK && !has_array)
            splice(arena, list, child);
        else
            LIST_PUSH(arena, *list, child);
    }
}

static bool is_frozen(const struct stmt *stmt)
{
    return stmt->kind == STMT_SWITCH || stmt->kind == STMT_ATOMIC;
}

/* Merges inner blocks into their parents. Names cannot clash, because variables are told apart by identity. A block
 * that declares an array stays, since it limits the array's lifetime. */
static void flatten(struct arena *arena, struct stmt *stmt)
{
    if (!stmt || is_frozen(stmt))
        return;
    if (stmt->kind == STMT_BLOCK) {
        stmt_list children = {0};
        splice(arena, &children, stmt);
        stmt->children = children;
    }
    FOR_EACH (child, stmt->children)
        flatten(arena, child);
    flatten(arena, stmt->body);
    flatten(arena, stmt->otherwise);
}

/* ---- Versions ---- */

/* A store inside an expression counts as a read, and so changes the current version in place. */
static bool note_read(struct expr *expr, void *context)
{
    struct renamer *renamer = context;
    struct version *version = expr->kind == EXPR_VARIABLE ? map_find_at(renamer->current, expr->variable) : NULL;
    if (version) {
        version->last_read = ++renamer->time;
        LIST_PUSH(renamer->arena, renamer->uses, (struct use){expr, version});
    }
    return true;
}

static void note_reads(struct renamer *renamer, struct expr *expr)
{
    walk_expr(expr, &(struct visitor){.expr = note_read, .context = renamer});
}

static bool note_reductions(struct stmt *stmt, void *context)
{
    struct renamer *renamer = context;
    for (size_t i = 0; stmt->kind == STMT_FOR && i < stmt->loop->reductions.count; i++) {
        struct section *section = &stmt->loop->reductions.items[i].section;
        *section = clone_section(renamer->arena, *section);
        note_reads(renamer, section->base);
        note_reads(renamer, section->lower);
        note_reads(renamer, section->length);
    }
    return true;
}

static void open_version(struct renamer *renamer, struct stmt *definition, struct variable *variable,
                         const struct stmt *scope)
{
    struct version *hidden = map_find_at(renamer->current, variable);
    if (hidden && hidden->scope == scope)
        hidden = hidden->hidden;
    size_t depth = renamer->loop_starts.count;
    bool comes_round = hidden && hidden->loop_depth < depth;
    struct version *version =
        ARENA_NEW(renamer->arena, struct version, definition, variable, variable, scope, hidden, depth,
                  .exposed_from = comes_round ? renamer->loop_starts.items[hidden->loop_depth] : renamer->time);
    map_put_at(renamer->arena, &renamer->current, variable, version);
    LIST_PUSH(renamer->arena, renamer->versions, version);
    LIST_PUSH(renamer->arena, renamer->open, version);
}

static struct variable *assigned_variable(const struct renamer *renamer, const struct stmt *stmt)
{
    if (stmt->kind != STMT_EXPRESSION || !expr_is_assignment(stmt->value))
        return NULL;
    const struct expr *target = stmt->value->operands.items[0];
    return target->kind == EXPR_VARIABLE && map_find_at(renamer->current, target->variable) ? target->variable : NULL;
}

static bool is_plain_assignment(const struct expr *expr)
{
    return expr->kind == EXPR_ASSIGN && expr->op == OPERATOR_NONE;
}

static void visit_scope(struct renamer *renamer, struct stmt *stmt);

static void visit(struct renamer *renamer, struct stmt *stmt, const struct stmt *scope)
{
    struct variable *assigned = assigned_variable(renamer, stmt);
    if (assigned) {
        note_reads(renamer, is_plain_assignment(stmt->value) ? stmt->value->operands.items[1] : stmt->value);
        open_version(renamer, stmt, assigned, scope);
    } else if (stmt->kind == STMT_DECLARE) {
        const struct variable *variable = stmt->variable;
        if (type_is_scalar(variable->type) && !variable->type->is_volatile && !variable->storage_plan &&
            !LIST_HAS(renamer->pinned, variable))
            open_version(renamer, stmt, stmt->variable, scope);
        note_reads(renamer, stmt->value);
    } else if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_IF || stmt_is_loop(stmt)) {
        visit_scope(renamer, stmt);
    } else {
        walk_stmt(stmt, &(struct visitor){note_reductions, note_read, renamer});
    }
}

static void close_versions(struct renamer *renamer, size_t count)
{
    while (renamer->open.count > count) {
        const struct version *version = renamer->open.items[--renamer->open.count];
        map_put_at(renamer->arena, &renamer->current, version->original, version->hidden);
    }
}

static void visit_branch(struct renamer *renamer, struct stmt *branch)
{
    size_t count = renamer->open.count;
    if (branch)
        visit(renamer, branch, branch);
    close_versions(renamer, count);
}

static void visit_scope(struct renamer *renamer, struct stmt *stmt)
{
    size_t count = renamer->open.count;
    FOR_EACH (child, stmt->children)
        visit(renamer, child, stmt);
    if (stmt_is_loop(stmt))
        LIST_PUSH(renamer->arena, renamer->loop_starts, renamer->time);
    note_reads(renamer, stmt->value);
    note_reads(renamer, stmt->step);
    visit_branch(renamer, stmt->body);
    visit_branch(renamer, stmt->otherwise);
    note_reductions(stmt, renamer);
    renamer->loop_starts.count -= stmt_is_loop(stmt);
    close_versions(renamer, count);
}

/* ---- Declarations ---- */

/* The value that an assignment or an increment stores. */
static struct expr *stored_value(struct arena *arena, const struct expr *store)
{
    struct expr *old = store->operands.items[0];
    struct expr *change = store->kind == EXPR_ASSIGN ? store->operands.items[1] : build_integer(arena, &type_int, 1);
    if (is_plain_assignment(store))
        return change;
    struct expr *value = build_binary(arena, store->op, old, change);
    value->wraps |= store->wraps;
    if (value->kind == EXPR_BINARY)
        value->span = store->span;
    return value;
}

static void settle_versions(struct renamer *renamer)
{
    struct arena *arena = renamer->arena;
    FOR_EACH (version, renamer->versions) {
        if (version->hidden && version->hidden->last_read > version->exposed_from) {
            version->variable = version->hidden->variable;
            version->last_read = SIZE_MAX;
        } else if (version->definition->kind != STMT_DECLARE) {
            version->variable = variable_like(arena, version->original, version->original->type);
        }
    }
    FOR_EACH (use, renamer->uses) {
        use.name->variable = use.version->variable;
        use.name->type = use.version->variable->type;
    }
    FOR_EACH (version, renamer->versions) {
        struct stmt *stmt = version->definition;
        struct span span = stmt->span;
        if (stmt->kind == STMT_DECLARE)
            continue;
        if (version->last_read == SIZE_MAX)
            stmt->value->operands.items[0]->variable = version->variable;
        else
            *stmt = *build_declare(arena, version->variable, stored_value(arena, stmt->value));
        stmt->span = span;
    }
}

static bool note_name(struct expr *expr, void *context)
{
    struct renamer *renamer = context;
    if (expr->kind == EXPR_VARIABLE)
        LIST_ADD(renamer->arena, renamer->pinned, expr->variable);
    return true;
}

/* Removes unused declarations. It goes backwards, and pins each variable that it sees used. Floating-point operations
 * stay, because they may raise exceptions. */
static void drop_unused(struct renamer *renamer, struct stmt *stmt)
{
    const struct visitor visitor = {.expr = note_name, .context = renamer};
    if (!stmt || is_frozen(stmt)) {
        walk_stmt(stmt, &visitor);
        return;
    }
    if (stmt->kind == STMT_DECLARE && !LIST_HAS(renamer->pinned, stmt->variable) &&
        (!stmt->value || ((stmt->variable->type->kind == TYPE_POINTER || stmt->variable->type->kind == TYPE_INTEGER) &&
                          is_unchanged_by(&(struct changes){0}, stmt->value)))) {
        *stmt = *build_block(renamer->arena);
        return;
    }
    walk_expr(stmt->value, &visitor);
    walk_expr(stmt->step, &visitor);
    drop_unused(renamer, stmt->body);
    drop_unused(renamer, stmt->otherwise);
    for (size_t i = stmt->children.count; i-- > 0;) {
        if (stmt->kind == STMT_BLOCK)
            drop_unused(renamer, stmt->children.items[i]);
        else
            walk_stmt(stmt->children.items[i], &visitor);
    }
}

void declare_values(struct arena *arena, struct stmt *body)
{
    struct effects effects = effects_of_stmt(arena, body);
    if (effects.has_labels || effects.has_opaque)
        return;
    struct renamer renamer = {arena, .pinned = variables_in_types(arena, body)};
    FOR_EACH (variable, effects.escaped)
        LIST_ADD(arena, renamer.pinned, variable);
    variable_list whole = variables_in_clauses(arena, body);
    FOR_EACH (variable, renamer.pinned)
        LIST_ADD(arena, whole, variable);
    split_structs(arena, body, whole);
    flatten(arena, body);
    visit_branch(&renamer, body);
    settle_versions(&renamer);
    FOR_EACH_OF (variable, variables_in_clauses(arena, body))
        LIST_ADD(arena, renamer.pinned, variable);
    drop_unused(&renamer, body);
    flatten(arena, body);
}
