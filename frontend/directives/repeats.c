/* Merges the items that one directive names twice. For example, `copyin(a) copyout(a)` becomes `copy(a)`. The result
 * then does not depend on the order of the clauses, and later passes see each item once. */
#include "frontend/directives/written.h"
#include "support/map.h"

enum action { MOVES_IN = 1, MOVES_OUT = 2, ALLOCATES = 4 };

/* Two items are merged only if their clauses are of the same family. */
enum family { FAMILY_NONE, FAMILY_DATA, FAMILY_PRIVATE };

struct use {
    struct clause_item *item;
    const struct clause *home;
    enum clause_kind kind;
    enum operator_kind op;
    unsigned modifiers;
};

static enum family family_of(enum clause_kind kind)
{
    switch (kind) {
    case CLAUSE_COPY:
    case CLAUSE_COPYIN:
    case CLAUSE_COPYOUT:
    case CLAUSE_CREATE:
    case CLAUSE_NO_CREATE:
    case CLAUSE_PRESENT:
        return FAMILY_DATA;
    case CLAUSE_PRIVATE:
    case CLAUSE_FIRSTPRIVATE:
    case CLAUSE_REDUCTION:
        return FAMILY_PRIVATE;
    default:
        return FAMILY_NONE;
    }
}

static unsigned actions_of(enum clause_kind kind)
{
    return (kind == CLAUSE_COPY || kind == CLAUSE_COPYIN ? MOVES_IN : 0) |
           (kind == CLAUSE_COPY || kind == CLAUSE_COPYOUT ? MOVES_OUT : 0) |
           (kind != CLAUSE_PRESENT && kind != CLAUSE_NO_CREATE ? ALLOCATES : 0);
}

static void merge_data(struct use *use, const struct clause *clause)
{
    static const enum clause_kind by_movement[] = {CLAUSE_CREATE, CLAUSE_COPYIN, CLAUSE_COPYOUT, CLAUSE_COPY};
    unsigned actions = actions_of(use->kind) | actions_of(clause->kind);
    if (actions & ALLOCATES)
        use->kind = by_movement[actions & (MOVES_IN | MOVES_OUT)];
    else if (clause->kind == CLAUSE_PRESENT)
        use->kind = CLAUSE_PRESENT;
    use->modifiers |= clause->modifiers;
    use->modifiers &=
        ~(unsigned)((actions & MOVES_IN ? MODIFIER_ZERO : 0) | (actions & MOVES_OUT ? MODIFIER_READONLY : 0));
}

/* The stronger clause wins: `reduction` over `firstprivate`, and `firstprivate` over `private`. */
static void merge_private(struct directive_reader *reader, struct written_directive *written, struct use *use,
                          const struct written_clause *clause)
{
    enum clause_kind kind = clause->clause->kind;
    if (use->kind == CLAUSE_REDUCTION && kind == CLAUSE_REDUCTION && use->op != clause->clause->op) {
        reject(reader, written, clause->token, "'%s' is reduced with both '%s' and '%s'; use two variables",
               use->item->text, operator_spelling(use->op), operator_spelling(clause->clause->op));
        return;
    }
    const char *what = use->kind == kind
                           ? arena_format(reader->arena, "'%s' twice in '%s'", use->item->text, clause_name(kind))
                           : arena_format(reader->arena, "'%s' in both '%s' and '%s'", use->item->text,
                                          clause_name(use->kind), clause_name(kind));
    bool differs = use->kind != kind;
    if (kind == CLAUSE_REDUCTION || use->kind == CLAUSE_PRIVATE) {
        use->kind = kind;
        use->op = clause->clause->op;
    }
    note_dialect(reader, written, clause->token, what,
                 differs ? arena_format(reader->arena, "is taken as '%s'", clause_name(use->kind)) : NULL,
                 "keep one of them");
}

typedef LIST(struct use *) use_list;

/* Returns whether any item was named twice. */
static bool collect_uses(struct directive_reader *reader, struct written_directive *written, use_list *uses)
{
    struct map *seen[FAMILY_PRIVATE + 1] = {0};
    bool has_repeats = false;
    FOR_EACH (source, written->clauses) {
        const struct clause *clause = source->clause;
        enum family family = family_of(clause->kind);
        for (size_t i = 0; family && i < clause->items.count; i++) {
            struct clause_item *item = clause->items.items[i];
            struct use *use = map_find(seen[family], item->text, strlen(item->text));
            has_repeats |= use != NULL;
            if (!use) {
                use = ARENA_NEW(reader->arena, struct use, item, clause, clause->kind, clause->op, clause->modifiers);
                map_put(reader->arena, &seen[family], item->text, strlen(item->text), use);
                LIST_PUSH(reader->arena, *uses, use);
            } else if (family == FAMILY_DATA) {
                merge_data(use, clause);
            } else {
                merge_private(reader, written, use, source);
            }
        }
    }
    return has_repeats;
}

void merge_repeated_items(struct directive_reader *reader, struct written_directive *written)
{
    use_list uses = {0};
    if (!collect_uses(reader, written, &uses))
        return;
    struct directive *directive = written->directive;
    struct directive before = *directive;
    directive->clauses.count = 0;
    directive->clauses.items = NULL;
    FOR_EACH (use, uses) {
        struct clause *clause = ARENA_NEW(reader->arena, struct clause, .kind = use->kind, .offset = use->home->offset,
                                          .modifiers = use->modifiers, .devices = ALL_DEVICES, .op = use->op);
        LIST_PUSH(reader->arena, clause->items, use->item);
        LIST_PUSH(reader->arena, directive->clauses, clause);
    }
    FOR_EACH (clause, before.clauses)
        if (!family_of(clause->kind))
            LIST_PUSH(reader->arena, directive->clauses, clause);
}
