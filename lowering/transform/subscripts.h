/* Subscripts as polynomials, which show how far apart two accesses are, and how far a loop's step moves one. */
#ifndef LOWERING_TRANSFORM_SUBSCRIPTS_H
#define LOWERING_TRANSFORM_SUBSCRIPTS_H

#include "lowering/analysis/effects.h"
#include "lowering/oracle/algebra/symbol.h"

/* A symbol's `value` is a variable, or whatever is no sum or product. */
struct subscript_reader {
    struct algebra algebra;
    symbol_list symbols;
};

/* A loop's body, with what is asked of it for each access. */
struct known_body {
    struct effects effects;
    stmt_list declarations, straight;
    expr_list stores;
    variable_list indices; /* that its loops declare, and change only in their steps */
};

struct known_body body_get_to_know(struct arena *arena, const struct stmt *body);
/* Whether each pass through the body that does not jump evaluates the access. */
bool body_always_makes(const struct known_body *body, const struct expr *access);

/* A clone of the access in which the constant integers and pointers that `body` declares are replaced by their values,
 * and pointer arithmetic by subscripts. Null if it depends on a variable of `body` that is neither such a constant nor
 * the index of a loop, or on a call, whose loads cannot be seen. */
struct expr *access_spelled_out(struct arena *arena, const struct known_body *body, const struct expr *access);
/* Its subscripts, which are its own nodes, from the last to the first. */
expr_list access_subscripts(struct arena *arena, const struct expr *access);
/* A clone with every subscript 0, which is the same for all accesses to one member of one array. */
struct expr *access_pattern(struct arena *arena, const struct expr *access);

struct symbol *subscript_symbol(struct subscript_reader *reader, const struct expr *value);
/* Equal to the subscript, modulo the size of its type. */
struct poly subscript_read(struct subscript_reader *reader, const struct expr *subscript);
struct expr *subscript_write(struct arena *arena, struct poly poly, const struct type *type);
/* The polynomial's factor of the variable. */
struct poly subscript_stride(struct subscript_reader *reader, struct poly poly, struct variable *variable);
/* Takes from the distance the whole strides that cover most of it. Returns false unless they are a small constant. */
bool subscript_take_steps(struct subscript_reader *reader, struct poly *distance, struct poly stride, int64_t *steps);
/* Whether any symbol in it uses one of the variables. */
bool subscript_uses(struct subscript_reader *reader, struct poly poly, variable_list variables);

#endif
