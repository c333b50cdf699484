/* Runs the front end's steps in order: scan the tokens, parse the directives, hide the code that they do not need, and
 * build the tree with libclang. If device code has OpenMP pragmas, they are rewritten and the steps run again. */
#include "frontend/frontend.h"

#include "frontend/clang/convert.h"
#include "frontend/directives/shapes.h"
#include "frontend/directives/stacked.h"
#include "frontend/openmp/openmp.h"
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

static struct unit *parse_tokens(struct tokens *tokens, const struct frontend_options *options,
                                 struct diagnostics *diagnostics)
{
    struct unit *unit = ARENA_NEW(tokens->arena, struct unit, .source = tokens->source);
    struct directive_reader reader = {
        .arena = tokens->arena, .tokens = tokens, .diagnostics = diagnostics, .strict = options->strict};
    read_directives(&reader);
    shapes_place(&reader, unit);
    if (!reader.directives.count)
        return unit;
    omit_unused_code(tokens, options->lists_host_functions);
    if (!check_nesting(tokens, diagnostics) || !convert_unit(&reader, options, unit))
        return NULL;
    list_directives(&reader, unit);
    find_stacked_pragmas(&reader, unit);
    return unit;
}

/* Parses the text in which OpenMP's pragmas were rewritten. From here on, messages refer to that text. Warnings are
 * turned off, because the first parse has given them. */
static struct unit *parse_respelled(struct respelling respelling, const struct frontend_options *options,
                                    struct diagnostics *diagnostics, struct tokens **tokens)
{
    bool were_off = diagnostics->warnings_are_off;
    diagnostics->source = respelling.source;
    diagnostics->reported = NULL;
    diagnostics->warnings_are_off = true;
    *tokens = tokens_scan(diagnostics->arena, respelling.source, diagnostics);
    struct unit *unit = *tokens ? parse_tokens(*tokens, options, diagnostics) : NULL;
    diagnostics->warnings_are_off = were_off;
    if (!unit)
        return NULL;
    FOR_EACH (offset, respelling.comparisons)
        FOR_EACH (directive, unit->directives)
            directive->may_compare |= directive->span.begin == offset;
    return unit;
}

struct unit *frontend_parse(struct arena *arena, const struct source *source, const struct frontend_options *options,
                            struct diagnostics *diagnostics)
{
    struct tokens *tokens = tokens_scan(arena, source, diagnostics);
    struct unit *unit = tokens ? parse_tokens(tokens, options, diagnostics) : NULL;
    if (!unit || diagnostics->error_count)
        return unit;
    /* This must follow a first parse, because only the tree shows which OpenMP pragmas are in device code. */
    struct respelling respelling = openmp_respell(tokens, unit, options->has_openmp, diagnostics);
    if (respelling.source && !diagnostics->error_count)
        unit = parse_respelled(respelling, options, diagnostics, &tokens);
    if (unit && options->has_openmp)
        openmp_check_names(tokens, unit, diagnostics);
    return unit;
}
