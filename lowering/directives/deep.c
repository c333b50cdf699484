/* The `deep` pass. Each mapping that may copy or create structs with a `shape` gets a table of their members. A
 * struct's table is built once, and only when some mapping needs it, so an invalid shape on a struct that is never
 * copied is not an error. */
#include "lowering/directives/deep.h"

#include "accc_abi.h"
#include "lowering/directives/constructs.h"
#include "lowering/passes.h"
#include "support/map.h"

/* The data for which tables are being made. */
struct use {
    struct plan *plan;
    const char *name;
    size_t offset;
};

/* With managed memory the device follows the host's own pointers. */
static bool copies_deeply(const struct plan *plan)
{
    return plan->unit->shape_directives.count && plan_moves_data(plan) &&
           !(plan->options->targets & (ACCC_TARGET_MANAGED | ACCC_TARGET_SHARES_HEAP));
}

static bool has_shape(const struct type *type)
{
    type = type_innermost(type);
    if (type->kind != TYPE_RECORD)
        return false;
    const struct record_shape *shape = type->record->shape;
    if (shape && (shape->members.count || shape->problem))
        return true;
    FOR_EACH (member, type->record->members)
        if (has_shape(member->type))
            return true;
    return false;
}

static void refuse(const struct use *use, const struct type *type, const char *reason)
{
    const char *spelling = type->record->spelling;
    diagnose_error(use->plan->diagnostics, use->offset, "'%s' cannot be deep-copied, because of the shape of %s: %s",
                   use->name, spelling ? arena_format(use->plan->arena, "'%s'", spelling) : "an unnamed struct",
                   reason);
}

static const struct deep_type *table_of(const struct use *use, const struct type *type);

static const struct shaped_member *entry_of(const struct type *type, const struct member *member)
{
    for (size_t i = 0; type->record->shape && i < type->record->shape->members.count; i++)
        if (type->record->shape->members.items[i]->member == member)
            return type->record->shape->members.items[i];
    return NULL;
}

/* The chain of anonymous structs from a member out to the struct whose table is being built. The shape of any struct in
 * the chain may name the member. */
struct nesting {
    const struct type *type;
    uint64_t offset;
    const struct nesting *outer; /* if `type` is an anonymous member of another struct */
};

static struct deep_member describe_member(const struct use *use, const struct member *member,
                                          const struct nesting *nesting)
{
    uint64_t bits = member->is_bit_field ? member->bit_width : 8 * member->type->size;
    struct deep_member deep = {nesting->offset + member->bit_offset / 8, (member->bit_offset % 8 + bits + 7) / 8};
    for (; nesting; nesting = nesting->outer) {
        const struct shaped_member *entry = entry_of(nesting->type, member);
        if (!entry)
            continue;
        deep.flags |= (entry->is_needed ? ACCC_MEMBER_NEEDED : 0) | (entry->is_excluded ? ACCC_MEMBER_EXCLUDED : 0);
        deep.section = entry->text ? entry : deep.section;
        deep.owner = entry->text ? nesting->type : deep.owner;
        deep.owner_offset = entry->text ? nesting->offset : deep.owner_offset;
    }
    if (deep.flags & ACCC_MEMBER_EXCLUDED)
        return (struct deep_member){deep.offset, deep.bytes, ACCC_MEMBER_EXCLUDED};
    const struct type *element = member->type;
    for (size_t i = 0; deep.section && i < deep.section->ranges.count; i++)
        element = element->target;
    if (deep.section)
        deep.flags |= (member->type->kind == TYPE_POINTER ? ACCC_MEMBER_POINTER : 0) |
                      (type_innermost(element)->is_const ? ACCC_MEMBER_CONSTANT : 0);
    deep.inner = table_of(use, element);
    return deep;
}

static bool is_in_union(const struct nesting *nesting)
{
    return nesting && (nesting->type->record->is_union || is_in_union(nesting->outer));
}

static void add_members(const struct use *use, struct deep_type *table, const struct nesting *nesting)
{
    struct arena *arena = use->plan->arena;
    const struct record_shape *shape = nesting->type->record->shape;
    if (shape && shape->problem) {
        refuse(use, nesting->type, shape->problem);
        diagnose_note(use->plan->diagnostics, shape->problem_offset, "the shape is here");
        return;
    }
    FOR_EACH (member, nesting->type->record->members) {
        if (!member->name && member->type->kind == TYPE_RECORD)
            add_members(use, table, &(struct nesting){member->type, nesting->offset + member->bit_offset / 8, nesting});
        struct deep_member deep = member->name ? describe_member(use, member, nesting) : (struct deep_member){0};
        bool is_excluded = deep.flags & ACCC_MEMBER_EXCLUDED;
        if ((deep.section || deep.inner || is_excluded) && is_in_union(nesting))
            refuse(use, table->type,
                   arena_format(arena, "'%s' is in a union, where it may not be the member in use; move it out",
                                member->name));
        else if (is_excluded && member->is_bit_field)
            refuse(use, table->type,
                   arena_format(arena, "the bit-field '%s' cannot be left out of a copy; include it", member->name));
        else if (deep.flags || deep.section || deep.inner)
            LIST_PUSH(arena, table->members, deep);
    }
}

static const struct deep_type *table_of(const struct use *use, const struct type *type)
{
    struct plan *plan = use->plan;
    type = type_innermost(type);
    if (!has_shape(type))
        return NULL;
    FOR_EACH (known, plan->deep_types)
        if (known->type->record == type->record)
            return known;
    /* The table is listed before it is filled in, since a member may point to a struct of the same type. */
    struct deep_type *table = ARENA_NEW(plan->arena, struct deep_type, (int)plan->deep_types.count, type);
    LIST_PUSH(plan->arena, plan->deep_types, table);
    add_members(use, table, &(struct nesting){type});
    return table;
}

const struct deep_type *deep_type_for(struct plan *plan, const struct type *type, const char *name, size_t offset)
{
    return copies_deeply(plan) ? table_of(&(struct use){plan, name, offset}, type) : NULL;
}

/* ---- Clauses ---- */

static const struct type *element_of(const struct clause_item *item, size_t dimensions)
{
    const struct type *type = item->base->type;
    while (dimensions--)
        type = type->target;
    return type;
}

/* Whether the mapping must also copy the targets of the pointers in its data. An implicit clause must only if the
 * construct may follow one of those pointers. */
static bool needs_targets(const struct mapping *mapping)
{
    if (mapping->flags & (ACCC_MAP_PRESENT | ACCC_MAP_NO_CREATE | ACCC_MAP_ATTACH | ACCC_MAP_LINK | ACCC_MAP_DEVICEPTR |
                          ACCC_MAP_UNBOUNDED))
        return false;
    return !mapping->is_implicit || ((mapping->flags & ACCC_MAP_IN) && mapping->layout.runs.count);
}

static bool has_section(const struct deep_type *table)
{
    for (size_t i = 0; table && i < table->members.count; i++)
        if (table->members.items[i].section || has_section(table->members.items[i].inner))
            return true;
    return false;
}

/* A firstprivate struct with a shape is refused, since each gang would need its own copy of all that it points to. */
static void refuse_private_copies(struct plan *plan, const struct directive *directive)
{
    FOR_EACH (clause, directive->clauses)
        FOR_EACH (item, clause->items)
            if (clause->kind == CLAUSE_FIRSTPRIVATE &&
                has_section(deep_type_for(plan, element_of(item, item->ranges.count), item->text, item->offset)))
                diagnose_error(plan->diagnostics, item->offset,
                               "'%s' has a shape, but 'firstprivate' makes no deep copy; put it in a 'copyin' clause, "
                               "and copy it to a local variable inside the construct",
                               item->text);
}

void plan_deep_copies(struct plan *plan)
{
    FOR_EACH (construct, plan->constructs) {
        refuse_private_copies(plan, construct->directive);
        FOR_EACH (mapping, construct->mappings) {
            const struct clause_item *item = mapping->item;
            size_t dimensions = mapping->inferred && !mapping_is_of_object(mapping) ? 1 : item->ranges.count;
            if (needs_targets(mapping))
                mapping->deep = deep_type_for(plan, element_of(item, dimensions), item->text, item->offset);
        }
    }
}
