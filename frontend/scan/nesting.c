/* Estimates stack use from above without parsing: each token that can start one more level of the tree adds its
 * weight, until the statement, list item or bracket that holds it ends. */
#include "frontend/scan/nesting.h"

/* The weights follow the sizes of libclang's stack frames. They allow 256 brackets, a chain of 1,000 `else if` or of
 * as many labels, and a sum of 4,000 terms. */
enum { WEIGHT_OPERATOR = 2, WEIGHT_STATEMENT = 8, WEIGHT_PREFIX = 12, WEIGHT_BRACKET = 24, MOST_WEIGHT = 8500 };

struct level {
    int outside;   /* the weight before the bracket opened */
    int statement; /* the weight that the end of an operand comes back to */
    bool is_list;  /* commas separate its items and build no tree */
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
    if (tokens->at[index].symbol == ':')
        return WEIGHT_STATEMENT;
    return ends_operand(tokens, index - 1) ? WEIGHT_OPERATOR : WEIGHT_PREFIX;
}

/* What stays when a bracket closes: a cast is a prefix, and a call or subscript is one more operator. */
static int closed_weight(const struct tokens *tokens, size_t close)
{
    size_t before = tokens->at[close].partner - 1;
    if (token_is_one_of(tokens, before, "if for while switch") || tokens->at[close].symbol == '}')
        return 0;
    return tokens->at[close].symbol == ')' && starts_operand(tokens, close + 1) ? WEIGHT_PREFIX : WEIGHT_OPERATOR;
}

static bool ends_statement(const struct tokens *tokens, size_t index)
{
    char symbol = tokens->at[index].symbol;
    return symbol == ';' || (symbol == '}' && tokens->at[index + 1].kind != TOKEN_PUNCTUATOR);
}

static int word_weight(const struct tokens *tokens, size_t index)
{
    if (token_is_one_of(tokens, index, "if for while do switch"))
        return WEIGHT_STATEMENT;
    return token_is_one_of(tokens, index, "sizeof _Alignof __alignof__ __extension__ __real__ __imag__") ? WEIGHT_PREFIX
                                                                                                         : 0;
}

struct gauge {
    int weight;
    size_t depth;
    struct level levels[MOST_WEIGHT / WEIGHT_BRACKET + 2];
};

static void weigh(struct gauge *gauge, const struct tokens *tokens, size_t index)
{
    const struct token *token = &tokens->at[index];
    struct level *level = &gauge->levels[gauge->depth];
    if (token->partner > index) {
        bool is_list = token->kind == TOKEN_DIRECTIVE ||
                       (token->symbol == '(' ? tokens->at[index - 1].kind == TOKEN_WORD &&
                                                   !token_is_one_of(tokens, index - 1, "if for while switch return")
                                             : token->symbol == '{' && tokens->at[token->partner - 1].symbol != ';');
        gauge->levels[++gauge->depth] = (struct level){gauge->weight, gauge->weight + WEIGHT_BRACKET, is_list};
        gauge->weight += WEIGHT_BRACKET;
    } else if (token->partner) {
        gauge->weight = level->outside + (token->kind == TOKEN_DIRECTIVE_END ? 0 : closed_weight(tokens, index));
        level = &gauge->levels[--gauge->depth];
    } else if (token->symbol == ',' && level->is_list) {
        gauge->weight = level->statement;
    } else if (token->kind == TOKEN_PUNCTUATOR) {
        gauge->weight += punctuator_weight(tokens, index);
    } else if (token->kind == TOKEN_WORD) {
        int weight = word_weight(tokens, index);
        gauge->weight += weight;
        level->statement += weight == WEIGHT_STATEMENT ? weight : 0;
    }
    if (ends_statement(tokens, index)) {
        if (!token_is(tokens, index + 1, "else"))
            level->statement = gauge->depth ? level->outside + WEIGHT_BRACKET : 0;
        gauge->weight = level->statement;
    }
}

bool check_nesting(const struct tokens *tokens, struct diagnostics *diagnostics)
{
    struct gauge gauge = {.levels[0].is_list = true};
    for (size_t i = 1; i + 1 < tokens->count; i++) {
        if (tokens->at[i].is_omitted)
            continue;
        weigh(&gauge, tokens, i);
        if (gauge.weight > MOST_WEIGHT) {
            diagnose_error(diagnostics, token_offset(tokens, i),
                           "this code is nested too deeply; split the expression or statement into several");
            return false;
        }
    }
    return true;
}
