/* Decides whether memory that the code touches only inside a loop may safely be touched before or after the loop too,
 * as a guard or a reduction needs to. It may if it lies within a variable, or if the loop is sure to touch it. A struct
 * exists as a whole, so an access to one member shows that the others exist. */
#include "frontend/tree/walk.h"
#include "lowering/oracle/algebra/express.h"
#include "lowering/oracle/algebra/range.h"
#include "lowering/oracle/model/interpreter.h"

static bool lies_in_variable(struct address address, uint64_t size)
{
    int64_t offset;
    return address.base->kind == BASE_OBJECT && address.base->variable && poly_is_constant(address.offset, &offset) &&
           offset >= 0 && (uint64_t)offset + size <= address.base->variable->type->size;
}

static bool are_members_of_one(const struct expr *a, struct address at_a, const struct expr *b, struct address at_b)
{
    return a->kind == EXPR_MEMBER && b->kind == EXPR_MEMBER && at_a.base == at_b.base && at_a.container &&
           at_b.container && poly_equal(at_a.container->offset, at_b.container->offset) &&
           poly_equal(at_a.container->size, at_b.container->size);
}

static const struct formula *is_reached(struct algebra *algebra, const struct context *context)
{
    return context->is_exact ? range_is_inhabited(algebra, context->domain) : &formula_false;
}

const struct formula *model_bytes_exist(struct algebra *algebra, const struct model *model, const struct access *access)
{
    struct address address = access->address;
    const struct formula *exist =
        lies_in_variable(address, access->lvalue->type->size) ? &formula_true : &formula_false;
    FOR_EACH (other, model->accesses)
        if (exist != &formula_true &&
            ((other->address.base == address.base && poly_equal(other->address.offset, address.offset) &&
              poly_equal(other->size, access->size)) ||
             are_members_of_one(access->lvalue, address, other->lvalue, other->address)))
            exist = formula_or(algebra, exist, is_reached(algebra, other->context));
    return exist;
}

static bool means_the_same_at_start(const struct interpreter *interpreter, const struct expr *lvalue,
                                    struct address address)
{
    struct effects effects = effects_of_expr(interpreter->arena, lvalue);
    if (interpreter->frame || address.base->is_hidden || poly_traits(address.offset).is_hidden ||
        effects.called.count || effects.has_side_effects || effects.writes_memory || lvalue->type->size > sizeof(long))
        return false;
    FOR_EACH (variable, effects.used)
        if (LIST_HAS(interpreter->effects.declared, variable) ||
            (type_is_scalar(variable->type) && LIST_HAS(interpreter->effects.written, variable)))
            return false;
    return true;
}

/* Makes sure that a guard can do the load, by adding the precondition that the code reaches it. A load under an `if` is
 * refused, because the guard would then fail whenever the `if` is not taken. */
static bool make_safe(struct interpreter *interpreter, const struct expr *lvalue, struct address address)
{
    if (lies_in_variable(address, lvalue->type->size))
        return true;
    FOR_EACH (known, interpreter->remembered)
        if (known.is_named && are_members_of_one(lvalue, address, known.expr, known.address))
            return true;
    const struct context *context = interpreter->state.context;
    const struct formula *reached = context->has_condition ? &formula_false : is_reached(interpreter->algebra, context);
    if (reached->size)
        LIST_PUSH(interpreter->arena, interpreter->model.preconditions,
                  express_formula(interpreter->request->results, reached));
    return reached != &formula_false;
}

bool load_name(struct interpreter *interpreter, const struct expr *lvalue, struct address address, struct value *value)
{
    if (!interpreter->request->names_loads || !means_the_same_at_start(interpreter, lvalue, address) ||
        !make_safe(interpreter, lvalue, address))
        return false;
    if (value->base) {
        value->base->is_hidden = false;
        value->base->pointer = lvalue;
        return true;
    }
    struct symbol *symbol = symbol_create(interpreter->algebra, SYMBOL_LOAD, lvalue->type, (struct traits){0});
    symbol->value = lvalue;
    value->number = poly_of_symbol(interpreter->algebra, symbol);
    return true;
}
