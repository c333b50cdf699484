/* Recognises the pragmas that act like compiler options. Each is matched by its first word or two, such as `GCC
 * optimize`, and by one of the words after those. */
#include "driver/preprocess/pragmas.h"

#include "driver/strings.h"
#include "support/text.h"

/* The words after `#pragma` with one space after each, or "" for another line. Options lose their -f or -. */
static const char *pragma_words(struct arena *arena, struct line line)
{
    const char *hash = line.begin + strspn(line.begin, " \t");
    if (line.kind != LINE_CODE || *hash != '#')
        return "";
    string_list words = words_split(arena, arena_substring(arena, hash, line.end - hash), "# \t\r(),\"");
    struct text text = {.arena = arena};
    FOR_EACH (word, words)
        if (word_at)
            text_format(&text, "%s ", word + (starts_with(word, "-f") ? 2 : *word == '-'));
    return text_string(&text);
}

static bool has_word(struct arena *arena, const char *words, const char *start, const char *word)
{
    return starts_with(words, start) && strstr(words, arena_format(arena, " %s ", word));
}

string_list pragmas_strict_flags(struct arena *arena, line_list lines)
{
    static const struct {
        const char *start, *word, *flag;
    } guarantees[] = {
        {"STDC FP_CONTRACT", "OFF", "-ffp-contract=off"},
        {"fp_contract", "off", "-ffp-contract=off"},
        {"clang fp", "contract off", "-ffp-contract=off"},
        {"clang fp", "reassociate off", "-fno-associative-math"},
        {"float_control", "precise on", "-fno-fast-math"},
        {"GCC optimize", "fp-contract=off", "-ffp-contract=off"},
        {"GCC optimize", "no-fast-math", "-fno-fast-math"},
        {"GCC optimize", "no-unsafe-math-optimizations", "-fno-unsafe-math-optimizations"},
        {"GCC optimize", "no-associative-math", "-fno-associative-math"},
        {"GCC optimize", "no-finite-math-only", "-fno-finite-math-only"},
        {"GCC optimize", "no-strict-aliasing", "-fno-strict-aliasing"},
        {"GCC optimize", "wrapv", "-fwrapv"},
        {"GCC optimize", "no-strict-overflow", "-fwrapv"},
    };
    string_list flags = {0};
    FOR_EACH (line, lines) {
        const char *words = pragma_words(arena, line);
        for (size_t i = 0; *words && i < COUNT_OF(guarantees); i++)
            if (has_word(arena, words, guarantees[i].start, guarantees[i].word) &&
                !words_contain(flags, guarantees[i].flag))
                LIST_PUSH(arena, flags, guarantees[i].flag);
    }
    return flags;
}

bool pragmas_relax_after_directive(struct arena *arena, line_list lines)
{
    static const char *const relaxations[] = {
        "Ofast",           "fast-math",      "unsafe-math-optimizations", "associative-math", "finite-math-only",
        "reciprocal-math", "no-signed-zeros"};
    bool is_after = false;
    FOR_EACH (line, lines) {
        is_after |= line.kind == LINE_DIRECTIVE;
        const char *words = is_after ? pragma_words(arena, line) : "";
        for (size_t i = 0; *words && i < COUNT_OF(relaxations); i++)
            if (has_word(arena, words, "GCC optimize", relaxations[i]))
                return true;
    }
    return false;
}

bool pragmas_steer_compiler(struct arena *arena, line_list lines)
{
    static const char *const starts[] = {"GCC optimize",  "GCC target",  "clang",       "STDC",
                                         "float_control", "fp_contract", "fenv_access", "redefine_extname"};
    FOR_EACH (line, lines) {
        const char *words = pragma_words(arena, line);
        for (size_t i = 0; *words && i < COUNT_OF(starts); i++)
            if (starts_with(words, starts[i]) && !starts_with(words, "clang diagnostic"))
                return true;
    }
    return false;
}
