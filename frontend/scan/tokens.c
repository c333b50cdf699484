/* A lexer for preprocessed C. Comments, line markers and other pragmas leave no token. */
#include "frontend/scan/tokens.h"

#include "support/text.h"

#include <ctype.h>

struct scanner {
    struct tokens *tokens;
    const char *text;
    size_t at, length;
    LIST(struct token) found;
    size_t directive; /* the first token of the directive being scanned, or 0 */
};

static char peek(const struct scanner *scanner, size_t ahead)
{
    return scanner->at + ahead < scanner->length ? scanner->text[scanner->at + ahead] : '\0';
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte == '\\' || byte & 0x80;
}

static void add_token(struct scanner *scanner, enum token_kind kind, size_t begin, char symbol)
{
    LIST_PUSH(scanner->tokens->arena, scanner->found,
              (struct token){.span = {begin, scanner->at}, .kind = kind, .symbol = symbol});
}

static void skip_line(struct scanner *scanner)
{
    const char *newline = memchr(scanner->text + scanner->at, '\n', scanner->length - scanner->at);
    scanner->at = newline ? (size_t)(newline - scanner->text) : scanner->length;
}

static void skip_block_comment(struct scanner *scanner)
{
    size_t begin = scanner->at + 2;
    const char *end = memmem(scanner->text + begin, scanner->length - begin, "*/", 2);
    scanner->at = end ? (size_t)(end - scanner->text) + 2 : scanner->length;
}

static void skip_blanks(struct scanner *scanner)
{
    while (peek(scanner, 0) == ' ' || peek(scanner, 0) == '\t')
        scanner->at++;
}

static bool accept_word(struct scanner *scanner, const char *word)
{
    skip_blanks(scanner);
    size_t length = strlen(word);
    if (scanner->length - scanner->at < length || memcmp(scanner->text + scanner->at, word, length) ||
        is_word_byte(peek(scanner, length)))
        return false;
    scanner->at += length;
    return true;
}

static void scan_preprocessor_line(struct scanner *scanner)
{
    size_t begin = scanner->at++;
    bool is_pragma = accept_word(scanner, "pragma");
    bool is_acc = is_pragma && accept_word(scanner, "acc");
    size_t words = scanner->at;
    if (is_acc && !accept_word(scanner, "shape") && !accept_word(scanner, "policy")) {
        scanner->at = words;
        scanner->directive = scanner->found.count;
        add_token(scanner, TOKEN_DIRECTIVE, begin, 0);
        return;
    }
    skip_line(scanner);
    if (!is_pragma)
        return;
    struct arena *arena = scanner->tokens->arena;
    const char *text = arena_substring(arena, scanner->text + words, scanner->at - words);
    struct pragma pragma = {{begin, scanner->at}, text, scanner->found.count};
    if (is_acc)
        LIST_PUSH(arena, scanner->tokens->shapes, pragma);
    else
        LIST_PUSH(arena, scanner->tokens->pragmas, pragma);
}

static void end_directive(struct scanner *scanner)
{
    if (!scanner->directive)
        return;
    scanner->found.items[scanner->directive].partner = scanner->found.count;
    add_token(scanner, TOKEN_DIRECTIVE_END, scanner->at, 0);
    scanner->found.items[scanner->found.count - 1].partner = scanner->directive;
    scanner->directive = 0;
}

static enum token_kind scan_quoted(struct scanner *scanner)
{
    char quote = scanner->text[scanner->at++];
    while (scanner->at < scanner->length && peek(scanner, 0) != '\n') {
        char byte = scanner->text[scanner->at++];
        if (byte == quote)
            break;
        if (byte == '\\' && peek(scanner, 0) && peek(scanner, 0) != '\n')
            scanner->at++;
    }
    return quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
}

/* gcc takes R"tag(...)tag" in GNU C. */
static enum token_kind scan_raw_string(struct scanner *scanner)
{
    enum { LONGEST_TAG = 16 };
    char closing[LONGEST_TAG + 2] = ")";
    size_t length = 1;
    for (; length <= LONGEST_TAG && !strchr("(\"\n", peek(scanner, length)); length++)
        closing[length] = peek(scanner, length);
    closing[length] = '"';
    const char *rest = scanner->text + scanner->at;
    const char *end =
        peek(scanner, length) == '(' ? memmem(rest, scanner->length - scanner->at, closing, length + 1) : NULL;
    if (!end)
        return TOKEN_WORD;
    scanner->at += (size_t)(end - rest) + length + 1;
    return TOKEN_STRING;
}

static bool is_encoding_prefix(const char *word, size_t length)
{
    return !length || (length == 1 && strchr("LuU", *word)) || (length == 2 && !memcmp(word, "u8", 2));
}

static enum token_kind scan_word(struct scanner *scanner)
{
    const char *word = scanner->text + scanner->at;
    size_t length = 0;
    while (is_word_byte(peek(scanner, length)))
        length++;
    scanner->at += length;
    char next = peek(scanner, 0);
    if (next == '"' && word[length - 1] == 'R' && is_encoding_prefix(word, length - 1))
        return scan_raw_string(scanner);
    return (next == '"' || next == '\'') && is_encoding_prefix(word, length) ? scan_quoted(scanner) : TOKEN_WORD;
}

/* C11 6.4.8, with C23's digit separators. */
static enum token_kind scan_number(struct scanner *scanner)
{
    for (scanner->at++;; scanner->at++) {
        char byte = peek(scanner, 0);
        bool is_sign = (byte == '+' || byte == '-') && strchr("eEpP", scanner->text[scanner->at - 1]);
        bool is_separator = byte == '\'' && isalnum((unsigned char)peek(scanner, 1));
        if (!is_word_byte(byte) && byte != '.' && !is_sign && !is_separator)
            return TOKEN_NUMBER;
    }
}

/* Returns the token's symbol. */
static char scan_punctuator(struct scanner *scanner)
{
    static const struct {
        char text[4], symbol;
    } long_ones[] = {{"<<=", 0}, {">>=", 0}, {"...", 0},  {"->", 0},   {"++", 0},   {"--", 0},  {"<<", 0},
                     {">>", 0},  {"<=", 0},  {">=", 0},   {"==", 0},   {"!=", 0},   {"&&", 0},  {"||", 0},
                     {"+=", 0},  {"-=", 0},  {"*=", 0},   {"/=", 0},   {"%=", 0},   {"&=", 0},  {"|=", 0},
                     {"^=", 0},  {"::", 0},  {"<:", '['}, {":>", ']'}, {"<%", '{'}, {"%>", '}'}};
    char first = peek(scanner, 0), second = peek(scanner, 1);
    for (size_t i = 0; i < COUNT_OF(long_ones); i++) {
        const char *text = long_ones[i].text;
        if (text[0] == first && text[1] == second && (!text[2] || text[2] == peek(scanner, 2))) {
            scanner->at += strlen(text);
            return long_ones[i].symbol;
        }
    }
    scanner->at++;
    return first;
}

static void scan_token(struct scanner *scanner)
{
    size_t begin = scanner->at;
    char byte = peek(scanner, 0);
    if (isdigit((unsigned char)byte) || (byte == '.' && isdigit((unsigned char)peek(scanner, 1))))
        add_token(scanner, scan_number(scanner), begin, 0);
    else if (is_word_byte(byte))
        add_token(scanner, scan_word(scanner), begin, 0);
    else if (byte == '"' || byte == '\'')
        add_token(scanner, scan_quoted(scanner), begin, 0);
    else
        add_token(scanner, TOKEN_PUNCTUATOR, begin, scan_punctuator(scanner));
}

static void scan_text(struct scanner *scanner)
{
    bool at_line_start = true;
    while (scanner->at < scanner->length) {
        char byte = peek(scanner, 0);
        if (byte == '\n') {
            end_directive(scanner);
            at_line_start = true;
            scanner->at++;
        } else if (!byte || isspace((unsigned char)byte)) {
            scanner->at++;
        } else if (byte == '/' && peek(scanner, 1) == '/') {
            skip_line(scanner);
        } else if (byte == '/' && peek(scanner, 1) == '*') {
            skip_block_comment(scanner);
        } else {
            if (byte == '#' && at_line_start)
                scan_preprocessor_line(scanner);
            else
                scan_token(scanner);
            at_line_start = false;
        }
    }
    end_directive(scanner);
}

static char opener_of(char symbol)
{
    return symbol == ')' ? '(' : symbol == ']' ? '[' : symbol == '}' ? '{' : '\0';
}

/* Sets the `partner` of each bracket. Returns a bracket that has no match, or 0. While brackets are open, `partner`
 * links them into a stack. The brackets inside a directive are matched separately, and the directive's parser reports
 * any that have no match. */
static size_t match_brackets(struct tokens *tokens, size_t first, size_t end)
{
    size_t open = 0, odd = 0;
    for (size_t i = first; i < end && !odd; i++) {
        struct token *token = &tokens->at[i];
        if (token->kind == TOKEN_DIRECTIVE) {
            match_brackets(tokens, i + 1, token->partner);
            i = token->partner;
        } else if (token_opens(tokens, i)) {
            token->partner = open;
            open = i;
        } else if (opener_of(token->symbol) && opener_of(token->symbol) != tokens->at[open].symbol) {
            odd = open && tokens->at[open].symbol != '{' ? open : i;
        } else if (opener_of(token->symbol)) {
            token->partner = open;
            open = tokens->at[open].partner;
            tokens->at[token->partner].partner = i;
        }
    }
    odd = odd ? odd : open;
    while (open) {
        size_t outer = tokens->at[open].partner;
        tokens->at[open].partner = 0;
        open = outer;
    }
    return odd;
}

static struct tokens *scan_span(struct arena *arena, const struct source *source, struct span span)
{
    struct tokens *tokens = ARENA_NEW(arena, struct tokens, .arena = arena, .source = source);
    struct scanner scanner = {.tokens = tokens, .text = source->text, .at = span.begin, .length = span.end};
    add_token(&scanner, TOKEN_EDGE, span.begin, 0);
    scan_text(&scanner);
    add_token(&scanner, TOKEN_EDGE, span.end, 0);
    tokens->at = scanner.found.items;
    tokens->count = scanner.found.count;
    return tokens;
}

struct tokens *tokens_scan_part(const struct tokens *file, struct span span)
{
    struct tokens *tokens = scan_span(file->arena, file->source, span);
    match_brackets(tokens, 1, tokens->count);
    return tokens;
}

struct tokens *tokens_scan(struct arena *arena, const struct source *source, struct diagnostics *diagnostics)
{
    struct tokens *tokens = scan_span(arena, source, (struct span){0, source->length});
    size_t odd = match_brackets(tokens, 1, tokens->count);
    if (odd)
        diagnose_error(diagnostics, token_offset(tokens, odd),
                       token_opens(tokens, odd) ? "this '%c' is never closed" : "this '%c' closes nothing",
                       tokens->at[odd].symbol);
    return odd ? NULL : tokens;
}

size_t token_offset(const struct tokens *tokens, size_t index)
{
    return tokens->at[index].span.begin;
}

const char *token_text(const struct tokens *tokens, size_t index)
{
    struct span span = tokens->at[index].span;
    return arena_substring(tokens->arena, tokens->source->text + span.begin, span.end - span.begin);
}

static bool token_matches(const struct tokens *tokens, size_t index, const char *text, size_t length)
{
    struct span span = tokens->at[index].span;
    return span.end - span.begin == length && !memcmp(tokens->source->text + span.begin, text, length);
}

bool token_is(const struct tokens *tokens, size_t index, const char *text)
{
    return token_matches(tokens, index, text, strlen(text));
}

bool token_is_one_of(const struct tokens *tokens, size_t index, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        if (token_matches(tokens, index, words, length))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

bool tokens_equal(const struct tokens *tokens, size_t first, size_t second)
{
    struct span span = tokens->at[second].span;
    return token_matches(tokens, first, tokens->source->text + span.begin, span.end - span.begin);
}

bool token_opens(const struct tokens *tokens, size_t index)
{
    char symbol = tokens->at[index].symbol;
    return symbol == '(' || symbol == '[' || symbol == '{';
}

size_t token_after(const struct tokens *tokens, size_t index)
{
    return (tokens->at[index].partner > index ? tokens->at[index].partner : index) + 1;
}

struct span tokens_span(const struct tokens *tokens, struct token_range range)
{
    return (struct span){tokens->at[range.first].span.begin, tokens->at[range.last].span.end};
}

const char *tokens_text(const struct tokens *tokens, struct token_range range, const char *separator)
{
    struct text out = {.arena = tokens->arena};
    for (size_t i = range.first; i <= range.last; i++) {
        struct span span = tokens->at[i].span;
        if (i > range.first && span.begin > tokens->at[i - 1].span.end)
            text_add(&out, separator);
        text_append(&out, tokens->source->text + span.begin, span.end - span.begin);
    }
    return text_string(&out);
}
