/* The C printer that every target shares. A dialect takes over the nodes that its language writes differently. */
#ifndef LOWERING_PRINT_PRINTER_H
#define LOWERING_PRINT_PRINTER_H

#include "lowering/analysis/loop_form.h"
#include "lowering/plan.h"
#include "support/text.h"
#include "support/trie.h"

enum {
    PRECEDENCE_COMMA = 1,
    PRECEDENCE_ASSIGN = 2,
    PRECEDENCE_CONDITIONAL = 3,
    PRECEDENCE_UNARY = 14,
    PRECEDENCE_POSTFIX = 15
};

struct printer;

/* The pieces of an atomic construct, as text. The dialect's code must leave the location's old value in `old`. Unless
 * `update` is null, it must also compute `update` into `new` and store it. */
struct atomic_text {
    const struct type *type;
    const struct variable *root; /* the variable from which the location is reached, or null */
    const char *at, *operand, *old, *new, *update;
    bool needs_old;
    enum operator_kind op; /* if the update is `old op operand` in the location's own type; else OPERATOR_NONE */
};

/* What a target's language does differently from C. Each hook may be null, and returns null or false to leave a node to
 * the printer. */
struct dialect {
    const char *prefix;  /* before each of the user's identifiers */
    const char *pointee; /* a qualifier for whatever a pointer points to */
    /* The language is not the host's C. It has no bit-fields, no qualifier but volatile, and none of the user's
     * declarations. It also lacks the arrays that type_is_flattened() describes: a record leaves those out, and a
     * pointer to one points to its first element. */
    bool is_foreign;
    const char *(*type)(struct printer *printer, const struct type *type);
    /* the result must bind as tightly as a postfix expression */
    const char *(*expr)(struct printer *printer, const struct expr *expr);
    const char *(*test)(struct printer *printer, const struct expr *expr); /* the same, for a condition */
    bool (*stmt)(struct printer *printer, const struct stmt *stmt);
    void (*atomic)(struct printer *printer, const struct atomic_text *atomic);
};

/* A snapshot of all the names in scope, taken each time a name is bound. */
struct binding {
    const struct trie *names;   /* by variable */
    const struct trie *numbers; /* by the hash of each taken name: the suffixes up to this number are taken too */
};

struct named_record {
    const struct record *record;
    const char *name;
};

struct printer {
    struct arena *arena;
    struct plan *plan;
    const struct dialect *dialect;
    struct text *out;
    /* Collects the types and declarations that must come before the printed code. It is null where the user's own
     * declarations are in scope. */
    struct text *needs;
    bool marks_lines, is_for_messages;
    bool is_apart; /* the code is compiled apart from the user's text, so `needs` also gets file-scope declarations */
    int record_depth;              /* how deeply the record definitions being printed are nested */
    LIST(struct binding) bindings; /* innermost last */
    const struct expr *last_binary;
    struct text last_binary_text;
    LIST(struct named_record) records;
    LIST(const void *) declared; /* the functions and variables that `needs` has declared */
    struct map *named;           /* the same, for things that are known only by name */
    size_t marked;               /* the offset of the last line marker */
    variable_list copied;        /* variables whose names go to their copies; see print_leave_names_to_copies */
    void *context;               /* the dialect's */
};

/* ---- names.c ---- */

/* Gives the variable a name that hides no name in use. The name lasts until the scope is left. */
const char *print_bind(struct printer *printer, const struct variable *variable);
void print_bind_as(struct printer *printer, const struct variable *variable, const char *text);
/* A name for a temporary, chosen as by print_bind. */
const char *print_temporary(struct printer *printer, const char *name);
/* Reserves the names of the variables and functions that the code uses from outside, so that no new name hides them. */
void print_reserve_names(struct printer *printer, const struct stmt *code);
void print_reserve_functions(struct printer *printer, const struct stmt *code); /* those of functions alone */
bool print_is_bound(const struct printer *printer, const struct variable *variable);
const char *print_variable(struct printer *printer, const struct variable *variable);
const char *print_function(struct printer *printer, const struct function *function);

size_t print_enter_scope(const struct printer *printer);
void print_leave_scope(struct printer *printer, size_t scope);
/* Unbinds the variables that were bound in the scope, but keeps their names taken. */
void print_unbind_since(struct printer *printer, size_t scope);

/* Formats a string in the arena of the variable `printer`, which must be in scope. */
#define FORMAT(...) arena_format(printer->arena, __VA_ARGS__)

/* ---- types.c ---- */

/* Wraps the definitions of structs that are shared with libacc, so that -fpack-struct does not affect them. */
const char *print_unpacked(const struct plan *plan, const char *definitions);
/* Whether the type is an array in which some dimension's length is variable, unknown or zero. */
bool type_is_flattened(const struct type *type);
/* `name` may be empty. A `const` on the object itself is left out. */
const char *print_declarator(struct printer *printer, const struct type *type, const char *name);
/* Adds a parameter's or a result's type to a hash. Two types hash alike if device code in different files can pass one
 * as the other, as it can with any two pointers. */
uint64_t print_hash_passed_type(const struct type *type, uint64_t hash);
const char *print_type(struct printer *printer, const struct type *type);
const char *print_member_name(struct printer *printer, const struct member *member);

/* ---- expressions.c ---- */

/* In parentheses if it binds less tightly than `precedence`. */
const char *print_expr(struct printer *printer, const struct expr *expr, int precedence);
const char *print_test(struct printer *printer, const struct expr *expr, int precedence);
/* Like print_expr, but does not offer the top node to the dialect. */
const char *print_plain_expr(struct printer *printer, const struct expr *expr, int precedence);
/* As a user would write it, for messages. */
const char *describe_expr(struct plan *plan, const struct expr *expr);

/* ---- statements.c ---- */

#define PRINT(printer, ...) text_lines((printer)->out, __VA_ARGS__)

/* Whether the output must be C89. If so, a `for` that declares its index is printed inside a block. */
bool printer_is_c89(const struct printer *printer);
void print_stmt(struct printer *printer, const struct stmt *stmt);
/* Prints a statement inside braces that the caller prints, so a block's own braces are left out. */
void print_body(struct printer *printer, const struct stmt *stmt);
/* Like print_body, but the names that it declares stay taken, so that more declarations may follow. */
void print_in_place(struct printer *printer, const struct stmt *stmt);
/* Prints a line marker for the source at `offset`. With `is_generated`, the marker also turns off the host compiler's
 * warnings. */
void print_line_marker(struct printer *printer, size_t offset, bool is_generated);
/* Declares a temporary with that value, and returns it. */
struct expr *print_named_value(struct printer *printer, const char *name, const struct type *type, struct expr *value);

/* ---- debugging.c ---- */

/* Under -g, repeats each line marker before every line that follows it. Those lines would otherwise count as later
 * lines of the user's file. Without -g, it keeps a marker only where the line changes. */
const char *print_hold_lines(const struct plan *plan, const char *code);
/* Under -g, if the body makes a copy of a variable, as for a reduction, the copy gets the user's name and the original
 * is renamed. */
void print_leave_names_to_copies(struct printer *printer, const struct kernel *kernel, const struct stmt *body);

/* ---- loops.c ---- */

struct printed_loop {
    struct loop_form form; /* its bounds refer to values that have already been computed */
    const char *trips;
    const struct type *counter; /* the type of iteration numbers: unsigned long, unless the target changes it */
};

/* Declares the bounds and trip counts of a group's loops, in the caller's scope. An inner loop's count means nothing if
 * an outer one's is 0. */
struct printed_loop *print_group_bounds(struct printer *printer, stmt_list loops);
/* A name for a temporary, made from the index's. */
const char *print_loop_temporary(struct printer *printer, const struct printed_loop *loop, const char *role);
/* The index's value after the number of steps in `iteration`, of type `counter`. */
const char *print_index_at(struct printer *printer, const struct printed_loop *loop, const char *iteration);
void print_index(struct printer *printer, const struct printed_loop *loop, const char *value);
/* The iteration number of loop `which`, given an iteration number of all the loops collapsed into one. */
const char *print_place(struct printer *printer, const struct printed_loop *loops, size_t count, size_t which,
                        const char *iteration);
/* Declares the loops' indices, given an iteration number of all the loops collapsed into one. */
void print_indices(struct printer *printer, const struct printed_loop *loops, size_t count, const char *iteration);
const char *print_product(struct printer *printer, const struct printed_loop *loops, size_t count);

struct gang_share {
    const char *first, *end; /* the names to declare */
    const char *total, *id, *size;
    const char *block_start; /* the target's function that divides iterations into blocks */
};

/* Declares the range of iterations that a gang runs. With a chunk size it does so inside a loop over the chunks, which
 * the caller must close. */
void print_gang_share(struct printer *printer, const struct loop_plan *plan, struct gang_share share);

/* ---- atomic.c ---- */

void print_atomic(struct printer *printer, const struct stmt *stmt);

#endif
