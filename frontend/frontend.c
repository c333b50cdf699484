/* The steps of the front end. */
#include "frontend/frontend.h"

#include "frontend/clang/convert.h"
#include "frontend/directives/stacked.h"
#include "frontend/scan/nesting.h"
#include "frontend/scan/unused.h"

static void list_directives(const struct directive_reader *reader, struct unit *unit)
{
    FOR_EACH (written, reader->directives) {
        if (written->has_failed)
            continue;
        LIST_PUSH(reader->arena, unit->directives, written->directive);
        if (written->at_file_scope)
            LIST_PUSH(reader->arena, unit->file_directives, written->directive);
    }
}

struct unit *frontend_parse(struct arena *arena, const struct source *source, const struct frontend_options *options,
                            struct diagnostics *diagnostics)
{
    struct tokens *tokens = tokens_scan(arena, source, diagnostics);
    if (!tokens)
        return NULL;
    struct unit *unit = ARENA_NEW(arena, struct unit, .source = source);
    struct directive_reader reader = {
        .arena = arena, .tokens = tokens, .diagnostics = diagnostics, .strict = options->strict};
    read_directives(&reader);
    if (!reader.directives.count)
        return unit;
    omit_unused_code(tokens);
    if (!check_nesting(tokens, diagnostics) || !convert_unit(&reader, options, unit))
        return NULL;
    list_directives(&reader, unit);
    find_stacked_pragmas(&reader, unit);
    return unit;
}
