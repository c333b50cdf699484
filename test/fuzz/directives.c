/* Fuzzes all that reads a source before libclang does: line markers, the scanner, the directive parser, the limits, and
 * their messages. The input is a preprocessed file. */
#include "frontend/directives/written.h"
#include "frontend/scan/nesting.h"
#include "frontend/scan/unused.h"
#include "support/original.h"
#include "test/fuzz/target.h"

#include <assert.h>

static const struct source *source;

/* No file is opened: whichever one a line marker names holds the input. */
const char *original_text(struct arena *arena, const char *path, size_t *length)
{
    (void)arena, (void)path;
    *length = source->length;
    return source->text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create();
    source = source_create(arena, arena_substring(arena, (const char *)data, size), size);
    struct diagnostics diagnostics = {.arena = arena, .source = source};
    struct tokens *tokens = tokens_scan(arena, source, &diagnostics);
    bool is_accepted = tokens;
    if (tokens) {
        struct directive_reader reader = {
            .arena = arena, .tokens = tokens, .diagnostics = &diagnostics, .strict = size % 4 == 0};
        read_directives(&reader);
        omit_unused_code(tokens, true);
        is_accepted = check_nesting(tokens, &diagnostics);
        FOR_EACH (written, reader.directives)
            is_accepted &= !written->has_failed;
    }
    assert(is_accepted == !diagnostics.error_count);
    arena_destroy(arena);
    return 0;
}
