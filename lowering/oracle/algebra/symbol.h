/* Symbols are the integer unknowns of polynomials. A value that is not a polynomial, such as a quotient or a choice,
 * becomes a new symbol with a formula that defines it. A 64-bit value is always read as signed, as address arithmetic
 * does. */
#ifndef LOWERING_ORACLE_ALGEBRA_SYMBOL_H
#define LOWERING_ORACLE_ALGEBRA_SYMBOL_H

#include "frontend/tree/tree.h"
#include "lowering/oracle/algebra/formula.h"

enum symbol_kind {
    SYMBOL_PARAMETER, /* the value of `variable` when the scope starts */
    SYMBOL_LOAD,      /* the value of the lvalue `value` when the scope starts */
    SYMBOL_DISTANCE,  /* the bytes from the pointer `origin` to the pointer `value` */
    SYMBOL_ITERATOR,
    SYMBOL_UNKNOWN,
    SYMBOL_FLOOR,    /* `left` / `right`, which is a positive constant, rounded down */
    SYMBOL_RESIDUE,  /* equals `left`, a remainder by a small constant, such as a parity */
    SYMBOL_SELECT,   /* `test` ? `left` : `right` */
    SYMBOL_OPERATION /* `left` `op` `right`, as C does it in a long */
};

struct symbol {
    enum symbol_kind kind;
    unsigned number;
    struct traits traits;
    struct interval interval;
    const struct formula *definition; /* all that is known about it, except for an iterator's bounds */
    struct variable *variable;
    const struct expr *value, *origin;
    const struct access *load; /* in the model of an iteration, the load that gives its value; or null */
    enum operator_kind op;
    struct poly left, right;
    const struct formula *test;
    struct symbol *twin;
};

struct interval interval_of_type(const struct type *type);

/* A new symbol for any value of an integer type. */
struct symbol *symbol_create(struct algebra *algebra, enum symbol_kind kind, const struct type *type,
                             struct traits traits);

/* The functions below return the same symbol for the same operands, and make no symbol if the result is a plain
 * polynomial. */
struct poly symbol_floor(struct algebra *algebra, struct poly dividend, int64_t positive_divisor);
/* Gives a remainder a symbol of its own. Written as `x - d * (x / d)`, a remainder seems to grow with x. As a symbol it
 * has its own small range, and leaves the strides of a subscript as the program wrote them. */
struct poly symbol_residue(struct algebra *algebra, struct poly remainder, struct interval values);
struct poly symbol_select(struct algebra *algebra, const struct formula *test, struct poly yes, struct poly no);
struct poly symbol_operation(struct algebra *algebra, enum operator_kind op, struct poly left, struct poly right);
/* Applies the mapping to the symbol's operands, and returns the symbol made from the results. A symbol that has no
 * operands, or whose value is fixed, is returned unchanged. */
struct poly symbol_rebuild(struct algebra *algebra, struct symbol *symbol, symbol_mapping *map, void *context);

/* The polynomial's value in a second iteration, for comparing two iterations. Each symbol that varies is replaced by a
 * second symbol, called its twin. */
struct poly poly_twin(struct algebra *algebra, struct poly poly);
const struct formula *formula_twin(struct algebra *algebra, const struct formula *formula);

#endif
