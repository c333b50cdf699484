/* Decides who runs the code around a region's parallel nests. The host runs the control flow that encloses the nests,
 * and code that touches only scalars. Each remaining sequence of statements becomes a kernel with one gang, so that no
 * array has to be copied to the host. */
#include "lowering/regions/divide.h"

#include "lowering/directives/constructs.h"
#include "lowering/regions/parallelism.h"
#include "lowering/regions/sharing.h"
#include "lowering/rewrite.h"

struct divider {
    struct plan *plan;
    struct region *region;
    piece_list *pieces;
    stmt_list nests; /* the statements of the initial pieces, which are the parallel nests */
    bool failed;
};

/* The host cannot declare a variable of an unnamed or function-local struct type, because that type has no name at the
 * place where the host runs the region's code. */
static bool involves_local_record(const struct type *type)
{
    for (; type; type = type->target)
        if (type->kind == TYPE_RECORD)
            return type->record->is_local || !type->record->spelling;
    return false;
}

static bool host_can_hold(struct plan *plan, const struct region *region, const struct variable *variable)
{
    return type_is_scalar(variable->type) && !variable->type->is_volatile && !plan_static(plan, variable) &&
           !LIST_HAS(region->effects.escaped, variable) && !LIST_HAS(region->in_memory, variable) &&
           !pointer_lives_on_device(region, variable) &&
           !(routines_may_use(region, variable) && variable_is_shared(region, variable) &&
             (LIST_HAS(region->effects.written, variable) || routines_may_write(plan, region, variable)));
}

/* Whether the variables include both a deviceptr and an ordinary pointer. On the host, one holds a device address and
 * the other a host address, so the host cannot compare them. */
static bool mixes_addresses(const struct region *region, variable_list variables)
{
    bool has_kind[2] = {false, false};
    FOR_EACH (variable, variables)
        if (variable->type->kind == TYPE_POINTER && LIST_HAS(region->outer, variable))
            has_kind[visible_deviceptr(region->construct, variable)] = true;
    return has_kind[0] && has_kind[1];
}

/* Whether the host can run the code on its own copies of the scalars. */
static bool host_can_run(struct plan *plan, const struct region *region, const struct stmt *stmt)
{
    struct arena *arena = plan->arena;
    struct effects effects = effects_of_stmt(arena, stmt);
    if (effects.reads_memory || effects.writes_memory || effects.has_side_effects || effects.has_labels ||
        !effects_call_only_pure(&effects) || find_expressions(arena, stmt, EXPR_DECAY).count ||
        find_expressions(arena, stmt, EXPR_ADDRESS).count || mixes_addresses(region, effects.used))
        return false;
    FOR_EACH (variable, effects.used)
        if (!host_can_hold(plan, region, variable))
            return false;
    /* The variables of an inlined callee could hide the host's variables of the same names. */
    FOR_EACH (variable, effects.declared)
        if (involves_local_record(variable->type) || variable->is_inlined)
            return false;
    FOR_EACH_OF (conversion, find_expressions(arena, stmt, EXPR_CONVERT))
        if (!conversion->is_implicit && involves_local_record(conversion->type))
            return false;
    return true;
}

struct piece_search {
    const struct divider *divider;
    bool found;
};

static bool find_piece(struct stmt *stmt, void *context)
{
    struct piece_search *search = context;
    search->found |= LIST_HAS(search->divider->nests, stmt);
    return !search->found;
}

/* Whether the statement contains a parallel nest, or a `break` or `continue` of a loop that the host runs. */
static bool needs_host_control(const struct divider *divider, const struct stmt *stmt)
{
    struct piece_search search = {divider};
    walk_stmt((struct stmt *)stmt, &(struct visitor){.stmt = find_piece, .context = &search});
    return search.found || find_jump_out(stmt, JUMP_BREAK | JUMP_CONTINUE);
}

static bool is_device_code(const struct divider *divider, const struct stmt *stmt)
{
    return stmt->kind != STMT_DECLARE && !needs_host_control(divider, stmt) &&
           !host_can_run(divider->plan, divider->region, stmt);
}

static void divide(struct divider *divider, struct stmt *stmt);

/* The host declares every variable that lies between the pieces. If the host cannot compute a variable's initial value,
 * the initialiser becomes a separate statement, which can run on the device. */
static stmt_list with_plain_declarations(struct divider *divider, stmt_list children)
{
    struct arena *arena = divider->plan->arena;
    stmt_list result = {0};
    FOR_EACH (child, children) {
        LIST_PUSH(arena, result, child);
        if (child->kind != STMT_DECLARE)
            continue;
        divider->failed |= involves_local_record(child->variable->type);
        if (!child->value || (type_is_scalar(child->variable->type) &&
                              host_can_run(divider->plan, divider->region, build_evaluate(arena, child->value))))
            continue;
        LIST_PUSH(arena, result, build_initialization(arena, build_variable(arena, child->variable), child->value));
        child->value = NULL;
    }
    return result;
}

static void divide_block(struct divider *divider, struct stmt *block)
{
    struct arena *arena = divider->plan->arena;
    stmt_list children = {0};
    struct stmt *run = NULL;
    FOR_EACH_OF (child, with_plain_declarations(divider, block->children)) {
        if (!is_device_code(divider, child)) {
            run = NULL;
            LIST_PUSH(arena, children, child);
            continue;
        }
        /* Gangs may share a routine's loops only if the call is a kernel of its own. */
        bool stands_alone = calls_gang_routine(arena, child);
        if (!run || stands_alone) {
            run = build_block(arena);
            run->span = child->span;
            LIST_PUSH(arena, children, run);
        }
        LIST_PUSH(arena, run->children, child);
        if (stands_alone)
            run = NULL;
    }
    block->children = children;
    FOR_EACH (child, children)
        if (child->kind != STMT_DECLARE)
            divide(divider, child);
}

static void divide_control(struct divider *divider, struct stmt *stmt)
{
    if (host_can_run(divider->plan, divider->region, stmt_header(divider->plan->arena, stmt))) {
        divide(divider, stmt->body);
        divide(divider, stmt->otherwise);
    } else {
        open_control(divider->plan->arena, stmt);
        divide(divider, stmt);
    }
}

static void divide(struct divider *divider, struct stmt *stmt)
{
    if (!stmt || LIST_HAS(divider->nests, stmt))
        return;
    if (is_device_code(divider, stmt))
        LIST_PUSH(divider->plan->arena, *divider->pieces, (struct piece){.stmt = stmt, .form = KERNEL_ONE_GANG});
    else if (!needs_host_control(divider, stmt) || stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE)
        return;
    else if (stmt->kind == STMT_BLOCK)
        divide_block(divider, stmt);
    else if (stmt->kind == STMT_IF || stmt_is_loop(stmt))
        divide_control(divider, stmt);
    else
        divider->failed = true;
}

/* Whether a pointer might carry the address of a host-held variable from one kernel to another. That would be wrong,
 * because such a variable gets a new device address at each launch. */
static bool keeps_host_address(struct plan *plan, const struct region *region, piece_list pieces)
{
    bool takes_address = false;
    bool sets_pointer = false;
    FOR_EACH (piece, pieces) {
        struct effects effects = effects_of_stmt(plan->arena, piece.stmt);
        FOR_EACH (variable, effects.written) {
            if (LIST_HAS(effects.declared, variable))
                continue;
            takes_address |= LIST_HAS(effects.escaped, variable) && !variable_is_shared(region, variable);
            sets_pointer |= piece.form != KERNEL_NEST && type_innermost(variable->type)->kind == TYPE_POINTER;
        }
    }
    return takes_address && sets_pointer;
}

bool divide_region(struct plan *plan, struct region *region, piece_list *pieces)
{
    struct divider divider = {plan, region, pieces};
    FOR_EACH (piece, *pieces)
        LIST_ADD(plan->arena, divider.nests, piece.stmt);
    divide(&divider, region->body);
    return !divider.failed && !keeps_host_address(plan, region, *pieces);
}
