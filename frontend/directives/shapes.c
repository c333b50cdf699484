/* A shape's content matters only when a clause maps its struct to separate memory, so nothing here judges it. */
#include "frontend/directives/shapes.h"

void shapes_place(struct directive_reader *reader, struct unit *unit)
{
    FOR_EACH (pragma, reader->tokens->shapes) {
        LIST_PUSH(reader->arena, unit->shape_directives, pragma.span);
        const char *word = pragma.text + strspn(pragma.text, " \t");
        if (reader->strict)
            diagnose_error(reader->diagnostics, pragma.span.end - strlen(word),
                           "'%s' is not standard OpenACC; name the struct's members in data clauses instead",
                           *word == 's' ? "shape" : "policy");
    }
}
