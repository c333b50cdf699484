/* Models C's integer arithmetic with polynomials, which stand for mathematical integers and never overflow.
 *
 * Signed arithmetic cannot overflow in a correct program, except under -fwrapv. Arithmetic that can wrap (unsigned, or
 * signed under -fwrapv) is not reduced modulo the type's range until the exact value is needed. At that point the model
 * proves that it does not wrap, or assumes so under a condition on sizes that is tested at run time, or models the
 * wrapping exactly. A value with a very large coefficient is treated as unknown. */
#include "lowering/oracle/algebra/range.h"
#include "lowering/oracle/model/interpreter.h"

#include <limits.h>
#include <stdlib.h>

enum { LARGEST_MODEL_DEGREE = 4, MOST_TERMS = 32, LARGEST_SHIFT = 32, MOST_COLOURS = 8 };
static const int64_t largest_coefficient = INT64_C(1) << 40;
/* In narrow unsigned arithmetic, a multiplier larger than this is taken to be part of a hash, which is meant to
 * wrap. */
static const int64_t largest_stride = INT64_C(1) << 20;

static bool is_wide(const struct type *type)
{
    return type->size >= type_long.size;
}

static struct value unknown_from(struct interpreter *interpreter, const struct type *type, struct poly a, struct poly b)
{
    struct traits traits = traits_join(poly_traits(a), poly_traits(b));
    struct value value = value_unknown(interpreter, type, traits.variation);
    if (value.number.count)
        value.number.items[0].factors[0]->traits.loops = traits.loops;
    return value;
}

static struct value result_of(struct interpreter *interpreter, const struct type *type, struct poly number)
{
    if (poly_largest_coefficient(number) > largest_coefficient || number.count > MOST_TERMS)
        return unknown_from(interpreter, type, number, number);
    return (struct value){.number = number, .may_wrap = !type->is_signed};
}

bool integer_stays_within(struct interpreter *interpreter, struct poly number, struct interval limits,
                          enum wrapping wrapping)
{
    struct algebra *algebra = interpreter->algebra;
    struct interval values = poly_interval(number);
    bool low_fits = values.low >= limits.low || limits.low <= -(double)INT64_MAX;
    bool high_fits = values.high <= limits.high || limits.high >= (double)INT64_MAX;
    if (low_fits && high_fits)
        return true;
    if (interpreter->request->is_estimate && limits.high >= INT_MAX && poly_traits(number).is_hidden &&
        poly_largest_coefficient(number) <= largest_stride)
        return true;
    piece_list pieces;
    if (poly_is_constant(number, NULL) || poly_traits(number).is_uncertain ||
        (limits.high <= UINT_MAX && poly_largest_coefficient(number) > largest_stride) ||
        !range_find(algebra, number, interpreter->state.context->domain, RANGE_ENCLOSING, &pieces))
        return false;
    const struct formula *holds = &formula_true;
    if (!low_fits)
        holds = range_at_least(algebra, pieces, poly_constant(algebra, (int64_t)limits.low));
    if (!high_fits)
        holds =
            formula_and(algebra, holds, range_at_most(algebra, pieces, poly_constant(algebra, (int64_t)limits.high)));
    if (!holds->size)
        return holds == &formula_true;
    if (wrapping == WRAPPING_EXACT || !interpreter->request->assumes_no_wrapping || limits.high < INT_MAX)
        return false;
    interpreter->model.assumption = formula_and(algebra, interpreter->model.assumption, holds);
    return true;
}

static struct poly wrap(struct interpreter *interpreter, const struct type *type, struct poly number,
                        enum wrapping wrapping)
{
    struct algebra *algebra = interpreter->algebra;
    struct interval limits = interval_of_type(type);
    if (is_wide(type))
        return wide_exact(interpreter, number, false, wrapping);
    if (integer_stays_within(interpreter, number, limits, wrapping))
        return number;
    if (!poly_is_affine(number) || poly_traits(number).is_uncertain)
        return unknown_from(interpreter, type, number, number).number;
    int64_t modulus = INT64_C(1) << (CHAR_BIT * type->size);
    struct poly turns = symbol_floor(algebra, poly_offset(algebra, number, -(int64_t)limits.low), modulus);
    return poly_subtract(algebra, number, poly_scale(algebra, turns, modulus));
}

struct poly integer_exact(struct interpreter *interpreter, const struct type *type, struct value value,
                          enum wrapping wrapping)
{
    return value.may_wrap ? wrap(interpreter, type, value.number, wrapping) : value.number;
}

/* The exact value of an operand, for an operator whose result depends on the operand's sign. */
static struct poly exact_operand(struct interpreter *interpreter, const struct type *type, struct value value,
                                 enum wrapping wrapping)
{
    return value.may_wrap && is_wide(type) ? wide_exact(interpreter, value.number, type->is_signed, wrapping)
                                           : integer_exact(interpreter, type, value, wrapping);
}

struct value integer_constant(struct interpreter *interpreter, const struct type *type, int64_t constant)
{
    if (constant > largest_coefficient || constant < -largest_coefficient)
        return value_unknown(interpreter, type, VARIATION_FIXED);
    return (struct value){.number = poly_constant(interpreter->algebra, constant)};
}

struct value integer_convert(struct interpreter *interpreter, const struct type *from, const struct type *to,
                             struct value value)
{
    if (from->size > type_long.size || to->size > type_long.size)
        return unknown_from(interpreter, to, value.number, value.number);
    if (type_same(from, to))
        return value;
    bool widens = to->size > from->size;
    struct poly number = widens ? integer_exact(interpreter, from, value, WRAPPING_MAY_ASSUME) : value.number;
    if (is_wide(to) || (widens && (to->is_signed || !from->is_signed)))
        return (struct value){.number = number, .may_wrap = value.may_wrap && !widens};
    if (!to->is_signed)
        return (struct value){.number = number, .may_wrap = true};
    return (struct value){.number = wrap(interpreter, to, number, WRAPPING_MAY_ASSUME)};
}

static struct value multiply(struct interpreter *interpreter, const struct type *type, struct poly left,
                             struct poly right)
{
    if (poly_degree(left) + poly_degree(right) > LARGEST_MODEL_DEGREE ||
        (double)poly_largest_coefficient(left) * (double)poly_largest_coefficient(right) > (double)largest_coefficient)
        return unknown_from(interpreter, type, left, right);
    return result_of(interpreter, type, poly_multiply(interpreter->algebra, left, right));
}

/* Finds a stride in the dividend that is fixed at run time and is not known to be a multiple of the divisor. Returns
 * the one of lowest degree, or 0 if there is none. */
static struct poly uneven_stride(struct algebra *algebra, struct poly dividend, int64_t divisor)
{
    symbol_list symbols = {0};
    struct poly least = {0};
    poly_add_symbols(algebra, dividend, &symbols);
    FOR_EACH (symbol, symbols) {
        struct poly stride = poly_coefficient(algebra, dividend, symbol);
        struct traits traits = poly_traits(stride);
        if (symbol->traits.variation >= VARIATION_INNER && traits.variation == VARIATION_FIXED && !traits.is_hidden &&
            poly_content(stride) % divisor && (!least.count || poly_degree(stride) < poly_degree(least)))
            least = stride;
    }
    return least;
}

/* Removes from the dividend the terms that are multiples of the divisor, and returns their quotient. This way `(x + 4 *
 * y) / 2` keeps a stride for `y`. So does `(x + nx * y) / 2`, if `nx` may be assumed to be even. */
static struct poly take_multiples(struct interpreter *interpreter, struct poly *dividend, int64_t divisor)
{
    struct algebra *algebra = interpreter->algebra;
    if (poly_traits(*dividend).variation == VARIATION_FIXED)
        return (struct poly){0};
    struct poly quotient = poly_divide(algebra, *dividend, poly_constant(algebra, divisor), dividend);
    struct poly stride = uneven_stride(algebra, *dividend, divisor);
    interpreter->model.has_doubtful_quotient |= stride.count > 0;
    if (!stride.count || !interpreter->request->assumes_plain_quotients)
        return quotient;
    struct poly part = symbol_floor(algebra, stride, divisor);
    interpreter->model.assumption =
        formula_and(algebra, interpreter->model.assumption,
                    formula_zero(algebra, poly_subtract(algebra, stride, poly_scale(algebra, part, divisor))));
    return poly_add(algebra, quotient, poly_multiply(algebra, part, poly_divide(algebra, *dividend, stride, dividend)));
}

/* C's division rounds towards zero. Returns whether the dividend is, or may be assumed to be, nonnegative, in which
 * case that equals rounding down. */
static bool rounds_down(struct interpreter *interpreter, struct poly dividend)
{
    bool may_assume = interpreter->request->assumes_plain_quotients;
    if (integer_stays_within(interpreter, dividend, (struct interval){0, (double)INT64_MAX},
                             may_assume ? WRAPPING_MAY_ASSUME : WRAPPING_EXACT))
        return true;
    interpreter->model.has_doubtful_quotient |= !poly_traits(dividend).is_uncertain && poly_varies(dividend);
    return false;
}

/* Rounds down where `is_down` holds, and up elsewhere. */
static struct poly round_quotient(struct algebra *algebra, struct poly dividend, int64_t divisor,
                                  const struct formula *is_down)
{
    struct poly down = symbol_floor(algebra, dividend, divisor);
    if (is_down == &formula_true)
        return down;
    return symbol_select(algebra, is_down, down,
                         symbol_floor(algebra, poly_offset(algebra, dividend, divisor - 1), divisor));
}

/* `op` is one of `/` and `%`, or of `>>` and `&`, which always round down. The divisor is positive. */
static struct poly divide(struct interpreter *interpreter, enum operator_kind op, struct poly dividend, int64_t divisor)
{
    struct algebra *algebra = interpreter->algebra;
    const struct formula *is_down = &formula_true;
    if ((op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && !rounds_down(interpreter, dividend))
        is_down = formula_nonnegative(algebra, dividend);
    if (op == OPERATOR_DIVIDE || op == OPERATOR_SHIFT_RIGHT) {
        struct poly whole = take_multiples(interpreter, &dividend, divisor);
        return poly_add(algebra, whole, round_quotient(algebra, dividend, divisor, is_down));
    }
    if (poly_traits(dividend).variation != VARIATION_FIXED)
        poly_divide(algebra, dividend, poly_constant(algebra, divisor), &dividend);
    struct poly rest = poly_subtract(algebra, dividend,
                                     poly_scale(algebra, round_quotient(algebra, dividend, divisor, is_down), divisor));
    double most = (double)(divisor - 1);
    return divisor > MOST_COLOURS
               ? rest
               : symbol_residue(algebra, rest, (struct interval){is_down == &formula_true ? 0 : -most, most});
}

/* The operators that need exact operands. */
static struct poly operate_exactly(struct interpreter *interpreter, enum operator_kind op, struct poly left,
                                   struct poly right)
{
    struct algebra *algebra = interpreter->algebra;
    int64_t constant;
    if (op == OPERATOR_BIT_AND && poly_is_constant(left, NULL) && !poly_is_constant(right, NULL))
        return operate_exactly(interpreter, op, right, left);
    if (!poly_is_constant(right, &constant))
        return symbol_operation(algebra, op, left, right);
    if ((op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && constant)
        return poly_scale(algebra, divide(interpreter, op, left, llabs(constant)),
                          op == OPERATOR_DIVIDE && constant < 0 ? -1 : 1);
    if (op == OPERATOR_SHIFT_RIGHT && constant >= 0 && constant <= LARGEST_SHIFT)
        return divide(interpreter, op, left, INT64_C(1) << constant);
    /* `x & (2^k - 1)` is a remainder, and `x & -(2^k)` rounds down to a multiple of 2^k. */
    int64_t modulus = constant < 0 ? -constant : constant + 1;
    if (op == OPERATOR_BIT_AND && (modulus & (modulus - 1)) == 0)
        return constant < 0 ? poly_scale(algebra, symbol_floor(algebra, left, modulus), modulus)
                            : divide(interpreter, op, left, modulus);
    return op == OPERATOR_BIT_AND ? symbol_operation(algebra, op, right, left)
                                  : symbol_operation(algebra, op, left, right);
}

static struct poly power_of_two(struct algebra *algebra, struct poly exponent)
{
    int64_t constant;
    if (poly_is_constant(exponent, &constant) && constant >= 0 && constant <= LARGEST_SHIFT)
        return poly_constant(algebra, INT64_C(1) << constant);
    return symbol_operation(algebra, OPERATOR_SHIFT_LEFT, poly_constant(algebra, 1), exponent);
}

/* Addition, subtraction, multiplication and left shift. Their result is right modulo the type's range whenever their
 * operands are, so the operands need not be exact. */
static struct value operate_modularly(struct interpreter *interpreter, enum operator_kind op, const struct type *type,
                                      struct poly left, struct poly right)
{
    struct algebra *algebra = interpreter->algebra;
    if (op == OPERATOR_ADD || op == OPERATOR_SUBTRACT)
        return result_of(interpreter, type, (op == OPERATOR_ADD ? poly_add : poly_subtract)(algebra, left, right));
    return multiply(interpreter, type, left, op == OPERATOR_MULTIPLY ? right : power_of_two(algebra, right));
}

/* For a shift, the caller must already have made the count exact. */
struct value integer_operate(struct interpreter *interpreter, enum operator_kind op, const struct type *type,
                             struct value left, struct value right)
{
    int64_t count;
    /* A large left shift is usually a sign extension or a hash, which loses bits on purpose. */
    bool loses_bits = op == OPERATOR_SHIFT_LEFT && poly_is_constant(right.number, &count) &&
                      count >= (is_wide(type) ? LARGEST_SHIFT : LARGEST_SHIFT / 2) &&
                      !poly_is_constant(left.number, NULL);
    if (type->size > type_long.size || loses_bits)
        return unknown_from(interpreter, type, left.number, right.number);
    if (op == OPERATOR_ADD || op == OPERATOR_SUBTRACT || op == OPERATOR_MULTIPLY || op == OPERATOR_SHIFT_LEFT) {
        struct value result = operate_modularly(interpreter, op, type, left.number, right.number);
        result.may_wrap |= left.may_wrap || right.may_wrap;
        return result;
    }
    struct poly a = exact_operand(interpreter, type, left, WRAPPING_MAY_ASSUME);
    struct poly b = exact_operand(interpreter, type, right, WRAPPING_MAY_ASSUME);
    const struct interval nonnegative = {0, (double)INT64_MAX};
    bool needs_sign = op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER || op == OPERATOR_SHIFT_RIGHT;
    if (needs_sign && is_wide(type) && !type->is_signed &&
        !(integer_stays_within(interpreter, a, nonnegative, WRAPPING_MAY_ASSUME) &&
          integer_stays_within(interpreter, b, nonnegative, WRAPPING_MAY_ASSUME)))
        return unknown_from(interpreter, type, a, b);
    struct value result = result_of(interpreter, type, operate_exactly(interpreter, op, a, b));
    result.may_wrap = false;
    return result;
}

static const struct formula *is_less(struct algebra *algebra, struct poly left, struct poly right)
{
    struct interval margin = poly_interval(poly_subtract(algebra, right, left));
    if (margin.low > 0 || margin.high <= 0)
        return margin.low > 0 ? &formula_true : &formula_false;
    return formula_ordered(algebra, left, 1, right);
}

/* `left < right` for unsigned longs. The model reads them as signed, so values of 2^63 and above appear negative. */
static const struct formula *is_below(struct algebra *algebra, struct poly left, struct poly right)
{
    const struct poly zero = {0};
    const struct formula *left_is_low = formula_not(algebra, is_less(algebra, left, zero));
    const struct formula *right_is_high = is_less(algebra, right, zero);
    return formula_or(
        algebra, formula_and(algebra, is_less(algebra, left, right), formula_or(algebra, left_is_low, right_is_high)),
        formula_and(algebra, left_is_low, right_is_high));
}

const struct formula *integer_compare(struct interpreter *interpreter, enum operator_kind op, const struct type *type,
                                      struct value left, struct value right)
{
    struct algebra *algebra = interpreter->algebra;
    /* Unsigned tests such as `i - first < count` wrap on purpose. */
    enum wrapping wrapping = type->is_signed || is_wide(type) ? WRAPPING_MAY_ASSUME : WRAPPING_EXACT;
    struct poly a = exact_operand(interpreter, type, left, wrapping);
    struct poly b = exact_operand(interpreter, type, right, wrapping);
    const struct formula *holds;
    if (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL) {
        holds = formula_zero(algebra, poly_subtract(algebra, a, b));
    } else {
        bool swaps = op == OPERATOR_GREATER || op == OPERATOR_LESS_EQUAL;
        holds = (is_wide(type) && !type->is_signed ? is_below : is_less)(algebra, swaps ? b : a, swaps ? a : b);
    }
    bool negates = op == OPERATOR_NOT_EQUAL || op == OPERATOR_LESS_EQUAL || op == OPERATOR_GREATER_EQUAL;
    return negates ? formula_not(algebra, holds) : holds;
}
