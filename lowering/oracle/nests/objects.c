/* Each nest has its own isl context, so that one nest's step budget and errors do not affect another. */
#include "lowering/oracle/nests/objects.h"

#include <isl/options.h>

struct objects objects_create(struct arena *arena, unsigned long steps)
{
    struct objects objects = {arena, isl_ctx_alloc()};
    isl_options_set_on_error(objects.context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(objects.context, steps);
    return objects;
}

void *objects_hold(struct objects *objects, enum held_kind kind, void *object)
{
    LIST_PUSH(objects->arena, objects->held, (struct held){kind, object});
    return object;
}

#define FREE_CASE(type)                 \
    case HELD_##type:                   \
        isl_##type##_free(held.object); \
        break;

void objects_destroy(struct objects *objects)
{
    FOR_EACH (held, objects->held) {
        switch (held.kind) {
            HELD_TYPES(FREE_CASE)
        }
    }
    if (objects->context)
        isl_ctx_free(objects->context);
}
