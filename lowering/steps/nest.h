/* The nest, on which every step works: tightly nested parallel loops in one device's copy of a kernel, together with a
 * record of what earlier steps have done to them. */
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
    struct expr *trips; /* null until nest_trips has declared the trip counts */
};

/* A loop that has been strip-mined (see strips.h). */
struct strip {
    struct loop_form form;       /* the loop before it was split */
    struct expr *trips;          /* a long, declared before the nest */
    struct variable *number;     /* the loop's new index, which counts strips */
    struct expr *first, *length; /* the old index at the start of a strip, and the strip's iterations, as an int */
    int size;                    /* the value of `length` in a whole strip; 0 if that is not a constant */
    struct stmt *loop;           /* the loop over one strip */
    struct stmt *holder;         /* the block whose last statement is `loop` */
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
    /* The effects of the whole code, if a gang loop may rely on the variables declared outside it being private to its
     * gang; else null. */
    const struct effects *gang_effects;
    bool has_lanes; /* no outer loop has taken the lanes, and they can run the code around their loops in step */

    struct stmt *block; /* declarations, then the outermost loop; null if the loops can only be shared */
    stmt_list loops;    /* the loops that gangs will share, outermost first */
    LIST(struct nest_axis) axes;
    LIST(struct strip *) strips; /* innermost first */
    struct stmt *body;           /* a block that runs one iteration; null once iterations are interleaved */

    enum layout_kind wanted;          /* the layout that this version aims for; it may not get it if a step refuses */
    bool row_streams, row_prefetches; /* the innermost loop streams or prefetches, and so must stay innermost */
    bool is_grid;                     /* the loops now count work-items, and no longer the program's iterations */
    struct stmt *prefetches[3];       /* the calls at each enum prefetch_site */
    struct expr *streamed;            /* null, or the first element that the body streams, in terms of the indices */
    LIST(struct repetition) repetitions;
    struct iteration *oracles[2];
    const char *refusal, *detail; /* why the last step was illegal; or else the end of its line in the dump */
};

/* Starts a nest that consists of this one parallel loop. The loop is moved into a new block. */
void nest_open(struct nest *nest, struct stmt *loop);
/* Adds a loop to the nest as a new axis. It must be the last statement of the nest's innermost loop. */
void nest_extend(struct nest *nest, struct stmt *loop);
/* Frees the oracle's answers. */
void nest_forget(struct nest *nest);

static inline struct stmt *nest_loop(const struct nest *nest, size_t from_inside)
{
    return nest->loops.items[nest->loops.count - 1 - from_inside];
}

/* The oracle's model of one iteration. Null if the nest has no body, or the body cannot be analysed; `nest_blindness`
 * is the refusal to give then. */
struct iteration *nest_oracle(struct nest *nest, bool may_assume);
extern const char nest_blindness[];
struct iteration_request nest_request(const struct nest *nest, bool may_assume);
/* The axis with that index; `axes.count` if there is none. */
size_t nest_axis_of(const struct nest *nest, const struct variable *index);
/* A loop's bits (see struct traits) and its symbol in the oracle's answers. The loop must not have been split. */
uint64_t nest_loop_bits(const struct nest *nest, const struct iteration *oracle, const struct stmt *loop);
struct symbol *nest_symbol(const struct nest *nest, const struct iteration *oracle, const struct variable *index);

/* Declares a constant before the nest, after those declared so far. */
struct expr *nest_declare(struct nest *nest, const char *name, struct expr *value);
/* The trip count of one of the nest's loops, as a long that is declared before the nest. */
struct expr *nest_trips(struct nest *nest, const struct stmt *loop);
/* The run-time condition that the oracle's answers assume, plus the condition that the axes in `repeated` have at least
 * two iterations. Null if there is nothing to test. */
struct expr *nest_condition(struct nest *nest, const struct iteration *oracle, axis_set repeated);
/* For code that runs only if those axes have at least two iterations: removes the `if` tests that check just that. */
void nest_assume_repeated(const struct nest *nest, struct stmt *code, axis_set axes);

/* ---- Small builders and questions that steps share ---- */

/* Appends the declaration of a temporary to `block`, and returns an expression that names the temporary. */
struct expr *block_declare(struct arena *arena, struct stmt *block, const char *name, struct expr *value);
/* `test ? value : 0`, of the value's own type. */
struct expr *value_or_zero(struct arena *arena, struct expr *test, struct expr *value);
/* The name of the loop's index, for messages. */
const char *loop_name(struct arena *arena, const struct stmt *loop);
/* Adds to what -Minfo says of the loop. */
void add_transformation(struct arena *arena, const struct stmt *loop, const char *text);
/* Returns the `for` that ends the loop's body, if only declarations of scalars come before it; else null. `before` is
 * set to a block of those declarations. */
struct stmt *loop_after_declarations(const struct stmt *loop, struct stmt *before);
/* Prepares `loop` to be moved out of `outer`. Its bounds had to be valid only if `outer` has iterations, so any bound
 * that could trap or load is put under that condition. */
void guard_bounds(struct arena *arena, const struct stmt *loop, const struct stmt *outer);
bool loop_asks_for_lanes(const struct nest *nest, const struct stmt *loop);
/* Whether the host compiler can be asked to vectorise `row`, the innermost loop of the group that starts at `first`. */
bool host_can_vectorize(const struct plan *plan, const struct stmt *first, const struct stmt *row);
/* Whether the iterations that one gang runs may pass values to each other: through the gang's own variables or, under
 * `gang(static:)`, through any memory. */
bool loop_relies_on_gang_order(const struct nest *nest, const struct stmt *loop);

#endif
