/* Recognises inner loops that are probably short although their trip counts are not constants. There are two kinds:
 * triangular loops inside a short loop, and loops over a window around an outer index, as in a filter. */
#include "lowering/schedule/choose/choose.h"

enum { SHORT_TRIANGLE = 64 };

/* An inner loop that stops at a short outer loop's index, as over pairs of directions, is shorter still. Its trip count
 * is estimated at the outer loop's middle iteration. */
static void guess_triangle(struct arena *arena, const struct stmt *outer, struct stmt *inner)
{
    int64_t side = likely_trips(arena, outer), middle = 0;
    if (side < 0 || side >= SHORT_TRIANGLE)
        return;
    struct loop_form around = form_of(arena, outer), form = form_of(arena, inner);
    struct expr *trips = clone_expr(arena, loop_form_trips(arena, &form));
    substitute_in_expr(arena, trips, around.index,
                       loop_form_index_at(arena, &around, build_integer(arena, &type_long, side / 2)));
    if (expr_constant(trips, &middle) && middle < SHORT_TRIANGLE)
        inner->loop->usual_trips = middle > 1 ? (int)middle : 1;
}

static bool has_term(const struct expr *sum, const struct variable *variable)
{
    sum = expr_unconverted(sum);
    if (sum->kind == EXPR_BINARY && (sum->op == OPERATOR_ADD || sum->op == OPERATOR_SUBTRACT))
        return has_term(sum->operands.items[0], variable) || has_term(sum->operands.items[1], variable);
    return sum->kind == EXPR_VARIABLE && sum->variable == variable;
}

/* Whether the inner loop looks like a filter's: with `x` as the outer index, it goes from `x - r` to `x + r`, or it
 * adds its own index to `x`. */
static bool is_window(struct arena *arena, const struct stmt *outer, const struct stmt *inner)
{
    struct loop_form around = form_of(arena, outer), form = form_of(arena, inner);
    int64_t step = 0;
    if (!outer->loop->is_parallel || !expr_constant(around.step, &step) || step != 1)
        return false;
    if (expr_uses(form.first, around.index) || expr_uses(form.limit, around.index))
        return has_term(form.first, around.index) && has_term(form.limit, around.index);
    FOR_EACH_OF (sum, find_expressions(arena, inner->body, EXPR_BINARY))
        if (type_is_integer(sum->type) && has_term(sum, around.index) && has_term(sum, form.index))
            return true;
    return false;
}

void guess_short_loops(struct arena *arena, struct stmt *code)
{
    struct loop_form form;
    FOR_EACH_OF (outer, find_statements(arena, code, STMT_FOR)) {
        if (!loop_form_match(arena, outer, &form, NULL))
            continue;
        FOR_EACH_OF (inner, find_statements(arena, outer->body, STMT_FOR)) {
            if (!loop_form_match(arena, inner, &form, NULL) || likely_trips(arena, inner) >= 0)
                continue;
            guess_triangle(arena, outer, inner);
            inner->loop->is_window |= is_window(arena, outer, inner);
        }
    }
}
