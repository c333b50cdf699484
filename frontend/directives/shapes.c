/* The syntax is PGI's, with the clauses of OpenACC's technical report TR-16-1:
 *
 *     shape [<name>] [(items)] [include(items)] [exclude(members)] [init_needed(members)] [default(word)]
 *
 * A shape or policy with a name applies only where a clause asks for it, which accc refuses, so those are skipped.
 * libclang does not see these directives. Their bounds stay text, for the host compiler. */
#include "frontend/directives/shapes.h"

#include "support/map.h"
#include "support/text.h"

typedef LIST(struct pragma) pragma_list;

/* The opening bracket of the innermost group around a token, or 0. */
static size_t enclosing_bracket(const struct tokens *tokens, size_t token)
{
    size_t at = token - 1;
    while (at && tokens->at[at].partner <= at)
        at = (tokens->at[at].partner ? tokens->at[at].partner : at) - 1;
    return at;
}

/* Whether a brace opens the body of a type that one of `keywords` introduces. */
static bool opens_body_of(const struct tokens *tokens, size_t brace, const char *keywords)
{
    if (tokens->at[brace].symbol != '{')
        return false;
    size_t at = brace - 1;
    if (tokens->at[at].kind == TOKEN_WORD && !token_is_one_of(tokens, at, keywords))
        at--;
    while (tokens->at[at].symbol == ')' &&
           token_is_one_of(tokens, tokens->at[at].partner - 1, "__attribute__ __attribute"))
        at = tokens->at[at].partner - 2;
    return token_is_one_of(tokens, at, keywords);
}

/* Scans the directive's text into tokens of its own. Token 1 is the directive's name. */
static const struct tokens *scan(const struct tokens *file, struct pragma pragma)
{
    return tokens_scan_part(file, (struct span){pragma.span.end - strlen(pragma.text), pragma.span.end});
}

void shapes_place(struct directive_reader *reader, struct unit *unit)
{
    FOR_EACH (pragma, reader->tokens->shapes) {
        LIST_PUSH(reader->arena, unit->shape_directives, pragma.span);
        const struct tokens *line = scan(reader->tokens, pragma);
        size_t brace = enclosing_bracket(reader->tokens, pragma.next_token);
        if (reader->strict) {
            diagnose_error(reader->diagnostics, token_offset(line, 1),
                           "'%s' is not standard OpenACC; name the struct's members in data clauses instead",
                           token_text(line, 1));
        } else if (opens_body_of(reader->tokens, brace, "struct union")) {
            pragma_list *list = map_slot(reader->arena, &reader->shapes, &brace, sizeof brace, sizeof *list);
            LIST_PUSH(reader->arena, *list, pragma);
        } else {
            diagnose_warning(reader->diagnostics, token_offset(line, 1),
                             "'%s' has no effect outside a struct; move it among the members that it describes",
                             token_text(line, 1));
        }
    }
}

struct shape_parser {
    struct arena *arena;
    const struct tokens *file, *line;
    size_t place; /* the directive's position among the file's tokens */
    const struct record *record;
    struct record_shape *shape;
    bool excludes_others;
};

/* Records a problem with the shape, unless one is recorded already. Returns false. */
__attribute__((format(printf, 3, 4))) static bool fail(struct shape_parser *parser, size_t token, const char *format,
                                                       ...)
{
    if (parser->shape->problem)
        return false;
    va_list arguments;
    va_start(arguments, format);
    parser->shape->problem = arena_format_list(parser->arena, format, arguments);
    va_end(arguments);
    parser->shape->problem_offset = token_offset(parser->line, token);
    return false;
}

static const struct member *member_named(const struct record *record, const char *name)
{
    FOR_EACH (member, record->members) {
        const struct member *found = NULL;
        if (member->name && !strcmp(member->name, name))
            found = member;
        else if (!member->name && member->type->kind == TYPE_RECORD)
            found = member_named(member->type->record, name);
        if (found)
            return found;
    }
    return NULL;
}

static struct shaped_member *entry_for(struct shape_parser *parser, const struct member *member)
{
    FOR_EACH (entry, parser->shape->members)
        if (entry->member == member)
            return entry;
    struct shaped_member *entry = ARENA_NEW(parser->arena, struct shaped_member, .member = member);
    LIST_PUSH(parser->arena, parser->shape->members, entry);
    return entry;
}

/* ---- Bounds ---- */

static bool is_at_file_scope(const struct tokens *file, const char *name)
{
    for (size_t at = 1; at < file->count;) {
        if (token_is(file, at, name))
            return true;
        at = opens_body_of(file, at, "enum") ? at + 1 : token_after(file, at);
    }
    return false;
}

/* Whether the name could be a local one: the struct is declared in a function that has used the name earlier. */
static bool may_be_local(const struct shape_parser *parser, const char *name)
{
    const struct tokens *file = parser->file;
    if (!parser->record->is_local)
        return false;
    size_t first = parser->place;
    for (size_t outer = first; outer; outer = enclosing_bracket(file, outer))
        first = outer;
    if (file->at[first - 1].symbol == ')')
        first = file->at[first - 1].partner;
    for (size_t at = first; at < parser->place; at++)
        if (token_is(file, at, name) && file->at[at + 1].symbol != '(')
            return true;
    return false;
}

/* The code for the bounds is printed at the end of the file, so a name that is not a member must be a global one. */
static bool check_other_name(struct shape_parser *parser, size_t at)
{
    const char *name = token_text(parser->line, at);
    if (token_is_one_of(parser->line, at,
                        "sizeof _Alignof char short int long float double signed unsigned const void struct union") ||
        !strncmp(name, "__builtin_", strlen("__builtin_")) ||
        (is_at_file_scope(parser->file, name) && !may_be_local(parser, name)))
        return true;
    return fail(parser, at, "'%s' in its bounds is neither a member nor a global name; keep the bound in a member",
                name);
}

/* Returns the tokens from `first` up to `end` as C text, in which members are reached through SHAPE_SELF. */
static const char *bound_text(struct shape_parser *parser, size_t first, size_t end)
{
    const struct tokens *line = parser->line;
    struct text text = {.arena = parser->arena};
    for (size_t at = first; at < end; at++) {
        const char *word = token_text(line, at);
        bool is_name = line->at[at].kind == TOKEN_WORD && !token_is_one_of(line, at - 1, ". -> struct union");
        const struct member *member = is_name ? member_named(parser->record, word) : NULL;
        if (member && end == first + 1 && !type_is_arithmetic(member->type))
            fail(parser, at, "'%s' is not a number, so it cannot be a bound; name a member that holds a count", word);
        else if (is_name && !member)
            check_other_name(parser, at);
        text_format(&text, "%s%s%s", at > first ? " " : "", member ? SHAPE_SELF "->" : "", word);
    }
    return text_string(&text);
}

/* `open` is the bracket of a `[lower:length]` that applies to something of that type. */
static bool parse_range(struct shape_parser *parser, struct shaped_member *entry, const struct type *type, size_t open)
{
    const struct tokens *line = parser->line;
    const char *name = entry->member->name;
    size_t close = line->at[open].partner, colon = open + 1;
    for (int conditionals = 0; colon < close && (conditionals || line->at[colon].symbol != ':');
         colon = token_after(line, colon))
        conditionals += (line->at[colon].symbol == '?') - (line->at[colon].symbol == ':');
    if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY)
        return fail(parser, open, "'%s' has more bounds than its type has dimensions; remove these", name);
    if (type->kind == TYPE_ARRAY && type->length <= 0)
        return fail(parser, open, "'%s' is an array of no fixed length; name it in a data clause instead", name);
    if (!type->target->size)
        return fail(parser, open, "the size of the elements of '%s' is unknown; give it a complete type", name);
    if (colon >= close || (colon + 1 == close && type->kind == TYPE_POINTER))
        return fail(parser, open, "the bounds of '%s' lack a length; write them as '[start:length]'", name);
    const char *lower = colon > open + 1 ? bound_text(parser, open + 1, colon) : "0";
    const char *length = colon + 1 < close ? bound_text(parser, colon + 1, close)
                                           : arena_format(parser->arena, "%ld - (%s)", (long)type->length, lower);
    LIST_PUSH(parser->arena, entry->ranges, (struct shape_range){lower, length});
    return true;
}

/* Returns the token after the bounds that follow the member's name at `name`. */
static size_t parse_bounds(struct shape_parser *parser, struct shaped_member *entry, size_t name)
{
    const struct tokens *line = parser->line;
    size_t end = name + 1;
    while (line->at[end].symbol == '[')
        end = token_after(line, end);
    if (end == name + 1)
        return end;
    const char *text = tokens_text(line, (struct token_range){name, end - 1}, "");
    if (entry->text && strcmp(entry->text, text))
        fail(parser, name, "'%s' already has the bounds '%s'; give each member its bounds once", entry->member->name,
             entry->text);
    if (entry->text)
        return end;
    entry->text = text;
    entry->offset = token_offset(line, name);
    const struct type *type = entry->member->type;
    for (size_t at = name + 1; at < end && parse_range(parser, entry, type, at); at = token_after(line, at))
        type = type->target;
    return end;
}

/* ---- Clauses ---- */

/* `clause` is the word before the list: a clause's name, or `shape` for the directive's own list. */
static bool parse_members(struct shape_parser *parser, size_t clause, size_t open)
{
    const struct tokens *line = parser->line;
    for (size_t at = open; at < line->at[open].partner;) {
        size_t name = at + 1;
        const struct member *member = member_named(parser->record, token_text(line, name));
        if (!member)
            return fail(parser, name, "'%s' is not a member of this struct; correct the name", token_text(line, name));
        struct shaped_member *entry = entry_for(parser, member);
        entry->is_needed |= token_is(line, clause, "init_needed");
        entry->is_excluded |= token_is(line, clause, "exclude");
        at = parse_bounds(parser, entry, name);
        if (line->at[at].symbol != ',' && at != line->at[open].partner)
            return fail(parser, at, "'%s' cannot follow a member; write 'member' or 'member[start:length]'",
                        token_text(line, at));
        if (clause == 1 && member->type->kind == TYPE_POINTER && !entry->text)
            return fail(parser, name, "the pointer '%s' has no bounds; write '%s[start:length]'", member->name,
                        member->name);
    }
    return true;
}

static bool parse_clause(struct shape_parser *parser, size_t at)
{
    const struct tokens *line = parser->line;
    if (!token_is_one_of(line, at, "include exclude init_needed default") || line->at[at + 1].symbol != '(')
        return fail(parser, at,
                    "'%s' does not start a clause; use 'include(...)', 'exclude(...)', 'init_needed(...)' or "
                    "'default(...)'",
                    token_text(line, at));
    if (!token_is(line, at, "default"))
        return parse_members(parser, at, at + 1);
    parser->excludes_others |= token_is(line, at + 2, "exclude");
    return (token_is_one_of(line, at + 2, "include exclude none") && line->at[at + 1].partner == at + 3) ||
           fail(parser, at + 2, "'default' takes 'include', 'exclude' or 'none'; write one of those");
}

/* PGI writes `shape<name>`, and the technical report `shape(name)` before its clauses. */
static bool has_name(const struct shape_parser *parser)
{
    const struct tokens *line = parser->line;
    if (line->at[2].symbol != '(' || line->at[2].partner != 4)
        return line->at[2].symbol == '<';
    return token_is(line, 1, "policy") ||
           (!member_named(parser->record, token_text(line, 3)) && token_is_one_of(line, 5, "include exclude default"));
}

static bool parse_shape(struct shape_parser *parser)
{
    const struct tokens *line = parser->line;
    size_t at = 2, end = line->count - 1;
    if (has_name(parser))
        return true;
    if (token_is(line, 1, "policy"))
        return fail(parser, 1, "a 'policy' is not supported; give the bounds in a 'shape', and remove the 'policy'");
    for (size_t i = at; i < end; i++)
        if (line->at[i].symbol && strchr("([{)]}", line->at[i].symbol) && !line->at[i].partner)
            return fail(parser, i, "this '%c' has no partner; balance the brackets", line->at[i].symbol);
    if (line->at[at].symbol == '(') {
        if (!parse_members(parser, 1, at))
            return false;
        at = token_after(line, at);
    }
    for (; at < end; at = line->at[at].symbol == ',' ? at + 1 : token_after(line, at + 1))
        if (line->at[at].symbol != ',' && !parse_clause(parser, at))
            return false;
    return true;
}

static void exclude_others(struct shape_parser *parser, const struct record *record)
{
    FOR_EACH (member, record->members) {
        size_t known = parser->shape->members.count;
        if (member->name)
            entry_for(parser, member)->is_excluded |= parser->shape->members.count > known;
        else if (member->type->kind == TYPE_RECORD)
            exclude_others(parser, member->type->record);
    }
}

const struct record_shape *shapes_read(const struct directive_reader *reader, const struct record *record,
                                       size_t definition)
{
    const struct tokens *file = reader->tokens;
    size_t brace = definition;
    while (brace + 1 < file->count && file->at[brace].symbol != '{')
        brace = token_after(file, brace);
    const pragma_list *pragmas = map_find(reader->shapes, &brace, sizeof brace);
    if (!pragmas)
        return NULL;
    struct shape_parser parser = {reader->arena, file, .record = record,
                                  .shape = arena_allocate(reader->arena, sizeof(struct record_shape))};
    FOR_EACH (pragma, *pragmas) {
        parser.line = scan(file, pragma);
        parser.place = pragma.next_token;
        if (!parse_shape(&parser))
            break;
    }
    if (parser.excludes_others)
        exclude_others(&parser, record);
    return parser.shape;
}
