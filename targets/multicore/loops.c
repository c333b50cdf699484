/* A gang takes one block of a group's iterations, and walks it row by row so that the innermost loop stays a plain
 * counted one. A SIMD reduction keeps an array of accumulators: that is several vectors' worth, which hides the
 * operator's latency, and it needs no leave to reassociate. */
#include "lowering/rewrite.h"
#include "lowering/schedule/elementwise.h"
#include "lowering/schedule/groups.h"
#include "targets/multicore/multicore.h"

enum { ACCUMULATOR_BYTES = 128, MOST_LANES = 32 };

struct row {
    const struct counted_loop *loop;
    const struct loop_plan *plan;
    const struct stmt *body;
    const char *next, *end; /* iterations; `next` is a variable */
};

/* The signed distance between indices if the loop can run on its own index, which vectorisers see through; else 0. */
static int64_t native_step(const struct loop_form *form)
{
    const struct type *type = form->index->type;
    int64_t step = 0;
    if (type->kind != TYPE_INTEGER || type->size < type_int.size || !expr_constant(form->step, &step) ||
        step > INT32_MAX / MOST_LANES)
        return 0;
    if (!type->is_signed)
        return step == 1 && !form->subtracts && form->comparison == OPERATOR_LESS;
    return form->subtracts ? -step : step;
}

static void print_plain_row(struct printer *printer, const struct row *row, bool is_simd)
{
    size_t scope = print_enter_scope(printer);
    int64_t step = native_step(&row->loop->form);
    const char *pragma = is_simd ? "#pragma omp simd\n" : "";
    if (step) {
        const char *type = print_type(printer, row->loop->form.index->type);
        const char *start = print_index_at(printer, row->loop, row->next);
        const char *end = print_index_at(printer, row->loop, row->end);
        const char *stop = print_temporary(printer, "stop");
        const char *index = print_bind(printer, row->loop->form.index);
        PRINT(printer, "%s %s, %s = %s;", type, index, stop, end);
        PRINT(printer, "%sfor (%s = %s; %s %c %s; %s += %ld) {", pragma, index, start, index, step > 0 ? '<' : '>',
              stop, index, (long)step);
    } else {
        const char *at = print_temporary(printer, "at");
        PRINT(printer, "unsigned long %s;\n%sfor (%s = %s; %s < %s; %s++) {", at, pragma, at, row->next, at, row->end,
              at);
        print_index(printer, row->loop, print_index_at(printer, row->loop, at));
    }
    print_body(printer, row->body);
    PRINT(printer, "}");
    print_leave_scope(printer, scope);
}

static int lane_count(variable_list accumulators)
{
    uint64_t bytes = 0;
    FOR_EACH (accumulator, accumulators)
        bytes += accumulator->type->size;
    int lanes = MOST_LANES;
    while (lanes > 8 && (uint64_t)lanes * bytes > ACCUMULATOR_BYTES * (accumulators.count > 1 ? 2 : 1))
        lanes /= 2;
    return lanes;
}

static struct expr *element_of(struct arena *arena, struct expr *array, struct expr *position)
{
    return build_index(arena, clone_expr(arena, array), position);
}

/* Pairwise, so that the halves combine as vectors. */
static void print_lane_total(struct printer *printer, struct variable *accumulator, struct expr *array,
                             struct expr *lane, int lanes)
{
    struct arena *arena = printer->arena;
    enum operator_kind op = accumulator->storage_plan->reduces;
    const char *name = print_expr(printer, lane, PRECEDENCE_POSTFIX);
    for (int half = lanes / 2; half; half /= 2) {
        struct expr *other = build_binary(arena, OPERATOR_ADD, lane, build_integer(arena, &type_int, half));
        PRINT(printer, "for (%s = 0; %s < %d; %s++)", name, name, half, name);
        printer->out->depth++;
        print_stmt(printer,
                   reduction_combine(arena, op, element_of(arena, array, lane), element_of(arena, array, other)));
        printer->out->depth--;
    }
    print_stmt(printer, reduction_combine(arena, op, build_variable(arena, accumulator),
                                          element_of(arena, array, build_integer(arena, &type_int, 0))));
}

static void print_strips(struct printer *printer, const struct row *row)
{
    struct arena *arena = printer->arena;
    variable_list accumulators = row->plan->accumulators;
    int lanes = lane_count(accumulators);
    size_t outer = print_enter_scope(printer);
    PRINT(printer, "if (%s - %s >= %d) {", row->end, row->next, 2 * lanes);
    struct expr *lane = print_named_value(printer, "lane", &type_int, NULL);
    const char *at = print_expr(printer, lane, PRECEDENCE_POSTFIX);
    expr_list arrays = {0};
    FOR_EACH (accumulator, accumulators) {
        LIST_PUSH(arena, arrays,
                  print_named_value(printer, "lanes", type_array_of(arena, accumulator->type, lanes), NULL));
        print_stmt(printer, reduction_start(arena, accumulator->storage_plan->reduces, arrays.items[accumulator_at]));
    }
    PRINT(printer, "for (; %s - %s >= %d; %s += %d) {", row->end, row->next, lanes, row->next, lanes);
    size_t scope = print_enter_scope(printer);
    int64_t step = native_step(&row->loop->form);
    const char *value = print_index_at(printer, row->loop, arena_format(arena, "(%s + %s)", row->next, at));
    if (step) {
        const char *base = print_temporary(printer, "base");
        PRINT(printer, "%s = %s;", print_declarator(printer, row->loop->form.index->type, base),
              print_index_at(printer, row->loop, row->next));
        value = step == 1 ? arena_format(arena, "%s + %s", base, at)
                          : arena_format(arena, "%s + %s * %ld", base, at, (long)step);
    }
    PRINT(printer, "#pragma omp simd\nfor (%s = 0; %s < %d; %s++) {", at, at, lanes, at);
    print_index(printer, row->loop, value);
    FOR_EACH (accumulator, accumulators)
        print_bind_as(printer, accumulator,
                      print_expr(printer, element_of(arena, arrays.items[accumulator_at], lane), PRECEDENCE_POSTFIX));
    print_body(printer, row->body);
    PRINT(printer, "}\n}");
    print_leave_scope(printer, scope);
    FOR_EACH (accumulator, accumulators)
        print_lane_total(printer, accumulator, arrays.items[accumulator_at], lane, lanes);
    PRINT(printer, "}");
    print_leave_scope(printer, outer);
}

static void print_row(struct printer *printer, const struct row *row)
{
    if (row->plan->accumulators.count)
        print_strips(printer, row);
    print_plain_row(printer, row, row->plan->uses_lanes && !row->plan->accumulators.count);
}

/* Divides once for the gang's first row; after that the outer indices count like an odometer. */
static void print_rows(struct printer *printer, const struct counted_loop *loops, size_t count, struct row block)
{
    struct arena *arena = printer->arena;
    const char **places = (const char **)arena_allocate(arena, count * sizeof(const char *));
    PRINT(printer, "if (%s < %s) {", block.next, block.end);
    for (size_t i = 0; i < count; i++) {
        places[i] = print_temporary(printer, "place");
        PRINT(printer, "unsigned long %s = %s / %s %% %s;", places[i], block.next,
              i + 1 < count ? print_product(printer, loops + i + 1, count - i - 1) : "1", loops[i].trips);
    }
    struct row row = {&loops[count - 1], block.plan, block.body, places[count - 1],
                      print_temporary(printer, "row_end")};
    PRINT(printer, "do {\nunsigned long %s = %s + (%s - %s);", row.end, row.next, block.end, block.next);
    PRINT(printer, "if (%s > %s)\n    %s = %s;", row.end, row.loop->trips, row.end, row.loop->trips);
    PRINT(printer, "%s += %s - %s;", block.next, row.end, row.next);
    for (size_t i = 0; i + 1 < count; i++)
        print_index(printer, &loops[i], print_index_at(printer, &loops[i], places[i]));
    print_row(printer, &row);
    PRINT(printer, "%s = 0;", row.next);
    for (size_t i = count - 2; i > 0; i--)
        PRINT(printer, "if (++%s == %s) {\n%s = 0;", places[i], loops[i].trips, places[i]);
    PRINT(printer, "%s++;", places[0]);
    for (size_t i = count - 2; i > 0; i--)
        PRINT(printer, "}");
    PRINT(printer, "} while (%s < %s);\n}", block.next, block.end);
}

/* Declares the first iteration and the end of what the gang runs; with a chunk size, inside a loop left open. */
static void print_share(struct printer *printer, const struct loop_plan *plan, const char *total,
                        const struct row *block)
{
    int dimension = plan->gang_dimension - 1;
    if (dimension < 0) {
        PRINT(printer, "unsigned long %s = 0, %s = %s;", block->next, block->end, total);
        return;
    }
    const char *id = arena_format(printer->arena, "__acc_gang->id[%d]", dimension);
    const char *size = arena_format(printer->arena, "__acc_gang->size[%d]", dimension);
    if (!plan->chunk) {
        PRINT(printer, "unsigned long %s = __acc_block_start(%s, %s, %s);", block->next, total, id, size);
        PRINT(printer, "unsigned long %s = __acc_block_start(%s, %s + 1, %s);", block->end, total, id, size);
        return;
    }
    const char *chunk = print_temporary(printer, "chunk");
    const char *start = print_temporary(printer, "start");
    PRINT(printer, "long %s = %s;\nunsigned long %s;", chunk, print_expr(printer, plan->chunk, PRECEDENCE_ASSIGN),
          start);
    PRINT(printer, "if (%s < 1)\n    %s = 1;", chunk, chunk);
    PRINT(printer, "for (%s = %s * %s; %s < %s; %s += %s * %s) {", start, id, chunk, start, total, start, size, chunk);
    PRINT(printer, "unsigned long %s = %s, %s = %s - %s > %s ? %s + %s : %s;", block->next, start, block->end, total,
          start, chunk, start, chunk, total);
}

void multicore_print_loop(struct printer *printer, const struct stmt *loop)
{
    size_t scope = print_enter_scope(printer);
    stmt_list group = group_loops(printer->arena, loop);
    const struct counted_loop *loops = print_group_bounds(printer, group);
    struct row block = {loops, loop->loop, group.items[group.count - 1]->body, print_temporary(printer, "next"),
                        print_temporary(printer, "end")};
    print_share(printer, loop->loop, print_product(printer, loops, group.count), &block);
    if (group.count == 1)
        print_row(printer, &block);
    else
        print_rows(printer, loops, group.count, block);
    if (loop->loop->gang_dimension && loop->loop->chunk)
        PRINT(printer, "}");
    print_group_end(printer, group);
    print_leave_scope(printer, scope);
}
