/* Finds the directives among the tokens, and checks that each stands where it can. */
#include "frontend/directives/written.h"

bool reject(struct directive_reader *reader, struct written_directive *written, size_t token, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(reader->arena, format, arguments);
    va_end(arguments);
    diagnose_error(reader->diagnostics, token_offset(reader->tokens, token), "%s", message);
    written->has_failed = true;
    return false;
}

void note_dialect(struct directive_reader *reader, struct written_directive *written, size_t token, const char *what,
                  const char *guess, const char *remedy)
{
    if (reader->strict)
        reject(reader, written, token, "%s is not standard OpenACC; %s", what, remedy);
    else if (guess)
        diagnose_warning(reader->diagnostics, token_offset(reader->tokens, token),
                         "%s is not standard OpenACC, and %s; %s", what, guess, remedy);
}

static void place_at_file_scope(struct directive_reader *reader, struct written_directive *written)
{
    const struct directive *directive = written->directive;
    const char *name = directive_name(directive);
    if (directive_is_in(directive, ON_UPDATE | ON_ENTER_DATA))
        note_dialect(reader, written, written->token + 1, arena_format(reader->arena, "'%s' outside a function", name),
                     "runs when the program starts", "move it into a function, or use 'declare'");
    else if (!directive_is_in(directive, ON_DECLARE | ON_ROUTINE))
        reject(reader, written, written->token + 1, "'%s' must be inside a function", name);
    written->has_marker = !written->has_failed && (directive->kind != DIRECTIVE_ROUTINE || written->operands.count);
}

/* Checks the position of a directive that takes no statement. `head` names the `if`, loop or construct that is waiting
 * for its statement here, or is null. The directive cannot be that statement, because the program's meaning would then
 * depend on whether directives are compiled (OpenACC 2.14.4 says so for `update`). After a label that problem does not
 * arise, so the directive is accepted there. */
static void place_standalone(struct directive_reader *reader, struct written_directive *written, const char *head)
{
    const char *name = directive_name(written->directive);
    if (head && written->directive->kind == DIRECTIVE_CACHE)
        written->takes_statement = true;
    else if (head)
        reject(reader, written, written->token + 1, "'%s' cannot be the statement of %s; put braces around it", name,
               head);
    else if (token_is(reader->tokens, token_after(reader->tokens, written->token), "else"))
        reject(reader, written, written->token + 1,
               "'%s' cannot come between an 'if' and its 'else'; move it into a branch", name);
    else if (reader->tokens->at[written->token - 1].symbol == ':')
        note_dialect(reader, written, written->token + 1,
                     arena_format(reader->arena, "'%s' directly after a label", name), NULL, "put ';' after the label");
    written->has_marker =
        !written->has_failed && (written->directive->kind != DIRECTIVE_ROUTINE || written->operands.count);
}

bool reject_declaration_after(struct directive_reader *reader, struct written_directive *written)
{
    return reject(reader, written, written->token + 1,
                  "'%s' must be followed by a statement, not a declaration; move the declaration before "
                  "it, or put braces around what it applies to",
                  directive_name(written->directive));
}

bool reject_named_shape(struct directive_reader *reader, struct written_directive *written, size_t token)
{
    return reject(reader, written, token,
                  "a clause cannot ask for a shape or policy by name; give the struct a 'shape' with no name, or list "
                  "its members in data clauses");
}

static void place_construct(struct directive_reader *reader, struct written_directive *written)
{
    size_t next = token_after(reader->tokens, written->token);
    if (reader->tokens->at[next].symbol == '}' || token_is(reader->tokens, next, "else"))
        reject(reader, written, written->token + 1, "'%s' must be followed by the statement it applies to",
               directive_name(written->directive));
    else if (token_is_one_of(
                 reader->tokens, next,
                 "void char short int long float double signed unsigned _Bool _Complex _Atomic struct union enum "
                 "const volatile static extern register auto typedef _Alignas __typeof__ __auto_type"))
        reject_declaration_after(reader, written);
    else
        written->takes_statement = written->has_marker = true;
}

struct surroundings {
    size_t depth;
    LIST(size_t) open; /* the brackets around the token; only the first `depth` count */
    size_t previous;   /* the last token that is not part of a directive */
    const char *head;
};

static bool can_start_statement(const struct tokens *tokens, const struct surroundings *around)
{
    if (around->depth && tokens->at[around->open.items[around->depth - 1]].symbol != '{')
        return false;
    char symbol = tokens->at[around->previous].symbol;
    return !around->previous || symbol == ';' || symbol == '{' || symbol == '}' ||
           (around->depth && (symbol == ':' || around->head));
}

static void place(struct directive_reader *reader, struct written_directive *written, struct surroundings *around)
{
    written->at_file_scope = !around->depth;
    if (!written->syntax)
        return;
    bool is_in_declaration =
        written->at_file_scope && written->directive->kind == DIRECTIVE_ROUTINE && !written->operands.count;
    if (!can_start_statement(reader->tokens, around) && !is_in_declaration)
        reject(reader, written, written->token + 1,
               "a directive must stand between statements or declarations; is a ';' missing before it?");
    else if (written->at_file_scope)
        place_at_file_scope(reader, written);
    else if (directive_is_in(written->directive, ON_CONSTRUCT))
        place_construct(reader, written);
    else
        place_standalone(reader, written, around->head);
    if (written->takes_statement)
        around->head = arena_format(reader->arena, "'%s'", directive_name(written->directive));
}

static const char *head_ending_at(const struct tokens *tokens, size_t index)
{
    size_t keyword = tokens->at[index].symbol == ')' ? tokens->at[index].partner - 1 : index;
    if (keyword != index ? token_is_one_of(tokens, keyword, "for while") : token_is(tokens, keyword, "do"))
        return "a loop";
    if (token_is(tokens, keyword, keyword != index ? "if" : "else"))
        return "an 'if' or 'else'";
    return keyword != index && token_is(tokens, keyword, "switch") ? "a 'switch'" : NULL;
}

static void pass_over(struct directive_reader *reader, struct surroundings *around, size_t index)
{
    around->previous = index;
    if (reader->tokens->at[index].partner > index) {
        if (around->depth >= around->open.count)
            LIST_PUSH(reader->arena, around->open, index);
        around->open.items[around->depth++] = index;
    } else if (reader->tokens->at[index].partner) {
        around->depth--;
    }
}

void read_directives(struct directive_reader *reader)
{
    const struct tokens *tokens = reader->tokens;
    struct surroundings around = {0};
    for (size_t at = 1; at < tokens->count; at++) {
        if (tokens->at[at].kind != TOKEN_DIRECTIVE) {
            pass_over(reader, &around, at);
            continue;
        }
        if (around.previous == at - 1)
            around.head = head_ending_at(tokens, at - 1);
        struct span span = tokens_span(tokens, (struct token_range){at, tokens->at[at].partner});
        struct written_directive *written = ARENA_NEW(reader->arena, struct written_directive, .token = at);
        written->directive = ARENA_NEW(reader->arena, struct directive, .span = span);
        LIST_PUSH(reader->arena, reader->directives, written);
        parse_directive(reader, written);
        place(reader, written, &around);
        at = tokens->at[at].partner;
    }
}

struct written_directive *written_directive_at(const struct directive_reader *reader, size_t token)
{
    size_t low = 0, high = reader->directives.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        struct written_directive *written = reader->directives.items[middle];
        if (token < written->token)
            high = middle;
        else if (token > reader->tokens->at[written->token].partner)
            low = middle + 1;
        else
            return written;
    }
    return NULL;
}
