/* Finds the length expression (the extent) of each variable-length array. libclang makes a distinct type for each `[n]`
 * in the source, but the type does not lead to `n`. The expressions appear only as children of the declaration or cast,
 * innermost dimension first. This file pairs the types with the expressions. */
#include "frontend/clang/converter.h"
#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"

struct binder {
    struct converter *converter;
    const char *name;        /* null in a type name */
    stmt_list *declarations; /* likewise */
    /* C text that names, in host code, an object of the type being visited, such as `a[0]`. Null if there is none. */
    const char *object;
    bool is_parameter;
};

static bool is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

static CXType derived_from(CXType type)
{
    if (is_array(type))
        return clang_getCanonicalType(clang_getArrayElementType(type));
    return clang_getCanonicalType(type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getResultType(type));
}

static bool lacks_extent(const struct converter *converter, CXType type)
{
    if (type.kind != CXType_VariableArray)
        return false;
    const void *identity = type_identity(type);
    return !map_find(converter->scope.extents, (const void *)&identity, sizeof identity);
}

static bool any_lacks_extent(const struct converter *converter, CXType type)
{
    for (; type.kind != CXType_Invalid; type = derived_from(type))
        if (lacks_extent(converter, type))
            return true;
    return false;
}

/* Returns C text that gives the array's length in host code. It uses `sizeof` where it can, since that stays right even
 * if the variables in the bounds have changed. */
static const char *host_extent(const struct binder *binder, CXType array, CXCursor size)
{
    struct converter *converter = binder->converter;
    const char *object = binder->object;
    if (!object || binder->is_parameter)
        return arena_format(converter->arena, "(%s)", tokens_text(converter->tokens, range_of(converter, size), " "));
    if (clang_Type_getSizeOf(derived_from(array)) > 0)
        return arena_format(converter->arena, "(sizeof %s / sizeof %s[0])", object, object);
    return arena_format(converter->arena, "(sizeof %s[0] ? sizeof %s / sizeof %s[0] : 0)", object, object, object);
}

static void bind_extent(const struct binder *binder, CXType array, CXCursor size)
{
    struct converter *converter = binder->converter;
    struct arena *arena = converter->arena;
    struct expr *value = convert_expr(converter, size), *extent = build_cast(arena, &type_long, value);
    int64_t constant;
    if (binder->declarations && !expr_constant(extent, &constant)) {
        struct variable *variable = build_temporary(
            arena, arena_format(arena, "%s_extent%d", binder->name, ++converter->extent_count), &type_long);
        variable->offset = value->span.begin;
        variable->host_extent = host_extent(binder, array, size);
        LIST_PUSH(arena, *binder->declarations, build_declare(arena, variable, value));
        extent = build_variable(arena, variable);
    } else if (has_side_effects(value)) {
        refuse_on_device(
            converter, range_of(converter, size).first,
            "the length of an array in a type name must be free of side effects here; store it in a variable first");
    }
    const void *identity = type_identity(array);
    map_put(arena, &converter->scope.extents, (const void *)&identity, sizeof identity, extent);
}

static void bind_extents(struct binder binder, CXCursor cursor, bool first_bound_is_inferred)
{
    struct converter *converter = binder.converter;
    CXType whole = clang_getCanonicalType(clang_getCursorType(cursor));
    if (!any_lacks_extent(converter, whole))
        return;
    cursor_list sizes = {0}, others = {0};
    FOR_EACH_OF (child, expression_children(converter, cursor)) {
        bool is_size = converter->tokens->at[range_of(converter, child).last + 1].symbol == ']';
        bool is_cast_operand = !binder.declarations && child_at + 1 == child_list.count;
        LIST_PUSH(converter->arena, *(is_size && !is_cast_operand ? &sizes : &others), child);
    }
    size_t left = sizes.count;
    for (CXType type = whole; type.kind != CXType_Invalid && left; type = derived_from(type)) {
        if (is_array(type) && type.kind != CXType_IncompleteArray && !first_bound_is_inferred) {
            left--;
            if (lacks_extent(converter, type))
                bind_extent(&binder, type, sizes.items[left]);
        }
        bool has_elements = binder.object && (is_array(type) || type.kind == CXType_Pointer);
        binder.object = has_elements ? arena_format(converter->arena, "%s[0]", binder.object) : NULL;
        binder.is_parameter = first_bound_is_inferred = false;
    }
    /* Any extents still missing are written in the operand of `typeof`, or in the initializer of an `__auto_type`. */
    FOR_EACH (other, others)
        if (any_lacks_extent(converter, whole))
            convert_expr(converter, other);
}

void declare_extents(struct converter *converter, CXCursor declaration, stmt_list *declarations)
{
    const struct tokens *tokens = converter->tokens;
    size_t name = name_token(converter, declaration);
    enum CXCursorKind kind = clang_getCursorKind(declaration);
    struct binder binder = {converter, "array", declarations, NULL, kind == CXCursor_ParmDecl};
    if (tokens->at[name].kind == TOKEN_WORD)
        binder.object = binder.name = token_text(tokens, name);
    if (kind == CXCursor_TypedefDecl)
        binder.object = arena_format(converter->arena, "(*(%s *)0)", binder.name);
    bind_extents(binder, declaration, tokens->at[name + 1].symbol == '[' && tokens->at[name + 1].partner == name + 2);
}

void bind_type_name_extents(struct converter *converter, CXCursor cursor)
{
    bind_extents((struct binder){.converter = converter}, cursor, false);
}
