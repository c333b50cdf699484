/* The instructions of vector code. Vector code is an ordinary tree: its types are GNU C's vectors, and its arithmetic
 * uses C's operators. What C cannot express is a call of one of these instructions, which the target prints for its
 * processor. The comment on each instruction lists its operands. */
#ifndef LOWERING_VECTOR_INSTRUCTIONS_H
#define LOWERING_VECTOR_INSTRUCTIONS_H

#include "lowering/plan.h"

/* A mask is an integer with a bit for each lane if the hardware `has_mask_registers`. Otherwise it is a vector of 0 and
 * -1, whose lanes are as wide as those of the data. An address is a `char *`. */
enum instruction {
    INSTRUCTION_NONE,
    INSTRUCTION_LIST,    /* a scalar for each lane */
    INSTRUCTION_SHUFFLE, /* two vector variables, and for each result lane the number of one of their lanes */
    INSTRUCTION_CONVERT, /* a vector, to another type of lane */
    INSTRUCTION_COMPARE, /* two vectors, by the call's `op`; it gives a mask */
    INSTRUCTION_BITS,    /* a vector mask in a variable; it gives an int with a bit for each lane */
    INSTRUCTION_STREAM,  /* an aligned address, and a vector to store there past the cache */
    /* With `has_square_roots`: */
    INSTRUCTION_SQRT,
    INSTRUCTION_LIBM, /* the vector version of the function of that name */
    /* With `has_masked_memory`. Lanes that are masked off touch no memory, and load 0. */
    INSTRUCTION_SELECT, /* a mask, a vector for its true lanes, and a vector for the others */
    INSTRUCTION_LOAD,   /* an address and a mask */
    INSTRUCTION_STORE,  /* an address, a mask and a vector */
    INSTRUCTION_GATHER, /* an address, a mask, a vector of signed indices, and their scale: 1, 2, 4 or 8 */
    INSTRUCTION_ROUND,  /* a vector, and an enum rounding */
    /* With `has_fma`: */
    INSTRUCTION_FMA,
    /* With `has_mask_registers`: */
    INSTRUCTION_SCATTER /* the operands of a gather, and a vector */
};

enum rounding { ROUND_TO_EVEN, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO };

static inline enum instruction instruction_of(const struct expr *expr)
{
    const struct function *callee = expr->kind == EXPR_CALL && expr->operands.items[0]->kind == EXPR_FUNCTION
                                        ? expr->operands.items[0]->function
                                        : NULL;
    return callee && callee->plan ? (enum instruction)callee->plan->instruction : INSTRUCTION_NONE;
}

/* A vector type is opaque, with a `target` and a `length`. If its alignment is less than its size, it is a type for
 * loads and stores. With an alignment of 1, those may alias objects of any type. */
static inline bool type_is_vector(const struct type *type)
{
    return type->kind == TYPE_OPAQUE && type->target;
}

const struct type *vector_type(struct arena *arena, const struct type *element, int length);
const struct type *vector_type_in_memory(struct arena *arena, const struct type *vector, bool may_alias);

#endif
