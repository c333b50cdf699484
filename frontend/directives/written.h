/* A directive as the user wrote it, while the front end is still reading it. Reading takes three steps. First its
 * syntax is parsed from the tokens. Then libclang gives types to its operands, in the scope where the directive stands.
 * Finally its `struct directive` is completed and checked. */
#ifndef FRONTEND_DIRECTIVES_WRITTEN_H
#define FRONTEND_DIRECTIVES_WRITTEN_H

#include "frontend/directives/table.h"
#include "frontend/scan/tokens.h"

enum { ALL_DEVICES = (1 << DEVICE_KIND_COUNT) - 1 };

/* A C expression inside a directive. */
struct operand {
    struct token_range range;
    struct expr *value; /* an array is not converted to a pointer */
};

struct written_range {
    size_t bracket;
    struct operand *lower, *length; /* null where omitted */
    bool is_subscript;              /* has no colon */
};

struct written_item {
    struct token_range range;
    struct operand *base;
    LIST(struct written_range) ranges;
};

struct written_clause {
    const struct clause_syntax *syntax;
    struct clause *clause;
    size_t token;
    LIST(struct written_item *) items;
    LIST(struct operand *) values; /* null for `*` */
    struct operand *number, *chunk, *device_number;
    const char *bound_name;
};

struct written_directive {
    struct directive *directive;
    const struct directive_syntax *syntax; /* null if the name is unknown and resembles no known one */
    size_t token;
    LIST(struct written_clause *) clauses;
    LIST(struct operand *) operands;
    size_t routine_name;
    bool at_file_scope;
    bool takes_statement;
    bool has_marker; /* a marker stands for it in the parse copy (clang/copy.h) */
    bool was_reached;
    bool has_failed;
};

struct directive_reader {
    struct arena *arena;
    const struct tokens *tokens;
    struct diagnostics *diagnostics;
    bool strict;
    LIST(struct written_directive *) directives; /* in source order */
    struct map *subscripts_taken_as_lengths;
    struct map *shapes; /* the `shape` and `policy` directives of each struct, by its opening brace */
};

/* The context of a directive, as far as its meaning depends on that. */
struct directive_setting {
    const struct directive *compute; /* the enclosing compute construct, or null */
    struct token_range statement;    /* the directive's statement, if it is a construct */
    const struct enclosing_loop {
        const struct stmt *loop; /* only its header has been converted so far */
        const struct enclosing_loop *outer;
    } *loops;
};

/* Parses every directive of the source, and checks its syntax and its place. */
void read_directives(struct directive_reader *reader);
/* The directive that the token is part of, or null. */
struct written_directive *written_directive_at(const struct directive_reader *reader, size_t token);
/* The last step, once libclang has typed the operands: checks the values and builds the list of clauses. */
void complete_directive(struct directive_reader *reader, struct written_directive *written,
                        const struct directive_setting *setting);

/* Reports an error, which makes the directive fail. Returns false. */
bool reject(struct directive_reader *reader, struct written_directive *written, size_t token, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool reject_declaration_after(struct directive_reader *reader, struct written_directive *written);
bool reject_named_shape(struct directive_reader *reader, struct written_directive *written, size_t token);
/* Reports a form that is not standard OpenACC. In strict mode that is an error. Otherwise the form is accepted, with a
 * warning if accc has to guess its meaning; `guess` then says what accc assumes. The message reads "`what` is not
 * standard OpenACC; `remedy`". */
void note_dialect(struct directive_reader *reader, struct written_directive *written, size_t token, const char *what,
                  const char *guess, const char *remedy);

/* The parts of read_directives and complete_directive. */
void parse_directive(struct directive_reader *reader, struct written_directive *written);
bool parse_argument(struct directive_reader *reader, struct written_directive *written, struct written_clause *clause,
                    size_t open);
void check_clause_set(struct directive_reader *reader, struct written_directive *written);
void resolve_device_types(struct directive_reader *reader, struct written_directive *written);
void complete_items(struct directive_reader *reader, struct written_directive *written, struct written_clause *clause,
                    const struct directive_setting *setting);
void merge_repeated_items(struct directive_reader *reader, struct written_directive *written);

#endif
