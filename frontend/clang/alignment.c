/* libclang does not evaluate the argument of `_Alignas` or `aligned`, so it is read from the tokens. */
#include "frontend/clang/converter.h"

#include <stdalign.h>
#include <stdlib.h>

/* No type asks for more than a vector register's width, so this serves where the argument is a type or a name. */
enum { WIDEST_NATURAL_ALIGNMENT = 64 };

/* Integer constants joined by `*` and `<<`, from left to right; 0 for anything else. */
static uint64_t evaluate(const struct tokens *tokens, size_t open)
{
    uint64_t value = 1;
    for (size_t at = open + 1; at < tokens->at[open].partner; at = token_after(tokens, at) + 1) {
        uint64_t operand = 0;
        if (tokens->at[at].symbol == '(')
            operand = evaluate(tokens, at);
        else if (tokens->at[at].kind == TOKEN_NUMBER)
            operand = strtoull(token_text(tokens, at), NULL, 0);
        if (at == open + 1 || tokens->at[at - 1].symbol == '*')
            value *= operand;
        else
            value = token_is(tokens, at - 1, "<<") && operand && operand < 32 ? value << operand : 0;
    }
    return value;
}

uint64_t requested_alignment(struct converter *converter, size_t word)
{
    if (converter->tokens->at[word + 1].symbol != '(')
        return alignof(max_align_t);
    uint64_t value = evaluate(converter->tokens, word + 1);
    return value ? value : WIDEST_NATURAL_ALIGNMENT;
}
