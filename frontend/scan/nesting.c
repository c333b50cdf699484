/* Computes an upper bound on stack use from the tokens alone, without parsing. Each token that can start another level
 * of the tree adds a weight to a running total. The weight is taken off again when the enclosing statement, list item
 * or bracket ends. */
#include "frontend/scan/nesting.h"

#include "frontend/limits.h"

/* The weights follow the sizes of libclang's stack frames. They allow 256 brackets, a chain of 1,000 `else if` or of
 * as many labels, and a sum of 4,000 terms. */
enum { WEIGHT_OPERATOR = 2, WEIGHT_STATEMENT = 8, WEIGHT_PREFIX = 12, WEIGHT_BRACKET = 24, MOST_WEIGHT = 8500 };
/* libclang's time doubles with each _Generic inside another, and this allows 20. */
enum { WEIGHT_SELECTION = 380 };

struct level {
    int outside;   /* the weight before the bracket opened */
    int statement; /* the weight to return to when a statement or list item ends */
    int open_dos;  /* `do` loops that await their `while` */
    bool is_list;  /* commas here separate items, and are not operators */
};

static bool ends_operand(const struct tokens *tokens, size_t index)
{
    const struct token *token = &tokens->at[index];
    return token->kind != TOKEN_PUNCTUATOR || token->symbol == ')' || token->symbol == ']';
}

static bool starts_operand(const struct tokens *tokens, size_t index)
{
    const struct token *token = &tokens->at[index];
    return token->kind != TOKEN_PUNCTUATOR || token->symbol == '(';
}

static int punctuator_weight(const struct tokens *tokens, size_t index)
{
    if (token_is_one_of(tokens, index, "? = += -= *= /= %= &= |= ^= <<= >>="))
        return WEIGHT_STATEMENT;
    if (tokens->at[index].symbol == ':' && tokens->at[index - 1].kind == TOKEN_PUNCTUATOR)
        return WEIGHT_STATEMENT;
    if (tokens->at[index].symbol == ':')
        return 0; /* counted with the label or operand before it */
    return ends_operand(tokens, index - 1) ? WEIGHT_OPERATOR : WEIGHT_PREFIX;
}

/* Whether the parentheses could be a cast. Without types, `(T) - x` and `(a) - x` look alike. */
static bool may_be_cast(const struct tokens *tokens, size_t close)
{
    size_t at = tokens->at[close].partner + 1;
    while (tokens->at[at].kind == TOKEN_WORD)
        at++;
    return at == close || tokens->at[close - 1].symbol == '*' || tokens->at[close - 1].symbol == ')';
}

/* The weight that remains after a bracket closes. A cast counts as a prefix operator, and a call or subscript as one
 * more binary operator. */
static int closed_weight(const struct tokens *tokens, size_t close)
{
    size_t before = tokens->at[close].partner - 1;
    if (token_is_one_of(tokens, before, "if for while switch") || tokens->at[close].symbol == '}')
        return 0;
    if (tokens->at[close].symbol != ')')
        return WEIGHT_OPERATOR;
    if (starts_operand(tokens, close + 1))
        return WEIGHT_PREFIX;
    bool is_call = tokens->at[before].kind == TOKEN_WORD;
    return !is_call && token_is_one_of(tokens, close + 1, "+ - * & ! ~ ++ --") && may_be_cast(tokens, close)
               ? 2 * WEIGHT_PREFIX
               : WEIGHT_OPERATOR;
}

/* The weight of an opening bracket. The parse copy (clang/copy.h) wraps some groups in more brackets, and gives a
 * _Generic one for each arm, so those weigh more. */
static int opened_weight(const struct tokens *tokens, size_t open)
{
    if (tokens->at[open].symbol != '(' ||
        !token_is_one_of(tokens, open - 1, "_Generic sizeof _Alignas aligned __aligned__"))
        return WEIGHT_BRACKET;
    int weight = token_is(tokens, open - 1, "_Generic") ? WEIGHT_SELECTION : 4 * WEIGHT_BRACKET;
    for (size_t at = open + 1; at < tokens->at[open].partner && weight <= MOST_WEIGHT; at = token_after(tokens, at))
        weight += tokens->at[at].symbol == ',' ? WEIGHT_BRACKET : 0;
    return weight;
}

static bool ends_statement(const struct tokens *tokens, size_t index)
{
    char symbol = tokens->at[index].symbol;
    return symbol == ';' || (symbol == '}' && tokens->at[index + 1].kind != TOKEN_PUNCTUATOR);
}

static int word_weight(const struct tokens *tokens, size_t index)
{
    return token_is_one_of(tokens, index, "sizeof _Alignof __alignof__ __extension__ __real__ __imag__") ? WEIGHT_PREFIX
                                                                                                         : 0;
}

struct gauge {
    int weight;
    size_t depth;
    struct level levels[MOST_WEIGHT / WEIGHT_BRACKET + 2];
};

static bool opens_list(const struct tokens *tokens, size_t open)
{
    const struct token *token = &tokens->at[open];
    if (token->symbol == '(')
        return token[-1].kind == TOKEN_WORD &&
               (!token_is_one_of(tokens, open - 1, "if else for while do switch case return goto") &&
                !word_weight(tokens, open - 1));
    for (size_t at = open + 1; at < token->partner; at = token_after(tokens, at))
        if (tokens->at[at].symbol == ';')
            return false;
    return token->symbol != '[';
}

static void add_statement_weight(struct gauge *gauge)
{
    gauge->weight += WEIGHT_STATEMENT;
    gauge->levels[gauge->depth].statement += WEIGHT_STATEMENT;
}

static void close_level(struct gauge *gauge, const struct tokens *tokens, size_t close)
{
    gauge->weight = gauge->levels[gauge->depth--].outside;
    if (tokens->at[close].kind != TOKEN_DIRECTIVE_END)
        gauge->weight += closed_weight(tokens, close);
    else if (!token_is_one_of(tokens, tokens->at[close].partner + 1,
                              "enter exit update wait init shutdown set declare routine"))
        add_statement_weight(gauge);
}

/* Ends a statement. The statements around it end too, unless an `else`, or the `while` of a `do`, continues one. */
static void end_statement(struct gauge *gauge, const struct tokens *tokens, size_t last)
{
    struct level *level = &gauge->levels[gauge->depth];
    if (level->open_dos && token_is(tokens, last + 1, "while"))
        level->open_dos--;
    else if (!token_is(tokens, last + 1, "else"))
        level->statement = gauge->depth ? level->outside + WEIGHT_BRACKET : 0;
    gauge->weight = level->statement;
}

static void weigh(struct gauge *gauge, const struct tokens *tokens, size_t index)
{
    const struct token *token = &tokens->at[index];
    struct level *level = &gauge->levels[gauge->depth];
    if (token->partner > index) {
        int inside = gauge->weight + opened_weight(tokens, index);
        gauge->levels[++gauge->depth] = (struct level){gauge->weight, inside, 0, opens_list(tokens, index)};
        gauge->weight = inside;
    } else if (token->partner) {
        close_level(gauge, tokens, index);
    } else if (token->symbol == ',' && level->is_list) {
        gauge->weight = level->statement;
    } else if (token->kind == TOKEN_PUNCTUATOR) {
        gauge->weight += punctuator_weight(tokens, index);
    } else if (token_is_one_of(tokens, index, "if for while do switch") || token[1].symbol == ':') {
        add_statement_weight(gauge);
        level->open_dos += token_is(tokens, index, "do");
    } else {
        gauge->weight += word_weight(tokens, index);
    }
    if (ends_statement(tokens, index))
        end_statement(gauge, tokens, index);
}

bool check_nesting(const struct tokens *tokens, struct diagnostics *diagnostics)
{
    struct gauge gauge = {.levels[0].is_list = true};
    size_t statements = 0;
    for (size_t i = 1; i + 1 < tokens->count; i++) {
        if (tokens->at[i].is_omitted)
            continue;
        statements = gauge.depth ? statements + (tokens->at[i].symbol == ';') : 0;
        if (statements > MOST_STATEMENTS) {
            diagnose_error(diagnostics, token_offset(tokens, i),
                           "this definition has more than %d statements; split it into several", MOST_STATEMENTS);
            return false;
        }
        weigh(&gauge, tokens, i);
        if (gauge.weight > MOST_WEIGHT) {
            diagnose_error(diagnostics, token_offset(tokens, i),
                           "this code is nested too deeply; split the expression or statement into several");
            return false;
        }
    }
    return true;
}
