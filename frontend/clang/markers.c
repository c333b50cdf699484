/* Turns the markers of the parse copy (copy.h) back into directives. */
#include "frontend/clang/converter.h"
#include "frontend/tree/build.h"

/* Returns an operand without the conversions that libclang added because it is a statement in the marker: the decay of
 * an array, and the read of a variable. */
static struct expr *convert_operand(struct converter *converter, CXCursor cursor)
{
    while (clang_getCursorKind(cursor) == CXCursor_UnexposedExpr) {
        cursor_list children = expression_children(converter, cursor);
        if (children.count != 1)
            break;
        cursor = children.items[0];
    }
    return convert_expr(converter, cursor);
}

void convert_operands(struct converter *converter, CXCursor block, struct written_directive *written)
{
    if (written->was_reached || written->has_failed)
        return;
    written->was_reached = true;
    struct token_range range = {written->token, converter->tokens->at[written->token].partner};
    require_whole(converter, range);
    size_t holes = converter->holes.count;
    cursor_list operands = expression_children(converter, block);
    if (operands.count != written->operands.count)
        note_hole(converter, range);
    for (size_t i = 0; i < operands.count && converter->holes.count == holes; i++)
        written->operands.items[i]->value = convert_operand(converter, operands.items[i]);
    if (converter->holes.count == holes)
        complete_directive(converter->reader, written, &converter->scope.setting);
    else
        written->has_failed = true;
}

/* A directive inside a compute construct that had an error counts as failed too. */
static void convert_directive(struct converter *converter, CXCursor block, struct written_directive *written)
{
    convert_operands(converter, block, written);
    const struct directive *compute = converter->scope.setting.compute;
    written->has_failed |= compute && converter->scope.compute_has_failed;
}

static struct stmt *new_directive(struct converter *converter, struct written_directive *written)
{
    struct token_range range = {written->token, converter->tokens->at[written->token].partner};
    bool leaves_node = !written->has_failed && written->directive->kind != DIRECTIVE_ROUTINE;
    struct stmt *stmt = new_stmt(converter, leaves_node ? STMT_DIRECTIVE : STMT_BLOCK, range);
    stmt->directive = leaves_node ? written->directive : NULL;
    return stmt;
}

static struct stmt *convert_enclosed(struct converter *converter, CXCursor cursor,
                                     const struct written_directive *written)
{
    struct function_scope *scope = &converter->scope;
    if (!directive_is_in(written->directive, ON_COMPUTE))
        return convert_stmt(converter, cursor);
    const struct directive *outer = scope->setting.compute;
    bool outer_has_failed = scope->compute_has_failed;
    scope->setting.compute = written->directive;
    scope->compute_has_failed = written->has_failed;
    struct stmt *body = convert_stmt(converter, cursor);
    scope->setting.compute = outer;
    scope->compute_has_failed = outer_has_failed;
    require_whole(converter, (struct token_range){written->token, scope->statement_end});
    return body;
}

struct stmt *convert_marker(struct converter *converter, CXCursor cursor, struct written_directive *written)
{
    if (!written->takes_statement) {
        converter->scope.setting.statement = (struct token_range){0};
        convert_directive(converter, cursor, written);
        return new_directive(converter, written);
    }
    cursor_list parts = children_of(converter, cursor); /* the 0, the operands, and the statement */
    if (parts.count != 3)
        return new_stmt(converter, STMT_BLOCK, range_of(converter, cursor));
    converter->scope.setting.statement = range_of(converter, parts.items[2]);
    convert_directive(converter, parts.items[1], written);
    struct stmt *stmt = new_directive(converter, written), *body = convert_enclosed(converter, parts.items[2], written);
    if (written->directive->kind == DIRECTIVE_CACHE) { /* `cache` takes a statement only in a loop without braces */
        struct stmt *block = build_block(converter->arena);
        block->span = stmt->span;
        LIST_PUSH(converter->arena, block->children, stmt);
        LIST_PUSH(converter->arena, block->children, body);
        stmt = block;
    } else if (!written->has_failed) {
        stmt->body = body;
    } else if (!directive_is_in(written->directive, ON_COMPUTE)) {
        return body;
    }
    stmt->span.end = body->span.end;
    return stmt;
}
