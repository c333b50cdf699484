/* Converts libclang's canonical types to the tree's types. The members of a struct or union are converted later, from a
 * work list, so that records that point to each other cause no recursion. */
#include "frontend/clang/converter.h"
#include "frontend/directives/shapes.h"
#include "frontend/limits.h"
#include "frontend/tree/walk.h"

static const struct type *convert_canonical(struct converter *converter, CXType type);

/* This is what clang_equalTypes compares. */
const void *type_identity(CXType type)
{
    return clang_getUnqualifiedType(type).data[0];
}

static struct type *new_type(struct converter *converter, enum type_kind kind, CXType type, const char *spelling)
{
    long long size = clang_Type_getSizeOf(type), alignment = clang_Type_getAlignOf(type);
    return ARENA_NEW(converter->arena, struct type, .kind = kind, .size = size > 0 ? (uint64_t)size : 0,
                     .alignment = alignment > 0 ? (uint64_t)alignment : 1, .spelling = spelling);
}

const struct type *type_with_qualifiers_of(struct arena *arena, const struct type *type, const struct type *model)
{
    if (!type || (!model->is_const && !model->is_volatile && !model->is_restrict))
        return type;
    struct type *copy = arena_copy(arena, type, sizeof *type);
    if (type->kind == TYPE_ARRAY) {
        copy->target = type_with_qualifiers_of(arena, type->target, model);
        return copy;
    }
    copy->is_const |= model->is_const;
    copy->is_volatile |= model->is_volatile;
    copy->is_restrict |= model->is_restrict;
    return copy;
}

static const struct type *convert_basic(struct converter *converter, CXType type)
{
    static const struct {
        enum CXTypeKind kind;
        bool is_signed;
        const char *spelling;
        const struct type *shared;
    } basics[] = {
        {CXType_Void, .shared = &type_void},
        {CXType_Bool, .shared = &type_bool},
        {CXType_Int, .shared = &type_int},
        {CXType_UInt, .shared = &type_unsigned},
        {CXType_Long, .shared = &type_long},
        {CXType_ULong, .shared = &type_unsigned_long},
        {CXType_Float, .shared = &type_float},
        {CXType_Double, .shared = &type_double},
        {CXType_LongDouble, .shared = &type_long_double},
        {CXType_Char_S, true, "char", NULL},
        {CXType_Char_U, false, "char", NULL},
        {CXType_SChar, true, "signed char", NULL},
        {CXType_UChar, false, "unsigned char", NULL},
        {CXType_Short, true, "short", NULL},
        {CXType_UShort, false, "unsigned short", NULL},
        {CXType_LongLong, true, "long long", NULL},
        {CXType_ULongLong, false, "unsigned long long", NULL},
        {CXType_Int128, true, "__int128_t", NULL},
        {CXType_UInt128, false, "__uint128_t", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(basics); i++) {
        if (basics[i].kind != type.kind)
            continue;
        if (basics[i].shared)
            return basics[i].shared;
        struct type *integer = new_type(converter, TYPE_INTEGER, type, basics[i].spelling);
        integer->is_signed = basics[i].is_signed;
        return integer;
    }
    if (type.kind == CXType_Invalid || type.kind == CXType_Dependent)
        return &type_int; /* the type of an expression with errors */
    return new_type(converter, TYPE_OPAQUE, type, take_string(converter, clang_getTypeSpelling(type)));
}

static const struct type *convert_complex(struct converter *converter, CXType type)
{
    const struct type *part = convert_canonical(converter, clang_getElementType(type));
    struct type *whole = new_type(converter, part->kind == TYPE_FLOATING ? TYPE_COMPLEX : TYPE_OPAQUE, type,
                                  arena_format(converter->arena, "_Complex %s", part->spelling));
    whole->target = whole->kind == TYPE_COMPLEX ? part : NULL;
    return whole;
}

static const char unspecified_extent[] = "*";

bool type_has_unspecified_extent(const struct type *type)
{
    for (; type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY; type = type->target)
        if (type->kind == TYPE_ARRAY && type->extent && type->extent->kind == EXPR_OPAQUE &&
            type->extent->opaque.pieces.items[0].text == unspecified_extent)
            return true;
    return false;
}

static const struct type *convert_array(struct converter *converter, CXType type)
{
    const struct type *element = convert_canonical(converter, clang_getArrayElementType(type));
    if (type.kind != CXType_VariableArray)
        return type_array_of(converter->arena, element, clang_getArraySize(type));
    converter->type_is_variably_modified = true;
    const void *identity = type_identity(type);
    struct expr *extent = map_find(converter->scope.extents, (const void *)&identity, sizeof identity);
    int64_t length;
    if (expr_constant(extent, &length)) /* libclang calls the 3 of `a[3][n]` variable too */
        return type_array_of(converter->arena, element, length);
    if (!extent) {
        extent = ARENA_NEW(converter->arena, struct expr, .kind = EXPR_OPAQUE, .type = &type_long);
        extent->opaque.what = "an array whose length is in a prototype";
        LIST_PUSH(converter->arena, extent->opaque.pieces, (struct opaque_piece){.text = unspecified_extent});
    }
    return ARENA_NEW(converter->arena, struct type, .kind = TYPE_ARRAY, .alignment = element->alignment,
                     .target = element, .length = -1, .extent = extent);
}

static const struct type *convert_function_type(struct converter *converter, CXType type)
{
    struct type *function = ARENA_NEW(converter->arena, struct type, .kind = TYPE_FUNCTION, .alignment = 1);
    function->target = convert_canonical(converter, clang_getResultType(type));
    function->has_prototype = type.kind == CXType_FunctionProto;
    function->is_variadic = function->has_prototype && clang_isFunctionTypeVariadic(type);
    bool was_variably_modified = converter->type_is_variably_modified;
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        LIST_PUSH(converter->arena, function->parameters,
                  convert_canonical(converter, clang_getArgType(type, (unsigned)i)));
    converter->type_is_variably_modified = was_variably_modified;
    return function;
}

static void name_record(struct converter *converter, struct record *record, CXCursor declaration, CXType type)
{
    size_t name = name_token(converter, declaration);
    if (!token_is_one_of(converter->tokens, name, "struct union")) {
        record->tag = token_text(converter->tokens, name);
        record->spelling = arena_format(converter->arena, "%s %s", record->is_union ? "union" : "struct", record->tag);
    } else if (!clang_Cursor_isAnonymous(declaration)) {
        record->spelling = take_string(converter, clang_getTypeSpelling(type));
    }
}

static const struct type *convert_record(struct converter *converter, CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (!name_token(converter, declaration)) { /* built in: va_list is such a record, or an array of one */
        bool is_element = strstr(take_string(converter, clang_getTypeSpelling(type)), "__va_list_tag");
        return new_type(converter, TYPE_OPAQUE, type,
                        is_element ? "__typeof__(**(__builtin_va_list *)0)" : "__builtin_va_list");
    }
    bool is_invalid = clang_isInvalidDeclaration(declaration);
    struct type *result = is_invalid ? ARENA_NEW(converter->arena, struct type, .kind = TYPE_RECORD, .alignment = 1)
                                     : new_type(converter, TYPE_RECORD, type, NULL);
    struct record *record = ARENA_NEW(
        converter->arena, struct record, .size = result->size, .alignment = result->alignment,
        .is_union = clang_getCursorKind(declaration) == CXCursor_UnionDecl,
        .is_complete = !is_invalid && clang_Type_getSizeOf(type) >= 0, .is_local = is_inside_function(declaration));
    name_record(converter, record, declaration, type);
    record->is_big_endian = record->is_complete && is_declared_big_endian(converter, declaration);
    converter->has_lax_aliasing |= declaration_may_alias(converter, declaration);
    if (record->is_complete)
        LIST_PUSH(converter->arena, converter->unfilled_records,
                  (struct unfilled_record){record, type, converter->type_depth});
    result->record = record;
    return result;
}

static const struct type *convert_unqualified(struct converter *converter, CXType type)
{
    switch (type.kind) {
    case CXType_Pointer:
        return type_pointer_to(converter->arena, convert_canonical(converter, clang_getPointeeType(type)));
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return convert_array(converter, type);
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return convert_function_type(converter, type);
    case CXType_Record:
        return convert_record(converter, type);
    case CXType_Enum:
        return convert_canonical(converter, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    case CXType_NullPtr:
        return &type_null_pointer;
    case CXType_Complex:
        return convert_complex(converter, type);
    default:
        return convert_basic(converter, type);
    }
}

/* Converted types are cached, except variably modified ones, whose extents belong to one function. */
static const struct type *convert_canonical(struct converter *converter, CXType type)
{
    converter->has_lax_aliasing |= typedefs_may_alias(converter, type);
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Invalid)
        return &type_int;
    const void *identity = type_identity(type);
    const struct type *result = map_find(converter->types, (const void *)&identity, sizeof identity);
    if (!result && (converter->type_depth > MOST_TYPE_DEPTH || type_is_too_large(converter, type))) {
        const struct function *function = converter->scope.function;
        diagnose_error(
            converter->diagnostics, function ? function->offset : 0,
            "a type used here is nested too deeply or has too many parts; the limits are %d levels and %d members",
            MOST_TYPE_DEPTH, MOST_TYPE_PARTS);
        converter->has_given_up = true;
        return &type_int;
    }
    if (!result) {
        bool was_variably_modified = converter->type_is_variably_modified;
        converter->type_is_variably_modified = false;
        converter->type_depth++;
        result = convert_unqualified(converter, clang_getUnqualifiedType(type));
        converter->type_depth--;
        if (!converter->type_is_variably_modified)
            map_put(converter->arena, &converter->types, (const void *)&identity, sizeof identity, (void *)result);
        converter->type_is_variably_modified |= was_variably_modified;
    }
    struct type qualifiers = {.is_const = clang_isConstQualifiedType(type),
                              .is_volatile = clang_isVolatileQualifiedType(type),
                              .is_restrict = clang_isRestrictQualifiedType(type)};
    return type_with_qualifiers_of(converter->arena, result, &qualifiers);
}

struct record_filler {
    struct converter *converter;
    struct record *record;
};

/* C11 6.7.2p5 leaves the sign of a plain bit-field to the compiler. */
static void apply_plain_sign(struct converter *converter, struct member *member, CXCursor field)
{
    const struct frontend_options *options = converter->options;
    if (!options->unsigned_bit_fields || options->host_is_clang || !member->type->is_signed ||
        clang_getCanonicalType(clang_getCursorType(field)).kind == CXType_Enum || is_declared_signed(converter, field))
        return;
    struct type *type = arena_copy(converter->arena, member->type, sizeof *type);
    type->is_signed = false;
    type->spelling = arena_format(converter->arena, "unsigned %s", type->spelling);
    member->type = type;
}

/* gcc's -fpack-struct=N, unlike `#pragma pack`, also caps the alignment of a bit-field of width 0. libclang cannot be
 * made to do that, so the case is refused. */
static void refuse_capped_gap(struct converter *converter, const struct member *member, CXCursor field)
{
    const struct frontend_options *options = converter->options;
    if (!member->bit_width && options->pack_limit && !options->host_is_clang &&
        member->type->alignment > (uint64_t)options->pack_limit)
        give_up(converter, range_of(converter, field).first,
                "a bit-field of width 0 cannot be laid out under -fpack-struct=N; use '#pragma pack(N)' instead of the "
                "option");
}

static enum CXVisitorResult add_member(CXCursor field, CXClientData data)
{
    const struct record_filler *filler = data;
    struct converter *converter = filler->converter;
    CXType type = clang_getCursorType(field);
    const char *name = take_string(converter, clang_getCursorSpelling(field));
    bool is_anonymous =
        !*name || clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(clang_getCanonicalType(type)));
    struct member *member = ARENA_NEW(
        converter->arena, struct member, .name = is_anonymous ? NULL : name, .type = convert_canonical(converter, type),
        .bit_offset = (uint64_t)clang_Cursor_getOffsetOfField(field), .is_bit_field = clang_Cursor_isBitField(field));
    if (member->is_bit_field) {
        member->bit_width = (unsigned)clang_getFieldDeclBitWidth(field);
        apply_plain_sign(converter, member, field);
        refuse_capped_gap(converter, member, field);
    }
    const struct type *element = type_innermost(member->type);
    member->is_byte_swapped =
        filler->record->is_big_endian && type_is_arithmetic(element) && (element->size > 1 || member->is_bit_field);
    LIST_PUSH(converter->arena, filler->record->members, member);
    return CXVisit_Continue;
}

const struct type *convert_type(struct converter *converter, CXType type)
{
    const struct type *result = convert_canonical(converter, type);
    FOR_EACH (unfilled, converter->unfilled_records) {
        converter->type_depth = unfilled.depth;
        clang_Type_visitFields(unfilled.type, add_member, &(struct record_filler){converter, unfilled.record});
    }
    /* A shape may name the members of an anonymous struct, so it is read only when all of those are known. */
    FOR_EACH (unfilled, converter->unfilled_records) {
        if (converter->reader->shapes)
            unfilled.record->shape = shapes_read(converter->reader, unfilled.record,
                                                 range_of(converter, clang_getTypeDeclaration(unfilled.type)).first);
    }
    converter->type_depth = 0;
    converter->unfilled_records.count = 0;
    return result;
}

const struct type *convert_value_type(struct converter *converter, CXType type)
{
    const struct type *result = convert_type(converter, type);
    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION)
        return type_pointer_to(converter->arena, result->kind == TYPE_ARRAY ? result->target : result);
    return type_unqualified(converter->arena, result);
}
