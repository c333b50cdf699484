/* Vectorises memset, memcpy and memmove, by turning them into assignments of the numbers that their pointers point
 * to. */
#include "lowering/analysis/library.h"
#include "lowering/vector/lanes.h"

static const char refusal[] = "it sets or copies bytes that are not a fixed number of whole elements";

/* The memory as an array of the type that the argument pointed to before it became a `void *`. */
static struct place bytes_at(struct lanes *lanes, const struct expr *argument, struct value address, struct value size)
{
    while (argument->kind == EXPR_CONVERT && argument->operands.items[0]->type->kind == TYPE_POINTER)
        argument = argument->operands.items[0];
    const struct type *element =
        argument->type->kind == TYPE_POINTER ? type_innermost(argument->type->target) : &type_void;
    int64_t bytes = 0;
    if (!is_constant(size, &bytes) || bytes <= 0 || element->kind == TYPE_VOID || !element->size ||
        (uint64_t)bytes % element->size)
        refuse(lanes, refusal);
    lanes->plan->has_untyped_copies |= !lanes->is_trial && !address.object;
    uint64_t covered = 0;
    FOR_EACH_OF (leaf, leaves_of(lanes, element))
        covered += leaf.type->kind == TYPE_BOOL ? 0 : leaf.type->size;
    if (covered != element->size)
        refuse(lanes, refusal);
    return (struct place){type_array_of(lanes->arena, element, bytes / (int64_t)element->size), address,
                          lvalue_root(argument)};
}

static void copy_bytes(struct lanes *lanes, const struct expr *call, const struct value *arguments)
{
    struct place to = bytes_at(lanes, call->operands.items[1], arguments[0], arguments[2]);
    struct place from = bytes_at(lanes, call->operands.items[2], arguments[1], arguments[2]);
    struct value value = settle(lanes, load(lanes, from), NULL);
    leaf_list given = leaves_of(lanes, from.type);
    LIST(struct value) leaves = {0};
    FOR_EACH_OF (leaf, leaves_of(lanes, to.type)) {
        if (leaf_at >= given.count || given.items[leaf_at].type->size != leaf.type->size)
            refuse(lanes, refusal);
        LIST_PUSH(lanes->arena, leaves, reinterpret(lanes, leaf.type, value.leaves[leaf_at]));
    }
    store(lanes, to, (struct value){to.type, SHAPE_AGGREGATE, .leaves = leaves.items});
}

static void clear_bytes(struct lanes *lanes, const struct expr *call, const struct value *arguments)
{
    int64_t filler = 0;
    if (!is_constant(arguments[1], &filler) || filler)
        refuse(lanes, "it fills memory with a byte other than 0");
    if (clear_start_of_array(lanes, arguments[0], arguments[2]))
        return;
    struct place place = bytes_at(lanes, call->operands.items[1], arguments[0], arguments[2]);
    store(lanes, place, zero_of(lanes, place.type));
}

bool is_copy(const struct expr *call)
{
    const char *name = library_name(expr_callee(call));
    return call->operands.count == 4 &&
           (!strcmp(name, "memset") || !strcmp(name, "memcpy") || !strcmp(name, "memmove"));
}

void run_copy(struct lanes *lanes, const struct expr *call, const struct value *arguments)
{
    (strcmp(library_name(expr_callee(call)), "memset") != 0 ? copy_bytes : clear_bytes)(lanes, call, arguments);
}
