/* Records the values of const numbers, and of small const arrays of numbers, by asking libclang to evaluate their
 * initialisers. */
#include "frontend/clang/converter.h"
#include "frontend/tree/build.h"
#include "frontend/tree/query.h"

#include <math.h>

enum { LARGEST_TABLE = 256 };

static bool is_plain_number(const struct type *type)
{
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOATING) && type->size <= type_long.size &&
           !type->is_volatile;
}

/* `cursor` is an expression or a definition of that type. */
static struct expr *number_of(struct converter *converter, const struct type *type, CXCursor cursor)
{
    struct arena *arena = converter->arena;
    int64_t integer = 0;
    if (!is_plain_number(type))
        return NULL;
    if (type->kind == TYPE_INTEGER)
        return evaluate_integer(cursor, &integer) ? build_integer(arena, type, integer) : NULL;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    double value =
        result && clang_EvalResult_getKind(result) == CXEval_Float ? clang_EvalResult_getAsDouble(result) : NAN;
    clang_EvalResult_dispose(result);
    if (!isfinite(value) || converter->options->single_precision_constants)
        return NULL;
    bool is_float = type->size == type_float.size;
    struct expr *size =
        ARENA_NEW(arena, struct expr, .kind = EXPR_FLOATING, .type = is_float ? &type_float : &type_double,
                  .text = arena_format(arena, "%.17e%s", fabs(value), is_float ? "f" : ""));
    return signbit(value) ? build_unary(arena, OPERATOR_NEGATE, size) : size;
}

/* Returns the value of one item of an initialiser list. Returns null if converting it to the element type could go out
 * of range, or could round differently on a device. */
static struct expr *element_of(struct converter *converter, const struct type *type, CXCursor item)
{
    enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(item)).kind;
    bool is_integer =
        (kind >= CXType_Char_U && kind <= CXType_ULongLong) || (kind >= CXType_Char_S && kind <= CXType_LongLong);
    if (!is_integer && (type->kind != TYPE_FLOATING || (kind != CXType_Float && kind != CXType_Double)))
        return NULL;
    const struct type *own = !is_integer ? &type_double : kind < CXType_Char_S ? &type_unsigned_long : &type_long;
    struct expr *value = number_of(converter, own, item);
    return value ? build_cast(converter->arena, type_unqualified(converter->arena, type), value) : NULL;
}

/* Appends an initialiser's numbers to `table`. Fails unless every row has its own braces and there is no designator. */
static bool add_numbers(struct converter *converter, expr_list *table, const struct type *type, CXCursor cursor)
{
    struct arena *arena = converter->arena;
    bool is_list = clang_getCursorKind(cursor) == CXCursor_InitListExpr;
    if (type->kind != TYPE_ARRAY) {
        struct expr *value = is_list ? NULL : element_of(converter, type, cursor);
        if (value)
            LIST_PUSH(arena, *table, value);
        return value;
    }
    const struct type *element = type_unqualified(arena, type_innermost(type));
    size_t end = table->count + type->size / element->size;
    if (!is_list)
        return false;
    FOR_EACH_OF (item, children_of(converter, cursor))
        if (table->count == end || !add_numbers(converter, table, type->target, item))
            return false;
    while (table->count < end)
        LIST_PUSH(arena, *table, build_cast(arena, element, build_integer(arena, &type_int, 0)));
    return true;
}

/* A definition with an attribute is skipped: the attribute, such as `weak`, may let another definition replace it. */
void note_constant_value(struct converter *converter, struct variable *variable, CXCursor declaration)
{
    const struct type *type = variable->type, *element = type_innermost(type);
    if (!element->is_const || !is_plain_number(element) || clang_isInvalidDeclaration(declaration))
        return;
    CXCursor definition = clang_getCursorDefinition(declaration);
    if (clang_Cursor_isNull(definition) || clang_Cursor_hasAttrs(definition))
        return;
    expr_list table = {0};
    if (type->kind != TYPE_ARRAY && variable_is_global(variable))
        variable->constant = number_of(converter, type, definition);
    else if (type->kind == TYPE_ARRAY && type->size && type->size <= LARGEST_TABLE * element->size &&
             add_numbers(converter, &table, type, clang_Cursor_getVarDeclInitializer(definition)))
        variable->table = table;
}
