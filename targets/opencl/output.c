/* printf and its relatives. OpenCL's printf takes only a literal format, has fewer length modifiers than C's, and
 * prints only literals with %s, so the format is rewritten, and the call divided around other strings. */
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

static const struct expr *as_literal(const struct expr *expr)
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

static const struct expr *take_argument(struct output *output)
{
    struct printer *printer = output->printer;
    if (output->next < output->call->operands.count)
        return output->call->operands.items[output->next++];
    opencl_refuse(printer, output->call, "a 'printf' with too few arguments", "add the missing ones");
    return build_integer(printer->arena, &type_int, 0);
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
    if (as_literal(string)) {
        add_value(output, conversion, "", as_literal(string)->text);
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

static const char *print_formatted(struct printer *printer, const struct expr *call, const char *format, size_t first);

/* A choice between literals becomes a choice between calls, so that each line is still printed whole. */
static const char *print_either(struct printer *printer, const struct expr *call, const char *format, size_t first)
{
    for (size_t i = 1; i < call->operands.count; i++) {
        const struct expr *choice = expr_unconverted(call->operands.items[i]);
        if (choice->kind != EXPR_CONDITIONAL ||
            !(as_literal(choice->operands.items[1]) || as_literal(choice->operands.items[2])))
            continue;
        const char *texts[3] = {print_test(printer, choice->operands.items[0], PRECEDENCE_CONDITIONAL + 1)};
        for (size_t arm = 1; arm <= 2; arm++) {
            struct expr *chosen = clone_expr(printer->arena, call);
            chosen->operands.items[i] = choice->operands.items[arm];
            texts[arm] = print_formatted(printer, chosen, format, first);
        }
        return FORMAT("(%s ? %s : %s)", texts[0], texts[1], texts[2]);
    }
    return NULL;
}

/* Without `format`, the argument before `first` is the format. */
static const char *print_formatted(struct printer *printer, const struct expr *call, const char *format, size_t first)
{
    const char *either = print_either(printer, call, format, first);
    if (either)
        return either;
    const struct expr *literal = first <= call->operands.count ? as_literal(call->operands.items[first - 1]) : NULL;
    if (!format && !literal)
        return opencl_refuse(printer, call, "'printf' with a format that is not a literal",
                             "write the format in the call");
    struct text empty = {.arena = printer->arena};
    struct output output = {printer, call, first, empty, empty, empty};
    for (const char *at = format ? format : contents(printer, literal->text); *at;) {
        if (*at++ == '%')
            add_conversion(&output, take_conversion(&output, &at));
        else
            text_append(&output.format, at - 1, 1);
    }
    flush(&output);
    return FORMAT("(%s)", output.calls.length ? output.calls.data : "0");
}

const char *opencl_output(struct printer *printer, const struct expr *call, const char *name)
{
    if (!strcmp(name, "printf"))
        return print_formatted(printer, call, NULL, 2);
    if (!strcmp(name, "__printf_chk"))
        return print_formatted(printer, call, NULL, 3);
    if (!strcmp(name, "puts"))
        return print_formatted(printer, call, "%s\\n", 1);
    if (!strcmp(name, "putchar"))
        return print_formatted(printer, call, "%c", 1);
    if (!strcmp(name, "__assert_fail") && call->operands.count == 5) {
        struct expr *const *given = call->operands.items;
        struct expr reordered = *call;
        reordered.operands = (expr_list){(struct expr *[]){given[0], given[2], given[3], given[4], given[1]}, 5};
        return FORMAT("(%s, acc_abort())",
                      print_formatted(printer, &reordered, "%s:%u: %s: Assertion `%s' failed.\\n", 1));
    }
    return !strcmp(name, "abort") || !strcmp(name, "trap") ? "acc_abort()" : NULL;
}
