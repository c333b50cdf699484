/* The pieces from which the targets print a loop that is shared out: it runs over iteration numbers, from which its
 * indices are computed. */
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"

static struct expr *computed_once(struct printer *printer, const char *name, struct expr *value)
{
    const struct expr *bare = expr_unconverted(value);
    if (bare->kind == EXPR_INTEGER || bare->kind == EXPR_VARIABLE)
        return value;
    return print_named_value(printer, name, type_unqualified(printer->arena, value->type), value);
}

struct counted_loop *print_group_bounds(struct printer *printer, stmt_list loops)
{
    struct arena *arena = printer->arena;
    struct counted_loop *counted = arena_allocate(arena, loops.count * sizeof *counted);
    FOR_EACH (loop, loops) {
        PRINT(printer, loop_at ? "if (%s) {" : "{", loop_at ? counted[loop_at - 1].trips : "");
        struct loop_form form = form_of(arena, loop);
        form.first = computed_once(printer, "first", form.first);
        form.limit = computed_once(printer, "limit", form.limit);
        form.step = computed_once(printer, "step", form.step);
        struct expr *trips = print_named_value(printer, "trips", &type_unsigned_long, loop_form_trips(arena, &form));
        counted[loop_at] = (struct counted_loop){form, print_expr(printer, trips, PRECEDENCE_POSTFIX)};
    }
    return counted;
}

void print_group_end(struct printer *printer, stmt_list loops)
{
    for (size_t i = 0; i < loops.count; i++)
        PRINT(printer, "}");
}

const char *print_index_at(struct printer *printer, const struct counted_loop *loop, const char *iteration)
{
    size_t scope = print_enter_scope(printer);
    struct variable *steps = build_temporary(printer->arena, "steps", &type_unsigned_long);
    print_bind_as(printer, steps, iteration);
    struct expr *value = loop_form_index_at(printer->arena, &loop->form, build_variable(printer->arena, steps));
    const char *text = print_expr(printer, value, PRECEDENCE_ASSIGN);
    print_leave_scope(printer, scope);
    return text;
}

void print_index(struct printer *printer, const struct counted_loop *loop, const char *value)
{
    const struct variable *index = loop->form.index;
    PRINT(printer, "%s = %s;", print_declarator(printer, index->type, print_bind(printer, index)), value);
}

const char *print_product(struct printer *printer, const struct counted_loop *loops, size_t count)
{
    const char *product = loops[0].trips;
    for (size_t i = 1; i < count; i++)
        product = arena_format(printer->arena, "%s * %s", product, loops[i].trips);
    return count > 1 ? arena_format(printer->arena, "(%s)", product) : product;
}

void print_indices(struct printer *printer, const struct counted_loop *loops, size_t count, const char *iteration)
{
    struct arena *arena = printer->arena;
    for (size_t i = 0; i < count; i++) {
        const char *steps = iteration;
        if (i + 1 < count)
            steps = arena_format(arena, "(%s / %s)", steps, print_product(printer, loops + i + 1, count - i - 1));
        if (i)
            steps = arena_format(arena, "(%s %% %s)", steps, loops[i].trips);
        print_index(printer, &loops[i], print_index_at(printer, &loops[i], steps));
    }
}
