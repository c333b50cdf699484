/* Generated code replaces a directive's loop, so a pragma that must be followed by that loop has to be dropped. Other
 * pragmas stay. `omp parallel` or `omp critical` accepts any statement, including a generated one. A pragma between
 * `data` or `host_data` and its statement also stays, since that statement is kept as written. */
#include "frontend/directives/stacked.h"

/* Whether one of the space-separated `words` starts `text`. */
static bool starts_with_one_of(const char *text, const char *words)
{
    size_t length = strcspn(text, " \t\r(");
    for (; *words; words += strcspn(words, " "), words += *words == ' ')
        if (strcspn(words, " ") == length && !strncmp(text, words, length))
            return true;
    return false;
}

static const char *next_word(const char *text)
{
    text += strcspn(text, " \t\r(");
    return text + strspn(text, " \t");
}

static bool needs_its_statement(const char *text)
{
    if (starts_with_one_of(text, "GCC clang"))
        return starts_with_one_of(next_word(text), "ivdep unroll novector loop");
    if (!starts_with_one_of(text, "omp"))
        return starts_with_one_of(text, "unroll nounroll unroll_and_jam nounroll_and_jam ivdep simd vector novector");
    do
        text = next_word(text);
    while (starts_with_one_of(text, "target teams parallel master masked"));
    return starts_with_one_of(text, "for simd loop distribute taskloop tile unroll atomic");
}

void find_stacked_pragmas(const struct directive_reader *reader, struct unit *unit)
{
    FOR_EACH (pragma, reader->tokens->pragmas) {
        const struct written_directive *after = written_directive_at(reader, pragma.next_token);
        const struct written_directive *before = written_directive_at(reader, pragma.next_token - 1);
        bool is_between = before && directive_is_in(before->directive, ON_COMPUTE | ON_LOOP | ON_ATOMIC);
        if ((after || is_between) && needs_its_statement(pragma.text))
            LIST_PUSH(reader->arena, unit->stacked_pragmas, pragma.span);
    }
}
