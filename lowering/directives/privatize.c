/* A private object becomes a new variable of the same name. A private section becomes an array of its length, and a
 * pointer set back by its lower bound so that subscripts keep their meaning. */
#include "lowering/directives/privatize.h"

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

/* What a member or an element is part of; else null. */
static const struct expr *whole_of(const struct expr *part)
{
    bool is_step = part->kind == EXPR_MEMBER || part->kind == EXPR_INDEX || part->kind == EXPR_DEREFERENCE ||
                   part->kind == EXPR_DECAY;
    return is_step ? part->operands.items[0] : NULL;
}

static bool are_different_parts(const struct expr *a, const struct expr *b)
{
    int64_t first = 0, second = 0;
    if (a->kind != b->kind || !whole_of(a) || !expr_same(whole_of(a), whole_of(b)))
        return false;
    if (a->kind == EXPR_MEMBER)
        return a->member != b->member && !whole_of(a)->type->record->is_union;
    return a->kind == EXPR_INDEX && expr_constant(a->operands.items[1], &first) &&
           expr_constant(b->operands.items[1], &second) && first != second;
}

struct name_search {
    const struct expr *part, *found;
};

static bool find_other_name(struct expr *expr, void *context)
{
    struct name_search *search = context;
    for (const struct expr *step = search->part; step; step = whole_of(step)) {
        if (are_different_parts(expr, step))
            return false;
        if (expr->kind == EXPR_VARIABLE && expr_same(expr, step))
            search->found = expr;
    }
    return !search->found;
}

void warn_of_other_names(struct plan *plan, struct stmt *code, const struct clause_item *item)
{
    struct name_search search = {item->base, NULL};
    if (item->base->kind != EXPR_VARIABLE)
        walk_stmt(code, &(struct visitor){.expr = find_other_name, .context = &search});
    if (search.found)
        diagnose_warning(plan->diagnostics, search.found->span.begin,
                         "this use of '%s' does not see the private '%s'; spell it as the clause does, or make all of "
                         "'%s' private",
                         item->variable->name, item->text, item->variable->name);
}

void declare_copy_in(struct arena *arena, struct stmt *code, const struct private_copy *copy)
{
    for (size_t i = copy->declarations.count; i-- > 0;)
        stmt_prepend(arena, code, copy->declarations.items[i]);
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
