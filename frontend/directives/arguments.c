/* Parses a clause's argument, the text between its parentheses. For a C expression it only finds the first and last
 * tokens; libclang parses the expression later. */
#include "frontend/directives/written.h"
#include "support/spelling.h"

#include <ctype.h>

struct parser {
    struct directive_reader *reader;
    const struct tokens *tokens;
    struct written_directive *written;
    struct written_clause *clause;
    size_t at, end;
};

static bool expected(struct parser *parser, const char *what)
{
    return reject(parser->reader, parser->written, parser->at, "expected %s in '%s', but found '%s'", what,
                  parser->clause->syntax->name, token_text(parser->tokens, parser->at));
}

static char symbol_at(const struct parser *parser, size_t index)
{
    return parser->tokens->at[index].symbol;
}

static bool accept(struct parser *parser, char symbol)
{
    bool is_there = parser->at < parser->end && symbol_at(parser, parser->at) == symbol;
    parser->at += is_there;
    return is_there;
}

/* Accepts `keyword:` if it comes next. */
static bool accept_keyword(struct parser *parser, const char *keyword)
{
    bool is_there = token_is(parser->tokens, parser->at, keyword) && symbol_at(parser, parser->at + 1) == ':';
    parser->at += is_there ? 2 : 0;
    return is_there;
}

/* The first comma or colon that is not part of an expression, or `end`. */
static size_t find_separator(const struct parser *parser, size_t at, size_t end)
{
    for (int conditionals = 0; at < end; at = token_after(parser->tokens, at)) {
        char symbol = symbol_at(parser, at);
        if (!conditionals && (symbol == ',' || symbol == ':' || symbol == ';'))
            break;
        conditionals += (symbol == '?') - (symbol == ':');
    }
    return at;
}

static struct operand *add_operand(struct parser *parser, size_t first, size_t end)
{
    if (first == end)
        return NULL;
    struct operand *operand = ARENA_NEW(parser->reader->arena, struct operand, .range = {first, end - 1});
    LIST_PUSH(parser->reader->arena, parser->written->operands, operand);
    return operand;
}

static bool parse_expression(struct parser *parser, struct operand **operand)
{
    size_t end = find_separator(parser, parser->at, parser->end);
    *operand = add_operand(parser, parser->at, end);
    parser->at = end;
    return *operand || expected(parser, "an expression");
}

static bool parse_size(struct parser *parser, struct operand **operand)
{
    *operand = NULL;
    if (find_separator(parser, parser->at, parser->end) == parser->at + 1 && accept(parser, '*'))
        return true;
    return parse_expression(parser, operand);
}

static bool parse_value(struct parser *parser)
{
    struct operand *value;
    bool is_valid =
        parser->clause->syntax->form == ARGUMENT_TILE ? parse_size(parser, &value) : parse_expression(parser, &value);
    LIST_PUSH(parser->reader->arena, parser->clause->values, value);
    return is_valid;
}

static bool parse_list(struct parser *parser, bool (*parse_one)(struct parser *parser))
{
    do {
        if (!parse_one(parser))
            return false;
    } while (accept(parser, ','));
    return true;
}

static bool is_range(const struct parser *parser, size_t at)
{
    return symbol_at(parser, at) == '[' &&
           symbol_at(parser, find_separator(parser, at + 1, parser->tokens->at[at].partner)) == ':';
}

static bool parse_range(struct parser *parser, struct written_item *item)
{
    size_t open = parser->at, close = parser->tokens->at[open].partner;
    size_t colon = find_separator(parser, open + 1, close);
    struct written_range range = {open, add_operand(parser, open + 1, colon), .is_subscript = colon == close};
    parser->at = colon;
    if (symbol_at(parser, colon) == ':') {
        parser->at = find_separator(parser, colon + 1, close);
        range.length = add_operand(parser, colon + 1, parser->at);
    }
    if (parser->at != close || close == open + 1)
        return expected(parser, "a subarray of the form '[start:length]'");
    LIST_PUSH(parser->reader->arena, item->ranges, range);
    parser->at++;
    return true;
}

static bool parse_item(struct parser *parser)
{
    size_t first = parser->at, end = find_separator(parser, first, parser->end);
    while (parser->at < end && !is_range(parser, parser->at)) {
        if (parser->at > first && parser->tokens->at[parser->at].kind == TOKEN_WORD &&
            parser->tokens->at[parser->at - 1].kind == TOKEN_WORD)
            return expected(parser, "','");
        if (symbol_at(parser, parser->at) == '<' && symbol_at(parser, parser->at + 2) == '>')
            return reject_named_shape(parser->reader, parser->written, parser->at);
        parser->at = token_after(parser->tokens, parser->at);
    }
    struct written_item *item = ARENA_NEW(parser->reader->arena, struct written_item, .range = {first, end - 1},
                                          .base = add_operand(parser, first, parser->at));
    if (!item->base)
        return expected(parser, "a variable");
    while (parser->at < end && symbol_at(parser, parser->at) == '[')
        if (!parse_range(parser, item))
            return false;
    if (symbol_at(parser, parser->at) == '<')
        return reject_named_shape(parser->reader, parser->written, parser->at);
    if (token_is_one_of(parser->tokens, parser->at, ". ->"))
        return reject(parser->reader, parser->written, parser->at,
                      "a member of a subarray cannot be named; name the member of each element, in a loop");
    LIST_PUSH(parser->reader->arena, parser->clause->items, item);
    return true;
}

static bool parse_items(struct parser *parser)
{
    do {
        if (parser->at == parser->end && parser->clause->items.count)
            note_dialect(parser->reader, parser->written, parser->at - 1, "',' at the end of a list", NULL,
                         "remove it");
        else if (!parse_item(parser))
            return false;
    } while (accept(parser, ','));
    return true;
}

static bool parse_modifier(struct parser *parser)
{
    static const struct {
        const char *name;
        unsigned bits;
    } modifiers[] = {{"zero", MODIFIER_ZERO},
                     {"readonly", MODIFIER_READONLY},
                     {"always", MODIFIER_ALWAYS_IN | MODIFIER_ALWAYS_OUT},
                     {"alwaysin", MODIFIER_ALWAYS_IN},
                     {"alwaysout", MODIFIER_ALWAYS_OUT},
                     {"capture", MODIFIER_CAPTURE},
                     {"force", MODIFIER_FORCE}};
    const struct clause_syntax *syntax = parser->clause->syntax;
    const char *word = token_text(parser->tokens, parser->at++);
    string_list allowed = {0};
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        if (!(modifiers[i].bits & syntax->modifiers))
            continue;
        if (!strcmp(modifiers[i].name, word)) {
            parser->clause->clause->modifiers |= modifiers[i].bits & syntax->modifiers;
            return true;
        }
        LIST_PUSH(parser->reader->arena, allowed, modifiers[i].name);
    }
    const char *nearest = spelling_nearest(word, allowed);
    return reject(parser->reader, parser->written, parser->at - 1, "'%s' is not a modifier of '%s'; %s", word,
                  syntax->name,
                  nearest ? arena_format(parser->reader->arena, "did you mean '%s'?", nearest) : "remove it");
}

/* A list of words is a list of modifiers only if a colon follows it, as in `copyin(readonly: a)`. */
static bool parse_modifiers(struct parser *parser)
{
    size_t at = parser->at;
    while (parser->tokens->at[at].kind == TOKEN_WORD && symbol_at(parser, at + 1) == ',')
        at += 2;
    if (parser->tokens->at[at].kind != TOKEN_WORD || symbol_at(parser, at + 1) != ':')
        return true;
    return parse_list(parser, parse_modifier) && accept(parser, ':');
}

static bool parse_reduction(struct parser *parser)
{
    static const enum operator_kind operators[] = {OPERATOR_ADD,     OPERATOR_MULTIPLY, OPERATOR_MAX,
                                                   OPERATOR_MIN,     OPERATOR_BIT_AND,  OPERATOR_BIT_OR,
                                                   OPERATOR_BIT_XOR, OPERATOR_AND,      OPERATOR_OR};
    struct clause *clause = parser->clause->clause;
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (token_is(parser->tokens, parser->at, operator_spelling(operators[i])))
            clause->op = operators[i];
    if (symbol_at(parser, parser->at) == '-') {
        clause->op = OPERATOR_ADD;
        note_dialect(parser->reader, parser->written, parser->at, "a '-' reduction", NULL,
                     "write '+', which sums the negated terms");
    }
    if (!clause->op)
        return expected(parser, "one of the operators + * max min & | ^ && ||");
    parser->at++;
    return (accept(parser, ':') || expected(parser, "':' after the operator")) && parse_items(parser);
}

static bool parse_wait(struct parser *parser)
{
    if (accept_keyword(parser, "devnum")) {
        if (!parse_expression(parser, &parser->clause->device_number))
            return false;
        if (!accept(parser, ':'))
            return expected(parser, "':' and a list of queues");
    }
    accept_keyword(parser, "queues");
    return parse_list(parser, parse_value);
}

static bool parse_gang_argument(struct parser *parser)
{
    struct written_clause *clause = parser->clause;
    size_t first = parser->at;
    bool is_dimension = accept_keyword(parser, "dim"), is_static = !is_dimension && accept_keyword(parser, "static");
    if (!is_dimension && parser->written->directive->kind == DIRECTIVE_ROUTINE)
        return reject(parser->reader, parser->written, first, "on 'routine', 'gang' takes only 'dim:'");
    if (is_dimension ? clause->number != NULL : is_static ? clause->chunk != NULL : clause->values.count > 0)
        return reject(parser->reader, parser->written, first, "'gang' has this argument already; remove one");
    if (is_dimension)
        return parse_expression(parser, &clause->number);
    if (is_static)
        return parse_size(parser, &clause->chunk);
    accept_keyword(parser, "num");
    return parse_value(parser);
}

static bool parse_default(struct parser *parser)
{
    if (!token_is_one_of(parser->tokens, parser->at, "none present"))
        return expected(parser, "'none' or 'present'");
    parser->clause->clause->kind =
        token_is(parser->tokens, parser->at++, "none") ? CLAUSE_DEFAULT_NONE : CLAUSE_DEFAULT_PRESENT;
    return true;
}

/* The name is printed into generated C, so even in the form of a string it must be an identifier. */
static bool parse_bound_name(struct parser *parser)
{
    const char *name = token_text(parser->tokens, parser->at);
    size_t length = strlen(name);
    if (length > 2 && name[0] == '"' && name[length - 1] == '"')
        name = arena_substring(parser->reader->arena, name + 1, length - 2);
    bool is_name = !isdigit((unsigned char)*name);
    for (const char *at = name; *at; at++)
        is_name &= isalnum((unsigned char)*at) || *at == '_' || *at == '$' || *at & 0x80;
    if (!is_name)
        return expected(parser, "the name of a C function");
    parser->clause->bound_name = name;
    parser->at++;
    return true;
}

static bool parse_device_type(struct parser *parser)
{
    if (parser->tokens->at[parser->at].kind != TOKEN_WORD && symbol_at(parser, parser->at) != '*')
        return expected(parser, "a device type, such as 'host' or 'nvidia',");
    char *name = arena_format(parser->reader->arena, "%s", token_text(parser->tokens, parser->at));
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    static const char prefix[] = "acc_device_";
    if (!strncmp(name, prefix, strlen(prefix)))
        name += strlen(prefix);
    LIST_PUSH(parser->reader->arena, parser->clause->clause->names, name);
    parser->at++;
    return true;
}

static bool parse_form(struct parser *parser)
{
    const struct clause_syntax *syntax = parser->clause->syntax;
    switch (syntax->form) {
    case ARGUMENT_ITEMS:
        return parse_modifiers(parser) && parse_items(parser);
    case ARGUMENT_REDUCTION:
        return parse_reduction(parser);
    case ARGUMENT_VALUE:
        if (syntax->keyword)
            accept_keyword(parser, syntax->keyword);
        return parse_value(parser);
    case ARGUMENT_VALUES:
    case ARGUMENT_TILE:
        return parse_list(parser, parse_value);
    case ARGUMENT_WAIT:
        return parse_wait(parser);
    case ARGUMENT_GANG:
        return parse_list(parser, parse_gang_argument);
    case ARGUMENT_COLLAPSE:
        return parse_modifiers(parser) && parse_expression(parser, &parser->clause->number);
    case ARGUMENT_DEFAULT:
        return parse_default(parser);
    case ARGUMENT_NAME:
        return parse_bound_name(parser);
    case ARGUMENT_DEVICE_TYPES:
        return parse_list(parser, parse_device_type);
    case ARGUMENT_NONE:
        break;
    }
    return true;
}

bool parse_argument(struct directive_reader *reader, struct written_directive *written, struct written_clause *clause,
                    size_t open)
{
    struct parser parser = {reader, reader->tokens, written, clause, open + 1, reader->tokens->at[open].partner};
    if (parser.at == parser.end && clause->syntax->argument_is_optional) {
        note_dialect(reader, written, open, "an empty pair of parentheses", NULL, "remove it");
        return true;
    }
    return parse_form(&parser) && (parser.at == parser.end || expected(&parser, "')'"));
}
