/* The source as tokens, with brackets matched. Within the front end a place is the index of a token. The first and
 * last tokens are sentinels, so 0 can mean "none" and every real token has neighbours. */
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
    bool is_omitted;       /* libclang need not see it: see unused.h */
    bool is_declared_name; /* names a function in its own declaration, which does not make it used */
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
    /* `acc shape` and `acc policy`, whose text follows `acc`. They describe a struct and stand among its members, so
     * they leave no tokens either. */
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
/* With `separator` wherever the source has a gap. */
const char *tokens_text(const struct tokens *tokens, struct token_range range, const char *separator);

#endif
