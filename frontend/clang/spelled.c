/* Reads from the tokens what libclang's canonical types leave out: the attributes of typedefs, the word `signed`, and
 * gcc's scalar_storage_order, which libclang does not know at all. */
#include "frontend/clang/converter.h"

static bool spells(const struct converter *converter, struct token_range range, const char *words)
{
    for (size_t at = range.first; at <= range.last; at++)
        if (token_is_one_of(converter->tokens, at, words))
            return true;
    return false;
}

/* The typedef that the type names, or a null cursor. */
static CXCursor typedef_of(CXType type)
{
    if (type.kind == CXType_Elaborated)
        type = clang_Type_getNamedType(type);
    return type.kind == CXType_Typedef ? clang_getTypeDeclaration(type) : clang_getNullCursor();
}

bool declaration_may_alias(const struct converter *converter, CXCursor declaration)
{
    if (!clang_Cursor_hasAttrs(declaration))
        return false;
    FOR_EACH_OF (child, children_of(converter, declaration))
        if (clang_isAttribute(clang_getCursorKind(child)) &&
            spells(converter, range_of(converter, child), "may_alias __may_alias__"))
            return true;
    return false;
}

bool typedefs_may_alias(const struct converter *converter, CXType type)
{
    while (type.kind != CXType_Invalid) {
        CXCursor name = typedef_of(type);
        if (clang_Cursor_isNull(name))
            type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
        else if (declaration_may_alias(converter, name))
            return true;
        else
            type = clang_getTypedefDeclUnderlyingType(name);
    }
    return false;
}

bool is_declared_signed(const struct converter *converter, CXCursor field)
{
    for (CXType type = clang_getCursorType(field); !clang_Cursor_isNull(field);) {
        if (spells(converter, range_of(converter, field), "signed __signed __signed__"))
            return true;
        field = typedef_of(type);
        type = clang_getTypedefDeclUnderlyingType(field);
    }
    return false;
}

static bool is_big_endian_by_default(const struct converter *converter, size_t token)
{
    bool is_big = converter->options->big_endian_records;
    FOR_EACH (pragma, converter->tokens->pragmas)
        if (pragma.next_token <= token && strstr(pragma.text, "scalar_storage_order"))
            is_big = strstr(pragma.text, "default") ? converter->options->big_endian_records
                                                    : strstr(pragma.text, "big") != NULL;
    return is_big;
}

/* Reads the attributes that start at `at`. */
static void read_byte_order(const struct converter *converter, size_t at, bool *is_big)
{
    const struct tokens *tokens = converter->tokens;
    for (; token_is_one_of(tokens, at, "__attribute__ __attribute"); at = token_after(tokens, at + 1))
        for (size_t word = at; word < tokens->at[at + 1].partner; word++)
            if (token_is_one_of(tokens, word, "scalar_storage_order __scalar_storage_order__"))
                *is_big = token_is(tokens, word + 2, "\"big-endian\"");
}

bool is_declared_big_endian(const struct converter *converter, CXCursor record)
{
    if (converter->options->host_is_clang)
        return false;
    struct token_range range = range_of(converter, record);
    bool is_big = is_big_endian_by_default(converter, range.first);
    read_byte_order(converter, range.first + 1, &is_big);
    read_byte_order(converter, range.last + 1, &is_big);
    return is_big;
}
