/* Operations with no vector form are done in a scalar loop over the active lanes. Their operands and results pass
 * through arrays. */
#include "lowering/directives/atomic.h"
#include "lowering/vector/lanes.h"

struct lane_loop begin_lane_loop(struct lanes *lanes)
{
    return (struct lane_loop){build_variable(lanes->arena, build_temporary(lanes->arena, "lane", &type_int))};
}

static struct expr *vector_in(struct lanes *lanes, struct expr *array, const struct type *type, int part)
{
    struct arena *arena = lanes->arena;
    struct expr *start = build_binary(arena, OPERATOR_ADD, array, build_integer(arena, &type_int, part * type->length));
    return build_dereference(
        arena, build_cast(arena, type_pointer_to(arena, vector_type_in_memory(arena, type, true)), start));
}

static struct expr *declare_array(struct lanes *lanes, const struct type *type, struct expr *value)
{
    return declare_changing(lanes, "__acc_lanes", type_array_of(lanes->arena, lane_type(type), lanes->count), value);
}

struct expr *in_lane(struct lanes *lanes, const struct lane_loop *loop, struct value value)
{
    struct arena *arena = lanes->arena;
    if (value.type->kind == TYPE_COMPLEX) {
        struct expr *real = in_lane(lanes, loop, value.leaves[0]), *imaginary = in_lane(lanes, loop, value.leaves[1]);
        return build_library_call(arena, "__builtin_complex", value.type, EXPRESSIONS(real, imaginary));
    }
    if (value.shape == SHAPE_AGGREGATE)
        refuse(lanes, "it passes a struct to a function that cannot be inlined");
    if (value.shape == SHAPE_UNIFORM && !value.object)
        return value.scalar;
    if (value.shape == SHAPE_LINEAR && value.type->kind == TYPE_POINTER)
        return build_binary(arena, OPERATOR_ADD, value.scalar,
                            build_binary(arena, OPERATOR_MULTIPLY, loop->lane, value.stride));
    expr_list parts = parts_of(lanes, value);
    struct expr *array = declare_array(lanes, value.type, NULL);
    FOR_EACH (part, parts) {
        charge(lanes, &type_int, 1);
        emit_assignment(lanes, vector_in(lanes, array, part->type, (int)part_at), part);
    }
    return build_cast(arena, value.type->kind == TYPE_POINTER ? address_type(lanes) : value.type,
                      build_index(arena, array, loop->lane));
}

/* Under a mask, the loop steps from one set bit to the next. That has one hard-to-predict branch, instead of one for
 * each lane. */
void end_lane_loop(struct lanes *lanes, const struct lane_loop *loop, struct stmt *body, double cycles)
{
    struct arena *arena = lanes->arena;
    struct stmt *result =
        build_counted_loop(arena, loop->lane->variable, build_integer(arena, &type_int, lanes->count));
    if (lanes->mask) {
        struct expr *bits = declare_changing(lanes, "__acc_left", &type_unsigned_long, lane_bits(lanes, *lanes->mask));
        struct expr *fewer = build_binary(arena, OPERATOR_SUBTRACT, bits, build_integer(arena, &type_int, 1));
        *result = (struct stmt){STMT_FOR, .value = bits, .body = build_block(arena),
                                .step = build_assign(arena, bits, build_binary(arena, OPERATOR_BIT_AND, bits, fewer))};
        stmt_append(arena, result->body,
                    build_declare(arena, loop->lane->variable,
                                  build_library_call(arena, "__builtin_ctzl", &type_int, EXPRESSIONS(bits))));
    }
    stmt_append(arena, result->body, body);
    emit(lanes, result);
    lanes->instructions += 4;
    lanes->tally.vector += (10 + (cycles + 1) * lanes->count * lanes->tally.scalar_share) * lanes->tally.vector_share;
}

static struct value read_back(struct lanes *lanes, struct expr *array, const struct type *type)
{
    const struct type *vector = part_type(lanes, type);
    expr_list parts = {0};
    for (int i = 0; i < part_count(lanes, vector->target->size); i++)
        LIST_PUSH(lanes->arena, parts, build_cast(lanes->arena, vector, vector_in(lanes, array, vector, i)));
    return settle(lanes, from_parts(lanes, type, parts), NULL);
}

static struct stmt *save(struct lanes *lanes, const struct lane_loop *loop, struct expr *array, struct expr *value)
{
    struct arena *arena = lanes->arena;
    return build_evaluate(arena, build_assign(arena, build_index(arena, array, loop->lane),
                                              build_cast(arena, array->type->target, value)));
}

struct value collect_lanes(struct lanes *lanes, const struct lane_loop *loop, const struct type *type,
                           struct expr *each, double cycles)
{
    struct arena *arena = lanes->arena;
    if (type->kind == TYPE_VOID) {
        end_lane_loop(lanes, loop, build_evaluate(arena, each), cycles);
        return (struct value){type};
    }
    if (!type_is_scalar(type))
        refuse(lanes, "a function that cannot be inlined returns a struct");
    struct expr *zeros = ARENA_NEW(arena, struct expr, .kind = EXPR_INITIALIZER, .type = type);
    if (type->kind != TYPE_COMPLEX) {
        struct expr *array = declare_array(lanes, type, zeros);
        end_lane_loop(lanes, loop, save(lanes, loop, array, each), cycles);
        return read_back(lanes, array, type);
    }
    struct expr *real = declare_array(lanes, type->target, zeros),
                *imaginary = declare_array(lanes, type->target, zeros);
    struct expr *both = build_variable(arena, build_temporary(arena, "both", type_unqualified(arena, type)));
    struct stmt *body = build_declare(arena, both->variable, each);
    stmt_append(arena, body, save(lanes, loop, real, build_unary(arena, OPERATOR_REAL, both)));
    stmt_append(arena, body, save(lanes, loop, imaginary, build_unary(arena, OPERATOR_IMAGINARY, both)));
    end_lane_loop(lanes, loop, body, cycles);
    struct value first = read_back(lanes, real, type->target);
    return complex_of(lanes, type, first, read_back(lanes, imaginary, type->target));
}

void run_atomic(struct lanes *lanes, const struct stmt *atomic)
{
    struct arena *arena = lanes->arena;
    struct atomic_form form = atomic_form_of(arena, atomic);
    if (atomic->value || form.result || form.comparison || !form.operand || form.location->type->kind == TYPE_POINTER ||
        form.location->type->kind == TYPE_COMPLEX)
        refuse(lanes, "an atomic construct reads or compares");
    struct lane_loop loop = begin_lane_loop(lanes);
    struct expr *operand = in_lane(lanes, &loop, settle(lanes, evaluate(lanes, form.operand), NULL));
    struct place place = locate(lanes, form.location);
    if (place.address.object)
        refuse(lanes, "an atomic construct changes one of its own variables");
    struct expr *location = scalar_at(lanes, in_lane(lanes, &loop, settle(lanes, place.address, NULL)), place.type);
    struct expr *updated = atomic_new_value(arena, &form, location, build_cast(arena, form.operand->type, operand));
    struct stmt *each = ARENA_NEW(arena, struct stmt, .kind = STMT_ATOMIC, .atomic = atomic->atomic,
                                  .body = build_evaluate(arena, build_assign(arena, location, updated)));
    double cycles = atomic->atomic->is_private ? 2 : 20;
    LIST_ADD(arena, lanes->raised, place.root);
    forget_memory(lanes);
    lanes->tally.scalar += cycles * lanes->tally.scalar_share;
    end_lane_loop(lanes, &loop, each, cycles);
}
