/* Runs loops symbolically. The body is run once, for an arbitrary iteration: the index becomes a symbol that lies
 * between the loop's bounds, and every other variable that the loop assigns becomes unknown. */
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/loop_form.h"
#include "lowering/oracle/model/interpreter.h"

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
    header->counts_up = loop_form_counts_up(form);
    int64_t step = 0;
    if (!expr_constant(form->step, &step)) {
        /* A step that is not a constant is known to lead towards the limit only if it does not change, and if the loop
         * can end only by reaching the limit. */
        struct effects effects = effects_of_expr(interpreter->arena, form->step);
        if (variables_meet(effects.used, body.written) || header->exits_early ||
            form->index->type->kind == TYPE_POINTER || (effects.reads_memory && loop != interpreter->request->focus))
            return false;
    }
    const struct type *limit = form->limit->type;
    if (!header->exits_early || !(form->wraps || (type_is_integer(limit) && !limit->is_signed)))
        return true;
    /* If the body can end the loop, a correct program's index may wrap around first. Accept only loops where it
     * cannot. */
    return form->is_straight && form->comparison == OPERATOR_LESS && step == 1 && limit->size < type_long.size &&
           type_is_integer(limit) && limit->size == form->index->type->size &&
           expr_unconverted(loop->value)->op != OPERATOR_NOT_EQUAL;
}

static struct symbol *new_iterator(struct interpreter *interpreter, const struct stmt *loop, const struct type *type)
{
    struct traits traits = {interpreter->is_inside ? VARIATION_INNER : VARIATION_OUTER, .is_hidden = true,
                            .loops = interpreter->loop};
    if (loop == interpreter->request->focus)
        traits.variation = VARIATION_MOVING;
    return symbol_create(interpreter->algebra, SYMBOL_ITERATOR, type, traits);
}

/* Sets `counted->limit`. Fails unless the loop's test compares the limit with the index's value, unchanged by
 * conversion. */
static bool find_limit(struct interpreter *interpreter, const struct header *header, struct counted_loop *counted)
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
    return poly_equal(integer_exact(interpreter, type, compared, WRAPPING_MAY_ASSUME), counted->first);
}

static bool is_nonnegative(struct interpreter *interpreter, struct poly number)
{
    return integer_stays_within(interpreter, number, (struct interval){0, (double)INT64_MAX}, WRAPPING_MAY_ASSUME);
}

/* Whether a loop that tests with `!=` reaches its limit without wrapping. A step that is not a power of two may skip
 * the limit, and hit it after wrapping around. A 64-bit index that steps by one cannot start on the wrong side of its
 * limit, because no program runs long enough to wrap it. */
static bool meets_limit(struct interpreter *interpreter, const struct header *header, struct counted_loop *counted)
{
    int64_t step = 0;
    if (!expr_constant(header->form.step, &step) || (step & (step - 1)) != 0)
        return false;
    /* A countdown to the greatest unsigned value ends at -1. */
    const struct type *type = header->form.index->type;
    struct interval values = interval_of_type(type);
    if (!header->counts_up && step == 1 && values.low == 0 && poly_interval(counted->limit).low == values.high) {
        counted->limit = poly_constant(interpreter->algebra, -1);
        return integer_stays_within(interpreter, counted->first, (struct interval){0, values.high - 1},
                                    WRAPPING_MAY_ASSUME);
    }
    struct poly distance = poly_subtract(interpreter->algebra, counted->limit, counted->first);
    return (type->size == type_long.size && step == 1) ||
           is_nonnegative(interpreter, poly_scale(interpreter->algebra, distance, header->counts_up ? 1 : -1));
}

/* Whether the index reaches the limit without wrapping, for a loop whose types alone do not show that. The values of
 * the bounds must show it, or be assumed to. */
static bool goes_straight_here(struct interpreter *interpreter, const struct header *header,
                               struct counted_loop *counted)
{
    struct algebra *algebra = interpreter->algebra;
    const struct loop_form *form = &header->form;
    if (form->comparison == OPERATOR_NOT_EQUAL)
        return meets_limit(interpreter, header, counted);
    int way = header->counts_up ? 1 : -1;
    bool excludes_limit = form->comparison == OPERATOR_LESS || form->comparison == OPERATOR_GREATER;
    struct poly beyond = poly_offset(algebra, poly_add(algebra, counted->limit, counted->step), -way * excludes_limit);
    struct interval values =
        form->index->type->size < type_long.size ? interval_of_type(form->index->type) : wide_limits;
    if (!form->limit->type->is_signed || !form->index->type->is_signed)
        values.low = 0;
    /* The index's first value already bounds it on the starting side, so only the far side needs a check. */
    if (header->counts_up)
        values.low = values.low < 0 ? -(double)INT64_MAX : -1;
    else
        values.high = (double)INT64_MAX;
    return is_nonnegative(interpreter, poly_scale(algebra, counted->step, way)) &&
           integer_stays_within(interpreter, beyond, values, WRAPPING_MAY_ASSUME);
}

/* Returns a lower or an upper bound, free of remainders, on a first index such as `1 + (i + colour) % 2`. range_find
 * can use the bound where it could not use the original. */
static struct poly without_remainders(struct algebra *algebra, struct poly first, bool is_lower)
{
    FOR_EACH (term, first) {
        struct symbol *symbol = term.factors[0];
        int64_t divisor, excess;
        if (term.degree != 1 || !algebra_spend(algebra, first.count))
            continue;
        if (symbol->kind == SYMBOL_RESIDUE)
            return without_remainders(algebra, poly_substitute(algebra, first, symbol, symbol->left), is_lower);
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

/* Adds the constraint that the index is a whole number of steps from its first value. The number of steps is marked as
 * uncertain, so that range_find, which could not eliminate it, ignores the constraint. */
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

/* Creates the loop's iterator symbol, and returns the index in terms of it. Usually the two are equal. For a pointer,
 * or for a fixed start and a constant step other than 1 or -1, the iterator counts steps from 0 instead. */
static struct poly start_iterator(struct interpreter *interpreter, const struct stmt *loop, const struct header *header,
                                  struct counted_loop *counted)
{
    struct algebra *algebra = interpreter->algebra;
    const struct type *type = header->form.index->type;
    int64_t step;
    bool is_pointer = type->kind == TYPE_POINTER;
    bool skips = poly_is_constant(counted->step, &step) && step != 1 && step != -1;
    bool counts_steps = counted->counts_steps =
        is_pointer || (skips && poly_traits(counted->first).variation == VARIATION_FIXED);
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
    int gap = form->comparison != OPERATOR_LESS_EQUAL && form->comparison != OPERATOR_GREATER_EQUAL;
    struct interval *values = &counted->iterator->interval, limit = poly_interval(counted->limit);
    bool is_index = poly_equal(index, poly_of_symbol(algebra, counted->iterator));
    if (is_index && header->counts_up)
        values->high = fmax(values->low, fmin(values->high, limit.high - gap));
    else if (is_index)
        values->low = fmin(values->high, fmax(values->low, limit.low + gap));
    state_restrict(interpreter, header->counts_up ? formula_ordered(algebra, index, gap, counted->limit)
                                                  : formula_ordered(algebra, counted->limit, gap, index));
    counted->comparison = gap ? (header->counts_up ? OPERATOR_LESS : OPERATOR_GREATER) : form->comparison;
    /* Compared as an unsigned long, a negative lower end stops the loop before it starts. */
    struct poly lower = header->counts_up ? counted->first : counted->limit;
    if (form->comparison != OPERATOR_NOT_EQUAL && form->limit->type->kind == TYPE_INTEGER &&
        !form->limit->type->is_signed && form->limit->type->size == type_long.size && poly_interval(lower).low < 0) {
        struct poly upper = header->counts_up ? counted->limit : counted->first;
        state_restrict(interpreter, formula_or(algebra, formula_nonnegative(algebra, lower),
                                               formula_ordered(algebra, upper, 1, (struct poly){0})));
    }
}

/* Enters a loop whose index may wrap. All that is known is that the index passes the loop's test, and differs between
 * any two iterations. */
static struct counted_loop enter_in_any_order(struct interpreter *interpreter, const struct stmt *loop,
                                              const struct loop_form *form)
{
    struct algebra *algebra = interpreter->algebra;
    struct counted_loop counted = {.iterator = new_iterator(interpreter, loop, form->index->type), .skips = true};
    struct poly index = poly_of_symbol(algebra, counted.iterator);
    if (counted.iterator->interval.low == 0)
        state_restrict(interpreter, formula_nonnegative(algebra, index));
    state_bind(interpreter, form->index, (struct value){.number = index});
    state_assume(interpreter, evaluate_condition(interpreter, loop->value));
    state_blur(interpreter);
    return counted;
}

static struct counted_loop enter_counted(struct interpreter *interpreter, const struct stmt *loop,
                                         const struct header *header, struct poly first)
{
    struct algebra *algebra = interpreter->algebra;
    const struct loop_form *form = &header->form;
    struct counted_loop counted = {.first = first};
    counted.step = poly_scale(algebra, evaluate_exact(interpreter, form->step), form->subtracts ? -1 : 1);
    const struct formula *assumed = interpreter->model.assumption;
    bool has_limit = find_limit(interpreter, header, &counted);
    bool is_integer = form->index->type->kind == TYPE_INTEGER;
    bool is_straight = has_limit ? form->is_straight || goes_straight_here(interpreter, header, &counted)
                                 : form->is_straight && !type_is_integer(form->limit->type);
    bool steps_away =
        poly_is_constant(counted.step, NULL) && (poly_constant_term(counted.step) > 0) != header->counts_up;
    memory_record_scalar(interpreter, loop->step->operands.items[0], true);
    if (is_integer && (!is_straight || steps_away)) {
        interpreter->model.assumption = assumed;
        return enter_in_any_order(interpreter, loop, form);
    }
    struct poly index = start_iterator(interpreter, loop, header, &counted);
    if (has_limit)
        apply_limit(interpreter, header, &counted, index);
    if (!has_limit || !poly_is_constant(counted.step, NULL))
        state_blur(interpreter);
    state_bind(interpreter, form->index, (struct value){.number = index, .base = header->first.base});
    if (has_limit && is_integer && !header->exits_early)
        wide_enter_loop(interpreter, &counted);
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
    const struct whole_loop *whole_loops = interpreter->whole_loops;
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
    uint64_t open_loops = interpreter->open_loops;
    uint64_t outer = interpreter->loop;
    interpreter->loop = state_open_loop(interpreter);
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
    interpreter->open_loops = open_loops;
    interpreter->loop = outer;
    LIST_PUSH(interpreter->arena, interpreter->model.loops, (struct model_loop){loop, counted, open_loops});
    interpreter->whole_loops = whole_loops;
    interpreter->state = before;
    interpreter->state.is_dead &= !interpreter->has_labels;
    state_forget(interpreter, written);
    if (header.exits_early && find_jump_out(loop, JUMP_RETURN | JUMP_GOTO))
        state_blur(interpreter);
    return counted;
}
