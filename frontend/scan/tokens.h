/* The source as an array of tokens, with brackets matched. The front end identifies a position by the index of its
 * token. The first and last tokens are sentinels, so index 0 can mean "none" and every real token has two
 * neighbours. */
#ifndef FRONTEND_SCAN_TOKENS_H
#define FRONTEND_SCAN_TOKENS_H

#include "support/diagnostics.h"

enum token_kind {
    TOKEN_EDGE,
    TOKEN_WORD, /* an identifier or a keyword */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_PUNCTUATOR,
    TOKEN_DIRECTIVE,    /* `#pragma acc`; the directive's own tokens follow */
    TOKEN_DIRECTIVE_END /* empty, at the end of the line */
};

struct token {
    struct span span;
    /* The matching bracket, or the other end of a directive. Only a bracket inside a directive can lack one. */
    size_t partner;
    enum token_kind kind;
    char symbol;           /* a one-character punctuator, or what a digraph stands for; else 0 */
    bool is_omitted;       /* hidden from libclang: see unused.h */
    bool is_declared_name; /* a function's name in its own declaration, which does not count as a use */
};

struct token_range {
    size_t first, last; /* inclusive */
};

/* A pragma that is not OpenACC's. */
struct pragma {
    struct span span;
    const char *text; /* what follows `#pragma` */
    size_t next_token;
};

struct tokens {
    struct arena *arena;
    const struct source *source;
    struct token *at;
    size_t count;
    LIST(struct pragma) pragmas;
    /* The `acc shape` and `acc policy` directives; `text` is what follows `acc`. They stand among a struct's members,
     * and like other pragmas they produce no tokens. */
    LIST(struct pragma) shapes;
};

/* Null, after a message, if the brackets of the C code do not match. */
struct tokens *tokens_scan(struct arena *arena, const struct source *source, struct diagnostics *diagnostics);
/* The tokens of a part of the same source, such as a pragma's text. Brackets that do not match have no partner. */
struct tokens *tokens_scan_part(const struct tokens *file, struct span span);

size_t token_offset(const struct tokens *tokens, size_t index);
const char *token_text(const struct tokens *tokens, size_t index);
bool token_is(const struct tokens *tokens, size_t index, const char *text);
/* `words` are separated by single spaces. */
bool token_is_one_of(const struct tokens *tokens, size_t index, const char *words);
bool tokens_equal(const struct tokens *tokens, size_t first, size_t second);
bool token_opens(const struct tokens *tokens, size_t index);
/* The next token, or the one after the whole group or directive that this one opens. */
size_t token_after(const struct tokens *tokens, size_t index);

struct span tokens_span(const struct tokens *tokens, struct token_range range);
/* The text of the tokens, with `separator` wherever the source has a gap between two of them. */
const char *tokens_text(const struct tokens *tokens, struct token_range range, const char *separator);

#endif
