/* Vector versions of library functions. Some take one instruction or a few. Others come from glibc's libmvec, which -lm
 * links in. libmvec is accurate to 4 units in the last place, and its results are corrected here where the true result
 * is exactly representable. */
#include "lowering/analysis/cost.h"
#include "lowering/analysis/library.h"
#include "lowering/vector/lanes.h"

#include <stdlib.h>

static bool is(const char *name, const char *wanted)
{
    return !strcmp(name, wanted);
}

double scalar_call_cycles(const char *name)
{
    return !name || cost_is_one_instruction(name) ? (name && is(name, "sqrt") ? 5 : 1.5)
           : is(name, "exp") || is(name, "log")   ? 18
                                                  : 40;
}

/* ---- Small builders ---- */

/* The `L` suffix keeps -fsingle-precision-constant from changing the constant. */
struct value floating(struct lanes *lanes, const struct type *type, const char *text)
{
    struct expr *constant = ARENA_NEW(lanes->arena, struct expr, .kind = EXPR_FLOATING, .type = &type_long_double,
                                      .text = *text == '_' ? text : arena_format(lanes->arena, "%sL", text));
    return uniform(type, build_cast(lanes->arena, type, constant));
}

static struct value infinity(struct lanes *lanes, const struct type *type)
{
    return floating(lanes, type, "__builtin_infl()");
}

static struct value with_bits(struct lanes *lanes, enum operator_kind op, struct value value, bool of_sign)
{
    const struct type *bits = value.type->size == type_int.size ? &type_unsigned : &type_unsigned_long;
    uint64_t sign = UINT64_C(1) << (8 * bits->size - 1);
    return operate(lanes, op, reinterpret(lanes, bits, value),
                   integer(lanes, bits, (int64_t)(of_sign ? sign : sign - 1)));
}

static struct value magnitude(struct lanes *lanes, struct value value)
{
    return reinterpret(lanes, value.type, with_bits(lanes, OPERATOR_BIT_AND, value, false));
}

static struct value with_sign_of(struct lanes *lanes, struct value size, struct value sign)
{
    return reinterpret(lanes, size.type,
                       operate(lanes, OPERATOR_BIT_OR, with_bits(lanes, OPERATOR_BIT_AND, size, false),
                               with_bits(lanes, OPERATOR_BIT_AND, sign, true)));
}

static struct value times(struct lanes *lanes, struct value left, struct value right)
{
    return operate(lanes, OPERATOR_MULTIPLY, left, right);
}

static struct value kept(struct lanes *lanes, struct value value)
{
    return settle(lanes, value, NULL);
}

/* One instruction for each register. `last` is null, or a further operand. */
static struct value each_part(struct lanes *lanes, enum instruction kind, const struct value *arguments, size_t count,
                              struct expr *last, double cycles)
{
    const struct type *type = part_type(lanes, arguments[0].type);
    expr_list operands[3] = {0}, parts = {0};
    for (size_t i = 0; i < count; i++)
        operands[i] = parts_of(lanes, arguments[i]);
    for (size_t part = 0; part < operands[0].count; part++) {
        expr_list list = {0};
        for (size_t i = 0; i < count; i++)
            LIST_PUSH(lanes->arena, list, operands[i].items[part]);
        if (last)
            LIST_PUSH(lanes->arena, list, last);
        charge(lanes, type, cycles);
        LIST_PUSH(lanes->arena, parts, build_instruction(lanes, kind, type, list));
    }
    return varying(arguments[0].type, parts);
}

static struct value square_root(struct lanes *lanes, struct value value)
{
    double each = value.type->size == type_float.size ? 0.8 : 2.5;
    return each_part(lanes, INSTRUCTION_SQRT, &value, 1, NULL, each * part_lanes(lanes, value.type->size));
}

static struct value rounded(struct lanes *lanes, struct value value, enum rounding way)
{
    return each_part(lanes, INSTRUCTION_ROUND, &value, 1, build_integer(lanes->arena, &type_int, way), 1);
}

/* ---- libmvec ---- */

static bool has_vector_version(const struct lanes *lanes, const char *name)
{
    return library_has_vector_version(name) && lanes->hardware->has_square_roots && !lanes->plan->options->scalar_math;
}

/* Lanes that are not active get an argument that needs no slow path. */
static struct value call_libmvec(struct lanes *lanes, const char *name, const struct value *given, size_t count)
{
    const struct type *type = given[0].type;
    struct value arguments[2];
    for (size_t i = 0; i < count; i++)
        arguments[i] = lanes->mask ? choose(lanes, *lanes->mask, given[i],
                                            floating(lanes, type, is(name, "acosh") ? "1.5" : "0.5"))
                                   : given[i];
    struct value result = each_part(lanes, INSTRUCTION_LIBM, arguments, count, NULL, 0.9 * scalar_call_cycles(name));
    FOR_EACH (part, result.parts)
        part->operands.items[0]->function->name =
            type->size == type_float.size ? arena_format(lanes->arena, "%sf", name) : name;
    return kept(lanes, result);
}

/* Unlike libmvec's hypot, this is exact if the sum of the squares is. Very large and very small arguments are scaled by
 * 2^-600 and 2^600. */
static struct value hypotenuse(struct lanes *lanes, struct value a, struct value b)
{
    const struct type *type = &type_double;
    a = kept(lanes, magnitude(lanes, convert(lanes, type, a)));
    b = kept(lanes, magnitude(lanes, convert(lanes, type, b)));
    struct value size = kept(lanes, operate(lanes, OPERATOR_ADD, a, b)), one = floating(lanes, type, "1.0");
    struct value down = floating(lanes, type, "2.409919865102884e-181"),
                 up = floating(lanes, type, "4.149515568880993e180");
    struct value is_large = kept(lanes, compare(lanes, OPERATOR_GREATER, size, floating(lanes, type, "1e130")));
    struct value is_small = kept(lanes, compare(lanes, OPERATOR_LESS, size, floating(lanes, type, "1e-130")));
    struct value scale = kept(lanes, choose(lanes, is_large, down, choose(lanes, is_small, up, one)));
    struct value x = kept(lanes, times(lanes, a, scale)), y = kept(lanes, times(lanes, b, scale));
    struct value length =
        times(lanes, square_root(lanes, operate(lanes, OPERATOR_ADD, times(lanes, x, x), times(lanes, y, y))),
              choose(lanes, is_large, up, choose(lanes, is_small, down, one)));
    struct value is_infinite = combine(lanes, OPERATOR_BIT_OR, compare(lanes, OPERATOR_EQUAL, a, infinity(lanes, type)),
                                       compare(lanes, OPERATOR_EQUAL, b, infinity(lanes, type)));
    return choose(lanes, is_infinite, infinity(lanes, type), length);
}

/* An exact cube root fits a float, so round the root to a float and see whether its cube is the argument. */
static struct value exact_cube_root(struct lanes *lanes, struct value cube, struct value root)
{
    struct value near = kept(lanes, convert(lanes, root.type, convert(lanes, &type_float, root)));
    return choose(lanes, compare(lanes, OPERATOR_EQUAL, times(lanes, times(lanes, near, near), near), cube), near,
                  root);
}

/* libmvec's log10 of a power of ten may be off by one unit in the last place, so snap it to the integer. */
static struct value exact_logarithm(struct lanes *lanes, struct value logarithm)
{
    const struct type *type = logarithm.type;
    struct value is_finite = compare(lanes, OPERATOR_LESS, magnitude(lanes, logarithm), floating(lanes, type, "400.0"));
    struct value near = convert(lanes, &type_float, choose(lanes, is_finite, logarithm, zero_of(lanes, type)));
    struct value whole = kept(lanes, convert(lanes, type, convert(lanes, &type_int, near)));
    struct value error = magnitude(lanes, operate(lanes, OPERATOR_SUBTRACT, logarithm, whole));
    struct value unit = times(lanes, magnitude(lanes, whole), floating(lanes, type, "2.3e-16"));
    return choose(lanes, compare(lanes, OPERATOR_LESS, error, unit), whole, logarithm);
}

/* A sine or cosine may miss 1 or -1 on either side. Results within two units in the last place are snapped to them. */
static struct value exact_peak(struct lanes *lanes, struct value wave)
{
    const char *limit = wave.type->size == type_float.size ? "0.99999982" : "0.9999999999999996669";
    return choose(lanes, compare(lanes, OPERATOR_GREATER, magnitude(lanes, wave), floating(lanes, wave.type, limit)),
                  with_sign_of(lanes, floating(lanes, wave.type, "1.0"), wave), wave);
}

static struct value call_corrected(struct lanes *lanes, const char *name, const struct value *arguments, size_t count)
{
    const struct type *type = arguments[0].type;
    if (is(name, "hypot"))
        return convert(lanes, type, hypotenuse(lanes, arguments[0], arguments[1]));
    /* The float versions of these miss exact results, such as log10f(100). The double ones, rounded, do not. */
    if (type->size == type_float.size && (is(name, "cbrt") || is(name, "exp10") || is(name, "log10"))) {
        struct value wide = convert(lanes, &type_double, arguments[0]);
        return convert(lanes, type, call_libmvec(lanes, name, &wide, 1));
    }
    struct value result = call_libmvec(lanes, name, arguments, count);
    return is(name, "cbrt")                     ? exact_cube_root(lanes, arguments[0], result)
           : is(name, "log10")                  ? exact_logarithm(lanes, result)
           : is(name, "sin") || is(name, "cos") ? exact_peak(lanes, result)
                                                : result;
}

/* ---- Choosing a form. These return a value with no type if they have none. ---- */

/* As host compilers do, a square becomes a product. */
static struct value small_power(struct lanes *lanes, struct value base, const struct expr *exponent)
{
    int64_t whole = 0;
    exponent = expr_unconverted(exponent);
    double power = exponent->kind == EXPR_FLOATING                                ? strtod(exponent->text, NULL)
                   : exponent->type->is_signed && expr_constant(exponent, &whole) ? (double)whole
                                                                                  : 0;
    return power == 2    ? times(lanes, base, base)
           : power == 1  ? base
           : power == -1 ? operate(lanes, OPERATOR_DIVIDE, integer(lanes, base.type, 1), base)
                         : (struct value){0};
}

static struct value round_by_name(struct lanes *lanes, const char *name, struct value value)
{
    if (is(name, "round")) {
        const char *half = value.type->size == type_float.size ? "0.49999997" : "0.49999999999999994";
        value = operate(lanes, OPERATOR_ADD, value, with_sign_of(lanes, floating(lanes, value.type, half), value));
    }
    return is(name, "floor")                           ? rounded(lanes, value, ROUND_DOWN)
           : is(name, "ceil")                          ? rounded(lanes, value, ROUND_UP)
           : is(name, "trunc") || is(name, "round")    ? rounded(lanes, value, ROUND_TO_ZERO)
           : is(name, "rint") || is(name, "nearbyint") ? rounded(lanes, value, ROUND_TO_EVEN)
                                                       : (struct value){0};
}

static struct value real_function(struct lanes *lanes, const struct expr *call, const char *name,
                                  const struct value *arguments)
{
    struct value x = arguments[0], y = arguments[1], result = {0};
    if (is(name, "fabs"))
        return magnitude(lanes, x);
    if (is(name, "copysign"))
        return with_sign_of(lanes, x, y);
    if (is(name, "fmax") || is(name, "fmin")) {
        struct value wins = compare(lanes, is(name, "fmax") ? OPERATOR_GREATER : OPERATOR_LESS, y, x);
        return choose(lanes, combine(lanes, OPERATOR_BIT_OR, wins, compare(lanes, OPERATOR_NOT_EQUAL, x, x)), y, x);
    }
    if (is(name, "sqrt") && lanes->hardware->has_square_roots)
        return square_root(lanes, x);
    if (is(name, "fma") && lanes->hardware->has_fma)
        return each_part(lanes, INSTRUCTION_FMA, arguments, 3, NULL, 0.5);
    if (is(name, "pow"))
        result = small_power(lanes, x, call->operands.items[2]);
    else if (lanes->hardware->has_masked_memory)
        result = round_by_name(lanes, name, x);
    return !result.type && has_vector_version(lanes, name)
               ? call_corrected(lanes, name, arguments, call->operands.count - 1)
               : result;
}

/* Lanes whose argument is not finite, or whose exponential might overflow before it is multiplied, call libm
 * instead. */
static struct value complex_exponential(struct lanes *lanes, const struct expr *call, struct value z)
{
    const struct type *type = z.type->target;
    struct value size = call_corrected(lanes, "exp", &z.leaves[0], 1);
    struct value real = kept(lanes, times(lanes, size, call_corrected(lanes, "cos", &z.leaves[1], 1)));
    struct value imaginary = kept(lanes, times(lanes, size, call_corrected(lanes, "sin", &z.leaves[1], 1)));
    struct place result = place_of_object(lanes, make_object(lanes, call, "__acc_exponential", z.type, NULL));
    store(lanes, result, complex_of(lanes, z.type, real, imaginary));
    struct value is_usual =
        combine(lanes, OPERATOR_BIT_AND,
                compare(lanes, OPERATOR_LESS, magnitude(lanes, z.leaves[0]), floating(lanes, type, "80.0")),
                compare(lanes, OPERATOR_LESS, magnitude(lanes, z.leaves[1]), infinity(lanes, type)));
    struct branch rare = enter_branch(lanes, opposite(lanes, is_usual), 0);
    store(lanes, result, call_in_each_lane(lanes, call, &z, false));
    leave_branch(lanes, &rare, NULL);
    spend(lanes, real, 2 * scalar_call_cycles("sin"), 0);
    return load(lanes, result);
}

static struct value complex_function(struct lanes *lanes, const struct expr *call, const char *name, struct value z)
{
    if (is(name, "cexp") && has_vector_version(lanes, name) && type_same(call->type, z.type)) {
        struct value leaves[2];
        for (int i = 0; i < 2; i++)
            leaves[i] = kept(lanes, varying(z.leaves[i].type, parts_of(lanes, z.leaves[i])));
        return complex_exponential(lanes, call, complex_of(lanes, z.type, leaves[0], leaves[1]));
    }
    if (is(name, "creal") || is(name, "cimag"))
        return z.leaves[is(name, "cimag")];
    if (is(name, "conj"))
        return complex_of(lanes, z.type, z.leaves[0], negate(lanes, z.leaves[1]));
    if (is(name, "cabs") && has_vector_version(lanes, name))
        return convert(lanes, z.type->target, hypotenuse(lanes, z.leaves[0], z.leaves[1]));
    return (struct value){0};
}

static struct value other_function(struct lanes *lanes, const struct expr *call, const char *name,
                                   const struct value *arguments)
{
    struct value x = arguments[0];
    if (is(name, "expect"))
        return x;
    if (is(name, "complex"))
        return complex_of(lanes, call->type, x, arguments[1]);
    if ((is(name, "abs") || is(name, "labs") || is(name, "llabs")) && type_same(x.type, call->type))
        return choose(lanes, compare(lanes, OPERATOR_LESS, x, zero_of(lanes, x.type)), negate(lanes, x), x);
    if (x.type->kind == TYPE_FLOATING && is(name, "isnan"))
        return compare(lanes, OPERATOR_NOT_EQUAL, x, x);
    if (x.type->kind == TYPE_FLOATING && is(name, "isfinite"))
        return compare(lanes, OPERATOR_LESS, magnitude(lanes, x), infinity(lanes, x.type));
    return (struct value){0};
}

static struct value sine_and_cosine(struct lanes *lanes, const struct value *arguments)
{
    for (int i = 1; i <= 2; i++)
        store(lanes, (struct place){arguments[0].type, arguments[i]},
              call_corrected(lanes, i == 1 ? "sin" : "cos", arguments, 1));
    return (struct value){&type_void};
}

bool call_library(struct lanes *lanes, const struct expr *call, const struct value *arguments, struct value *result)
{
    const struct function *callee = expr_callee(call);
    const char *name = library_math_name(callee);
    if (name && !callee->type->has_prototype)
        return false;
    if (!name)
        *result = other_function(lanes, call, library_name(callee), arguments);
    else if (is(name, "sincos") && has_vector_version(lanes, name))
        *result = sine_and_cosine(lanes, arguments);
    else if (arguments[0].type->kind == TYPE_COMPLEX)
        *result = complex_function(lanes, call, name, arguments[0]);
    else
        *result =
            type_same(call->type, arguments[0].type) ? real_function(lanes, call, name, arguments) : (struct value){0};
    if (result->type)
        spend(lanes, *result, scalar_call_cycles(name),
              name && !cost_is_one_instruction(name) ? 45
              : name && is(name, "sqrt")             ? 16
                                                     : 3);
    return result->type;
}
