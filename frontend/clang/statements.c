/* Converts statements. Two things must be found in the tokens: the closing `;`, which libclang's source ranges leave
 * out, and the statements or parts of statements that libclang dropped after an error. */
#include "frontend/clang/converter.h"
#include "frontend/limits.h"
#include "frontend/tree/build.h"

struct stmt *new_stmt(struct converter *converter, enum stmt_kind kind, struct token_range range)
{
    converter->scope.statement_end = range.last;
    return ARENA_NEW(converter->arena, struct stmt, .kind = kind, .span = tokens_span(converter->tokens, range));
}

static struct stmt *new_simple(struct converter *converter, enum stmt_kind kind, struct token_range range,
                               struct expr *value)
{
    size_t next = range.last + 1;
    if (converter->tokens->at[next].symbol == ';')
        range.last = next;
    struct stmt *stmt = new_stmt(converter, kind, range);
    stmt->value = value;
    return stmt;
}

/* Extends a statement's span to the end of the statement that was converted last, which is its body. */
static struct stmt *closed(const struct converter *converter, struct stmt *stmt)
{
    stmt->span.end = converter->tokens->at[converter->scope.statement_end].span.end;
    return stmt;
}

/* The tokens from `first` up to `end` lie between two statements. If libclang dropped code there, this adds a hole. */
static void add_gap(struct converter *converter, size_t first, size_t end, stmt_list *into)
{
    const struct tokens *tokens = converter->tokens;
    while (first < end &&
           (tokens->at[first].kind == TOKEN_DIRECTIVE || token_is_one_of(tokens, first, "; __extension__")))
        first = token_after(tokens, first);
    if (first >= end || !converter->errors.count)
        return;
    struct token_range range = {first, end - 1};
    struct stmt *stmt = new_stmt(converter, STMT_EXPRESSION, range);
    stmt->value = convert_hole(converter, range);
    LIST_PUSH(converter->arena, *into, stmt);
}

static void add_statement(struct converter *converter, CXCursor cursor, stmt_list *into)
{
    if (clang_getCursorKind(cursor) == CXCursor_DeclStmt) {
        convert_declarations(converter, cursor, into);
        return;
    }
    LIST_PUSH(converter->arena, *into, convert_stmt(converter, cursor));
    FOR_EACH (declaration, converter->scope.after_label)
        LIST_PUSH(converter->arena, *into, declaration);
    converter->scope.after_label = (stmt_list){0};
}

static struct stmt *as_scope(struct stmt *stmt)
{
    FOR_EACH (child, stmt->children)
        if (child->kind == STMT_DECLARE)
            child->variable->scope = stmt->span;
    return stmt;
}

static struct stmt *convert_block(struct converter *converter, CXCursor cursor, struct token_range range)
{
    stmt_list children = {0};
    size_t next = range.first + 1;
    FOR_EACH_OF (child, children_of(converter, cursor)) {
        if (converter->errors.count)
            add_gap(converter, next, range_of(converter, child).first, &children);
        add_statement(converter, child, &children);
        next = converter->scope.statement_end + 1;
    }
    add_gap(converter, next, range.last, &children);
    struct stmt *block = new_stmt(converter, STMT_BLOCK, range);
    block->children = children;
    return as_scope(block);
}

static struct stmt *convert_empty(struct converter *converter, struct token_range range)
{
    char symbol = converter->tokens->at[range.first].symbol;
    if (symbol == ';' || symbol == ':') /* a label may end a block */
        return new_stmt(converter, STMT_BLOCK, range);
    return new_simple(converter, STMT_EXPRESSION, range, convert_hole(converter, range));
}

/* `if`, `while` and `switch`. */
static struct stmt *convert_guarded(struct converter *converter, enum stmt_kind kind, cursor_list children,
                                    struct token_range range)
{
    struct stmt *stmt = new_stmt(converter, kind, range);
    stmt->value = convert_expr(converter, children.items[0]);
    stmt->body = convert_stmt(converter, children.items[1]);
    if (children.count > 2)
        stmt->otherwise = convert_stmt(converter, children.items[2]);
    return closed(converter, stmt);
}

static struct stmt *convert_do(struct converter *converter, cursor_list children, struct token_range range)
{
    struct stmt *body = convert_stmt(converter, children.items[0]);
    struct stmt *stmt = new_simple(converter, STMT_DO, range, convert_expr(converter, children.items[1]));
    stmt->body = body;
    return stmt;
}

static size_t next_semicolon(const struct tokens *tokens, size_t at, size_t end)
{
    while (at < end && tokens->at[at].symbol != ';')
        at = token_after(tokens, at);
    return at;
}

/* libclang omits the empty parts of a `for` header from its children, so the semicolons show which part is which. */
static struct stmt *convert_for(struct converter *converter, cursor_list children, struct token_range range)
{
    const struct tokens *tokens = converter->tokens;
    size_t open = range.first + 1, close = tokens->at[open].partner;
    size_t first = next_semicolon(tokens, open + 1, close), second = next_semicolon(tokens, first + 1, close);
    size_t written_parts = (size_t)(first > open + 1) + (second > first + 1) + (close > second + 1);
    if (children.count != written_parts + 1)
        note_hole(converter, (struct token_range){range.first, close > open ? close : open});
    struct stmt *loop = new_stmt(converter, STMT_FOR, range);
    for (size_t i = 0; i + 1 < children.count; i++) {
        size_t start = range_of(converter, children.items[i]).first;
        if (start <= first)
            add_statement(converter, children.items[i], &loop->children);
        else
            *(start < second ? &loop->value : &loop->step) = convert_expr(converter, children.items[i]);
    }
    struct enclosing_loop enclosing = {loop, converter->scope.setting.loops};
    converter->scope.setting.loops = &enclosing;
    loop->body = convert_stmt(converter, children.items[children.count - 1]);
    converter->scope.setting.loops = enclosing.outer;
    return as_scope(closed(converter, loop));
}

/* Each `__label__` declaration makes a distinct label, even of the same name. Such labels are renamed by position. */
static const char *label_name(struct converter *converter, size_t definition)
{
    const char *name = token_text(converter->tokens, definition);
    bool is_local = map_find(converter->scope.local_labels, name, strlen(name));
    return is_local ? arena_format(converter->arena, "__acc_%s_%zu", name, definition) : name;
}

static struct stmt *convert_labelled(struct converter *converter, enum stmt_kind kind, cursor_list children,
                                     struct token_range range)
{
    struct stmt *stmt = new_stmt(converter, kind, range);
    if (kind == STMT_LABEL)
        stmt->label = label_name(converter, range.first);
    for (size_t i = 0; kind == STMT_CASE && i + 1 < children.count; i++)
        *(i ? &stmt->step : &stmt->value) = convert_expr(converter, children.items[i]);
    CXCursor body = children.items[children.count - 1];
    if (clang_getCursorKind(body) != CXCursor_DeclStmt) {
        stmt->body = convert_stmt(converter, body);
        return closed(converter, stmt);
    }
    /* What is declared after a label stays in scope to the end of the block. */
    stmt_list declarations = {0};
    convert_declarations(converter, body, &declarations);
    converter->scope.after_label = declarations;
    stmt->body = build_block(converter->arena);
    stmt->span.end = converter->tokens->at[range_of(converter, body).first - 1].span.end;
    return stmt;
}

static struct stmt *convert_goto(struct converter *converter, cursor_list children, struct token_range range)
{
    struct stmt *stmt = new_simple(converter, STMT_GOTO, range, NULL);
    CXCursor label = clang_getCursorReferenced(children.items[0]);
    bool is_defined = clang_getCursorKind(label) == CXCursor_LabelStmt;
    stmt->label = label_name(converter, is_defined ? range_of(converter, label).first : range.last);
    return stmt;
}

/* Attributes have no bearing on the tree. */
static struct stmt *convert_attributed(struct converter *converter, CXCursor inner, struct token_range range)
{
    struct stmt *stmt = convert_stmt(converter, inner);
    stmt->span.begin = token_offset(converter->tokens, range.first);
    return stmt;
}

static size_t fewest_children(enum CXCursorKind kind)
{
    switch (kind) {
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_DoStmt:
    case CXCursor_CaseStmt:
        return 2;
    case CXCursor_ForStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
    case CXCursor_GotoStmt:
    case CXCursor_UnexposedStmt:
        return 1;
    default:
        return 0;
    }
}

static struct stmt *convert_keyword_statement(struct converter *converter, CXCursor cursor, struct token_range range)
{
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    cursor_list children = children_of(converter, cursor);
    if (children.count < fewest_children(kind))
        return new_simple(converter, STMT_EXPRESSION, range, convert_hole(converter, range));
    switch (kind) {
    case CXCursor_IfStmt:
        return convert_guarded(converter, STMT_IF, children, range);
    case CXCursor_WhileStmt:
        return convert_guarded(converter, STMT_WHILE, children, range);
    case CXCursor_SwitchStmt:
        return convert_guarded(converter, STMT_SWITCH, children, range);
    case CXCursor_DoStmt:
        return convert_do(converter, children, range);
    case CXCursor_ForStmt:
        return convert_for(converter, children, range);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return convert_labelled(converter, STMT_CASE, children, range);
    case CXCursor_LabelStmt:
        return convert_labelled(converter, STMT_LABEL, children, range);
    case CXCursor_GotoStmt:
        return convert_goto(converter, children, range);
    case CXCursor_BreakStmt:
        return new_simple(converter, STMT_BREAK, range, NULL);
    case CXCursor_ContinueStmt:
        return new_simple(converter, STMT_CONTINUE, range, NULL);
    case CXCursor_ReturnStmt:
        return new_simple(converter, STMT_RETURN, range,
                          children.count ? convert_expr(converter, children.items[0]) : NULL);
    case CXCursor_UnexposedStmt:
        return convert_attributed(converter, children.items[children.count - 1], range);
    case CXCursor_IndirectGotoStmt:
        return new_simple(converter, STMT_EXPRESSION, range, convert_opaque(converter, cursor, "a computed 'goto'"));
    default:
        return new_simple(converter, STMT_EXPRESSION, range, convert_asm(converter, cursor));
    }
}

static struct stmt *convert_by_kind(struct converter *converter, CXCursor cursor, struct token_range range)
{
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (converter->tokens->at[range.first].kind == TOKEN_DIRECTIVE &&
        (kind == CXCursor_IfStmt || kind == CXCursor_CompoundStmt))
        return convert_marker(converter, cursor, written_directive_at(converter->reader, range.first));
    if (clang_isExpression(kind))
        return new_simple(converter, STMT_EXPRESSION, range, convert_expr(converter, cursor));
    if (kind == CXCursor_CompoundStmt)
        return convert_block(converter, cursor, range);
    if (kind == CXCursor_NullStmt || kind == CXCursor_DeclStmt)
        return convert_empty(converter, range);
    return convert_keyword_statement(converter, cursor, range);
}

struct stmt *convert_stmt(struct converter *converter, CXCursor cursor)
{
    struct token_range range = range_of(converter, cursor);
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    /* `do` loops do not count towards the limit. Macros wrap their statements in `do ... while (0)`, and no pass treats
     * that as a level of a loop nest. */
    int is_loop = kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt;
    if (is_loop && converter->scope.loop_depth == MOST_LOOP_DEPTH)
        give_up(converter, range.first,
                arena_format(converter->arena, "loops are nested more than %d deep; move the inner ones to a function",
                             MOST_LOOP_DEPTH));
    converter->scope.loop_depth += is_loop;
    struct stmt *stmt = convert_by_kind(converter, cursor, range);
    converter->scope.loop_depth -= is_loop;
    return stmt;
}
