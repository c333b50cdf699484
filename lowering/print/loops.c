/* The pieces from which the targets print a loop that is shared among gangs or lanes. Such a loop runs over iteration
 * numbers, and its indices are computed from those. */
#include "lowering/analysis/contents.h"
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"

const char *print_loop_temporary(struct printer *printer, const struct printed_loop *loop, const char *role)
{
    const struct variable *index = loop->form.index;
    return print_temporary(printer, FORMAT("%s_%s", index->name + (index->is_generated ? strlen("__acc_") : 0), role));
}

/* Declares a variable for one of a loop's bounds or counts, unless the value is a constant or a variable already. If
 * `guard` is not null, the variable is 0 where the guard fails. */
static struct expr *computed_once(struct printer *printer, const struct printed_loop *loop, const char *role,
                                  struct expr *value, struct expr *guard)
{
    struct arena *arena = printer->arena;
    const struct type *type = type_unqualified(arena, value->type);
    int64_t constant = 0;
    if (type_is_integer(type) && expr_constant(value, &constant))
        return build_integer(arena, type, constant);
    if (expr_unconverted(value)->kind == EXPR_VARIABLE)
        return value;
    /* A jump may pass the declaration, so its type must have no run-time extent. */
    const struct type *held = type->kind == TYPE_POINTER ? type_pointer_to(arena, &type_void) : type;
    value = type->kind == TYPE_POINTER ? build_cast(arena, held, value) : value;
    if (guard)
        value = build_conditional(arena, guard, value, build_integer(arena, held, 0));
    const char *text = print_expr(printer, value, PRECEDENCE_ASSIGN);
    const char *name = print_loop_temporary(printer, loop, role);
    PRINT(printer, "%s = %s;", print_declarator(printer, held, name), text);
    struct variable *variable = build_temporary(arena, role, held);
    print_bind_as(printer, variable, name);
    return build_cast(arena, type, build_variable(arena, variable));
}

/* Whether its trip count can be computed even where the program would not have reached the loop. */
static bool has_harmless_bounds(struct arena *arena, const struct stmt *loop, const struct loop_form *form)
{
    const struct stmt *header = stmt_header(arena, loop);
    struct effects effects = effects_of_stmt(arena, header);
    return form->is_straight && type_is_integer(form->limit->type) && expr_constant(form->step, &(int64_t){0}) &&
           !effects.reads_memory && !effects.has_side_effects && !effects.writes_memory &&
           !find_accesses(arena, build_evaluate(arena, form->first)).count &&
           !find_accesses(arena, build_evaluate(arena, form->limit)).count &&
           !code_may_trap(build_evaluate(arena, form->first)) && !code_may_trap(build_evaluate(arena, form->limit));
}

struct printed_loop *print_group_bounds(struct printer *printer, stmt_list loops)
{
    struct arena *arena = printer->arena;
    struct printed_loop *counted = arena_allocate(arena, loops.count * sizeof *counted);
    struct expr *is_reached = NULL;
    FOR_EACH (loop, loops) {
        struct printed_loop *own = &counted[loop_at];
        *own = (struct printed_loop){form_of(arena, loop), .counter = &type_unsigned_long};
        struct expr *guard = is_reached && !has_harmless_bounds(arena, loop, &own->form) ? is_reached : NULL;
        struct expr *trips = loop->loop->trips;
        own->form.first = computed_once(printer, own, "first", own->form.first, guard);
        own->form.step = computed_once(printer, own, "step", own->form.step, guard);
        if (!trips) {
            own->form.limit = computed_once(printer, own, "limit", own->form.limit, guard);
            trips = computed_once(printer, own, "trips", loop_form_trips(arena, &own->form), guard);
        }
        own->trips = print_expr(printer, trips, PRECEDENCE_POSTFIX);
        is_reached = is_reached ? build_binary(arena, OPERATOR_AND, is_reached, trips) : trips;
    }
    return counted;
}

/* The usual `int` loop with a step of 1 needs no wider type: its index is its start plus the iteration number,
 * truncated to an int. */
static struct expr *index_at(struct arena *arena, const struct loop_form *form, struct expr *iteration)
{
    int64_t first = 0, step = 0;
    if (!type_same(form->index->type, &type_int) || form->subtracts || !expr_constant(form->first, &first) ||
        first < 0 || !expr_constant(form->step, &step) || step != 1)
        return loop_form_index_at(arena, form, iteration);
    return build_cast(arena, &type_int,
                      build_binary(arena, OPERATOR_ADD, build_integer(arena, iteration->type, first), iteration));
}

const char *print_index_at(struct printer *printer, const struct printed_loop *loop, const char *iteration)
{
    size_t scope = print_enter_scope(printer);
    struct variable *steps = build_temporary(printer->arena, "steps", loop->counter);
    print_bind_as(printer, steps, iteration);
    struct expr *value = index_at(printer->arena, &loop->form, build_variable(printer->arena, steps));
    const char *text = print_expr(printer, value, PRECEDENCE_ASSIGN);
    print_leave_scope(printer, scope);
    return text;
}

void print_index(struct printer *printer, const struct printed_loop *loop, const char *value)
{
    const struct variable *index = loop->form.index;
    PRINT(printer, "%s = %s;", print_declarator(printer, index->type, print_bind(printer, index)), value);
}

const char *print_product(struct printer *printer, const struct printed_loop *loops, size_t count)
{
    const char *product = loops[0].trips;
    for (size_t i = 1; i < count; i++)
        product = arena_format(printer->arena, "%s * %s", product, loops[i].trips);
    return count > 1 ? arena_format(printer->arena, "(%s)", product) : product;
}

const char *print_place(struct printer *printer, const struct printed_loop *loops, size_t count, size_t which,
                        const char *iteration)
{
    if (which + 1 < count)
        iteration = FORMAT("%s / %s", iteration, print_product(printer, loops + which + 1, count - which - 1));
    return which ? FORMAT("%s %% %s", iteration, loops[which].trips) : iteration;
}

void print_indices(struct printer *printer, const struct printed_loop *loops, size_t count, const char *iteration)
{
    for (size_t i = 0; i < count; i++) {
        const char *steps = FORMAT(count > 1 ? "(%s)" : "%s", print_place(printer, loops, count, i, iteration));
        print_index(printer, &loops[i], print_index_at(printer, &loops[i], steps));
    }
}

void print_gang_share(struct printer *printer, const struct loop_plan *plan, struct gang_share share)
{
    if (!plan->chunk) {
        PRINT(printer, "unsigned long %s = %s(%s, %s, %s);", share.first, share.block_start, share.total, share.id,
              share.size);
        PRINT(printer, "unsigned long %s = %s(%s, %s + 1, %s);", share.end, share.block_start, share.total, share.id,
              share.size);
        return;
    }
    const char *chunk = print_temporary(printer, "chunk"), *start = print_temporary(printer, "start");
    PRINT(printer, "long %s = %s;\nunsigned long %s;", chunk, print_expr(printer, plan->chunk, PRECEDENCE_ASSIGN),
          start);
    PRINT(printer, "if (%s < 1)\n    %s = 1;", chunk, chunk);
    PRINT(printer, "for (%s = %s * %s; %s < %s; %s += %s * %s) {", start, share.id, chunk, start, share.total, start,
          share.size, chunk);
    PRINT(printer, "unsigned long %s = %s, %s = %s - %s > %s ? %s + %s : %s;", share.first, start, share.end,
          share.total, start, chunk, start, chunk, share.total);
}
