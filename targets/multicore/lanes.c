/* One row of a loop's iterations, as SIMD code. A reduction keeps an array of accumulators: that is several vectors'
 * worth, which hides the operator's latency, and it needs no leave to reassociate. Streaming stores gather in such an
 * array too, which then goes to memory as whole cache lines. */
#include "lowering/rewrite.h"
#include "lowering/schedule/elementwise.h"
#include "lowering/transform/transform.h"
#include "lowering/transform/variation.h"
#include "targets/multicore/multicore.h"

#define FORMAT(...) arena_format(printer->arena, __VA_ARGS__)

enum { ACCUMULATOR_BYTES = 128, MOST_LANES = 32, CACHE_LINE = 64, PREFETCH_BYTES = 4096, MOST_PREFETCHED = 4 };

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
    print_body(printer, row->stmt->body);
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

/* The element's address in the row's next iteration. */
static const char *next_address(struct printer *printer, const struct row *row, const struct expr *element)
{
    size_t scope = print_enter_scope(printer);
    print_bind_as(printer, row->loop->form.index, FORMAT("(%s)", print_index_at(printer, row->loop, row->next)));
    const char *address = FORMAT("&%s", print_expr(printer, element, PRECEDENCE_UNARY));
    print_leave_scope(printer, scope);
    return address;
}

/* The processor's own prefetching stops at the end of each page. */
static void print_prefetches(struct printer *printer, const struct row *row, int lanes)
{
    expr_list accesses = find_accesses(printer->arena, row->stmt->body);
    FOR_EACH (access, accesses) {
        const struct expr *element = consecutive_element(printer->arena, row->stmt, access);
        if (!element || accesses.count > MOST_PREFETCHED ||
            find_statements(printer->arena, row->stmt, STMT_STREAM).count)
            continue;
        PRINT(printer, "if (%s - %s > %d)\n    __acc_prefetch((const char *)%s + %d, %d);", row->end, row->next,
              PREFETCH_BYTES, next_address(printer, row, element), PREFETCH_BYTES, lanes * (int)element->type->size);
    }
}

static const struct expr *stored_element(const struct stmt *stream)
{
    return stream->body->value->operands.items[0];
}

/* Returns the body, with its streaming stores aimed at new arrays. */
static struct stmt *gather_streams(struct printer *printer, const struct row *row, struct expr *lane, int lanes,
                                   expr_list *lines)
{
    struct arena *arena = printer->arena;
    struct stmt *body = clone_code(arena, row->stmt->body);
    FOR_EACH_OF (stream, find_statements(arena, body, STMT_STREAM)) {
        struct expr *store = stream->body->value;
        LIST_PUSH(arena, *lines, print_named_value(printer, "lines", type_array_of(arena, store->type, lanes), NULL));
        store->operands.items[0] = element_of(arena, lines->items[stream_at], lane);
    }
    return body;
}

static void print_strip(struct printer *printer, const struct row *row, expr_list arrays, struct expr *lane, int lanes)
{
    struct arena *arena = printer->arena;
    size_t outer = print_enter_scope(printer);
    const char *at = print_expr(printer, lane, PRECEDENCE_POSTFIX);
    expr_list lines = {0};
    const struct stmt *body = gather_streams(printer, row, lane, lanes, &lines);
    print_prefetches(printer, row, lanes);
    size_t scope = print_enter_scope(printer);
    int64_t step = native_step(&row->loop->form);
    const char *value = print_index_at(printer, row->loop, FORMAT("(%s + %s)", row->next, at));
    if (step) {
        const char *base = print_temporary(printer, "base");
        PRINT(printer, "%s = %s;", print_declarator(printer, row->loop->form.index->type, base),
              print_index_at(printer, row->loop, row->next));
        value = step == 1 ? FORMAT("%s + %s", base, at) : FORMAT("%s + %s * %ld", base, at, (long)step);
    }
    PRINT(printer, "#pragma omp simd\nfor (%s = 0; %s < %d; %s++) {", at, at, lanes, at);
    print_index(printer, row->loop, value);
    FOR_EACH (accumulator, row->plan->accumulators)
        print_bind_as(printer, accumulator,
                      print_expr(printer, element_of(arena, arrays.items[accumulator_at], lane), PRECEDENCE_POSTFIX));
    print_body(printer, body);
    PRINT(printer, "}");
    print_leave_scope(printer, scope);
    stmt_list streams = find_statements(arena, row->stmt, STMT_STREAM);
    FOR_EACH (array, lines) {
        const struct stmt *stream = streams.items[array_at];
        const char *line = print_expr(printer, array, PRECEDENCE_POSTFIX);
        PRINT(printer, "__acc_store_lines(%s, %s, sizeof %s, %s);", next_address(printer, row, stored_element(stream)),
              line, line, print_expr(printer, stream->value, PRECEDENCE_ASSIGN));
    }
    print_leave_scope(printer, outer);
}

/* Runs whole strips of lanes, and leaves fewer than two strips. */
static void print_strips(struct printer *printer, const struct row *row, int lanes)
{
    struct arena *arena = printer->arena;
    variable_list accumulators = row->plan->accumulators;
    size_t scope = print_enter_scope(printer);
    PRINT(printer, "if (%s - %s >= %d) {", row->end, row->next, 2 * lanes);
    struct expr *lane = print_named_value(printer, "lane", &type_int, NULL);
    expr_list arrays = {0};
    FOR_EACH (accumulator, accumulators) {
        LIST_PUSH(arena, arrays,
                  print_named_value(printer, "lanes", type_array_of(arena, accumulator->type, lanes), NULL));
        print_stmt(printer, reduction_start(arena, accumulator->storage_plan->reduces, arrays.items[accumulator_at]));
    }
    PRINT(printer, "for (; %s - %s >= %d; %s += %d) {", row->end, row->next, lanes, row->next, lanes);
    print_strip(printer, row, arrays, lane, lanes);
    PRINT(printer, "}");
    FOR_EACH (accumulator, accumulators)
        print_lane_total(printer, accumulator, arrays.items[accumulator_at], lane, lanes);
    PRINT(printer, "}");
    print_leave_scope(printer, scope);
}

/* One plain loop serves twice: up to the first cache line, and after the strips. */
static void print_streaming_row(struct printer *printer, const struct row *row, const struct stmt *stream)
{
    enum { LANES = CACHE_LINE / 4 };
    size_t scope = print_enter_scope(printer);
    bool reduces = row->plan->accumulators.count;
    struct row part = *row;
    part.end = print_temporary(printer, "part_end");
    PRINT(printer, "unsigned long %s = %s;", part.end, reduces ? row->next : row->end);
    PRINT(printer, "if (%s && %s - %s >= %d)", print_expr(printer, stream->value, PRECEDENCE_UNARY), row->end,
          row->next, 4 * LANES);
    PRINT(printer, "    %s = %s + -(unsigned long)%s %% %d / %d;", part.end, row->next,
          next_address(printer, row, stored_element(stream)), CACHE_LINE, (int)stored_element(stream)->type->size);
    PRINT(printer, "for (;; %s = %s) {", part.end, row->end);
    print_plain_row(printer, &part, !reduces);
    PRINT(printer, "if ((%s = %s) == %s)\n    break;", row->next, part.end, row->end);
    print_strips(printer, row, LANES);
    PRINT(printer, "}");
    print_leave_scope(printer, scope);
}

void multicore_print_row(struct printer *printer, const struct row *row)
{
    void *outer = printer->context;
    variable_list accumulators = row->plan->accumulators;
    stmt_list streams = {0};
    if (row->plan->uses_lanes) {
        printer->context = (void *)row->plan;
        streams = find_statements(printer->arena, row->stmt, STMT_STREAM);
    }
    if (streams.count) {
        print_streaming_row(printer, row, streams.items[0]);
    } else {
        if (accumulators.count)
            print_strips(printer, row, lane_count(accumulators));
        print_plain_row(printer, row, row->plan->uses_lanes && !accumulators.count);
    }
    printer->context = outer;
}
