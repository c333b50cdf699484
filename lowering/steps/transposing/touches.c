/* Sorts a sweep's accesses into runs (see transposing.h). An access's offset has three parts: one that is fixed
 * throughout the sweep, a multiple of the sweep's iterator, and one that short loops inside the sweep move. The
 * iterations of those short loops are enumerated here, to list the elements that one iteration of the sweep touches. */
#include "lowering/steps/transposing/transposing.h"

#include <stdlib.h>

enum { SHORT_LOOP = 32, MOST_DEPTH = 4, MOST_VISITS = 1024, FARTHEST = 1 << 14 };

/* The short loops around an access, outermost first, and the values of their indices. */
struct walk {
    struct transposer *transposer;
    int depth, visits;
    struct stmt *loops[MOST_DEPTH];
    const struct counted_loop *counted[MOST_DEPTH];
    int64_t values[MOST_DEPTH], firsts[MOST_DEPTH];
    struct poly moving;
    LIST(int64_t) offsets;
};

/* Whether the loop's iterator is its index, and steps by 1 or -1 between known bounds. */
static bool counts_plainly(struct arena *arena, const struct stmt *loop, const struct counted_loop *counted)
{
    int64_t step = 0;
    return loop->kind == STMT_FOR && counted->comparison != OPERATOR_NONE && !counted->counts_steps &&
           !counted->skips && poly_is_constant(counted->step, &step) && llabs(step) == 1 &&
           form_of(arena, loop).declares_index;
}

bool loop_is_short(const struct transposer *transposer, const struct stmt *loop)
{
    const struct visit *visit = oracle_visit(transposer->oracle, loop);
    int64_t trips = constant_trips(transposer->arena, loop);
    if (trips < 0 && visit && visit->counted.comparison != OPERATOR_NONE)
        return visit->counted.iterator->interval.high - visit->counted.iterator->interval.low < SHORT_LOOP;
    return trips >= 0 && trips <= SHORT_LOOP;
}

static int level_of(const struct walk *walk, int depth, const struct symbol *symbol)
{
    int level = depth - 1;
    while (level >= 0 && walk->counted[level]->iterator != symbol)
        level--;
    return level;
}

/* Evaluates the polynomial at the walk's current indices. Fails unless it depends only on the `depth` outermost loops,
 * and is small. */
static bool evaluate(const struct walk *walk, int depth, struct poly poly, int64_t *value)
{
    *value = 0;
    FOR_EACH (term, poly) {
        int64_t product = term.coefficient;
        for (int i = 0; i < term.degree; i++) {
            int level = level_of(walk, depth, term.factors[i]);
            if (level < 0 || product < -FARTHEST || product > FARTHEST)
                return false;
            product *= walk->values[level];
        }
        if (product < -FARTHEST || product > FARTHEST)
            return false;
        *value += product;
    }
    return true;
}

static bool visit_iterations(struct walk *walk, int level)
{
    int64_t first = 0, limit = 0;
    if (++walk->visits > MOST_VISITS)
        return false;
    if (level == walk->depth) {
        if (!walk->offsets.count)
            memcpy(walk->firsts, walk->values, sizeof walk->firsts);
        bool is_known = evaluate(walk, level, walk->moving, &first);
        LIST_PUSH(walk->transposer->arena, walk->offsets, first);
        return is_known;
    }
    const struct counted_loop *counted = walk->counted[level];
    int64_t step = poly_constant_term(counted->step);
    if (!evaluate(walk, level, counted->first, &first) || !evaluate(walk, level, counted->limit, &limit))
        return false;
    /* Compared as unsigned, a negative bound would give other iterations. */
    if ((first < 0 || limit < 0) && !form_of(walk->transposer->arena, walk->loops[level]).limit->type->is_signed)
        return false;
    limit += counted->comparison == OPERATOR_LESS_EQUAL || counted->comparison == OPERATOR_GREATER_EQUAL ? step : 0;
    for (int64_t value = first; (limit - value) * step > 0; value += step) {
        walk->values[level] = value;
        if (!visit_iterations(walk, level + 1))
            return false;
    }
    return true;
}

static bool has_constant_bounds(const struct walk *walk, const struct counted_loop *counted)
{
    int64_t value = 0;
    return evaluate(walk, walk->depth, counted->first, &value) && evaluate(walk, walk->depth, counted->limit, &value);
}

/* Adds to the walk the loops around the access whose iterations can be enumerated. Returns the bits of the other
 * loops. */
static uint64_t find_short_loops(struct walk *walk, const struct stmt *body, const struct access *access)
{
    const struct iteration *oracle = walk->transposer->oracle;
    uint64_t others = access->loops & ~oracle_visit(oracle, body)->loops;
    FOR_EACH_OF (loop, find_statements(walk->transposer->arena, body, STMT_FOR)) {
        const struct visit *visit = oracle_visit(oracle, loop), *inside = oracle_visit(oracle, loop->body);
        if (!visit || !inside || access->position < inside->first || access->position >= inside->end ||
            walk->depth == MOST_DEPTH || !counts_plainly(walk->transposer->arena, loop, &visit->counted) ||
            !has_constant_bounds(walk, &visit->counted))
            continue;
        walk->loops[walk->depth] = loop;
        walk->counted[walk->depth++] = &visit->counted;
        others &= ~oracle_loop(oracle, loop);
    }
    return others;
}

/* The part of the offset that the short loops move, in elements, as an expression in their indices. */
static struct expr *express_moving(const struct walk *walk, int64_t size)
{
    struct arena *arena = walk->transposer->arena;
    struct expr *sum = build_integer(arena, &type_int, -walk->offsets.items[0] / size);
    FOR_EACH (term, walk->moving) {
        struct expr *product = build_integer(arena, &type_int, term.coefficient / size);
        for (int i = 0; i < term.degree; i++) {
            struct variable *index = form_of(arena, walk->loops[level_of(walk, walk->depth, term.factors[i])]).index;
            product = build_binary(arena, OPERATOR_MULTIPLY, build_cast(arena, &type_int, build_variable(arena, index)),
                                   product);
        }
        sum = build_binary(arena, OPERATOR_ADD, product, sum);
    }
    return sum;
}

static bool has_address(const struct expr *lvalue)
{
    for (const struct expr *part = lvalue; part->kind == EXPR_MEMBER; part = part->operands.items[0])
        if (part->member->is_bit_field || part->member->is_byte_swapped)
            return false;
    return lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREFERENCE || lvalue->kind == EXPR_MEMBER;
}

/* Rewrites whatever is computed from `indices` to use 64 bits. A conditional access may be skipped at the ends of its
 * loops, so its subscripts could wrap there. Fails if widening might change a value. */
static bool widen(struct arena *arena, struct expr *expr, variable_list indices)
{
    if (!variables_meet(effects_of_expr(arena, expr).used, indices))
        return true;
    bool is_narrow = !has_address(expr) && type_is_integer(expr->type) && expr->type->size < type_long.size;
    bool is_linear = expr->op == OPERATOR_ADD || expr->op == OPERATOR_SUBTRACT || expr->op == OPERATOR_MULTIPLY;
    if (expr->kind == EXPR_BINARY
            ? !is_linear
            : expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_UNARY || expr->kind == EXPR_CALL)
        return false;
    if (is_narrow && expr->kind != EXPR_VARIABLE &&
        (expr->kind != EXPR_BINARY || !expr->type->is_signed || expr->wraps))
        return false;
    FOR_EACH (operand, expr->operands)
        if (!widen(arena, operand, indices))
            return false;
    if (is_narrow && expr->kind == EXPR_BINARY)
        *expr = *build_binary(arena, expr->op, build_cast(arena, &type_long, expr->operands.items[0]),
                              build_cast(arena, &type_long, expr->operands.items[1]));
    return true;
}

/* The touch's lvalue, rewritten to be valid before the sweep, apart from its use of the sweep's own index. Null if that
 * cannot be done. */
static struct expr *find_anchor(const struct walk *walk, const struct sweep *sweep, const struct touch *touch)
{
    struct arena *arena = walk->transposer->arena;
    struct expr *anchor = oracle_spell(walk->transposer->oracle, touch->access->lvalue, sweep->code);
    if (!anchor || (!touch->is_certain && (place_is_fragile(arena, anchor) ||
                                           !widen(arena, anchor, effects_of_stmt(arena, sweep->code).declared))))
        return NULL;
    for (int level = 0; level < walk->depth; level++) {
        struct variable *index = form_of(arena, walk->loops[level]).index;
        substitute_in_expr(arena, anchor, index, build_integer(arena, index->type, walk->firsts[level]));
    }
    const struct stmt *body = sweep->is_loop ? sweep->code->body : sweep->code;
    return variables_meet(effects_of_expr(arena, anchor).used, effects_of_stmt(arena, body).declared) ? NULL : anchor;
}

/* Fills in the touch, with its elements counted from its anchor. Sets `place` and `motion` as in struct run. */
static bool measure(struct transposer *transposer, const struct sweep *sweep, struct touch *touch, struct poly *place,
                    struct poly *motion)
{
    struct iteration *oracle = transposer->oracle;
    struct algebra *algebra = &oracle->algebra;
    const struct access *access = touch->access;
    const struct stmt *body = sweep->is_loop ? sweep->code->body : sweep->code;
    int64_t size = (int64_t)access->lvalue->type->size;
    if (!access_is_replaceable(transposer->arena, access) || !has_address(access->lvalue) || !size ||
        oracle_sharing(oracle, access) == SHARED_BY_LANE)
        return false;
    struct walk walk = {transposer};
    touch->is_certain = !find_short_loops(&walk, body, access) && oracle_is_certain(oracle, access, body);

    uint64_t around = oracle_visit(oracle, sweep->code)->loops;
    *place = access->address.offset;
    FOR_EACH (term, access->address.offset)
        if (term.degree && level_of(&walk, walk.depth, term.factors[0]) >= 0) {
            if (term.coefficient % size)
                return false;
            walk.moving = poly_add(algebra, walk.moving, poly_of_term(algebra, term));
        }
    *place = poly_subtract(algebra, *place, walk.moving);
    if (sweep->is_loop) {
        const struct counted_loop *counted = &oracle_visit(oracle, sweep->code)->counted;
        if (!path_stride(oracle, *place, counted->iterator, motion) || poly_traits(*motion).loops & ~around)
            return false;
        *place = poly_substitute(algebra, *place, counted->iterator, (struct poly){0});
        *motion = counted->counts_steps ? *motion : poly_multiply(algebra, *motion, counted->step);
    }
    if ((poly_traits(*place).loops | access->address.base->loops) & access->loops & ~around ||
        !visit_iterations(&walk, 0) || !walk.offsets.count)
        return false;
    touch->anchor = find_anchor(&walk, sweep, touch);
    *place = poly_offset(algebra, *place, walk.offsets.items[0]);
    touch->offset = express_moving(&walk, size);
    for (int level = 0; level < walk.depth; level++)
        if (poly_mentions(walk.moving, walk.counted[level]->iterator))
            LIST_PUSH(transposer->arena, touch->loops, walk.loops[level]);
    FOR_EACH (offset, walk.offsets)
        LIST_PUSH(transposer->arena, touch->elements, (int)((offset - walk.offsets.items[0]) / size));
    return true;
}

static void add_to_run(struct transposer *transposer, struct sweep *sweep, struct touch *touch, struct poly place,
                       struct poly motion)
{
    struct arena *arena = transposer->arena;
    const struct access *access = touch->access;
    const struct type *type = type_unqualified(arena, access->lvalue->type);
    int64_t size = (int64_t)type->size, distance = 0, stride = 0;
    /* Within a sweep only a few neighbouring iterations are worth carrying. */
    enum { NEIGHBOURS = 4 };
    poly_is_constant(motion, &stride);
    int64_t reach = !sweep->is_loop                      ? MOST_FRAME * size
                    : llabs(stride) <= MOST_FRAME * size ? (NEIGHBOURS + 1) * llabs(stride)
                                                         : 1;
    FOR_EACH (run, sweep->runs)
        if (!touch->run && run->touches.items[0]->access->address.base == access->address.base &&
            type_same(run->type, type) && poly_equal(run->motion, motion) &&
            poly_constant_sum(place, -1, run->place, &distance) && (!distance || llabs(distance) < reach) &&
            distance % size == 0)
            touch->run = run;
    if (!touch->run) {
        distance = 0;
        touch->run = ARENA_NEW(arena, struct run, sweep, .type = type, .place = place, .motion = motion);
        LIST_PUSH(arena, sweep->runs, touch->run);
    }
    LIST_PUSH(arena, touch->run->touches, touch);
    const struct touch *model = touch->run->model;
    if (touch->anchor && (!model || (touch->is_certain && !model->is_certain)))
        touch->run->model = touch;
    for (size_t i = 0; i < touch->elements.count; i++)
        touch->elements.items[i] += (int)(distance / size);
}

/* Numbers the elements from 0, in the sweep's direction. */
static void number_elements(struct run *run)
{
    int64_t motion = 0, size = (int64_t)run->type->size;
    if (poly_is_constant(run->motion, &motion) && motion % size == 0 && llabs(motion) <= MOST_FRAME * size)
        run->stride = (int)(llabs(motion) / size);
    run->is_backward = run->stride && motion < 0;
    int sign = run->is_backward ? -1 : 1, least = 0, most = 0;
    FOR_EACH (touch, run->touches)
        FOR_EACH (element, touch->elements) {
            least = sign * element < least ? sign * element : least;
            most = sign * element > most ? sign * element : most;
        }
    FOR_EACH (touch, run->touches)
        for (size_t i = 0; i < touch->elements.count; i++)
            touch->elements.items[i] = sign * touch->elements.items[i] - least;
    run->width = most - least + 1;
    if (!run->sweep->is_loop && run->width <= MOST_FRAME)
        run->stride = run->width;
}

/* Whether the loop can be cut into chunks. It must run all its iterations, between bounds that do not change. */
static bool can_cut(const struct transposer *transposer, const struct stmt *loop, struct loop_form *form)
{
    struct arena *arena = transposer->arena;
    const struct counted_loop *counted = &oracle_visit(transposer->oracle, loop)->counted;
    return counted->comparison != OPERATOR_NONE && loop_form_match(arena, loop, form, NULL) && form->declares_index &&
           loop->children.count == 1 && form->index->type->size >= type_int.size && loop_can_be_cut(arena, loop, 0) &&
           expr_is_pure(arena, form->first) && !find_jump_out(loop->body, JUMP_BREAK) &&
           !(poly_traits(counted->limit).loops & counted->iterator->traits.loops);
}

struct sweep *sweep_of(struct transposer *transposer, struct stmt *code)
{
    struct arena *arena = transposer->arena;
    struct sweep *sweep = ARENA_NEW(arena, struct sweep, code, code->kind == STMT_FOR);
    if (sweep->is_loop && !can_cut(transposer, code, &sweep->form))
        return NULL;
    FOR_EACH_OF (access, oracle_accesses_in(transposer->oracle, sweep->is_loop ? code->body : code)) {
        if (access->is_scalar)
            continue;
        struct touch *touch = ARENA_NEW(arena, struct touch, access);
        struct poly place = {0}, motion = {0};
        LIST_PUSH(arena, sweep->touches, touch);
        if (measure(transposer, sweep, touch, &place, &motion))
            add_to_run(transposer, sweep, touch, place, motion);
    }
    FOR_EACH (run, sweep->runs)
        number_elements(run);
    return sweep;
}
