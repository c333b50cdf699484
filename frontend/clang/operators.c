/* Converts operators, subscripts and member accesses. The types of lvalues and pointers are worked out from the
 * operands instead of being taken from libclang. Only the operands' types have the extents of variable-length arrays,
 * and show that an array parameter is a pointer. */
#include "frontend/clang/converter.h"
#include "frontend/tree/build.h"
#include "frontend/tree/query.h"

#include <limits.h>

static struct expr *with_operands(struct converter *converter, struct expr *expr, struct expr *first,
                                  struct expr *second)
{
    LIST_PUSH(converter->arena, expr->operands, first);
    if (second)
        LIST_PUSH(converter->arena, expr->operands, second);
    return expr;
}

/* The tree has no arithmetic on vectors, atomic types and the like. */
static bool has_opaque_operand(struct converter *converter, cursor_list operands)
{
    FOR_EACH (operand, operands)
        if (convert_type(converter, clang_getCursorType(operand))->kind == TYPE_OPAQUE)
            return true;
    return false;
}

static struct expr *convert_opaque_operation(struct converter *converter, CXCursor cursor)
{
    return convert_opaque(converter, cursor, "an operation on a vector, atomic or extended floating type");
}

void note_address_taken(const struct expr *object)
{
    while (object->kind == EXPR_MEMBER || object->kind == EXPR_DECAY || object->kind == EXPR_UNARY ||
           ((object->kind == EXPR_INDEX || object->kind == EXPR_DEREFERENCE) &&
            object->operands.items[0]->kind == EXPR_DECAY))
        object = object->operands.items[0];
    if (object->kind == EXPR_VARIABLE)
        object->variable->is_address_taken = true;
}

static struct expr *dereference(struct converter *converter, struct expr *pointer, struct token_range range)
{
    if (pointer->type->kind != TYPE_POINTER)
        return convert_hole(converter, range);
    return with_operands(converter, new_expr(converter, EXPR_DEREFERENCE, pointer->type->target, range), pointer, NULL);
}

static struct expr *increment(struct converter *converter, enum CXUnaryOperatorKind kind, struct expr *operand,
                              struct token_range range)
{
    struct expr *expr = new_expr(converter, EXPR_INCREMENT, type_unqualified(converter->arena, operand->type), range);
    expr->op = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PreInc ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    expr->is_postfix = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
    return with_operands(converter, expr, operand, NULL);
}

struct expr *convert_unary(struct converter *converter, CXCursor cursor, struct token_range range)
{
    static const enum operator_kind operators[] = {
        [CXUnaryOperator_Plus] = OPERATOR_PLUS,      [CXUnaryOperator_Minus] = OPERATOR_NEGATE,
        [CXUnaryOperator_Not] = OPERATOR_COMPLEMENT, [CXUnaryOperator_LNot] = OPERATOR_NOT,
        [CXUnaryOperator_Real] = OPERATOR_REAL,      [CXUnaryOperator_Imag] = OPERATOR_IMAGINARY};
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    cursor_list children = expression_children(converter, cursor);
    if (kind != CXUnaryOperator_AddrOf && kind != CXUnaryOperator_Extension && has_opaque_operand(converter, children))
        return convert_opaque_operation(converter, cursor);
    struct expr *operand = convert_expr(converter, children.items[0]);
    if (kind == CXUnaryOperator_Extension)
        return operand;
    if (kind == CXUnaryOperator_Deref)
        return dereference(converter, operand, range);
    if (kind == CXUnaryOperator_AddrOf) {
        note_address_taken(operand);
        return with_operands(converter,
                             new_expr(converter, EXPR_ADDRESS, type_pointer_to(converter->arena, operand->type), range),
                             operand, NULL);
    }
    if ((size_t)kind >= COUNT_OF(operators) || !operators[kind])
        return increment(converter, kind, operand, range);
    struct expr *expr =
        new_expr(converter, EXPR_UNARY, convert_value_type(converter, clang_getCursorType(cursor)), range);
    expr->op = operators[kind];
    return with_operands(converter, expr, operand, NULL);
}

static enum operator_kind binary_operator(enum CXBinaryOperatorKind kind)
{
    static const enum operator_kind operators[] = {
        [CXBinaryOperator_Mul] = OPERATOR_MULTIPLY,    [CXBinaryOperator_MulAssign] = OPERATOR_MULTIPLY,
        [CXBinaryOperator_Div] = OPERATOR_DIVIDE,      [CXBinaryOperator_DivAssign] = OPERATOR_DIVIDE,
        [CXBinaryOperator_Rem] = OPERATOR_REMAINDER,   [CXBinaryOperator_RemAssign] = OPERATOR_REMAINDER,
        [CXBinaryOperator_Add] = OPERATOR_ADD,         [CXBinaryOperator_AddAssign] = OPERATOR_ADD,
        [CXBinaryOperator_Sub] = OPERATOR_SUBTRACT,    [CXBinaryOperator_SubAssign] = OPERATOR_SUBTRACT,
        [CXBinaryOperator_Shl] = OPERATOR_SHIFT_LEFT,  [CXBinaryOperator_ShlAssign] = OPERATOR_SHIFT_LEFT,
        [CXBinaryOperator_Shr] = OPERATOR_SHIFT_RIGHT, [CXBinaryOperator_ShrAssign] = OPERATOR_SHIFT_RIGHT,
        [CXBinaryOperator_And] = OPERATOR_BIT_AND,     [CXBinaryOperator_AndAssign] = OPERATOR_BIT_AND,
        [CXBinaryOperator_Xor] = OPERATOR_BIT_XOR,     [CXBinaryOperator_XorAssign] = OPERATOR_BIT_XOR,
        [CXBinaryOperator_Or] = OPERATOR_BIT_OR,       [CXBinaryOperator_OrAssign] = OPERATOR_BIT_OR,
        [CXBinaryOperator_LT] = OPERATOR_LESS,         [CXBinaryOperator_LE] = OPERATOR_LESS_EQUAL,
        [CXBinaryOperator_GT] = OPERATOR_GREATER,      [CXBinaryOperator_GE] = OPERATOR_GREATER_EQUAL,
        [CXBinaryOperator_EQ] = OPERATOR_EQUAL,        [CXBinaryOperator_NE] = OPERATOR_NOT_EQUAL,
        [CXBinaryOperator_LAnd] = OPERATOR_AND,        [CXBinaryOperator_LOr] = OPERATOR_OR,
        [CXBinaryOperator_Assign] = OPERATOR_NONE,     [CXBinaryOperator_Comma] = OPERATOR_COMMA,
    };
    return operators[kind];
}

/* C11 6.3.1.1: a bit-field is promoted by its width, not its type. */
static const struct type *promoted_type(struct converter *converter, const struct expr *expr)
{
    if (expr_is_bit_field(expr) && expr->member->bit_width < CHAR_BIT * type_int.size)
        return &type_int;
    return type_promoted(type_unqualified(converter->arena, expr->type));
}

static struct expr *assignment(struct converter *converter, enum operator_kind op, struct expr *left,
                               struct expr *right, struct token_range range)
{
    struct expr *expr = new_expr(converter, EXPR_ASSIGN, type_unqualified(converter->arena, left->type), range);
    expr->op = op;
    expr->computation = op ? promoted_type(converter, left) : expr->type;
    if (op && op != OPERATOR_SHIFT_LEFT && op != OPERATOR_SHIFT_RIGHT && type_is_arithmetic(left->type)) {
        expr->computation = type_common(converter->arena, expr->computation, right->type);
        right = converted(converter, expr->computation, right);
    }
    return with_operands(converter, expr, left, right);
}

static struct expr *binary(struct converter *converter, struct expr *expr, struct expr *left, struct expr *right)
{
    bool left_is_pointer = left->type->kind == TYPE_POINTER, right_is_pointer = right->type->kind == TYPE_POINTER;
    if ((expr->op == OPERATOR_ADD || expr->op == OPERATOR_SUBTRACT) && left_is_pointer != right_is_pointer) {
        struct expr *pointer = left_is_pointer ? left : right;
        expr->type = type_unqualified(converter->arena, pointer->type);
        return with_operands(converter, expr, pointer, left_is_pointer ? right : left);
    }
    /* When one operand is complex, libclang does not convert the other to the complex type. */
    bool is_balanced = expr->op != OPERATOR_COMMA && expr->op != OPERATOR_AND && expr->op != OPERATOR_OR;
    if (is_balanced && (left->type->kind == TYPE_COMPLEX || right->type->kind == TYPE_COMPLEX)) {
        const struct type *common = type_common(converter->arena, left->type, right->type);
        left = converted(converter, common, left);
        right = converted(converter, common, right);
    }
    return with_operands(converter, expr, left, right);
}

struct expr *convert_binary(struct converter *converter, CXCursor cursor, struct token_range range)
{
    enum operator_kind op = binary_operator(clang_getCursorBinaryOperatorKind(cursor));
    cursor_list children = expression_children(converter, cursor);
    if (op && op != OPERATOR_COMMA && has_opaque_operand(converter, children))
        return convert_opaque_operation(converter, cursor);
    struct expr *left = convert_expr(converter, children.items[0]), *right = convert_expr(converter, children.items[1]);
    if (!op || clang_getCursorKind(cursor) == CXCursor_CompoundAssignOperator)
        return assignment(converter, op, left, right, range);
    struct expr *expr =
        new_expr(converter, EXPR_BINARY, convert_value_type(converter, clang_getCursorType(cursor)), range);
    expr->op = op;
    return binary(converter, expr, left, right);
}

struct expr *convert_subscript(struct converter *converter, CXCursor cursor, struct token_range range)
{
    cursor_list children = expression_children(converter, cursor);
    if (has_opaque_operand(converter, children))
        return convert_opaque_operation(converter, cursor);
    struct expr *left = convert_expr(converter, children.items[0]), *right = convert_expr(converter, children.items[1]);
    struct expr *pointer = left->type->kind == TYPE_POINTER ? left : right;
    if (pointer->type->kind != TYPE_POINTER)
        return convert_hole(converter, range);
    return with_operands(converter, new_expr(converter, EXPR_INDEX, pointer->type->target, range), pointer,
                         pointer == left ? right : left);
}

designator_path find_member(struct arena *arena, const struct type *type, const char *name)
{
    designator_path path = {0};
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->members.count && !path.count; i++) {
        const struct member *member = type->record->members.items[i];
        designator_path inside = member->name ? (designator_path){0} : find_member(arena, member->type, name);
        if (member->name ? strcmp(member->name, name) : !inside.count)
            continue;
        LIST_PUSH(arena, path, (struct designator){member, (int64_t)i});
        FOR_EACH (step, inside)
            LIST_PUSH(arena, path, step);
    }
    return path;
}

static bool is_anonymous_member(CXCursor cursor)
{
    return clang_getCursorKind(cursor) == CXCursor_MemberRefExpr &&
           clang_Cursor_isAnonymousRecordDecl(
               clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(cursor))));
}

/* libclang does not know -funsigned-bitfields, so it would give the wrong type to arithmetic on a wide bit-field. */
static void refuse_wide_plain_field(struct converter *converter, CXCursor cursor, const struct expr *access,
                                    size_t token)
{
    const struct member *member = access->member;
    if (member->bit_width >= CHAR_BIT * type_int.size &&
        member->type->is_signed != convert_type(converter, clang_getCursorType(cursor))->is_signed)
        refuse_on_device(converter, token,
                         "under -funsigned-bitfields, a bit-field of 32 bits or more must be declared 'signed' or "
                         "'unsigned' to be used in device code");
}

/* libclang shows only some of the steps through anonymous structs and unions. So they are all skipped, and the path is
 * rebuilt from the member's name. */
struct expr *convert_member(struct converter *converter, CXCursor cursor, struct token_range range)
{
    cursor_list base = expression_children(converter, cursor);
    while (base.count && is_anonymous_member(base.items[0]))
        base = expression_children(converter, base.items[0]);
    if (!base.count)
        return convert_hole(converter, range);
    if (has_opaque_operand(converter, base))
        return convert_opaque_operation(converter, cursor);
    struct expr *object = convert_expr(converter, base.items[0]);
    if (object->type->kind == TYPE_POINTER) {
        struct span span = object->span;
        object = dereference(converter, object, range);
        object->span = span;
    }
    designator_path path = find_member(converter->arena, object->type, token_text(converter->tokens, range.last));
    if (!path.count)
        return convert_hole(converter, range);
    FOR_EACH (step, path) {
        const struct type *type = type_with_qualifiers_of(converter->arena, step.member->type, object->type);
        object = with_operands(converter, new_expr(converter, EXPR_MEMBER, type, range), object, NULL);
        object->member = step.member;
    }
    refuse_wide_plain_field(converter, cursor, object, range.last);
    return object;
}
