/* Writes the parse copy (copy.h), token by token. It replaces directives by markers, and rewrites syntax that only gcc
 * knows. It also rewrites three things that libclang parses but does not expose, so that the converter can read them:
 * the chosen arm of a _Generic, the type in `sizeof(T[n])`, and requested alignments. */
#include "frontend/clang/copy.h"

/* How far to search backwards from an attribute for the start of its list. */
enum { MOST_ATTRIBUTE_TOKENS = 64 };

struct writer {
    const struct directive_reader *reader;
    const struct tokens *tokens;
    struct parse_copy *copy;
    bool host_is_clang;
    /* -fpack-struct is written out in the copy, because libclang's option means something different from gcc's. With a
     * size, the option sets the default of `#pragma pack`. Without one, gcc makes every struct and union `packed`, and
     * ignores that pragma. */
    int pack_limit;
    bool packs_all;
    size_t next_pragma;
};

static void write_range(struct writer *writer, size_t first, size_t end);

static void write_bytes(struct writer *writer, size_t token, const char *bytes, size_t length)
{
    struct parse_copy *copy = writer->copy;
    LIST_PUSH(copy->text.arena, copy->pieces, (struct copied_token){copy->text.length, token});
    text_append(&copy->text, bytes, length);
    text_append(&copy->text, writer->tokens->at[token].symbol == ';' ? "\n" : " ", 1);
}

static void write_text(struct writer *writer, size_t token, const char *text)
{
    write_bytes(writer, token, text, strlen(text));
}

static void write_marker(struct writer *writer, size_t token)
{
    const struct written_directive *written = written_directive_at(writer->reader, token);
    if (!written->has_marker)
        return;
    if (written->at_file_scope)
        write_text(writer, token, arena_format(writer->reader->arena, "static void __acc_marker_%zu(void) {", token));
    else
        write_text(writer, token, written->takes_statement ? "if (0) {" : "{");
    for (size_t i = 0; !written->has_failed && i < written->operands.count; i++) {
        struct token_range range = written->operands.items[i]->range;
        write_text(writer, range.first, "(");
        write_range(writer, range.first, range.last + 1);
        write_text(writer, range.last, ");");
    }
    write_text(writer, writer->tokens->at[token].partner, written->takes_statement ? "} else" : "}");
}

/* The first `symbol` outside brackets, or `end`. */
static size_t find_symbol(const struct tokens *tokens, size_t at, size_t end, char symbol)
{
    while (at < end && tokens->at[at].symbol != symbol)
        at = token_after(tokens, at);
    return at;
}

struct association {
    size_t comma, colon, end;
};
typedef LIST(struct association) association_list;

/* Empty if the selection is malformed, which libclang then reports. */
static association_list find_associations(const struct tokens *tokens, size_t open)
{
    association_list found = {0};
    size_t close = tokens->at[open].partner;
    for (size_t comma = find_symbol(tokens, open + 1, close, ','); comma < close;) {
        size_t end = find_symbol(tokens, comma + 1, close, ',');
        size_t colon = find_symbol(tokens, comma + 1, end, ':');
        if (colon == end)
            return (association_list){0};
        LIST_PUSH(tokens->arena, found, (struct association){comma, colon, end});
        comma = end;
    }
    return found;
}

/* `_Generic(x, A: a, B: b)` becomes
 * `__builtin_choose_expr(sizeof(enum { arm = _Generic(x, A: 0, B: 1) }) && arm == 0, a, __builtin_choose_expr(arm == 1,
 * b, 0))`. Nothing is written twice, so nested selections stay small. */
static bool write_selection(struct writer *writer, size_t at)
{
    struct arena *arena = writer->reader->arena;
    association_list arms = find_associations(writer->tokens, at + 1);
    if (!arms.count)
        return false;
    write_text(writer, at, arena_format(arena, "__builtin_choose_expr(sizeof(enum { __acc_arm_%zu = _Generic(", at));
    write_range(writer, at + 2, arms.items[0].comma);
    FOR_EACH (arm, arms) {
        write_range(writer, arm.comma, arm.colon + 1);
        write_text(writer, arm.colon, arena_format(arena, "%zu", arm_at));
    }
    FOR_EACH (arm, arms) {
        write_text(writer, arm.comma,
                   arena_format(arena, "%s __acc_arm_%zu == %zu,", arm_at ? ", __builtin_choose_expr(" : ")}) &&", at,
                                arm_at));
        write_range(writer, arm.colon + 1, arm.end);
    }
    size_t close = writer->tokens->at[at + 1].partner;
    write_text(writer, close, ", 0");
    for (size_t i = 0; i < arms.count; i++)
        write_text(writer, close, ")");
    return true;
}

/* `sizeof(X[n])` becomes `sizeof(*(__typeof__(X[n]) *)0)`, which means the same whether X is a type or not. */
static bool write_size_of(struct writer *writer, size_t at)
{
    const struct tokens *tokens = writer->tokens;
    size_t close = tokens->at[at + 1].partner;
    if (tokens->at[close - 1].symbol != ']' || token_opens(tokens, close + 1) ||
        token_is_one_of(tokens, close + 1, ". -> ++ --"))
        return false;
    write_text(writer, at, "sizeof");
    write_text(writer, at + 1, "(*(__typeof__(");
    write_range(writer, at + 2, close);
    write_text(writer, close, ") *)0)");
    return true;
}

static bool is_aligned_attribute(const struct tokens *tokens, size_t at)
{
    if (!token_is_one_of(tokens, at, "aligned __aligned__") || tokens->at[at + 1].partner == at + 2)
        return false;
    size_t open = at - 1;
    for (int skipped = 0; skipped < MOST_ATTRIBUTE_TOKENS && open && tokens->at[open].partner <= open; skipped++)
        open = (tokens->at[open].partner ? tokens->at[open].partner : open) - 1;
    return open > 2 && token_is_one_of(tokens, open - 2, "__attribute__ __attribute");
}

/* Rewrites an alignment request as the size of an array type, because libclang prints such a size as a number (see
 * ALIGNMENT_PREFIX).
 *
 * The argument of `_Alignas` may be a type or a number, and only `_Alignas` itself accepts both. So it is applied to a
 * member of a dummy struct, whose alignment is then measured. The user's `#pragma pack` would cap that alignment, so
 * packing is turned off around the dummy. That needs a second, outer struct: nothing else in an expression can contain
 * a pragma. */
static void write_alignment(struct writer *writer, size_t at)
{
    const struct tokens *tokens = writer->tokens;
    size_t close = tokens->at[at + 1].partner;
    bool is_number = !token_is(tokens, at, "_Alignas");
    write_text(writer, at, token_text(tokens, at));
    write_text(writer, at + 1,
               is_number ? "(" ALIGNMENT_PREFIX "("
                         : "(" ALIGNMENT_PREFIX "__alignof__(__typeof__(((struct {\n"
                           "#pragma pack(push)\n#pragma pack()\nstruct { _Alignas(");
    write_range(writer, at + 2, close);
    write_text(writer, close, is_number ? ")]))" : ") char c; } inner;\n#pragma pack(pop)\n} *)0)->inner))]))");
}

/* Rewrites a keyword together with its parenthesised argument, if it needs rewriting. Returns whether it did. */
static bool write_group(struct writer *writer, size_t at)
{
    const struct tokens *tokens = writer->tokens;
    if (token_is(tokens, at, "_Generic"))
        return write_selection(writer, at);
    if (token_is(tokens, at, "sizeof"))
        return write_size_of(writer, at);
    if (token_is(tokens, at, "_Alignas") || is_aligned_attribute(tokens, at))
        write_alignment(writer, at);
    else if (token_is(tokens, at, "__malloc__"))
        write_text(writer, at, "__malloc__"); /* only gcc's attribute takes arguments */
    else
        return false;
    return true;
}

/* Returns a spelling that libclang knows for one of gcc's built-in floating types, or null. When clang is the host
 * compiler, its headers declare these names as typedefs, so they are left alone. */
static const char *gcc_type_spelling(const struct writer *writer, size_t at)
{
    static const char *const spellings[][2] = {{"_Float32", "float"},        {"_Float64", "double"},
                                               {"_Float32x", "double"},      {"_Float64x", "long double"},
                                               {"__float80", "long double"},
#ifdef __x86_64__
                                               {"_Float128", "__float128"}
#else
                                               {"_Float128", "long double"}
#endif
    };
    const struct tokens *tokens = writer->tokens;
    if (writer->host_is_clang || tokens->source->text[token_offset(tokens, at)] != '_')
        return NULL;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (token_is(tokens, at, spellings[i][0]))
            return spellings[i][1];
    return NULL;
}

/* Writes a `#pragma pack`. One that resets the packing gets the size from -fpack-struct instead. `pack()` resets it,
 * and so does a size of 0 under clang. */
static void write_pack(struct writer *writer, size_t token, const char *text)
{
    struct arena *arena = writer->reader->arena;
    const char *close = strchr(text, ')'), *last = close ? close : text;
    while (last > text && strchr(" \t", last[-1]))
        last--;
    bool is_zero = last > text && last[-1] == '0' && strchr("(, \t", last[-2]);
    if (last > text && (last[-1] == '(' || (is_zero && writer->host_is_clang)))
        text = arena_format(arena, "%.*s%d)", (int)(last - text - is_zero), text, writer->pack_limit);
    write_text(writer, token, arena_format(arena, "\n#pragma %s\n", text));
}

static bool starts_record_definition(const struct tokens *tokens, size_t at)
{
    if (!token_is_one_of(tokens, at++, "struct union"))
        return false;
    while (token_is_one_of(tokens, at, "__attribute__ __attribute"))
        at = token_after(tokens, at + 1);
    return tokens->at[at + (tokens->at[at].kind == TOKEN_WORD)].symbol == '{';
}

/* Copies the `pack` pragmas that come before the token. No other pragma affects types. */
static void write_pragmas(struct writer *writer, size_t token)
{
    const struct tokens *tokens = writer->tokens;
    for (; writer->next_pragma < tokens->pragmas.count; writer->next_pragma++) {
        const struct pragma *pragma = &tokens->pragmas.items[writer->next_pragma];
        if (pragma->next_token > token)
            return;
        if (!strncmp(pragma->text, "pack", strlen("pack")) && !writer->packs_all)
            write_pack(writer, token, pragma->text);
    }
}

static void write_range(struct writer *writer, size_t first, size_t end)
{
    const struct tokens *tokens = writer->tokens;
    for (size_t at = first; at < end; at++) {
        const struct token *token = &tokens->at[at];
        if (token->is_omitted)
            continue;
        write_pragmas(writer, at);
        const char *spelling = gcc_type_spelling(writer, at);
        if (token->kind == TOKEN_DIRECTIVE) {
            write_marker(writer, at);
            at = token->partner;
        } else if (token->kind == TOKEN_WORD && token[1].symbol == '(' && write_group(writer, at)) {
            at = token[1].partner;
        } else if (writer->packs_all && starts_record_definition(tokens, at)) {
            write_text(writer, at, token_text(tokens, at));
            write_text(writer, at, "__attribute__((packed))");
        } else if (spelling) {
            write_text(writer, at, spelling);
        } else {
            write_bytes(writer, at, tokens->source->text + token->span.begin, token->span.end - token->span.begin);
        }
    }
}

struct parse_copy *parse_copy_create(const struct directive_reader *reader, const struct frontend_options *options)
{
    struct parse_copy *copy = ARENA_NEW(reader->arena, struct parse_copy, .text = {.arena = reader->arena});
    struct writer writer = {reader,
                            reader->tokens,
                            copy,
                            options->host_is_clang,
                            .pack_limit = options->pack_limit ? options->pack_limit
                                                              : options->packs_records && options->host_is_clang,
                            .packs_all = options->packs_records && !options->host_is_clang};
    write_pack(&writer, 0, "pack()");
    write_range(&writer, 1, reader->tokens->count - 1);
    return copy;
}

size_t parse_copy_token(const struct parse_copy *copy, size_t offset)
{
    size_t low = 0, high = copy->pieces.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (copy->pieces.items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return copy->pieces.items[low].token;
}
