/* Small helpers for libclang's cursors: their children, their tokens and their values. */
#include "frontend/clang/converter.h"

struct collector {
    struct arena *arena;
    bool only_expressions;
    cursor_list found;
};

static enum CXChildVisitResult collect(CXCursor child, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct collector *collector = data;
    if (!collector->only_expressions || clang_isExpression(clang_getCursorKind(child)))
        LIST_PUSH(collector->arena, collector->found, child);
    return CXChildVisit_Continue;
}

cursor_list children_of(const struct converter *converter, CXCursor cursor)
{
    struct collector collector = {.arena = converter->arena};
    clang_visitChildren(cursor, collect, &collector);
    return collector.found;
}

cursor_list expression_children(const struct converter *converter, CXCursor cursor)
{
    struct collector collector = {.arena = converter->arena, .only_expressions = true};
    clang_visitChildren(cursor, collect, &collector);
    return collector.found;
}

static unsigned offset_in_copy(CXSourceLocation location)
{
    unsigned offset = 0;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

/* This also works for the end of a range, which points just past a token: in the copy, each token is followed by a
 * blank that counts as part of it. */
size_t token_at_location(const struct converter *converter, CXSourceLocation location)
{
    return parse_copy_token(converter->copy, offset_in_copy(location));
}

struct token_range range_of(const struct converter *converter, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    size_t first = token_at_location(converter, clang_getRangeStart(extent));
    size_t last = token_at_location(converter, clang_getRangeEnd(extent));
    return (struct token_range){first, last > first ? last : first};
}

size_t name_token(const struct converter *converter, CXCursor declaration)
{
    return token_at_location(converter, clang_getCursorLocation(declaration));
}

const char *take_string(const struct converter *converter, CXString string)
{
    const char *bytes = clang_getCString(string);
    const char *kept = bytes ? arena_substring(converter->arena, bytes, strlen(bytes)) : "";
    clang_disposeString(string);
    return kept;
}

bool evaluate_integer(CXCursor cursor, int64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

bool is_inside_function(CXCursor declaration)
{
    do
        declaration = clang_getCursorSemanticParent(declaration);
    while (clang_isDeclaration(clang_getCursorKind(declaration)) &&
           clang_getCursorKind(declaration) != CXCursor_FunctionDecl);
    return clang_getCursorKind(declaration) == CXCursor_FunctionDecl;
}
