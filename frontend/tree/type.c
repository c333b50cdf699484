/* The basic types of an LP64 host, and C's rules for comparing and combining types. */
#include "frontend/tree/type.h"
#include "frontend/tree/walk.h"

#include <limits.h>

#define BASIC_TYPE(type_kind, c_type, has_sign) \
    {.kind = (type_kind),                       \
     .is_signed = (has_sign),                   \
     .size = sizeof(c_type),                    \
     .alignment = _Alignof(c_type),             \
     .spelling = #c_type}

const struct type type_void = {.kind = TYPE_VOID, .alignment = 1, .spelling = "void"};
const struct type type_bool = BASIC_TYPE(TYPE_BOOL, _Bool, false);
const struct type type_char = BASIC_TYPE(TYPE_INTEGER, char, CHAR_MIN < 0);
const struct type type_int = BASIC_TYPE(TYPE_INTEGER, int, true);
const struct type type_unsigned = BASIC_TYPE(TYPE_INTEGER, unsigned int, false);
const struct type type_long = BASIC_TYPE(TYPE_INTEGER, long, true);
const struct type type_unsigned_long = BASIC_TYPE(TYPE_INTEGER, unsigned long, false);
const struct type type_float = BASIC_TYPE(TYPE_FLOATING, float, false);
const struct type type_double = BASIC_TYPE(TYPE_FLOATING, double, false);
const struct type type_long_double = BASIC_TYPE(TYPE_FLOATING, long double, false);

const struct type type_null_pointer = {TYPE_POINTER, .size = sizeof(void *), .alignment = _Alignof(void *),
                                       .spelling = "__typeof__(nullptr)", .target = &type_void};

const struct type *type_pointer_to(struct arena *arena, const struct type *target)
{
    return ARENA_NEW(arena, struct type, .kind = TYPE_POINTER, .size = sizeof(void *), .alignment = _Alignof(void *),
                     .target = target);
}

const struct type *type_array_of(struct arena *arena, const struct type *element, int64_t length)
{
    return ARENA_NEW(arena, struct type, .kind = TYPE_ARRAY, .size = length > 0 ? (uint64_t)length * element->size : 0,
                     .alignment = element->alignment, .target = element, .length = length);
}

const struct type *type_unqualified(struct arena *arena, const struct type *type)
{
    const struct type *innermost = type_innermost(type);
    if (!innermost->is_const && !innermost->is_volatile && !innermost->is_restrict)
        return type;
    struct type *copy = arena_copy(arena, type, sizeof *type);
    copy->is_const = copy->is_volatile = copy->is_restrict = false;
    if (type->kind == TYPE_ARRAY)
        copy->target = type_unqualified(arena, type->target);
    return copy;
}

bool type_is_nullptr(const struct type *type)
{
    return type->kind == TYPE_POINTER && type->spelling;
}

bool type_is_integer(const struct type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL;
}

bool type_is_arithmetic(const struct type *type)
{
    return type_is_integer(type) || type->kind == TYPE_FLOATING || type->kind == TYPE_COMPLEX;
}

bool type_is_scalar(const struct type *type)
{
    return type_is_arithmetic(type) || type->kind == TYPE_POINTER;
}

bool type_is_variable_array(const struct type *type)
{
    for (; type->kind == TYPE_ARRAY; type = type->target)
        if (type->extent)
            return true;
    return false;
}

const struct type *type_innermost(const struct type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    return type;
}

static bool same_parameters(const struct type *a, const struct type *b)
{
    if (a->is_variadic != b->is_variadic || a->has_prototype != b->has_prototype ||
        a->parameters.count != b->parameters.count)
        return false;
    for (size_t i = 0; i < a->parameters.count; i++)
        if (!type_same(a->parameters.items[i], b->parameters.items[i]))
            return false;
    return true;
}

bool type_same(const struct type *a, const struct type *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case TYPE_VOID:
    case TYPE_BOOL:
        return true;
    case TYPE_INTEGER:
        return a->size == b->size && a->is_signed == b->is_signed;
    case TYPE_FLOATING:
        return a->size == b->size;
    case TYPE_COMPLEX:
    case TYPE_POINTER:
        return type_same(a->target, b->target);
    case TYPE_ARRAY:
        return a->length == b->length && expr_same(a->extent, b->extent) && type_same(a->target, b->target);
    case TYPE_RECORD:
        return a->record == b->record;
    case TYPE_FUNCTION:
        return type_same(a->target, b->target) && same_parameters(a, b);
    case TYPE_OPAQUE:
        return a->spelling && b->spelling && strcmp(a->spelling, b->spelling) == 0;
    }
    return false;
}

uint64_t type_wrap(const struct type *type, uint64_t value)
{
    if (type->kind == TYPE_BOOL)
        return value != 0;
    if (type->size >= sizeof value)
        return value;
    uint64_t modulus = UINT64_C(1) << (CHAR_BIT * type->size);
    value %= modulus;
    return type->is_signed && value >= modulus / 2 ? value - modulus : value;
}

const struct type *type_promoted(const struct type *type)
{
    return type_is_integer(type) && type->size < type_int.size ? &type_int : type;
}

static const struct type *common_real_type(const struct type *a, const struct type *b)
{
    if ((a->kind == TYPE_FLOATING) != (b->kind == TYPE_FLOATING))
        return a->kind == TYPE_FLOATING ? a : b;
    a = type_promoted(a);
    b = type_promoted(b);
    if (a->size != b->size)
        return a->size > b->size ? a : b;
    return a->is_signed && !b->is_signed ? b : a;
}

const struct type *type_common(struct arena *arena, const struct type *a, const struct type *b)
{
    if (!type_is_arithmetic(a) || !type_is_arithmetic(b))
        return type_unqualified(arena, type_is_arithmetic(a) ? b : a);
    bool a_is_complex = a->kind == TYPE_COMPLEX, b_is_complex = b->kind == TYPE_COMPLEX;
    const struct type *real = common_real_type(a_is_complex ? a->target : a, b_is_complex ? b->target : b);
    if (a_is_complex && type_same(a->target, real))
        return type_unqualified(arena, a);
    if (b_is_complex && type_same(b->target, real))
        return type_unqualified(arena, b);
    real = type_unqualified(arena, real);
    if (!a_is_complex && !b_is_complex)
        return real;
    return ARENA_NEW(arena, struct type, .kind = TYPE_COMPLEX, .size = 2 * real->size, .alignment = real->alignment,
                     .spelling = arena_format(arena, "_Complex %s", real->spelling), .target = real);
}
