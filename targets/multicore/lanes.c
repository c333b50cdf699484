/* Prints one row of a loop, which is a run of consecutive iterations. The vector code in the loop's struct row_plan
 * runs first, if there is any, and a plain loop does the iterations that remain. */
#include "lowering/rewrite.h"
#include "targets/multicore/multicore.h"

static const struct row_plan *plan_of(const struct row *row)
{
    return &row->stmt->loop->row;
}

static void print_plain_row(struct printer *printer, const struct row *row)
{
    int64_t step = plan_of(row)->native_step;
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
    if (plan_of(row)->is_left_to_host)
        PRINT(printer, "#pragma omp simd");
    PRINT(printer, "for (%s = %s; %s %c %s; %s%s) {", is_c89 ? at : declarator, start, at, step < 0 ? '>' : '<', stop,
          at, step && step != 1 ? FORMAT(" += %ld", (long)step) : "++");
    if (!step)
        print_index(printer, row->loop, print_index_at(printer, row->loop, at));
    print_body(printer, row->stmt->loop->prefetches ? row->stmt->body->children.items[1] : row->stmt->body);
    PRINT(printer, is_c89 ? "}\n}" : "}");
    print_leave_scope(printer, scope);
}

/* Prints the plain loop in runs of iterations, with prefetches before each run. */
static void print_prefetching_row(struct printer *printer, const struct row *row)
{
    const struct stmt *prefetching = row->stmt->body->children.items[0];
    const char *when = print_expr(printer, prefetching->value, PRECEDENCE_UNARY);
    int length = plan_of(row)->run;
    size_t outer = print_enter_scope(printer);
    struct row run = *row;
    run.end = print_temporary(printer, "run_end");
    PRINT(printer, "while (%s < %s) {", row->next, row->end);
    PRINT(printer, "unsigned long %s = %s && %s - %s >= %d ? %s + %d : %s;", run.end, when, row->end, row->next,
          length * 3 / 2, row->next, length, row->end);
    size_t scope = print_enter_scope(printer);
    PRINT(printer, "if (%s) {", when);
    print_index(printer, row->loop, print_index_at(printer, row->loop, row->next));
    FOR_EACH (stmt, prefetching->body->children) {
        struct expr *const *call = stmt->value->operands.items;
        PRINT(printer, "__acc_prefetch(%s, %d);", print_expr(printer, call[1], PRECEDENCE_ASSIGN),
              (int)call[2]->integer * length);
    }
    PRINT(printer, "}");
    print_leave_scope(printer, scope);
    print_plain_row(printer, &run);
    PRINT(printer, "%s = %s;\n}", row->next, run.end);
    print_leave_scope(printer, outer);
}

static void print_vector_code(struct printer *printer, const struct row *row)
{
    const struct row_plan *plan = plan_of(row);
    size_t scope = print_enter_scope(printer);
    print_bind_as(printer, plan->next, row->next);
    print_bind_as(printer, plan->end, row->end);
    print_bind_as(printer, plan->first, print_expr(printer, row->loop->form.first, PRECEDENCE_POSTFIX));
    print_bind_as(printer, plan->step, print_expr(printer, row->loop->form.step, PRECEDENCE_POSTFIX));
    print_stmt(printer, plan->code);
    print_leave_scope(printer, scope);
    /* The host compiler must not warn that a routine is unused. */
    FOR_EACH_OF (callee, effects_of_stmt(printer->arena, row->stmt).called)
        if (plan->is_complete && callee->is_static)
            PRINT(printer, "(void)%s;", print_function(printer, callee));
}

void multicore_reserve_row_names(struct printer *printer, const struct stmt *body)
{
    FOR_EACH_OF (loop, find_statements(printer->arena, body, STMT_FOR)) {
        if (!loop->loop || !loop->loop->row.code)
            continue;
        print_reserve_functions(printer, loop->loop->row.code);
        FOR_EACH (global, loop->loop->row.globals)
            print_bind_as(printer, NULL, global->name);
    }
}

void multicore_print_row(struct printer *printer, const struct row *row)
{
    const struct row_plan *plan = plan_of(row);
    if (!plan->code) {
        (plan->run ? print_prefetching_row : print_plain_row)(printer, row);
        return;
    }
    print_vector_code(printer, row);
    if (plan->is_complete)
        return;
    /* gcc warns about this loop if constant bounds leave it empty. The empty asm hides where the loop starts. */
    PRINT(printer, "if (%s < %s) {\n__asm__(\"\" : \"+r\"(%s));", row->next, row->end, row->next);
    print_plain_row(printer, row);
    PRINT(printer, "}");
}
