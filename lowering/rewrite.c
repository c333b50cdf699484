/* Small changes to the tree that several passes need. Nodes are changed in place, so a pass never needs to know a
 * node's parent. */
#include "lowering/rewrite.h"

#include "support/text.h"
struct section clone_section(struct arena *arena, struct section section)
{
    return (struct section){clone_expr(arena, section.base), clone_expr(arena, section.lower),
                            clone_expr(arena, section.length)};
}

static bool copy_loop_plan(struct stmt *stmt, void *context)
{
    struct arena *arena = context;
    if (stmt->kind != STMT_FOR || !stmt->loop)
        return true;
    const struct loop_plan *old = stmt->loop;
    struct loop_plan *copy = stmt->loop = arena_copy(arena, old, sizeof *old);
    copy->reductions = (reduction_list){0};
    copy->remarks = (string_list){0};
    copy->chunk = clone_expr(arena, old->chunk);
    copy->trips = clone_expr(arena, old->trips);
    FOR_EACH (reduction, old->reductions) {
        reduction.section = clone_section(arena, reduction.section);
        LIST_PUSH(arena, copy->reductions, reduction);
    }
    LIST_PUSH_ALL(arena, copy->remarks, old->remarks);
    return true;
}

struct stmt *clone_code(struct arena *arena, const struct stmt *stmt)
{
    struct stmt *copy = clone_stmt(arena, stmt);
    walk_stmt(copy, &(struct visitor){.stmt = copy_loop_plan, .context = arena});
    return copy;
}

struct replacement {
    struct arena *arena;
    const struct expr *pattern, *value;
    const struct map *values; /* by variable, if there is no pattern */
};

/* The replacement for the expression, or null if it has none. */
static const struct expr *value_for(const struct replacement *replacement, const struct expr *expr)
{
    if (!replacement->pattern)
        return expr->kind == EXPR_VARIABLE ? map_find_at(replacement->values, expr->variable) : NULL;
    return expr_same(expr, replacement->pattern) ? replacement->value : NULL;
}

static bool replace_in_expr(struct expr *expr, void *context)
{
    const struct replacement *replacement = context;
    struct span span = expr->span;
    if (value_for(replacement, expr)) {
        *expr = *clone_expr(replacement->arena, value_for(replacement, expr));
    } else if (expr->kind == EXPR_DECAY && value_for(replacement, expr->operands.items[0])) {
        /* When an array made by object_at decays, use the pointer from which it was made. */
        struct expr *value = clone_expr(replacement->arena, value_for(replacement, expr->operands.items[0]));
        struct expr *cast = value->kind == EXPR_DEREFERENCE ? value->operands.items[0] : NULL;
        bool is_view = cast && cast->kind == EXPR_CONVERT && type_same(cast->operands.items[0]->type, expr->type);
        *expr = *(is_view ? cast->operands.items[0] : build_decay(replacement->arena, value));
    } else {
        rewrite_extents(replacement->arena, expr, &(struct visitor){.expr = replace_in_expr, .context = context});
        return true;
    }
    expr->span = span;
    return false;
}

static bool replace_in_clauses(struct stmt *stmt, void *context)
{
    struct visitor visitor = {.expr = replace_in_expr, .context = context};
    if (stmt->kind == STMT_FOR && stmt->loop) {
        FOR_EACH (reduction, stmt->loop->reductions) {
            walk_expr(reduction.section.base, &visitor);
            walk_expr(reduction.section.lower, &visitor);
            walk_expr(reduction.section.length, &visitor);
        }
        walk_expr(stmt->loop->chunk, &visitor);
        walk_expr(stmt->loop->trips, &visitor);
    }
    return true;
}

void replace_object(struct arena *arena, struct stmt *stmt, const struct expr *pattern, const struct expr *replacement)
{
    struct replacement context = {arena, clone_expr(arena, pattern), replacement};
    walk_stmt(stmt, &(struct visitor){replace_in_clauses, replace_in_expr, &context});
}

void replace_variables(struct arena *arena, struct stmt *stmt, const struct map *values)
{
    if (values)
        walk_stmt(stmt, &(struct visitor){replace_in_clauses, replace_in_expr,
                                          &(struct replacement){arena, .values = values}});
}

void replace_variable(struct arena *arena, struct stmt *stmt, struct variable *old, struct variable *new)
{
    replace_object(arena, stmt, build_variable(arena, old), build_variable(arena, new));
}

const struct type *type_writable(struct arena *arena, const struct type *type)
{
    if (!type_innermost(type)->is_const)
        return type;
    struct type *copy = arena_copy(arena, type, sizeof *type);
    if (type->kind == TYPE_ARRAY)
        copy->target = type_writable(arena, type->target);
    copy->is_const = false;
    return copy;
}

struct variable *variable_like(struct arena *arena, const struct variable *original, const struct type *type)
{
    return ARENA_NEW(arena, struct variable, .name = original->name, .type = type_writable(arena, type),
                     .offset = original->offset, .is_generated = original->is_generated);
}

const struct type *handle_type(struct arena *arena, const struct type *object)
{
    return type_pointer_to(arena, object->kind == TYPE_ARRAY ? object->target : object);
}

struct expr *object_at(struct arena *arena, struct expr *pointer, const struct type *type)
{
    if (type->kind == TYPE_ARRAY || !type_same(pointer->type->target, type))
        pointer = build_cast(arena, type_pointer_to(arena, type), pointer);
    return build_dereference(arena, pointer);
}

static bool has_const_member(const struct type *type)
{
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->members.count; i++) {
        const struct type *member = type_innermost(type->record->members.items[i]->type);
        if (member->is_const || has_const_member(member))
            return true;
    }
    return false;
}

static struct expr *bytes_of(struct arena *arena, struct expr *object)
{
    return object_at(arena, build_address(arena, object),
                     type_array_of(arena, &type_char, (int64_t)object->type->size));
}

/* Declares a temporary with the initialiser, and copies the temporary to the target. */
static struct stmt *initialize_by_copy(struct arena *arena, struct expr *target, struct expr *value, bool as_bytes)
{
    struct expr *first = build_variable(arena, build_temporary(arena, "initial", target->type));
    struct stmt *block = build_block(arena);
    block->span = value->span;
    LIST_PUSH(arena, block->children, build_declare(arena, first->variable, value));
    LIST_PUSH(arena, block->children,
              as_bytes ? build_initialization(arena, bytes_of(arena, target), bytes_of(arena, first))
                       : build_initialization(arena, target, first));
    return block;
}

struct stmt *build_initialization(struct arena *arena, struct expr *target, struct expr *value)
{
    /* Three cases need a temporary: C cannot assign a struct with a const member, a string may be shorter than its
     * array, and opaque text may be a list in braces. */
    bool is_read_only = has_const_member(type_innermost(target->type)) && target->type->size;
    if (is_read_only && target->type->kind == TYPE_ARRAY && value->kind != EXPR_INITIALIZER &&
        value->kind != EXPR_OPAQUE)
        return build_initialization(arena, bytes_of(arena, target), bytes_of(arena, value));
    if (is_read_only || (value->kind == EXPR_STRING && target->type->kind == TYPE_ARRAY) || value->kind == EXPR_OPAQUE)
        return initialize_by_copy(arena, target, value, is_read_only);
    if (value->kind == EXPR_INITIALIZER) {
        struct expr *literal = ARENA_NEW(arena, struct expr, .kind = EXPR_LITERAL, .type = target->type);
        LIST_PUSH(arena, literal->operands, value);
        value = literal;
    }
    struct expr *assign = ARENA_NEW(arena, struct expr, .kind = EXPR_ASSIGN, .type = target->type);
    LIST_PUSH(arena, assign->operands, target);
    LIST_PUSH(arena, assign->operands, value);
    struct stmt *stmt = build_evaluate(arena, assign);
    stmt->span = value->span;
    return stmt;
}

struct stmt *build_counted_loop(struct arena *arena, struct variable *index, struct expr *count)
{
    struct stmt *loop = ARENA_NEW(arena, struct stmt, .kind = STMT_FOR, .body = build_block(arena));
    loop->loop = ARENA_NEW(arena, struct loop_plan, 0);
    LIST_PUSH(arena, loop->children, build_declare(arena, index, build_integer(arena, index->type, 0)));
    loop->value =
        build_binary(arena, OPERATOR_LESS, build_variable(arena, index), build_cast(arena, index->type, count));
    loop->step = ARENA_NEW(arena, struct expr, .kind = EXPR_INCREMENT, .op = OPERATOR_ADD, .type = index->type,
                           .is_postfix = true);
    LIST_PUSH(arena, loop->step->operands, build_variable(arena, index));
    return loop;
}

void wrap_in(struct arena *arena, struct stmt *stmt, enum stmt_kind kind)
{
    struct stmt *inner = arena_copy(arena, stmt, sizeof *stmt);
    *stmt = (struct stmt){.kind = kind, .span = inner->span, .body = inner};
}

struct stmt *wrap_in_block(struct arena *arena, struct stmt *stmt)
{
    struct stmt *inner = arena_copy(arena, stmt, sizeof *stmt);
    *stmt = (struct stmt){.kind = STMT_BLOCK, .span = inner->span};
    LIST_PUSH(arena, stmt->children, inner);
    return inner;
}

struct stmt *loop_block(struct arena *arena, struct stmt *loop)
{
    struct stmt *body = loop->body;
    if (body->kind != STMT_BLOCK) {
        loop->body = build_block(arena);
        stmt_append(arena, loop->body, body);
    }
    return loop->body;
}

void block_insert(struct arena *arena, struct stmt *block, size_t position, struct stmt *stmt)
{
    LIST_PUSH(arena, block->children, stmt);
    struct stmt **place = block->children.items + position;
    memmove((void *)(place + 1), (void *)place, (block->children.count - 1 - position) * sizeof(struct stmt *));
    *place = stmt;
}

void stmt_prepend(struct arena *arena, struct stmt *stmt, struct stmt *first)
{
    if (stmt->kind != STMT_BLOCK)
        wrap_in_block(arena, stmt);
    block_insert(arena, stmt, 0, first);
}

void stmt_append(struct arena *arena, struct stmt *stmt, struct stmt *last)
{
    if (stmt->kind != STMT_BLOCK)
        wrap_in_block(arena, stmt);
    LIST_PUSH(arena, stmt->children, last);
}

/* { int done; done = !condition; if (done) break; } */
static struct stmt *exit_test(struct arena *arena, struct expr *condition)
{
    struct variable *done = build_temporary(arena, "done", &type_int);
    struct stmt *test = build_block(arena);
    test->span = condition->span;
    LIST_PUSH(arena, test->children, build_declare(arena, done, build_unary(arena, OPERATOR_NOT, condition)));
    test->children.items[0]->span = condition->span;
    LIST_PUSH(arena, test->children,
              build_if(arena, build_variable(arena, done), ARENA_NEW(arena, struct stmt, .kind = STMT_BREAK), NULL));
    return test;
}

/* Moves the loop's step and test into its body. The step runs at the top of every iteration except the first, so that
 * `continue` still reaches it. */
static void open_loop(struct arena *arena, struct stmt *stmt)
{
    struct stmt old = *stmt;
    struct variable *again = build_temporary(arena, "again", &type_int);
    struct stmt *body = build_block(arena);
    if (old.kind == STMT_DO || old.step) {
        struct stmt *between = old.kind == STMT_DO ? exit_test(arena, old.value) : build_evaluate(arena, old.step);
        LIST_PUSH(arena, body->children, build_if(arena, build_variable(arena, again), between, NULL));
    }
    if (old.kind != STMT_DO && old.value)
        LIST_PUSH(arena, body->children, exit_test(arena, old.value));
    LIST_PUSH(arena, body->children, old.body);

    struct stmt *loop = ARENA_NEW(arena, struct stmt, .kind = STMT_FOR, .span = old.span, .body = body);
    loop->loop = old.kind == STMT_FOR ? old.loop : ARENA_NEW(arena, struct loop_plan, 0);
    loop->step = build_assign(arena, build_variable(arena, again), build_integer(arena, &type_int, 1));
    LIST_PUSH(arena, loop->children, build_declare(arena, again, build_integer(arena, &type_int, 0)));
    *stmt = (struct stmt){.kind = STMT_BLOCK, .span = old.span, .children = old.children};
    LIST_PUSH(arena, stmt->children, loop);
}

void open_control(struct arena *arena, struct stmt *stmt)
{
    if (stmt_is_loop(stmt)) {
        open_loop(arena, stmt);
        return;
    }
    struct expr *value = stmt->value;
    if (stmt->kind == STMT_IF)
        value = build_convert(arena, &type_bool, value);
    struct variable *test = build_temporary(arena, "test", type_unqualified(arena, value->type));
    struct stmt *declaration = build_declare(arena, test, value);
    declaration->span = stmt->value->span;
    stmt->value = build_variable(arena, test);
    stmt_prepend(arena, stmt, declaration);
}

struct uses {
    struct arena *arena;
    variable_list variables;
};

static bool note_use(struct expr *expr, void *context)
{
    struct uses *uses = context;
    if (expr->kind == EXPR_VARIABLE)
        LIST_ADD(uses->arena, uses->variables, expr->variable);
    walk_named_extents(expr, &(struct visitor){.expr = note_use, .context = uses});
    return true;
}

static bool drop_in_block(struct stmt *stmt, void *context)
{
    struct arena *arena = context;
    if (stmt->kind != STMT_BLOCK)
        return true;
    struct uses uses = {arena};
    bool has_bare = false;
    FOR_EACH (child, stmt->children)
        has_bare |= child->kind == STMT_DECLARE && !child->value;
    walk_stmt(has_bare ? stmt : NULL, &(struct visitor){.expr = note_use, .context = &uses});
    stmt_list survivors = {0};
    FOR_EACH (child, stmt->children) {
        bool is_empty = child->kind == STMT_BLOCK && !child->children.count;
        bool is_unused = child->kind == STMT_DECLARE && !child->value && !LIST_HAS(uses.variables, child->variable);
        if (!is_empty && !is_unused)
            LIST_PUSH(arena, survivors, child);
    }
    stmt->children = survivors;
    return true;
}

void drop_unused_declarations(struct arena *arena, struct stmt *stmt)
{
    walk_stmt(stmt, &(struct visitor){.stmt = drop_in_block, .context = arena});
}

struct variable *section_root(const struct section *section)
{
    return lvalue_root(section->base);
}

variable_list free_variables_of(struct arena *arena, const struct stmt *stmt)
{
    struct stmt *all = build_block(arena);
    LIST_PUSH(arena, all->children, (struct stmt *)stmt);
    FOR_EACH_OF (loop, find_statements(arena, stmt, STMT_FOR))
        if (loop->loop->chunk)
            LIST_PUSH(arena, all->children, build_evaluate(arena, loop->loop->chunk));
    struct effects effects = effects_of_stmt(arena, all);
    return free_variables(arena, &effects);
}

struct expr *build_provided(struct arena *arena, const char *name, const struct type *type)
{
    struct variable *variable = build_temporary(arena, name, type);
    variable->storage_plan = ARENA_NEW(arena, struct region_storage, .space = SPACE_PROVIDED);
    return build_variable(arena, variable);
}

struct expr *build_string(struct arena *arena, const char *string)
{
    const struct type *type = type_array_of(arena, &type_char, (int64_t)strlen(string) + 1);
    return build_decay(
        arena, ARENA_NEW(arena, struct expr, .kind = EXPR_STRING, .type = type, .text = text_quote(arena, string)));
}

struct expr *build_library_constant(struct arena *arena, const char *name)
{
    struct variable *variable =
        ARENA_NEW(arena, struct variable, .name = name, .type = &type_int, .is_generated = true);
    variable->storage_plan = ARENA_NEW(arena, struct region_storage, .space = SPACE_PROVIDED);
    return build_variable(arena, variable);
}

struct expr *with_integer(struct arena *arena, enum operator_kind op, const struct expr *left, int64_t right)
{
    return build_binary(arena, op, clone_expr(arena, left), build_integer(arena, &type_int, right));
}
