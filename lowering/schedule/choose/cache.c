/* Finds a kernel's cache hints, and reports what became of them. The directives have been removed from device code by
 * now, so they are taken from the region's list and matched to the kernel's loops by source position. */
#include "lowering/schedule/choose/cache.h"

#include "lowering/rewrite.h"

static bool holds_offset(stmt_list loops, size_t offset)
{
    FOR_EACH (loop, loops)
        if (loop->span.begin <= offset && offset < loop->span.end)
            return true;
    return false;
}

hint_list cache_hints_of(struct arena *arena, const struct kernel *kernel)
{
    stmt_list loops = {0};
    for (enum stmt_kind kind = STMT_FOR; kind <= STMT_DO; kind++)
        LIST_PUSH_ALL(arena, loops, find_statements(arena, kernel->body, kind));
    hint_list hints = {0};
    FOR_EACH (directive, kernel->region->caches)
        if (holds_offset(loops, directive->span.begin))
            FOR_EACH (item, directive_clause(directive, CLAUSE_CACHE)->items)
                LIST_PUSH(arena, hints, ARENA_NEW(arena, struct cache_hint, .item = item));
    return hints;
}

static bool has_member(const struct expr *lvalue, const struct member *member)
{
    return (lvalue->kind == EXPR_MEMBER && lvalue->member == member) ||
           (lvalue->operands.count && has_member(lvalue->operands.items[0], member));
}

/* Variables are compared by source offset, because a kernel's copy of a variable keeps the original's offset. */
bool cache_hint_names(const struct cache_hint *hint, const struct expr *access)
{
    const struct variable *root = lvalue_root(access);
    const struct expr *base = hint->item->base;
    while (base->kind != EXPR_MEMBER && base->operands.count)
        base = base->operands.items[0];
    return root && root->offset == hint->item->variable->offset &&
           (base->kind != EXPR_MEMBER || has_member(access, base->member));
}

void cache_hints_decline(hint_list hints, const char *reason)
{
    FOR_EACH (hint, hints)
        if (!hint->is_followed)
            hint->outcome = reason;
}

void cache_hints_report(struct arena *arena, struct region *region, hint_list hints, const struct hardware *hardware)
{
    static const char *const verbs[][2] = {{"not prefetched on the CPU:", "prefetched on the CPU"},
                                           {"not staged on OpenCL:", "staged on OpenCL"}};
    FOR_EACH (hint, hints)
        LIST_PUSH(arena, region->remarks,
                  (struct remark){hint->item->offset,
                                  arena_format(arena, "cache(%s) is %s %s", hint->item->text,
                                               verbs[hardware->local_bytes > 0][hint->is_followed], hint->outcome)});
}
