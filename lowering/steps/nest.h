/* What steps work on: tightly nested parallel loops in one device's copy of a kernel, and what has been done to them.
 */
#ifndef LOWERING_STEPS_NEST_H
#define LOWERING_STEPS_NEST_H

#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/contents.h"
#include "lowering/analysis/loop_form.h"
#include "lowering/groups.h"
#include "lowering/oracle/address.h"
#include "lowering/rewrite.h"
#include "support/text.h"

/* One of the nest's loops as it was written. */
struct nest_axis {
    struct variable *index;
    struct expr *trips; /* null until the nest is measured */
};

/* A loop that has been split. */
struct strip {
    struct loop_form form;       /* as it was */
    struct expr *trips;          /* a long, declared before the nest */
    struct variable *number;     /* its new index */
    struct expr *first, *length; /* the old index at the start of a strip, and the int number of iterations */
    int size;                    /* that `length` has in a whole strip; 0 if it is no constant */
    struct stmt *loop;           /* over one strip */
    struct stmt *holder;         /* the block that `loop` ends */
    bool is_tight;               /* `loop` holds only the next strip's loop or, for the last strip, the body */
};

/* A variable that says whether each of the axes has two iterations or more. */
struct repetition {
    axis_set axes;
    struct variable *holds;
};

struct nest {
    struct plan *plan;
    struct schedule *schedule;
    struct kernel *kernel; /* null in a routine */
    /* Those of the whole code, if a gang loop may rely on what is declared outside it being its gang's alone. */
    const struct effects *gang_effects;
    bool has_lanes; /* they are free here, and can run the code around their loops in step */

    struct stmt *block; /* declarations, and then the outermost loop; null if it is only a group to share */
    stmt_list loops;    /* that gangs will share, outermost first */
    LIST(struct nest_axis) axes;
    LIST(struct strip *) strips; /* innermost first */
    struct stmt *body;           /* a block that runs one iteration; null once iterations are interleaved */

    enum layout_kind wanted;          /* by this version, which a step that refuses may deny it */
    bool row_streams, row_prefetches; /* the innermost loop does, and so must stay innermost */
    bool is_grid;                     /* its loops count the work-items of blocks */
    struct stmt *prefetches[3];       /* the calls at each enum prefetch_site */
    struct expr *streamed;            /* null, or the first element that the body streams, in terms of the indices */
    LIST(struct repetition) repetitions;
    struct iteration *oracles[2];
    const char *refusal, *detail; /* of the last step: why it was illegal, or the end of its line in the dump */
};

/* Makes the parallel loop a nest of one. It moves into a new block. */
void nest_open(struct nest *nest, struct stmt *loop);
/* Adds a loop, which ends the innermost one, as an axis. */
void nest_extend(struct nest *nest, struct stmt *loop);
/* Frees the oracle's answers. */
void nest_forget(struct nest *nest);

static inline struct stmt *nest_loop(const struct nest *nest, size_t from_inside)
{
    return nest->loops.items[nest->loops.count - 1 - from_inside];
}

/* Null if there is no body, or it cannot be followed; `nest_blindness` then says so. */
struct iteration *nest_oracle(struct nest *nest, bool may_assume);
extern const char nest_blindness[];
struct iteration_request nest_request(const struct nest *nest, bool may_assume);
/* The axis with that index; `axes.count` if there is none. */
size_t nest_axis_of(const struct nest *nest, const struct variable *index);
/* For a loop that has not been split: its bits and its symbol in the oracle's answers. */
uint64_t nest_loop_bits(const struct nest *nest, const struct iteration *oracle, const struct stmt *loop);
struct symbol *nest_symbol(const struct nest *nest, const struct iteration *oracle, const struct variable *index);

/* Declares a constant before the nest, after those declared so far. */
struct expr *nest_declare(struct nest *nest, const char *name, struct expr *value);
/* A long, declared before the nest, for one of its loops. */
struct expr *nest_trips(struct nest *nest, const struct stmt *loop);
/* What the oracle's answers rest on, with more axes that must repeat. Null if it is nothing. */
struct expr *nest_condition(struct nest *nest, const struct iteration *oracle, axis_set repeated);
/* Drops the tests that are true in code which runs only if those axes repeat. */
void nest_assume_repeated(const struct nest *nest, struct stmt *code, axis_set axes);

/* ---- Small builders and questions that steps share ---- */

/* Appends to `block` a declaration of a temporary, and returns it. */
struct expr *block_declare(struct arena *arena, struct stmt *block, const char *name, struct expr *value);
/* `test ? value : 0`, of the value's own type. */
struct expr *value_or_zero(struct arena *arena, struct expr *test, struct expr *value);
/* Its index's name. */
const char *loop_name(struct arena *arena, const struct stmt *loop);
/* Adds to what -Minfo says of the loop. */
void add_transformation(struct arena *arena, const struct stmt *loop, const char *text);
/* The `for` that ends the loop's body, if only declarations of scalars come before it; else null. `before` gets those.
 */
struct stmt *loop_after_declarations(const struct stmt *loop, struct stmt *before);
/* Makes harmless those bounds that need only be valid where `outer` has iterations, since the loop is to leave it. */
void guard_bounds(struct arena *arena, const struct stmt *loop, const struct stmt *outer);
bool loop_asks_for_lanes(const struct nest *nest, const struct stmt *loop);
/* `row` is the innermost loop of the group that `first` starts. */
bool host_can_vectorize(const struct plan *plan, const struct stmt *first, const struct stmt *row);
/* Whether a gang's iterations may pass values to each other: in its own variables, or anywhere under `static:`. */
bool loop_relies_on_gang_order(const struct nest *nest, const struct stmt *loop);

#endif
