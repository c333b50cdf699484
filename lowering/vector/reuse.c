/* Removes redundant memory operations within a strip. An address at a fixed distance from an earlier one is computed
 * from that one. An element whose value is known is not loaded again, and a store that a later one overwrites is
 * dropped. Host compilers do none of this for gathers and masked accesses. The loop's iterations are independent, so
 * only a lane's own stores matter. */
#include "lowering/oracle/aliasing/aliasing.h"
#include "lowering/vector/lanes.h"

enum { MOST_ELEMENTS = 400 };

struct known_address {
    struct value address;
    uint64_t constant;
    const bool *is_open;
};

struct element {
    struct place place;
    struct value value;
    const bool *is_open;
    /* The code that stored the element, as long as nothing can have read it; else null. The next two are that code's
     * cost. */
    struct stmt *store;
    double cycles;
    int instructions;
    bool is_pinned;
};

/* ---- Addresses ---- */

bool recall_address(struct lanes *lanes, struct form form, struct value *address)
{
    const struct known_address *known = form.is_known ? map_find_at(lanes->addresses, form.terms) : NULL;
    if (!known || !*known->is_open)
        return false;
    *address = advance(lanes, known->address, integer(lanes, &type_long, (int64_t)(form.constant - known->constant)),
                       integer(lanes, &type_long, 1));
    note_input(lanes, (struct history){.loops = known->address.history.loops});
    return true;
}

struct value remember_address(struct lanes *lanes, struct form form, struct value address)
{
    if (!form.is_known || !form.terms || address.object)
        return address;
    address = settle(lanes, address, "__acc_at");
    address.history = lanes->inputs;
    map_put_at(lanes->arena, &lanes->addresses, form.terms,
               ARENA_NEW(lanes->arena, struct known_address, address, form.constant, lanes->is_open));
    return address;
}

/* ---- Elements ---- */

static bool is_at(const struct element *element, struct form form, const struct type *type)
{
    const struct place *place = &element->place;
    return form.is_known && place->form.terms == form.terms && place->form.constant == form.constant &&
           (type->kind == TYPE_POINTER ? place->type->kind == TYPE_POINTER : type_same(place->type, type));
}

static bool may_meet(const struct place *a, const struct place *b)
{
    if (a->form.is_known && b->form.is_known && a->form.terms == b->form.terms)
        return a->form.constant - b->form.constant < b->type->size ||
               b->form.constant - a->form.constant < a->type->size;
    if (a->form.is_known && b->form.is_known && aliasing_origins_are_apart(a->form.origin, b->form.origin))
        return false;
    return !a->lvalue || !b->lvalue || !aliasing_types_are_apart(a->lvalue, b->lvalue);
}

bool loads_flag(const struct lanes *lanes)
{
    FOR_EACH (flag, lanes->flags)
        FOR_EACH (loaded, lanes->uniform_loads)
            if (may_meet(&flag, &loaded))
                return true;
    return variables_meet(lanes->raised, lanes->loaded);
}

static const struct element *find_element(const struct lanes *lanes, struct form form, const struct type *type)
{
    FOR_EACH (element, lanes->elements)
        if (*element->is_open && is_at(element, form, type))
            return element;
    return NULL;
}

struct form loaded_form(struct lanes *lanes, struct form address, const struct type *type)
{
    const struct element *element = find_element(lanes, address, type);
    return element ? form_of_element(lanes, element, address) : (struct form){0};
}

static struct element *add_element(struct lanes *lanes, struct place place, struct value value)
{
    struct element *element = ARENA_NEW(lanes->arena, struct element, place, value, lanes->is_open);
    element->value.history = (struct history){.loops = lanes->inputs.loops};
    if (place.form.is_known && lanes->elements.count < MOST_ELEMENTS)
        LIST_PUSH(lanes->arena, lanes->elements, element);
    return element;
}

void keep_stores(struct lanes *lanes)
{
    FOR_EACH (element, lanes->elements)
        element->store = NULL;
}

void forget_memory(struct lanes *lanes)
{
    size_t kept = 0;
    FOR_EACH (element, lanes->elements)
        if (element->is_pinned)
            lanes->elements.items[kept++] = element;
    lanes->elements.count = kept;
}

void pin_elements(struct lanes *lanes)
{
    FOR_EACH (element, lanes->elements)
        element->is_pinned = true;
}

/* Asks to unroll short loops that gather from the same address again, so that the gather is made only once. */
static void unroll_repeating_loops(struct lanes *lanes, struct place place)
{
    unsigned loops = 0;
    for (const struct real_loop *loop = lanes->loop; loop && loop->can_unroll; loop = loop->outer) {
        loops |= 1U << loop->depth;
        if (!(place.address.history.loops >> loop->depth & 1))
            unroll_loops(lanes, loops);
    }
}

struct value load_shared(struct lanes *lanes, struct place place)
{
    const struct element *known = find_element(lanes, place.form, place.type);
    if (place.address.shape == SHAPE_UNIFORM)
        LIST_PUSH(lanes->arena, lanes->uniform_loads, place);
    if (known) {
        struct value value = known->value;
        value.type = place.type;
        note_input(lanes, value.history);
        lanes->tally.scalar += 0.2 * lanes->tally.scalar_share;
        return value;
    }
    FOR_EACH (element, lanes->elements)
        if (element->store && may_meet(&element->place, &place))
            element->store = NULL;
    follow_stream(lanes, place);
    if (is_gathered(lanes, place))
        unroll_repeating_loops(lanes, place);
    return add_element(lanes, place, load_packed(lanes, place))->value;
}

static void forget_overwritten(struct lanes *lanes, struct place place)
{
    size_t kept = 0;
    FOR_EACH (element, lanes->elements) {
        if (element->store && element->is_open == lanes->is_open && is_at(element, place.form, place.type)) {
            element->store->children.count = 0;
            lanes->tally.vector -= element->cycles;
            lanes->instructions -= element->instructions;
        }
        if (*element->is_open && !may_meet(&element->place, &place))
            lanes->elements.items[kept++] = element;
        else if (element->is_pinned)
            lanes->unhoisted = lanes->is_stale = true;
    }
    lanes->elements.count = kept;
}

void store_shared(struct lanes *lanes, struct place place, struct value value)
{
    forget_overwritten(lanes, place);
    follow_stream(lanes, place);
    value = settle(lanes, value, NULL);
    struct element *element = add_element(lanes, place, value);
    struct stmt *out = lanes->out;
    double cycles = lanes->tally.vector;
    int instructions = lanes->instructions;
    lanes->out = element->store = emit_marker(lanes);
    (lanes->streams ? stream_memory : store_memory)(lanes, place, value);
    lanes->out = out;
    element->cycles = lanes->tally.vector - cycles;
    element->instructions = lanes->instructions - instructions;
}
