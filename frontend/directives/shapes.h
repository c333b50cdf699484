/* PGI's `shape` and `policy` directives, which stand among a struct's members and say what its pointers lead to. */
#ifndef FRONTEND_DIRECTIVES_SHAPES_H
#define FRONTEND_DIRECTIVES_SHAPES_H

#include "frontend/directives/written.h"
#include "frontend/frontend.h"
#include "frontend/shape.h"

/* Finds the struct that each directive stands in, and fills the unit's `shape_directives`. In strict mode they are
 * errors. */
void shapes_place(struct directive_reader *reader, struct unit *unit);

/* Parses the directives of a record whose members are known. `definition` is the first token of its definition. Returns
 * null if it has none. */
const struct record_shape *shapes_read(const struct directive_reader *reader, const struct record *record,
                                       size_t definition);

#endif
