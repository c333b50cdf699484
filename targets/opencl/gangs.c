/* Prints the statements that involve a gang's lanes or several gangs: parallel loops, barriers, reductions across
 * lanes, and variables in shared or scratch memory. Neighbouring lanes take neighbouring iterations. */
#include "accc_abi.h"
#include "frontend/tree/query.h"
#include "lowering/elementwise.h"
#include "lowering/groups.h"
#include "targets/opencl/dialect.h"
#include "targets/opencl/grids.h"

static bool has_lanes(const struct printer *printer)
{
    const struct schedule *schedule = opencl_current(printer)->schedule;
    return schedule && !(schedule->flags & ACCC_KERNEL_ONE_LANE);
}

/* ---- Loops ---- */

/* Opens a loop over the iterations from `first` to `end`, `step` apart, and declares the indices. If the index has at
 * most 32 bits, so does the counter, and its step saturates so that it cannot wrap. With a null `step`, the loop runs
 * at most once. Returns the counter's name. */
static const char *open_strided(struct printer *printer, struct printed_loop *loops, size_t count, const char *first,
                                const char *end, const char *step)
{
    const char *at = count == 1 ? print_loop_temporary(printer, loops, "at") : print_temporary(printer, "at");
    bool is_narrow = count == 1 && loops->form.index->type->size <= type_int.size;
    loops->counter = is_narrow ? &type_unsigned : &type_unsigned_long;
    if (!step)
        PRINT(printer, "for (%s %s = %s; %s < %s; %s = -1) {", is_narrow ? "uint" : "ulong", at, first, at,
              FORMAT(is_narrow ? "(uint)%s" : "%s", end), at);
    else if (is_narrow)
        PRINT(printer, "for (uint %s = %s; %s < (uint)%s; %s = add_sat(%s, ACC_STEP((uint)%s))) {", at, first, at, end,
              at, at, step);
    else
        PRINT(printer, "for (ulong %s = %s; %s < %s; %s += ACC_STEP(%s)) {", at, first, at, end, at, step);
    print_indices(printer, loops, count, at);
    return at;
}

static int open_grid(struct printer *printer, const struct stmt *loop, struct printed_loop *loops)
{
    const struct schedule *schedule = opencl_current(printer)->schedule;
    int rank = schedule->grid_rank;
    if (!(schedule->flags & ACCC_KERNEL_ONE_STEP)) {
        opencl_open_grid_shares(printer, loop, loops);
        return rank;
    }
    for (int dimension = rank - 1; dimension >= 0; dimension--) {
        size_t count = grid_loops(printer->arena, loop, dimension).count;
        open_strided(printer, loops, count, FORMAT("get_global_id(%d)", dimension),
                     print_product(printer, loops, count), NULL);
        loops += count;
    }
    return rank;
}

/* Opens an unrolled lane loop, whose trip count is computed first. The number of lanes is a power of two. */
static void open_unrolled_lanes(struct printer *printer, const struct printed_loop *loop, int factor)
{
    const char *steps = print_temporary(printer, "steps"), *step = print_temporary(printer, "step");
    const char *count = FORMAT("acc_lane < (uint)%s ? (((uint)%s - 1 - acc_lane) >> (31 - clz(acc_lanes))) + 1 : 0",
                               loop->trips, loop->trips);
    PRINT(printer, "#pragma unroll %d\nfor (uint %s = 0, %s = %s; %s < %s; %s++) {", factor, step, steps, count, step,
          steps, step);
    print_indices(printer, loop, 1, FORMAT("(acc_lane + %s * acc_lanes)", step));
}

static void need_slots(struct printer *printer, uint64_t bytes)
{
    struct opencl_function *current = opencl_current(printer);
    current->slot_bytes = bytes > current->slot_bytes ? bytes : current->slot_bytes;
}

/* Prints the rest of a block that sets `length` to the inner loop's trip count in iteration number `at`. */
static void print_length(struct printer *printer, const struct stmt *loop, struct printed_loop *loops,
                         const char *length, const char *at)
{
    size_t scope = print_enter_scope(printer);
    print_indices(printer, loops, (size_t)loop->loop->depth, at);
    PRINT(printer, "%s = %s;\n}", length,
          print_expr(printer, group_row(loop)->body->children.items[0]->value, PRECEDENCE_ASSIGN));
    print_leave_scope(printer, scope);
}

/* The work-group takes a batch of iterations, samples the lengths of their inner loops, and divides its lanes into
 * teams of a suitable size (the device library's 2-rows.cl). */
static int open_fitted_teams(struct printer *printer, const struct stmt *loop, struct printed_loop *loops)
{
    size_t count = (size_t)loop->loop->depth;
    const char *total = print_product(printer, loops, count), *batch = print_temporary(printer, "batch");
    const char *first = print_temporary(printer, "first"), *size = print_temporary(printer, "size");
    const char *length = print_temporary(printer, "seen"), *shift = print_temporary(printer, "team_shift");
    const char *at = print_temporary(printer, "at");
    loops->counter = &type_unsigned_long;
    PRINT(printer, "const uint %s = acc_batch(%s, ACC_TEAMS);", batch, total);
    PRINT(printer, "for (ulong %s = acc_gang * get_local_size(1) * %s; %s < %s; %s += ACC_STEP(ACC_TEAMS * %s)) {",
          first, batch, first, total, first, batch);
    PRINT(printer, "const uint %s = min((ulong)get_local_size(1) * %s, (ulong)%s - %s);", size, batch, total, first);
    PRINT(printer, "ulong %s;\n{", length);
    print_length(printer, loop, loops, length, FORMAT("(%s + ACC_SAMPLED_ROW(%s))", first, size));
    PRINT(printer, "const uint %s = acc_fit_teams(%s, %s);", shift, length, batch);
    PRINT(printer, "if (ACC_MAY_BE_LONG(%s, %s)) {", shift, size);
    print_length(printer, loop, loops, length, FORMAT("(%s + ACC_OWN_ROW(%s))", first, shift));
    PRINT(printer, "ACC_FOR_TURNS(%s, %s, %s) {", length, shift, size);
    PRINT(printer, "ACC_START_TURN(%d, %s);", loop->loop->has_like_teams, size);
    PRINT(printer, "const ulong %s = %s + ACC_ROW_OF_TURN;", at, first);
    print_indices(printer, loops, count, at);
    return 2;
}

static int open_shared_loop(struct printer *printer, const struct stmt *loop, struct printed_loop *loops)
{
    const struct opencl_function *current = opencl_current(printer);
    const struct loop_plan *plan = loop->loop;
    size_t count = (size_t)plan->depth;
    const char *total = print_product(printer, loops, count);
    if (plan->unroll_factor) {
        open_unrolled_lanes(printer, loops, plan->unroll_factor);
        return 1;
    }
    if (!plan->gang_dimension) {
        open_strided(printer, loops, count, "acc_lane", total, "acc_lanes");
        return 1;
    }
    if (current->schedule && current->schedule->grid_rank)
        return open_grid(printer, loop, loops);
    if (plan->fits_teams)
        return open_fitted_teams(printer, loop, loops);
    if (current->schedule && current->schedule->flags & ACCC_KERNEL_WARP_GANGS) {
        PRINT(printer, "{\nACC_JOIN_TEAM(get_local_size(0));");
        const char *at = open_strided(printer, loops, count, "ACC_TEAM", total, "ACC_TEAMS");
        PRINT(printer, "ACC_START_ITERATION(%d, %s, %s);", plan->has_like_teams, at, total);
        return 2;
    }
    if (current->function->kernel && current->function->kernel->form == KERNEL_NEST) {
        open_strided(printer, loops, count, "acc_gang", total, "acc_gangs");
        return 1;
    }
    /* Gang loops with equal bounds must be divided in the same way, whether or not they use lanes (OpenACC 2.9.2). */
    const char *first = print_temporary(printer, "next"), *end = print_temporary(printer, "end");
    const char *id = FORMAT("acc_gang_id(%s, %d)", opencl_context(printer), plan->gang_dimension - 1);
    const char *size = FORMAT("acc->shape.gangs[%d]", plan->gang_dimension - 1);
    PRINT(printer, "{");
    print_gang_share(printer, plan, (struct gang_share){first, end, total, id, size, "acc_block_start"});
    open_strided(printer, loops, count, plan->uses_lanes ? FORMAT("min(%s + acc_lane, %s)", first, end) : first, end,
                 plan->uses_lanes ? "acc_lanes" : "1");
    return plan->chunk ? 3 : 2;
}

/* A grid's lanes need not leave together. Only reductions follow its loop, and a stopped lane does them no harm. */
static void close_stretch(struct printer *printer)
{
    if (!opencl_close_stretch(printer) || opencl_current(printer)->schedule->grid_rank)
        return;
    PRINT(printer, "#if ACC_STOPS");
    opencl_print_stop_together(printer);
    PRINT(printer, "#endif");
}

static void print_leader(struct printer *printer, const struct stmt *stmt)
{
    bool is_stretch = has_lanes(printer) && opencl_open_stretch(printer);
    PRINT(printer, "if (acc_lane == 0) {");
    print_body(printer, stmt->body);
    PRINT(printer, "}");
    if (is_stretch)
        close_stretch(printer);
}

static void print_shared_loop(struct printer *printer, const struct stmt *loop)
{
    bool is_stretch = has_lanes(printer) && (loop->loop->uses_lanes || opencl_current(printer)->schedule->grid_rank) &&
                      opencl_open_stretch(printer);
    struct printed_loop *loops = print_group_bounds(printer, group_loops(printer->arena, loop));
    size_t scope = print_enter_scope(printer);
    int braces = open_shared_loop(printer, loop, loops);
    print_body(printer, group_row(loop)->body);
    while (braces--)
        PRINT(printer, "}");
    print_leave_scope(printer, scope);
    if (is_stretch)
        close_stretch(printer);
}

/* ---- Lanes working together ---- */

static void print_combine(struct printer *printer, const struct stmt *stmt)
{
    struct arena *arena = printer->arena;
    size_t scope = print_enter_scope(printer);
    const struct type *type = type_unqualified(arena, stmt->value->type);
    struct expr *combined = reduction_apply(arena, stmt->op, opencl_verbatim(printer, type, "acc_a"),
                                            opencl_verbatim(printer, type, "acc_b"));
    bool is_bit_field = expr_is_bit_field(stmt->value);
    struct expr *value = is_bit_field ? print_named_value(printer, "bits", type, stmt->value) : stmt->value;
    need_slots(printer, type->size);
    PRINT(printer, "ACC_COMBINE(%s, %s, %s);", print_type(printer, type),
          print_expr(printer, value, PRECEDENCE_POSTFIX), print_expr(printer, combined, PRECEDENCE_ASSIGN));
    if (is_bit_field) {
        print_stmt(printer, build_initialization(arena, stmt->value, value));
        return; /* stay in the scope, so that the temporary's name is not reused */
    }
    print_leave_scope(printer, scope);
}

/* ---- Variables in local, scratch or heap memory ---- */

static const char *renew_heap_array(struct printer *printer, const struct stmt *declaration)
{
    const struct region_storage *storage = declaration->variable->storage_plan;
    stmt_list arrays = opencl_current(printer)->heap_arrays;
    size_t number = 0;
    while (arrays.items[number] != declaration)
        number++;
    const char *array = FORMAT("acc_array_%zu", number);
    const char *renewal =
        FORMAT("%s = acc_renew(%s, %s, %s)", array, opencl_heap_context(printer), array,
               print_expr(printer, build_size_of(printer->arena, storage->object), PRECEDENCE_ASSIGN));
    if (storage->is_per_lane || !has_lanes(printer))
        return FORMAT("(%s)", renewal);
    need_slots(printer, type_long.size);
    PRINT(printer, "ACC_BARRIER;\nif (acc_lane == 0)\n    acc_slots[0] = %s;\nACC_BARRIER;", renewal);
    const char *address = print_temporary(printer, "address");
    PRINT(printer, "ulong %s = acc_slots[0];\nACC_BARRIER;", address);
    return address;
}

void opencl_print_heap_release(struct printer *printer)
{
    stmt_list arrays = opencl_current(printer)->heap_arrays;
    bool is_shared = false;
    FOR_EACH (declaration, arrays)
        is_shared |= !declaration->variable->storage_plan->is_per_lane;
    if (is_shared && has_lanes(printer))
        PRINT(printer, "ACC_BARRIER;");
    for (size_t i = 0; i < arrays.count; i++)
        PRINT(printer, "acc_free_in(%s, (acc_any void *)acc_array_%zu);", opencl_heap_context(printer), i);
}

static bool print_provided(struct printer *printer, const struct stmt *declaration)
{
    const struct variable *handle = declaration->variable;
    const struct region_storage *storage = handle->storage_plan;
    if (!storage || storage->space < SPACE_GANG_LOCAL)
        return false;
    if (storage->space == SPACE_GANG_LOCAL)
        return true; /* already declared: OpenCL wants local variables at the top of the kernel */
    const char *address = storage->space == SPACE_HEAP
                              ? renew_heap_array(printer, declaration)
                              : FORMAT("ACC_%s_SCRATCH + %s", storage->space == SPACE_GANG_SCRATCH ? "GANG" : "LANE",
                                       print_expr(printer, storage->offset, PRECEDENCE_UNARY));
    PRINT(printer, "%s = ACC_AT(%s, %s);", print_declarator(printer, handle->type, print_bind(printer, handle)),
          print_type(printer, handle->type), address);
    return true;
}

static bool holds_array(const struct type *type)
{
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->members.count; i++)
        if (holds_array(type->record->members.items[i]->type))
            return true;
    return type->kind == TYPE_ARRAY;
}

static void mark_small_array(struct printer *printer, const struct variable *variable)
{
    enum { SMALL_ARRAY_BYTES = 256 };
    if (holds_array(variable->type) && variable->type->size < SMALL_ARRAY_BYTES)
        PRINT(printer, "ACC_SMALL_ARRAY");
}

bool opencl_print_gang_stmt(struct printer *printer, const struct stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_FOR:
        if (stmt->loop->depth)
            print_shared_loop(printer, stmt);
        else if (stmt->loop->is_unrolled)
            PRINT(printer, "#pragma unroll");
        else if (stmt->loop->unroll_factor)
            PRINT(printer, "#pragma unroll %d", stmt->loop->unroll_factor);
        return stmt->loop->depth;
    case STMT_DECLARE:
        mark_small_array(printer, stmt->variable);
        return print_provided(printer, stmt);
    case STMT_LEADER:
        print_leader(printer, stmt);
        return true;
    case STMT_BARRIER:
        if (has_lanes(printer))
            PRINT(printer, "ACC_BARRIER;");
        return true;
    case STMT_COMBINE:
        if (has_lanes(printer))
            print_combine(printer, stmt);
        return true;
    default:
        return false;
    }
}
