/* The copy of the source that libclang parses. It is plain C: each directive becomes a marker that holds its operands
 * as statements, so that they are typed in the directive's scope.
 *
 *     if (0) { (a); (n * m); } else <statement>       a construct
 *     { (a); (n); }                                   any other directive
 *     static void __acc_marker_7(void) { (g); }       outside a function
 *
 * Every byte of the copy belongs to a token of the source. A marker starts with its directive's first token. */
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
