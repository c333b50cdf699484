/* Prints arithmetic in OpenCL C so that it keeps C's meaning and the host's data layout. _Bool is a byte, and complex
 * numbers are structs. long double is stored in the host's format but computed as double. Such code gets here only if
 * lowering's long_double.c has found that to be exact, or the user has allowed it. */
#include "frontend/tree/query.h"
#include "targets/opencl/dialect.h"

#include <float.h>
#include <stdlib.h>

enum { X87_SIGNIFICAND_BITS = 64 };

static bool is_long_double(const struct type *type)
{
    return type->kind == TYPE_FLOATING && type->size > type_double.size;
}

static bool is_wide(const struct type *type)
{
    return is_long_double(type->kind == TYPE_COMPLEX ? type->target : type);
}

bool type_is_emulated(const struct type *type)
{
    return type->kind == TYPE_COMPLEX || is_long_double(type);
}

const struct type *type_complex_double(struct arena *arena)
{
    return ARENA_NEW(arena, struct type, .kind = TYPE_COMPLEX, .size = 2 * type_double.size,
                     .alignment = type_double.alignment, .spelling = "_Complex double", .target = &type_double);
}

const struct type *type_computed(struct arena *arena, const struct type *type)
{
    return !is_wide(type) ? type : type->kind == TYPE_COMPLEX ? type_complex_double(arena) : &type_double;
}

static const char *part_name(const struct type *type)
{
    const struct type *part = type->kind == TYPE_COMPLEX ? type->target : type;
    return is_long_double(part) ? "long_double" : part->size == type_float.size ? "float" : "double";
}

/* A struct of bytes that stands in for a type that OpenCL lacks. Such a type may still be a member of a struct that
 * device code uses. */
static const char *filler_type(struct printer *printer, const struct type *type)
{
    const char *name = FORMAT("acc_bytes_%lu_%lu", (unsigned long)type->size, (unsigned long)type->alignment);
    if (!strstr(text_string(printer->needs), FORMAT("%s;", name)))
        text_lines(printer->needs,
                   "#ifndef %s_defined\n#define %s_defined\n"
                   "typedef struct { char bytes[%lu]; } __attribute__((aligned(%lu))) %s;\n#endif",
                   name, name, (unsigned long)type->size, (unsigned long)(type->alignment ? type->alignment : 1), name);
    return name;
}

const char *opencl_type(struct printer *printer, const struct type *type)
{
    static const char *const integers[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    switch (type->kind) {
    case TYPE_BOOL:
        return "uchar";
    case TYPE_INTEGER:
        return type->size > type_long.size ? filler_type(printer, type)
                                           : FORMAT("%s%s", type->is_signed ? "" : "u", integers[type->size]);
    case TYPE_FLOATING:
        return is_long_double(type) ? "acc_long_double" : part_name(type);
    case TYPE_COMPLEX:
        if (type->target->kind != TYPE_FLOATING)
            return opencl_refuse(printer, NULL, "a complex integer", "use 'double _Complex'");
        return FORMAT("acc_complex_%s", part_name(type));
    case TYPE_OPAQUE:
        return filler_type(printer, type);
    default:
        return NULL;
    }
}

/* A constant's digits, without its suffix. */
static const char *digits_of(struct printer *printer, const struct expr *constant)
{
    char *end = NULL;
    (void)strtod(constant->text, &end);
    if (end == constant->text)
        return strstr(constant->text, "nan") ? "(double)NAN" : "(double)INFINITY";
    return arena_substring(printer->arena, constant->text, (size_t)(end - constant->text));
}

static const char *floating_constant(struct printer *printer, const struct expr *expr)
{
    struct arena *arena = printer->arena;
    const struct type *type = expr->type;
    const char *digits = digits_of(printer, expr);
    if (!type_is_emulated(type))
        return FORMAT(type->size == type_float.size ? "%sf" : *digits == '(' ? "(%s)" : "%s", digits);
    struct expr *value = type->kind == TYPE_COMPLEX ? opencl_verbatim(printer, type_complex_double(arena),
                                                                      FORMAT("acc_make_double(0, %s)", digits))
                                                    : opencl_verbatim(printer, &type_double, digits);
    return print_expr(printer, build_cast(arena, type, value), PRECEDENCE_POSTFIX);
}

static const char *through(struct printer *printer, const struct expr *conversion, struct expr *between)
{
    return print_expr(printer, build_cast(printer->arena, conversion->type, between), PRECEDENCE_POSTFIX);
}

/* Conversions to and from complex types go through double _Complex, and those of long double go through double. */
static const char *emulated_conversion(struct printer *printer, const struct expr *expr)
{
    struct arena *arena = printer->arena;
    const struct expr *value = expr->operands.items[0];
    const struct type *from = value->type, *to = expr->type, *hub = type_complex_double(arena);
    /* gcc's float.h writes the limits of double as long double constants. */
    if (is_long_double(from) && value->kind == EXPR_FLOATING)
        return through(printer, expr, opencl_verbatim(printer, &type_double, digits_of(printer, value)));
    if ((is_wide(from) || is_wide(to)) && LDBL_MANT_DIG != X87_SIGNIFICAND_BITS)
        opencl_refuse(printer, expr, "this host's 'long double'", "use 'double'");
    if (from->kind == TYPE_COMPLEX && to->kind != TYPE_COMPLEX)
        return through(printer, expr, build_unary(arena, OPERATOR_REAL, (struct expr *)value));
    if (is_long_double(from))
        return through(printer, expr,
                       opencl_verbatim(printer, &type_double,
                                       FORMAT("acc_narrow(%s)", print_expr(printer, value, PRECEDENCE_ASSIGN))));
    if (is_long_double(to))
        return FORMAT("acc_widen(%s)", opencl_argument(printer, &type_double, value));
    if (from->kind != TYPE_COMPLEX && !is_wide(to))
        return FORMAT("acc_make_%s(%s, 0)", part_name(to), opencl_argument(printer, to->target, value));
    if (type_same(to, hub))
        return FORMAT("acc_from_complex_%s(%s)", part_name(from), print_expr(printer, value, PRECEDENCE_ASSIGN));
    return FORMAT("acc_to_complex_%s(%s)", part_name(to), opencl_argument(printer, hub, value));
}

static const char *conversion(struct printer *printer, const struct expr *expr)
{
    const struct expr *value = expr->operands.items[0];
    const struct type *from = value->type, *to = expr->type;
    if (to->kind == TYPE_VOID)
        return NULL;
    if (type_is_emulated(to) && type_same(from, to))
        return print_expr(printer, value, PRECEDENCE_POSTFIX);
    if (to->kind == TYPE_BOOL)
        return from->kind == TYPE_BOOL ? NULL : FORMAT("(!!%s)", print_test(printer, value, PRECEDENCE_UNARY));
    if (type_is_emulated(from) || type_is_emulated(to))
        return emulated_conversion(printer, expr);
    if (to->kind == TYPE_POINTER && expr->is_implicit)
        return FORMAT("((%s)%s)", print_type(printer, to), print_expr(printer, value, PRECEDENCE_UNARY));
    return NULL;
}

const char *opencl_test(struct printer *printer, const struct expr *expr)
{
    if (expr->type->kind != TYPE_FLOATING && expr->type->kind != TYPE_COMPLEX)
        return NULL;
    struct expr *zero = build_integer(printer->arena, &type_int, 0);
    return print_expr(printer, build_binary(printer->arena, OPERATOR_NOT_EQUAL, (struct expr *)expr, zero),
                      PRECEDENCE_POSTFIX);
}

static const char *narrowed_operation(struct printer *printer, const struct expr *expr)
{
    struct arena *arena = printer->arena;
    struct expr *narrow = ARENA_NEW(arena, struct expr, .kind = expr->kind, .op = expr->op, .span = expr->span,
                                    .type = type_computed(arena, expr->type));
    FOR_EACH (operand, expr->operands)
        LIST_PUSH(arena, narrow->operands, build_cast(arena, type_computed(arena, operand->type), operand));
    return through(printer, expr, narrow);
}

static bool was_real(const struct expr *operand)
{
    return operand->kind == EXPR_CONVERT && operand->is_implicit &&
           operand->operands.items[0]->type->kind != TYPE_COMPLEX;
}

static const char *complex_binary(struct printer *printer, const struct expr *expr)
{
    static const char *const names[] = {
        [OPERATOR_ADD] = "add",       [OPERATOR_SUBTRACT] = "subtract", [OPERATOR_MULTIPLY] = "multiply",
        [OPERATOR_DIVIDE] = "divide", [OPERATOR_EQUAL] = "equal",       [OPERATOR_NOT_EQUAL] = "equal"};
    /* A real operand stays real, as C's annex G says. An imaginary part of 0 could turn an infinity into NaN or lose a
     * -0. */
    bool is_mirrored = expr->op <= OPERATOR_MULTIPLY && was_real(expr->operands.items[0]);
    const struct expr *left = expr->operands.items[is_mirrored], *right = expr->operands.items[!is_mirrored];
    bool is_mixed = expr->op <= OPERATOR_DIVIDE && was_real(right);
    const char *first = print_expr(printer, left, PRECEDENCE_ASSIGN);
    const char *second = is_mixed ? opencl_argument(printer, left->type->target, right->operands.items[0])
                                  : print_expr(printer, right, PRECEDENCE_ASSIGN);
    if (is_mirrored && expr->op == OPERATOR_SUBTRACT)
        return FORMAT("acc_add_real_%s(acc_negate_%s(%s), %s)", part_name(left->type), part_name(left->type), first,
                      second);
    const char *call =
        FORMAT("acc_%s%s_%s(%s, %s)", names[expr->op], is_mixed ? "_real" : "", part_name(left->type), first, second);
    return expr->op == OPERATOR_NOT_EQUAL ? FORMAT("(!%s)", call) : call;
}

static const char *part_of(struct printer *printer, const struct expr *expr)
{
    const struct expr *whole = expr->operands.items[0];
    const char *text = print_expr(printer, whole, PRECEDENCE_POSTFIX);
    if (whole->type->kind == TYPE_COMPLEX)
        return FORMAT("%s.%s", text, expr->op == OPERATOR_REAL ? "re" : "im");
    if (expr->op == OPERATOR_REAL)
        return text;
    return FORMAT("((void)%s, %s)", text,
                  opencl_argument(printer, expr->type, build_integer(printer->arena, &type_int, 0)));
}

/* OpenCL has no option like -fwrapv, but its unsigned arithmetic wraps. */
static const char *modular_operation(struct printer *printer, const struct expr *expr)
{
    struct arena *arena = printer->arena;
    const struct type *type = expr->type->size == type_long.size ? &type_unsigned_long : &type_unsigned;
    struct expr *modular =
        ARENA_NEW(arena, struct expr, .kind = expr->kind, .op = expr->op, .span = expr->span, .type = type);
    FOR_EACH (operand, expr->operands)
        LIST_PUSH(arena, modular->operands, build_cast(arena, type, operand));
    return through(printer, expr, modular);
}

static const char *operation(struct printer *printer, const struct expr *expr)
{
    const struct expr *first = expr->operands.items[0];
    enum operator_kind op = expr->op;
    if (op == OPERATOR_REAL || op == OPERATOR_IMAGINARY)
        return part_of(printer, expr);
    if (expr_overflow_wraps(expr))
        return modular_operation(printer, expr);
    if (!type_is_emulated(first->type) || op == OPERATOR_COMMA || op == OPERATOR_AND || op == OPERATOR_OR ||
        op == OPERATOR_NOT)
        return NULL;
    if (op == OPERATOR_PLUS)
        return print_expr(printer, first, PRECEDENCE_POSTFIX);
    if (is_wide(first->type))
        return narrowed_operation(printer, expr);
    if (expr->kind == EXPR_BINARY)
        return complex_binary(printer, expr);
    return FORMAT("acc_%s_%s(%s)", op == OPERATOR_NEGATE ? "negate" : "conjugate", part_name(first->type),
                  print_expr(printer, first, PRECEDENCE_ASSIGN));
}

/* Hides from the device's optimiser an expression that it is known to miscompile: a negative zero, or a division. */
static const char *shielded(struct printer *printer, const struct expr *expr)
{
    if (expr->kind == EXPR_UNARY)
        return FORMAT("((%s)acc_negative_zero())", print_type(printer, expr->type));
    struct expr plain = *expr;
    plain.is_shielded = false;
    return FORMAT("(ACC_NO_SIMD, %s)", print_expr(printer, &plain, PRECEDENCE_ASSIGN));
}

const char *opencl_number(struct printer *printer, const struct expr *expr)
{
    if (expr->is_shielded)
        return shielded(printer, expr);
    switch (expr->kind) {
    case EXPR_FLOATING:
        return floating_constant(printer, expr);
    case EXPR_CONVERT:
        return conversion(printer, expr);
    case EXPR_UNARY:
    case EXPR_BINARY:
        return operation(printer, expr);
    default:
        return NULL;
    }
}
