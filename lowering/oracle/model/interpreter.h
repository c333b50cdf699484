/* The private header of the symbolic interpreter, which builds the model of model.h. */
#ifndef LOWERING_ORACLE_MODEL_INTERPRETER_H
#define LOWERING_ORACLE_MODEL_INTERPRETER_H

#include "lowering/analysis/effects.h"
#include "lowering/oracle/model/model.h"
#include "support/trie.h"

/* A symbolic value. An integer is `number`, and a pointer is `number` bytes from `base`. For any other type, only
 * `variation` is known. */
struct value {
    struct poly number;
    struct base *base;
    enum variation variation;
    bool may_wrap; /* unsigned, or under -fwrapv: `number` is right only modulo the type's range */
};

struct binding {
    struct variable *variable;
    struct value value;
    const struct binding *earlier;
    const struct trie *by_variable; /* an index of this binding and the earlier ones */
};

struct state {
    const struct binding *bindings;
    const struct context *context;
    bool is_dead; /* control has jumped away, so this point is not reached */
};

/* A cached value, reused each time the same load (from `address`) or the same expression (`expr`) is met. */
struct remembered {
    struct address address;
    const struct expr *expr;
    struct value value;
    bool is_named;
};

struct call_frame {
    const struct function *function;
    struct value result;
    int returns; /* `result` is the call's value only if this is 1 */
    int depth;
    bool is_in_loop;
    struct call_frame *caller;
};

struct switch_frame {
    const struct context *context;
    variable_list written;
};

struct interpreter {
    struct algebra *algebra;
    struct arena *arena;
    const struct model_request *request;
    struct model model;
    struct effects effects;  /* of the scope */
    variable_list in_memory; /* scalars that may change other than by an assignment to their name in the scope */
    bool calls_unseen, has_labels, has_switch, has_buried_case;
    const struct binding *initial;
    struct map *bases; /* the model's, by kind and variable */
    LIST(struct remembered) remembered;
    struct state state;
    bool is_inside; /* the run is inside the focus or, if there is no focus, inside any loop */
    const struct stmt *nest, *atomic;
    uint64_t open_loops, loop, newest_loop; /* loop bits, as in struct traits; `loop` is the innermost open loop */
    const struct expr *call;                /* the outermost call being run, or null */
    int part;
    struct call_frame *frame;
    const struct switch_frame *switch_frame;
    const struct whole_loop *whole_loops; /* the innermost first */
};

/* ---- state.c ---- */

enum variation value_variation(struct value value);
/* A new unknown value that varies at most as much as `variation` says. */
struct value value_unknown(struct interpreter *interpreter, const struct type *type, enum variation variation);
/* A new unknown value that may be different each time control reaches this point. */
struct value value_arbitrary(struct interpreter *interpreter, const struct type *type);
struct value value_select(struct interpreter *interpreter, const struct type *type, const struct formula *test,
                          struct value yes, struct value no);
void value_escape(struct interpreter *interpreter, struct value value);

/* Whether the variable's value is followed through the code, rather than loaded from memory. */
bool state_tracks(const struct interpreter *interpreter, const struct variable *variable);
struct value state_lookup(struct interpreter *interpreter, struct variable *variable);
bool state_has_changed(const struct interpreter *interpreter, const struct variable *variable);
void state_bind(struct interpreter *interpreter, struct variable *variable, struct value value);
void state_forget(struct interpreter *interpreter, variable_list variables);

/* Returns the bit for a new loop, and adds it to `open_loops`. */
uint64_t state_open_loop(struct interpreter *interpreter);
void state_restrict(struct interpreter *interpreter, const struct formula *bounds);
void state_assume(struct interpreter *interpreter, const struct formula *condition);
/* Marks the context as inexact: some iterations in its domain may not reach the code that follows. */
void state_blur(struct interpreter *interpreter);

/* To run a two-way branch, call branch_begin, run the true side, call branch_otherwise, run the false side, and call
 * branch_end. */
struct branch {
    const struct formula *test;
    struct state before, after_yes;
    const struct context *yes_context, *no_context;
    size_t first_yes, first_no; /* where each side's accesses start in the model's list */
};
struct branch branch_begin(struct interpreter *interpreter, const struct formula *test);
void branch_otherwise(struct interpreter *interpreter, struct branch *branch);
void branch_end(struct interpreter *interpreter, const struct branch *branch);

/* ---- memory.c ---- */

struct base *memory_base(struct interpreter *interpreter, enum base_kind kind, struct variable *variable);
struct poly memory_size_of(struct interpreter *interpreter, const struct type *type);
struct value memory_advance(struct interpreter *interpreter, const struct type *pointer_type, struct value pointer,
                            struct poly elements);
struct address memory_locate(struct interpreter *interpreter, const struct expr *lvalue);
struct value memory_load(struct interpreter *interpreter, const struct expr *lvalue, struct address address);
/* Null if accesses here are not recorded. */
struct access *memory_record(struct interpreter *interpreter, const struct expr *lvalue, struct address address,
                             bool is_write);
void memory_record_scalar(struct interpreter *interpreter, const struct expr *name, bool is_write);
void memory_obstruct(struct interpreter *interpreter, const struct expr *expr);
bool access_same(const struct access *a, const struct access *b);

/* ---- loads.c ---- */

/* Gives a stable load (one that always yields the same value) a value that a run-time guard can refer to. Fails unless
 * the load can be made safely when the scope starts. */
bool load_name(struct interpreter *interpreter, const struct expr *lvalue, struct address address, struct value *value);

/* ---- integers.c ---- */

enum wrapping { WRAPPING_EXACT, WRAPPING_MAY_ASSUME };

/* Whether the number is, or can be assumed to be, within the limits whenever control reaches this point. */
bool integer_stays_within(struct interpreter *interpreter, struct poly number, struct interval limits,
                          enum wrapping wrapping);
/* The value's exact integer, after any wrapping. */
struct poly integer_exact(struct interpreter *interpreter, const struct type *type, struct value value,
                          enum wrapping wrapping);
struct value integer_constant(struct interpreter *interpreter, const struct type *type, int64_t constant);
struct value integer_convert(struct interpreter *interpreter, const struct type *from, const struct type *to,
                             struct value value);
struct value integer_operate(struct interpreter *interpreter, enum operator_kind op, const struct type *type,
                             struct value left, struct value right);
const struct formula *integer_compare(struct interpreter *interpreter, enum operator_kind op, const struct type *type,
                                      struct value left, struct value right);

/* ---- wide.c ---- */

/* A run-time condition keeps a 64-bit value within these limits, so that a sum of a few such values cannot wrap. */
extern const struct interval wide_limits;

/* Notes that the code from here on is inside a loop that runs all its iterations. */
void wide_enter_loop(struct interpreter *interpreter, const struct counted_loop *counted);
/* integer_exact for 64-bit types. Unless `keeps_sign` is set, a result whose magnitude exceeds 2^61 may be off by 2^64.
 * That is harmless: no valid subscript is so large, and unsigned operators treat the two numbers alike. */
struct poly wide_exact(struct interpreter *interpreter, struct poly number, bool keeps_sign, enum wrapping wrapping);

/* ---- expressions.c ---- */

struct value evaluate_expr(struct interpreter *interpreter, const struct expr *expr);
/* An integer's exact value. */
struct poly evaluate_exact(struct interpreter *interpreter, const struct expr *expr);
const struct formula *evaluate_condition(struct interpreter *interpreter, const struct expr *expr);

/* ---- statements.c and loops.c ---- */

void run_stmt(struct interpreter *interpreter, const struct stmt *stmt);
void run_declaration(struct interpreter *interpreter, struct variable *variable, struct value value);
struct counted_loop run_loop(struct interpreter *interpreter, const struct stmt *loop);

#endif
