/* A variable that cannot be an ordinary local becomes a pointer to memory provided for it: OpenCL's local memory, the
 * launch's scratch memory if the host knows its size, or else the device's heap. */
#include "lowering/schedule/storage.h"

#include "accc_abi.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"

enum { CPU_STACK_BYTES = 64 << 10, OPENCL_PRIVATE_BYTES = 8 << 10, OPENCL_LOCAL_BYTES = 16 << 10 };
/* The most that stays on a work-item's stack where moving it costs more: an initialiser must be taken apart, and a
 * routine has only the heap, which may be too small for all work-items. NVIDIA's GPUs allow twice this. */
enum { OPENCL_STACK_BYTES = 256 << 10 };

/* What stands for the initialiser of a variable that is too large to be built on the stack: it is cleared byte by
 * byte, and the given parts are assigned. */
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
                                       build_integer(arena, &type_int, 0));
    stmt_append(arena, block, clear);
    FOR_EACH (part, value->operands) {
        struct expr *object = build_variable(arena, variable);
        FOR_EACH (step, value->paths[part_at])
            object = step.member ? build_member(arena, object, step.member)
                                 : build_index(arena, object, build_integer(arena, &type_long, step.index));
        stmt_append(arena, block, build_initialization(arena, object, part));
    }
    return block;
}

static void separate_initializers(struct arena *arena, struct stmt *body)
{
    FOR_EACH_OF (block, find_statements(arena, body, STMT_BLOCK)) {
        for (size_t i = 0; i < block->children.count; i++) {
            struct stmt *child = block->children.items[i];
            if (child->kind != STMT_DECLARE || !child->value || child->variable->type->size <= OPENCL_STACK_BYTES ||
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
    declaration->variable = handle;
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
    relocate(arena, schedule->body, declaration,
             (struct region_storage){is_per_lane ? SPACE_LANE_SCRATCH : SPACE_GANG_SCRATCH, .offset = offset});
    return true;
}

static bool is_larger_than(const struct stmt *declaration, uint64_t limit)
{
    const struct type *type = declaration->variable->type;
    return type_is_variable_array(type) || (type->size > limit && !declaration->value);
}

static void place_for_opencl(struct plan *plan, struct kernel *kernel, struct schedule *schedule)
{
    uint64_t local_bytes = 0;
    separate_initializers(plan->arena, schedule->body);
    FOR_EACH_OF (declaration, find_statements(plan->arena, schedule->body, STMT_DECLARE)) {
        uint64_t size = declaration->variable->type->size;
        bool is_shared = LIST_HAS(schedule->shared, declaration->variable);
        if (is_shared && size && (schedule->stages || local_bytes + size <= OPENCL_LOCAL_BYTES)) {
            local_bytes += size;
            relocate(plan->arena, schedule->body, declaration, (struct region_storage){.space = SPACE_GANG_LOCAL});
        } else if ((is_shared || is_larger_than(declaration, OPENCL_PRIVATE_BYTES)) &&
                   !move_to_scratch(plan, kernel, schedule, declaration, !is_shared)) {
            relocate(plan->arena, schedule->body, declaration,
                     (struct region_storage){SPACE_HEAP, .is_per_lane = !is_shared});
        }
    }
}

void place_variables(struct plan *plan, struct kernel *kernel)
{
    struct schedule *cpu = kernel->schedules[DEVICE_CPU];
    FOR_EACH_OF (declaration, find_statements(plan->arena, cpu->body, STMT_DECLARE))
        if (is_larger_than(declaration, CPU_STACK_BYTES))
            move_to_scratch(plan, kernel, cpu, declaration, false);
    if (kernel->schedules[DEVICE_OPENCL])
        place_for_opencl(plan, kernel, kernel->schedules[DEVICE_OPENCL]);
}

void place_routine_variables(struct plan *plan, struct stmt *body)
{
    separate_initializers(plan->arena, body);
    uint64_t kept = 0;
    FOR_EACH_OF (declaration, find_statements(plan->arena, body, STMT_DECLARE)) {
        const struct type *type = declaration->variable->type;
        if (is_larger_than(declaration, OPENCL_PRIVATE_BYTES) &&
            (!type->size || kept + type->size > OPENCL_STACK_BYTES))
            relocate(plan->arena, body, declaration, (struct region_storage){SPACE_HEAP, .is_per_lane = true});
        else
            kept += type->size;
    }
}
