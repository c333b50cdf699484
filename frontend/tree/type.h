/* C's types, with the host's sizes and layout. Types are canonical: a typedef is replaced by the type that it names,
 * and an enum by its integer type. Types are immutable and shared. */
#ifndef FRONTEND_TREE_TYPE_H
#define FRONTEND_TREE_TYPE_H

#include "support/list.h"

#include <stdint.h>

enum type_kind {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOATING, /* size 4, 8, or 16 for long double */
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION,
    TYPE_OPAQUE /* vectors, _Atomic, __float128, va_list's element and the like */
};

struct member {
    const char *name; /* null for an anonymous struct or union, and for an unnamed bit-field */
    const struct type *type;
    uint64_t bit_offset; /* from the start of the record that holds it directly */
    unsigned bit_width;
    bool is_bit_field;
    bool is_byte_swapped; /* it holds numbers, and its record is big-endian */
};

/* A struct or union. There is one of these for each declaration, so records can be compared by address. */
struct record {
    const char *tag;      /* null if it has none */
    const char *spelling; /* `struct tag`, or the first typedef name of a record with no tag; null if neither */
    bool is_union, is_complete;
    bool is_local;      /* declared inside a function, so `spelling` means nothing at file scope */
    bool is_big_endian; /* by gcc's scalar_storage_order */
    uint64_t size, alignment;
    LIST(const struct member *) members;
    const struct record_shape *shape; /* see frontend/shape.h; or null */
};

struct type {
    enum type_kind kind;
    bool is_const, is_volatile, is_restrict; /* an array's qualifiers are on its element */
    bool is_signed;                          /* integers */
    uint64_t size, alignment;                /* size is 0 when incomplete or known only at run time */
    const char *spelling;      /* void, arithmetic and opaque types: unqualified, and valid at file scope */
    const struct type *target; /* pointee, element, part of a complex number, or result */
    union {
        struct {
            int64_t length;      /* -1 unless constant */
            struct expr *extent; /* the length of a variable-length array, free of side effects; else null */
        };
        const struct record *record;
        struct {
            LIST(const struct type *) parameters;
            bool is_variadic, has_prototype;
        };
    };
};

extern const struct type type_void, type_bool, type_char, type_int, type_unsigned, type_long, type_unsigned_long,
    type_float, type_double, type_long_double;
/* C23's nullptr_t. accc treats it as `void *`, but keeps its own spelling for host code, where no pointer converts to
 * nullptr_t. */
extern const struct type type_null_pointer;

const struct type *type_pointer_to(struct arena *arena, const struct type *target);
const struct type *type_array_of(struct arena *arena, const struct type *element, int64_t length);
const struct type *type_unqualified(struct arena *arena, const struct type *type);

bool type_is_nullptr(const struct type *type);
bool type_is_integer(const struct type *type);    /* _Bool included */
bool type_is_arithmetic(const struct type *type); /* complex included */
bool type_is_scalar(const struct type *type);     /* arithmetic or pointer */
/* An array whose size is known only at run time, through its own length or its element's. */
bool type_is_variable_array(const struct type *type);
/* What is left when every array dimension is taken off. */
const struct type *type_innermost(const struct type *type);
/* Whether two types are the same, ignoring qualifiers at every level. Integers are compared by size and sign, so `long`
 * and `long long` are the same. */
bool type_same(const struct type *a, const struct type *b);
/* `value` converted to an integer type of at most 64 bits, sign-extended if that is signed. */
uint64_t type_wrap(const struct type *type, uint64_t value);

/* The integer promotions and the usual arithmetic conversions (C11 6.3.1.1 and 6.3.1.8). */
const struct type *type_promoted(const struct type *type);
const struct type *type_common(struct arena *arena, const struct type *a, const struct type *b);

#endif
