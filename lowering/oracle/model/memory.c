/* Turns lvalues into symbolic addresses, and records the model's loads and stores. */
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/oracle/model/interpreter.h"

#include <limits.h>

struct base *memory_base(struct interpreter *interpreter, enum base_kind kind, struct variable *variable)
{
    const uintptr_t key[] = {kind, (uintptr_t)variable};
    struct base *base = map_slot(interpreter->arena, &interpreter->bases, key, sizeof key, sizeof *base);
    if (base->variable)
        return base;
    const struct model_request *request = interpreter->request;
    *base = (struct base){.kind = kind, .variable = variable};
    base->is_hidden =
        !LIST_HAS(interpreter->effects.used, variable) || LIST_HAS(interpreter->effects.declared, variable);
    if (kind == BASE_OBJECT) {
        base->is_constant = type_innermost(variable->type)->is_const;
        base->is_private = LIST_HAS(request->privates, variable);
    } else {
        base->is_restrict = variable->type->is_restrict;
        base->is_private = LIST_HAS(request->private_targets, variable);
    }
    LIST_PUSH(interpreter->arena, interpreter->model.bases, base);
    return base;
}

struct poly memory_size_of(struct interpreter *interpreter, const struct type *type)
{
    struct algebra *algebra = interpreter->algebra;
    if (!type_is_variable_array(type))
        return poly_constant(algebra, type->kind == TYPE_VOID ? 1 : (int64_t)type->size);
    struct poly length =
        type->extent ? evaluate_exact(interpreter, type->extent) : poly_constant(algebra, type->length);
    return poly_multiply(algebra, length, memory_size_of(interpreter, type->target));
}

/* Turns `i / n * n + i % n` back into `i`. */
static struct poly rejoin_divisions(struct algebra *algebra, struct poly offset)
{
    symbol_list symbols = {0};
    if (algebra->derived.count)
        poly_add_symbols(algebra, offset, &symbols);
    FOR_EACH (symbol, symbols) {
        struct poly plain =
            symbol->kind == SYMBOL_RESIDUE ? poly_substitute(algebra, offset, symbol, symbol->left) : offset;
        if (plain.count < offset.count)
            offset = plain;
        if (symbol->kind != SYMBOL_OPERATION || symbol->op != OPERATOR_REMAINDER ||
            poly_degree(offset) + poly_degree(symbol->right) + poly_degree(symbol->left) > MAX_DEGREE)
            continue;
        struct poly quotient = symbol_operation(algebra, OPERATOR_DIVIDE, symbol->left, symbol->right);
        struct poly rest = poly_subtract(algebra, symbol->left, poly_multiply(algebra, quotient, symbol->right));
        struct poly joined = poly_substitute(algebra, offset, symbol, rest);
        if (quotient.count && !poly_mentions(joined, quotient.items[0].factors[0]))
            offset = joined;
    }
    return offset;
}

struct value memory_advance(struct interpreter *interpreter, const struct type *pointer_type, struct value pointer,
                            struct poly elements)
{
    struct algebra *algebra = interpreter->algebra;
    struct poly bytes = poly_multiply(algebra, elements, memory_size_of(interpreter, pointer_type->target));
    pointer.number = rejoin_divisions(algebra, poly_add(algebra, pointer.number, bytes));
    return pointer;
}

/* Clears `is_first_row`, because programs overrun an array only with its last subscript: in `u[0][k][j]`, `k` stays
 * within `u[0]`. */
static const struct container *closed(struct arena *arena, const struct container *container)
{
    if (!container || !container->is_first_row)
        return container;
    return ARENA_NEW(arena, struct container, container->offset, container->size,
                     .outer = closed(arena, container->outer));
}

static const struct container *contain(struct interpreter *interpreter, struct address address,
                                       const struct expr *object)
{
    bool is_row = object->type->kind == TYPE_ARRAY && object->kind != EXPR_MEMBER;
    bool is_first_row = is_row && poly_is_constant(address.offset, NULL);
    return ARENA_NEW(interpreter->arena, struct container, address.offset, memory_size_of(interpreter, object->type),
                     is_first_row,
                     is_row && !is_first_row ? closed(interpreter->arena, address.container) : address.container);
}

/* The total number of elements that the expression adds to the decayed array inside it. */
static struct poly subscript_of(struct interpreter *interpreter, const struct expr *expr)
{
    if (expr->kind == EXPR_DECAY)
        return (struct poly){0};
    struct poly before = subscript_of(interpreter, expr->operands.items[0]);
    if (expr->kind == EXPR_DEREFERENCE)
        return before;
    struct poly amount = evaluate_exact(interpreter, expr->operands.items[1]);
    return (expr->op == OPERATOR_SUBTRACT ? poly_subtract : poly_add)(interpreter->algebra, before, amount);
}

static struct address locate_element(struct interpreter *interpreter, const struct expr *lvalue,
                                     const struct expr *array)
{
    struct address address = memory_locate(interpreter, array);
    /* An array of one element or none at the end of a struct is the old way to write a flexible one. */
    bool is_open = !array->type->extent && array->type->length <= (array->kind == EXPR_MEMBER ? 1 : 0);
    address.container = is_open ? NULL : contain(interpreter, address, array);
    struct value start = {.number = address.offset};
    address.offset = memory_advance(interpreter, array->type, start, subscript_of(interpreter, lvalue)).number;
    return address;
}

static struct address locate_member(struct interpreter *interpreter, const struct expr *lvalue)
{
    const struct expr *record = lvalue->operands.items[0];
    struct address address = memory_locate(interpreter, record);
    if (lvalue->member->is_bit_field)
        return address;
    address.container = contain(interpreter, address, record);
    address.offset =
        poly_offset(interpreter->algebra, address.offset, (int64_t)(lvalue->member->bit_offset / CHAR_BIT));
    return address;
}

/* A string, a compound literal or a struct that a call returns. */
static struct address locate_temporary(struct interpreter *interpreter, const struct expr *expr)
{
    evaluate_expr(interpreter, expr);
    struct base *base =
        ARENA_NEW(interpreter->arena, struct base, .kind = BASE_OBJECT, .is_new = true, .is_hidden = true,
                  .is_constant = expr->kind == EXPR_STRING, .is_local = interpreter->is_inside || interpreter->frame);
    if (interpreter->request->is_iteration && !base->is_constant)
        LIST_PUSH(interpreter->arena, interpreter->model.bases, base);
    return (struct address){.base = base};
}

struct address memory_locate(struct interpreter *interpreter, const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_VARIABLE)
        return (struct address){.base = memory_base(interpreter, BASE_OBJECT, lvalue->variable)};
    if (lvalue->kind == EXPR_MEMBER)
        return locate_member(interpreter, lvalue);
    if (lvalue->kind == EXPR_UNARY && (lvalue->op == OPERATOR_REAL || lvalue->op == OPERATOR_IMAGINARY)) {
        struct address address = memory_locate(interpreter, lvalue->operands.items[0]);
        if (lvalue->op == OPERATOR_IMAGINARY)
            address.offset = poly_offset(interpreter->algebra, address.offset, (int64_t)lvalue->type->size);
        return address;
    }
    if (lvalue->kind != EXPR_INDEX && lvalue->kind != EXPR_DEREFERENCE)
        return locate_temporary(interpreter, lvalue);
    if (lvalue_array(lvalue))
        return locate_element(interpreter, lvalue, lvalue_array(lvalue));
    const struct expr *source = lvalue->operands.items[0];
    struct value pointer = evaluate_expr(interpreter, source);
    struct poly index =
        lvalue->kind == EXPR_INDEX ? evaluate_exact(interpreter, lvalue->operands.items[1]) : (struct poly){0};
    if (!pointer.base)
        return (struct address){.base =
                                    value_arbitrary(interpreter, type_pointer_to(interpreter->arena, &type_void)).base};
    return (struct address){pointer.base, memory_advance(interpreter, source->type, pointer, index).number, NULL};
}

static bool is_recording(const struct interpreter *interpreter)
{
    return interpreter->is_inside || !interpreter->request->focus;
}

void memory_obstruct(struct interpreter *interpreter, const struct expr *expr)
{
    const struct expr **obstacle = &interpreter->model.obstacles[interpreter->part];
    if (is_recording(interpreter) && !*obstacle)
        *obstacle = expr;
}

struct atomic_search {
    const struct expr *read;
    bool found;
};

static bool find_atomic_location(struct expr *expr, void *context)
{
    struct atomic_search *search = context;
    if (expr_is_assignment(expr))
        search->found |= expr_same(expr->operands.items[0], search->read);
    if (expr->kind == EXPR_ASSIGN && expr->op == OPERATOR_NONE)
        search->found |= expr_unconverted(expr->operands.items[1]) == search->read;
    return true;
}

/* Whether the lvalue is the location that the enclosing atomic construct protects. The construct's other operands are
 * ordinary reads. */
static bool is_atomic(const struct interpreter *interpreter, const struct expr *lvalue)
{
    struct atomic_search search = {.read = lvalue};
    walk_stmt((struct stmt *)interpreter->atomic, &(struct visitor){.expr = find_atomic_location, .context = &search});
    return search.found;
}

struct access *memory_record(struct interpreter *interpreter, const struct expr *lvalue, struct address address,
                             bool is_write)
{
    if (lvalue->type->is_volatile || lvalue->type->kind == TYPE_OPAQUE)
        memory_obstruct(interpreter, lvalue);
    interpreter->model.follows_unknown_pointer |= address.base->kind == BASE_UNKNOWN;
    if (!is_recording(interpreter))
        return NULL;
    /* Storing a bit-field loads and stores its neighbours too. */
    bool is_bit_field = expr_is_bit_field(lvalue);
    if (is_bit_field && is_write)
        memory_record(interpreter, lvalue, address, false);
    struct access *access =
        ARENA_NEW(interpreter->arena, struct access, .lvalue = lvalue, .address = address,
                  .size = memory_size_of(interpreter, is_bit_field ? lvalue->operands.items[0]->type : lvalue->type),
                  .context = interpreter->state.context, .nest = interpreter->nest, .loops = interpreter->open_loops,
                  .call = interpreter->call, .position = interpreter->model.accesses.count, .part = interpreter->part,
                  .is_write = is_write, .is_atomic = is_atomic(interpreter, lvalue));
    FOR_EACH (reduced, interpreter->request->reduced)
        if (!interpreter->frame && expr_same(reduced, lvalue))
            access->reduced = (int)reduced_at + 1;
    access->is_stable = access->reduced;
    LIST_PUSH(interpreter->arena, interpreter->model.accesses, access);
    return access;
}

void memory_record_scalar(struct interpreter *interpreter, const struct expr *name, bool is_write)
{
    const struct variable *variable = name->variable;
    bool is_exposed = variable->is_address_taken || variable_is_static(variable);
    if (!is_exposed || variable->type->is_const || !interpreter->request->focus)
        return;
    struct access *access = memory_record(interpreter, name, memory_locate(interpreter, name), is_write);
    if (access)
        access->is_scalar = true;
}

static bool is_known_to_change(const struct interpreter *interpreter, const struct expr *lvalue)
{
    return map_find(interpreter->request->unstable, (const void *)&lvalue, sizeof(void *));
}

/* Whether the load gives the same value every time. With a focus this is only a guess, which holds if the dependence
 * test finds no store to the address. */
static bool is_stable(const struct interpreter *interpreter, const struct expr *lvalue, struct address address)
{
    const struct base *base = address.base;
    if (interpreter->atomic || lvalue->type->is_volatile || base->is_local || base->is_private ||
        base->variation != VARIATION_FIXED || poly_varies(address.offset) || expr_is_bit_field(lvalue) ||
        is_known_to_change(interpreter, lvalue))
        return false;
    bool has_name = interpreter->request->names_loads && !base->is_hidden && !poly_traits(address.offset).is_hidden;
    if (interpreter->request->focus)
        return interpreter->is_inside || has_name;
    if (interpreter->request->tests_loads)
        return has_name;
    const struct effects *effects = &interpreter->effects;
    return base->variable && !base->is_hidden && !LIST_HAS(effects->written, base->variable) &&
           !LIST_HAS(effects->written_through, base->variable) && !interpreter->in_memory.count;
}

/* In the model of an iteration: whether the loaded value is taken to depend only on its address. The oracle later
 * checks that no store can change it. */
static bool follows_from_address(const struct interpreter *interpreter, const struct expr *lvalue,
                                 struct address address)
{
    return interpreter->is_inside && !interpreter->atomic && !address.base->is_local && !expr_is_bit_field(lvalue) &&
           !is_known_to_change(interpreter, lvalue);
}

static struct value loaded_value(struct interpreter *interpreter, const struct expr *lvalue, struct address address,
                                 enum variation variation)
{
    struct value value = value_unknown(interpreter, lvalue->type, variation);
    if (value.base) {
        value.base->kind = BASE_LOADED;
        value.base->holder = address;
        value.base->variable = address.base->variable;
        value.base->is_restrict = lvalue->type->is_restrict && !address.base->is_local && !address.base->is_private;
    }
    return value;
}

struct value memory_load(struct interpreter *interpreter, const struct expr *lvalue, struct address address)
{
    struct access *access = memory_record(interpreter, lvalue, address, false);
    bool is_followed = type_is_integer(lvalue->type) || lvalue->type->kind == TYPE_POINTER;
    bool is_iteration = interpreter->request->is_iteration;
    enum variation variation = value_variation((struct value){.number = address.offset, .base = address.base});
    if (!is_followed || (access && access->reduced) ||
        !(is_iteration ? follows_from_address : is_stable)(interpreter, lvalue, address)) {
        if (address.base->is_local || address.base->is_private)
            variation = VARIATION_MOVING;
        if (!interpreter->is_inside)
            variation = value_arbitrary(interpreter, &type_void).variation;
        else if (variation < VARIATION_INNER)
            variation = VARIATION_INNER;
        return loaded_value(interpreter, lvalue, address, variation);
    }
    if (access)
        access->is_stable = true;
    FOR_EACH (known, interpreter->remembered)
        if (known.address.base == address.base && poly_equal(known.address.offset, address.offset) &&
            type_same(known.expr->type, lvalue->type))
            return known.value;
    struct value value = loaded_value(interpreter, lvalue, address, is_iteration ? variation : VARIATION_FIXED);
    if (is_iteration) {
        struct symbol *symbol = value.base ? NULL : value.number.items[0].factors[0];
        *(symbol ? &symbol->traits.loops : &value.base->loops) =
            address.base->loops | poly_traits(address.offset).loops;
        if (!symbol)
            value.base->is_steady = true;
        else if (!interpreter->frame)
            symbol->value = lvalue;
    }
    bool is_named = load_name(interpreter, lvalue, address, &value);
    if (is_iteration)
        *(value.base ? &value.base->load : &value.number.items[0].factors[0]->load) = access;
    LIST_PUSH(interpreter->arena, interpreter->remembered, (struct remembered){address, lvalue, value, is_named});
    return value;
}

static bool same_containers(const struct container *a, const struct container *b)
{
    for (; a && b; a = a->outer, b = b->outer)
        if (!poly_equal(a->offset, b->offset) || !poly_equal(a->size, b->size))
            return false;
    return a == b;
}

bool access_same(const struct access *a, const struct access *b)
{
    return a->address.base == b->address.base && a->is_write == b->is_write && a->is_atomic == b->is_atomic &&
           a->is_stable == b->is_stable && a->reduced == b->reduced && a->part == b->part &&
           poly_equal(a->address.offset, b->address.offset) && poly_equal(a->size, b->size) &&
           type_same(a->lvalue->type, b->lvalue->type) && same_containers(a->address.container, b->address.container);
}
