/* Values and the vectors that hold them. A strip may be wider than a register, and host compilers handle oversized
 * vector types badly. So a value is a list of parts, each of which fits a register. */
#include "lowering/vector/lanes.h"

void refuse(struct lanes *lanes, const char *why)
{
    lanes->refusal = why;
    longjmp(*lanes->escape, 1);
}

void doubt(struct lanes *lanes, const char *why)
{
    lanes->refusal = why;
}

void emit(struct lanes *lanes, struct stmt *stmt)
{
    if (lanes->plan->options->debug && !stmt->span.end)
        stmt->span = lanes->span;
    LIST_PUSH(lanes->arena, lanes->out->children, stmt);
}

void emit_assignment(struct lanes *lanes, struct expr *target, struct expr *value)
{
    emit(lanes, build_evaluate(lanes->arena, build_assign(lanes->arena, target, value)));
}

static struct expr *declare(struct lanes *lanes, const char *name, const struct type *type, struct expr *value)
{
    struct variable *variable = ARENA_NEW(lanes->arena, struct variable, .name = name ? name : "__acc_v",
                                          .type = type_unqualified(lanes->arena, type), .is_generated = true);
    emit(lanes, build_declare(lanes->arena, variable, value));
    return build_variable(lanes->arena, variable);
}

struct expr *declare_changing(struct lanes *lanes, const char *name, const struct type *type, struct expr *value)
{
    struct expr *variable = declare(lanes, name, type, value);
    map_put_at(lanes->arena, &lanes->changing, variable->variable, variable);
    return variable;
}

struct expr *declare_constant(struct lanes *lanes, const char *name, struct expr *value)
{
    return declare(lanes, name, value->type, value);
}

struct expr *declare_buffer(struct lanes *lanes, const char *name, struct expr *bytes)
{
    struct arena *arena = lanes->arena;
    bool is_fixed = bytes->kind == EXPR_INTEGER;
    struct type *type = (struct type *)type_array_of(arena, &type_char, is_fixed ? (int64_t)bytes->integer : -1);
    type->extent = is_fixed ? NULL : build_binary(arena, OPERATOR_ADD, bytes, build_integer(arena, &type_long, 1));
    struct stmt *out = lanes->out;
    lanes->out = lanes->prologue;
    struct expr *buffer = declare(lanes, name, type, NULL);
    lanes->out = out;
    buffer->variable->alignment = (uint64_t)lanes->hardware->cache_line;
    return build_decay(arena, buffer);
}

void charge(struct lanes *lanes, const struct type *type, double cycles)
{
    lanes->instructions++;
    lanes->tally.vector += cycles * lanes->tally.vector_share;
    if (type_is_vector(type))
        lanes->work[type->target->size == type_double.size] += cycles * lanes->tally.runs * (double)type->length;
}

/* ---- Types ---- */

const struct type *vector_type(struct arena *arena, const struct type *element, int length)
{
    uint64_t size = element->size * (uint64_t)length;
    const char *kind = element->kind == TYPE_FLOATING ? "f" : element->is_signed ? "i" : "u";
    return ARENA_NEW(arena, struct type, .kind = TYPE_OPAQUE, .size = size, .alignment = size, .target = element,
                     .length = length,
                     .spelling = arena_format(arena, "__acc_%s%dx%d", kind, (int)element->size * 8, length));
}

const struct type *vector_type_in_memory(struct arena *arena, const struct type *vector, bool may_alias)
{
    struct type *type = arena_copy(arena, vector, sizeof *vector);
    /* Integers of one size may be of different types, such as long and long long. */
    may_alias |= vector->target->kind != TYPE_FLOATING;
    type->alignment = may_alias ? 1 : vector->target->size;
    type->spelling = arena_format(arena, "%s_%s", vector->spelling, may_alias ? "bytes" : "unaligned");
    return type;
}

const struct type *lane_type(const struct type *type)
{
    if (type->kind == TYPE_FLOATING)
        return type->size == type_float.size ? &type_float : &type_double;
    if (type->size < type_int.size)
        return &type_int;
    bool is_signed = type->is_signed || type->kind == TYPE_POINTER;
    if (type->size == type_int.size)
        return is_signed ? &type_int : &type_unsigned;
    return is_signed ? &type_long : &type_unsigned_long;
}

int part_lanes(const struct lanes *lanes, uint64_t size)
{
    int fitting = lanes->hardware->vector_bytes / (int)size;
    return fitting < lanes->unit ? fitting : lanes->unit;
}

int part_count(const struct lanes *lanes, uint64_t size)
{
    return lanes->count / part_lanes(lanes, size);
}

const struct type *part_type(const struct lanes *lanes, const struct type *type)
{
    return vector_type(lanes->arena, lane_type(type), part_lanes(lanes, lane_type(type)->size));
}

const struct type *address_type(const struct lanes *lanes)
{
    return type_pointer_to(lanes->arena, &type_char);
}

/* ---- Vectors ---- */

struct expr *build_instruction(struct lanes *lanes, enum instruction kind, const struct type *type, expr_list operands)
{
    struct expr *call = build_library_call(lanes->arena, "__acc_instruction", type, operands);
    call->operands.items[0]->function->plan = ARENA_NEW(lanes->arena, struct routine_plan, .instruction = kind);
    return call;
}

struct expr *build_operation(struct lanes *lanes, enum operator_kind op, const struct type *type, struct expr *left,
                             struct expr *right)
{
    struct expr *expr = ARENA_NEW(lanes->arena, struct expr, .kind = right ? EXPR_BINARY : EXPR_UNARY, .op = op,
                                  .type = type_is_vector(type) ? type : &type_int);
    LIST_PUSH(lanes->arena, expr->operands, left);
    if (right)
        LIST_PUSH(lanes->arena, expr->operands, right);
    return build_cast(lanes->arena, type, expr);
}

struct expr *zero_vector(struct lanes *lanes, const struct type *type)
{
    struct expr *zero = build_integer(lanes->arena, &type_int, 0);
    return type_is_vector(type) ? INSTRUCTION(lanes, INSTRUCTION_LIST, type, zero)
                                : build_cast(lanes->arena, type, zero);
}

struct expr *lane_of_vector(struct lanes *lanes, struct expr *vector, int lane)
{
    struct expr *element = ARENA_NEW(lanes->arena, struct expr, .kind = EXPR_INDEX, .type = vector->type->target);
    LIST_PUSH(lanes->arena, element->operands, vector);
    LIST_PUSH(lanes->arena, element->operands, build_integer(lanes->arena, &type_int, lane));
    return element;
}

struct expr *shuffle(struct lanes *lanes, struct expr *first, struct expr *second, int count, const int *picks)
{
    expr_list operands = {0};
    LIST_PUSH(lanes->arena, operands, settle_expr(lanes, first, NULL));
    LIST_PUSH(lanes->arena, operands, second == first ? operands.items[0] : settle_expr(lanes, second, NULL));
    for (int i = 0; i < count; i++)
        LIST_PUSH(lanes->arena, operands, build_integer(lanes->arena, &type_int, picks[i]));
    charge(lanes, &type_int, 1);
    return build_instruction(lanes, INSTRUCTION_SHUFFLE, vector_type(lanes->arena, first->type->target, count),
                             operands);
}

expr_list regroup(struct lanes *lanes, expr_list parts, int length)
{
    int had = (int)nth(parts, 0)->type->length, picks[MOST_LANES];
    if (had == length)
        return parts;
    for (int i = 0; i < MOST_LANES; i++)
        picks[i] = i;
    expr_list result = {0};
    for (size_t i = 0; i < parts.count; i += had < length ? 2 : 1) {
        struct expr *part = settle_expr(lanes, nth(parts, i), NULL);
        LIST_PUSH(lanes->arena, result, shuffle(lanes, part, had < length ? nth(parts, i + 1) : part, length, picks));
        if (had > length)
            LIST_PUSH(lanes->arena, result, shuffle(lanes, part, part, length, picks + length));
    }
    return result;
}

expr_list convert_parts(struct lanes *lanes, expr_list parts, const struct type *element)
{
    const struct type *from = nth(parts, 0)->type;
    int wanted = part_lanes(lanes, lane_type(element)->size),
        length = from->length < wanted ? (int)from->length : wanted;
    const struct type *type = vector_type(lanes->arena, element, length);
    bool keeps_bits = from->target->size == element->size && from->target->kind == element->kind;
    /* Few processors convert between 64-bit integers and floating numbers in one instruction. */
    bool is_slow = from->target->kind != element->kind && !lanes->hardware->has_mask_registers &&
                   (element->kind == TYPE_FLOATING ? from->target : element)->size == type_long.size;
    expr_list result = {0};
    FOR_EACH_OF (part, regroup(lanes, parts, length)) {
        if (!keeps_bits)
            charge(lanes, &type_int, is_slow ? 2.0 * length : 1);
        LIST_PUSH(lanes->arena, result,
                  keeps_bits ? build_cast(lanes->arena, type, part)
                             : INSTRUCTION(lanes, INSTRUCTION_CONVERT, type, part));
    }
    return regroup(lanes, result, wanted);
}

/* ---- Values ---- */

struct value uniform(const struct type *type, struct expr *scalar)
{
    return (struct value){type, SHAPE_UNIFORM, .scalar = scalar};
}

struct value integer(struct lanes *lanes, const struct type *type, int64_t number)
{
    return uniform(type, build_integer(lanes->arena, type, number));
}

struct value zero_of(struct lanes *lanes, const struct type *type)
{
    if (type->kind == TYPE_POINTER)
        return uniform(type, build_integer(lanes->arena, address_type(lanes), 0));
    if (type_is_scalar(type) && type->kind != TYPE_COMPLEX)
        return integer(lanes, type, 0);
    LIST(struct value) leaves = {0};
    FOR_EACH_OF (leaf, leaves_of(lanes, type))
        LIST_PUSH(lanes->arena, leaves, zero_of(lanes, leaf.type));
    return (struct value){type, SHAPE_AGGREGATE, .leaves = leaves.items};
}

struct value varying(const struct type *type, expr_list parts)
{
    return (struct value){type, SHAPE_VARYING, .parts = parts};
}

struct value linear(struct lanes *lanes, const struct type *type, struct expr *first, struct expr *stride, bool wraps)
{
    if (stride->kind == EXPR_INTEGER && !stride->integer)
        return uniform(type, type->kind == TYPE_POINTER ? first : build_cast(lanes->arena, type, first));
    return (struct value){type, SHAPE_LINEAR, .scalar = first, .stride = stride, .wraps = wraps};
}

bool is_constant(struct value value, int64_t *number)
{
    if (value.shape != SHAPE_UNIFORM || !value.scalar || value.scalar->kind != EXPR_INTEGER)
        return false;
    *number = (int64_t)value.scalar->integer;
    return true;
}

int64_t likely_stride(struct value value)
{
    if (value.shape == SHAPE_LINEAR)
        return value.stride->kind == EXPR_INTEGER ? (int64_t)value.stride->integer : 0;
    return value.usual_stride;
}

static bool is_settled(const struct lanes *lanes, const struct expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return !map_find_at(lanes->changing, expr->variable);
    if (expr->kind == EXPR_CONVERT || expr->kind == EXPR_DECAY || expr->kind == EXPR_ADDRESS)
        return !type_is_vector(expr->type) && is_settled(lanes, expr->operands.items[0]);
    return expr->kind == EXPR_INTEGER || expr->kind == EXPR_FLOATING;
}

struct expr *settle_expr(struct lanes *lanes, struct expr *expr, const char *name)
{
    return !expr || is_settled(lanes, expr) ? expr : declare(lanes, name, expr->type, expr);
}

struct value settle(struct lanes *lanes, struct value value, const char *name)
{
    expr_list parts = {0};
    FOR_EACH (part, value.parts)
        LIST_PUSH(lanes->arena, parts,
                  part_at && part == nth(value.parts, part_at - 1) ? nth(parts, part_at - 1)
                                                                   : settle_expr(lanes, part, name));
    value.parts = parts;
    value.scalar = settle_expr(lanes, value.scalar, name);
    value.stride = settle_expr(lanes, value.stride, "__acc_stride");
    value.is_linear = settle_expr(lanes, value.is_linear, "__acc_is_linear");
    if (value.index) {
        struct value index = settle(lanes, *value.index, NULL);
        value.index = arena_copy(lanes->arena, &index, sizeof index);
    }
    if (value.shape == SHAPE_AGGREGATE) {
        LIST(struct value) leaves = {0};
        for (size_t i = 0, count = leaves_of(lanes, value.type).count; i < count; i++)
            LIST_PUSH(lanes->arena, leaves, settle(lanes, value.leaves[i], name));
        value.leaves = leaves.items;
    }
    return value;
}

/* Broadcasts by subtracting a zero vector, which keeps the sign of a -0. Adding one would not. */
static expr_list broadcast(struct lanes *lanes, const struct type *element, struct expr *scalar)
{
    const struct type *type = part_type(lanes, element);
    struct expr *part = build_operation(lanes, OPERATOR_SUBTRACT, type, build_cast(lanes->arena, element, scalar),
                                        zero_vector(lanes, type));
    if (part_count(lanes, element->size) > 1)
        part = settle_expr(lanes, part, NULL);
    expr_list parts = {0};
    for (int i = 0; i < part_count(lanes, element->size); i++)
        LIST_PUSH(lanes->arena, parts, part);
    return parts;
}

/* The vectors are computed unsigned, since an inactive lane may overflow. */
static expr_list linear_parts(struct lanes *lanes, struct value value)
{
    struct arena *arena = lanes->arena;
    const struct type *element = value.type->size > type_int.size ? &type_unsigned_long : &type_unsigned;
    const struct type *type = part_type(lanes, element);
    value = settle(lanes, value, NULL);
    expr_list parts = {0};
    for (int first = 0; first < lanes->count; first += (int)type->length) {
        expr_list numbers = {0};
        for (int i = 0; i < type->length; i++)
            LIST_PUSH(arena, numbers, build_integer(arena, &type_int, first + i));
        struct expr *part = build_instruction(lanes, INSTRUCTION_LIST, type, numbers);
        if (likely_stride(value) != 1)
            part = build_operation(lanes, OPERATOR_MULTIPLY, type, part, build_cast(arena, element, value.stride));
        part = build_operation(lanes, OPERATOR_ADD, type, part, build_cast(arena, element, value.scalar));
        charge(lanes, type, 1);
        LIST_PUSH(arena, parts, build_cast(arena, part_type(lanes, value.type), part));
    }
    return parts;
}

static expr_list address_parts(struct lanes *lanes, struct value pointer)
{
    struct value bytes = operate(lanes, OPERATOR_MULTIPLY, convert(lanes, &type_unsigned_long, *pointer.index),
                                 integer(lanes, &type_unsigned_long, pointer.scale));
    if (pointer.scalar)
        bytes = operate(lanes, OPERATOR_ADD, bytes,
                        uniform(&type_unsigned_long, build_cast(lanes->arena, &type_unsigned_long, pointer.scalar)));
    return parts_of(lanes, convert(lanes, &type_long, bytes));
}

expr_list parts_of(struct lanes *lanes, struct value value)
{
    if (value.object)
        refuse(lanes, "it keeps or compares the address of one of its own variables");
    switch (value.shape) {
    case SHAPE_UNIFORM:
        return broadcast(lanes, lane_type(value.type), value.scalar);
    case SHAPE_LINEAR:
        return linear_parts(lanes, value);
    case SHAPE_MASK:
        return choose(lanes, value, integer(lanes, value.type, 1),
                      varying(value.type,
                              broadcast(lanes, lane_type(value.type), build_integer(lanes->arena, &type_int, 0))))
            .parts;
    default:
        return value.index ? address_parts(lanes, value) : value.parts;
    }
}

struct value from_parts(struct lanes *lanes, const struct type *type, expr_list parts)
{
    if (type->kind != TYPE_POINTER)
        return varying(type, parts);
    struct value index = varying(&type_long, parts);
    return (struct value){type, SHAPE_VARYING, .index = arena_copy(lanes->arena, &index, sizeof index), .scale = 1};
}
