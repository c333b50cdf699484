/* The `reductions` pass turns each reduction into ordinary code. The reduced variable is replaced by a private
 * accumulator at each level that shares the loop. Lanes combine their accumulators when the loop ends. Gangs store
 * theirs in a buffer of partial results, and the schedule's `finish` code combines those in a fixed order, so that
 * results are the same from run to run. */
#include "accc_abi.h"
#include "lowering/directives/privatize.h"
#include "lowering/elementwise.h"
#include "lowering/groups.h"
#include "lowering/passes.h"
#include "lowering/regions/loop_variables.h"
#include "lowering/rewrite.h"
#include "lowering/schedule/host_value.h"
#include "lowering/schedule/lane_calls.h"
#include "lowering/schedule/levels.h"
#include "lowering/schedule/order/order.h"
#include "lowering/schedule/order/spelling.h"

/* How lanes share the final combining. For an accumulator up to this size, each lane takes some of the gangs. For a
 * larger array, each lane takes some of the elements. */
enum { SMALL_ACCUMULATOR_BYTES = 128 };

struct reducer {
    struct plan *plan;
    struct kernel *kernel; /* null in a routine */
    struct schedule *schedule;
    stmt_list before, after; /* statements to put before and after the whole body */
    bool drops_nan;          /* for the current reduction, as in struct combination */
};

static void mark_accumulator(struct arena *arena, struct variable *variable, enum operator_kind op, bool is_per_lane)
{
    variable->storage_plan = ARENA_NEW(arena, struct region_storage, .reduces = op, .is_per_lane = is_per_lane);
}

/* Combines a total into the user's object. That object may start as a NaN, which an accumulator of OPERATOR_MAX or
 * OPERATOR_MIN never does. */
static struct stmt *deliver(const struct reducer *reducer, enum operator_kind op, const struct expr *target,
                            const struct expr *total)
{
    return (reducer->drops_nan ? reduction_combine_over_nan : reduction_combine)(reducer->plan->arena, op, target,
                                                                                 total);
}

/* Makes `code` reduce into a new accumulator. Also sets the reduction's operator to the one that combines
 * accumulators. */
static struct private_copy make_accumulator(struct reducer *reducer, struct stmt *code, struct reduction *reduction,
                                            bool is_per_lane)
{
    struct arena *arena = reducer->plan->arena;
    struct combination combination = combination_of(arena, code, reduction);
    reduction->op = combination.op;
    reducer->drops_nan = combination.drops_nan;
    struct private_copy copy = privatize(arena, code, &reduction->section);
    mark_accumulator(arena, copy.storage, reduction->op, is_per_lane);
    LIST_PUSH(arena, copy.declarations, reduction_start(arena, reduction->op, build_variable(arena, copy.storage)));
    return copy;
}

static struct expr *partial_of(struct arena *arena, struct variable *gang, const struct expr *offset,
                               const struct type *type)
{
    struct expr *start = build_provided(arena, "partials", type_pointer_to(arena, &type_char));
    struct expr *skipped = build_binary(arena, OPERATOR_MULTIPLY, build_variable(arena, gang),
                                        build_provided(arena, "stride", &type_long));
    skipped = build_binary(arena, OPERATOR_ADD, skipped, clone_expr(arena, offset));
    return object_at(arena, build_binary(arena, OPERATOR_ADD, start, skipped), type);
}

static void share_among_lanes(struct stmt *loop)
{
    *loop->loop = (struct loop_plan){.is_parallel = true, .depth = 1, .uses_lanes = true};
}

static struct stmt *finish_in_lanes(const struct reducer *reducer, enum operator_kind op, struct expr *target,
                                    struct stmt *gangs, struct expr *partial)
{
    struct arena *arena = reducer->plan->arena;
    const struct type *type = partial->type;
    if (type->kind == TYPE_ARRAY && (!type->size || type->size > SMALL_ACCUMULATOR_BYTES)) {
        struct variable *index = build_temporary(arena, "element", &type_long);
        struct stmt *elements = build_counted_loop(arena, index, array_length(arena, type));
        gangs->body = deliver(reducer, op, build_index(arena, target, build_variable(arena, index)),
                              build_index(arena, partial, build_variable(arena, index)));
        elements->body = gangs;
        share_among_lanes(elements);
        return elements;
    }
    struct expr *total = build_variable(arena, build_temporary(arena, "total", type));
    struct stmt *block = build_declare(arena, total->variable, NULL);
    struct stmt *store = deliver(reducer, op, target, total);
    gangs->body = reduction_combine(arena, op, total, partial);
    share_among_lanes(gangs);
    wrap_in(arena, store, STMT_LEADER);
    stmt_append(arena, block, reduction_start(arena, op, total));
    stmt_append(arena, block, gangs);
    stmt_append(arena, block, reduction_combine_lanes(arena, op, total));
    stmt_append(arena, block, store);
    return block;
}

static void add_to_finish(struct reducer *reducer, enum operator_kind op, struct expr *target, const struct type *type,
                          const struct expr *offset)
{
    struct arena *arena = reducer->plan->arena;
    struct variable *gang = build_temporary(arena, "other", &type_long);
    struct stmt *step = build_counted_loop(arena, gang, build_provided(arena, "count", &type_long));
    struct expr *partial = partial_of(arena, gang, offset, type);
    if (reducer->schedule->hardware.has_work_items) {
        step = finish_in_lanes(reducer, op, target, step, partial);
    } else {
        if (type_is_scalar(type)) {
            struct variable *result = build_temporary(arena, "result", type);
            stmt_append(arena, step->body, build_declare(arena, result, partial));
            partial = build_variable(arena, result);
        }
        stmt_append(arena, step->body, deliver(reducer, op, target, partial));
    }
    if (!reducer->schedule->finish)
        reducer->schedule->finish = build_block(arena);
    stmt_append(arena, reducer->schedule->finish, step);
}

static void store_partial(struct reducer *reducer, enum operator_kind op, struct variable *accumulator,
                          struct expr *target)
{
    struct arena *arena = reducer->plan->arena;
    struct schedule *schedule = reducer->schedule;
    struct expr *bytes =
        host_view(reducer->plan, reducer->kernel, schedule, build_size_of(arena, accumulator->type), HOST_CLAUSE);
    struct expr *offset = reserve_bytes(arena, reducer->kernel, &schedule->partial_bytes, bytes);
    struct expr *place =
        build_binary(arena, OPERATOR_ADD, build_provided(arena, "partial", type_pointer_to(arena, &type_char)), offset);
    struct stmt *store =
        build_initialization(arena, object_at(arena, place, accumulator->type), build_variable(arena, accumulator));
    if (schedule->grid_rank)
        wrap_in(arena, store, STMT_LEADER);
    LIST_PUSH(arena, reducer->after, store);
    add_to_finish(reducer, op, target, accumulator->type, offset);
}

/* Rewrites the section's bounds without the kernel's locals, so that they can be used at the kernel's start and end.
 * Returns false if that is impossible. */
static bool fix_section(struct reducer *reducer, struct section *section)
{
    struct plan *plan = reducer->plan;
    const struct stmt *body = reducer->schedule->body;
    const struct type *type = section->length ? section->base->type->target : section->base->type;
    if (!without_locals(plan->arena, body, section->base) ||
        !host_view(plan, reducer->kernel, reducer->schedule, build_size_of(plan->arena, type), HOST_CLAUSE))
        return false;
    if (!section->length)
        return true;
    struct expr *length = host_view(plan, reducer->kernel, reducer->schedule, section->length, HOST_CLAUSE);
    section->lower = without_locals(plan->arena, body, section->lower);
    if (length)
        section->length = pass_host_value(plan->arena, reducer->kernel, "length", length);
    return length && section->lower;
}

/* Returns the gang's accumulator, or null after an error. */
static struct variable *reduce_across_gangs(struct reducer *reducer, struct stmt *code, struct reduction reduction,
                                            bool is_per_lane)
{
    struct arena *arena = reducer->plan->arena;
    if (!fix_section(reducer, &reduction.section)) {
        diagnose_error(reducer->plan->diagnostics, code->span.begin ? code->span.begin : reducer->kernel->offset,
                       "gangs cannot reduce '%s', whose place or size is computed inside the construct; compute it "
                       "before the construct",
                       reduction.text);
        return NULL;
    }
    struct private_copy copy = make_accumulator(reducer, code, &reduction, is_per_lane);
    struct expr *target = without_locals(arena, reducer->schedule->body, copy.original);
    LIST_PUSH_ALL(arena, reducer->before, copy.declarations);
    if (is_per_lane && reducer->schedule->hardware.has_work_items)
        LIST_PUSH(arena, reducer->after,
                  reduction_combine_lanes(arena, reduction.op, build_variable(arena, copy.storage)));
    if (reducer->schedule->has_gangs)
        store_partial(reducer, reduction.op, copy.storage, target);
    else
        LIST_PUSH(arena, reducer->after, deliver(reducer, reduction.op, target, build_variable(arena, copy.storage)));
    return copy.storage;
}

/* Returns the loop, which is now inside a block. */
static struct stmt *reduce_across_lanes(struct reducer *reducer, struct stmt *block, struct reduction reduction,
                                        bool may_recheck)
{
    struct arena *arena = reducer->plan->arena;
    struct recheck recheck =
        may_recheck ? recheck_of_lanes(reducer->plan, reducer->kernel, block, &reduction) : (struct recheck){0};
    struct private_copy copy = make_accumulator(reducer, block, &reduction, true);
    struct expr *accumulator = build_variable(arena, copy.storage);
    struct stmt *loop = wrap_in_block(arena, block);
    declare_copy_in(arena, block, &copy);
    if (reducer->schedule->hardware.has_work_items)
        stmt_append(arena, block, reduction_combine_lanes(arena, reduction.op, accumulator));
    stmt_append(arena, block, deliver(reducer, reduction.op, copy.original, accumulator));
    surround_with_recheck(arena, block, recheck);
    LIST_PUSH(arena, loop->loop->accumulators, copy.storage);
    return loop;
}

static bool spans_gangs(const struct reducer *reducer, const struct stmt *loop, const struct reduction *reduction)
{
    if (!reducer->kernel || !reducer->schedule->has_gangs)
        return false;
    const struct variable *root = section_root(&reduction->section);
    bool is_constructs = !loop->loop->is_collapsed && reducer->kernel->form == KERNEL_REDUNDANT &&
                         loop->loop->directive == reducer->kernel->region->construct->directive;
    if ((!loop->loop->gang_dimension && !is_constructs) || (root && root->storage_plan))
        return false;
    return !root || root->type->kind == TYPE_POINTER ||
           !LIST_HAS(effects_of_stmt(reducer->plan->arena, reducer->schedule->body).declared, root);
}

/* Whether each team can keep its results in its first lane's accumulator. Then a work-group can combine them however it
 * is divided into teams. */
static bool can_reduce_in_teams(const struct reducer *reducer, const struct stmt *loop)
{
    if (!reducer->kernel || !(reducer->schedule->flags & ACCC_KERNEL_TEAMS) || !loop->loop->gang_dimension ||
        reducer->kernel->reductions.count || find_jump_out(group_row(loop)->body, JUMP_CONTINUE) ||
        code_calls_lane_routine(reducer->plan->arena, loop))
        return false;
    FOR_EACH (reduction, loop->loop->reductions)
        if (!spans_gangs(reducer, loop, &reduction) || reduction.section.length ||
            !type_is_arithmetic(reduction.section.base->type) ||
            (reduction.is_implicit && reduction.op != OPERATOR_ADD))
            return false;
    return true;
}

/* Each iteration has a result of its own, which the team's first lane adds to its accumulator. */
static void reduce_in_teams(struct reducer *reducer, struct stmt *loop, struct reduction reduction)
{
    struct arena *arena = reducer->plan->arena;
    struct variable *accumulator = reduce_across_gangs(reducer, loop, reduction, true);
    if (!accumulator)
        return;
    LIST_PUSH(arena, loop->loop->accumulators, accumulator);
    enum operator_kind op = accumulator->storage_plan->reduces;
    struct variable *own = build_temporary(arena, "own", accumulator->type);
    struct stmt *body = loop_block(arena, group_row(loop));
    replace_variable(arena, body, accumulator, own);
    stmt_prepend(arena, body, build_declare(arena, own, reduction_identity(arena, op, own->type)));
    struct expr *is_first = build_unary(arena, OPERATOR_NOT, build_provided(arena, "lane", &type_unsigned));
    stmt_append(arena, body,
                build_if(arena, is_first,
                         reduction_combine(arena, op, build_variable(arena, accumulator), build_variable(arena, own)),
                         NULL));
}

static bool reduce_loop(struct stmt *loop, void *context)
{
    struct reducer *reducer = context;
    struct arena *arena = reducer->plan->arena;
    if (loop->kind != STMT_FOR)
        return true;
    /* Placing one reduction rewrites the sections of the others, so each is read from the list again. */
    bool has_teams = can_reduce_in_teams(reducer, loop);
    for (size_t i = 0; i < loop->loop->reductions.count; i++) {
        const struct reduction *reduction = &loop->loop->reductions.items[i];
        bool needs_lanes = loop->loop->uses_lanes;
        if (has_teams) {
            reduce_in_teams(reducer, loop, clone_reduction(arena, reduction));
        } else if (spans_gangs(reducer, loop, reduction)) {
            bool is_per_lane = needs_lanes && reducer->kernel->form == KERNEL_NEST;
            struct variable *accumulator =
                reduce_across_gangs(reducer, loop, clone_reduction(arena, reduction), is_per_lane);
            if (accumulator && is_per_lane)
                LIST_PUSH(arena, loop->loop->accumulators, accumulator);
            needs_lanes &= accumulator && !is_per_lane;
        }
        if (needs_lanes)
            loop = reduce_across_lanes(reducer, loop, clone_reduction(arena, reduction), reduction->is_implicit);
    }
    walk_stmt(loop->body, &(struct visitor){.stmt = reduce_loop, .context = reducer});
    return false;
}

/* Reduces across pieces on the CPU. Each gang has a table at `offset` in its partial results, with an entry for each
 * iteration of the nest. It combines each piece that it runs into that iteration's entry. */
static void reduce_across_pieces(struct reducer *reducer, const struct reduction *reduction, int64_t offset)
{
    struct arena *arena = reducer->plan->arena;
    const struct pieces *pieces = reducer->schedule->pieces;
    const struct expr *scalar = reduction->section.base;
    struct combination combination = combination_of(arena, pieces->whole_loop, reduction);
    const struct type *table = type_array_of(arena, type_unqualified(arena, scalar->type), MOST_SPREAD_ROWS);
    struct expr *start = build_integer(arena, &type_long, offset);
    struct expr *own =
        build_binary(arena, OPERATOR_ADD, build_provided(arena, "partial", type_pointer_to(arena, &type_char)),
                     clone_expr(arena, start));
    own = build_cast(arena, handle_type(arena, table), own);

    struct variable *row = build_temporary(arena, "row", &type_long),
                    *gang = build_temporary(arena, "other", &type_long);
    struct stmt *clear = build_counted_loop(arena, row, clone_expr(arena, pieces->rows));
    clear->body = reduction_start(arena, combination.op, build_index(arena, own, build_variable(arena, row)));
    stmt_append(arena, pieces->start, clear);
    stmt_append(arena, pieces->reset, reduction_start(arena, combination.op, scalar));
    stmt_append(arena, pieces->save,
                reduction_combine(arena, combination.op, build_index(arena, own, pieces->row), scalar));

    struct stmt *gangs = build_counted_loop(arena, gang, build_provided(arena, "count", &type_long));
    reducer->drops_nan = combination.drops_nan;
    gangs->body = deliver(reducer, combination.op, scalar,
                          build_index(arena, partial_of(arena, gang, start, table), pieces->row));
    surround_with_recheck(arena, gangs,
                          recheck_of_lanes(reducer->plan, reducer->kernel, pieces->whole_loop, reduction));
    stmt_append(arena, pieces->combine, gangs);
}

/* A first stage of combining, in which all the lanes reduce the pieces' results to a few for each iteration of the
 * nest. Returns how many are left for each iteration. */
static struct expr *fold_pieces(struct reducer *reducer, enum operator_kind op, const struct expr *offset,
                                const struct type *type)
{
    enum { FOLDED_HALVINGS = 4 };
    struct arena *arena = reducer->plan->arena;
    const struct pieces *pieces = reducer->schedule->pieces;
    struct expr *halvings = build_binary(arena, OPERATOR_MIN, clone_expr(arena, pieces->halvings),
                                         build_integer(arena, &type_int, FOLDED_HALVINGS));
    struct expr *left = build_binary(arena, OPERATOR_SHIFT_LEFT, build_integer(arena, &type_long, 1), halvings);
    struct expr *width =
        build_binary(arena, OPERATOR_MULTIPLY, clone_expr(arena, left), clone_expr(arena, pieces->rows));
    struct expr *rounds = build_binary(
        arena, OPERATOR_SHIFT_LEFT, build_integer(arena, &type_long, 1),
        build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, pieces->halvings), clone_expr(arena, halvings)));
    struct variable *slot = build_temporary(arena, "slot", &type_long),
                    *round = build_temporary(arena, "round", &type_long);
    struct variable *other = build_temporary(arena, "other", &type_long);
    struct expr *total = build_variable(arena, build_temporary(arena, "total", type));
    struct stmt *slots = build_counted_loop(arena, slot, clone_expr(arena, width)),
                *later = build_counted_loop(arena, round, rounds);
    stmt_append(
        arena, later->body,
        build_declare(arena, other,
                      build_binary(arena, OPERATOR_ADD, build_variable(arena, slot),
                                   build_binary(arena, OPERATOR_MULTIPLY, build_variable(arena, round), width))));
    stmt_append(arena, later->body, reduction_combine(arena, op, total, partial_of(arena, other, offset, type)));
    stmt_append(arena, slots->body, build_declare(arena, total->variable, reduction_identity(arena, op, type)));
    stmt_append(arena, slots->body, later);
    stmt_append(arena, slots->body, build_initialization(arena, partial_of(arena, slot, offset, type), total));
    share_among_lanes(slots);
    stmt_append(arena, pieces->start, slots);
    return left;
}

/* Reduces across pieces on OpenCL. Each work-group runs one piece of one iteration, and so has one partial result. */
static void reduce_across_groups(struct reducer *reducer, const struct reduction *reduction, int64_t offset)
{
    struct arena *arena = reducer->plan->arena;
    const struct pieces *pieces = reducer->schedule->pieces;
    const struct expr *scalar = reduction->section.base;
    const struct type *type = type_unqualified(arena, scalar->type);
    struct combination combination = combination_of(arena, pieces->whole_loop, reduction);
    struct expr *start = build_integer(arena, &type_long, offset);
    struct expr *own =
        build_binary(arena, OPERATOR_ADD, build_provided(arena, "partial", type_pointer_to(arena, &type_char)),
                     clone_expr(arena, start));
    stmt_append(arena, pieces->reset, reduction_start(arena, combination.op, scalar));
    stmt_append(arena, pieces->save,
                build_initialization(arena, object_at(arena, own, type), clone_expr(arena, scalar)));

    struct variable *piece = build_temporary(arena, "piece", &type_long),
                    *gang = build_temporary(arena, "other", &type_long);
    struct stmt *all = build_counted_loop(arena, piece, fold_pieces(reducer, combination.op, start, type));
    struct expr *first =
        build_binary(arena, OPERATOR_MULTIPLY, build_variable(arena, piece), clone_expr(arena, pieces->rows));
    stmt_append(arena, all->body,
                build_declare(arena, gang,
                              build_cast(arena, &type_long,
                                         build_binary(arena, OPERATOR_ADD, first, clone_expr(arena, pieces->row)))));
    reducer->drops_nan = combination.drops_nan;
    stmt_append(arena, all->body, deliver(reducer, combination.op, scalar, partial_of(arena, gang, start, type)));
    surround_with_recheck(arena, all, recheck_of_lanes(reducer->plan, reducer->kernel, pieces->whole_loop, reduction));
    stmt_append(arena, pieces->combine, all);
}

static void reduce_pieces(struct reducer *reducer)
{
    int64_t offset = 0;
    FOR_EACH (reduction, reducer->schedule->pieces->reductions) {
        const struct hardware *hardware = &reducer->schedule->hardware;
        (hardware->has_work_items ? reduce_across_groups : reduce_across_pieces)(reducer, &reduction, offset);
        offset += piece_result_bytes(hardware, &reduction);
    }
}

static void place_recheck(struct arena *arena, const struct kernel *kernel, struct schedule *schedule)
{
    struct recheck recheck = {.before = clone_code(arena, kernel->recheck.before),
                              .after = clone_code(arena, kernel->recheck.after)};
    if (schedule->finish && schedule->hardware.has_work_items) {
        /* Only the first lane stores the results, so only that lane may read them for the recheck. */
        struct stmt *loads = build_block(arena);
        FOR_EACH (declaration, recheck.before->children) {
            stmt_append(arena, loads,
                        build_initialization(arena, build_variable(arena, declaration->variable), declaration->value));
            declaration->value = NULL;
        }
        wrap_in(arena, loads, STMT_LEADER);
        stmt_prepend(arena, schedule->finish, loads);
        wrap_in(arena, recheck.after, STMT_LEADER);
    }
    surround_with_recheck(arena, schedule->finish ? schedule->finish : schedule->body, recheck);
}

void place_reductions(struct plan *plan, struct kernel *kernel)
{
    FOR_EACH_SCHEDULE (schedule, kernel) {
        struct reducer reducer = {plan, kernel, .schedule = schedule};
        if (schedule->pieces)
            reduce_pieces(&reducer);
        FOR_EACH (reduction, kernel->reductions)
            reduce_across_gangs(&reducer, schedule->body, clone_reduction(plan->arena, &reduction), false);
        walk_stmt(schedule->body, &(struct visitor){.stmt = reduce_loop, .context = &reducer});
        FOR_EACH (stmt, reducer.before)
            block_insert(plan->arena, schedule->body, stmt_at, stmt);
        FOR_EACH (stmt, reducer.after)
            stmt_append(plan->arena, schedule->body, stmt);
        if (kernel->recheck.after)
            place_recheck(plan->arena, kernel, schedule);
    }
    /* The sequential reference of -acc=check runs the same marked updates, so it needs the recheck too. */
    if (plan->options->check)
        surround_with_recheck(plan->arena, kernel->body, kernel->recheck);
}

void place_routine_reductions(struct plan *plan, struct schedule *schedule)
{
    struct reducer reducer = {plan, .schedule = schedule};
    walk_stmt(schedule->body, &(struct visitor){.stmt = reduce_loop, .context = &reducer});
}
