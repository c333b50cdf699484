/* Runs a loop's body once, for an arbitrary iteration: the index becomes a symbol between the loop's bounds, and
 * every other variable that the loop assigns becomes unknown. */
#include "frontend/tree/walk.h"
#include "lowering/analysis/loop_form.h"
#include "lowering/analysis/model/interpreter.h"

#include <math.h>

struct header {
    struct loop_form form;
    struct value first;
    bool counts_up, exits_early;
};

static bool is_counted(struct interpreter *interpreter, const struct stmt *loop, struct header *header)
{
    struct loop_form *form = &header->form;
    if (interpreter->has_buried_case || !loop_form_match(interpreter->arena, loop, form, NULL) ||
        !state_tracks(interpreter, form->index))
        return false;
    struct effects body = effects_of_stmt(interpreter->arena, loop->body);
    if (LIST_HAS(body.written, form->index) || (body.has_labels && loop != interpreter->request->focus))
        return false;
    header->counts_up = form->comparison == OPERATOR_LESS || form->comparison == OPERATOR_LESS_EQUAL;
    const struct type *type = form->index->type;
    int64_t step = 0;
    if (!expr_constant(form->step, &step)) {
        /* Only a step that stays the same, in a loop that must reach its limit, is known to lead towards it. */
        struct effects effects = effects_of_expr(interpreter->arena, form->step);
        FOR_EACH (variable, effects.used)
            if (LIST_HAS(body.written, variable))
                return false;
        if (header->exits_early || type->kind == TYPE_POINTER ||
            (effects.reads_memory && loop != interpreter->request->focus))
            return false;
    }
    if (type->kind == TYPE_POINTER)
        return true;
    /* An index that wraps may go round and still end the loop. */
    bool tests_inequality = expr_unconverted(loop->value)->op == OPERATOR_NOT_EQUAL;
    if (type->size < type_int.size && (step != 1 || tests_inequality || header->exits_early))
        return false;
    bool is_unsigned = !type->is_signed || (type_is_integer(form->limit->type) && !form->limit->type->is_signed);
    return !is_unsigned || !header->exits_early ||
           (header->counts_up && step == 1 && !tests_inequality && form->limit->type->size < type_long.size);
}

static struct symbol *new_iterator(struct interpreter *interpreter, const struct stmt *loop, const struct type *type)
{
    struct traits traits = {interpreter->is_inside ? VARIATION_INNER : VARIATION_OUTER, .is_hidden = true};
    if (loop == interpreter->request->focus)
        traits.variation = VARIATION_MOVING;
    return symbol_create(interpreter->algebra, SYMBOL_ITERATOR, type, traits);
}

/* Sets `limit`, to be compared with the index's own number. Fails if the loop's comparison is not that. */
static bool find_limit(struct interpreter *interpreter, const struct stmt *loop, const struct header *header,
                       struct counted_loop *counted)
{
    const struct loop_form *form = &header->form;
    const struct type *type = form->limit->type;
    struct value limit = evaluate_expr(interpreter, form->limit);
    counted->limit = limit.number;
    if (header->first.base || !type_is_integer(type))
        return header->first.base && header->first.base == limit.base;
    counted->limit = integer_exact(interpreter, type, limit, WRAPPING_MAY_ASSUME);
    struct value compared =
        integer_convert(interpreter, form->index->type, type, (struct value){.number = counted->first});
    bool may_go_round = expr_unconverted(loop->value)->op == OPERATOR_NOT_EQUAL && !form->index->type->is_signed &&
                        form->index->type->size < type_long.size &&
                        poly_interval(header->counts_up ? counted->first : counted->limit).high > 0;
    return !may_go_round && poly_equal(integer_exact(interpreter, type, compared, WRAPPING_MAY_ASSUME), counted->first);
}

/* A bound on a start such as `1 + (i + colour) % 2`, from below or from above, that ranges can use. */
static struct poly without_remainders(struct algebra *algebra, struct poly first, bool is_lower)
{
    FOR_EACH (term, first) {
        struct symbol *symbol = term.factors[0];
        int64_t divisor, excess;
        if (term.degree != 1 || !algebra_spend(algebra, first.count))
            continue;
        if (symbol->kind == SYMBOL_SELECT) {
            struct poly yes =
                without_remainders(algebra, poly_substitute(algebra, first, symbol, symbol->left), is_lower);
            struct poly no =
                without_remainders(algebra, poly_substitute(algebra, first, symbol, symbol->right), is_lower);
            return !poly_constant_sum(yes, -1, no, &excess) ? first : (excess < 0) == is_lower ? yes : no;
        }
        if (symbol->kind != SYMBOL_FLOOR || !poly_is_constant(symbol->right, &divisor) || term.coefficient % divisor)
            continue;
        struct poly multiple = poly_offset(algebra, symbol->left, (term.coefficient > 0) == is_lower ? 1 - divisor : 0);
        struct poly others = poly_subtract(algebra, first, poly_of_term(algebra, term));
        return without_remainders(
            algebra, poly_add(algebra, others, poly_scale(algebra, multiple, term.coefficient / divisor)), is_lower);
    }
    return first;
}

/* The count is uncertain so that ranges, which could not eliminate it, leave it out. */
static void require_whole_steps(struct interpreter *interpreter, const struct stmt *loop, struct counted_loop *counted)
{
    struct algebra *algebra = interpreter->algebra;
    struct symbol *count = new_iterator(interpreter, loop, &type_long);
    count->traits.is_uncertain = counted->skips = true;
    struct poly travelled = poly_subtract(algebra, poly_of_symbol(algebra, counted->iterator), counted->first);
    struct poly steps = poly_multiply(algebra, poly_of_symbol(algebra, count), counted->step);
    state_restrict(interpreter, formula_nonnegative(algebra, poly_of_symbol(algebra, count)));
    state_restrict(interpreter, formula_zero(algebra, poly_subtract(algebra, travelled, steps)));
}

/* Makes the iterator and returns the index in terms of it. With a constant stride other than one and a fixed start, it
 * counts steps. */
static struct poly start_iterator(struct interpreter *interpreter, const struct stmt *loop, const struct header *header,
                                  struct counted_loop *counted)
{
    struct algebra *algebra = interpreter->algebra;
    const struct type *type = header->form.index->type;
    int64_t step;
    bool is_pointer = type->kind == TYPE_POINTER;
    bool skips = poly_is_constant(counted->step, &step) && step != 1 && step != -1;
    bool counts_steps = is_pointer || (skips && poly_traits(counted->first).variation == VARIATION_FIXED);
    struct symbol *iterator = counted->iterator = new_iterator(interpreter, loop, counts_steps ? &type_long : type);
    struct traits start = poly_traits(counted->first);
    if (start.is_uncertain && start.variation == VARIATION_MOVING && !counts_steps)
        iterator->traits.variation = VARIATION_MOVING;
    struct poly self = poly_of_symbol(algebra, iterator);
    if (counts_steps) {
        struct interval values = interval_of_type(is_pointer ? &type_long : type);
        iterator->interval = (struct interval){0, values.high - values.low};
        state_restrict(interpreter, formula_nonnegative(algebra, self));
        return is_pointer
                   ? memory_advance(interpreter, type, header->first, poly_multiply(algebra, self, counted->step))
                         .number
                   : poly_add(algebra, counted->first, poly_multiply(algebra, self, counted->step));
    }
    if (header->counts_up)
        iterator->interval.low = fmax(iterator->interval.low, poly_interval(counted->first).low);
    else
        iterator->interval.high = fmin(iterator->interval.high, poly_interval(counted->first).high);
    struct poly first = skips ? without_remainders(algebra, counted->first, header->counts_up) : counted->first;
    state_restrict(interpreter, header->counts_up ? formula_ordered(algebra, first, 0, self)
                                                  : formula_ordered(algebra, self, 0, first));
    if (skips)
        require_whole_steps(interpreter, loop, counted);
    return self;
}

static void apply_limit(struct interpreter *interpreter, const struct header *header, struct counted_loop *counted,
                        struct poly index)
{
    struct algebra *algebra = interpreter->algebra;
    const struct loop_form *form = &header->form;
    int gap = form->comparison == OPERATOR_LESS || form->comparison == OPERATOR_GREATER;
    struct interval *values = &counted->iterator->interval, limit = poly_interval(counted->limit);
    bool is_index = poly_equal(index, poly_of_symbol(algebra, counted->iterator));
    if (is_index && header->counts_up)
        values->high = fmax(values->low, fmin(values->high, limit.high - gap));
    else if (is_index)
        values->low = fmin(values->high, fmax(values->low, limit.low + gap));
    state_restrict(interpreter, header->counts_up ? formula_ordered(algebra, index, gap, counted->limit)
                                                  : formula_ordered(algebra, counted->limit, gap, index));
    /* Compared as an unsigned long, a negative lower end stops the loop before it starts. */
    struct poly lower = header->counts_up ? counted->first : counted->limit;
    if (form->limit->type->kind == TYPE_INTEGER && !form->limit->type->is_signed &&
        form->limit->type->size == type_long.size && poly_interval(lower).low < 0) {
        struct poly upper = header->counts_up ? counted->limit : counted->first;
        state_restrict(interpreter, formula_or(algebra, formula_nonnegative(algebra, lower),
                                               formula_ordered(algebra, upper, 1, (struct poly){0})));
    }
    counted->comparison = form->comparison;
}

static struct counted_loop enter_counted(struct interpreter *interpreter, const struct stmt *loop,
                                         const struct header *header, struct poly first)
{
    struct algebra *algebra = interpreter->algebra;
    const struct loop_form *form = &header->form;
    struct counted_loop counted = {.first = first};
    counted.step = poly_scale(algebra, evaluate_exact(interpreter, form->step), form->subtracts ? -1 : 1);
    bool has_limit = find_limit(interpreter, loop, header, &counted);
    bool may_wrap = !has_limit && form->index->type->kind == TYPE_INTEGER && type_is_integer(form->limit->type);
    if (may_wrap || (poly_is_constant(counted.step, NULL) && !expr_constant(form->step, &(int64_t){0}) &&
                     (poly_constant_term(counted.step) > 0) != header->counts_up)) {
        counted.iterator = new_iterator(interpreter, loop, &type_long);
        state_blur(interpreter);
        return counted;
    }
    struct poly index = start_iterator(interpreter, loop, header, &counted);
    if (has_limit)
        apply_limit(interpreter, header, &counted, index);
    if (!has_limit || !poly_is_constant(counted.step, NULL))
        state_blur(interpreter);
    state_bind(interpreter, form->index, (struct value){.number = index, .base = header->first.base});
    memory_record_scalar(interpreter, loop->step->operands.items[0], true);
    return counted;
}

static void run_uncounted(struct interpreter *interpreter, const struct stmt *loop, variable_list written)
{
    if (loop->value && loop->kind != STMT_DO)
        state_assume(interpreter, evaluate_condition(interpreter, loop->value));
    const struct context *context = interpreter->state.context;
    if (loop->kind != STMT_DO)
        state_blur(interpreter);
    run_stmt(interpreter, loop->body);
    /* Any `continue` leads here. */
    interpreter->state.context = context;
    state_blur(interpreter);
    state_forget(interpreter, written);
    const struct expr *last = loop->kind == STMT_DO ? loop->value : loop->step;
    if (last)
        evaluate_expr(interpreter, last);
}

static bool is_uneven(struct algebra *algebra, const struct counted_loop *counted)
{
    struct poly length = poly_subtract(algebra, counted->limit, counted->first);
    return counted->comparison == OPERATOR_NONE || poly_traits(length).variation == VARIATION_MOVING;
}

struct counted_loop run_loop(struct interpreter *interpreter, const struct stmt *loop)
{
    const struct stmt *focus = interpreter->request->focus, *nest = interpreter->nest;
    bool was_inside = interpreter->is_inside;
    /* Every gang loads the first index for itself, perhaps after another has begun to store. */
    interpreter->is_inside |= loop == focus;
    FOR_EACH (child, loop->children)
        run_stmt(interpreter, child);
    struct header header = {.exits_early = find_jump_out(loop->body, JUMP_BREAK | JUMP_RETURN | JUMP_GOTO) != NULL};
    bool counts = is_counted(interpreter, loop, &header);
    struct poly first = {0};
    if (counts) {
        header.first = state_lookup(interpreter, header.form.index);
        first = integer_exact(interpreter, header.form.index->type, header.first, WRAPPING_MAY_ASSUME);
    }
    struct state before = interpreter->state;
    interpreter->is_inside |= !focus;
    interpreter->nest = nest ? nest : loop;
    variable_list written = effects_of_stmt(interpreter->arena, loop).written;
    state_forget(interpreter, written);

    struct counted_loop counted = {0};
    if (counts) {
        counted = enter_counted(interpreter, loop, &header, first);
        if (header.exits_early)
            state_blur(interpreter);
        run_stmt(interpreter, loop->body);
    } else {
        counted.iterator = new_iterator(interpreter, loop, &type_long);
        run_uncounted(interpreter, loop, written);
    }
    interpreter->model.has_uneven_loop |=
        was_inside && (header.exits_early || is_uneven(interpreter->algebra, &counted));

    interpreter->is_inside = was_inside;
    interpreter->nest = nest;
    interpreter->state = before;
    interpreter->state.is_dead &= !interpreter->has_labels;
    state_forget(interpreter, written);
    if (header.exits_early && find_jump_out(loop, JUMP_RETURN | JUMP_GOTO))
        state_blur(interpreter);
    return counted;
}
