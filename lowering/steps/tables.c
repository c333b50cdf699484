/* Two steps that let a small array live in registers. A register has no address, so every subscript must be a constant.
 * `unroll` fully unrolls a loop over such an array, and folds the loads from constant tables. `select` replaces a load
 * that still has a variable subscript by a chain of comparisons. */
#include "lowering/steps/tables.h"

#include "lowering/print/printer.h"
#include "lowering/steps/step.h"

enum { MOST_COPIES = 64, MOST_CHOICES = 32 };

/* If the lvalue is `array[subscript]`, returns the array; otherwise null. */
static const struct expr *subscripted(const struct expr *lvalue)
{
    return lvalue->kind == EXPR_INDEX && lvalue->operands.items[0]->kind == EXPR_DECAY
               ? lvalue->operands.items[0]->operands.items[0]
               : NULL;
}

const struct variable *table_of(const struct expr *element)
{
    const struct variable *owner =
        element->kind == EXPR_INDEX && type_is_arithmetic(element->type) ? lvalue_owner(element) : NULL;
    return owner && owner->table.count ? owner : NULL;
}

/* The lvalue's position in its table's flattened list of values. It is -1 unless all its subscripts are constants
 * within bounds. */
static int64_t position_of(const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_VARIABLE)
        return 0;
    const struct expr *row = subscripted(lvalue);
    int64_t index = 0, start = row ? position_of(row) : -1;
    if (start < 0 || !expr_constant(lvalue->operands.items[1], &index) || index < 0 || index >= row->type->length)
        return -1;
    return start + index * (int64_t)(lvalue->type->size / type_innermost(lvalue->type)->size);
}

/* Replaces named constants, and constant elements of tables, by their values. The operand of `&` is left alone, since
 * it must stay an object. */
static bool fold(struct expr *expr, void *arena)
{
    struct visitor visitor = {.expr = fold, .context = arena};
    if (expr->kind == EXPR_OPAQUE || expr->kind == EXPR_ADDRESS)
        return false;
    if (!table_of(expr) && !(expr->kind == EXPR_VARIABLE && expr->variable->constant))
        return true;
    FOR_EACH (operand, expr->operands)
        walk_expr(operand, &visitor);
    const struct expr *value = expr->kind == EXPR_VARIABLE ? expr->variable->constant
                               : position_of(expr) >= 0    ? table_of(expr)->table.items[position_of(expr)]
                                                           : NULL;
    struct span span = expr->span;
    if (value)
        *expr = *build_cast(arena, type_unqualified(arena, expr->type), clone_expr(arena, value));
    expr->span = span;
    return false;
}

void fold_constants_in(struct arena *arena, struct stmt *code)
{
    walk_stmt(code, &(struct visitor){.expr = fold, .context = arena});
}

const char *step_unroll(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *loop = step->loop;
    struct loop_form form;
    int64_t trips = constant_trips(arena, loop);
    if (!nest->body || nest->strips.count || nest->row_streams || nest->row_prefetches || trips < 0 ||
        trips > MOST_COPIES || !loop_form_match(arena, loop, &form, NULL) || !form.declares_index ||
        !type_is_integer(form.index->type))
        return "it has no small constant trip count, or its index outlives it";
    struct effects effects = effects_of_stmt(arena, loop->body);
    if (effects.has_labels || effects.has_opaque || LIST_HAS(effects.written, form.index) ||
        find_statements(arena, loop, STMT_CASE).count || find_jump_out(loop->body, JUMP_BREAK | JUMP_CONTINUE))
        return "its body has a label or a jump, or changes the index";
    struct stmt *block = build_block(arena);
    for (int64_t i = 0; i < trips; i++) {
        struct stmt *copy = clone_code(arena, loop->body);
        struct expr *value = loop_form_index_at(arena, &form, build_integer(arena, &type_long, i));
        int64_t constant = 0;
        replace_object(arena, copy, build_variable(arena, form.index),
                       expr_constant(value, &constant) ? build_integer(arena, value->type, constant) : value);
        LIST_PUSH(arena, block->children, copy);
    }
    fold_constants_in(arena, block);
    if (loop->span.end)
        LIST_PUSH(arena, nest->schedule->unrolled, arena_copy(arena, loop, sizeof *loop));
    *loop = *block;
    return NULL;
}

const char *step_select(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct expr *element = (struct expr *)step->access;
    const struct iteration *oracle = nest_oracle(nest, false);
    const struct access *load = oracle ? oracle_access(oracle, element) : NULL;
    const struct expr *array = subscripted(element);
    if (!load || load->is_write || !array || array->kind != EXPR_VARIABLE || !type_is_arithmetic(element->type) ||
        !LIST_HAS(oracle->effects.declared, array->variable) || array->type->length < 1 ||
        array->type->length > MOST_CHOICES || !access_is_replaceable(arena, load) ||
        !expr_is_pure(arena, element->operands.items[1]))
        return "it is no plain load from a small array of the iteration's own";
    struct expr *value = NULL;
    for (int64_t i = array->type->length; i-- > 0;) {
        struct expr *one = build_index(arena, clone_expr(arena, array), build_integer(arena, &type_int, i));
        value = value ? build_conditional(arena, with_integer(arena, OPERATOR_EQUAL, element->operands.items[1], i),
                                          one, value)
                      : one;
    }
    add_transformation(arena, nest_loop(nest, 0),
                       arena_format(arena, "'%s' is chosen among registers", describe_expr(nest->plan, element)));
    *element = *build_cast(arena, type_unqualified(arena, element->type), value);
    return NULL;
}
