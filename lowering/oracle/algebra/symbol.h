/* The integers that polynomials are made of. What is not a polynomial, such as a quotient or a choice, becomes a new
 * symbol with a formula that defines it. A 64-bit value is always read as signed, as address arithmetic does. */
#ifndef LOWERING_ORACLE_ALGEBRA_SYMBOL_H
#define LOWERING_ORACLE_ALGEBRA_SYMBOL_H

#include "frontend/tree/tree.h"
#include "lowering/oracle/algebra/formula.h"

enum symbol_kind {
    SYMBOL_PARAMETER, /* `variable`, when the scope starts */
    SYMBOL_LOAD,      /* the lvalue `value`, at that time */
    SYMBOL_DISTANCE,  /* the bytes from the pointer `origin` to the pointer `value` */
    SYMBOL_ITERATOR,
    SYMBOL_UNKNOWN,
    SYMBOL_FLOOR,    /* `left` / `right`, which is a positive constant, rounded down */
    SYMBOL_RESIDUE,  /* `left`, which is a small remainder: a colour or a parity */
    SYMBOL_SELECT,   /* `test` ? `left` : `right` */
    SYMBOL_OPERATION /* `left` `op` `right`, as C does it in a long */
};

struct symbol {
    enum symbol_kind kind;
    unsigned number;
    struct traits traits;
    struct interval interval;
    const struct formula *definition; /* all that is known of it, but for an iterator's bounds */
    struct variable *variable;
    const struct expr *value, *origin;
    const struct access *load; /* in the model of an iteration, the one that gives its value; or null */
    enum operator_kind op;
    struct poly left, right;
    const struct formula *test;
    struct symbol *twin;
};

struct interval interval_of_type(const struct type *type);

/* A new symbol for any value of an integer type. */
struct symbol *symbol_create(struct algebra *algebra, enum symbol_kind kind, const struct type *type,
                             struct traits traits);

/* These give the same symbol for the same operands, and none where a polynomial will do. */
struct poly symbol_floor(struct algebra *algebra, struct poly dividend, int64_t positive_divisor);
/* A remainder is its dividend less a multiple of a quotient, and so seems to grow with the dividend. Under a name of
 * its own it has a range of its own, and leaves the strides of a subscript as the program wrote them. */
struct poly symbol_residue(struct algebra *algebra, struct poly remainder, struct interval values);
struct poly symbol_select(struct algebra *algebra, const struct formula *test, struct poly yes, struct poly no);
struct poly symbol_operation(struct algebra *algebra, enum operator_kind op, struct poly left, struct poly right);
/* The symbol that is made in the same way from its operands' images under the mapping; or itself, if it has none or
 * they are fixed. */
struct poly symbol_rebuild(struct algebra *algebra, struct symbol *symbol, symbol_mapping *map, void *context);

/* The same in a second iteration: each symbol that varies is replaced by its twin. */
struct poly poly_twin(struct algebra *algebra, struct poly poly);
const struct formula *formula_twin(struct algebra *algebra, const struct formula *formula);

#endif
