/* Builds a guard that calls accc_sections_are_apart for each pair of pointers. The guard compares the maps that the
 * host filled in on entry to the construct, so it does not matter if a variable in a bound changes later. */
#include "lowering/regions/memory/sections.h"

#include "lowering/directives/constructs.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

static bool is_whole_section(struct plan *plan, const struct mapping *mapping)
{
    if (!mapping || mapping->is_implicit || mapping->item->base->kind != EXPR_VARIABLE ||
        mapping->item->ranges.count != 1)
        return false;
    const struct construct *construct = mapping->construct;
    return construct->stmt && construct->stmt->body && !directive_clause(construct->directive, CLAUSE_IF) &&
           !directive_clause(construct->directive, CLAUSE_SELF) && mapping_is_current(plan, mapping);
}

variable_list sections_of_loop(struct plan *plan, const struct region *region, const struct stmt *loop)
{
    variable_list pointers = {0};
    FOR_EACH_OF (pointer, effects_of_stmt(plan->arena, loop).followed)
        if (pointer->type->kind == TYPE_POINTER && !pointer_lives_on_device(region, pointer) &&
            is_whole_section(plan, visible_mapping(region->construct, pointer)))
            LIST_PUSH(plan->arena, pointers, pointer);
    return pointers;
}

static struct expr *host_map(struct arena *arena, const struct region *region, const struct variable *pointer)
{
    static const struct type type = {.kind = TYPE_OPAQUE, .spelling = "struct accc_map"};
    const struct mapping *mapping = visible_mapping(region->construct, pointer);
    const char *name = arena_format(arena, "maps_%d[%d]", mapping->construct->number, mapping->number);
    return build_address(arena, build_variable(arena, build_temporary(arena, name, &type)));
}

static struct expr *are_apart(struct arena *arena, const struct region *region, struct variable *a, struct variable *b)
{
    static const struct type type = {.kind = TYPE_FUNCTION, .target = &type_int};
    static struct function function = {.name = "accc_sections_are_apart", .type = &type, .is_file_scope = true};
    const struct type *address = type_pointer_to(arena, &type_void);
    struct expr *arguments[] = {host_map(arena, region, a), build_cast(arena, address, build_variable(arena, a)),
                                host_map(arena, region, b), build_cast(arena, address, build_variable(arena, b))};
    return build_call(arena, &function, (expr_list){arguments, COUNT_OF(arguments)});
}

struct expr *sections_guard(struct arena *arena, const struct region *region, variable_list pointers)
{
    struct expr *guard = NULL;
    FOR_EACH (first, pointers) {
        for (size_t i = first_at + 1; i < pointers.count; i++) {
            struct expr *test = are_apart(arena, region, first, pointers.items[i]);
            guard = guard ? build_binary(arena, OPERATOR_AND, guard, test) : test;
        }
    }
    return guard;
}
