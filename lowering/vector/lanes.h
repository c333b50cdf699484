/* Inside the vectoriser. The interpreter gives each expression a value with a shape: the same in all lanes, evenly
 * spaced, or a vector. Only vectors cost vector instructions, and the shape of an address says whether an access is a
 * scalar one, a vector one or a gather. Where lanes take different ways, both ways are run under masks.
 *
 * A run assumes the best of every variable and loop. When the code shows otherwise, the run notes a finding and is
 * repeated. Findings only ever get worse, so a few runs reach a fixed point. */
#ifndef LOWERING_VECTOR_LANES_H
#define LOWERING_VECTOR_LANES_H

#include "lowering/rewrite.h"
#include "lowering/vector/instructions.h"
#include "lowering/vector/vector.h"

#include <assert.h>
#include <setjmp.h>

enum { MOST_INSTRUCTIONS = 40000, MOST_NODES = 60000, MEMORY_LATENCY = 5 };
/* The latency of a value that a loop carries, where an iteration first reads it. */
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
    double latency; /* cycles since something that the loop in hand carries; 0 if it uses no such thing */
    unsigned loops; /* bit n: it may change in the inner loop at depth n */
};

/* Its expressions have no effects and cannot trap. They may name variables that later statements change, and are
 * computed wherever they are used, until the value is settled. */
struct value {
    const struct type *type;
    enum shape shape;
    /* A uniform value, or a linear one's first lane. A linear integer's is a long. A pointer's is a `char *`, from
     * which a varying one is `index` times `scale` bytes away; it may then be null. */
    struct expr *scalar;
    struct expr *stride; /* a long; in bytes, for a pointer */
    bool wraps;          /* a linear integer may have passed an end of its type, and must still be reduced to it */
    expr_list parts;     /* a vector or a mask for each register */
    const struct value *index;
    int64_t scale;
    struct object *object; /* that a pointer leads into, at the byte offset `index`; or null */
    /* A varying value is often linear all the same, as `(i + 1) % n` is. This is its stride then, or 0. An integer
     * may also have a test of that, and then has its first lane in `scalar`. */
    int64_t usual_stride;
    struct expr *is_linear;
    const struct value *leaves; /* of an aggregate, as leaves_of lists them */
    struct history history;
};

/* A name for an integer or an address: see forms.c. */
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
    struct variable *root;     /* from which it is reached, or null */
    const struct expr *lvalue; /* null for a part of one */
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
    double fixed;      /* which a wider strip pays only once */
    double chain;      /* the longest that an iteration must wait for the one before */
    expr_list carried; /* the registers that it changes */
    double inner_scalar, inner_vector[STRIP_WIDTHS];
    double scalar_share, vector_share; /* of the iterations that run the code in hand */
    double runs;                       /* of the loop's body, in one iteration of the loop that has the lanes */
};

/* An inner loop that stays a loop. */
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
    bool hashes;         /* as a random generator does, so neighbouring lanes have unrelated trip counts */
    int level;           /* of its body */
    struct stmt *before; /* a block that ends where the loop starts */
    struct expr *passes; /* null, or a variable that counts its iterations so far */
};

typedef LIST(struct object *) object_list;

struct lanes {
    struct plan *plan;
    struct arena *arena;
    const struct hardware *hardware;
    const struct effects *effects; /* of the body */
    int count, unit;               /* lanes in a strip, and in a register of the loop's usual type */
    const struct variable *index;
    bool is_trial, is_in_routine;
    bool may_meet; /* as in struct loop_plan */

    struct stmt *out, *prologue; /* the block being written, and one before the loop over strips */
    struct span span;            /* of the statement being run */
    bool *is_open;               /* true while every way to the code being written passes here */
    const struct value *mask;    /* of the active lanes; null if all are */
    int level;                   /* how many masks have narrowed it */
    int body_level;              /* at which the first lane is sure to be active */
    int arms;                    /* of `?:`, `&&` and `||` around the code, whose values may be computed and not used */
    bool needs_a_lane;           /* the block has code that must not run with none active */
    struct target *targets;      /* that jumps may go to, innermost first */
    uint64_t jumped;             /* bit n: some lanes have gone to the target at depth n */
    struct real_loop *loop;
    int64_t copies; /* that unrolling makes of the code being run */
    function_list callers;
    const struct expr *discarded; /* its value is not used */
    struct expr *streams;         /* null, or the condition on which stores now bypass the cache */
    /* Null, or a variable that is negative until a streaming store sets it to the iterations before a cache line. */
    struct expr *skew;

    struct map *objects, *changing;
    struct map *forms, *atoms, *addresses;
    LIST(struct element *) elements; /* of memory, whose values are at hand */
    LIST(struct form) followed;      /* an address in each stream of consecutive elements */
    object_list pointees;            /* to which some variable has pointed */
    expr_list reduced;               /* the lvalues that stand for the accumulators */
    object_list accumulators;
    int accumulated;                         /* elements of arrays among those */
    variable_list loaded, raised;            /* the roots of loads, and of stores that all lanes make to one place */
    LIST(struct place) flags, uniform_loads; /* constant stores and loads, each at one place */
    variable_list left_behind;               /* those of such stores that are not of constants */
    variable_list globals;                   /* that callees name */
    uint64_t private_bytes;                  /* of one lane's arrays in memory */
    struct expr *variable_bytes;             /* the same, for those whose length is known only at run time */
    LIST(struct place) walkers; /* for each array, a gather in an inner loop whose stride is not a constant */
    bool may_leave_row;         /* the strips are under a test */
    int packings;               /* gathers that are kept */

    struct map *findings, *unrollings;
    bool unhoisted;    /* a finding: nothing may be loaded before the strips */
    bool is_stale;     /* a finding was added */
    bool must_restart; /* a loop will be unrolled, so the findings no longer apply */
    const char *refusal;
    jmp_buf *escape;

    struct tally tally;
    struct history inputs; /* of the expression being run */
    double work[2];        /* on lanes of 4 bytes, and of 8 */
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

/* Ends the run. */
_Noreturn void refuse(struct lanes *lanes, const char *why);
/* The same, but the run goes on, since a later finding may take the reason away. */
void doubt(struct lanes *lanes, const char *why);
void emit(struct lanes *lanes, struct stmt *stmt);
void emit_assignment(struct lanes *lanes, struct expr *target, struct expr *value);
/* Declares a variable that will be assigned. `name` is a whole identifier. */
struct expr *declare_changing(struct lanes *lanes, const char *name, const struct type *type, struct expr *value);
struct expr *declare_constant(struct lanes *lanes, const char *name, struct expr *value);
/* A `char *` to so many aligned bytes, which last for the whole row. */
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
/* The same lanes, in vectors of half or twice the length. */
expr_list regroup(struct lanes *lanes, expr_list parts, int length);
/* Converts each lane. */
expr_list convert_parts(struct lanes *lanes, expr_list parts, const struct type *element);

struct value uniform(const struct type *type, struct expr *scalar);
struct value integer(struct lanes *lanes, const struct type *type, int64_t number);
struct value zero_of(struct lanes *lanes, const struct type *type);
struct value varying(const struct type *type, expr_list parts);
struct value linear(struct lanes *lanes, const struct type *type, struct expr *first, struct expr *stride, bool wraps);
bool is_constant(struct value value, int64_t *number);
/* Its stride if that is a constant, or else its usual one. */
int64_t likely_stride(struct value value);
/* In variables that never change. `name` is a whole identifier, or null. */
struct expr *settle_expr(struct lanes *lanes, struct expr *expr, const char *name);
struct value settle(struct lanes *lanes, struct value value, const char *name);
/* Its vectors, whatever its shape. A pointer gives addresses. */
expr_list parts_of(struct lanes *lanes, struct value value);
/* A number or a pointer, from such vectors. */
struct value from_parts(struct lanes *lanes, const struct type *type, expr_list parts);

/* ---- masks.c ---- */

/* A mask, or a uniform int that is 0 or 1. */
struct value truth_of(struct lanes *lanes, struct value value);
struct value compare(struct lanes *lanes, enum operator_kind op, struct value left, struct value right);
/* These take and give what truth_of does. `op` is `&` or `|`. */
struct value combine(struct lanes *lanes, enum operator_kind op, struct value left, struct value right);
struct value opposite(struct lanes *lanes, struct value truth);
/* As a mask of the loop's usual width. */
struct value usual_mask(struct lanes *lanes, struct value truth);
/* The active lanes for which it holds, as such a mask that is settled. */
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
/* Of numbers that have the type of the result, except for a shift's count. */
struct value operate(struct lanes *lanes, enum operator_kind op, struct value left, struct value right);
struct value negate(struct lanes *lanes, struct value value);
/* `bytes` is a uniform long. */
struct value advance(struct lanes *lanes, struct value pointer, struct value index, struct value bytes);

/* ---- complex.c ---- */

struct value complex_of(struct lanes *lanes, const struct type *type, struct value real, struct value imaginary);
struct value convert_complex(struct lanes *lanes, const struct type *type, struct value value);
/* One operand may be real. */
struct value operate_complex(struct lanes *lanes, enum operator_kind op, const struct type *type, struct value left,
                             struct value right);

/* ---- serial.c: what has no vector form is done for one active lane after another ---- */

struct lane_loop {
    struct expr *lane;
};

struct lane_loop begin_lane_loop(struct lanes *lanes);
/* The value in the loop's lane. */
struct expr *in_lane(struct lanes *lanes, const struct lane_loop *loop, struct value value);
void end_lane_loop(struct lanes *lanes, const struct lane_loop *loop, struct stmt *body, double cycles);
/* The same for a body that is an expression, whose values it returns. */
struct value collect_lanes(struct lanes *lanes, const struct lane_loop *loop, const struct type *type,
                           struct expr *each, double cycles);
void run_atomic(struct lanes *lanes, const struct stmt *atomic);

/* ---- memory.c ---- */

/* Of one number or pointer, which is not in one of the body's objects. */
struct value load_memory(struct lanes *lanes, struct place place);
void store_memory(struct lanes *lanes, struct place place, struct value value);
/* Past the cache, if `lanes->streams` holds and the strip fills whole lines. */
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

/* Of a gather or a scatter. */
void note_distance(struct lanes *lanes, struct place place);
/* May put the loop over strips under a test. */
void avoid_crowding(struct lanes *lanes, struct stmt *strips);

/* ---- packing.c ---- */

/* The same as load_memory, but a gather that an inner loop would repeat is made once. */
struct value load_packed(struct lanes *lanes, struct place place);

/* ---- forms.c ---- */

/* One that is unlike any other, for a value that has just been computed. */
struct form fresh_form(struct lanes *lanes, struct value value);
struct form form_of_element(struct lanes *lanes, const void *element, struct form address);
/* Whether the lanes' addresses stay equally far apart all through the loop, provided that it changes no memory. */
bool lanes_keep_distances(const struct lanes *lanes, struct form address, const struct real_loop *loop);
/* The bytes by which the address moves with a variable that the innermost loop changes; 0 if that is not known. */
int64_t step_in_loop(const struct lanes *lanes, struct form address);
/* Both are unknown if the expression has an effect, or loads what is not at hand. */
struct form value_form(struct lanes *lanes, const struct expr *expr);
struct form address_form(struct lanes *lanes, const struct expr *lvalue);

/* ---- reuse.c ---- */

bool recall_address(struct lanes *lanes, struct form form, struct value *address);
struct value remember_address(struct lanes *lanes, struct form form, struct value address);
struct form loaded_form(struct lanes *lanes, struct form address, const struct type *type);
/* Of one number or pointer, which is not in one of the body's objects. */
struct value load_shared(struct lanes *lanes, struct place place);
void store_shared(struct lanes *lanes, struct place place, struct value value);
/* Whether the strip may load a flag that it stores, under any name. */
bool loads_flag(const struct lanes *lanes);
/* The elements at hand serve every strip. If a store turns out to reach one, the run is repeated with `unhoisted`. */
void pin_elements(struct lanes *lanes);
/* Some lanes may not come to the code that follows. */
void keep_stores(struct lanes *lanes);
void forget_memory(struct lanes *lanes);

/* ---- prefetching.c ---- */

/* Before an access to memory. */
void follow_stream(struct lanes *lanes, struct place place);

/* ---- accumulators.c ---- */

/* Adds to `lanes->accumulators`. */
void start_accumulator(struct lanes *lanes, struct reduction reduction);
/* Combines the lanes' results into the reduction's own variable. */
void finish_accumulator(struct lanes *lanes, struct reduction reduction, struct object *object);

/* ---- hoisting.c ---- */

/* Before the loop over strips. */
void hoist_loads(struct lanes *lanes, const struct stmt *body);

/* ---- tidy.c ---- */

struct stmt *tidy_code(struct arena *arena, struct stmt *code);

/* ---- objects.c: the variables of the body ---- */

/* `key` is what findings about it are filed under. `storage` is null unless memory was provided for it. */
struct object *make_object(struct lanes *lanes, const void *key, const char *name, const struct type *type,
                           const struct region_storage *storage);
/* The `char *` to an object that lies in memory. */
struct expr *object_memory(const struct object *object);
/* One that lasts from strip to strip. */
struct object *make_accumulator(struct lanes *lanes, const void *key, const char *name, const struct type *type);
struct object *object_of(const struct lanes *lanes, const struct variable *variable);
void name_object(struct lanes *lanes, const struct variable *variable, struct object *object);
/* The lanes that are active in the loop's body are now the only ones that can see it. */
void confine_to_loop(struct lanes *lanes, struct object *object);
/* Its values must be read from its variables from now on. It may be null. */
void forget_values(struct object *object);
struct place place_of_object(struct lanes *lanes, struct object *object);
/* That of a scalar's value. */
struct form object_form(const struct object *object);
/* Just after a store to a scalar: its value has that form, if that is known. */
void set_object_form(struct object *object, struct form form);
/* Of one number or pointer. */
struct value load_object(struct lanes *lanes, struct place place);
void store_object(struct lanes *lanes, struct place place, struct value value);
void clear_object(struct lanes *lanes, struct object *object);
/* Returns false, and does nothing, unless the pointer is to the start of an object in memory that all lanes clear
 * alike. */
bool clear_start_of_array(struct lanes *lanes, struct value pointer, struct value bytes);
/* What is known of `key`, which is zeroed at first and lasts from run to run. */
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
/* `value` is as a declaration may have it. */
void initialize(struct lanes *lanes, struct object *object, const struct expr *value);

/* ---- expressions.c ---- */

struct value evaluate(struct lanes *lanes, const struct expr *expr);
/* A number or pointer from outside the loop, which nothing in it can change. */
bool variable_is_fixed(const struct lanes *lanes, const struct variable *variable);
/* A value that running `later` cannot change. */
struct value evaluate_before(struct lanes *lanes, const struct expr *expr, const struct expr *later);
/* `op` is `+` or `-`. */
struct value step_pointer(struct lanes *lanes, enum operator_kind op, struct value pointer, struct value steps);
void note_input(struct lanes *lanes, struct history history);
/* The value being computed is carried to the loop's next iteration. */
void note_chain(struct lanes *lanes);
/* Counts the operation that gave `result`, as it is without lanes. */
void spend(struct lanes *lanes, struct value result, double cycles, double latency);

/* ---- branches.c ---- */

/* Code after which it is not known whether its stores were made. */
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

/* `share` is how often a lane is expected to take it. */
struct branch enter_branch(struct lanes *lanes, struct value truth, double share);
/* Directly after leaving `first`, which was entered on that settled `truth`. */
struct branch enter_otherwise(struct lanes *lanes, const struct branch *first, struct value truth, double share);
/* Adds the code to the block around it. The value, if there is one, becomes valid there; it is unspecified in the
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
    int level;             /* from which a jump is made by all lanes that are left, and so can be a real one */
    struct stmt *marker;   /* the place for the declaration of `gone` */
    struct value *gone;    /* null until some lanes have jumped */
    const char *label;     /* null until a real jump is made */
    struct object *result; /* of a function */
    struct extent extent;
};

/* For the jumps of that kind out of `code`. */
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
/* Asks for the loops around the code that have those bits to be unrolled. Returns whether any can be. */
bool unroll_loops(struct lanes *lanes, unsigned loops);
/* Whether code with those effects may store to anything but the body's objects. */
bool changes_memory(const struct lanes *lanes, const struct effects *effects);
struct tally fresh_tally(double runs);
/* The cycles of one iteration, without lanes and for each width of strip. */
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
/* What a callee's global is called in the vector code. */
struct variable *callee_global(struct lanes *lanes, const struct variable *variable);
/* `name` is from library_math_name. */
double scalar_call_cycles(const char *name);
/* `text` is a decimal constant with no suffix. */
struct value floating(struct lanes *lanes, const struct type *type, const char *text);

#endif
