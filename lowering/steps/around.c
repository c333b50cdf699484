/* Implements around.h. Each gang or lane that takes a part of the inner loop repeats the code before the loop, so that
 * code may compute values but have no other effect. */
#include "lowering/steps/around.h"

bool find_layout(struct arena *arena, struct stmt *stmt, struct layout_of_body *layout)
{
    if (stmt == layout->loop) {
        struct loop_form form = form_of(arena, stmt);
        stmt_append(arena, layout->before, build_evaluate(arena, form.first));
        stmt_append(arena, layout->before, build_evaluate(arena, form.limit));
        return true;
    }
    if (stmt->kind == STMT_IF) {
        bool is_in_body = stmt_contains(stmt->body, layout->loop);
        stmt_append(arena, layout->before, build_evaluate(arena, stmt->value));
        if (stmt->otherwise)
            LIST_PUSH(arena, layout->after, is_in_body ? stmt->otherwise : stmt->body);
        return (is_in_body || stmt->otherwise) && find_layout(arena, is_in_body ? stmt->body : stmt->otherwise, layout);
    }
    for (size_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->children.count; i++) {
        struct stmt *child = stmt->children.items[i];
        if (stmt_contains(child, layout->loop)) {
            for (size_t later = i + 1; later < stmt->children.count; later++)
                LIST_PUSH(arena, layout->after, stmt->children.items[later]);
            return find_layout(arena, child, layout);
        }
        stmt_append(arena, layout->before, child);
    }
    return false;
}

bool gangs_reduce(const struct nest *nest, const struct variable *variable)
{
    FOR_EACH_OF (object, nest_request(nest, false).reduced)
        if (object->kind == EXPR_VARIABLE && object->variable == variable)
            return true;
    return false;
}

bool can_be_repeated(struct nest *nest, const struct layout_of_body *layout)
{
    struct effects effects = effects_of_stmt(nest->plan->arena, layout->before);
    if (effects.writes_memory || effects.has_side_effects)
        return false;
    FOR_EACH (variable, effects.used)
        if (gangs_reduce(nest, variable) ||
            (LIST_HAS(effects.written, variable) && !LIST_HAS(effects.declared, variable)))
            return false;
    struct iteration *oracle = nest_oracle(nest, false);
    access_list all = oracle_accesses_in(oracle, nest->body);
    size_t count = oracle_visit(oracle, layout->loop->body)->first - oracle_visit(oracle, nest->body)->first;
    FOR_EACH_OF (store, oracle_accesses_in(oracle, layout->loop->body))
        for (size_t i = 0; i < count && store->is_write; i++)
            if (oracle_may_meet(oracle, store, all.items[i], NULL))
                return false;
    return true;
}
