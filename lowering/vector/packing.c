/* Caches the gathers that an outer loop would repeat, as when each point's coordinates are compared with every
 * centre's. The first pass through the inner loop saves the gathered vectors, and later passes load them. Each vector
 * is saved with its first lane's address, which is checked, so a wrong guess that the address repeats is only slow. */
#include "lowering/vector/lanes.h"

enum { PACKED_BYTES = 32 << 10, MOST_PACKINGS = 8, FEWEST_REPEATS = 3 };

/* The same lanes must be active each time, and the memory must not change. */
static bool is_repeated(const struct lanes *lanes, struct place place)
{
    const struct real_loop *inner = lanes->loop, *outer = inner ? inner->outer : NULL;
    return outer && lanes->packings < MOST_PACKINGS && is_gathered(lanes, place) &&
           lanes_keep_distances(lanes, place.form, outer) && place.type->size >= type_int.size &&
           !outer->is_divergent && outer->level == lanes->level && outer->trips >= FEWEST_REPEATS &&
           !(place.address.history.loops >> outer->depth & 1) && !changes_memory(lanes, outer->effects);
}

static struct expr *declare_before(struct lanes *lanes, const struct real_loop *loop, const char *name,
                                   const struct type *type)
{
    struct stmt *out = lanes->out;
    lanes->out = loop->before;
    struct expr *variable =
        declare_changing(lanes, name, type, type_is_scalar(type) ? build_integer(lanes->arena, type, 0) : NULL);
    lanes->out = out;
    return variable;
}

static struct expr *both(struct lanes *lanes, struct expr *left, enum operator_kind op, struct expr *a, struct expr *b)
{
    return build_binary(lanes->arena, OPERATOR_AND, left, build_binary(lanes->arena, op, a, b));
}

static struct expr *first_address(struct lanes *lanes, struct value address)
{
    if (address.shape == SHAPE_LINEAR)
        return address.scalar;
    struct expr *number = lane_of_vector(lanes, nth(parts_of(lanes, address), 0), 0);
    return settle_expr(lanes, build_cast(lanes->arena, address_type(lanes), number), "__acc_first");
}

struct value load_packed(struct lanes *lanes, struct place place)
{
    if (!is_repeated(lanes, place))
        return load_memory(lanes, place);
    struct arena *arena = lanes->arena;
    struct real_loop *inner = lanes->loop, *outer = inner->outer;
    const struct type *type = part_type(lanes, place.type);
    int parts = part_count(lanes, type->target->size), room = PACKED_BYTES / (parts * (int)type->size);
    lanes->packings++;
    if (!inner->passes)
        inner->passes = declare_before(lanes, inner, "__acc_passes", &type_long);
    struct expr *pass = inner->passes, *count = declare_before(lanes, outer, "__acc_packed_count", &type_long);
    struct expr *address = build_index(
        arena, declare_before(lanes, outer, "__acc_packed_from", type_array_of(arena, address_type(lanes), room)),
        pass);
    struct expr *kept = build_index(
        arena,
        declare_before(lanes, outer, "__acc_packed", type_array_of(arena, type_array_of(arena, type, parts), room)),
        pass);
    place.address = settle(lanes, place.address, NULL);
    expr_list result = {0};
    for (int i = 0; i < parts; i++)
        LIST_PUSH(arena, result, declare_changing(lanes, NULL, type, NULL));

    struct expr *first = first_address(lanes, place.address);
    struct value is_kept = uniform(
        &type_int, both(lanes, build_binary(arena, OPERATOR_LESS, pass, count), OPERATOR_EQUAL, address, first));
    struct branch hit = enter_branch(lanes, is_kept, 1);
    FOR_EACH (part, result) {
        charge(lanes, type, 0.5);
        emit_assignment(lanes, part, build_index(arena, kept, build_integer(arena, &type_int, (int64_t)part_at)));
    }
    spend(lanes, is_kept, 0.8, 0);
    leave_branch(lanes, &hit, NULL);

    struct branch miss = enter_otherwise(lanes, &hit, is_kept, 1 / outer->trips);
    FOR_EACH_OF (part, parts_of(lanes, load_memory(lanes, place)))
        emit_assignment(lanes, nth(result, part_at), part);
    struct expr *fits = build_binary(arena, OPERATOR_EQUAL, pass, count);
    struct branch keep = enter_branch(
        lanes, uniform(&type_int, both(lanes, fits, OPERATOR_LESS, pass, build_integer(arena, &type_long, room))), 1);
    FOR_EACH (part, result)
        emit_assignment(lanes, build_index(arena, kept, build_integer(arena, &type_int, (int64_t)part_at)), part);
    emit_assignment(lanes, address, first);
    emit_assignment(lanes, count, build_binary(arena, OPERATOR_ADD, count, build_integer(arena, &type_long, 1)));
    leave_branch(lanes, &keep, NULL);
    leave_branch(lanes, &miss, NULL);
    return settle(lanes, from_parts(lanes, place.type, result), NULL);
}
