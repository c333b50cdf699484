/* One row of a loop's iterations, in the shape that its struct row_plan gives. */
#include "lowering/elementwise.h"
#include "lowering/rewrite.h"
#include "targets/multicore/multicore.h"

enum { CACHE_LINE = 64 };

static const struct row_plan *plan_of(const struct row *row)
{
    return &row->stmt->loop->row;
}

static const char *simd_pragma(const struct row *row)
{
    return plan_of(row)->forbids_simd ? "#pragma clang loop vectorize(disable)" : "#pragma omp simd";
}

static void print_plain_row(struct printer *printer, const struct row *row, bool is_simd)
{
    int64_t step = plan_of(row)->step;
    const struct variable *index = row->loop->form.index;
    const struct type *type = step ? index->type : &type_unsigned_long;
    const char *start = step ? print_index_at(printer, row->loop, row->next) : row->next;
    const char *stop = step ? print_loop_temporary(printer, row->loop, "stop") : row->end;
    if (step)
        PRINT(printer, "%s = %s;", print_declarator(printer, type, stop), print_index_at(printer, row->loop, row->end));
    size_t scope = print_enter_scope(printer);
    const char *at = step ? print_bind(printer, index) : print_loop_temporary(printer, row->loop, "at");
    const char *declarator = print_declarator(printer, type, at);
    bool is_c89 = printer_is_c89(printer);
    if (is_c89)
        PRINT(printer, "{\n%s;", declarator);
    if (is_simd)
        PRINT(printer, "%s", simd_pragma(row));
    PRINT(printer, "for (%s = %s; %s %c %s; %s%s) {", is_c89 ? at : declarator, start, at, step < 0 ? '>' : '<', stop,
          at, step && step != 1 ? FORMAT(" += %ld", (long)step) : "++");
    if (!step)
        print_index(printer, row->loop, print_index_at(printer, row->loop, at));
    print_body(printer, row->body);
    PRINT(printer, is_c89 ? "}\n}" : "}");
    print_leave_scope(printer, scope);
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
    bool is_plain = accumulator->storage_plan->is_never_nan;
    for (int half = lanes / 2; half; half /= 2) {
        struct expr *own = element_of(arena, array, lane);
        struct expr *other =
            element_of(arena, array, build_binary(arena, OPERATOR_ADD, lane, build_integer(arena, &type_int, half)));
        /* gcc would unroll a test for NaN into branches. */
        if (!is_plain && op >= OPERATOR_MAX && accumulator->type->kind == TYPE_FLOATING && half > 1)
            PRINT(printer, "#pragma omp simd");
        PRINT(printer, "for (%s = 0; %s < %d; %s++)", name, name, half, name);
        printer->out->depth++;
        print_stmt(printer,
                   is_plain ? build_initialization(arena, clone_expr(arena, own), build_binary(arena, op, other, own))
                            : reduction_combine(arena, op, own, other));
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

/* For the row's next iterations. */
static void print_prefetches(struct printer *printer, const struct row *row, int iterations)
{
    if (!row->prefetching)
        return;
    size_t scope = print_enter_scope(printer);
    if (row->prefetching->value->kind != EXPR_INTEGER)
        PRINT(printer, "if (%s) {", print_expr(printer, row->prefetching->value, PRECEDENCE_COMMA));
    else
        PRINT(printer, plan_of(row)->prefetches_above ? "if (%s - %s > %d) {" : "{", row->end, row->next,
              plan_of(row)->prefetches_above);
    print_index(printer, row->loop, print_index_at(printer, row->loop, row->next));
    FOR_EACH (stmt, row->prefetching->body->children) {
        struct expr *const *call = stmt->value->operands.items;
        PRINT(printer, "__acc_prefetch(%s, %d);", print_expr(printer, call[1], PRECEDENCE_ASSIGN),
              (int)call[2]->integer * iterations);
    }
    PRINT(printer, "}");
    print_leave_scope(printer, scope);
}

static const struct expr *stored_element(const struct stmt *stream)
{
    return stream->body->value->operands.items[0];
}

/* The printer's context in a strip: for each streaming store, the lane's element of the array that gathers it. */
struct gathering {
    stmt_list streams;
    expr_list places;
};

void multicore_print_stream(struct printer *printer, const struct stmt *stream)
{
    const struct gathering *gathering = printer->context;
    FOR_EACH (other, gathering->streams)
        if (other == stream)
            PRINT(printer, "%s = %s;", print_expr(printer, gathering->places.items[other_at], PRECEDENCE_UNARY),
                  print_expr(printer, stream->body->value->operands.items[1], PRECEDENCE_ASSIGN));
}

/* With `kept`, only the lanes from its first to before its second are stored. */
static void print_strip(struct printer *printer, const struct row *row, expr_list arrays, struct expr *lane, int lanes,
                        const char *const *kept)
{
    struct arena *arena = printer->arena;
    size_t outer = print_enter_scope(printer);
    const char *at = print_expr(printer, lane, PRECEDENCE_POSTFIX);
    expr_list lines = {0};
    struct gathering gathering = {.streams = find_statements(arena, row->stmt, STMT_STREAM)};
    FOR_EACH (stream, gathering.streams) {
        LIST_PUSH(arena, lines,
                  print_named_value(printer, "lines", type_array_of(arena, stream->body->value->type, lanes), NULL));
        LIST_PUSH(arena, gathering.places, element_of(arena, lines.items[stream_at], lane));
    }
    print_prefetches(printer, row, lanes);
    size_t scope = print_enter_scope(printer);
    int64_t step = plan_of(row)->step;
    const char *value = print_index_at(printer, row->loop, FORMAT("(%s + %s)", row->next, at));
    if (step) {
        const char *base = print_loop_temporary(printer, row->loop, "base");
        PRINT(printer, "%s = %s;", print_declarator(printer, row->loop->form.index->type, base),
              print_index_at(printer, row->loop, row->next));
        value = step == 1 ? FORMAT("%s + %s", base, at) : FORMAT("%s + %s * %ld", base, at, (long)step);
    }
    PRINT(printer, "%s", !plan_of(row)->has_scalar_strips ? simd_pragma(row) : FORMAT("#pragma GCC unroll %d", lanes));
    PRINT(printer, "for (%s = 0; %s < %d; %s++) {", at, at, lanes, at);
    print_index(printer, row->loop, value);
    FOR_EACH (array, arrays)
        print_bind_as(printer, row->plan->accumulators.items[array_at],
                      print_expr(printer, element_of(arena, array, lane), PRECEDENCE_POSTFIX));
    printer->context = &gathering;
    print_body(printer, row->body);
    printer->context = NULL;
    PRINT(printer, "}");
    print_leave_scope(printer, scope);
    FOR_EACH (array, lines) {
        const struct stmt *stream = gathering.streams.items[array_at];
        const char *line = print_expr(printer, array, PRECEDENCE_POSTFIX);
        const char *address = next_address(printer, row, stored_element(stream));
        if (kept)
            PRINT(printer, "if (%s - %s < %d)\n    __acc_store_part(%s, %s, %s * sizeof *%s, %s * sizeof *%s);\nelse",
                  kept[1], kept[0], lanes, address, line, kept[0], line, kept[1], line);
        PRINT(printer, "%s__acc_store_lines(%s, %s, sizeof %s, %s);", kept ? "    " : "", address, line, line,
              print_expr(printer, stream->value, PRECEDENCE_ASSIGN));
    }
    print_leave_scope(printer, outer);
}

/* Runs whole strips of lanes, if there are so many iterations. */
static void print_strips(struct printer *printer, const struct row *row)
{
    int lanes = plan_of(row)->lanes;
    struct arena *arena = printer->arena;
    variable_list accumulators = row->plan->accumulators;
    size_t scope = print_enter_scope(printer);
    PRINT(printer, "if (%s - %s >= %d) {", row->end, row->next, plan_of(row)->fewest);
    struct expr *lane = print_named_value(printer, "lane", &type_int, NULL);
    expr_list arrays = {0};
    FOR_EACH (accumulator, accumulators) {
        LIST_PUSH(arena, arrays,
                  print_named_value(printer, "lanes", type_array_of(arena, accumulator->type, lanes), NULL));
        struct stmt *start = reduction_start(arena, accumulator->storage_plan->reduces, arrays.items[accumulator_at]);
        start->loop->unroll_factor = lanes;
        print_stmt(printer, start);
    }
    PRINT(printer, "for (; %s - %s >= %d; %s += %d) {", row->end, row->next, lanes, row->next, lanes);
    print_strip(printer, row, arrays, lane, lanes, NULL);
    PRINT(printer, "}");
    FOR_EACH (accumulator, accumulators)
        print_lane_total(printer, accumulator, arrays.items[accumulator_at], lane, lanes);
    PRINT(printer, "}");
    print_leave_scope(printer, scope);
}

/* One plain loop serves twice: up to the first cache line, and after the strips. */
static void print_streaming_row(struct printer *printer, const struct row *row, const struct stmt *stream)
{
    bool reduces = row->plan->accumulators.count;
    struct row part = *row;
    part.end = print_temporary(printer, "part_end");
    size_t scope = print_enter_scope(printer);
    PRINT(printer, "unsigned long %s = %s;", part.end, reduces ? row->next : row->end);
    PRINT(printer, "if (%s && %s - %s >= %d)", print_expr(printer, stream->value, PRECEDENCE_UNARY), row->end,
          row->next, plan_of(row)->lanes);
    PRINT(printer, "    %s = %s + -(unsigned long)%s %% %d / %d;", part.end, row->next,
          next_address(printer, row, stored_element(stream)), CACHE_LINE, (int)stored_element(stream)->type->size);
    PRINT(printer, "for (;; %s = %s) {", part.end, row->end);
    print_plain_row(printer, &part, !reduces);
    PRINT(printer, "if ((%s = %s) == %s)\n    break;", row->next, part.end, row->end);
    print_strips(printer, row);
    PRINT(printer, "}");
    print_leave_scope(printer, scope);
}

/* The plain loop, in runs between which it prefetches. */
static void print_prefetching_row(struct printer *printer, const struct row *row, bool is_simd)
{
    size_t scope = print_enter_scope(printer);
    struct row run = *row;
    run.end = print_temporary(printer, "run_end");
    PRINT(printer, "while (%s < %s) {", row->next, row->end);
    PRINT(printer, "unsigned long %s = %s && %s - %s >= %d ? %s + %d : %s;", run.end,
          print_expr(printer, row->prefetching->value, PRECEDENCE_UNARY), row->end, row->next,
          plan_of(row)->run * 3 / 2, row->next, plan_of(row)->run, row->end);
    print_prefetches(printer, row, plan_of(row)->run);
    print_plain_row(printer, &run, is_simd);
    PRINT(printer, "%s = %s;\n}", row->next, run.end);
    print_leave_scope(printer, scope);
}

/* The strips at the ends of the row overlap their neighbours, and store only a part, so no scalar code is needed. */
static void print_overlapping_strips(struct printer *printer, const struct row *row, const struct stmt *stream)
{
    size_t scope = print_enter_scope(printer);
    struct row strip = *row;
    const char *kept[] = {print_temporary(printer, "from"), print_temporary(printer, "to")};
    strip.next = print_temporary(printer, "strip");
    PRINT(printer, "if (%s && %s - %s >= %d) {", print_expr(printer, stream->value, PRECEDENCE_UNARY), row->end,
          row->next, plan_of(row)->lanes);
    struct expr *lane = print_named_value(printer, "lane", &type_int, NULL);
    PRINT(printer, "unsigned long %s = %s, %s = 0, %s = %d - (unsigned long)%s %% %d / %d;", strip.next, row->next,
          kept[0], kept[1], plan_of(row)->lanes, next_address(printer, row, stored_element(stream)), CACHE_LINE,
          (int)stored_element(stream)->type->size);
    PRINT(printer, "for (;;) {");
    print_strip(printer, &strip, (expr_list){0}, lane, plan_of(row)->lanes, kept);
    PRINT(printer, "%s += %s;\n%s = %d;", strip.next, kept[1], kept[1], plan_of(row)->lanes);
    PRINT(printer, "if (%s - %s >= %d)\n    continue;\nif (%s == %s)\n    break;", row->end, strip.next,
          plan_of(row)->lanes, strip.next, row->end);
    PRINT(printer, "%s = %d - (%s - %s);\n%s -= %s;\n}", kept[0], plan_of(row)->lanes, row->end, strip.next, strip.next,
          kept[0]);
    PRINT(printer, "%s = %s;\n}", row->next, row->end);
    print_leave_scope(printer, scope);
}

void multicore_print_row(struct printer *printer, struct row *row)
{
    bool prefetches = row->stmt->loop->prefetches;
    row->prefetching = prefetches ? row->stmt->body->children.items[0] : NULL;
    row->body = prefetches ? row->stmt->body->children.items[1] : row->stmt->body;
    const struct row_plan *plan = plan_of(row);
    stmt_list streams = find_statements(printer->arena, row->stmt, STMT_STREAM);
    if (plan->shape == ROW_STREAMING) {
        print_streaming_row(printer, row, streams.items[0]);
    } else if (plan->shape == ROW_REDUCING) {
        if (plan->prefetched_first)
            print_prefetches(printer, row, plan->prefetched_first);
        print_strips(printer, row);
        /* Without this test, gcc warns of a remainder loop that constant bounds leave empty. */
        PRINT(printer, "if (%s < %s) {", row->next, row->end);
        print_plain_row(printer, row, false);
        PRINT(printer, "}");
    } else {
        if (plan->shape == ROW_OVERLAPPING)
            print_overlapping_strips(printer, row, streams.items[0]);
        (prefetches ? print_prefetching_row : print_plain_row)(printer, row, row->plan->uses_lanes);
    }
}
