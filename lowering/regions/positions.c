/* Finds the calls of `__pgi_gangidx` and its relatives, and works out how they restrict the schedule. */
#include "lowering/regions/positions.h"

#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

/* nvc's default vector length, which programs assume when they size their arrays. */
enum { DEFAULT_LANES = 128 };

unsigned positions_asked(struct arena *arena, const struct stmt *code)
{
    struct effects effects = effects_of_stmt(arena, code);
    unsigned asked = 0;
    if (effects.has_side_effects)
        FOR_EACH_OF (callee, effects_callees(arena, &effects))
            asked |= library_position(callee);
    return asked;
}

static bool has_clause(const struct stmt *loop, enum clause_kind kind)
{
    return directive_clause_for(loop->loop->directive, kind, DEVICE_OPENCL);
}

static bool find_marked_loop(struct stmt *stmt, void *found)
{
    *(bool *)found |=
        stmt->kind == STMT_FOR && stmt->loop->directive && !stmt->loop->is_collapsed && !has_clause(stmt, CLAUSE_SEQ);
    return true;
}

/* A loop that names no level gets the lanes if it is the innermost one with a directive. */
bool positions_allow_lanes(unsigned asked, const struct hardware *hardware, const struct stmt *loop)
{
    if (!asked)
        return true;
    if (!(asked & POSITION_LANE) || !hardware->has_work_items || !loop->loop->directive)
        return false;
    bool has_inner = false;
    walk_stmt(loop->body, &(struct visitor){.stmt = find_marked_loop, .context = &has_inner});
    return has_clause(loop, CLAUSE_VECTOR) ||
           !(has_inner || has_clause(loop, CLAUSE_GANG) || has_clause(loop, CLAUSE_WORKER));
}

/* libacc would round the length up to a power of two, so it is rounded down here. */
struct expr *positions_lane_count(struct arena *arena, struct expr *vector_length)
{
    if (!vector_length)
        return build_integer(arena, &type_int, DEFAULT_LANES);
    struct expr *lanes =
        build_binary(arena, OPERATOR_BIT_OR, vector_length, build_integer(arena, &type_unsigned_long, 1));
    struct expr *zeros = build_library_call(arena, "__builtin_clzl", &type_int, (expr_list){&lanes, 1});
    return build_binary(arena, OPERATOR_SHIFT_RIGHT, build_integer(arena, &type_unsigned_long, INT64_MIN), zeros);
}

void positions_check_routine(struct plan *plan, const struct function *function)
{
    bool is_external = function->routine && !function->is_static;
    if ((is_external || function->is_address_taken) && positions_asked(plan->arena, function->body))
        diagnose_error(
            plan->diagnostics, function->body->span.begin,
            "'%s' asks for its gang or lane with a '__pgi_' function, but %s; %spass it the index as an argument",
            function->name,
            is_external ? "other files can call it" : "its name is used outside a call, so a pointer may lead to it",
            is_external ? "make it 'static', or " : "give it a name of its own and only call it, or ");
}
