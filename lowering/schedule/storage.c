/* The `storage` pass. Some variables cannot be ordinary locals, because lanes share them, they are too large, or their
 * size is known only at run time. Each of those becomes a pointer to other memory. A shared variable goes in OpenCL's
 * local memory if it fits. Otherwise a variable goes in the launch's scratch memory if the host knows its size, and on
 * the device's heap as a last resort. */
#include "lowering/schedule/storage.h"

#include "accc_abi.h"
#include "lowering/elementwise.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"
#include "lowering/schedule/lane_calls.h"

/* Replaces the initialiser of a variable that is too large to build on the stack. The variable is cleared byte by byte,
 * and then the parts that the initialiser gives are assigned. */
static struct stmt *assign_in_parts(struct arena *arena, struct variable *variable, struct expr *value)
{
    if (value->kind != EXPR_INITIALIZER)
        return build_initialization(arena, build_variable(arena, variable), value);
    struct variable *at = build_temporary(arena, "byte", &type_long);
    struct stmt *block = build_block(arena),
                *clear = build_counted_loop(arena, at, build_size_of(arena, variable->type));
    struct expr *bytes =
        build_cast(arena, type_pointer_to(arena, &type_char), build_address(arena, build_variable(arena, variable)));
    clear->body = build_initialization(arena, build_index(arena, bytes, build_variable(arena, at)),
                                       build_integer(arena, &type_char, 0));
    stmt_append(arena, block, clear);
    FOR_EACH (part, value->operands)
        stmt_append(arena, block,
                    build_initialization(arena, designated_part(arena, variable, value->paths[part_at]), part));
    return block;
}

static void separate_initializers(struct arena *arena, const struct schedule *schedule)
{
    FOR_EACH_OF (block, find_statements(arena, schedule->body, STMT_BLOCK)) {
        for (size_t i = 0; i < block->children.count; i++) {
            struct stmt *child = block->children.items[i];
            if (child->kind != STMT_DECLARE || !child->value ||
                child->variable->type->size <= schedule->hardware.stack_bytes ||
                type_innermost(child->variable->type)->is_const)
                continue;
            block_insert(arena, block, i + 1, assign_in_parts(arena, child->variable, child->value));
            child->value = NULL;
        }
    }
}

static void relocate(struct arena *arena, struct stmt *body, struct stmt *declaration, struct region_storage storage)
{
    struct variable *variable = declaration->variable;
    struct variable *handle = variable_like(arena, variable, handle_type(arena, type_writable(arena, variable->type)));
    storage.object = variable->type;
    handle->storage_plan = arena_copy(arena, &storage, sizeof storage);
    replace_object(arena, body, build_variable(arena, variable),
                   object_at(arena, build_variable(arena, handle), variable->type));
    /* A step may have duplicated the declaration. The copies can share the memory, since a work-item is in only one of
     * them at a time. */
    FOR_EACH_OF (each, find_statements(arena, body, STMT_DECLARE))
        each->variable = each->variable == variable ? handle : each->variable;
}

/* Returns false if the host does not know the size. */
static bool move_to_scratch(struct plan *plan, struct kernel *kernel, struct schedule *schedule,
                            struct stmt *declaration, bool is_per_lane)
{
    struct arena *arena = plan->arena;
    struct expr *bytes =
        host_view(plan, kernel, schedule, build_size_of(arena, declaration->variable->type), HOST_EXACT);
    if (!bytes)
        return false;
    struct expr *offset =
        reserve_bytes(arena, kernel, is_per_lane ? &schedule->lane_bytes : &schedule->gang_bytes, bytes);
    struct region_storage storage = {is_per_lane ? SPACE_LANE_SCRATCH : SPACE_GANG_SCRATCH, .offset = offset};
    FOR_EACH_OF (loop, find_statements(arena, schedule->body, STMT_FOR))
        if (loop->loop->row.lanes && stmt_contains(loop, declaration))
            storage.bytes = pass_host_value(arena, kernel, "bytes", clone_expr(arena, bytes));
    relocate(arena, schedule->body, declaration, storage);
    return true;
}

static bool is_larger_than(const struct stmt *declaration, uint64_t limit)
{
    const struct type *type = declaration->variable->type;
    return type_is_variable_array(type) || (type->size > limit && !declaration->value);
}

static void place_in_kernel(struct plan *plan, struct kernel *kernel, struct schedule *schedule)
{
    const struct hardware *hardware = &schedule->hardware;
    /* A third of local memory is kept for the values that lanes exchange. */
    uint64_t local_bytes = 0, most_local_bytes = (uint64_t)hardware->local_bytes / 3 * 2;
    separate_initializers(plan->arena, schedule);
    FOR_EACH_OF (declaration, find_statements(plan->arena, schedule->body, STMT_DECLARE)) {
        uint64_t size = declaration->variable->type->size;
        bool is_shared = LIST_HAS(schedule->shared, declaration->variable);
        bool is_per_lane = hardware->has_work_items && !is_shared;
        if (is_shared && size && (schedule->stages || local_bytes + size <= most_local_bytes)) {
            local_bytes += size;
            relocate(plan->arena, schedule->body, declaration, (struct region_storage){.space = SPACE_GANG_LOCAL});
        } else if ((is_shared || is_larger_than(declaration, hardware->variable_bytes)) &&
                   !move_to_scratch(plan, kernel, schedule, declaration, is_per_lane) && !hardware->has_growing_stack) {
            relocate(plan->arena, schedule->body, declaration,
                     (struct region_storage){SPACE_HEAP, .is_per_lane = is_per_lane});
        }
    }
}

void place_variables(struct plan *plan, struct kernel *kernel)
{
    FOR_EACH_SCHEDULE (schedule, kernel)
        place_in_kernel(plan, kernel, schedule);
}

/* The variables that a lane version's lanes share go in its frame, on a stack in local memory. The routine cannot know
 * how much of that stack its callers use. So its arrays may take only a third of local memory, or a twelfth if it makes
 * lane calls itself, and the rest go on the heap. */
uint64_t place_in_frame(struct arena *arena, const struct schedule *schedule)
{
    enum { FRAME_ALIGNMENT = 16 };
    bool is_leaf = !stmt_has_expr(schedule->body, expr_is_lane_call);
    uint64_t room = (uint64_t)schedule->hardware.local_bytes / (is_leaf ? 3 : 12), end = 0;
    FOR_EACH_OF (declaration, find_statements(arena, schedule->body, STMT_DECLARE)) {
        const struct type *type = declaration->variable->type;
        if (!LIST_HAS(schedule->shared, declaration->variable))
            continue;
        struct region_storage storage = {SPACE_HEAP};
        if (type_is_scalar(type) || (type->size && type->size <= room && type->alignment <= FRAME_ALIGNMENT)) {
            storage =
                (struct region_storage){SPACE_GANG_LOCAL, .offset = build_integer(arena, &type_long, (int64_t)end)};
            end += (type->size + FRAME_ALIGNMENT - 1) / FRAME_ALIGNMENT * FRAME_ALIGNMENT;
            room -= type_is_scalar(type) ? 0 : type->size;
        }
        relocate(arena, schedule->body, declaration, storage);
    }
    return end;
}

void place_routine_variables(struct plan *plan, struct schedule *schedule)
{
    if (schedule->hardware.has_growing_stack)
        return;
    separate_initializers(plan->arena, schedule);
    uint64_t kept = 0;
    FOR_EACH_OF (declaration, find_statements(plan->arena, schedule->body, STMT_DECLARE)) {
        const struct type *type = declaration->variable->type;
        if (is_larger_than(declaration, schedule->hardware.variable_bytes) &&
            (!type->size || kept + type->size > schedule->hardware.stack_bytes))
            relocate(plan->arena, schedule->body, declaration,
                     (struct region_storage){SPACE_HEAP, .is_per_lane = true});
        else
            kept += type->size;
    }
}

bool has_heap_array(struct arena *arena, const struct stmt *code)
{
    FOR_EACH_OF (declaration, find_statements(arena, code, STMT_DECLARE))
        if (declaration->variable->storage_plan && declaration->variable->storage_plan->space == SPACE_HEAP)
            return true;
    return false;
}
