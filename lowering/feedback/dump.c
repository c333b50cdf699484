/* The output of -dump, for people who work on the compiler. It prints the plan between passes as annotated C, and lists
 * the steps of each schedule. */
#include "accc_abi.h"
#include "lowering/feedback/feedback.h"
#include "lowering/feedback/messages.h"
#include "lowering/print/printer.h"

static bool print_planned(struct printer *printer, const struct stmt *stmt)
{
    if (stmt->kind == STMT_FOR && stmt->loop && stmt->loop->is_parallel) {
        PRINT(printer, "/* parallel, %s, depth %d */", describe_levels(stmt->loop), stmt->loop->depth);
        FOR_EACH (reduction, stmt->loop->reductions)
            PRINT(printer, "/* reduction(%s:%s) */", operator_spelling(reduction.op), reduction.text);
    }
    if (stmt->kind == STMT_LAUNCH)
        PRINT(printer, "launch %s;", stmt->kernel->name);
    else if (stmt->kind == STMT_BARRIER)
        PRINT(printer, "barrier;");
    else if (stmt->kind == STMT_COMBINE)
        PRINT(printer, "combine(%s:%s);", operator_spelling(stmt->op), print_expr(printer, stmt->value, 0));
    if (stmt->kind != STMT_LEADER && stmt->kind != STMT_ATOMIC && stmt->kind != STMT_DIRECTIVE)
        return false;
    PRINT(printer, "%s {",
          stmt->kind == STMT_LEADER   ? "leader"
          : stmt->kind == STMT_ATOMIC ? "atomic"
                                      : directive_name(stmt->directive));
    if (stmt->body)
        print_body(printer, stmt->body);
    PRINT(printer, "}");
    return true;
}

static void dump_code(struct printer *printer, const char *title, const struct stmt *code)
{
    if (!code)
        return;
    PRINT(printer, "%s {", title);
    print_body(printer, code);
    PRINT(printer, "}");
}

static void dump_kernel(struct printer *printer, const struct kernel *kernel)
{
    static const char *const forms[] = {"nest", "redundant", "one gang"};
    PRINT(printer, "kernel %s, %s {", kernel->name, forms[kernel->form]);
    if (kernel->guard)
        PRINT(printer, "guard %s", print_expr(printer, kernel->guard, 0));
    FOR_EACH (parameter, kernel->parameters)
        PRINT(printer, "parameter %s, kind %u", parameter->name, parameter->kind);
    if (!kernel->schedules[DEVICE_CPU])
        print_body(printer, kernel->body);
    FOR_EACH_SCHEDULE (schedule, kernel) {
        dump_code(printer, schedule->hardware.name, schedule->body);
        dump_code(printer, "finish", schedule->finish);
    }
    PRINT(printer, "}");
}

static void list_steps(struct text *out, string_list steps)
{
    for (size_t at = 0, end = 0; at < steps.count; at = end) {
        while (end < steps.count && !strcmp(steps.items[end], steps.items[at]))
            end++;
        text_format(out, end - at > 1 ? "    %s, in %zu places\n" : "    %s\n", steps.items[at], end - at);
    }
}

/* Whether an earlier version for the device has the same steps. */
static bool repeats_steps(const struct kernel *kernel, const struct schedule *schedule)
{
    for (const struct schedule *other = kernel->schedules[schedule->hardware.kind]; other != schedule;
         other = other->next) {
        bool is_same = other->steps.count == schedule->steps.count;
        FOR_EACH (step, other->steps)
            is_same = is_same && !strcmp(step, schedule->steps.items[step_at]);
        if (is_same)
            return true;
    }
    return false;
}

const char *feedback_dump_schedules(struct plan *plan)
{
    struct text out = {.arena = plan->arena};
    FOR_EACH (region, plan->regions) {
        FOR_EACH (kernel, region->kernels) {
            FOR_EACH_SCHEDULE (schedule, kernel) {
                if (repeats_steps(kernel, schedule))
                    continue;
                text_format(&out, "kernel %s on %s%s:%s\n", kernel->name, schedule->hardware.name,
                            schedule->flags & ACCC_KERNEL_SELDOM ? ", where arrays may overlap" : "",
                            schedule->steps.count ? "" : " as written");
                list_steps(&out, schedule->steps);
            }
        }
    }
    return text_string(&out);
}

const char *feedback_dump(struct plan *plan)
{
    static const struct dialect dialect = {.stmt = print_planned};
    struct text out = {.arena = plan->arena};
    struct printer printer = {plan->arena, plan, &dialect, .out = &out};
    FOR_EACH (region, plan->regions) {
        PRINT(&printer, "region at line %d {", plan_line(plan, region->construct->directive->span.begin));
        FOR_EACH (mapping, region->construct->mappings)
            PRINT(&printer, "%s%s(%s)", mapping->is_implicit ? "implicit " : "", clause_name(mapping->clause),
                  mapping->item->text);
        dump_code(&printer, "host", region->body);
        FOR_EACH (kernel, region->kernels)
            dump_kernel(&printer, kernel);
        PRINT(&printer, "}");
    }
    return text_string(&out);
}
