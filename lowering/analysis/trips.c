/* Builds the expression for a loop's trip count, in unsigned arithmetic, which cannot overflow. If the index goes
 * straight to its limit, the count is a distance divided by the step. Otherwise a function in the device library's
 * trips.cl computes it. */
#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/loop_form.h"

#include <float.h>
#include <limits.h>

static struct expr *cast_clone(struct arena *arena, const struct type *type, const struct expr *expr)
{
    return build_cast(arena, type, clone_expr(arena, expr));
}

static struct expr *number(struct arena *arena, uint64_t value)
{
    return build_integer(arena, &type_unsigned_long, (int64_t)value);
}

static struct expr *holds_at(struct arena *arena, const struct loop_form *form, struct expr *index)
{
    return build_binary(arena, form->comparison, build_cast(arena, form->limit->type, index),
                        clone_expr(arena, form->limit));
}

static bool excludes_limit(const struct loop_form *form)
{
    return form->comparison != OPERATOR_LESS_EQUAL && form->comparison != OPERATOR_GREATER_EQUAL;
}

/* ---- Floating limits ---- */

/* The last integer that passes the test: the truncated limit, or the integer before it. */
static struct expr *last_before_small_limit(struct arena *arena, const struct loop_form *form)
{
    struct expr *fails =
        build_unary(arena, OPERATOR_NOT, holds_at(arena, form, cast_clone(arena, &type_long, form->limit)));
    return build_binary(arena, loop_form_counts_up(form) ? OPERATOR_SUBTRACT : OPERATOR_ADD,
                        cast_clone(arena, &type_long, form->limit), fails);
}

static struct expr *last_before_large_limit(struct arena *arena, const struct loop_form *form)
{
    bool is_up = loop_form_counts_up(form);
    struct expr *arguments[] = {cast_clone(arena, form->limit->type, form->limit),
                                cast_clone(arena, &type_unsigned_long, form->first),
                                number(arena, loop_form_farthest(form, is_up)),
                                build_integer(arena, &type_int, form->index->type->is_signed),
                                build_integer(arena, &type_int, is_up),
                                build_integer(arena, &type_int, !excludes_limit(form))};
    return build_library_call(arena,
                              form->limit->type->size == type_float.size ? "__acc_last_passingf" : "__acc_last_passing",
                              &type_unsigned_long, (expr_list){arguments, COUNT_OF(arguments)});
}

/* A limit is small if the integers around it convert to its type exactly. */
static struct expr *last_before_floating_limit(struct arena *arena, const struct loop_form *form)
{
    const struct type *type = form->limit->type;
    int64_t large = INT64_C(1) << (type->size == type_float.size ? FLT_MANT_DIG : DBL_MANT_DIG);
    struct expr *is_small = build_binary(
        arena, OPERATOR_AND,
        build_binary(arena, OPERATOR_GREATER, clone_expr(arena, form->limit), build_integer(arena, type, -large)),
        build_binary(arena, OPERATOR_LESS, clone_expr(arena, form->limit), build_integer(arena, type, large)));
    return build_conditional(arena, is_small,
                             build_cast(arena, &type_unsigned_long, last_before_small_limit(arena, form)),
                             last_before_large_limit(arena, form));
}

/* ---- An index that goes straight to its limit ---- */

/* How far one step takes the index towards the limit. A step that is not constant may be negative. */
static struct expr *stride(struct arena *arena, const struct loop_form *form)
{
    struct expr *step = cast_clone(arena, &type_unsigned_long, form->step);
    return loop_form_counts_up(form) != form->subtracts ? step : build_unary(arena, OPERATOR_NEGATE, step);
}

/* Pointers are measured in bytes, as the limit need not be a whole number of elements away. */
static struct expr *position_of(struct arena *arena, const struct loop_form *form, const struct expr *value)
{
    if (form->index->type->kind == TYPE_POINTER) {
        struct type *byte = arena_copy(arena, &type_char, sizeof type_char);
        byte->is_const = true;
        return cast_clone(arena, type_pointer_to(arena, byte), value);
    }
    bool is_floating = form->limit->type->kind == TYPE_FLOATING;
    if (is_floating && value == form->limit)
        return last_before_floating_limit(arena, form);
    return build_cast(arena, &type_unsigned_long,
                      cast_clone(arena, is_floating ? value->type : form->limit->type, value));
}

static struct expr *straight_trips(struct arena *arena, const struct loop_form *form)
{
    struct expr *from = position_of(arena, form, form->first), *to = position_of(arena, form, form->limit);
    struct expr *distance = loop_form_counts_up(form) ? build_binary(arena, OPERATOR_SUBTRACT, to, from)
                                                      : build_binary(arena, OPERATOR_SUBTRACT, from, to);
    distance = build_cast(arena, &type_unsigned_long, distance);
    struct expr *each = stride(arena, form);
    const struct type *element = form->index->type->kind == TYPE_POINTER ? form->index->type->target : &type_void;
    if (element->kind != TYPE_VOID)
        each = build_binary(arena, OPERATOR_MULTIPLY, each, build_size_of(arena, element));
    bool stops_short = excludes_limit(form) && form->limit->type->kind != TYPE_FLOATING;
    int64_t constant = 0;
    if (stops_short && expr_constant(each, &constant) && constant == 1)
        return distance;
    distance = build_binary(arena, OPERATOR_SUBTRACT, distance, number(arena, stops_short));
    return build_binary(arena, OPERATOR_ADD, build_binary(arena, OPERATOR_DIVIDE, distance, each), number(arena, 1));
}

/* ---- An index that may wrap ---- */

/* An index that wraps moves on a circle of values, and those that pass the loop's test form an arc of it. This mask
 * reduces a value to the circle. */
static uint64_t circle_mask(const struct loop_form *form)
{
    return UINT64_MAX >> (CHAR_BIT * (type_long.size - form->index->type->size));
}

/* The distance around the circle from `origin` to `value`, upwards if the test is against an upper limit and otherwise
 * downwards. */
static struct expr *way_round(struct arena *arena, const struct loop_form *form, struct expr *origin,
                              struct expr *value)
{
    origin = build_cast(arena, &type_unsigned_long, origin);
    value = build_cast(arena, &type_unsigned_long, value);
    struct expr *difference = loop_form_counts_up(form) ? build_binary(arena, OPERATOR_SUBTRACT, value, origin)
                                                        : build_binary(arena, OPERATOR_SUBTRACT, origin, value);
    return build_binary(arena, OPERATOR_BIT_AND, difference, number(arena, circle_mask(form)));
}

/* The value at `distance` beyond the limit, as an unsigned long. */
static struct expr *beside_limit(struct arena *arena, const struct loop_form *form, int distance)
{
    return build_binary(arena, OPERATOR_ADD, cast_clone(arena, &type_unsigned_long, form->limit),
                        number(arena, (uint64_t)(loop_form_counts_up(form) ? distance : -distance)));
}

static struct expr *arc_start(struct arena *arena, const struct loop_form *form)
{
    return form->comparison == OPERATOR_NOT_EQUAL ? beside_limit(arena, form, 1)
                                                  : number(arena, loop_form_farthest(form, !loop_form_counts_up(form)));
}

/* The distance from the arc's start to the last value that passes the test. */
static struct expr *arc_length(struct arena *arena, const struct loop_form *form)
{
    const struct type *index = form->index->type, *limit = form->limit->type;
    if (form->comparison == OPERATOR_NOT_EQUAL)
        return number(arena, circle_mask(form) - 1);
    struct expr *last = limit->kind == TYPE_FLOATING ? last_before_floating_limit(arena, form)
                                                     : beside_limit(arena, form, -excludes_limit(form));
    struct expr *length = way_round(arena, form, arc_start(arena, form), clone_expr(arena, last));
    if (limit->kind == TYPE_FLOATING || limit->is_signed || !index->is_signed || limit->size == index->size)
        return length;
    /* Converted to a wider unsigned type, the index's positive and negative values have a gap between them. If the
     * limit lies in that gap, exactly half of the circle passes. */
    struct expr *as_index = build_cast(arena, limit, cast_clone(arena, index, last));
    return build_conditional(arena, build_binary(arena, OPERATOR_EQUAL, as_index, build_cast(arena, limit, last)),
                             length, number(arena, circle_mask(form) / 2));
}

static struct expr *wrapping_trips(struct arena *arena, const struct loop_form *form)
{
    int64_t step = 0;
    if (form->comparison == OPERATOR_NOT_EQUAL && expr_constant(form->step, &step) && step == 1)
        return way_round(arena, form, clone_expr(arena, form->first), clone_expr(arena, form->limit));
    struct expr *arguments[] = {
        way_round(arena, form, arc_start(arena, form), clone_expr(arena, form->first)),
        build_binary(arena, OPERATOR_BIT_AND, stride(arena, form), number(arena, circle_mask(form))),
        arc_length(arena, form), number(arena, circle_mask(form))};
    return build_library_call(arena, "__acc_steps_beyond", &type_unsigned_long,
                              (expr_list){arguments, COUNT_OF(arguments)});
}

/* ---- Any loop ---- */

struct expr *loop_form_runs(struct arena *arena, const struct loop_form *form)
{
    return holds_at(arena, form, clone_expr(arena, form->first));
}

struct expr *loop_form_trips(struct arena *arena, const struct loop_form *form)
{
    int64_t first = 0, step = 0;
    if (form->is_straight && form->comparison == OPERATOR_LESS && !form->subtracts &&
        form->limit->type->kind == TYPE_INTEGER && !form->limit->type->is_signed &&
        expr_constant(form->first, &first) && !first && expr_constant(form->step, &step) && step == 1)
        return cast_clone(arena, &type_unsigned_long, form->limit);
    return build_conditional(arena, loop_form_runs(arena, form),
                             (form->is_straight ? straight_trips : wrapping_trips)(arena, form), number(arena, 0));
}

struct expr *loop_form_index_at(struct arena *arena, const struct loop_form *form, struct expr *iteration)
{
    const struct type *type = form->index->type;
    bool is_pointer = type->kind == TYPE_POINTER;
    /* A long holds every narrower index, and tells the C compiler that nothing wraps. */
    const struct type *wide =
        is_pointer || (form->is_straight && type->size < type_long.size) ? &type_long : &type_unsigned_long;
    struct expr *moved =
        build_binary(arena, OPERATOR_MULTIPLY, build_cast(arena, wide, iteration), cast_clone(arena, wide, form->step));
    struct expr *first = cast_clone(arena, is_pointer ? type : wide, form->first);
    return build_cast(arena, type,
                      build_binary(arena, form->subtracts ? OPERATOR_SUBTRACT : OPERATOR_ADD, first, moved));
}

int64_t constant_trips(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form;
    int64_t trips = -1;
    if (loop->kind != STMT_FOR || !loop_form_match(arena, loop, &form, NULL) ||
        !expr_constant(loop_form_trips(arena, &form), &trips))
        return -1;
    return trips;
}
