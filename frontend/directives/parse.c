/* Parses a directive's name and its list of clauses, using the tables in table.c. After an error in one clause it goes
 * on to the next. */
#include "frontend/directives/written.h"
#include "frontend/limits.h"
#include "support/spelling.h"

/* Matches a directive's name at `at`. Returns the number of tokens in the name, or 0 if it does not match. */
static size_t match_name(const struct directive_reader *reader, size_t at, const char *name)
{
    const char *space = strchr(name, ' ');
    if (!space)
        return token_is(reader->tokens, at, name);
    const struct token *first = &reader->tokens->at[at];
    size_t length = (size_t)(space - name);
    return first->span.end - first->span.begin == length &&
                   !memcmp(reader->tokens->source->text + first->span.begin, name, length) &&
                   token_is(reader->tokens, at + 1, space + 1)
               ? 2
               : 0;
}

static const struct directive_syntax *nearest_directive(const struct directive_reader *reader, const char *words,
                                                        bool is_pair)
{
    string_list names = {0};
    for (const struct directive_syntax *row = directive_table; row->name; row++)
        if (!row->is_dialect && (!is_pair || strchr(row->name, ' ')))
            LIST_PUSH(reader->arena, names, row->name);
    const char *nearest = spelling_nearest(words, names);
    for (const struct directive_syntax *row = directive_table; nearest && row->name; row++)
        if (!strcmp(row->name, nearest))
            return row;
    return NULL;
}

/* Reports an unknown directive. If a known name is close, it is assumed from here on, so that the directives around
 * this one get no follow-on errors. */
static void reject_name(struct directive_reader *reader, struct written_directive *written)
{
    const struct tokens *tokens = reader->tokens;
    size_t at = written->token + 1;
    if (tokens->at[at].kind != TOKEN_WORD) {
        reject(reader, written, at, "expected the name of a directive, such as 'parallel' or 'data'");
        return;
    }
    const char *word = token_text(tokens, at);
    const char *pair = arena_format(reader->arena, "%s %s", word, token_text(tokens, at + 1));
    if (tokens->at[at + 1].kind == TOKEN_WORD && (written->syntax = nearest_directive(reader, pair, true)))
        word = pair;
    else if (token_is_one_of(tokens, at, "enter exit"))
        written->syntax = nearest_directive(reader, arena_format(reader->arena, "%s data", word), true);
    else
        written->syntax = nearest_directive(reader, word, false);
    if (written->syntax)
        reject(reader, written, at, "unknown directive '%s'; did you mean '%s'?", word, written->syntax->name);
    else if (token_is(tokens, at, "end"))
        reject(reader, written, at, "C has no 'end' directive; put braces around the construct's statements instead");
    else
        reject(reader, written, at, "unknown directive '%s'", word);
}

/* Returns the token after the name. */
static size_t parse_name(struct directive_reader *reader, struct written_directive *written)
{
    size_t at = written->token + 1, longest = 0;
    for (const struct directive_syntax *row = directive_table; row->name; row++) {
        size_t length = match_name(reader, at, row->name);
        if (length > longest) {
            longest = length;
            written->syntax = row;
        }
    }
    if (!longest)
        reject_name(reader, written);
    if (written->syntax) {
        written->directive->kind = written->syntax->kind;
        written->directive->is_combined = written->syntax->is_combined;
    }
    if (longest && written->syntax->is_dialect)
        note_dialect(reader, written, at, arena_format(reader->arena, "'%s'", written->syntax->name), NULL,
                     arena_format(reader->arena, "write '%s'", directive_name(written->directive)));
    return longest ? at + longest : 0;
}

static const char *suggest_clause(const struct directive_reader *reader, const struct directive *directive,
                                  const char *word)
{
    string_list names = {0};
    for (const struct clause_syntax *row = clause_table; row->name; row++)
        if (directive_is_in(directive, row->allowed_on))
            LIST_PUSH(reader->arena, names, row->name);
    if (directive_is_in(directive, ON_COMPUTE) && !directive->is_combined)
        LIST_PUSH(reader->arena, names, "loop");
    return spelling_nearest(word, names);
}

static const char *misplaced_clause_remedy(struct arena *arena, const struct directive *directive,
                                           const struct clause_syntax *row)
{
    if (row->allowed_on & ON_LOOP && directive_is_in(directive, ON_COMPUTE))
        return arena_format(arena, "write '%s loop', or put it on a 'loop' directive", directive_name(directive));
    if (row->allowed_on & ON_COMPUTE && directive->kind == DIRECTIVE_LOOP)
        return "put it on the enclosing compute construct";
    if (row->kind == CLAUSE_COPY && directive_is_in(directive, ON_ENTER_DATA | ON_EXIT_DATA))
        return "use 'copyin' on 'enter data' and 'copyout' on 'exit data'";
    const struct directive_syntax *home = directive_table;
    while (home->name && !((row->allowed_on | row->dialect_on) & 1U << home->kind))
        home++;
    return home->name ? arena_format(arena, "it belongs on directives such as '%s'", home->name)
                      : "write it as a directive of its own";
}

static const struct clause_syntax *find_clause(struct directive_reader *reader, struct written_directive *written,
                                               size_t at)
{
    const struct directive *directive = written->directive;
    const char *word = token_text(reader->tokens, at), *name = directive_name(directive);
    const struct clause_syntax *elsewhere = NULL;
    for (const struct clause_syntax *row = clause_table; row->name; row++) {
        if (strcmp(row->name, word))
            continue;
        if (directive_is_in(directive, row->allowed_on))
            return row;
        if (directive_is_in(directive, row->dialect_on)) {
            bool is_renamed = !row->is_ignored && strcmp(clause_name(row->kind), word);
            note_dialect(reader, written, at, arena_format(reader->arena, "'%s' on '%s'", word, name), NULL,
                         is_renamed        ? arena_format(reader->arena, "write '%s'", clause_name(row->kind))
                         : row->is_ignored ? "remove it"
                                           : "use 'parallel' instead of 'kernels'");
            return row;
        }
        if (!elsewhere && (row->allowed_on || row->kind == CLAUSE_CACHE))
            elsewhere = row;
    }
    const char *nearest = elsewhere ? NULL : suggest_clause(reader, directive, word);
    if (elsewhere)
        reject(reader, written, at, "'%s' is not allowed on '%s'; %s", word, name,
               misplaced_clause_remedy(reader->arena, directive, elsewhere));
    else if (nearest && strcmp(nearest, word))
        reject(reader, written, at, "unknown clause '%s' on '%s'; did you mean '%s'?", word, name, nearest);
    else if (nearest)
        reject(reader, written, at, "'loop' must come directly after '%s'", name);
    else
        reject(reader, written, at, "unknown clause '%s' on '%s'", word, name);
    return NULL;
}

/* `at` is the clause's name. */
static void parse_clause(struct directive_reader *reader, struct written_directive *written,
                         const struct clause_syntax *syntax, size_t at)
{
    const struct tokens *tokens = reader->tokens;
    if (syntax->is_ignored)
        return;
    struct written_clause *clause = ARENA_NEW(reader->arena, struct written_clause, .syntax = syntax, .token = at);
    clause->clause = ARENA_NEW(reader->arena, struct clause, .kind = syntax->kind, .offset = token_offset(tokens, at),
                               .devices = ALL_DEVICES);
    LIST_PUSH(reader->arena, written->clauses, clause);
    bool has_argument = tokens->at[at + 1].symbol == '(';
    bool takes_none = syntax->form == ARGUMENT_NONE ||
                      (written->directive->kind == DIRECTIVE_ROUTINE && syntax->form == ARGUMENT_VALUE);
    if (has_argument && takes_none)
        reject(reader, written, at + 1, "'%s' takes no argument here; remove the parentheses", syntax->name);
    else if (has_argument)
        parse_argument(reader, written, clause, at + 1);
    else if (!takes_none && !syntax->argument_is_optional)
        reject(reader, written, at, "'%s' needs an argument in parentheses", syntax->name);
}

static size_t after_clause(const struct tokens *tokens, size_t name)
{
    return tokens->at[name + 1].symbol == '(' ? token_after(tokens, name + 1) : name + 1;
}

/* `wait(...)`, `cache(...)` and `routine(...)`. Returns where the clauses start. */
static size_t parse_own_argument(struct directive_reader *reader, struct written_directive *written, size_t at)
{
    const struct tokens *tokens = reader->tokens;
    enum directive_kind kind = written->directive->kind;
    if (kind == DIRECTIVE_WAIT || kind == DIRECTIVE_CACHE) {
        const struct clause_syntax *row = clause_table;
        while (row->kind != (kind == DIRECTIVE_WAIT ? CLAUSE_WAIT : CLAUSE_CACHE))
            row++;
        parse_clause(reader, written, row, at - 1);
    } else if (kind != DIRECTIVE_ROUTINE || tokens->at[at].symbol != '(') {
        return at;
    } else if (tokens->at[at + 1].kind == TOKEN_WORD && tokens->at[at].partner == at + 2) {
        written->routine_name = at + 1;
    } else {
        reject(reader, written, at + 1, "expected the name of one function");
    }
    return after_clause(tokens, at - 1);
}

static bool brackets_match(struct directive_reader *reader, struct written_directive *written)
{
    const struct tokens *tokens = reader->tokens;
    for (size_t at = written->token + 1; tokens->at[at].kind != TOKEN_DIRECTIVE_END; at++) {
        char symbol = tokens->at[at].symbol;
        if (symbol && strchr("([{)]}", symbol) && !tokens->at[at].partner)
            return reject(
                reader, written, at,
                token_opens(tokens, at)
                    ? "this '%c' is never closed; a directive continues on the next line only after a backslash"
                    : "this '%c' closes nothing",
                symbol);
    }
    return true;
}

static bool is_short_enough(struct directive_reader *reader, struct written_directive *written)
{
    return reader->tokens->at[written->token].partner - written->token - 1 <= MOST_DIRECTIVE_TOKENS ||
           reject(reader, written, written->token + 1,
                  "this directive has more than %d tokens; spread its data over several 'data' constructs",
                  MOST_DIRECTIVE_TOKENS);
}

static void count_reductions(struct directive_reader *reader, struct written_directive *written)
{
    size_t count = 0;
    FOR_EACH (clause, written->clauses)
        count += clause->clause->kind == CLAUSE_REDUCTION ? clause->items.count : 0;
    if (count > MOST_REDUCTIONS)
        reject(reader, written, written->token + 1,
               "this directive has more than %d reductions; reduce an array instead", MOST_REDUCTIONS);
}

void parse_directive(struct directive_reader *reader, struct written_directive *written)
{
    const struct tokens *tokens = reader->tokens;
    size_t at = parse_name(reader, written), end = tokens->at[written->token].partner;
    if (!at || !is_short_enough(reader, written) || !brackets_match(reader, written))
        return;
    for (at = parse_own_argument(reader, written, at); at < end;) {
        if (tokens->at[at].symbol == ',') {
            at++;
        } else if (tokens->at[at].symbol == ';' && at + 1 == end) {
            note_dialect(reader, written, at++, "';' at the end of a directive", NULL, "remove it");
        } else if (tokens->at[at].kind != TOKEN_WORD) {
            reject(reader, written, at, "expected a clause, but found '%s'%s", token_text(tokens, at),
                   tokens->at[at].symbol == '{' ? "; put the statement on a line of its own" : "");
            return;
        } else if (tokens->at[at + 1].symbol == '<' || token_is(tokens, at, "invoke")) {
            reject_named_shape(reader, written, at);
            return;
        } else {
            const struct clause_syntax *syntax = find_clause(reader, written, at);
            if (syntax)
                parse_clause(reader, written, syntax, at);
            at = after_clause(tokens, at);
        }
    }
    count_reductions(reader, written);
    if (!written->has_failed)
        resolve_device_types(reader, written);
    if (!written->has_failed)
        check_clause_set(reader, written);
}
