/* Prints a parallel loop, or a group of collapsed ones, for the CPU. Each gang takes a block of the iterations. It goes
 * through the block one row of the innermost loop at a time, so that this loop stays a plain counted one. */
#include "lowering/groups.h"
#include "lowering/rewrite.h"
#include "targets/multicore/multicore.h"

/* The indices of the gang's first row are found by division. After that the outer indices count like an odometer. */
static void print_rows(struct printer *printer, const struct printed_loop *loops, size_t count, struct row block)
{
    size_t scope = print_enter_scope(printer);
    const char **places = (const char **)arena_allocate(printer->arena, count * sizeof(const char *));
    PRINT(printer, "if (%s < %s) {", block.next, block.end);
    for (size_t i = 0; i < count; i++) {
        places[i] = print_loop_temporary(printer, &loops[i], "next");
        PRINT(printer, "unsigned long %s = %s;", places[i], print_place(printer, loops, count, i, block.next));
    }
    struct row row = {&loops[count - 1], block.stmt, .next = places[count - 1],
                      .end = print_loop_temporary(printer, &loops[count - 1], "end")};
    PRINT(printer, "do {\nunsigned long %s = %s + (%s - %s);", row.end, row.next, block.end, block.next);
    PRINT(printer, "if (%s > %s)\n    %s = %s;", row.end, row.loop->trips, row.end, row.loop->trips);
    PRINT(printer, "%s += %s - %s;", block.next, row.end, row.next);
    for (size_t i = 0; i + 1 < count; i++)
        print_index(printer, &loops[i], print_index_at(printer, &loops[i], places[i]));
    multicore_print_row(printer, &row);
    PRINT(printer, "%s = 0;", row.next);
    for (size_t i = count - 2; i > 0; i--)
        PRINT(printer, "if (++%s == %s) {\n%s = 0;", places[i], loops[i].trips, places[i]);
    PRINT(printer, "%s++;", places[0]);
    for (size_t i = count - 2; i > 0; i--)
        PRINT(printer, "}");
    PRINT(printer, "} while (%s < %s);\n}", block.next, block.end);
    print_leave_scope(printer, scope);
}

/* Divides a loop among the gangs in multiples of its grain. Only a kernel's outermost nest is divided this way, so the
 * gangs have one dimension. */
static void print_share_of_strips(struct printer *printer, const struct row *block, const char *total)
{
    enum { BUSY_GANGS = 32 };
    const struct row_plan *plan = &block->stmt->loop->row;
    for (int is_end = 0; is_end <= 1; is_end++)
        PRINT(printer, "unsigned long %s = __acc_strips_start(%s, __acc_gang->id[0]%s, __acc_gang->size[0], %d, %d);",
              is_end ? block->end : block->next, total, is_end ? " + 1" : "", plan->grain,
              plan->is_balanced ? BUSY_GANGS : -1);
}

void multicore_print_loop(struct printer *printer, const struct stmt *loop)
{
    stmt_list group = group_loops(printer->arena, loop);
    const struct printed_loop *loops = print_group_bounds(printer, group);
    const char *total = loops->trips;
    struct row block = {.loop = loops, .stmt = group_row(loop)};
    if (group.count > 1) {
        total = print_temporary(printer, "total");
        PRINT(printer, "unsigned long %s = %s * %s;", total, loops->trips,
              print_product(printer, loops + 1, group.count - 1));
    }
    block.next = group.count > 1 ? print_temporary(printer, "next") : print_loop_temporary(printer, loops, "next");
    block.end = group.count > 1 ? print_temporary(printer, "end") : print_loop_temporary(printer, loops, "end");
    int dimension = loop->loop->gang_dimension - 1;
    if (dimension < 0)
        PRINT(printer, "unsigned long %s = 0, %s = %s;", block.next, block.end, total);
    else if (block.stmt->loop->row.grain)
        print_share_of_strips(printer, &block, total);
    else
        print_gang_share(printer, loop->loop,
                         (struct gang_share){block.next, block.end, total, FORMAT("__acc_gang->id[%d]", dimension),
                                             FORMAT("__acc_gang->size[%d]", dimension), "__acc_block_start"});
    if (group.count == 1)
        multicore_print_row(printer, &block);
    else
        print_rows(printer, loops, group.count, block);
    if (loop->loop->gang_dimension && loop->loop->chunk)
        PRINT(printer, "}");
}
