/* Keeps isl's objects alive until their context is destroyed, as an arena would. HOLD(nest, object) registers one. Most
 * of isl's functions consume their arguments, so a held object is passed to them as COPY(object).
 *
 * When isl runs out of steps it returns null, and a function that is given null returns null. */
#ifndef LOWERING_ORACLE_NESTS_OBJECTS_H
#define LOWERING_ORACLE_NESTS_OBJECTS_H

#include "support/list.h"

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/map.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>

#define HELD_TYPES(X) \
    X(set)            \
    X(map)            \
    X(union_set)      \
    X(union_map)      \
    X(aff)            \
    X(pw_aff) X(multi_union_pw_aff) X(schedule_node) X(ast_node) X(ast_node_list) X(ast_expr) X(ast_build) X(id) X(val)

#define HELD_KIND(type) HELD_##type,
enum held_kind { HELD_TYPES(HELD_KIND) };

struct held {
    enum held_kind kind;
    void *object;
};

struct objects {
    struct arena *arena;
    isl_ctx *context;
    LIST(struct held) held;
};

/* `steps` limits isl's work, counted in allocations and pivots. */
struct objects objects_create(struct arena *arena, unsigned long steps);
void objects_destroy(struct objects *objects);
void *objects_hold(struct objects *objects, enum held_kind kind, void *object);

#define KIND_CASE(type) , isl_##type * : HELD_##type
#define COPY_CASE(type) , isl_##type * : isl_##type##_copy
#define HOLD(nest, object) \
    ((__typeof__(object))objects_hold(&(nest)->objects, _Generic((object)HELD_TYPES(KIND_CASE)), (object)))
#define COPY(object) _Generic((object)HELD_TYPES(COPY_CASE))(object)

/* isl's answers have a third value for errors. */
static inline bool surely(isl_bool answer)
{
    return answer == isl_bool_true;
}

#endif
