/* The private header of this folder: the state of a conversion from libclang's cursors to the typed tree, and the
 * functions that its files share.
 *
 * libclang recovers from an error by dropping code. The converter calls such a place a hole. Code is whole if it has no
 * error and no hole, and directives and device code must be whole (errors.c). */
#ifndef FRONTEND_CLANG_CONVERTER_H
#define FRONTEND_CLANG_CONVERTER_H

#include "frontend/clang/copy.h"
#include "frontend/frontend.h"
#include "support/map.h"

#include <clang-c/Index.h>

typedef LIST(CXCursor) cursor_list;

/* A function or variable with linkage. All declarations of its name share one symbol. */
struct symbol {
    const char *name;
    CXCursor latest; /* the last declaration, which has the most complete type */
    CXCursor definition;
    bool is_function, is_file_scope;
    bool has_definition;   /* it has a body, and scan/unused.c did not hide that body */
    bool is_always_inline; /* each declaration at file scope says `inline` and not `extern` */
    bool runs_on_device;
    struct variable *variable;
    struct function *function;
};

struct unfilled_record {
    struct record *record;
    CXType type;
    int depth;
};

struct c_error {
    size_t token;
    const char *message;
};

/* The state for the function that is being converted. */
struct function_scope {
    struct function *function;
    struct map *extents;      /* the length expression of each variable-length array type of libclang's */
    struct map *names;        /* variable_list of the locals, by name */
    struct map *local_labels; /* the names that `__label__` declares */
    struct directive_setting setting;
    bool compute_has_failed;
    int loop_depth;
    size_t statement_end;  /* the last token of the statement converted last */
    stmt_list after_label; /* declarations that follow a label, until the enclosing block takes them */
};

struct converter {
    struct arena *arena;
    const struct tokens *tokens;
    const struct frontend_options *options;
    struct diagnostics *diagnostics;
    struct directive_reader *reader;
    const struct parse_copy *copy;

    struct map *types;      /* converted types, by libclang's canonical type */
    struct map *type_parts; /* how many parts each type has (type_size.c), by the same key */
    struct map *symbols;    /* by name */
    struct map *locals;     /* by the token that declares them */
    LIST(struct unfilled_record) unfilled_records;
    int type_depth;
    bool type_is_variably_modified; /* whether the type being converted involves a variable-length array */
    int extent_count;
    int64_t repeated_items;
    struct map *opaque_initializers; /* initialisers that could not be flattened, by their opening brace */
    struct function_scope scope;

    LIST(struct c_error) errors, refusals;
    LIST(size_t) holes;  /* where libclang's error recovery left something out */
    bool *must_be_whole; /* for each token, whether it is in a directive or in device code */
    bool has_given_up;
    bool has_lax_aliasing;
};

/* cursors.c */
cursor_list children_of(const struct converter *converter, CXCursor cursor);
cursor_list expression_children(const struct converter *converter, CXCursor cursor);
size_t token_at_location(const struct converter *converter, CXSourceLocation location);
struct token_range range_of(const struct converter *converter, CXCursor cursor);
size_t name_token(const struct converter *converter, CXCursor declaration);
const char *take_string(const struct converter *converter, CXString string);
/* Evaluates an integer expression, and ignores any side effects that it has. */
bool evaluate_integer(CXCursor cursor, int64_t *value);
bool is_inside_function(CXCursor declaration);

/* errors.c */
void collect_errors(struct converter *converter, CXTranslationUnit translation);
void note_hole(struct converter *converter, struct token_range range);
void require_whole(struct converter *converter, struct token_range range);
/* Records an error that is reported only if the token turns out to be in device code or in a directive. */
void refuse_on_device(struct converter *converter, size_t token, const char *message);
void give_up(struct converter *converter, size_t token, const char *message);
/* Reports the errors that affect directives or device code. Returns false if part of those could not be converted. */
bool check_wholeness(struct converter *converter);

/* types.c */
const struct type *convert_type(struct converter *converter, CXType type);
/* Converts the type of a value, turning an array or function type into a pointer. This is needed because libclang
 * reports an array parameter `p` with its type as written, and gives `p + 1` that type too. */
const struct type *convert_value_type(struct converter *converter, CXType type);
const struct type *type_with_qualifiers_of(struct arena *arena, const struct type *type, const struct type *model);
/* Whether the type has a variable dimension that was written in a prototype, and so has no value at run time. */
bool type_has_unspecified_extent(const struct type *type);
/* Identifies a canonical type, whatever its qualifiers. */
const void *type_identity(CXType type);

/* spelled.c */
bool declaration_may_alias(const struct converter *converter, CXCursor declaration);
/* Whether a typedef in the type has the `may_alias` attribute. Looks through pointers and arrays. */
bool typedefs_may_alias(const struct converter *converter, CXType type);
bool is_declared_signed(const struct converter *converter, CXCursor field);
bool is_declared_big_endian(const struct converter *converter, CXCursor record);

/* type_size.c: whether the type exceeds the limits in frontend/limits.h. */
bool type_is_too_large(struct converter *converter, CXType type);

/* extents.c: both functions record the length expression (the extent) of each variable-length array that is written in
 * the declaration or type name. */
void declare_extents(struct converter *converter, CXCursor declaration, stmt_list *declarations);
void bind_type_name_extents(struct converter *converter, CXCursor cursor);

/* bounds.c: `extents` are the declarations that convert_parameters made. */
void check_declared_bounds(struct converter *converter, const struct function *function, stmt_list extents);

/* symbols.c */
struct symbol *find_symbol(const struct converter *converter, const char *name);
struct symbol *declare_symbol(struct converter *converter, CXCursor declaration, bool at_file_scope);
struct function *function_of(struct converter *converter, struct symbol *symbol);

/* variables.c */
struct variable *variable_of(struct converter *converter, CXCursor declaration);
void convert_declarations(struct converter *converter, CXCursor statement, stmt_list *into);
void convert_parameters(struct converter *converter, CXCursor definition, stmt_list *extents);

/* expressions.c */
struct expr *convert_expr(struct converter *converter, CXCursor cursor);
struct expr *new_expr(struct converter *converter, enum expr_kind kind, const struct type *type,
                      struct token_range range);
/* Converts a value to a type. Unlike build_convert, it folds no constants. */
struct expr *converted(struct converter *converter, const struct type *type, struct expr *value);
bool has_side_effects(struct expr *expr);

/* operators.c */
struct expr *convert_unary(struct converter *converter, CXCursor cursor, struct token_range range);
struct expr *convert_binary(struct converter *converter, CXCursor cursor, struct token_range range);
struct expr *convert_subscript(struct converter *converter, CXCursor cursor, struct token_range range);
struct expr *convert_member(struct converter *converter, CXCursor cursor, struct token_range range);
void note_address_taken(const struct expr *object);
/* The path of members that leads to the named one, through any anonymous structs and unions. It is empty if the type
 * has no such member. */
designator_path find_member(struct arena *arena, const struct type *type, const char *name);

/* opaque.c */
struct expr *convert_opaque(struct converter *converter, CXCursor cursor, const char *what);
struct expr *convert_asm(struct converter *converter, CXCursor cursor);
/* Makes an opaque node for tokens that libclang dropped, and records the hole. */
struct expr *convert_hole(struct converter *converter, struct token_range range);

/* constants.c */
/* Sets the variable's `constant` or `table`, if its definition gives one. */
void note_constant_value(struct converter *converter, struct variable *variable, CXCursor declaration);

/* initializers.c */
struct expr *convert_initializer(struct converter *converter, const struct type *type, CXCursor cursor);
bool is_designated(CXCursor cursor, const struct converter *converter);

/* statements.c */
struct stmt *convert_stmt(struct converter *converter, CXCursor cursor);
struct stmt *new_stmt(struct converter *converter, enum stmt_kind kind, struct token_range range);

/* markers.c */
struct stmt *convert_marker(struct converter *converter, CXCursor cursor, struct written_directive *written);
void convert_operands(struct converter *converter, CXCursor block, struct written_directive *written);

/* routines.c */
typedef LIST(struct symbol *) symbol_list;
void convert_function(struct converter *converter, struct symbol *symbol);
/* Gives functions their routine directives, then converts whatever device code reaches. */
void convert_device_functions(struct converter *converter, symbol_list with_directives);

/* host_code.c: fills the unit's `host_functions`. Call it last. */
void convert_host_functions(struct converter *converter, symbol_list definitions, struct unit *unit);

#endif
