/* Two steps that make an inner loop's loads earlier.
 *
 * `fetch` prefetches a sequential loop's elements a few iterations ahead. It is for launches with too few work-items to
 * hide the latency of each load.
 *
 * `hold` loads a short row into registers once, where an outer loop would load the row again in each iteration.
 *
 * Both steps touch only elements that the loop is certain to load, so neither can fault. */
#include "lowering/print/printer.h"
#include "lowering/steps/strips.h"

#include <stdlib.h>

enum { MOST_FETCHED = 128, HELD_AT_ONCE = 4, MOST_HELD_BYTES = 256 };

/* Whether the loop's trip count is known before it starts, and it never exits early. */
static bool runs_through(struct nest *nest, const struct iteration *oracle, const struct stmt *loop)
{
    struct arena *arena = nest->plan->arena;
    struct loop_form form;
    if (!oracle_visit(oracle, loop) || !loop_form_match(arena, loop, &form, NULL) || !loop_can_be_cut(arena, loop, 0) ||
        oracle_visit(oracle, loop)->counted.comparison == OPERATOR_NONE || find_jump_out(loop->body, JUMP_BREAK))
        return false;
    struct effects body = effects_of_stmt(arena, loop->body);
    FOR_EACH_OF (variable, effects_of_stmt(arena, stmt_header(arena, loop)).used)
        if (type_is_scalar(variable->type) && LIST_HAS(body.written, variable))
            return false;
    FOR_EACH_OF (load, oracle_accesses_in(oracle, loop))
        if (load->position < oracle_visit(oracle, loop->body)->first && !load->is_scalar && !load->is_stable)
            return false;
    return expr_is_pure(arena, form.first);
}

/* If every iteration of `loop` makes this load, returns its element, written with only the loop's index and variables
 * that are fixed before `outer`. Otherwise returns null. */
static struct expr *sure_element(struct nest *nest, struct iteration *oracle, const struct access *load,
                                 const struct stmt *loop, const struct stmt *outer)
{
    struct arena *arena = nest->plan->arena;
    if (load->is_write || load->is_scalar || !access_is_replaceable(arena, load) || expr_is_bit_field(load->lvalue) ||
        load->context != oracle_visit(oracle, loop->body)->context || oracle_sharing(oracle, load) != SHARED_BY_ALL ||
        !(oracle_moves_with(load) & oracle_loop(oracle, loop)) || load->address.base->is_constant)
        return NULL;
    struct variable *index = form_of(arena, loop).index;
    struct expr *element = oracle_spell(oracle, load->lvalue, outer->body);
    struct effects around = effects_of_stmt(arena, outer);
    FOR_EACH_OF (variable, effects_of_expr(arena, element).used)
        if (variable != index && (LIST_HAS(around.declared, variable) ||
                                  (type_is_scalar(variable->type) && LIST_HAS(around.written, variable))))
            return NULL;
    return element;
}

/* ---- Fetching ---- */

/* Builds a call of a prefetch function. The function is given an empty body, so that the analyses see no effects.
 * `element` may be null. */
static struct stmt *build_fetch(struct arena *arena, const char *name, struct expr *element)
{
    struct type *type =
        ARENA_NEW(arena, struct type, .kind = TYPE_FUNCTION, .target = &type_void, .has_prototype = true);
    struct function *function = ARENA_NEW(arena, struct function, .name = name, .type = type, .is_file_scope = true,
                                          .is_library = true, .body = build_block(arena));
    expr_list arguments = {0};
    if (element) {
        const struct type *pointer = type_pointer_to(arena, &type_void);
        LIST_PUSH(arena, arguments, build_cast(arena, pointer, build_address(arena, element)));
        LIST_PUSH(arena, type->parameters, pointer);
        LIST_PUSH(arena, function->parameters, build_temporary(arena, "element", pointer));
    }
    return build_evaluate(arena, build_call(arena, function, arguments));
}

/* Whether another of the loads reaches the same elements first, so that this one needs no prefetch. */
static bool is_trailing(struct iteration *oracle, access_list loads, const struct access *load, const struct stmt *loop,
                        bool counts_down)
{
    const struct counted_loop *counted = &oracle_visit(oracle, loop)->counted;
    struct poly stride;
    bool is_even = path_stride(oracle, load->address.offset, counted->iterator, &stride) && stride.count;
    FOR_EACH (other, loads) {
        if (other->address.base != load->address.base || other == load)
            continue;
        struct poly distance = poly_subtract(&oracle->algebra, other->address.offset, load->address.offset);
        int64_t steps = 0;
        if (!distance.count ? other->position < load->position
                            : is_even && path_take_steps(oracle, &distance, stride, &steps) && !distance.count &&
                                  llabs(steps) <= 4 && (steps > 0) != (counts_down && !counted->counts_steps))
            return true;
    }
    return false;
}

const char *step_fetch(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest_oracle(nest, false);
    struct stmt *loop = step->loop;
    if (!oracle)
        return nest_blindness;
    if (!nest->schedule->hardware.has_work_items || loop->loop->is_parallel || !runs_through(nest, oracle, loop))
        return "it is no sequential loop of a work-item's that makes all its iterations";
    struct loop_form form = form_of(arena, loop);
    access_list loads = {0};
    expr_list elements = {0};
    FOR_EACH_OF (load, oracle_accesses_in(oracle, loop->body)) {
        bool is_known = false;
        FOR_EACH (other, loads)
            is_known |= oracle_same_place(other, load);
        struct expr *element = is_known ? NULL : sure_element(nest, oracle, load, loop, loop);
        FOR_EACH_OF (inner, element ? find_accesses(arena, build_evaluate(arena, element)) : (expr_list){0})
            element = element && (inner == element || !expr_uses(inner, form.index)) ? element : NULL;
        if (element && loads.count < MOST_FETCHED) {
            LIST_PUSH(arena, loads, load);
            LIST_PUSH(arena, elements, element);
        }
    }
    if (!loads.count)
        return "it is not sure to load any element whose address is known early";

    struct stmt *block = build_block(arena), *calls = build_block(arena);
    struct expr *trips =
        block_declare(arena, block, "trips", build_cast(arena, &type_long, loop_form_trips(arena, &form)));
    struct variable *turn = build_temporary(arena, "turn", &type_long);
    stmt_append(arena, block, build_declare(arena, turn, build_integer(arena, &type_long, 0)));
    struct expr *first = block_declare(arena, block, "first", clone_expr(arena, form.first));
    struct loop_form fixed = form;
    fixed.first = first;
    stmt_append(arena, calls,
                build_initialization(arena, build_variable(arena, turn),
                                     with_integer(arena, OPERATOR_ADD, build_variable(arena, turn), 1)));
    size_t count = 0;
    FOR_EACH (load, loads)
        count += !is_trailing(oracle, loads, load, loop, form.subtracts);
    int distance = step->count / (int)(count ? count : 1);
    distance = distance < 1 ? 1 : distance > step->size ? step->size : distance;
    struct expr *later =
        build_binary(arena, OPERATOR_MIN, with_integer(arena, OPERATOR_ADD, build_variable(arena, turn), distance - 1),
                     with_integer(arena, OPERATOR_SUBTRACT, trips, 1));
    struct expr *ahead = block_declare(arena, calls, "ahead", loop_form_index_at(arena, &fixed, later));
    FOR_EACH (element, elements) {
        substitute_in_expr(arena, element, form.index, ahead);
        if (!is_trailing(oracle, loads, loads.items[element_at], loop, form.subtracts))
            stmt_append(arena, calls, build_fetch(arena, "acc_fetch", element));
    }
    add_transformation(arena, loop, arena_format(arena, "Its loads are requested %d iterations early", distance));
    nest->detail = arena_format(arena, ": %zu elements, %d iterations early", count, distance);
    stmt_prepend(arena, loop_block(arena, loop), calls);
    stmt_append(arena, block, arena_copy(arena, loop, sizeof *loop));
    stmt_append(arena, block, build_fetch(arena, "acc_end_fetches", NULL));
    *loop = *block;
    return NULL;
}

/* ---- Holding ---- */

struct holder {
    struct arena *arena;
    struct loop_form form; /* of the inner loop */
    struct expr *trips;
    int size;
};

static struct stmt *iteration_at(const struct holder *holder, const struct stmt *body, struct variable *step, int at)
{
    struct arena *arena = holder->arena;
    struct stmt *block = build_block(arena), *copy = clone_code(arena, body);
    replace_object(arena, copy, build_variable(arena, step), build_integer(arena, &type_int, at));
    stmt_append(arena, block,
                build_declare(arena, holder->form.index,
                              loop_form_index_at(arena, &holder->form, build_integer(arena, &type_int, at))));
    LIST_PUSH(arena, block->children, copy);
    return block;
}

/* Unrolls the loop's iterations from `first` on, so that `step` is a constant in each. Several iterations share one
 * test of the trip count, so that their loads can overlap. */
static struct stmt *written_out(const struct holder *holder, const struct stmt *body, struct variable *step, int first)
{
    struct arena *arena = holder->arena;
    struct stmt *whole = build_block(arena), *rest = NULL;
    int end = first + HELD_AT_ONCE < holder->size ? first + HELD_AT_ONCE : holder->size;
    for (int at = first; at < end; at++)
        LIST_PUSH(arena, whole->children, iteration_at(holder, body, step, at));
    if (end < holder->size)
        LIST_PUSH(arena, whole->children, written_out(holder, body, step, end));
    for (int at = end - 1; at-- > first;) {
        struct stmt *one = build_block(arena);
        LIST_PUSH(arena, one->children, iteration_at(holder, body, step, at));
        if (rest)
            LIST_PUSH(arena, one->children, rest);
        rest = build_if(arena, with_integer(arena, OPERATOR_GREATER, holder->trips, at), one, NULL);
    }
    return build_if(arena, with_integer(arena, OPERATOR_GREATER_EQUAL, holder->trips, end), whole, rest);
}

static bool is_changed_in(struct iteration *oracle, const struct access *load, const struct stmt *loop)
{
    FOR_EACH_OF (store, oracle_accesses_in(oracle, loop))
        if (store->is_write && oracle_may_meet(oracle, store, load, NULL))
            return true;
    return false;
}

static const char *hold_obstacle(struct nest *nest, const struct iteration *oracle, const struct stmt *outer,
                                 const struct stmt *inner)
{
    struct arena *arena = nest->plan->arena;
    if (!oracle)
        return nest_blindness;
    if (!inner || inner == outer || !stmt_contains(outer, inner) || !runs_through(nest, oracle, outer) ||
        !runs_through(nest, oracle, inner) ||
        oracle_visit(oracle, inner)->context != oracle_visit(oracle, outer->body)->context)
        return "they are not two loops, of which each iteration of the outer runs all of the inner";
    struct stmt *header = stmt_header(arena, inner);
    struct effects around = effects_of_stmt(arena, outer), bounds = effects_of_stmt(arena, header);
    FOR_EACH (variable, bounds.used)
        if (variable != form_of(arena, inner).index &&
            (LIST_HAS(around.declared, variable) || LIST_HAS(around.written, variable)))
            return "the inner loop's bounds change";
    if (bounds.reads_memory || find_accesses(arena, header).count || !form_of(arena, inner).declares_index ||
        find_jump_out(inner->body, JUMP_CONTINUE) || find_statements(arena, outer, STMT_CASE).count)
        return "the inner loop's bounds are loaded, or it has a jump";
    return NULL;
}

const char *step_hold(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest_oracle(nest, false);
    struct stmt *outer = step->loop, *inner = step->other;
    const char *obstacle = hold_obstacle(nest, oracle, outer, inner);
    if (obstacle)
        return obstacle;
    struct stmt *unchanged = clone_code(arena, outer), *block = build_block(arena), *filling = build_block(arena);
    struct variable *at = build_temporary(arena, "step", &type_int);
    access_list held = {0}, accesses = oracle_accesses_in(oracle, inner->body);
    variable_list arrays = {0};
    uint64_t bytes = 0;
    FOR_EACH (load, accesses) {
        const struct type *type = type_unqualified(arena, load->lvalue->type);
        bool is_new = type_is_arithmetic(type) && bytes + type->size * (uint64_t)step->size <= MOST_HELD_BYTES;
        FOR_EACH (other, held)
            is_new &= !oracle_same_place(other, load);
        struct expr *element = is_new ? sure_element(nest, oracle, load, inner, outer) : NULL;
        if (!element || oracle_moves_with(load) & oracle_loop(oracle, outer) || is_changed_in(oracle, load, outer))
            continue;
        struct variable *array = build_temporary(arena, "held", type_array_of(arena, type, step->size));
        bytes += array->type->size;
        LIST_PUSH(arena, held, load);
        LIST_PUSH(arena, arrays, array);
        stmt_append(arena, block, build_declare(arena, array, NULL));
        stmt_append(arena, filling,
                    build_initialization(
                        arena, build_index(arena, build_variable(arena, array), build_variable(arena, at)), element));
    }
    if (!held.count)
        return "the inner loop loads nothing that stays the same through the outer";

    const char *name = describe_expr(nest->plan, held.items[0]->lvalue);
    FOR_EACH (load, accesses)
        FOR_EACH (one, held)
            if (oracle_same_place(one, load) && access_is_replaceable(arena, load))
                *(struct expr *)load->lvalue =
                    *build_index(arena, build_variable(arena, arrays.items[one_at]), build_variable(arena, at));
    struct holder holder = {arena, form_of(arena, inner), .size = step->size};
    struct loop_form around = form_of(arena, outer);
    struct stmt *whole = build_block(arena);
    struct expr *all = build_conditional(arena, loop_form_runs(arena, &around), loop_form_trips(arena, &holder.form),
                                         build_integer(arena, &type_int, 0));
    all = block_declare(arena, whole, "row_length", all);
    holder.trips = block_declare(arena, block, "held_length", build_cast(arena, &type_int, clone_expr(arena, all)));
    stmt_append(arena, block, written_out(&holder, filling, at, 0));
    *inner = *written_out(&holder, inner->body, at, 0);
    add_transformation(
        arena, outer,
        arena_format(arena, "'%s' stays in registers through the loop, in rows of up to %d", name, step->size));
    stmt_append(arena, block, arena_copy(arena, outer, sizeof *outer));
    stmt_append(arena, whole,
                build_if(arena, with_integer(arena, OPERATOR_LESS_EQUAL, all, step->size), block, unchanged));
    *outer = *whole;
    nest->detail = arena_format(arena, ": %s, in rows of up to %d", name, step->size);
    return NULL;
}
