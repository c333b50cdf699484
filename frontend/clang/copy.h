/* The parse copy: the version of the source that libclang is given. libclang does not know OpenACC, so each directive
 * is replaced by a marker, a piece of plain C that holds the directive's expressions as statements. libclang then
 * resolves their names and types in the directive's own scope.
 *
 *     if (0) { (a); (n * m); } else <statement>       a construct
 *     { (a); (n); }                                   any other directive
 *     static void __acc_marker_7(void) { (g); }       outside a function
 *
 * Every byte of the copy maps back to a token of the source. A marker's start maps to its directive's first token. */
#ifndef FRONTEND_CLANG_COPY_H
#define FRONTEND_CLANG_COPY_H

#include "frontend/directives/written.h"
#include "frontend/frontend.h"
#include "support/text.h"

/* In a declaration as libclang prints it, each alignment that it requests follows this text. */
#define ALIGNMENT_PREFIX "sizeof(signed char["

struct copied_token {
    size_t offset, token;
};

struct parse_copy {
    struct text text;
    LIST(struct copied_token) pieces;
};

struct parse_copy *parse_copy_create(const struct directive_reader *reader, const struct frontend_options *options);
size_t parse_copy_token(const struct parse_copy *copy, size_t offset);

#endif
