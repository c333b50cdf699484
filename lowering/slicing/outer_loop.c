/* Checks that a kernel's outer loop can be sliced, and rewrites its bounds. To find the memory that a slice accesses,
 * it asks the oracle about a copy of the kernel in which the loop runs from the variable `first` to the variable
 * `last`. */
#include "lowering/slicing/outer_loop.h"

#include "accc_abi.h"
#include "lowering/groups.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"

enum { FEWEST_ITERATIONS = 10 };

struct expr *outer_loop_on_host(struct outer_loop *outer, const struct expr *expr)
{
    return host_view_in(outer->plan, &outer->host, outer->kernel->body, &outer->effects, expr,
                        outer->host_loads ? HOST_CLAUSE : HOST_EXACT);
}

static const char *find_obstacle(struct outer_loop *outer, const struct stmt *loop)
{
    struct arena *arena = outer->plan->arena;
    const struct loop_form *form = &outer->form;
    if (!loop_is_parallel_everywhere(loop))
        return "its outer loop is not parallel on both";
    outer->form = form_of(arena, loop);
    if (!type_is_integer(form->index->type) || !type_is_integer(form->limit->type) ||
        !expr_constant(form->step, &outer->step))
        return "its outer loop does not count in integers by a constant step";
    if (!form->is_straight)
        return "its outer loop's index may wrap";
    int64_t trips = constant_trips(arena, loop);
    if (trips >= 0 && trips < FEWEST_ITERATIONS)
        return "its outer loop has fewer than ten iterations";
    struct expr *iterations = outer_loop_on_host(outer, loop_form_trips(arena, form));
    if (!iterations)
        return "its outer loop's bounds are read from memory; copy them to variables before the construct";
    outer->iterations = build_cast(arena, &type_long, iterations);
    return NULL;
}

struct outer_loop outer_loop_find(struct plan *plan, struct kernel *kernel, bool host_loads)
{
    struct arena *arena = plan->arena;
    struct outer_loop outer = {plan, kernel, .host = *kernel, .effects = effects_of_stmt(arena, kernel->body),
                               host_loads};
    outer.host.fetched = (variable_list){0};
    struct stmt *loop =
        kernel->form == KERNEL_NEST ? find_outer_loops(arena, kernel->body, stmt_is_loop).items[0] : NULL;
    outer.obstacle = loop ? find_obstacle(&outer, loop) : "it is not a single parallel loop nest";
    if (outer.obstacle)
        return outer;
    outer.loop = loop;
    outer.first = build_temporary(arena, "first", outer.form.index->type);
    outer.last = build_temporary(arena, "last", outer.form.index->type);
    return outer;
}

static void set_bounds(struct arena *arena, struct stmt *loop, struct expr *first, enum operator_kind comparison,
                       struct expr *limit)
{
    struct variable *index = form_of(arena, loop).index;
    loop->children.items[0]->value = build_cast(arena, index->type, first);
    loop->value =
        build_binary(arena, comparison, build_convert(arena, limit->type, build_variable(arena, index)), limit);
}

/* Simplifies the copy's loop for the oracle. The loop gets a step of 1, so that its last index needs no division. The
 * original bounds are still evaluated before it, since the host's results depend on what they load. */
static void simplify_header(const struct outer_loop *outer, struct stmt *loop, struct loop_form form)
{
    struct arena *arena = outer->plan->arena;
    loop->step = build_assign(arena, build_variable(arena, form.index),
                              build_binary(arena, form.subtracts ? OPERATOR_SUBTRACT : OPERATOR_ADD,
                                           build_variable(arena, form.index), build_integer(arena, &type_int, 1)));
    wrap_in_block(arena, loop);
    stmt_prepend(arena, loop, build_evaluate(arena, clone_expr(arena, form.first)));
    stmt_prepend(arena, loop, build_evaluate(arena, clone_expr(arena, form.limit)));
}

struct reaches *outer_loop_reaches(const struct outer_loop *outer)
{
    struct arena *arena = outer->plan->arena;
    struct stmt *code = clone_code(arena, outer->kernel->body);
    if (outer->loop) {
        struct stmt *loop = find_outer_loops(arena, code, stmt_is_loop).items[0];
        struct loop_form form = form_of(arena, loop);
        set_bounds(arena, loop, build_variable(arena, outer->first),
                   form.subtracts ? OPERATOR_GREATER_EQUAL : OPERATOR_LESS_EQUAL,
                   build_convert(arena, type_promoted(outer->last->type), build_variable(arena, outer->last)));
        if (outer->host_loads)
            simplify_header(outer, loop, form);
    }
    return reaches_create(outer->plan->analysis, &(struct reach_request){code, outer->first, outer->last, outer->step,
                                                                         outer->form.subtracts, outer->host_loads});
}

struct expr *outer_loop_fits(const struct outer_loop *outer)
{
    struct arena *arena = outer->plan->arena;
    bool is_narrow = outer->form.index->type->size < type_long.size || outer->form.limit->type->size < type_long.size;
    struct expr *fits =
        build_binary(arena, OPERATOR_LESS_EQUAL, clone_expr(arena, outer->iterations),
                     build_integer(arena, &type_long, (is_narrow ? INT32_MAX : INT64_MAX) / outer->step));
    int64_t always = 0;
    return expr_constant(fits, &always) && always ? NULL : fits;
}

static struct expr *moved_bound(struct outer_loop *outer, struct expr *bound, const char *name, struct variable *count,
                                bool is_up)
{
    struct arena *arena = outer->plan->arena;
    const struct type *type = type_promoted(bound->type);
    struct variable *distance = build_temporary(arena, name, type);
    struct expr *value = build_binary(arena, OPERATOR_MULTIPLY, build_variable(arena, count),
                                      build_integer(arena, &type_long, outer->step));
    LIST_PUSH(arena, outer->kernel->parameters,
              ARENA_NEW(arena, struct parameter, .name = "(slice)", .kind = ACCC_PARAMETER_VALUE, .variable = distance,
                        .value = build_cast(arena, type, value), .moves_bound = true));
    return build_binary(arena, is_up ? OPERATOR_ADD : OPERATOR_SUBTRACT, bound, build_variable(arena, distance));
}

void outer_loop_move_bounds(struct outer_loop *outer, struct variable *skipped, struct variable *dropped)
{
    struct arena *arena = outer->plan->arena;
    const struct loop_form *form = &outer->form;
    int64_t trips = constant_trips(arena, outer->loop);
    if (trips >= 0)
        outer->loop->loop->usual_trips = trips < INT32_MAX ? (int)trips : INT32_MAX;
    struct expr *first = moved_bound(outer, form->first, "skip", skipped, !form->subtracts);
    struct expr *limit = moved_bound(outer, form->limit, "drop", dropped, form->subtracts);
    set_bounds(arena, outer->loop, first, form->comparison, limit);
}
