/* PGI's `shape` and `policy` directives, which stand among a struct's members and say what its pointers lead to. */
#ifndef FRONTEND_DIRECTIVES_SHAPES_H
#define FRONTEND_DIRECTIVES_SHAPES_H

#include "frontend/directives/written.h"
#include "frontend/frontend.h"

/* Fills the unit's `shape_directives`. They are errors in strict mode. */
void shapes_place(struct directive_reader *reader, struct unit *unit);

#endif
