/* Implements values.h. A load becomes a peek at its address, and that address is built in the same way from the load's
 * base and offset. So any chain of members, elements and pointers can be followed, however the code spells it. */
#include "lowering/profile/values.h"

#include "accc_abi.h"
#include "frontend/tree/query.h"
#include "lowering/analysis/effects.h"
#include "lowering/form/callees.h"
#include "lowering/oracle/algebra/express.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"
#include "support/text.h"

#include <string.h>

struct expr *counter_declare(struct counter *counter, struct stmt *block, const char *name, struct expr *value)
{
    struct arena *arena = counter->arena;
    struct variable *variable =
        build_temporary(arena, arena_format(arena, "%s_%u", name, counter->temporary_count++), value->type);
    stmt_append(arena, block, build_declare(arena, variable, value));
    return build_variable(arena, variable);
}

struct poly point_adopt(const struct point *point, struct expr *value)
{
    struct algebra *algebra = point->counter->algebra;
    struct symbol *symbol = symbol_create(algebra, SYMBOL_LOAD, value->type, (struct traits){0});
    symbol->value = value;
    return poly_of_symbol(algebra, symbol);
}

static struct poly remember(struct point *point, const void *key, struct poly value)
{
    LIST_PUSH(point->counter->algebra->arena, point->known, (struct known_value){key, value});
    return value;
}

void point_set(struct point *point, const struct symbol *iterator, struct poly value)
{
    remember(point, iterator, value);
}

static const struct poly *recall(const struct point *point, const void *key)
{
    algebra_spend(point->counter->algebra, point->known.count / 16);
    for (size_t i = 0; i < point->known.count; i++)
        if (point->known.items[i].key == key)
            return &point->known.items[i].value;
    return NULL;
}

static struct poly lose(struct point *point)
{
    point->is_lost = true;
    return (struct poly){0};
}

/* ---- Variables ---- */

static struct expr *declare_peek(struct point *point, struct expr *address, const struct type *type, unsigned flags)
{
    struct arena *arena = point->counter->arena;
    bool is_real = type->kind == TYPE_FLOATING;
    struct expr *arguments[] = {build_cast(arena, &type_unsigned_long, address),
                                build_integer(arena, &type_unsigned, (int64_t)type->size),
                                build_integer(arena, &type_unsigned, flags | (type->is_signed ? ACCC_PEEK_SIGNED : 0))};
    struct expr *call = is_real ? build_library_call(arena, "accc_peek_real", &type_double, (expr_list){arguments, 2})
                                : build_library_call(arena, "accc_peek", &type_long, (expr_list){arguments, 3});
    point->has_followed |= !(flags & ACCC_PEEK_VARIABLE);
    return counter_declare(point->counter, point->code, "loaded", call);
}

static struct poly peek(struct point *point, struct expr *address, const struct type *type, unsigned flags)
{
    return address && type->size <= type_long.size ? point_adopt(point, declare_peek(point, address, type, flags))
                                                   : lose(point);
}

static bool is_from_outside(const struct counter *counter, const struct variable *variable)
{
    return LIST_HAS(counter->effects.used, variable) && !LIST_HAS(counter->effects.declared, variable) &&
           !plan_static(counter->plan, variable);
}

/* The address of the variable as the kernel finds it at its start, or null. A variable that only routines name may be
 * out of scope at the launch, so libacc looks it up among the module's globals. */
static struct expr *address_of(const struct counter *counter, struct variable *variable)
{
    struct arena *arena = counter->arena;
    if (!variable || variable->storage_plan)
        return NULL;
    if (is_from_outside(counter, variable))
        return build_address(arena, build_variable(arena, variable));
    if (!variable_is_static(variable))
        return NULL;
    struct expr *name =
        build_decay(arena, ARENA_NEW(arena, struct expr, .kind = EXPR_STRING, .text = text_quote(arena, variable->name),
                                     .type = type_array_of(arena, &type_char, (int64_t)strlen(variable->name) + 1)));
    return build_library_call(arena, "accc_peek_global", &type_unsigned_long, (expr_list){&name, 1});
}

static struct poly host_value(struct point *point, const struct expr *expr)
{
    const struct counter *counter = point->counter;
    struct schedule nothing = {.body = build_block(counter->arena)};
    struct expr *view = host_view(counter->plan, counter->kernel, &nothing, expr, HOST_ESTIMATE);
    if (!view)
        return lose(point);
    return point_adopt(point, type_is_integer(view->type) ? view : build_cast(counter->arena, &type_long, view));
}

static struct poly variable_value(struct point *point, struct variable *variable)
{
    const struct counter *counter = point->counter;
    struct expr *name = build_variable(counter->arena, variable), *address = address_of(counter, variable);
    if (!is_from_outside(counter, variable))
        return peek(point, address, variable->type, 0);
    struct kernel trial = {.region = counter->kernel->region};
    fetch_scalars(counter->plan, &trial, name);
    if (address && (trial.fetched.count || pointer_lives_on_device(trial.region, variable)))
        return peek(point, address, variable->type, ACCC_PEEK_VARIABLE);
    return host_value(point, name);
}

/* ---- Loads ---- */

/* Whether the kernel itself may store the loaded value, which is then not there yet before the launch. */
static bool is_stored(const struct counter *counter, const struct access *load)
{
    const struct member *member = lvalue_member(load->lvalue);
    algebra_spend(counter->algebra, counter->model->accesses.count / 16);
    FOR_EACH (store, counter->model->accesses) {
        if (!store->is_write || store->address.base != load->address.base)
            continue;
        const struct member *stored = lvalue_member(store->lvalue);
        int64_t distance = 0;
        bool is_apart =
            poly_constant_sum(store->address.offset, -1, load->address.offset, &distance) &&
            !poly_varies(load->address.offset) &&
            (distance >= (int64_t)load->lvalue->type->size || -distance >= (int64_t)store->lvalue->type->size);
        if (!is_apart && (!member || !stored || member == stored))
            return true;
    }
    return false;
}

static bool lies_in_variable(const struct counter *counter, const struct access *load)
{
    const struct base *base = load->address.base;
    int64_t offset = 0;
    return base->kind == BASE_OBJECT && is_from_outside(counter, base->variable) &&
           poly_is_constant(load->address.offset, &offset) && offset >= 0 &&
           (uint64_t)offset + load->lvalue->type->size <= base->variable->type->size;
}

static struct poly load_value(struct point *point, const struct access *load);

static struct poly base_value(struct point *point, const struct base *base)
{
    const struct counter *counter = point->counter;
    const struct poly *known = recall(point, base);
    if (known)
        return *known;
    if (base->kind == BASE_POINTER)
        return remember(point, base, variable_value(point, base->variable));
    if (base->kind == BASE_LOADED)
        return remember(point, base, load_value(point, base->load));
    struct expr *address = base->kind == BASE_OBJECT ? address_of(counter, base->variable) : NULL;
    return address ? remember(point, base, point_adopt(point, build_cast(counter->arena, &type_long, address)))
                   : lose(point);
}

static struct poly load_value(struct point *point, const struct access *load)
{
    if (!load || is_stored(point->counter, load))
        return lose(point);
    if (load->lvalue->kind == EXPR_VARIABLE)
        return variable_value(point, load->lvalue->variable);
    struct poly base = base_value(point, load->address.base), offset = point_value(point, load->address.offset);
    if (point->is_lost)
        return lose(point);
    struct expr *address = express_poly(point->counter->arena, poly_add(point->counter->algebra, base, offset));
    return peek(point, address, load->lvalue->type, lies_in_variable(point->counter, load) ? ACCC_PEEK_VARIABLE : 0);
}

/* ---- Symbols ---- */

static struct poly symbol_value(struct algebra *algebra, struct symbol *symbol, void *context);

static struct poly iterator_value(struct point *point, const struct symbol *iterator)
{
    FOR_EACH (outer, point->counter->loops)
        if (outer.loop.counted.iterator == iterator && outer.trips)
            return point_value(point, outer.middle);
    return lose(point);
}

static struct poly derived_value(struct point *point, const struct symbol *symbol)
{
    struct algebra *algebra = point->counter->algebra;
    struct poly left = point_value(point, symbol->left), right = point_value(point, symbol->right);
    switch (symbol->kind) {
    case SYMBOL_FLOOR:
        return symbol_floor(algebra, left, poly_constant_term(symbol->right));
    case SYMBOL_SELECT:
        return symbol_select(algebra, formula_map(algebra, symbol->test, symbol_value, point), left, right);
    case SYMBOL_OPERATION:
        return symbol_operation(algebra, symbol->op, left, right);
    default:
        return left;
    }
}

/* Puts a large value in a variable. Symbols share their operands, which would otherwise be written out again at each
 * use. */
static struct poly named_if_large(struct point *point, struct poly value)
{
    enum { MOST_NODES = 40 };
    struct counter *counter = point->counter;
    if (point->is_lost || counter->algebra->is_exhausted)
        return value;
    struct expr *expr = express_poly(counter->arena, value);
    if (count_nodes(build_evaluate(counter->arena, expr)) <= MOST_NODES)
        return value;
    return point_adopt(point,
                       counter_declare(counter, point->code, "part", build_cast(counter->arena, &type_long, expr)));
}

static struct poly work_out(struct point *point, struct symbol *symbol)
{
    struct counter *counter = point->counter;
    switch (symbol->kind) {
    case SYMBOL_PARAMETER:
        return variable_value(point, symbol->variable);
    case SYMBOL_LOAD:
    case SYMBOL_UNKNOWN:
        /* A symbol that has no load was made by point_adopt, and is already a host value. */
        if (symbol->kind == SYMBOL_LOAD && !symbol->load)
            return poly_of_symbol(counter->algebra, symbol);
        return load_value(point, symbol->load);
    case SYMBOL_DISTANCE:
        return host_value(point, express_poly(counter->arena, poly_of_symbol(counter->algebra, symbol)));
    case SYMBOL_ITERATOR:
        return iterator_value(point, symbol);
    default:
        return named_if_large(point, derived_value(point, symbol));
    }
}

static struct poly symbol_value(struct algebra *algebra, struct symbol *symbol, void *context)
{
    struct point *point = context;
    const struct poly *known = recall(point, symbol);
    if (known)
        return *known;
    return point->is_lost || algebra->is_exhausted ? lose(point) : remember(point, symbol, work_out(point, symbol));
}

struct poly point_value(struct point *point, struct poly poly)
{
    return poly_map(point->counter->algebra, poly, symbol_value, point);
}

struct expr *point_express(struct point *point, struct poly poly)
{
    poly = point_value(point, poly);
    point->is_lost |= point->counter->algebra->is_exhausted;
    return point->is_lost ? NULL
                          : build_cast(point->counter->arena, &type_long, express_poly(point->counter->arena, poly));
}

/* ---- Expressions as they are written ---- */

static bool may_be_stored(const struct counter *counter, const struct expr *lvalue)
{
    algebra_spend(counter->algebra, counter->model->accesses.count / 16);
    FOR_EACH (store, counter->model->accesses)
        if (store->is_write && lvalue_member(store->lvalue) == lvalue_member(lvalue) &&
            type_same(store->lvalue->type, type_unqualified(counter->arena, lvalue->type)))
            return true;
    return false;
}

static struct expr *view_of(const struct counter *counter, const struct expr *expr)
{
    FOR_EACH_OF (variable, effects_of_expr(counter->arena, expr).used) {
        bool is_peeked = variable->is_generated && !LIST_HAS(counter->effects.used, variable);
        if (!is_peeked && (!is_from_outside(counter, variable) ||
                           (type_is_scalar(variable->type) && LIST_HAS(counter->effects.written, variable))))
            return NULL;
    }
    struct schedule nothing = {.body = build_block(counter->arena)};
    return host_view(counter->plan, counter->kernel, &nothing, expr, HOST_ESTIMATE);
}

/* Replaces each load through a pointer by a peek, the innermost first. */
static void peek_at_loads(struct point *point, struct expr *expr, bool is_loaded)
{
    struct counter *counter = point->counter;
    struct arena *arena = counter->arena;
    FOR_EACH (operand, expr->operands)
        peek_at_loads(point, operand, expr->kind != EXPR_ADDRESS);
    bool is_lvalue = expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_MEMBER;
    if (!is_loaded || !is_lvalue || !type_is_scalar(expr->type) || !effects_of_expr(arena, expr).reads_memory)
        return;
    if (expr_is_bit_field(expr) || expr->type->kind == TYPE_COMPLEX || expr->type->size > type_long.size ||
        may_be_stored(counter, expr))
        return;
    struct expr *address = view_of(counter, build_address(arena, clone_expr(arena, expr)));
    if (address)
        *expr = *build_cast(arena, type_unqualified(arena, expr->type), declare_peek(point, address, expr->type, 0));
}

struct expr *point_evaluate(struct point *point, const struct expr *expr)
{
    const struct counter *counter = point->counter;
    struct expr *copy = without_locals(counter->arena, counter->kernel->body, expr);
    if (copy)
        peek_at_loads(point, copy, true);
    return copy ? view_of(counter, copy) : NULL;
}
