/* Builds the calls of libacc that test rows. A call compares two sides, where a side is everything that the loop
 * reaches through one table, or through one plain pointer. */
#include "lowering/oracle/aliasing/rows.h"

#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/oracle/algebra/express.h"
#include "lowering/oracle/aliasing/aliasing.h"
#include "lowering/oracle/aliasing/extents.h"

struct side {
    const struct base *base;
    bool is_table;
};

struct sides {
    struct side first, second;
};

const struct base *rows_table(const struct base *base)
{
    if (base->kind != BASE_LOADED)
        return NULL;
    const struct base *table = base->holder.base;
    if (table->is_hidden || table->is_private || table->kind == BASE_LOADED)
        return NULL;
    const struct type *type = table->variable->type;
    bool holds_pointers =
        type->kind == (table->kind == BASE_OBJECT ? TYPE_ARRAY : TYPE_POINTER) && type->target->kind == TYPE_POINTER;
    return holds_pointers ? table : NULL;
}

static struct side side_of(const struct access *access)
{
    const struct base *table = rows_table(access->address.base);
    return (struct side){table ? table : access->address.base, table != NULL};
}

static bool is_same_side(struct side a, struct side b)
{
    return a.base == b.base && a.is_table == b.is_table;
}

static void add_reach(struct arena *arena, reach_list *reaches, struct access access)
{
    LIST_PUSH(arena, *reaches, ARENA_NEW(arena, struct reach, .access = arena_copy(arena, &access, sizeof access)));
}

static bool add_ends(const struct conflict_test *test, reach_list reaches, struct expr *call)
{
    extent_list extents = {0};
    if (!extents_add(test->algebra, &extents, reaches) || extents.count > 1)
        return false;
    struct extent extent = extents.count ? extents.items[0] : (struct extent){0};
    LIST_PUSH(test->results, call->operands, express_poly(test->results, extent.start));
    LIST_PUSH(test->results, call->operands, express_poly(test->results, extent.end));
    return true;
}

/* The arguments of accc_rows_are_apart for one side. */
static bool add_side(const struct conflict_test *test, const struct model *model, struct side side, struct expr *call)
{
    struct arena *arena = test->algebra->arena;
    struct poly pointer_size = poly_constant(test->algebra, sizeof(void *));
    reach_list entries = {0}, bytes = {0};
    FOR_EACH (access, model->accesses) {
        if (side.is_table && access->is_write && access->address.base == side.base)
            return false;
        if (!is_same_side(side_of(access), side))
            continue;
        add_reach(arena, &bytes, *access);
        if (side.is_table)
            add_reach(arena, &entries,
                      (struct access){
                          .address = access->address.base->holder, .size = pointer_size, .context = access->context});
    }
    if (side.base->is_hidden)
        return false;
    const struct type *address = type_pointer_to(test->results, &type_void);
    LIST_PUSH(test->results, call->operands, build_cast(test->results, address, base_start(test->results, side.base)));
    LIST_PUSH(test->results, call->operands, build_integer(test->results, &type_int, side.is_table));
    return add_ends(test, entries, call) && add_ends(test, bytes, call);
}

static struct expr *call_for(const struct conflict_test *test, const struct model *model, struct sides sides,
                             const struct expr *region)
{
    static const struct type type = {.kind = TYPE_FUNCTION, .target = &type_int};
    static struct function functions[] = {{.name = "accc_rows_are_apart", .type = &type, .is_file_scope = true},
                                          {.name = "accc_rows_are_distinct", .type = &type, .is_file_scope = true}};
    struct arena *arena = test->results;
    bool is_one = is_same_side(sides.first, sides.second);
    struct expr *call = build_call(arena, &functions[is_one], (expr_list){0});
    LIST_PUSH(arena, call->operands, clone_expr(arena, region));
    return add_side(test, model, sides.first, call) && (is_one || add_side(test, model, sides.second, call)) ? call
                                                                                                             : NULL;
}

static const struct access_pair *guard_pairs(const struct conflict_test *test, const struct model *model,
                                             access_pair_list pairs, const struct expr *region, struct expr **all)
{
    LIST(struct sides) tested = {0};
    FOR_EACH (pair, pairs) {
        struct sides sides = {side_of(pair.write), side_of(pair.other)};
        bool is_new = true;
        FOR_EACH (known, tested)
            is_new &= !(is_same_side(known.first, sides.first) && is_same_side(known.second, sides.second)) &&
                      !(is_same_side(known.first, sides.second) && is_same_side(known.second, sides.first));
        if (!is_new)
            continue;
        LIST_PUSH(test->algebra->arena, tested, sides);
        struct expr *call = call_for(test, model, sides, region);
        if (!call)
            return &pairs.items[pair_at];
        *all = *all ? build_binary(test->results, OPERATOR_AND, *all, call) : call;
    }
    return NULL;
}

/* Pairs the table with each store that might change it. Fails if a store is to the table itself. */
static bool add_threats(struct arena *arena, const struct model *whole, const struct base *table,
                        access_pair_list *threats)
{
    const struct access *load = NULL;
    FOR_EACH (access, whole->accesses)
        if (access->address.base->kind == table->kind && access->address.base->variable == table->variable)
            load = access;
    FOR_EACH (write, whole->accesses) {
        const struct base *base = write->address.base;
        if (!load || (write->is_write && base == load->address.base))
            return false;
        bool is_other_object = base->kind == BASE_OBJECT && (base->is_new || table->kind == BASE_OBJECT);
        if (write->is_write && !is_other_object && !aliasing_types_are_apart(write->lvalue, load->lvalue))
            LIST_PUSH(arena, *threats, (struct access_pair){write, load});
    }
    return true;
}

/* The guard reads the tables before the scope starts, so the scope's code outside the focus loop must not change them
 * either. */
static bool guard_tables(const struct conflict_test *test, const struct stmt *scope, access_pair_list pairs,
                         const struct expr *region, struct expr **all)
{
    struct arena *arena = test->algebra->arena;
    struct model whole = model_build(test->algebra, &(struct model_request){.results = test->results, .scope = scope});
    bool can_test = !whole.obstacles[0];
    /* A table may be a single pointer variable, and the model does not record stores to those. */
    FOR_EACH_OF (variable, effects_of_stmt(arena, scope).written)
        can_test &=
            variable->type->kind != TYPE_POINTER || !(variable->is_address_taken || variable_is_static(variable));
    LIST(const struct base *) tables = {0};
    FOR_EACH (pair, pairs) {
        LIST_ADD(arena, tables, rows_table(pair.write->address.base));
        LIST_ADD(arena, tables, rows_table(pair.other->address.base));
    }
    access_pair_list threats = {0};
    FOR_EACH (table, tables)
        can_test = can_test && (!table || add_threats(arena, &whole, table, &threats));
    return can_test && !guard_pairs(test, &whole, threats, region, all);
}

const struct access_pair *rows_guard(const struct conflict_test *test, const struct model *model,
                                     const struct dependence_query *query, access_pair_list pairs, struct expr **all)
{
    const struct access_pair *failed = guard_pairs(test, model, pairs, query->region, all);
    if (failed || query->loop == query->scope)
        return failed;
    return guard_tables(test, query->scope, pairs, query->region, all) ? NULL : pairs.items;
}
