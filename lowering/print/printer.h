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

/* An atomic construct's pieces, as text. The dialect leaves the location's value in `old`, and unless `update` is
 * null it also leaves that expression's value in `new`, and stores it. */
struct atomic_text {
    const struct type *type;
    const struct variable *root; /* from which the location is reached, or null */
    const char *at, *operand, *old, *new, *update;
    bool needs_old;
    enum operator_kind op; /* if the update is `old op operand` in the location's own type; else OPERATOR_NONE */
};

/* Each hook may be null, and returns null or false to leave a node to the printer. */
struct dialect {
    const char *prefix;  /* before each of the user's identifiers */
    const char *pointee; /* a qualifier for whatever a pointer points to */
    /* It has no bit-fields or qualifiers but volatile, and none of the user's declarations. Nor has it the arrays that
     * type_is_flattened() describes: a record leaves those out, and a pointer to one points to its first element. */
    bool is_foreign;
    const char *(*type)(struct printer *printer, const struct type *type);
    const char *(*expr)(struct printer *printer, const struct expr *expr); /* binds as a postfix expression */
    const char *(*test)(struct printer *printer, const struct expr *expr); /* the same, for a condition */
    bool (*stmt)(struct printer *printer, const struct stmt *stmt);
    void (*atomic)(struct printer *printer, const struct atomic_text *atomic);
};

/* All that is in scope once a name has been bound. */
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
    /* Gathers the types and declarations that what is printed needs before it. It is null where the user's own are in
     * scope. */
    struct text *needs;
    bool marks_lines, is_for_messages;
    bool is_apart;                 /* from the user's text, so that `needs` gets even what is declared at file scope */
    int record_depth;              /* of the definitions being printed */
    LIST(struct binding) bindings; /* innermost last */
    const struct expr *last_binary;
    struct text last_binary_text;
    LIST(struct named_record) records;
    LIST(const void *) declared; /* functions and variables that `needs` has */
    struct map *named;           /* the same, for what has only a name */
    size_t marked;               /* the offset of the last line marker */
    variable_list copied;        /* which leave their names to their copies */
    void *context;               /* the dialect's */
};

/* ---- names.c ---- */

/* Gives the variable a name that hides nothing in use, until the scope is left. */
const char *print_bind(struct printer *printer, const struct variable *variable);
void print_bind_as(struct printer *printer, const struct variable *variable, const char *text);
/* A name for a temporary, on the same terms. */
const char *print_temporary(struct printer *printer, const char *name);
/* Keeps the names of what the code uses from outside it. */
void print_reserve_names(struct printer *printer, const struct stmt *code);
void print_reserve_functions(struct printer *printer, const struct stmt *code); /* those of functions alone */
bool print_is_bound(const struct printer *printer, const struct variable *variable);
const char *print_variable(struct printer *printer, const struct variable *variable);
const char *print_function(struct printer *printer, const struct function *function);

size_t print_enter_scope(const struct printer *printer);
void print_leave_scope(struct printer *printer, size_t scope);
/* Variables lose the names that they were given in the scope, which stay taken. */
void print_unbind_since(struct printer *printer, size_t scope);

/* A string in the arena of the `printer` in scope. */
#define FORMAT(...) arena_format(printer->arena, __VA_ARGS__)

/* ---- types.c ---- */

/* Definitions of structs that libacc shares, shielded from -fpack-struct. */
const char *print_unpacked(const struct plan *plan, const char *definitions);
/* An array whose length, or whose element's, is variable, unknown or zero. */
bool type_is_flattened(const struct type *type);
/* `name` may be empty. A `const` on the object itself is left out. */
const char *print_declarator(struct printer *printer, const struct type *type, const char *name);
/* Adds a parameter's or a result's type to a hash. Two types add the same if device code from different files can pass
 * one for the other, as it can any two pointers. */
uint64_t print_hash_passed_type(const struct type *type, uint64_t hash);
const char *print_type(struct printer *printer, const struct type *type);
const char *print_member_name(struct printer *printer, const struct member *member);

/* ---- expressions.c ---- */

/* In parentheses if it binds less tightly than `precedence`. */
const char *print_expr(struct printer *printer, const struct expr *expr, int precedence);
const char *print_test(struct printer *printer, const struct expr *expr, int precedence);
/* Without asking the dialect about the node itself. */
const char *print_plain_expr(struct printer *printer, const struct expr *expr, int precedence);
/* As a user would write it, for messages. */
const char *describe_expr(struct plan *plan, const struct expr *expr);

/* ---- statements.c ---- */

#define PRINT(printer, ...) text_lines((printer)->out, __VA_ARGS__)

/* Then a `for` that declares its index is printed inside a block. */
bool printer_is_c89(const struct printer *printer);
void print_stmt(struct printer *printer, const struct stmt *stmt);
/* Without the braces of a block, inside ones that the caller prints. */
void print_body(struct printer *printer, const struct stmt *stmt);
/* The same, but the names that it declares stay taken, so that more declarations may follow. */
void print_in_place(struct printer *printer, const struct stmt *stmt);
/* Says that what follows is generated from the code at `offset`, and is not to be warned about. */
void print_line_marker(struct printer *printer, size_t offset, bool is_generated);
/* Declares a temporary with that value, and returns it. */
struct expr *print_named_value(struct printer *printer, const char *name, const struct type *type, struct expr *value);

/* ---- debugging.c ---- */

/* Under -g, repeats each line marker before every line that follows it, which would else count as a later line of the
 * user's. Otherwise it leaves a marker only where the line changes. */
const char *print_hold_lines(const struct plan *plan, const char *code);
/* Under -g: where the body makes a copy of a variable, as for a reduction, the copy will get the name. */
void print_leave_names_to_copies(struct printer *printer, const struct kernel *kernel, const struct stmt *body);

/* ---- loops.c ---- */

struct printed_loop {
    struct loop_form form; /* over values that are already computed */
    const char *trips;
    const struct type *counter; /* of iteration numbers: an unsigned long, unless the target changes that */
};

/* Declares the bounds and trip counts of a group's loops, in the caller's scope. An inner loop's count means nothing if
 * an outer one's is 0. */
struct printed_loop *print_group_bounds(struct printer *printer, stmt_list loops);
/* A name for a temporary, made from the index's. */
const char *print_loop_temporary(struct printer *printer, const struct printed_loop *loop, const char *role);
/* The index's value after the number of steps in `iteration`, of type `counter`. */
const char *print_index_at(struct printer *printer, const struct printed_loop *loop, const char *iteration);
void print_index(struct printer *printer, const struct printed_loop *loop, const char *value);
/* The number of one loop's iteration, given that of the loops' product. */
const char *print_place(struct printer *printer, const struct printed_loop *loops, size_t count, size_t which,
                        const char *iteration);
/* Declares the loops' indices for one iteration of their product. */
void print_indices(struct printer *printer, const struct printed_loop *loops, size_t count, const char *iteration);
const char *print_product(struct printer *printer, const struct printed_loop *loops, size_t count);

struct gang_share {
    const char *first, *end; /* the names to declare */
    const char *total, *id, *size;
    const char *block_start; /* the target's function that divides iterations into blocks */
};

/* Declares the iterations that a gang runs; with a chunk size, inside a loop that is left open. */
void print_gang_share(struct printer *printer, const struct loop_plan *plan, struct gang_share share);

/* ---- atomic.c ---- */

void print_atomic(struct printer *printer, const struct stmt *stmt);

#endif
