/* The vectoriser's private header. The interpreter gives each expression a value with a shape: uniform (the same in all
 * lanes), linear (evenly spaced), or varying (a vector). Only varying values cost vector instructions, and the shape of
 * an address says whether an access is a scalar one, a vector one or a gather. Where lanes take different branches,
 * both are run under masks.
 *
 * A run starts from the best assumptions about every variable and loop, for example that a variable is uniform. When
 * the code shows otherwise, the run records that as a finding, and is repeated. Findings only ever get more
 * pessimistic, so a few runs reach a fixed point. */
#ifndef LOWERING_VECTOR_LANES_H
#define LOWERING_VECTOR_LANES_H

#include "lowering/rewrite.h"
#include "lowering/vector/instructions.h"
#include "lowering/vector/vector.h"

#include <assert.h>
#include <setjmp.h>

enum { MOST_INSTRUCTIONS = 40000, MOST_NODES = 60000, MEMORY_LATENCY = 5 };
/* The latency given to a loop-carried value where an iteration first reads it. It is nearly 0, but 0 means that a value
 * depends on nothing carried. */
#define SOON 0.01

enum shape {
    SHAPE_UNIFORM,
    SHAPE_LINEAR, /* an integer or a pointer that grows by `stride` from each lane to the next */
    SHAPE_VARYING,
    SHAPE_MASK,     /* an int that is 0 or 1 in each lane */
    SHAPE_AGGREGATE /* a struct, an array or a complex number */
};

/* What a value was computed from. */
struct history {
    double latency; /* cycles since a value that the current loop carries; 0 if it depends on none */
    unsigned loops; /* bit n: it may change in the inner loop at depth n */
};

/* The value of an expression in all lanes. Its expressions have no side effects and cannot trap. They may name
 * variables that later statements change, and are recomputed at each use, until settle() puts them in variables. */
struct value {
    const struct type *type;
    enum shape shape;
    /* A uniform value, or the first lane of a linear one. For a linear integer it is a long, and for a pointer a `char
     * *`. A varying pointer is `index` times `scale` bytes from it, and it may then be null. */
    struct expr *scalar;
    struct expr *stride; /* a long; in bytes, for a pointer */
    bool wraps;          /* a linear integer may have left its type's range, and has yet to be wrapped into it */
    expr_list parts;     /* a vector or a mask for each register */
    const struct value *index;
    int64_t scale;
    struct object *object; /* the object into which a pointer points, at the byte offset `index`; or null */
    /* A varying value is often linear in most strips, as `(i + 1) % n` is. This is its stride in those strips, or 0. An
     * integer may also have `is_linear`, a run-time test of that, and then has its first lane in `scalar`. */
    int64_t usual_stride;
    struct expr *is_linear;
    const struct value *leaves; /* of an aggregate, as leaves_of lists them */
    struct history history;
};

/* A value number for an integer or an address: see forms.c. */
struct form {
    bool is_known;
    const struct terms *terms; /* null for a constant */
    uint64_t constant;
    const struct variable *origin; /* null, or the array or pointer from outside the loop that an address starts at */
};

/* Something that can be loaded and stored. */
struct place {
    const struct type *type;
    struct value address;
    struct variable *root;     /* the variable from which it is reached, or null */
    const struct expr *lvalue; /* null if the place is only a part of an lvalue */
    struct form form;
};

struct leaf {
    const struct type *type;
    int64_t offset;
};
typedef LIST(struct leaf) leaf_list;

/* The costs of one iteration of a loop, in cycles. */
struct tally {
    double scalar, vector;
    double fixed;      /* the cycles that a strip pays once, however wide it is */
    double chain;      /* the longest that an iteration must wait for the previous one */
    expr_list carried; /* the vector variables that it carries to the next iteration */
    double inner_scalar, inner_vector[STRIP_WIDTHS];
    double scalar_share, vector_share; /* the fraction of iterations that run the current code */
    double runs;                       /* how often the loop's body runs in one iteration of the vectorised loop */
};

/* An inner loop that is not unrolled. */
struct real_loop {
    const struct stmt *stmt;
    struct real_loop *outer;
    int depth;    /* from 1 */
    double trips; /* an estimate */
    const struct effects *effects;
    variable_list stored; /* arrays through which it may carry values */
    bool is_parallel, can_unroll;
    int direction;       /* -1 if it is seen to count down; else 1 */
    bool is_divergent;   /* lanes leave it at different times */
    bool hashes;         /* it mixes bits as a random generator does, so lanes have unrelated trip counts */
    int level;           /* the mask level of its body */
    struct stmt *before; /* a block that ends where the loop starts */
    struct expr *passes; /* null, or a variable that counts its iterations so far */
};

typedef LIST(struct object *) object_list;

struct lanes {
    struct plan *plan;
    struct arena *arena;
    const struct hardware *hardware;
    const struct effects *effects; /* of the body */
    int count, unit;               /* the lanes in a strip, and in one register of the loop's usual type */
    const struct variable *index;
    bool is_trial, is_in_routine;
    bool may_meet; /* as in struct loop_plan */

    struct stmt *out, *prologue; /* the block being written, and one before the loop over strips */
    struct span span;            /* of the statement being run */
    bool *is_open;            /* a flag that stays true while every path to the code being written passes this point */
    const struct value *mask; /* of the active lanes; null if all are */
    int level;                /* how many conditions have narrowed the mask */
    int body_level;           /* the level at which the first lane is sure to be active */
    int arms; /* how many arms of `?:`, `&&` and `||` enclose the code; their values may be computed and not used */
    bool needs_a_lane;      /* the block has code that must not run when no lane is active */
    struct target *targets; /* the places that jumps may go to, innermost first */
    uint64_t jumped;        /* bit n: some lanes have gone to the target at depth n */
    struct real_loop *loop;
    int64_t copies; /* how many copies unrolling makes of the current code */
    function_list callers;
    const struct expr *discarded; /* an expression whose value is not used */
    struct expr *streams;         /* null, or the condition on which stores now bypass the cache */
    /* Null, or a variable that is negative until a streaming store sets it to the number of iterations before the next
     * cache line. */
    struct expr *skew;

    struct map *objects, *changing;
    struct map *forms, *atoms, *addresses;
    LIST(struct element *) elements; /* the memory elements whose values are already known */
    LIST(struct form) followed;      /* an address in each stream of consecutive elements */
    object_list pointees;            /* the objects to which some variable has pointed */
    expr_list reduced;               /* the lvalues that stand for the accumulators */
    object_list accumulators;
    int accumulated;                         /* the number of array elements among the accumulators */
    variable_list loaded, raised;            /* the roots of loads, and of stores that all lanes make to one place */
    LIST(struct place) flags, uniform_loads; /* stores of a constant, and loads, that all lanes make at one address */
    variable_list left_behind;               /* the roots in `raised` whose stored value is not a constant */
    variable_list globals;                   /* the globals that callees name */
    uint64_t private_bytes;                  /* the size of one lane's arrays in memory */
    struct expr *variable_bytes;             /* the same, for arrays whose length is known only at run time */
    LIST(struct place) walkers; /* for each array, a gather in an inner loop whose stride is not a constant */
    bool may_leave_row;         /* the strips are under a run-time test, and so may not run */
    int packings;               /* how many gathers are cached; see packing.c */

    struct map *findings, *unrollings;
    bool unhoisted;    /* a finding: nothing may be loaded before the strips */
    bool is_stale;     /* a finding was added, so the run must be repeated */
    bool must_restart; /* a loop will be unrolled, so the findings no longer apply */
    const char *refusal;
    jmp_buf *escape;

    struct tally tally;
    struct history inputs; /* what the current expression is computed from */
    double work[2];        /* the cycles spent on lanes of 4 bytes, and on lanes of 8 */
    int nodes, instructions, accesses, narrow_accesses;
    bool has_loops, is_in_parallel_loop;
    inner_loop_list parallel_loops;
};

/* A list of vectors is never empty. */
static inline struct expr *nth(expr_list parts, size_t position)
{
    assert(parts.items && position < parts.count);
    return parts.items[position];
}

/* ---- values.c ---- */

/* Ends the run, because the loop cannot be vectorised. */
_Noreturn void refuse(struct lanes *lanes, const char *why);
/* Records a refusal but lets the run go on, since a later finding may remove the reason. */
void doubt(struct lanes *lanes, const char *why);
void emit(struct lanes *lanes, struct stmt *stmt);
void emit_assignment(struct lanes *lanes, struct expr *target, struct expr *value);
/* Declares a variable that will be assigned later. `name` is the complete identifier, with any prefix. */
struct expr *declare_changing(struct lanes *lanes, const char *name, const struct type *type, struct expr *value);
struct expr *declare_constant(struct lanes *lanes, const char *name, struct expr *value);
/* A `char *` to an aligned buffer of that size, which lasts for the whole row. */
struct expr *declare_buffer(struct lanes *lanes, const char *name, struct expr *bytes);
/* Counts one instruction on vectors of that type. */
void charge(struct lanes *lanes, const struct type *type, double cycles);

/* The type of a value's lanes, which is 4 or 8 bytes wide. */
const struct type *lane_type(const struct type *type);
int part_lanes(const struct lanes *lanes, uint64_t size);
int part_count(const struct lanes *lanes, uint64_t size);
const struct type *part_type(const struct lanes *lanes, const struct type *type);
const struct type *address_type(const struct lanes *lanes);

struct expr *build_instruction(struct lanes *lanes, enum instruction kind, const struct type *type, expr_list operands);
#define EXPRESSIONS(...) \
    ((expr_list){(struct expr *[]){__VA_ARGS__}, sizeof((struct expr *[]){__VA_ARGS__}) / sizeof(struct expr *)})
#define INSTRUCTION(lanes, kind, type, ...) build_instruction(lanes, kind, type, EXPRESSIONS(__VA_ARGS__))
/* C's operator on vectors or masks. `right` is null for a unary one. */
struct expr *build_operation(struct lanes *lanes, enum operator_kind op, const struct type *type, struct expr *left,
                             struct expr *right);
struct expr *zero_vector(struct lanes *lanes, const struct type *type);
struct expr *lane_of_vector(struct lanes *lanes, struct expr *vector, int lane);
/* Lane n is lane `picks[n]` of the two vectors together. */
struct expr *shuffle(struct lanes *lanes, struct expr *first, struct expr *second, int count, const int *picks);
/* The same lanes, regrouped into vectors of `length` lanes, which may be half or twice their present length. */
expr_list regroup(struct lanes *lanes, expr_list parts, int length);
/* Converts each lane. */
expr_list convert_parts(struct lanes *lanes, expr_list parts, const struct type *element);

struct value uniform(const struct type *type, struct expr *scalar);
struct value integer(struct lanes *lanes, const struct type *type, int64_t number);
struct value zero_of(struct lanes *lanes, const struct type *type);
struct value varying(const struct type *type, expr_list parts);
struct value linear(struct lanes *lanes, const struct type *type, struct expr *first, struct expr *stride, bool wraps);
bool is_constant(struct value value, int64_t *number);
/* The value's stride if that is a constant, and otherwise its usual stride; 0 if there is neither. */
int64_t likely_stride(struct value value);
/* These put the expression or value in variables that never change, so that it is computed once and later statements
 * cannot affect it. `name` is a complete identifier, or null. */
struct expr *settle_expr(struct lanes *lanes, struct expr *expr, const char *name);
struct value settle(struct lanes *lanes, struct value value, const char *name);
/* The value as vectors, whatever its shape. A pointer gives vectors of addresses. */
expr_list parts_of(struct lanes *lanes, struct value value);
/* The reverse of parts_of, for a number or a pointer. */
struct value from_parts(struct lanes *lanes, const struct type *type, expr_list parts);

/* ---- masks.c ---- */

/* The value as a condition: a mask, or a uniform int that is 0 or 1. */
struct value truth_of(struct lanes *lanes, struct value value);
struct value compare(struct lanes *lanes, enum operator_kind op, struct value left, struct value right);
/* These take and return conditions, as truth_of gives them. `op` is `&` or `|`. */
struct value combine(struct lanes *lanes, enum operator_kind op, struct value left, struct value right);
struct value opposite(struct lanes *lanes, struct value truth);
/* The condition as a mask of the loop's usual width. */
struct value usual_mask(struct lanes *lanes, struct value truth);
/* The active lanes for which the condition holds, as a settled mask of the usual width. */
struct value among_active(struct lanes *lanes, struct value truth);
struct value choose(struct lanes *lanes, struct value truth, struct value yes, struct value no);
/* The masks for vectors of `length` lanes of `size` bytes. */
expr_list mask_parts(struct lanes *lanes, struct value truth, uint64_t size, int length);
struct expr *constant_mask(struct lanes *lanes, uint64_t size, int length, unsigned bits);
struct expr *any_lane(struct lanes *lanes, struct value truth);
/* An unsigned long with a bit for each lane. */
struct expr *lane_bits(struct lanes *lanes, struct value truth);

/* ---- arithmetic.c ---- */

struct value convert(struct lanes *lanes, const struct type *type, struct value value);
/* A number's bits, as another type of its size. */
struct value reinterpret(struct lanes *lanes, const struct type *type, struct value value);
/* Both operands must already have the result's type, except for a shift's count. */
struct value operate(struct lanes *lanes, enum operator_kind op, struct value left, struct value right);
struct value negate(struct lanes *lanes, struct value value);
/* Adds `index` elements of `bytes` bytes to the pointer. `bytes` is a uniform long. */
struct value advance(struct lanes *lanes, struct value pointer, struct value index, struct value bytes);

/* ---- complex.c ---- */

struct value complex_of(struct lanes *lanes, const struct type *type, struct value real, struct value imaginary);
struct value convert_complex(struct lanes *lanes, const struct type *type, struct value value);
/* One operand may be real. */
struct value operate_complex(struct lanes *lanes, enum operator_kind op, const struct type *type, struct value left,
                             struct value right);

/* ---- serial.c: operations with no vector form, done for one active lane after another ---- */

struct lane_loop {
    struct expr *lane;
};

struct lane_loop begin_lane_loop(struct lanes *lanes);
/* The scalar that the value has in the loop's current lane. */
struct expr *in_lane(struct lanes *lanes, const struct lane_loop *loop, struct value value);
void end_lane_loop(struct lanes *lanes, const struct lane_loop *loop, struct stmt *body, double cycles);
/* Like end_lane_loop, for a body that is an expression. Returns its values in all lanes. */
struct value collect_lanes(struct lanes *lanes, const struct lane_loop *loop, const struct type *type,
                           struct expr *each, double cycles);
void run_atomic(struct lanes *lanes, const struct stmt *atomic);

/* ---- memory.c ---- */

/* These access one number or pointer that is not in one of the body's objects. */
struct value load_memory(struct lanes *lanes, struct place place);
void store_memory(struct lanes *lanes, struct place place, struct value value);
/* A store that bypasses the cache if `lanes->streams` holds and the strip fills whole lines. */
void stream_memory(struct lanes *lanes, struct place place, struct value value);
bool is_gathered(const struct lanes *lanes, struct place place);
/* The lvalue at a `char *`. */
struct expr *scalar_at(struct lanes *lanes, struct expr *address, const struct type *type);

/* The masks of the active lanes, for vectors of `length` lanes of `size` bytes. */
expr_list active_parts(struct lanes *lanes, uint64_t size, int length);

static inline bool is_narrow(struct place place)
{
    return place.type->size < type_int.size;
}

/* ---- gathers.c ---- */

expr_list gather(struct lanes *lanes, struct place place);
void scatter(struct lanes *lanes, struct place place, struct value value);

/* ---- crowding.c ---- */

/* Records the distance between the lanes of a gather or a scatter, for avoid_crowding. */
void note_distance(struct lanes *lanes, struct place place);
/* Puts the loop over strips under a run-time test, if its lanes may conflict in the cache. */
void avoid_crowding(struct lanes *lanes, struct stmt *strips);

/* ---- packing.c ---- */

/* The same as load_memory, but a gather that an inner loop would repeat is made once. */
struct value load_packed(struct lanes *lanes, struct place place);

/* ---- forms.c ---- */

/* A new form that equals no other, for a value that has just been computed. */
struct form fresh_form(struct lanes *lanes, struct value value);
struct form form_of_element(struct lanes *lanes, const void *element, struct form address);
/* Whether the lanes' addresses stay equally far apart all through the loop, provided that it changes no memory. */
bool lanes_keep_distances(const struct lanes *lanes, struct form address, const struct real_loop *loop);
/* The bytes by which the address moves with a variable that the innermost loop changes; 0 if that is not known. */
int64_t step_in_loop(const struct lanes *lanes, struct form address);
/* Both forms are unknown if the expression has a side effect, or loads an element whose value is not already known. */
struct form value_form(struct lanes *lanes, const struct expr *expr);
struct form address_form(struct lanes *lanes, const struct expr *lvalue);

/* ---- reuse.c ---- */

bool recall_address(struct lanes *lanes, struct form form, struct value *address);
struct value remember_address(struct lanes *lanes, struct form form, struct value address);
struct form loaded_form(struct lanes *lanes, struct form address, const struct type *type);
/* Like load_memory and store_memory, but these reuse known values and drop dead stores. */
struct value load_shared(struct lanes *lanes, struct place place);
void store_shared(struct lanes *lanes, struct place place, struct value value);
/* Whether the strip may load, under any name, a location to which all its lanes store. */
bool loads_flag(const struct lanes *lanes);
/* Keeps the currently known elements for every strip. If a store turns out to reach one, the run is repeated with
 * `unhoisted`. */
void pin_elements(struct lanes *lanes);
/* Stops earlier stores from being dropped as dead, because some lanes may not reach the code that follows. */
void keep_stores(struct lanes *lanes);
void forget_memory(struct lanes *lanes);

/* ---- prefetching.c ---- */

/* Call this before each access to memory. It may emit a prefetch. */
void follow_stream(struct lanes *lanes, struct place place);

/* ---- accumulators.c ---- */

/* Adds to `lanes->accumulators`. */
void start_accumulator(struct lanes *lanes, struct reduction reduction);
/* Combines the lanes' results into the reduction's own variable. */
void finish_accumulator(struct lanes *lanes, struct reduction reduction, struct object *object);

/* ---- hoisting.c ---- */

/* Emits the invariant loads. Call this before the loop over strips. */
void hoist_loads(struct lanes *lanes, const struct stmt *body);

/* ---- tidy.c ---- */

struct stmt *tidy_code(struct arena *arena, struct stmt *code);

/* ---- objects.c: the variables of the body ---- */

/* Makes the object for one of the body's variables. Findings about it are stored under `key`. `storage` is null unless
 * lowering has provided memory for it. */
struct object *make_object(struct lanes *lanes, const void *key, const char *name, const struct type *type,
                           const struct region_storage *storage);
/* The `char *` to an object that lies in memory. */
struct expr *object_memory(const struct object *object);
/* An object that keeps its value from strip to strip. */
struct object *make_accumulator(struct lanes *lanes, const void *key, const char *name, const struct type *type);
struct object *object_of(const struct lanes *lanes, const struct variable *variable);
void name_object(struct lanes *lanes, const struct variable *variable, struct object *object);
/* Records that only the lanes that are active in the loop's body can see the object. */
void confine_to_loop(struct lanes *lanes, struct object *object);
/* Forgets the object's known values, so that they are read from its variables from now on. `object` may be null. */
void forget_values(struct object *object);
struct place place_of_object(struct lanes *lanes, struct object *object);
/* The form of a scalar object's current value. */
struct form object_form(const struct object *object);
/* Call this just after a store to a scalar, to give its value that form if the form is known. */
void set_object_form(struct object *object, struct form form);
/* These access one number or pointer in an object. */
struct value load_object(struct lanes *lanes, struct place place);
void store_object(struct lanes *lanes, struct place place, struct value value);
void clear_object(struct lanes *lanes, struct object *object);
/* Zeroes the first `bytes` bytes of an array. Returns false, and does nothing, unless the pointer is to the start of an
 * object in memory and all lanes clear the same amount. */
bool clear_start_of_array(struct lanes *lanes, struct value pointer, struct value bytes);
/* The finding stored under `key`. It starts as zeros, and lasts from run to run. */
void *finding_of(struct lanes *lanes, const void *key, size_t bytes);

/* ---- places.c ---- */

/* Refuses a type that lanes cannot hold. */
void check_type(struct lanes *lanes, const struct type *type);
bool is_plain_member(const struct record *record, const struct member *member);
bool type_has_union(const struct type *type);
/* The numbers and pointers in a type, by offset. */
leaf_list leaves_of(struct lanes *lanes, const struct type *type);
struct place locate(struct lanes *lanes, const struct expr *lvalue);
struct value load(struct lanes *lanes, struct place place);
void store(struct lanes *lanes, struct place place, struct value value);
/* `value` may be any initialiser, such as a list in braces. */
void initialize(struct lanes *lanes, struct object *object, const struct expr *value);

/* ---- expressions.c ---- */

struct value evaluate(struct lanes *lanes, const struct expr *expr);
/* Whether the variable is a number or pointer from outside the loop that nothing in the loop can change. */
bool variable_is_fixed(const struct lanes *lanes, const struct variable *variable);
/* Evaluates `expr` to a value that evaluating `later` cannot change. */
struct value evaluate_before(struct lanes *lanes, const struct expr *expr, const struct expr *later);
/* `op` is `+` or `-`. */
struct value step_pointer(struct lanes *lanes, enum operator_kind op, struct value pointer, struct value steps);
void note_input(struct lanes *lanes, struct history history);
/* Records that the value being computed is carried to the loop's next iteration. */
void note_chain(struct lanes *lanes);
/* Adds the scalar cost of the operation that gave `result`. */
void spend(struct lanes *lanes, struct value result, double cycles, double latency);

/* ---- branches.c ---- */

/* A stretch of code that may be skipped, wholly or in part. Values that become known inside it are forgotten at its
 * end. */
struct extent {
    bool *outer;
};

struct extent open_extent(struct lanes *lanes);
void close_extent(struct lanes *lanes, struct extent extent);
/* An empty block, for declarations that later code turns out to need. */
struct stmt *emit_marker(struct lanes *lanes);

/* Code that only some lanes run, or that is run only if a test holds. */
struct branch {
    struct stmt *outer, *block, *before;
    const struct value *outer_mask;
    struct value test; /* uniform, or the mask of its lanes */
    bool outer_needs_a_lane;
    struct tally tally;
    struct extent extent;
    double share;
    struct stmt *first; /* null, or the `if` of which it is the `else` */
};

/* `share` is the estimated probability that a lane takes the branch. */
struct branch enter_branch(struct lanes *lanes, struct value truth, double share);
/* Enters the `else`. Call it directly after leaving `first`, with the same settled `truth`. */
struct branch enter_otherwise(struct lanes *lanes, const struct branch *first, struct value truth, double share);
/* Adds the branch's code to the enclosing block. `value`, if not null, is made valid there; it is unspecified in the
 * lanes that did not take the branch. */
void leave_branch(struct lanes *lanes, struct branch *branch, struct value *value);
struct value evaluate_conditional(struct lanes *lanes, const struct expr *expr);
struct value evaluate_logical(struct lanes *lanes, const struct expr *expr);
void run_if(struct lanes *lanes, const struct stmt *stmt);

/* ---- statements.c ---- */

/* Where `break`, `continue` or `return` goes. */
struct target {
    enum jump kind;
    struct target *outer;
    int depth;
    int level;             /* a jump at this mask level is made by all remaining lanes, and so can be a real jump */
    struct stmt *marker;   /* the place for the declaration of `gone` */
    struct value *gone;    /* the mask of the lanes that have jumped; null until some have */
    const char *label;     /* null until a real jump is made */
    struct object *result; /* of a function */
    struct extent extent;
};

/* Opens the target for the jumps of that kind out of `code`. */
void open_target(struct lanes *lanes, struct target *target, enum jump kind, const struct stmt *code);
void close_target(struct lanes *lanes, struct target *target);
/* The active lanes, without those that have gone to the targets in `jumped`. */
struct value lanes_left(struct lanes *lanes);
/* A mask that can be assigned. */
struct value declare_mask(struct lanes *lanes, const char *name, struct value truth);
void assign_mask(struct lanes *lanes, struct value mask, struct value truth);
void run(struct lanes *lanes, const struct stmt *stmt);

/* ---- loops.c ---- */

void run_inner_loop(struct lanes *lanes, const struct stmt *stmt);
/* Asks for the enclosing loops whose depths are in the bits of `loops` to be unrolled. Returns whether any can be. */
bool unroll_loops(struct lanes *lanes, unsigned loops);
/* Whether code with those effects may store to anything but the body's objects. */
bool changes_memory(const struct lanes *lanes, const struct effects *effects);
struct tally fresh_tally(double runs);
/* The cycles of one scalar iteration, and of one strip of the given width. */
double tally_scalar(const struct tally *tally);
double tally_vector(const struct lanes *lanes, const struct tally *tally, int width);

/* ---- copies.c: for calls of the library ---- */

bool is_copy(const struct expr *call);
void run_copy(struct lanes *lanes, const struct expr *call, const struct value *arguments);

/* ---- calls.c, math.c ---- */

struct value evaluate_call(struct lanes *lanes, const struct expr *call);
struct value call_in_each_lane(struct lanes *lanes, const struct expr *call, const struct value *arguments,
                               bool are_uniform);
/* Returns false if the function has no vector form. Some argument is not uniform. */
bool call_library(struct lanes *lanes, const struct expr *call, const struct value *arguments, struct value *result);
/* The variable that stands for a callee's global in the vector code. */
struct variable *callee_global(struct lanes *lanes, const struct variable *variable);
/* `name` is from library_math_name. */
double scalar_call_cycles(const char *name);
/* `text` is a decimal constant with no suffix. */
struct value floating(struct lanes *lanes, const struct type *type, const char *text);

#endif
