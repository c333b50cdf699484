/* Decides whether a run (see transposing.h) can go through a tile, and when each of its elements is loaded and stored.
 *
 * Elements that are a whole number of strides apart form a series, such as `x[i + 1]`, `x[i]` and `x[i - 1]`. A memory
 * location is the series' highest element in one iteration, and each lower element in turn in the iterations that
 * follow. It is loaded when it is the highest, and stored when it is the lowest element that the program stores. In
 * between, its value is carried in the tile or, between chunks, in a variable.
 *
 * So each location is loaded at most once, and only if the program is certain to touch it. It is stored at most once,
 * and only if the program is certain to store it. This holds if the sweep has at least as many iterations as a series
 * has elements, which is tested at run time. */
#include "lowering/steps/transposing/transposing.h"

enum { MOST_CARRIES = 16, MOST_RIVALS = 24 };

/* The elements of one series, by their numbers. -1 stands for none. */
struct series {
    int lowest, highest; /* of the elements that are certain to exist */
    int lowest_needed, lowest_stored, highest_stored;
};

static struct series series_of(const struct run *run, const unsigned *uses, int element)
{
    struct series series = {-1, -1, -1, -1, -1};
    for (int at = element % run->stride; at < run->width; at += run->stride) {
        series.lowest = series.lowest < 0 && uses[at] & ELEMENT_EXISTS ? at : series.lowest;
        series.highest = uses[at] & ELEMENT_EXISTS ? at : series.highest;
        series.lowest_needed = series.lowest_needed < 0 && uses[at] & ELEMENT_NEEDED ? at : series.lowest_needed;
        series.lowest_stored = series.lowest_stored < 0 && uses[at] & ELEMENT_STORED ? at : series.lowest_stored;
        series.highest_stored = uses[at] & ELEMENT_STORED ? at : series.highest_stored;
    }
    return series;
}

/* A packed struct's members need not be aligned for their type. */
static bool is_aligned(const struct expr *lvalue)
{
    for (const struct expr *part = lvalue; part->operands.count; part = part->operands.items[0])
        if (part->kind == EXPR_MEMBER && (part->operands.items[0]->type->alignment < lvalue->type->size ||
                                          part->member->bit_offset % (8 * lvalue->type->size)))
            return false;
    return true;
}

/* Other work-items can reach a private array only if it is in scratch memory or on the heap. */
static bool is_in_reach(const struct transposer *transposer, const struct access *access)
{
    const struct base *base = access->address.base;
    if (!base->variable)
        return false;
    if (base->is_local)
        return base->kind == BASE_OBJECT && type_is_variable_array(base->variable->type);
    return oracle_moves_with(access) & oracle_axis(transposer->oracle, transposer->axis);
}

/* A pointer that the oracle has lost track of may point to one of the iteration's private variables. */
static bool may_be_private(const struct transposer *transposer, const struct access *access)
{
    const struct base *pointer = access->address.base;
    if (pointer->kind != BASE_UNKNOWN && pointer->kind != BASE_LOADED)
        return false;
    FOR_EACH (base, transposer->oracle->model.bases)
        if (base->is_local && (base->escapes || (base->is_copied && pointer->kind == BASE_UNKNOWN)))
            return true;
    return false;
}

static const char *shape_obstacle(const struct transposer *transposer, const struct run *run)
{
    const struct access *access = run->touches.items[0]->access;
    if (!run->model || !is_in_reach(transposer, access) || may_be_private(transposer, access) || !run->stride ||
        run->width > MOST_WIDTH || (!run->sweep->is_loop && run->width < 2))
        return "";
    bool is_plain =
        (run->type->kind == TYPE_INTEGER || run->type->kind == TYPE_FLOATING) && run->type->size <= type_long.size;
    FOR_EACH (touch, run->touches)
        is_plain &= is_aligned(touch->access->lvalue);
    return is_plain ? NULL : "its elements are not plain, aligned numbers";
}

/* Whether the iteration has stored the element by the time that it makes the load. */
static bool follows_store(const struct transposer *transposer, const struct touch *load, int element)
{
    const struct iteration *oracle = transposer->oracle;
    uint64_t sweep = load->run->sweep->is_loop ? oracle_visit(oracle, load->run->sweep->code->body)->loops
                                               : oracle_visit(oracle, load->run->sweep->code)->loops;
    FOR_EACH (store, load->run->touches) {
        const struct access *earlier = store->access, *later = load->access;
        if (!earlier->is_write || !store->is_certain || earlier->position > later->position ||
            earlier->lvalue == later->lvalue)
            continue;
        if (oracle_same_place(earlier, later) && !(earlier->loops & ~later->loops))
            return true;
        FOR_EACH (stored, store->elements)
            if (stored == element && !(earlier->loops & later->loops & ~sweep))
                return true;
    }
    return false;
}

/* Decides where a conditional touch goes. It can use the tile if the unconditional touches show that its elements
 * exist. */
static const char *place_uncertain(const struct run *run, const unsigned *uses, struct touch *touch)
{
    size_t inside = 0, stored = 0, near_stores = 0;
    FOR_EACH (element, touch->elements) {
        struct series series = series_of(run, uses, element);
        inside += element >= series.lowest && element <= series.highest;
        stored += (uses[element] & ELEMENT_STORED) != 0;
        near_stores += element <= series.highest_stored;
    }
    if (touch->access->is_write && stored < touch->elements.count)
        return "it is stored under a condition";
    if (inside == touch->elements.count) {
        touch->place = PLACE_TILE;
    } else if (touch->elements.count == 1 &&
               touch->elements.items[0] < series_of(run, uses, touch->elements.items[0]).lowest) {
        /* As in `if (i > 0) x[i - 1]`. The first iterations read from memory, which is safe because the sweep never
         * stores before the first location that it touches. */
        touch->place = PLACE_TILE_LATER;
        touch->delay = (series_of(run, uses, touch->elements.items[0]).lowest - touch->elements.items[0]) / run->stride;
    } else if (near_stores) {
        return "what is stored is also loaded under a condition, with elements that may not exist";
    }
    return NULL;
}

static const char *place_touches(const struct transposer *transposer, struct run *run, unsigned *uses)
{
    FOR_EACH (touch, run->touches) {
        touch->place = touch->is_certain ? PLACE_TILE : PLACE_MEMORY;
        FOR_EACH (element, touch->elements)
            uses[element] |= !touch->is_certain ? 0 : ELEMENT_EXISTS | (touch->access->is_write ? ELEMENT_STORED : 0);
    }
    FOR_EACH (touch, run->touches) {
        const char *obstacle = touch->is_certain ? NULL : place_uncertain(run, uses, touch);
        if (obstacle)
            return obstacle;
        if (touch->access->is_write || touch->place == PLACE_MEMORY)
            continue;
        FOR_EACH (element, touch->elements)
            uses[element] |= follows_store(transposer, touch, element) ? 0 : ELEMENT_NEEDED;
    }
    return NULL;
}

/* Elements must be added in ascending order. */
static bool add_to_frame(const struct run *run, struct frame *frame, int element)
{
    frame->first = frame->mask ? frame->first : element;
    if (element - frame->first >= run->stride)
        return false;
    frame->mask |= 1ULL << (element - frame->first);
    return true;
}

static const char *plan_moves(struct arena *arena, struct run *run, const unsigned *uses)
{
    for (int element = 0; element < run->width; element++) {
        struct series series = series_of(run, uses, element);
        bool is_needed = series.lowest_needed >= 0 && element >= series.lowest_needed;
        bool is_stored =
            series.lowest_stored >= 0 && element >= series.lowest_stored && element < series.highest_stored;
        /* If the highest element is stored without being read, no later iteration sees its old value, so it is not
         * loaded. */
        bool is_filled = element == series.highest && uses[element] & ELEMENT_NEEDED;
        if ((is_filled && !add_to_frame(run, &run->fill, element)) ||
            (element == series.lowest_stored && !add_to_frame(run, &run->drain, element)))
            return "its members are used at different distances from the iteration's own";
        if (element < series.highest && (is_needed || is_stored))
            LIST_PUSH(arena, run->carries, (struct carry){element, is_needed && element >= series.lowest, is_stored});
    }
    if (!run->fill.mask && !run->drain.mask)
        return "it is used only under a condition, so the elements may not all exist";
    return run->carries.count > MOST_CARRIES ? "too many of its elements pass from one iteration to the next" : NULL;
}

/* A tile makes loads earlier and stores later. That matters only if one access is a store that may come before the
 * other. */
static bool may_conflict(struct transposer *transposer, const struct access *a, const struct access *b)
{
    struct iteration *oracle = transposer->oracle;
    return ((a->is_write && oracle_may_precede(oracle, a, b)) || (b->is_write && oracle_may_precede(oracle, b, a))) &&
           oracle_may_meet(oracle, a, b, &transposer->repeated);
}

static bool conflicts_with(struct transposer *transposer, const struct run *run, const struct touch *other)
{
    FOR_EACH (touch, run->touches)
        if (may_conflict(transposer, touch->access, other->access))
            return true;
    return false;
}

static const char *find_rivals(struct transposer *transposer, struct run *run)
{
    FOR_EACH (other, run->sweep->touches) {
        if (other->run == run || (other->run && LIST_HAS(run->rivals, other->run)) ||
            !conflicts_with(transposer, run, other))
            continue;
        if (!other->run || !other->run->model || run->rivals.count == MOST_RIVALS)
            return "another access may be to the same memory, and no test can tell";
        LIST_PUSH(transposer->arena, run->rivals, other->run);
    }
    return NULL;
}

void run_plan(struct transposer *transposer, struct run *run)
{
    unsigned uses[MOST_WIDTH] = {0};
    run->obstacle = shape_obstacle(transposer, run);
    run->obstacle = run->obstacle ? run->obstacle : place_touches(transposer, run, uses);
    run->obstacle = run->obstacle ? run->obstacle : plan_moves(transposer->arena, run, uses);
    run->obstacle = run->obstacle ? run->obstacle : find_rivals(transposer, run);
}
