/* Makes opaque nodes, for code that the tree cannot express. Such a node keeps its source text, with some pieces cut
 * out and converted: its operands, so that their variables can be captured and renamed, and the names of types that are
 * declared inside the function. */
#include "frontend/clang/converter.h"

#include <stdlib.h>

struct cutout {
    struct token_range range;
    CXCursor cursor;
};
typedef LIST(struct cutout) cutout_list;

static bool is_transparent(const struct converter *converter, CXCursor cursor, struct token_range range,
                           cursor_list children)
{
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_ParenExpr || kind == CXCursor_InitListExpr || is_designated(cursor, converter))
        return true;
    if (kind != CXCursor_UnexposedExpr || children.count != 1 || converter->tokens->at[range.first].symbol != '(')
        return false;
    struct token_range inner = range_of(converter, children.items[0]);
    return inner.first == range.first && inner.last == range.last;
}

/* Collects the pieces to cut out and convert. Parentheses, braces and designators stay in the text. */
static void find_cutouts(struct converter *converter, cursor_list children, cutout_list *cutouts)
{
    FOR_EACH (child, children) {
        struct token_range range = range_of(converter, child);
        enum CXCursorKind kind = clang_getCursorKind(child);
        if (kind == CXCursor_TypeRef && is_inside_function(clang_getCursorReferenced(child))) {
            range.first -= token_is_one_of(converter->tokens, range.first - 1, "struct union enum");
            LIST_PUSH(converter->arena, *cutouts, (struct cutout){range, child});
        } else if (clang_isExpression(kind)) {
            cursor_list inside = children_of(converter, child);
            if (is_transparent(converter, child, range, inside))
                find_cutouts(converter, inside, cutouts);
            else
                LIST_PUSH(converter->arena, *cutouts, (struct cutout){range, child});
        }
    }
}

static int compare_cutouts(const void *first, const void *second)
{
    size_t a = ((const struct cutout *)first)->range.first, b = ((const struct cutout *)second)->range.first;
    return (a > b) - (a < b);
}

static void add_piece(struct converter *converter, struct expr *expr, const char *opening, struct token_range range,
                      struct opaque_piece piece)
{
    const char *text = tokens_text(converter->tokens, range, " ");
    piece.text = arena_format(converter->arena, "%s%s ", opening, text);
    LIST_PUSH(converter->arena, expr->opaque.pieces, piece);
}

/* An operand that is an lvalue may be written, or have its address kept. */
static void add_operand(struct converter *converter, struct expr *expr, CXCursor cursor)
{
    struct expr *operand = convert_expr(converter, cursor);
    if (clang_getCursorKind(cursor) != CXCursor_UnexposedExpr)
        note_address_taken(operand);
    LIST_PUSH(converter->arena, expr->operands, operand);
}

struct expr *convert_opaque(struct converter *converter, CXCursor cursor, const char *what)
{
    struct token_range range = range_of(converter, cursor);
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    bool is_value = clang_isExpression(kind);
    bool needs_parentheses = is_value && kind != CXCursor_InitListExpr;
    const struct type *type = is_value ? convert_type(converter, clang_getCursorType(cursor)) : &type_void;
    struct expr *expr = new_expr(converter, EXPR_OPAQUE, type, range);
    expr->opaque.what = what;

    cutout_list cutouts = {0};
    find_cutouts(converter, children_of(converter, cursor), &cutouts);
    if (cutouts.count)
        qsort(cutouts.items, cutouts.count, sizeof *cutouts.items, compare_cutouts);
    const char *opening = needs_parentheses ? "(" : "";
    size_t next = range.first;
    FOR_EACH (cutout, cutouts) {
        if (cutout.range.first < next || cutout.range.last > range.last ||
            cutout.range.last - cutout.range.first == range.last - range.first)
            continue;
        struct opaque_piece piece = {.has_operand = clang_getCursorKind(cutout.cursor) != CXCursor_TypeRef};
        if (piece.has_operand)
            add_operand(converter, expr, cutout.cursor);
        else
            piece.type = convert_type(converter, clang_getCursorType(cutout.cursor));
        add_piece(converter, expr, opening, (struct token_range){next, cutout.range.first - 1}, piece);
        opening = " ";
        next = cutout.range.last + 1;
    }
    const char *rest = tokens_text(converter->tokens, (struct token_range){next, range.last}, " ");
    LIST_PUSH(converter->arena, expr->opaque.pieces,
              (struct opaque_piece){
                  .text = arena_format(converter->arena, "%s%s%s", opening, rest, needs_parentheses ? ")" : "")});
    return expr;
}

/* An input whose constraint is an output's number or name is copied to that output, even with no instruction. */
static bool is_empty_asm(const struct tokens *tokens, struct token_range range)
{
    size_t at = range.first;
    while (at < range.last && tokens->at[at].symbol != '(')
        at++;
    for (at++; tokens->at[at].kind == TOKEN_STRING; at++)
        if (token_text(tokens, at)[strspn(token_text(tokens, at), "\" ")])
            return false;
    for (; at < range.last; at = token_after(tokens, at))
        if (tokens->at[at].kind == TOKEN_STRING && strpbrk(token_text(tokens, at), "0123456789["))
            return false;
    return true;
}

struct expr *convert_asm(struct converter *converter, CXCursor cursor)
{
    struct expr *expr = convert_opaque(converter, cursor, "an asm statement");
    expr->opaque.is_empty_asm = clang_getCursorKind(cursor) == CXCursor_GCCAsmStmt &&
                                is_empty_asm(converter->tokens, range_of(converter, cursor));
    return expr;
}

struct expr *convert_hole(struct converter *converter, struct token_range range)
{
    note_hole(converter, range);
    struct expr *expr = new_expr(converter, EXPR_OPAQUE, &type_int, range);
    expr->opaque.what = "code that only the host compiler can read";
    LIST_PUSH(converter->arena, expr->opaque.pieces,
              (struct opaque_piece){.text = tokens_text(converter->tokens, range, " ")});
    return expr;
}
