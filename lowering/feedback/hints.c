/* The hints of -Minfo, on three common causes of slowness: data that is copied in every iteration of a host loop, a
 * construct with no parallel loop, and an array layout that keeps lanes far apart in memory. A wrong hint costs the
 * user more than a missing one, so a hint is given only if nothing in the visible code speaks against it. */
#include "accc_abi.h"
#include "lowering/directives/constructs.h"
#include "lowering/feedback/messages.h"
#include "lowering/groups.h"
#include "lowering/oracle/strides.h"
#include "lowering/print/printer.h"
#include "lowering/regions/parallelism.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"
#include "support/text.h"

/* ---- Data that moves in every iteration of a host loop ---- */

/* Whether something else keeps the variable on the device: an enclosing construct, or an `enter data` anywhere in the
 * file. An `update` counts too, since it shows that the data is already mapped. */
static bool is_mapped_elsewhere(const struct plan *plan, const struct construct *construct,
                                const struct variable *variable)
{
    FOR_EACH (other, plan->constructs)
        if (other->directive->kind == DIRECTIVE_ENTER_DATA || other->directive->kind == DIRECTIVE_UPDATE)
            FOR_EACH (mapping, other->mappings)
                if (mapping->item->variable == variable)
                    return true;
    return construct->outer && visible_mapping(construct->outer, variable);
}

/* Whether the loop only copies pointer variables into this pointer, and into those pointers in turn. That is what
 * happens when it swaps two buffers. */
static bool is_only_swapped(struct arena *arena, const struct stmt *loop, struct variable *pointer)
{
    variable_list pointers = {0};
    LIST_ADD(arena, pointers, pointer);
    for (size_t i = 0; i < pointers.count; i++) {
        expr_list values = {0};
        for (enum expr_kind kind = EXPR_ASSIGN; kind <= EXPR_INCREMENT; kind++)
            FOR_EACH_OF (change, find_expressions(arena, loop, kind))
                if (change->operands.items[0]->kind == EXPR_VARIABLE &&
                    change->operands.items[0]->variable == pointers.items[i])
                    LIST_PUSH(arena, values, change->op == OPERATOR_NONE ? change->operands.items[1] : change);
        FOR_EACH_OF (declaration, find_statements(arena, loop, STMT_DECLARE))
            if (declaration->variable == pointers.items[i] && declaration->value)
                LIST_PUSH(arena, values, declaration->value);
        FOR_EACH (value, values) {
            if (expr_unconverted(value)->kind != EXPR_VARIABLE)
                return false;
            LIST_ADD(arena, pointers, expr_unconverted(value)->variable);
        }
    }
    return true;
}

/* Whether a directive before the loop could name the same section. */
static bool is_same_throughout(struct arena *arena, const struct mapping *mapping, const struct effects *loop)
{
    struct stmt *bounds = build_evaluate(arena, build_address(arena, mapping->item->base));
    FOR_EACH (range, mapping->item->ranges) {
        stmt_append(arena, bounds, build_evaluate(arena, range.lower));
        stmt_append(arena, bounds, build_evaluate(arena, range.length));
    }
    if (mapping->inferred && !mapping_is_of_object(mapping)) {
        stmt_append(arena, bounds, build_evaluate(arena, mapping->inferred->lower));
        stmt_append(arena, bounds, build_evaluate(arena, mapping->inferred->length));
    }
    FOR_EACH_OF (variable, effects_of_stmt(arena, bounds).used)
        if (LIST_HAS(loop->declared, variable) ||
            (type_is_integer(variable->type) && LIST_HAS(loop->written, variable)) ||
            (variable->type->kind == TYPE_POINTER && LIST_HAS(loop->written, variable) &&
             !is_only_swapped(arena, mapping->construct->host_loop, variable)))
            return false;
    return true;
}

struct host_use {
    const struct expr *array;
    bool is_found;
};

static bool is_host_code(struct stmt *stmt, void *context)
{
    (void)context;
    return stmt->kind != STMT_DIRECTIVE || !directive_is_compute(stmt->directive);
}

static bool find_element(struct expr *expr, void *context)
{
    struct host_use *use = context;
    if (expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE) {
        const struct expr *base = expr->operands.items[0];
        use->is_found |= expr_same(base->kind == EXPR_DECAY ? base->operands.items[0] : base, use->array);
    }
    return !use->is_found;
}

/* Whether the host loop itself accesses the array's elements. A `data` directive around the loop would then leave the
 * host or the device with stale values. */
static bool is_used_by_host(const struct mapping *mapping)
{
    struct host_use use = {mapping->item->base};
    walk_stmt((struct stmt *)mapping->construct->host_loop, &(struct visitor){is_host_code, find_element, &use});
    return use.is_found;
}

/* Whether the loop may run more than once, unlike the `do { } while (0)` of a macro. */
static bool may_repeat(const struct stmt *loop)
{
    int64_t condition;
    return loop && !(loop->value && expr_constant(loop->value, &condition) && !condition);
}

void hint_at_repeats(struct messages *messages, const struct construct *construct)
{
    struct plan *plan = messages->plan;
    struct text clauses = {.arena = plan->arena};
    if (!may_repeat(construct->host_loop) || (!construct->region && construct->directive->kind != DIRECTIVE_DATA))
        return;
    if (messages->host_loop != construct->host_loop)
        messages->host_loop_effects = effects_of_stmt(plan->arena, construct->host_loop);
    messages->host_loop = construct->host_loop;
    const struct effects *loop = &messages->host_loop_effects;
    FOR_EACH (mapping, construct->mappings) {
        const struct clause_item *item = mapping->item;
        if (!(mapping->flags & (ACCC_MAP_IN | ACCC_MAP_OUT)) || mapping->clause == CLAUSE_PRESENT ||
            (type_is_scalar(item->variable->type) && mapping_is_of_object(mapping)) ||
            !is_same_throughout(plan->arena, mapping, loop) || is_mapped_elsewhere(plan, construct, item->variable) ||
            is_used_by_host(mapping))
            continue;
        bool may_change = mapping->flags & ACCC_MAP_OUT || LIST_HAS(loop->written, item->variable) ||
                          LIST_HAS(loop->written_through, item->variable);
        text_format(&clauses, " %s(%s)", may_change ? "copy" : "copyin", item->text);
    }
    if (clauses.length)
        messages_add(messages, MESSAGE_HINT, construct->directive->span.begin,
                     "Hint: this data may move in every iteration of the loop at line %d; if the host does not use it "
                     "there, put '#pragma acc data%s' before that loop",
                     plan_line(plan, construct->host_loop->span.begin), clauses.data);
}

/* ---- A construct that runs on one thread ---- */

/* The CPU runs a worker or vector routine on one thread, but a GPU would not, so `serial` would be bad advice. */
static bool calls_parallel_routine(const struct region *region)
{
    FOR_EACH (callee, region->effects.called)
        if (directive_clause(callee->routine, CLAUSE_GANG) || directive_clause(callee->routine, CLAUSE_WORKER) ||
            directive_clause(callee->routine, CLAUSE_VECTOR))
            return true;
    return false;
}

void hint_at_one_thread(struct messages *messages, const struct region *region)
{
    struct plan *plan = messages->plan;
    if (region_is(region, DIRECTIVE_SERIAL) || calls_parallel_routine(region))
        return;
    FOR_EACH (kernel, region->kernels)
        if (kernel_is_parallel(plan, kernel) || find_outer_loops(plan->arena, kernel->body, loop_is_parallel).count)
            return;
    messages_add(messages, MESSAGE_HINT, region->construct->directive->span.begin,
                 "Hint: this construct has no parallel loop, so it runs on one thread; if that is meant, write "
                 "'serial'");
}

/* ---- Lanes that are far apart in memory ---- */

/* Loops shorter than FEWEST_TRIPS get no hint: a loop over a few components, such as a lattice's directions, is no
 * reason to transpose an array. Nor do strides below LEAST_STRIDE_BYTES, since neighbouring lanes then use the same few
 * cache lines. */
enum { FEWEST_TRIPS = 64, LEAST_STRIDE_BYTES = 256 };

/* Compares source offsets, because a kernel's copy of a variable keeps the original's offset. */
static bool is_same_array(const struct expr *a, const struct expr *b)
{
    const struct variable *first = lvalue_root(a), *second = lvalue_root(b);
    return first && second && first->offset == second->offset;
}

static bool has_array_of(expr_list accesses, const struct expr *wanted)
{
    FOR_EACH (access, accesses)
        if (is_same_array(access, wanted))
            return true;
    return false;
}

/* The accesses in this function's constructs that already step through consecutive elements in some long parallel loop.
 * Their arrays get no hint, since transposing them would only move the problem to that loop. */
static expr_list contiguous_accesses(struct messages *messages)
{
    struct arena *arena = messages->plan->arena;
    if (messages->surveyed == messages->function)
        return messages->contiguous;
    messages->surveyed = messages->function;
    messages->contiguous = (expr_list){0};
    FOR_EACH (region, messages->plan->regions)
        FOR_EACH (kernel, region->kernels)
            if (region->construct->function == messages->function && !kernel->is_fallback)
                FOR_EACH_OF (loop, find_statements(arena, kernel->body, STMT_FOR))
                    if (loop->loop->is_parallel && !loop_is_shorter_than(arena, loop, FEWEST_TRIPS))
                        LIST_PUSH_ALL(arena, messages->contiguous,
                                      cost_layout_fit(arena, loop, LEAST_STRIDE_BYTES).contiguous);
    return messages->contiguous;
}

/* As in `particles[i].mass`. */
static bool is_member_of_element(const struct expr *access)
{
    return access->kind == EXPR_MEMBER &&
           (access->operands.items[0]->kind == EXPR_INDEX || is_member_of_element(access->operands.items[0]));
}

const char *hint_at_layout(struct messages *messages, const struct stmt *loop)
{
    struct plan *plan = messages->plan;
    if (loop->loop->transformation || loop_is_shorter_than(plan->arena, loop, FEWEST_TRIPS))
        return NULL;
    FOR_EACH_OF (access, cost_layout_fit(plan->arena, loop, LEAST_STRIDE_BYTES).distant) {
        const struct variable *root = lvalue_root(access);
        if (!access->span.end || !root || root->is_generated || has_array_of(contiguous_accesses(messages), access))
            continue;
        return arena_format(
            plan->arena, "Hint: neighbouring lanes are far apart in '%s'; if you can, %s", describe_expr(plan, access),
            is_member_of_element(access) ? "keep that member in an array of its own"
                                         : "lay the array out so that this loop steps through neighbouring elements");
    }
    return NULL;
}
