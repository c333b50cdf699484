/* Converts expressions other than operators: names, constants, conversions, calls, and the kinds that libclang reports
 * only as "unexposed". */
#include "frontend/clang/converter.h"
#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"

struct expr *new_expr(struct converter *converter, enum expr_kind kind, const struct type *type,
                      struct token_range range)
{
    return ARENA_NEW(converter->arena, struct expr, .kind = kind, .type = type, .wraps = converter->options->wraps,
                     .span = tokens_span(converter->tokens, range));
}

static const struct type *value_type_of(struct converter *converter, CXCursor cursor)
{
    return convert_value_type(converter, clang_getCursorType(cursor));
}

/* Whether the expression has the value of a bit-field. C promotes such a value by the field's width, not its type. */
static bool comes_from_bit_field(const struct expr *expr)
{
    if (expr_is_assignment(expr))
        return comes_from_bit_field(expr->operands.items[0]);
    if (expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA)
        return comes_from_bit_field(expr->operands.items[1]);
    return expr_is_bit_field(expr);
}

struct expr *converted(struct converter *converter, const struct type *type, struct expr *value)
{
    value = build_decay(converter->arena, value);
    if (type_same(type, value->type))
        return value;
    struct expr *conversion = ARENA_NEW(converter->arena, struct expr, .kind = EXPR_CONVERT, .span = value->span,
                                        .type = type_unqualified(converter->arena, type), .is_implicit = true);
    /* The printed code may have no bit-field here, as in OpenCL C or when the value is in a temporary. An explicit cast
     * keeps the promotion to int. */
    if (type_same(type, &type_int) && comes_from_bit_field(value))
        conversion->is_implicit = false;
    LIST_PUSH(converter->arena, conversion->operands, value);
    return conversion;
}

static bool find_side_effect(struct expr *expr, void *context)
{
    bool *is_found = context;
    *is_found |= expr_is_assignment(expr) || expr->kind == EXPR_CALL || expr->kind == EXPR_STATEMENT ||
                 expr->kind == EXPR_OPAQUE || expr->type->is_volatile;
    return !*is_found;
}

bool has_side_effects(struct expr *expr)
{
    bool is_found = false;
    walk_expr(expr, &(struct visitor){.expr = find_side_effect, .context = &is_found});
    return is_found;
}

static struct expr *new_integer(struct converter *converter, CXCursor cursor, struct token_range range, int64_t value)
{
    struct expr *expr = new_expr(converter, EXPR_INTEGER, value_type_of(converter, cursor), range);
    expr->integer = type_wrap(expr->type, (uint64_t)value);
    return expr;
}

/* Null if it is not constant. */
static struct expr *convert_constant(struct converter *converter, CXCursor cursor, struct token_range range)
{
    int64_t value;
    bool is_constant = type_is_integer(value_type_of(converter, cursor)) && evaluate_integer(cursor, &value);
    return is_constant ? new_integer(converter, cursor, range, value) : NULL;
}

/* Converts `nullptr`. It is printed as `(void *)0`, which every target knows and which can also be assigned to a
 * nullptr_t. */
static struct expr *new_null_pointer(struct converter *converter, struct token_range range)
{
    struct expr *cast = new_expr(converter, EXPR_CONVERT, type_pointer_to(converter->arena, &type_void), range);
    LIST_PUSH(converter->arena, cast->operands, new_expr(converter, EXPR_INTEGER, &type_int, range));
    struct expr *typed = new_expr(converter, EXPR_CONVERT, &type_null_pointer, range);
    LIST_PUSH(converter->arena, typed->operands, cast);
    return typed;
}

static struct expr *convert_floating(struct converter *converter, CXCursor cursor, struct token_range range)
{
    struct expr *expr = new_expr(converter, EXPR_FLOATING, value_type_of(converter, cursor), range);
    expr->text = token_text(converter->tokens, range.first);
    /* Under -fsingle-precision-constant, make the constant a float directly. libclang would round it twice, first to
     * double. */
    if (expr->type == &type_double && converter->options->single_precision_constants &&
        !converter->options->host_is_clang)
        expr->type = &type_float;
    return expr->type->kind == TYPE_OPAQUE ? convert_opaque(converter, cursor, "a constant of this type") : expr;
}

static struct expr *convert_string(struct converter *converter, CXCursor cursor, struct token_range range)
{
    struct text text = {.arena = converter->arena};
    for (size_t at = range.first; at <= range.last; at++)
        text_format(&text, "%s%s", at > range.first ? " " : "", token_text(converter->tokens, at));
    struct expr *expr = new_expr(converter, EXPR_STRING, convert_type(converter, clang_getCursorType(cursor)), range);
    expr->text = text_string(&text);
    return expr;
}

/* In C, gcc's __PRETTY_FUNCTION__ is only the name. */
static struct expr *convert_function_name(struct converter *converter, CXCursor cursor, CXCursor literal,
                                          struct token_range range)
{
    struct expr *expr = new_expr(converter, EXPR_STRING, convert_type(converter, clang_getCursorType(cursor)), range);
    expr->text = take_string(converter, clang_getCursorSpelling(literal));
    const struct function *function = converter->scope.function;
    if (function && !converter->options->host_is_clang && expr->type->kind == TYPE_ARRAY) {
        expr->text = text_quote(converter->arena, function->name);
        expr->type = type_array_of(converter->arena, expr->type->target, (int64_t)strlen(function->name) + 1);
    }
    return expr;
}

static struct expr *convert_name(struct converter *converter, CXCursor cursor, struct token_range range)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    enum CXCursorKind kind = clang_getCursorKind(declaration);
    if (clang_isInvalidDeclaration(declaration))
        note_hole(converter, range);
    if (kind == CXCursor_EnumConstantDecl)
        return new_integer(converter, cursor, range, clang_getEnumConstantDeclValue(declaration));
    if (kind == CXCursor_FunctionDecl) {
        struct function *function = function_of(converter, declare_symbol(converter, declaration, false));
        struct expr *expr = new_expr(converter, EXPR_FUNCTION, function->type, range);
        expr->function = function;
        return expr;
    }
    if (kind != CXCursor_VarDecl && kind != CXCursor_ParmDecl)
        return convert_hole(converter, range);
    struct variable *variable = variable_of(converter, declaration);
    struct expr *expr = new_expr(converter, EXPR_VARIABLE, variable->type, range);
    expr->variable = variable;
    return expr;
}

static struct expr *convert_implicit_cast(struct converter *converter, CXCursor cursor, CXCursor operand)
{
    struct expr *value = convert_expr(converter, operand);
    if (value->type->kind == TYPE_ARRAY || value->type->kind == TYPE_FUNCTION)
        return build_decay(converter->arena, value);
    const struct type *type = value_type_of(converter, cursor);
    /* nullptr_t has one value, so device code need not be passed a variable of that type. */
    if (type_is_nullptr(value->type) && !has_side_effects(value))
        value = new_null_pointer(converter, range_of(converter, cursor));
    /* Do not convert an argument to a parameter type such as `double a[n][m]`: the callee's `m` means nothing here. */
    return type_has_unspecified_extent(type) ? value : converted(converter, type, value);
}

static struct expr *convert_cast(struct converter *converter, CXCursor cursor, struct token_range range)
{
    cursor_list children = expression_children(converter, cursor);
    bind_type_name_extents(converter, cursor);
    const struct type *type = value_type_of(converter, cursor);
    if (type->kind == TYPE_RECORD)
        return convert_opaque(converter, cursor, "a cast to a union or struct");
    struct expr *cast = new_expr(converter, EXPR_CONVERT, type, range);
    LIST_PUSH(converter->arena, cast->operands, convert_expr(converter, children.items[children.count - 1]));
    return cast;
}

static struct expr *convert_call(struct converter *converter, CXCursor cursor, struct token_range range)
{
    struct expr *call = new_expr(converter, EXPR_CALL, value_type_of(converter, cursor), range);
    FOR_EACH_OF (child, expression_children(converter, cursor))
        LIST_PUSH(converter->arena, call->operands, convert_expr(converter, child));
    if (!call->operands.count)
        return convert_hole(converter, range);
    struct expr *callee = expr_unconverted(call->operands.items[0]);
    if (callee->kind == EXPR_DECAY && callee->operands.items[0]->kind == EXPR_FUNCTION)
        call->operands.items[0] = callee->operands.items[0];
    return call;
}

static struct expr *new_conditional(struct converter *converter, CXCursor cursor, struct token_range range,
                                    struct expr *operands[3])
{
    struct expr *expr = new_expr(converter, EXPR_CONDITIONAL, value_type_of(converter, cursor), range);
    for (int i = 0; i < 3; i++)
        LIST_PUSH(converter->arena, expr->operands, i ? converted(converter, expr->type, operands[i]) : operands[i]);
    return expr;
}

static struct expr *convert_conditional(struct converter *converter, CXCursor cursor, struct token_range range)
{
    cursor_list children = expression_children(converter, cursor);
    struct expr *operands[3];
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        operands[i] = convert_expr(converter, children.items[i]);
    return new_conditional(converter, cursor, range, operands);
}

/* GNU's `a ?: b` is `({ T t = a; t ? t : b; })`. */
static struct expr *convert_short_conditional(struct converter *converter, CXCursor cursor, struct token_range range,
                                              cursor_list children)
{
    struct arena *arena = converter->arena;
    struct expr *tested = build_decay(arena, convert_expr(converter, children.items[0]));
    struct expr *otherwise = convert_expr(converter, children.items[children.count - 1]);
    if (expr_unconverted(tested)->kind == EXPR_VARIABLE && !has_side_effects(tested))
        return new_conditional(converter, cursor, range,
                               (struct expr *[]){tested, clone_expr(arena, tested), otherwise});
    struct variable *kept =
        build_temporary(arena, arena_format(arena, "tested%zu", range.last), type_unqualified(arena, tested->type));
    struct expr *choice =
        new_conditional(converter, cursor, range,
                        (struct expr *[]){build_variable(arena, kept), build_variable(arena, kept), otherwise});
    struct expr *expr = new_expr(converter, EXPR_STATEMENT, choice->type, range);
    expr->block = build_block(arena);
    LIST_PUSH(arena, expr->block->children, build_declare(arena, kept, tested));
    LIST_PUSH(arena, expr->block->children, build_evaluate(arena, choice));
    return expr;
}

/* `sizeof` or `_Alignof`. */
static struct expr *convert_measure(struct converter *converter, CXCursor cursor, struct token_range range)
{
    struct expr *constant = convert_constant(converter, cursor, range);
    if (constant)
        return constant;
    cursor_list children = children_of(converter, cursor);
    const struct type *measured = NULL;
    if (children.count == 1 && clang_getCursorKind(children.items[0]) == CXCursor_TypeRef) {
        measured = convert_type(converter, clang_getCursorType(children.items[0]));
    } else if (children.count == 1 && clang_isExpression(clang_getCursorKind(children.items[0]))) {
        struct expr *operand = convert_expr(converter, children.items[0]);
        if (has_side_effects(operand) && !operand->type->is_volatile)
            refuse_on_device(converter, range.first,
                             "the operand of this 'sizeof' has side effects; move them to a statement of their own");
        measured = operand->type;
    }
    if (!measured || !type_is_variable_array(measured))
        return converter->errors.count ? convert_hole(converter, range)
                                       : convert_opaque(converter, cursor, "this 'sizeof'");
    struct expr *expr = new_expr(converter, EXPR_SIZEOF, &type_unsigned_long, range);
    expr->measured = measured;
    return expr;
}

static struct expr *convert_literal(struct converter *converter, CXCursor cursor, struct token_range range)
{
    cursor_list children = expression_children(converter, cursor);
    bind_type_name_extents(converter, cursor);
    struct expr *literal =
        new_expr(converter, EXPR_LITERAL, convert_type(converter, clang_getCursorType(cursor)), range);
    struct expr *value = convert_initializer(converter, literal->type, children.items[children.count - 1]);
    LIST_PUSH(converter->arena, literal->operands, value);
    return literal;
}

static struct expr *convert_statement_expr(struct converter *converter, CXCursor cursor, struct token_range range)
{
    struct stmt *block = convert_stmt(converter, children_of(converter, cursor).items[0]);
    struct expr *expr = new_expr(converter, EXPR_STATEMENT, value_type_of(converter, cursor), range);
    expr->block = block;
    return expr;
}

/* libclang reports implicit casts and several other kinds of expression as "unexposed". The tokens tell them apart. */
static struct expr *convert_unexposed(struct converter *converter, CXCursor cursor, struct token_range range)
{
    const struct tokens *tokens = converter->tokens;
    cursor_list children = expression_children(converter, cursor);
    struct token_range inner = children.count ? range_of(converter, children.items[0]) : (struct token_range){0};
    if (children.count == 1 && inner.first == range.first && inner.last == range.last) {
        if (tokens->at[range.first].kind == TOKEN_WORD &&
            clang_getCursorKind(children.items[0]) == CXCursor_StringLiteral)
            return convert_function_name(converter, cursor, children.items[0], range);
        return convert_implicit_cast(converter, cursor, children.items[0]);
    }
    if (inner.first == range.first && tokens->at[inner.last + 1].symbol == '?' &&
        tokens->at[inner.last + 2].symbol == ':')
        return convert_short_conditional(converter, cursor, range, children);
    int64_t first_is_chosen;
    /* The parse copy turns each arm of a _Generic into a __builtin_choose_expr, which is placed at the arm's comma. */
    if (children.count == 3 && token_is_one_of(tokens, range.first, "__builtin_choose_expr _Generic ,") &&
        evaluate_integer(children.items[0], &first_is_chosen))
        return convert_expr(converter, children.items[first_is_chosen ? 1 : 2]);
    struct expr *constant = NULL;
    if (token_is_one_of(tokens, range.first, "__builtin_offsetof __builtin_types_compatible_p"))
        constant = convert_constant(converter, cursor, range);
    if (constant)
        return constant;
    const char *word = token_text(tokens, range.first);
    if (strncmp(word, "__", 2) && converter->errors.count)
        note_hole(converter, range);
    return convert_opaque(converter, cursor,
                          !strcmp(word, "__builtin_va_arg") ? "'va_arg'"
                                                            : arena_format(converter->arena, "'%s'", word));
}

static struct expr *convert_parenthesized(struct converter *converter, CXCursor cursor, struct token_range range)
{
    cursor_list children = expression_children(converter, cursor);
    return children.count == 1 ? convert_expr(converter, children.items[0]) : convert_hole(converter, range);
}

static struct expr *convert_other(struct converter *converter, CXCursor cursor, struct token_range range)
{
    struct expr *constant = range.first == range.last ? convert_constant(converter, cursor, range) : NULL;
    return constant ? constant
                    : convert_opaque(converter, cursor,
                                     clang_getCursorKind(cursor) == CXCursor_AddrLabelExpr ? "the address of a label"
                                                                                           : "this kind of expression");
}

struct expr *convert_expr(struct converter *converter, CXCursor cursor)
{
    struct token_range range = range_of(converter, cursor);
    if (clang_getCursorType(cursor).kind == CXType_Dependent)
        return convert_hole(converter, range);
    switch (clang_getCursorKind(cursor)) {
    case CXCursor_UnexposedExpr:
        return convert_unexposed(converter, cursor, range);
    case CXCursor_DeclRefExpr:
        return convert_name(converter, cursor, range);
    case CXCursor_ParenExpr:
        return convert_parenthesized(converter, cursor, range);
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
        return convert_floating(converter, cursor, range);
    case CXCursor_CXXNullPtrLiteralExpr:
        return new_null_pointer(converter, range);
    case CXCursor_StringLiteral:
        return convert_string(converter, cursor, range);
    case CXCursor_UnaryOperator:
        return convert_unary(converter, cursor, range);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return convert_binary(converter, cursor, range);
    case CXCursor_ConditionalOperator:
        return convert_conditional(converter, cursor, range);
    case CXCursor_ArraySubscriptExpr:
        return convert_subscript(converter, cursor, range);
    case CXCursor_MemberRefExpr:
        return convert_member(converter, cursor, range);
    case CXCursor_CallExpr:
        return convert_call(converter, cursor, range);
    case CXCursor_CStyleCastExpr:
        return convert_cast(converter, cursor, range);
    case CXCursor_UnaryExpr:
        return convert_measure(converter, cursor, range);
    case CXCursor_CompoundLiteralExpr:
        return convert_literal(converter, cursor, range);
    case CXCursor_StmtExpr:
        return convert_statement_expr(converter, cursor, range);
    default:
        return convert_other(converter, cursor, range);
    }
}
