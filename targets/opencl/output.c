/* printf and its relatives. Each call becomes a format and its values, which packets.c sends to the host. OpenCL's own
 * printf is never used: drivers drop what does not fit their buffer, and PoCL miscompiles routines that contain it. */
#include "lowering/directives/host_services.h"
#include "targets/opencl/dialect.h"

#include <ctype.h>

const struct expr *opencl_literal(const struct expr *expr)
{
    expr = expr_unconverted(expr);
    return expr->kind == EXPR_DECAY && expr->operands.items[0]->kind == EXPR_STRING ? expr->operands.items[0] : NULL;
}

/* Joins adjacent string literals, and returns their characters still escaped. Where an escape such as `\x1` could
 * absorb characters of the next literal, `""` keeps the two apart. */
static const char *contents(struct printer *printer, const char *text)
{
    struct text joined = {.arena = printer->arena};
    for (const char *at = strchr(text, '"'); at; at = strchr(at + 1, '"')) {
        bool is_in_escape = false;
        for (at++; *at != '"'; at++) {
            bool escapes = *at == '\\';
            is_in_escape = escapes || (is_in_escape && isxdigit((unsigned char)*at));
            text_append(&joined, at, 1 + (size_t)escapes);
            at += escapes;
        }
        if (is_in_escape && at[1])
            text_add(&joined, "\"\"");
    }
    return text_string(&joined);
}

/* How a function of the library prints. */
struct form {
    const char *name;
    const char *format; /* or null, if the argument before `first` is the format */
    size_t first;       /* the position of the first argument to print */
    size_t stream;      /* the position of the FILE argument, or 0 for stdout */
    enum message_result result;
};

static const struct form forms[] = {
    {"printf", NULL, 2, 0, RESULT_LENGTH},     {"__printf_chk", NULL, 3, 0, RESULT_LENGTH},
    {"fprintf", NULL, 3, 1, RESULT_LENGTH},    {"__fprintf_chk", NULL, 4, 1, RESULT_LENGTH},
    {"puts", "%s\\n", 1, 0, RESULT_LENGTH},    {"fputs", "%s", 1, 2, RESULT_ONE},
    {"putchar", "%c", 1, 0, RESULT_CHARACTER}, {"fputc", "%c", 1, 2, RESULT_CHARACTER},
    {"putc", "%c", 1, 2, RESULT_CHARACTER},    {"fflush", "", 2, 1, RESULT_NONE},
};

static const char *print_formatted(struct printer *printer, const struct expr *call, struct form form);

/* In OpenCL, string literals have their own address space, so `?:` cannot choose between a literal and another pointer.
 * A call with such an argument becomes a choice between two calls. */
static const char *print_either(struct printer *printer, const struct expr *call, struct form form)
{
    for (size_t i = 1; i < call->operands.count; i++) {
        const struct expr *choice = expr_unconverted(call->operands.items[i]);
        if (choice->kind != EXPR_CONDITIONAL ||
            !(opencl_literal(choice->operands.items[1]) || opencl_literal(choice->operands.items[2])))
            continue;
        const char *texts[3] = {print_test(printer, choice->operands.items[0], PRECEDENCE_CONDITIONAL + 1)};
        for (size_t arm = 1; arm <= 2; arm++) {
            struct expr *chosen = clone_expr(printer->arena, call);
            chosen->operands.items[i] = choice->operands.items[arm];
            texts[arm] = print_formatted(printer, chosen, form);
        }
        return FORMAT("(%s ? %s : %s)", texts[0], texts[1], texts[2]);
    }
    return NULL;
}

static const char *print_formatted(struct printer *printer, const struct expr *call, struct form form)
{
    const char *either = print_either(printer, call, form);
    if (either)
        return either;
    const expr_list given = call->operands;
    int stream = !form.stream ? 1 : form.stream < given.count ? standard_stream_of(given.items[form.stream]) : 0;
    if (!stream)
        return opencl_refuse(printer, call, FORMAT("'%s' on this stream", form.name),
                             "name stdout or stderr in the call");
    const struct expr *literal = form.first <= given.count ? opencl_literal(given.items[form.first - 1]) : NULL;
    if (!form.format && !literal)
        return opencl_refuse(printer, call,
                             FORMAT("'%s' with a format that is not a literal", form.stream ? "fprintf" : "printf"),
                             "write the format in the call");
    struct message_call message = {
        .call = call,
        .kind = stream == 1 ? "ACC_PACKET_STDOUT" : "ACC_PACKET_STDERR",
        .format = form.format ? form.format : contents(printer, literal->text),
        .first = form.first,
        .end = form.stream > form.first ? form.stream : given.count,
        .result = call->is_discarded ? RESULT_NONE : form.result,
    };
    /* fflush needs no code: the host flushes whatever it prints for a device. */
    return form.format && !*form.format ? "0" : opencl_message(printer, &message);
}

const char *opencl_output(struct printer *printer, const struct expr *call, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (!strcmp(name, forms[i].name))
            return print_formatted(printer, call, forms[i]);
    return NULL;
}
