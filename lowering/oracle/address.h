/* An access's address as something to compute with: as offsets that loops move by known strides, and as C that is valid
 * at another place in the code. */
#ifndef LOWERING_ORACLE_ADDRESS_H
#define LOWERING_ORACLE_ADDRESS_H

#include "lowering/oracle/iteration.h"

enum { MOST_LEVELS = 4 };

/* Level 0 is the access's own offset in bytes. If its base is loaded, as a row of a table is, level 1 is the offset of
 * that pointer, and so on. */
struct path {
    const struct base *root;
    int depth;
    struct poly offsets[MOST_LEVELS];
};

struct path path_of(const struct access *access);
/* How far an offset moves when the symbol grows by one. Fails if the symbol's loop also moves it in some other way. */
bool path_stride(struct iteration *iteration, struct poly offset, const struct symbol *symbol, struct poly *stride);
/* Takes from the distance the whole strides that cover most of it. Fails unless they are a small constant. */
bool path_take_steps(struct iteration *iteration, struct poly *distance, struct poly stride, int64_t *steps);

/* Whether each step of an axis or a loop leads to the next element. `symbol` may be null. */
bool oracle_is_consecutive(struct iteration *iteration, const struct access *access, const struct symbol *symbol);

/* A copy of an lvalue in `stmt`, with the constants that `stmt` declares replaced by their values. It may name the
 * indices of loops in `stmt`, and otherwise is the same place throughout `stmt`. Null if there is no such expression.
 */
struct expr *oracle_spell(struct iteration *iteration, const struct expr *lvalue, const struct stmt *stmt);
/* The same for a value, throughout the body. */
struct expr *oracle_spell_value(struct iteration *iteration, const struct expr *value);
/* Whether a variable that holds the element's value can take the place of the access's lvalue. */
bool access_is_replaceable(struct arena *arena, const struct access *access);
/* Whether finding the place needs a load, or may trap. */
bool place_is_fragile(struct arena *arena, struct expr *element);
/* A long that is valid throughout the body; or null. */
struct expr *oracle_express(struct iteration *iteration, struct poly poly);
/* Moves a place that oracle_spell made by `steps` strides at one level of its path. Fails if it has no subscript that
 * can say so. */
bool oracle_move(struct iteration *iteration, struct expr *element, int level, struct poly stride,
                 const struct expr *steps);

#endif
