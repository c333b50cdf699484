/* The `split` pass divides a region into kernels. It searches the code from the outside in, and makes a kernel of each
 * outermost parallel nest. Kernels run in order, so each nest sees the results of the one before. divide.c then deals
 * with the code between the nests.
 *
 * For a `parallel` construct, this is as if a single gang ran the code between the nests. The standard allows that
 * unless the program can tell the difference. If it can, the whole construct stays one kernel, which every gang
 * runs. */
#include "lowering/analysis/contents.h"
#include "lowering/analysis/library.h"
#include "lowering/analysis/scalars.h"
#include "lowering/directives/normalize.h"
#include "lowering/oracle/dependence.h"
#include "lowering/passes.h"
#include "lowering/regions/divide.h"
#include "lowering/regions/gangs.h"
#include "lowering/regions/host_branches.h"
#include "lowering/regions/launches.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/regions/memory/exposed.h"
#include "lowering/regions/memory/scalars.h"
#include "lowering/regions/positions.h"
#include "lowering/regions/sharing.h"
#include "lowering/regions/tiles.h"
#include "lowering/rewrite.h"

/* A launch costs more than this many iterations do. */
enum { FEWEST_ITERATIONS_FOR_A_LAUNCH = 64 };

struct splitter {
    struct plan *plan;
    struct region *region;
    piece_list pieces;
    struct outline *outline; /* of the region's body */
    bool is_in_fallback;     /* the search is inside the original version of a nest that has been rescheduled */
};

static struct loop_search search_in(const struct splitter *splitter, struct stmt *scope)
{
    struct region *region = splitter->region;
    return (struct loop_search){
        splitter->plan, region, region->body, scope, .enclosing = region->reductions, .outline = splitter->outline};
}

/* Whether it is likely to pay to launch the nest in every iteration of a host loop. It does not if the nest is tiny.
 * Nor does it for a single unmarked loop that loads its bounds from a new place each time, since that is usually a
 * short loop over a row of a sparse matrix. */
static bool is_worth_launching(const struct splitter *splitter, const struct stmt *host_loop, const struct stmt *nest)
{
    struct arena *arena = splitter->plan->arena;
    struct loop_form form = form_of(arena, nest);
    struct effects bounds = effects_of_expr(arena, loop_form_trips(arena, &form));
    stmt_list loops = find_statements(arena, nest, STMT_FOR);
    if (bounds.reads_memory && loops.count == 1 && !nest->loop->directive) {
        struct effects around = effects_of_stmt(arena, host_loop);
        FOR_EACH (variable, bounds.used)
            if (type_is_integer(variable->type) && LIST_HAS(around.written, variable))
                return false;
    }
    int64_t iterations = 1;
    FOR_EACH (loop, loops) {
        int64_t trips = constant_trips(arena, loop);
        iterations *= trips < 0 || trips > FEWEST_ITERATIONS_FOR_A_LAUNCH ? FEWEST_ITERATIONS_FOR_A_LAUNCH : trips;
        if (iterations >= FEWEST_ITERATIONS_FOR_A_LAUNCH)
            return true;
    }
    return false;
}

static bool find_nests(struct splitter *splitter, struct stmt *stmt);

static void forget_remarks(struct arena *arena, const struct stmt *code)
{
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR))
        loop->loop->remarks.count = 0;
}

/* Gives a host loop a second version that runs as a single kernel, and a run-time test that chooses between the two.
 * The loop's pieces are those from index `first` on, and `body` is its body from before they were found. */
static void offer_one_gang(struct splitter *splitter, struct stmt *loop, struct stmt *body, size_t first)
{
    struct plan *plan = splitter->plan;
    struct arena *arena = plan->arena;
    piece_list inside = {splitter->pieces.items + first, splitter->pieces.count - first};
    struct stmt *declaration = NULL, launched = *loop, whole = *loop;
    struct expr *test = launches_are_costly(plan, splitter->region) && !splitter->is_in_fallback
                            ? suits_one_gang(plan, loop, inside, &declaration)
                            : NULL;
    if (!test)
        return;
    whole.body = body;
    *loop = *clone_code(arena, &whole);
    outline_update(splitter->outline, loop);
    struct loop_search search = search_in(splitter, loop);
    judge_loops(&search, loop);
    bool is_parallel = keeps_parallel_loops(arena, loop, inside);
    *loop = launched;
    if (is_parallel) {
        struct stmt *kernel = clone_code(arena, &whole);
        *loop = (struct stmt){STMT_BLOCK, launched.span};
        stmt_append(arena, loop, declaration);
        stmt_append(arena, loop, build_if(arena, test, kernel, arena_copy(arena, &launched, sizeof launched)));
        LIST_PUSH(arena, splitter->pieces, (struct piece){kernel, KERNEL_ONE_GANG, .is_alternative = true});
    }
    outline_update(splitter->outline, loop);
}

static void find_nests_under(struct splitter *splitter, struct stmt *loop)
{
    size_t before = splitter->pieces.count;
    struct stmt *untouched = clone_code(splitter->plan->arena, loop->body);
    find_nests(splitter, loop->body);
    for (size_t i = before; i < splitter->pieces.count; i++) {
        const struct piece *piece = &splitter->pieces.items[i];
        if (piece->form != KERNEL_NEST || is_worth_launching(splitter, loop, piece->stmt)) {
            offer_one_gang(splitter, loop, untouched, before);
            return;
        }
    }
    splitter->pieces.count = before;
    loop->body = untouched;
}

/* Moves the guard into a statement before the loop. Like any statement that reads memory, that one will become a
 * kernel. Returns the loop. */
static struct stmt *test_before(struct arena *arena, struct stmt *block, struct expr **guard)
{
    struct variable *outcome = build_temporary(arena, "is_parallel", &type_int);
    struct stmt *test = build_evaluate(arena, build_assign(arena, build_variable(arena, outcome), *guard));
    test->span = block->span;
    struct stmt *loop = wrap_in_block(arena, block);
    *guard = build_variable(arena, outcome);
    /* Liveness analysis does not see guards, so add a use of the outcome that it does see. */
    stmt_prepend(arena, block, build_evaluate(arena, build_cast(arena, &type_void, build_variable(arena, outcome))));
    stmt_prepend(arena, block, test);
    stmt_prepend(arena, block, build_declare(arena, outcome, NULL));
    return loop;
}

/* Warns about dependences between gang loops, among the pieces from index `first` on. Those pieces lie in `code`. */
static void warn_of_order(const struct splitter *splitter, struct stmt *code, size_t first)
{
    struct region part = *splitter->region;
    part.body = code;
    stmt_list gang_loops = {0};
    FOR_EACH (piece, splitter->pieces)
        if (piece_at >= first && region_is(&part, DIRECTIVE_PARALLEL) && piece.form == KERNEL_NEST &&
            loop_claims_gangs(piece.stmt))
            LIST_PUSH(splitter->plan->arena, gang_loops, piece.stmt);
    check_order(splitter->plan, &part, gang_loops, "accc runs them one after the other");
}

/* Finds the kernels in a sequential loop, after trying to tile or distribute it. If that succeeds, the original loop
 * stays as the fallback for when the new code's run-time condition fails. */
static void find_nests_in_sequential(struct splitter *splitter, struct stmt *loop)
{
    struct rescheduled nest = splitter->is_in_fallback ? (struct rescheduled){loop}
                                                       : reschedule_sequential_nest(splitter->plan, splitter->region,
                                                                                    splitter->outline, loop);
    if (nest.as_written == loop) {
        find_nests_under(splitter, loop);
        return;
    }
    outline_update(splitter->outline, loop);
    if (nest.tiles)
        LIST_PUSH(splitter->plan->arena, splitter->pieces, (struct piece){nest.tiles, KERNEL_NEST});
    find_nests(splitter, nest.parts);
    size_t first = splitter->pieces.count;
    splitter->is_in_fallback = true;
    find_nests_under(splitter, nest.as_written);
    splitter->is_in_fallback = false;
    /* Warn from the original loop, since no dependence can be proven under the new code's condition. */
    warn_of_order(splitter, nest.as_written, first);
}

static void find_nest_at(struct splitter *splitter, struct stmt *stmt)
{
    struct arena *arena = splitter->plan->arena;
    struct loop_search search = search_in(splitter, stmt);
    search.is_nest = true;
    search.can_run_as_written = needs_version_as_written(arena, splitter->region, stmt);
    struct stmt *as_written = search.can_run_as_written ? clone_code(arena, stmt) : NULL;
    /* A loop that came from distributing another may already be known to be parallel. */
    struct stmt *loop = stmt->loop->is_parallel || calls_gang_routine(arena, stmt) ? stmt : judge_loop(&search, stmt);
    if (!loop->loop->is_parallel) {
        /* -acc=check must see all the iterations of a loop that is said to be independent, in one kernel. */
        if (!splitter->plan->options->check || loop_claim(loop->loop, splitter->region->construct) != CLAIM_INDEPENDENT)
            find_nests_in_sequential(splitter, loop);
        return;
    }
    search.scope = loop;
    judge_inner_loops(&search, loop);
    if (search.is_guard_remote)
        loop = test_before(arena, loop, &search.guard);
    LIST_PUSH(arena, splitter->pieces, (struct piece){loop, KERNEL_NEST, search.guard, as_written});
}

static bool find_nests(struct splitter *splitter, struct stmt *stmt)
{
    if (!stmt || (stmt_is_loop(stmt) && stmt->loop && stmt->loop->is_inlined))
        return false;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            if (find_jump_out(child, JUMP_GOTO))
                return false;
        FOR_EACH (child, stmt->children)
            find_nests(splitter, child);
    } else if (stmt->kind == STMT_IF) {
        find_nests(splitter, stmt->body);
        find_nests(splitter, stmt->otherwise);
    } else if (stmt->kind == STMT_FOR) {
        find_nest_at(splitter, stmt);
        outline_update(splitter->outline, stmt);
    } else if (stmt_is_loop(stmt)) {
        find_nests_under(splitter, stmt);
        outline_update(splitter->outline, stmt);
    } else if (is_gang_call(splitter->plan->arena, stmt)) {
        LIST_PUSH(splitter->plan->arena, splitter->pieces, (struct piece){.stmt = stmt, .form = KERNEL_REDUNDANT});
    }
    return splitter->pieces.count;
}

static void keep_whole(struct splitter *splitter, bool has_real_gangs)
{
    struct region *region = splitter->region;
    splitter->outline = NULL;
    struct loop_search search = search_in(splitter, region->body);
    search.is_redundant = has_real_gangs;
    judge_loops(&search, region->body);
    struct piece piece = {region->body, has_real_gangs ? form_of_whole(splitter->plan, region) : KERNEL_ONE_GANG,
                          search.guard, NULL};
    splitter->pieces.count = 0;
    LIST_PUSH(splitter->plan->arena, splitter->pieces, piece);
}

/* If the region is just scalar declarations followed by one nest, moves the declarations into the nest's kernel. That
 * is cheaper than a separate kernel for their loads. */
static bool absorb_declarations(struct splitter *splitter)
{
    struct arena *arena = splitter->plan->arena;
    struct stmt *block = stmt_unwrapped(splitter->region->body);
    struct piece *nest = &splitter->pieces.items[0];
    if (splitter->pieces.count != 1 || nest->form != KERNEL_NEST || nest->guard || block->kind != STMT_BLOCK ||
        block->children.items[block->children.count - 1] != nest->stmt)
        return false;
    struct stmt before = *block;
    before.children.count--;
    FOR_EACH (child, before.children)
        if (child->kind != STMT_DECLARE || !type_is_scalar(child->variable->type))
            return false;
    struct effects loads = effects_of_stmt(arena, &before);
    struct effects loop = effects_of_stmt(arena, nest->stmt);
    if (!effects_are_pure(&loads) || variables_meet(loop.written, loads.declared) ||
        variables_meet(loop.written, loads.used) || !nest->stmt->loop->directive ||
        dependence_between(splitter->plan->analysis, block, &before, nest->stmt).kind != DEPENDENCE_NONE)
        return false;
    nest->stmt = block;
    return true;
}

/* Copies the construct's reductions to the gang loops that use their variables. */
static void hand_reductions_down(struct arena *arena, struct region *region)
{
    FOR_EACH_OF (loop, find_outer_loops(arena, region->body, loop_claims_gangs)) {
        FOR_EACH (reduction, region->reductions) {
            const struct variable *root = section_root(&reduction.section);
            if (!stmt_uses(loop, root) || reduction_of(loop->loop->reductions, root))
                continue;
            struct reduction copy = clone_reduction(arena, &reduction);
            copy.is_implicit = false;
            LIST_PUSH(arena, loop->loop->reductions, copy);
        }
    }
}

/* Whether the code between the nests keeps a pointer to a compound literal. Such a region cannot be split, since the
 * literal would live only as long as its kernel. */
static bool keeps_literal_address(const struct splitter *splitter)
{
    struct arena *arena = splitter->plan->arena;
    struct stmt *between = clone_code(arena, splitter->region->body);
    FOR_EACH_OF (nest, find_outer_loops(arena, between, loop_is_parallel))
        *nest = *build_block(arena);
    FOR_EACH_OF (declaration, find_statements(arena, between, STMT_DECLARE))
        if (!type_is_arithmetic(declaration->variable->type) && stmt_has_expr(declaration, expr_is_literal_address))
            return true;
    FOR_EACH_OF (assignment, find_expressions(arena, between, EXPR_ASSIGN))
        if (!type_is_arithmetic(assignment->type) &&
            stmt_has_expr(build_evaluate(arena, assignment), expr_is_literal_address))
            return true;
    return false;
}

static bool try_to_split(struct splitter *splitter)
{
    struct plan *plan = splitter->plan;
    struct region *region = splitter->region;
    splitter->outline = outline_of(plan->arena, region->body);
    if (!find_nests(splitter, region->body))
        return false;
    warn_of_order(splitter, region->body, 0);
    if (launches_are_costly(plan, region))
        merge_nests(plan, region, &splitter->pieces);
    if (!absorb_declarations(splitter) &&
        (keeps_literal_address(splitter) || !divide_region(plan, region, &splitter->pieces))) {
        diagnose_warning(plan->diagnostics, region->construct->stmt->span.begin,
                         "this construct runs as one gang, because the code between its loops cannot be separated "
                         "from them; give each loop its own construct");
        return false;
    }
    outline_update(splitter->outline, region->body);
    for (size_t i = 0; i < splitter->pieces.count; i++) {
        struct piece *piece = &splitter->pieces.items[i];
        struct loop_search search = search_in(splitter, piece->stmt);
        if (piece->form == KERNEL_ONE_GANG) {
            judge_loops(&search, piece->stmt);
            piece->guard = search.guard;
            if (piece->is_alternative)
                forget_remarks(plan->arena, piece->stmt);
        }
    }
    region->reductions.count = 0;
    return true;
}

void split_region(struct plan *plan, struct region *region)
{
    struct arena *arena = plan->arena;
    struct splitter splitter = {plan, region, {0}};
    mark_host_branches(arena, region->body);
    region->effects = effects_of_stmt(arena, region->body);
    FOR_EACH_OF (variable, free_variables(arena, &region->effects))
        if (!plan_static(plan, variable))
            LIST_ADD(arena, region->outer, variable);
    share_with_callees(arena, region);
    find_pointed_scalars(plan, region);
    check_gang_calls(plan, region);
    hand_reductions_down(arena, region);

    region->positions = positions_asked(arena, region->body);
    if (region->positions && region_is(region, DIRECTIVE_KERNELS))
        diagnose_warning(plan->diagnostics, region->construct->stmt->span.begin,
                         "this construct runs as one gang, because it asks for its gang or lane with a '__pgi_' "
                         "function; write 'parallel' instead of 'kernels'");
    else if (region->positions)
        LIST_PUSH(arena, region->remarks,
                  (struct remark){region->construct->directive->span.begin,
                                  region->positions & POSITION_LANE
                                      ? "A '__pgi_' function asks for the lane, so loops keep the levels that are "
                                        "written, with one worker"
                                      : "A '__pgi_' function asks for the gang, so each gang has one lane; ask for the "
                                        "lane too to get more"});
    bool has_real_gangs =
        region_is(region, DIRECTIVE_PARALLEL) && (region->positions || needs_real_gangs(arena, region));
    struct stmt *untouched = clone_code(arena, region->body);
    if (has_real_gangs || region->positions || region_is(region, DIRECTIVE_SERIAL) || !try_to_split(&splitter)) {
        region->body = untouched;
        keep_whole(&splitter, has_real_gangs);
    }
    make_kernels(plan, region, splitter.pieces);
}
