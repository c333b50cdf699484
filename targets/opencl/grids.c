/* Prints a grid's loops as macros from the device library's 2-grids.cl, because the device decides which iterations
 * each work-item runs. */
#include "targets/opencl/grids.h"

#include "lowering/elementwise.h"
#include "lowering/groups.h"
#include "targets/opencl/dialect.h"

enum { USUAL_STRIP = 64 };

/* The `take` and `put` arguments of ACC_GRID_ROW, which load and save the reductions' accumulators. */
struct exchange {
    const char *take, *put;
};

static struct exchange print_accumulators(struct printer *printer, const struct stmt *group, int width)
{
    struct arena *arena = printer->arena;
    struct exchange exchange = {"(void)0", "(void)0"};
    bool is_first = true;
    FOR_EACH_OF (loop, group_loops(arena, group)) {
        FOR_EACH (accumulator, loop->loop->accumulators) {
            const struct type *type = type_unqualified(arena, accumulator->type);
            if (!type_is_arithmetic(type) || type_is_emulated(type))
                continue;
            const char *name = print_variable(printer, accumulator);
            struct expr *combined =
                reduction_apply(arena, accumulator->storage_plan->reduces, opencl_verbatim(printer, type, "acc_a"),
                                opencl_verbatim(printer, type, "acc_b"));
            PRINT(printer, "ACC_GRID_REDUCES(%s, %s, %d, (%s))", print_type(printer, type), name, width,
                  print_expr(printer, combined, PRECEDENCE_ASSIGN));
            exchange.take = is_first ? FORMAT("ACC_TAKE(%s)", name) : FORMAT("%s, ACC_TAKE(%s)", exchange.take, name);
            exchange.put = is_first ? FORMAT("ACC_PUT(%s)", name) : FORMAT("%s, ACC_PUT(%s)", exchange.put, name);
            is_first = false;
        }
    }
    return exchange;
}

void opencl_open_grid_shares(struct printer *printer, const struct stmt *loop, struct printed_loop *loops)
{
    const struct schedule *schedule = opencl_current(printer)->schedule;
    int row = schedule->row_lanes;
    int width = schedule->stages && row > 0 && !(row & (row - 1)) ? row : USUAL_STRIP;
    struct exchange exchange = print_accumulators(printer, loop, width);
    for (int dimension = schedule->grid_rank - 1; dimension >= 0; dimension--) {
        size_t count = grid_loops(printer->arena, loop, dimension).count;
        const char *trips = print_product(printer, loops, count);
        const char *at = count == 1 ? print_loop_temporary(printer, loops, "at") : print_temporary(printer, "at");
        bool is_narrow = count == 1 && loops->form.index->type->size <= type_int.size;
        const char *counter = is_narrow ? "uint" : "ulong";
        loops->counter = is_narrow ? &type_unsigned : &type_unsigned_long;
        if (dimension)
            PRINT(printer, "ACC_GRID_LOOP(%s, %s, %d, %s) {", counter, at, dimension, trips);
        else
            PRINT(printer, "ACC_GRID_ROW(%s, %s, %s, %d, (%s), (%s)) {", counter, at, trips, width, exchange.take,
                  exchange.put);
        print_indices(printer, loops, count, at);
        loops += count;
    }
}
