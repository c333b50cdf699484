/* Computing with the address of an access: finding the stride by which each loop moves it, and writing it as C that is
 * valid at another place in the code. */
#ifndef LOWERING_ORACLE_ADDRESS_H
#define LOWERING_ORACLE_ADDRESS_H

#include "lowering/oracle/iteration.h"

enum { MOST_LEVELS = 4 };

/* The chain of offsets that leads to an access. Level 0 is the access's own offset in bytes. If its base is a loaded
 * pointer, such as the row `a[i]` of `a[i][j]`, level 1 is the offset from which that pointer is loaded, and so on. */
struct path {
    const struct base *root;
    int depth;
    struct poly offsets[MOST_LEVELS];
};

struct path path_of(const struct access *access);
/* How far an offset moves when the symbol grows by one. Fails if the symbol's loop also moves it in some other way. */
bool path_stride(struct iteration *iteration, struct poly offset, const struct symbol *symbol, struct poly *stride);
/* Subtracts from `distance` the whole number of strides that covers most of it, and sets `steps` to that number. Fails
 * unless the number is a small constant. */
bool path_take_steps(struct iteration *iteration, struct poly *distance, struct poly stride, int64_t *steps);

/* Whether the access moves to the next element each time `symbol`, an axis or a loop's iterator, grows by one. `symbol`
 * may be null. */
bool oracle_is_consecutive(struct iteration *iteration, const struct access *access, const struct symbol *symbol);

/* Returns a copy of an lvalue inside `stmt`, in which the constants that `stmt` declares are replaced by their values.
 * The copy may use the indices of loops in `stmt`; apart from those, it names the same memory throughout `stmt`. Null
 * if there is no such expression. */
struct expr *oracle_spell(struct iteration *iteration, const struct expr *lvalue, const struct stmt *stmt);
/* Like oracle_spell, for a value that must be valid throughout the nest's body. */
struct expr *oracle_spell_value(struct iteration *iteration, const struct expr *value);
/* Whether a variable that holds the element's value can take the place of the access's lvalue. */
bool access_is_replaceable(struct arena *arena, const struct access *access);
/* Whether computing the element's address needs a load, or may trap. */
bool place_is_fragile(struct arena *arena, struct expr *element);
/* The polynomial as an expression of type long that is valid throughout the body; or null. */
struct expr *oracle_express(struct iteration *iteration, struct poly poly);
/* Moves an lvalue made by oracle_spell by `steps` strides, at one level of its path. Fails if the lvalue has no
 * subscript to which the distance can be added. */
bool oracle_move(struct iteration *iteration, struct expr *element, int level, struct poly stride,
                 const struct expr *steps);

#endif
