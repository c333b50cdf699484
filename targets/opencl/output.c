/* printf and its relatives. OpenCL's printf takes only a literal format, has fewer length modifiers than C's, and
 * prints only literals with %s, so the format is rewritten, and the call divided around other strings. Text for
 * stderr goes to the host in a packet instead. */
#include "lowering/directives/host_services.h"
#include "targets/opencl/dialect.h"

#include <ctype.h>
#include <stdlib.h>

struct output {
    struct printer *printer;
    const struct expr *call;
    size_t next; /* argument */
    struct text format, arguments, calls;
};

struct conversion {
    const char *flags, *width, *precision; /* the last starts with its point */
    char letter;
    const char *length;
};

const struct expr *opencl_literal(const struct expr *expr)
{
    expr = expr_unconverted(expr);
    return expr->kind == EXPR_DECAY && expr->operands.items[0]->kind == EXPR_STRING ? expr->operands.items[0] : NULL;
}

/* The characters of adjacent literals, still escaped. Where an escape might run on into the next, they stay apart. */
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

static void add_call(struct output *output, const char *call)
{
    text_format(&output->calls, "%s%s", output->calls.length ? ", " : "", call);
}

static void flush(struct output *output)
{
    struct printer *printer = output->printer;
    if (output->format.length)
        add_call(output, FORMAT("printf(\"%s\"%s)", output->format.data, text_string(&output->arguments)));
    output->format = output->arguments = (struct text){.arena = printer->arena};
}

const struct expr *opencl_take_argument(struct printer *printer, const struct expr *call, size_t *next)
{
    if (*next < call->operands.count)
        return call->operands.items[(*next)++];
    opencl_refuse(printer, call, "a 'printf' with too few arguments", "add the missing ones");
    return build_integer(printer->arena, &type_int, 0);
}

static const struct expr *take_argument(struct output *output)
{
    return opencl_take_argument(output->printer, output->call, &output->next);
}

static const char *take_span(struct output *output, const char **at, const char *characters)
{
    size_t length = strspn(*at, characters);
    *at += length;
    return arena_substring(output->printer->arena, *at - length, length);
}

static const char *take_number(struct output *output, const char **at)
{
    struct printer *printer = output->printer;
    int64_t value = 0;
    if (**at != '*')
        return take_span(output, at, "0123456789");
    ++*at;
    if (!expr_constant(take_argument(output), &value))
        opencl_refuse(printer, output->call, "'printf' with a variable width or precision",
                      "write the number in the format");
    return FORMAT("%ld", (long)value);
}

static struct conversion take_conversion(struct output *output, const char **at)
{
    struct printer *printer = output->printer;
    struct conversion conversion = {.flags = take_span(output, at, "-+ #0"), .precision = ""};
    conversion.width = take_number(output, at);
    if (**at == '.') {
        ++*at;
        const char *digits = take_number(output, at);
        conversion.precision = *digits == '-' ? "" : FORMAT(".%s", digits);
    }
    conversion.length = take_span(output, at, "hlLqjzt");
    conversion.letter = **at;
    *at += conversion.letter != '\0';
    return conversion;
}

static void add_value(struct output *output, struct conversion conversion, const char *length, const char *value)
{
    text_format(&output->format, "%%%s%s%s%s%c", conversion.flags, conversion.width, conversion.precision, length,
                conversion.letter);
    text_format(&output->arguments, ", %s", value);
}

static void add_string(struct output *output, struct conversion conversion, const struct expr *string)
{
    struct printer *printer = output->printer;
    if (opencl_literal(string)) {
        add_value(output, conversion, "", opencl_literal(string)->text);
        return;
    }
    flush(output);
    long width = strtol(conversion.width, NULL, 10);
    add_call(output,
             FORMAT("acc_print_string(%s, %ld, %s)",
                    opencl_argument(printer, type_pointer_to(printer->arena, &type_char), string),
                    strchr(conversion.flags, '-') ? -labs(width) : width,
                    *conversion.precision ? FORMAT("%ld", strtol(conversion.precision + 1, NULL, 10)) : "ULONG_MAX"));
}

static void add_conversion(struct output *output, struct conversion conversion)
{
    struct printer *printer = output->printer;
    char letter = conversion.letter;
    bool is_long = *conversion.length && *conversion.length != 'h';
    if (letter == '%') {
        text_add(&output->format, "%%");
    } else if (letter && strchr("aAeEfFgG", letter)) {
        /* Without the `l`, PoCL rounds it to a float first. */
        add_value(output, conversion, "l", opencl_argument(printer, &type_double, take_argument(output)));
    } else if (letter && (strchr("diouxX", letter) || (letter == 'c' && !is_long))) {
        add_value(output, conversion, is_long ? "l" : conversion.length,
                  opencl_argument(printer, is_long ? &type_long : &type_int, take_argument(output)));
    } else if (letter == 'p') {
        add_value(output, (struct conversion){FORMAT("#%s", conversion.flags), conversion.width, "", 'x', ""}, "l",
                  opencl_argument(printer, &type_unsigned_long, take_argument(output)));
    } else if (letter == 's' && !is_long) {
        add_string(output, conversion, take_argument(output));
    } else {
        opencl_refuse(printer, output->call, FORMAT("the conversion '%%%s%c' of 'printf'", conversion.length, letter),
                      "print numbers and narrow strings only");
    }
}

/* How a function of the library prints. */
struct form {
    const char *name;
    const char *format; /* or null, if the argument before `first` is the format */
    size_t first;       /* of the arguments that are values */
    size_t stream;      /* the argument that is one, or 0 for stdout */
};

static const struct form forms[] = {
    {"printf", NULL, 2, 0},  {"__printf_chk", NULL, 3, 0},  {"puts", "%s\\n", 1, 0}, {"putchar", "%c", 1, 0},
    {"fprintf", NULL, 3, 1}, {"__fprintf_chk", NULL, 4, 1}, {"fputs", "%s", 1, 2},   {"fputc", "%c", 1, 2},
    {"putc", "%c", 1, 2},    {"fflush", "", 2, 1},
};

static const char *print_formatted(struct printer *printer, const struct expr *call, struct form form);

/* A choice between literals becomes a choice between calls, so that each line is still printed whole. */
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

static const char *print_on_device(struct printer *printer, const struct expr *call, const char *format, size_t first)
{
    struct text empty = {.arena = printer->arena};
    struct output output = {printer, call, first, empty, empty, empty};
    for (const char *at = format; *at;) {
        if (*at++ == '%')
            add_conversion(&output, take_conversion(&output, &at));
        else
            text_append(&output.format, at - 1, 1);
    }
    flush(&output);
    return FORMAT("(%s)", output.calls.length ? output.calls.data : "0");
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
    const char *format = form.format ? form.format : contents(printer, literal->text);
    return stream == 1 || !*format ? print_on_device(printer, call, format, form.first)
                                   : opencl_message(printer, call, format, form.first);
}

const char *opencl_output(struct printer *printer, const struct expr *call, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (!strcmp(name, forms[i].name))
            return print_formatted(printer, call, forms[i]);
    return !strcmp(name, "trap") ? "acc_abort()" : NULL;
}
