/* Makes private copies. A private object becomes a new variable of the same name. A private section `a[lower:length]`
 * becomes an array of `length` elements, and uses of `a` become `copy - lower`, so that subscripts keep their
 * meaning. */
#include "lowering/directives/privatize.h"

#include "lowering/directives/constructs.h"
#include "lowering/rewrite.h"

bool section_of_item(struct plan *plan, const struct clause_item *item, struct section *section)
{
    struct arena *arena = plan->arena;
    *section = (struct section){.base = clone_expr(arena, item->base)};
    if (item->ranges.count) {
        section->lower = clone_expr(arena, item->ranges.items[0].lower);
        section->length = clone_expr(arena, item->ranges.items[0].length);
    }
    const struct type *type = section->base->type;
    for (size_t i = 1; i < item->ranges.count; i++) {
        type = type->target;
        if (type->kind == TYPE_POINTER) {
            diagnose_error(plan->diagnostics, item->offset,
                           "'%s' has separately allocated rows, so it cannot be private or reduced; use one "
                           "contiguous array",
                           item->text);
            return false;
        }
    }
    return true;
}

/* Whether a bound can stay in its clause and be evaluated again for each copy. The bound of a compute construct's
 * clause must also have the same value on the device as on the host, at any time. */
static bool is_plain_bound(const struct plan *plan, const struct directive *directive, const struct effects *code,
                           const struct expr *bound)
{
    struct effects effects = effects_of_expr(plan->arena, bound);
    if (directive->kind == DIRECTIVE_LOOP)
        return effects_are_pure(&effects) && !variables_meet(effects.used, code->written);
    FOR_EACH (variable, effects.used)
        if (!type_is_arithmetic(variable->type) || LIST_HAS(code->written, variable) ||
            variable_may_be_present(plan, variable))
            return false;
    return effects_are_pure(&effects) && !effects.reads_memory && !effects.called.count;
}

static void name_bound(struct arena *arena, const struct clause_item *item, struct expr **bound,
                       stmt_list *declarations)
{
    const char *name = arena_format(arena, "bound_%zu_%zu", item->offset, declarations->count);
    struct variable *value = build_temporary(arena, name, &type_long);
    LIST_PUSH(arena, *declarations, build_declare(arena, value, *bound));
    *bound = build_variable(arena, value);
}

stmt_list fix_section_bounds(struct plan *plan, const struct directive *directive, const struct stmt *code)
{
    struct effects effects = effects_of_stmt(plan->arena, code);
    stmt_list declarations = {0};
    FOR_EACH (clause, directive->clauses) {
        if (clause->kind != CLAUSE_PRIVATE && clause->kind != CLAUSE_FIRSTPRIVATE && clause->kind != CLAUSE_REDUCTION)
            continue;
        FOR_EACH (item, clause->items) {
            for (size_t i = 0; i < 2 * item->ranges.count; i++) {
                struct range *range = &item->ranges.items[i / 2];
                struct expr **bound = i % 2 ? &range->length : &range->lower;
                if (!is_plain_bound(plan, directive, &effects, *bound))
                    name_bound(plan->arena, item, bound, &declarations);
            }
        }
    }
    return declarations;
}

static const struct type *section_type(struct arena *arena, const struct section *section, stmt_list *declarations)
{
    const struct type *element = type_writable(arena, section->base->type->target);
    int64_t length = 0;
    if (expr_constant(section->length, &length) && !type_is_variable_array(element))
        return type_array_of(arena, element, length > 0 ? length : 1);
    bool is_fixed = section->length->kind == EXPR_VARIABLE && section->length->variable->is_generated;
    struct variable *extent = is_fixed ? section->length->variable : build_temporary(arena, "length", &type_long);
    if (!is_fixed)
        LIST_PUSH(arena, *declarations, build_declare(arena, extent, clone_expr(arena, section->length)));
    return ARENA_NEW(arena, struct type, .kind = TYPE_ARRAY, .alignment = element->alignment, .target = element,
                     .length = -1, .extent = build_variable(arena, extent));
}

static struct variable *name_copy(struct arena *arena, const struct expr *base, const struct type *type)
{
    const struct variable *root = lvalue_root(base);
    struct variable *copy = root ? variable_like(arena, root, type) : build_temporary(arena, "copy", type);
    if (base->kind == EXPR_MEMBER && base->member->name)
        copy->name = base->member->name;
    return copy;
}

struct private_copy privatize(struct arena *arena, struct stmt *code, const struct section *section)
{
    struct private_copy copy = {0};
    struct expr *base = clone_expr(arena, section->base);
    if (!section->length) {
        copy.storage = name_copy(arena, base, base->type);
        copy.original = base;
        LIST_PUSH(arena, copy.declarations, build_declare(arena, copy.storage, NULL));
        replace_object(arena, code, base, build_variable(arena, copy.storage));
        copy.storage->is_address_taken = lvalue_root(base) && lvalue_root(base)->is_address_taken;
        return copy;
    }
    const struct type *type = section_type(arena, section, &copy.declarations);
    struct expr *lower = clone_expr(arena, section->lower);
    struct expr *first = build_binary(arena, OPERATOR_ADD, build_decay(arena, clone_expr(arena, base)), lower);
    copy.original = object_at(arena, first, type);
    copy.storage = name_copy(arena, base, type);
    LIST_PUSH(arena, copy.declarations, build_declare(arena, copy.storage, NULL));

    struct effects effects = effects_of_stmt(arena, code), bound = effects_of_expr(arena, lower);
    if (bound.reads_memory || variables_meet(bound.used, effects.written)) {
        struct variable *fixed = build_temporary(arena, "lower", &type_long);
        LIST_PUSH(arena, copy.declarations,
                  build_declare(arena, fixed, build_convert(arena, &type_long, clone_expr(arena, lower))));
        lower = build_variable(arena, fixed);
    }
    struct expr *start = build_binary(arena, OPERATOR_SUBTRACT, build_decay(arena, build_variable(arena, copy.storage)),
                                      clone_expr(arena, lower));
    if (base->type->kind == TYPE_POINTER && base->kind == EXPR_VARIABLE && LIST_HAS(effects.written, base->variable)) {
        struct variable *pointer = name_copy(arena, base, base->type);
        LIST_PUSH(arena, copy.declarations, build_declare(arena, pointer, start));
        start = build_variable(arena, pointer);
    }
    replace_object(arena, code, base, base->type->kind == TYPE_ARRAY ? object_at(arena, start, base->type) : start);
    return copy;
}

void declare_copy_in(struct arena *arena, struct stmt *code, const struct private_copy *copy)
{
    for (size_t i = copy->declarations.count; i-- > 0;)
        stmt_prepend(arena, code, copy->declarations.items[i]);
}

stmt_list privatize_variables(struct arena *arena, struct stmt *code, variable_list variables)
{
    struct private_copy all = {0};
    struct map *values = NULL;
    for (size_t i = variables.count; i-- > 0;) {
        struct variable *variable = variables.items[i], *copy = variable_like(arena, variable, variable->type);
        copy->is_address_taken = variable->is_address_taken;
        map_put_at(arena, &values, variable, build_variable(arena, copy));
        LIST_PUSH(arena, all.declarations, build_declare(arena, copy, NULL));
    }
    replace_variables(arena, code, values);
    declare_copy_in(arena, code, &all);
    return all.declarations;
}

void privatize_index(struct arena *arena, struct stmt *loop)
{
    struct loop_form form = form_of(arena, loop);
    if (form.declares_index)
        return;
    struct variable *index = variable_like(arena, form.index, form.index->type);
    struct stmt *declaration = build_declare(arena, index, form.first);
    loop->children.count = 0;
    replace_variable(arena, loop, form.index, index);
    LIST_PUSH(arena, loop->children, declaration);
}
