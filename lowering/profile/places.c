/* Reads subscripts and pointers. Whatever is fixed for the whole kernel, and is not a sum or a product, is a symbol. */
#include "lowering/profile/places.h"

#include "frontend/tree/walk.h"

/* A remainder below this picks a colour or a component, and sweeps nothing. */
enum { LEAST_PERIOD = 9 };

struct reader {
    struct places *places;
    struct algebra *algebra;
    nest loops;
    struct place place;
    bool has_quotient, has_remainder;
    bool moves; /* for `varies` */
};

static struct symbol *new_symbol(struct places *places)
{
    return symbol_create(&places->algebra, SYMBOL_UNKNOWN, &type_long, (struct traits){0});
}

static struct symbol *symbol_for(struct places *places, const struct expr *value)
{
    algebra_spend(&places->algebra, places->names.count / 4);
    FOR_EACH (name, places->names)
        if (expr_same(name.value, value))
            return name.symbol;
    LIST_PUSH(places->algebra.arena, places->names, (struct named_value){value, new_symbol(places)});
    return places->names.items[places->names.count - 1].symbol;
}

static bool is_turn(const struct reader *reader, const struct variable *variable)
{
    FOR_EACH (loop, reader->loops)
        if (loop.turn == variable)
            return true;
    return false;
}

static bool find_movement(struct expr *expr, void *context)
{
    struct reader *reader = context;
    if (expr->kind == EXPR_VARIABLE)
        reader->moves |= is_turn(reader, expr->variable) || LIST_HAS(*reader->places->changing, expr->variable);
    return !reader->moves;
}

static bool varies(struct reader *reader, const struct expr *expr)
{
    reader->moves = false;
    walk_expr((struct expr *)expr, &(struct visitor){.expr = find_movement, .context = reader});
    return reader->moves;
}

/* ---- Integers ---- */

static struct poly read_integer(struct reader *reader, const struct expr *expr);

static struct poly left_out(struct reader *reader)
{
    reader->place.is_partial = true;
    return (struct poly){0};
}

static bool is_period(const struct places *places, struct poly modulus)
{
    FOR_EACH (period, places->periods)
        if (poly_equal(period, modulus))
            return true;
    return false;
}

/* In `(i + n - 1) % n`, the multiples of `n` go. */
static struct poly read_remainder(struct reader *reader, struct poly dividend, struct poly modulus)
{
    int64_t size = 0;
    bool is_constant = poly_is_constant(modulus, &size);
    if (!modulus.count || (is_constant && size < LEAST_PERIOD))
        return (struct poly){0};
    if (!is_period(reader->places, modulus)) {
        reader->has_remainder = true;
        return dividend;
    }
    if (is_constant) {
        int64_t excess = poly_constant_term(dividend) / (size - size / 2);
        return poly_offset(reader->algebra, dividend, -(excess - excess / 2) * size);
    }
    struct poly remainder;
    poly_divide(reader->algebra, dividend, modulus, &remainder);
    return remainder;
}

static struct poly read_binary(struct reader *reader, const struct expr *expr)
{
    struct algebra *algebra = reader->algebra;
    const struct expr *right = expr->operands.items[1];
    struct poly a = read_integer(reader, expr->operands.items[0]), b = read_integer(reader, right);
    int64_t shift = 0;
    switch (expr->op) {
    case OPERATOR_ADD:
        return poly_add(algebra, a, b);
    case OPERATOR_SUBTRACT:
        return poly_subtract(algebra, a, b);
    case OPERATOR_MULTIPLY:
        return poly_degree(a) + poly_degree(b) < MAX_DEGREE ? poly_multiply(algebra, a, b) : left_out(reader);
    case OPERATOR_SHIFT_LEFT:
        return expr_constant(right, &shift) && shift >= 0 && shift < 32 ? poly_scale(algebra, a, (int64_t)1 << shift)
                                                                        : left_out(reader);
    case OPERATOR_REMAINDER:
        return read_remainder(reader, a, b);
    case OPERATOR_BIT_AND:
        return read_remainder(reader, a, poly_offset(algebra, b, 1));
    case OPERATOR_DIVIDE:
    case OPERATOR_SHIFT_RIGHT:
        reader->has_quotient = true;
        return (struct poly){0};
    default:
        return operator_is_comparison(expr->op) ? (struct poly){0} : left_out(reader);
    }
}

/* Of two arms that both move, the one that is not thrown across the array is the shorter. */
static const struct expr *usual_arm(struct reader *reader, const struct expr *choice)
{
    const struct expr *yes = choice->operands.items[1], *no = choice->operands.items[2];
    if (varies(reader, yes) != varies(reader, no))
        return varies(reader, yes) ? yes : no;
    return yes->span.end - yes->span.begin < no->span.end - no->span.begin ? yes : no;
}

static struct poly read_integer(struct reader *reader, const struct expr *expr)
{
    int64_t value = 0;
    if (!algebra_spend(reader->algebra, 1) || !type_is_integer(expr->type))
        return left_out(reader);
    if (expr_constant(expr, &value))
        return poly_constant(reader->algebra, value);
    if (expr->kind == EXPR_CONVERT && type_is_integer(expr->operands.items[0]->type))
        return read_integer(reader, expr->operands.items[0]);
    if (expr->kind == EXPR_UNARY && expr->op == OPERATOR_NEGATE)
        return poly_scale(reader->algebra, read_integer(reader, expr->operands.items[0]), -1);
    bool is_polynomial = expr->op == OPERATOR_ADD || expr->op == OPERATOR_SUBTRACT || expr->op == OPERATOR_MULTIPLY;
    if (expr->kind == EXPR_BINARY && (is_polynomial || varies(reader, expr)))
        return read_binary(reader, expr);
    if (!varies(reader, expr) || (expr->kind == EXPR_VARIABLE && is_turn(reader, expr->variable)))
        return poly_of_symbol(reader->algebra, symbol_for(reader->places, expr));
    return expr->kind == EXPR_CONDITIONAL ? read_integer(reader, usual_arm(reader, expr)) : left_out(reader);
}

/* ---- Addresses ---- */

static void read_lvalue(struct reader *reader, const struct expr *lvalue);

static void extend_path(struct reader *reader, uint64_t step)
{
    reader->place.path = (reader->place.path + step + 1) * 0x100000001b3;
}

static struct poly times(struct reader *reader, struct poly a, struct poly b)
{
    return poly_degree(a) + poly_degree(b) <= MAX_DEGREE ? poly_multiply(reader->algebra, a, b) : left_out(reader);
}

static void advance(struct reader *reader, const struct type *element, const struct expr *count, int sign)
{
    struct algebra *algebra = reader->algebra;
    struct poly size = type_is_variable_array(element) ? read_integer(reader, build_size_of(algebra->arena, element))
                                                       : poly_constant(algebra, (int64_t)element->size);
    struct poly bytes = times(reader, read_integer(reader, count), size);
    reader->place.offset = poly_add(algebra, reader->place.offset, poly_scale(algebra, bytes, sign));
}

static void read_pointer(struct reader *reader, const struct expr *pointer)
{
    struct expr *const *operands = pointer->operands.items;
    if (pointer->kind == EXPR_DECAY || pointer->kind == EXPR_ADDRESS) {
        read_lvalue(reader, operands[0]);
    } else if (pointer->kind == EXPR_CONVERT && operands[0]->type->kind == TYPE_POINTER) {
        read_pointer(reader, operands[0]);
    } else if (pointer->kind == EXPR_BINARY && (pointer->op == OPERATOR_ADD || pointer->op == OPERATOR_SUBTRACT)) {
        read_pointer(reader, operands[0]);
        advance(reader, pointer->type->target, operands[1], pointer->op == OPERATOR_ADD ? 1 : -1);
    } else if (pointer->kind == EXPR_CONDITIONAL) {
        read_pointer(reader, usual_arm(reader, pointer));
    } else {
        read_lvalue(reader, pointer);
        reader->place.is_partial |= !reader->place.root;
        reader->place.offset =
            times(reader, reader->place.offset, poly_of_symbol(reader->algebra, reader->places->row));
        extend_path(reader, UINT32_MAX);
    }
}

static void read_lvalue(struct reader *reader, const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_VARIABLE) {
        reader->place.root = LIST_HAS(*reader->places->changing, lvalue->variable) ? NULL : lvalue->variable;
    } else if (lvalue->kind == EXPR_MEMBER) {
        read_lvalue(reader, lvalue->operands.items[0]);
        extend_path(reader, lvalue->member->bit_offset);
    } else if (lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREFERENCE) {
        read_pointer(reader, lvalue->operands.items[0]);
        if (lvalue->kind == EXPR_INDEX)
            advance(reader, lvalue->type, lvalue->operands.items[1], 1);
    }
}

/* A quotient and a remainder together are a flattened loop's indices, which reach an element in each turn. A quotient
 * alone reaches fewer, and is left out; so is all of an offset with a remainder alone. */
struct place places_locate(struct places *places, nest loops, const struct expr *lvalue)
{
    struct reader reader = {.places = places, .algebra = &places->algebra, .loops = loops};
    if (!places->row)
        places->row = new_symbol(places);
    read_lvalue(&reader, lvalue);
    reader.place.is_unflattened = reader.has_quotient && reader.has_remainder;
    reader.place.is_partial |= reader.has_quotient != reader.has_remainder;
    if (reader.has_remainder && !reader.has_quotient)
        reader.place.offset = (struct poly){0};
    return reader.place;
}

void places_add_period(struct places *places, const struct expr *limit)
{
    struct reader reader = {.places = places, .algebra = &places->algebra};
    struct poly period = read_integer(&reader, limit);
    if (!reader.place.is_partial && !is_period(places, period))
        LIST_PUSH(places->algebra.arena, places->periods, period);
}

struct poly places_stride(struct places *places, struct place place, struct counted loop)
{
    struct symbol *turn = symbol_for(places, build_variable(places->algebra.arena, loop.turn));
    return poly_coefficient(&places->algebra, place.offset, turn);
}
