/* The -Minfo messages about data: what a construct maps and copies, by its explicit clauses and by implicit ones. */
#include "accc_abi.h"
#include "lowering/directives/constructs.h"
#include "lowering/feedback/messages.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"
#include "support/text.h"

static const char *word_for(const struct mapping *mapping)
{
    return mapping->clause == CLAUSE_UPDATE_SELF ? "self" : clause_name(mapping->clause);
}

/* Whether the mapping is left out of the report. Such a mapping only helps libacc to find or check data that is in a
 * `present` clause or has no bounds. */
static bool is_unreported(const struct mapping *mapping)
{
    return (mapping->flags & ACCC_MAP_UNBOUNDED) ||
           (mapping->clause == CLAUSE_PRESENT && mapping->inferred && !mapping_is_of_object(mapping));
}

static bool is_alike(const struct mapping *a, const struct mapping *b)
{
    return !is_unreported(a) && a->clause == b->clause && a->is_implicit == b->is_implicit;
}

static const char *item_text(struct arena *arena, const struct mapping *mapping)
{
    const struct clause_item *item = mapping->item;
    bool is_whole_array = item->base->type->kind == TYPE_ARRAY && mapping_is_of_object(mapping);
    struct text text = {.arena = arena};
    text_add(&text, item->text);
    for (const struct type *type = item->base->type; is_whole_array && type->kind == TYPE_ARRAY; type = type->target)
        text_add(&text, "[:]");
    text_add(&text, mapping->deep ? " (deep copy)" : "");
    return text.data;
}

/* Prints one message for all the mappings with the same clause as the one at index `first`. It does nothing if an
 * earlier mapping has that clause, since the message has then been printed. */
static void describe_clause(struct messages *messages, const struct construct *construct, size_t first)
{
    const struct mapping *leader = construct->mappings.items[first];
    struct text items = {.arena = messages->plan->arena};
    if (is_unreported(leader))
        return;
    FOR_EACH (mapping, construct->mappings) {
        if (!is_alike(mapping, leader))
            continue;
        if (mapping_at < first)
            return;
        text_format(&items, "%s%s", items.length ? "," : "", item_text(items.arena, mapping));
    }
    enum directive_kind kind = construct->directive->kind;
    bool is_executable = kind == DIRECTIVE_ENTER_DATA || kind == DIRECTIVE_EXIT_DATA || kind == DIRECTIVE_UPDATE;
    bool may_allocate = !is_executable && leader->clause <= CLAUSE_CREATE;
    const char *lead = is_executable ? directive_name(construct->directive) : leader->is_implicit ? "implicit" : "";
    messages_add(messages, MESSAGE_DATA, construct->directive->span.begin, "Generating %s%s%s(%s)%s", lead,
                 *lead ? " " : "", word_for(leader), items.data, may_allocate ? " [if not already present]" : "");
}

static bool has_managed_heap(const struct plan *plan)
{
    return plan->options->targets & (ACCC_TARGET_MANAGED | ACCC_TARGET_SHARES_HEAP);
}

/* The clause to suggest for a pointer. For an array of pointers, it includes the rows. */
static const char *clause_to_add(struct arena *arena, const struct variable *pointer)
{
    const struct type *target = pointer->type->target;
    bool has_rows = target->kind == TYPE_POINTER;
    bool is_read_only = type_innermost(has_rows ? target->target : target)->is_const;
    return arena_format(arena, "%s(%s%s)", is_read_only ? "copyin" : "copy", pointer->name,
                        has_rows ? "[0:rows][0:columns]" : "[0:length]");
}

static void describe_lookups(struct messages *messages, const struct region *region)
{
    struct arena *arena = messages->plan->arena;
    variable_list described = {0};
    FOR_EACH (kernel, region->kernels) {
        FOR_EACH (parameter, kernel->parameters) {
            struct variable *pointer = parameter->variable;
            const struct mapping *mapping = visible_mapping(region->construct, pointer);
            if (parameter->kind != ACCC_PARAMETER_MAPPED || !LIST_HAS(region->outer, pointer) ||
                LIST_HAS(described, pointer) || (mapping && !is_unreported(mapping)))
                continue;
            LIST_PUSH(arena, described, pointer);
            bool is_declared = directive_item(region->construct->directive, CLAUSE_PRESENT, pointer);
            bool needs_hint = !is_declared && (!mapping || (mapping->flags & ACCC_MAP_REMAINDER)) &&
                              !has_managed_heap(messages->plan) && !region_has(region, CLAUSE_DEFAULT_PRESENT);
            messages_add(messages, MESSAGE_DATA, region->construct->directive->span.begin, "Generating %spresent(%s)%s",
                         is_declared ? "" : "implicit ", pointer->name,
                         needs_hint ? arena_format(arena, " [its bounds are unknown: unless it is present, add %s]",
                                                   clause_to_add(arena, pointer))
                                    : "");
        }
    }
}

static void describe_firstprivates(struct messages *messages, const struct region *region)
{
    struct text names = {.arena = messages->plan->arena};
    FOR_EACH (variable, region->outer)
        if (type_is_arithmetic(variable->type) && !variable->is_generated && !variable_is_shared(region, variable) &&
            !is_explicit_firstprivate(region, variable) && LIST_HAS(region->effects.read, variable) &&
            !LIST_HAS(region->effects.written, variable))
            text_format(&names, "%s%s", names.length ? "," : "", variable->name);
    if (names.length)
        messages_add(messages, MESSAGE_DATA, region->construct->directive->span.begin,
                     "Generating implicit firstprivate(%s)", names.data);
}

void describe_data(struct messages *messages, const struct construct *construct)
{
    if (plan_moves_data(messages->plan)) {
        for (size_t i = 0; i < construct->mappings.count; i++)
            describe_clause(messages, construct, i);
        if (construct->region)
            describe_lookups(messages, construct->region);
    }
    if (construct->region)
        describe_firstprivates(messages, construct->region);
    if (plan_moves_data(messages->plan) && !has_managed_heap(messages->plan))
        hint_at_repeats(messages, construct);
}
