/* Finds unused functions by mark and sweep, comparing names only. If the form of a declaration leaves any doubt about
 * what it declares, the declaration is kept. */
#include "frontend/scan/unused.h"

#include "support/map.h"

/* Tokens that are needed only if their function is mentioned. */
struct candidate {
    struct token_range range;
    struct token_range library_body; /* stays omitted */
    struct candidate *next;          /* another candidate with the same name */
};

struct sweep {
    struct tokens *tokens;
    struct map *candidates;
    LIST(struct token_range) unvisited;
};

struct declaration {
    size_t first, last;
    size_t name; /* the function's name, if it clearly declares exactly one function; else 0 */
    size_t body; /* its opening brace, or 0 */
    bool is_extern, defines_type;
};
typedef LIST(struct declaration) declaration_list;

static bool takes_parentheses(const struct tokens *tokens, size_t word)
{
    return token_is_one_of(tokens, word,
                           "__attribute__ __attribute __asm__ __asm asm __typeof__ __typeof typeof typeof_unqual "
                           "__typeof_unqual__ _Atomic _Alignas alignas _BitInt _Static_assert static_assert");
}

/* Whether the word is the name in `T name(...)`, and not the type in `T (name)(...)` or `T (*name)[2]`. */
static bool is_plain_function_name(const struct tokens *tokens, size_t word)
{
    char following = tokens->at[token_after(tokens, word + 1)].symbol;
    return following != '(' && following != '[' && tokens->at[word + 2].symbol != '*';
}

static struct declaration read_declaration(const struct tokens *tokens, size_t first)
{
    struct declaration declaration = {.first = first};
    size_t parameters_end = 0;
    bool is_plain = true, has_initializer = false;
    size_t at = first;
    for (; tokens->at[at].kind != TOKEN_EDGE && tokens->at[at].symbol != ';'; at = token_after(tokens, at)) {
        const struct token *token = &tokens->at[at];
        has_initializer |= token->symbol == '=';
        is_plain &= token->symbol != '=' && token->symbol != ',' && !token_is(tokens, at, "typedef");
        declaration.is_extern |= token_is(tokens, at, "extern");
        if (token->symbol == '(' && !takes_parentheses(tokens, at - 1)) {
            is_plain &=
                !parameters_end && tokens->at[at - 1].kind == TOKEN_WORD && is_plain_function_name(tokens, at - 1);
            declaration.name = at - 1;
            parameters_end = token->partner;
        } else if (token->symbol == '{' && !has_initializer && (at == first || parameters_end)) {
            declaration.body = at;
            is_plain &= at == parameters_end + 1;
            at = token->partner;
            break;
        } else if (token->symbol == '{') {
            declaration.defines_type = true;
        }
    }
    declaration.last = tokens->at[at].kind == TOKEN_EDGE ? at - 1 : at;
    declaration.name = is_plain ? declaration.name : 0;
    return declaration;
}

static bool touches_directive(const struct tokens *tokens, const struct declaration *declaration)
{
    for (size_t i = declaration->first - 1; i <= declaration->last; i++)
        if (tokens->at[i].kind == TOKEN_DIRECTIVE_END)
            return true;
    return false;
}

static void set_omitted(struct tokens *tokens, struct token_range range, bool is_omitted)
{
    for (size_t i = range.first; i <= range.last; i++)
        tokens->at[i].is_omitted = is_omitted;
}

static void consider(struct sweep *sweep, const struct declaration *declaration)
{
    struct tokens *tokens = sweep->tokens;
    if (!declaration->name || touches_directive(tokens, declaration))
        return;
    tokens->at[declaration->name].is_declared_name = true;
    struct span name = tokens->at[declaration->name].span;
    bool is_system = source_position(tokens->source, name.begin).in_system_header;
    bool can_vanish = is_system && !declaration->defines_type && (declaration->body || declaration->is_extern);
    if (!can_vanish && !declaration->body)
        return;
    struct token_range inside = {declaration->body + 1, declaration->last - 1};
    const char *key = tokens->source->text + name.begin;
    struct candidate *candidate =
        ARENA_NEW(tokens->arena, struct candidate, .next = map_find(sweep->candidates, key, name.end - name.begin));
    candidate->range = can_vanish ? (struct token_range){declaration->first, declaration->last} : inside;
    if (is_system && declaration->is_extern && declaration->body)
        candidate->library_body = inside;
    map_put(tokens->arena, &sweep->candidates, key, name.end - name.begin, candidate);
    set_omitted(tokens, candidate->range, true);
}

static void mention(struct sweep *sweep, struct span name)
{
    struct tokens *tokens = sweep->tokens;
    const char *key = tokens->source->text + name.begin;
    const struct candidate *candidate = map_find(sweep->candidates, key, name.end - name.begin);
    if (candidate)
        map_put(tokens->arena, &sweep->candidates, key, name.end - name.begin, NULL);
    for (; candidate; candidate = candidate->next) {
        set_omitted(tokens, candidate->range, false);
        if (candidate->library_body.first)
            set_omitted(tokens, candidate->library_body, true);
        LIST_PUSH(tokens->arena, sweep->unvisited, candidate->range);
    }
}

static void visit(struct sweep *sweep, struct token_range range)
{
    const struct tokens *tokens = sweep->tokens;
    for (size_t i = range.first; i <= range.last; i++) {
        const struct token *token = &tokens->at[i];
        if (token->is_omitted || token->is_declared_name)
            continue;
        if (token->kind == TOKEN_WORD)
            mention(sweep, token->span);
        else if (token->kind == TOKEN_STRING && token->span.end - token->span.begin > 2 && i > 2 &&
                 token_is(tokens, i - 2, "bind"))
            mention(sweep, (struct span){token->span.begin + 1, token->span.end - 1});
    }
}

static bool leads_to_directive(const struct tokens *tokens, const struct declaration *definition,
                               const struct map *leading)
{
    for (size_t i = definition->body; i < definition->last; i++) {
        struct span word = tokens->at[i].span;
        if (tokens->at[i].kind == TOKEN_DIRECTIVE ||
            (tokens->at[i].kind == TOKEN_WORD &&
             map_find(leading, tokens->source->text + word.begin, word.end - word.begin)))
            return true;
    }
    return false;
}

static void mention_callers(struct sweep *sweep, declaration_list definitions)
{
    struct tokens *tokens = sweep->tokens;
    struct map *leading = NULL;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (definition, definitions) {
            struct span name = tokens->at[definition.name].span;
            const char *key = tokens->source->text + name.begin;
            if (map_find(leading, key, name.end - name.begin) || !leads_to_directive(tokens, &definition, leading))
                continue;
            map_put(tokens->arena, &leading, key, name.end - name.begin, tokens);
            mention(sweep, name);
            has_grown = true;
        }
    }
}

void omit_unused_code(struct tokens *tokens, bool keeps_callers)
{
    struct sweep sweep = {.tokens = tokens};
    declaration_list definitions = {0};
    for (size_t at = 1; tokens->at[at].kind != TOKEN_EDGE;) {
        if (tokens->at[at].kind == TOKEN_DIRECTIVE) {
            at = token_after(tokens, at);
            continue;
        }
        struct declaration declaration = read_declaration(tokens, at);
        consider(&sweep, &declaration);
        if (keeps_callers && declaration.name && declaration.body)
            LIST_PUSH(tokens->arena, definitions, declaration);
        at = declaration.last + 1;
    }
    mention_callers(&sweep, definitions);
    LIST_PUSH(tokens->arena, sweep.unvisited, (struct token_range){1, tokens->count - 2});
    FOR_EACH (range, sweep.unvisited)
        visit(&sweep, range);
}
