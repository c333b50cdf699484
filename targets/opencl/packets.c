/* Prints the calls that the host carries out for a device: output, stopping the program, and accc_post. Each writes a
 * packet into the device library's queue (9-queue.cl). The host formats messages itself, so they can use C's own
 * conversions and are never interleaved. */
#include "accc_abi.h"
#include "targets/opencl/dialect.h"

#include <stdlib.h>

/* The code that writes one packet. It is a statement expression that evaluates the arguments first, because the
 * packet's size depends on them. */
struct packet {
    struct printer *printer;
    size_t scope;
    size_t words;
    struct text values, text_bytes, writes;
};

static struct packet start_packet(struct printer *printer, unsigned flag)
{
    struct text empty = {.arena = printer->arena};
    opencl_current(printer)->function->flags |= flag;
    return (struct packet){printer, print_enter_scope(printer), 0, empty, empty, empty};
}

static const char *keep(struct packet *packet, const char *type, const char *value)
{
    const char *name = print_temporary(packet->printer, "sent");
    text_format(&packet->values, "%s %s = %s;\n", type, name, value);
    return name;
}

static const char *add_word(struct packet *packet, const char *value)
{
    const char *name = keep(packet, "long", value);
    packet->words++;
    text_format(&packet->writes, "*acc_at++ = %s;\n", name);
    return name;
}

static const char *add_integer(struct packet *packet, const struct expr *value)
{
    return add_word(packet, opencl_argument(packet->printer, &type_long, value));
}

/* This and the next return the length of the text. */
static const char *add_bytes(struct packet *packet, const char *writer, const char *bytes, const char *length)
{
    length = keep(packet, "ulong", length);
    text_format(&packet->text_bytes, " + ACC_PACKED_BYTES(%s)", length);
    text_format(&packet->writes, "acc_at = %s(acc_at, %s, %s);\n", writer, bytes, length);
    return length;
}

/* No more than `limit` characters are read, unless that is null or negative. */
static const char *add_string(struct packet *packet, const struct expr *string, const char *limit)
{
    struct printer *printer = packet->printer;
    const struct expr *literal = opencl_literal(string);
    const char *text = literal ? keep(packet, "__constant char *", literal->text)
                               : keep(packet, "acc_any char *",
                                      opencl_argument(printer, type_pointer_to(printer->arena, &type_char), string));
    const char *space = literal ? "literal" : "text";
    return add_bytes(packet, FORMAT("acc_put_%s", space), text,
                     FORMAT("acc_measure_%s(%s, %s)", space, text, limit ? limit : "ULONG_MAX"));
}

static const char *finish_packet(struct packet *packet, const char *opening, const char *last)
{
    struct printer *printer = packet->printer;
    print_leave_scope(printer, packet->scope);
    return FORMAT("({\n%sacc_packet acc_at = %s;\nif (acc_at) {\n%s}\n%s\n})", text_string(&packet->values), opening,
                  text_string(&packet->writes), last);
}

/* ---- Messages ---- */

struct message {
    struct packet packet;
    const struct message_call *call;
    size_t next;               /* the next argument to convert */
    const char *last_value;    /* the most recent integer argument */
    struct text plain, fields; /* the format without its conversions, and a sum of their lengths */
};

struct conversion {
    const char *text; /* from after the percent sign */
    const char *flags, *modifiers;
    const char *width, *precision; /* as C text; `precision` may be null */
    char letter;
};

static const char *function_name(const struct message *message)
{
    return strstr(expr_callee(message->call->call)->name, "fprintf") ? "fprintf" : "printf";
}

static const struct expr *take_argument(struct message *message)
{
    struct printer *printer = message->packet.printer;
    if (message->next < message->call->end)
        return message->call->call->operands.items[message->next++];
    opencl_refuse(printer, message->call->call, FORMAT("a '%s' with too few arguments", function_name(message)),
                  "add the missing ones");
    return build_integer(printer->arena, &type_int, 0);
}

static const char *take_span(struct message *message, const char **at, const char *characters)
{
    size_t length = strspn(*at, characters);
    *at += length;
    return arena_substring(message->packet.printer->arena, *at - length, length);
}

/* A width or precision, as code. */
static const char *take_number(struct message *message, const char **at)
{
    struct printer *printer = message->packet.printer;
    if (**at != '*')
        return FORMAT("%ld", strtol(take_span(message, at, "0123456789"), NULL, 10));
    ++*at;
    return add_word(&message->packet, opencl_argument(printer, &type_int, take_argument(message)));
}

static struct conversion take_conversion(struct message *message, const char **at)
{
    const char *start = *at;
    struct conversion conversion = {.flags = take_span(message, at, "-+ #0'")};
    conversion.width = take_number(message, at);
    if (**at == '.') {
        ++*at;
        conversion.precision = take_number(message, at);
    }
    conversion.modifiers = take_span(message, at, "hlLqjzt");
    conversion.letter = **at;
    *at += conversion.letter != '\0';
    conversion.text = arena_substring(message->packet.printer->arena, start, (size_t)(*at - start));
    return conversion;
}

/* This function and the next return code that computes a conversion's length before padding. They return null if only
 * the host can know the length. */
static const char *integer_length(struct printer *printer, struct conversion conversion, const char *value)
{
    if (strchr(conversion.flags, '\''))
        return NULL;
    const char *modifiers = conversion.modifiers;
    const char *type = !strcmp(modifiers, "hh") ? "char" : *modifiers == 'h' ? "short" : *modifiers ? "long" : "int";
    const char *precision = conversion.precision ? conversion.precision : "-1";
    if (strchr("di", conversion.letter))
        return FORMAT("acc_signed_length((%s)%s, %s, %d)", type, value, precision,
                      strpbrk(conversion.flags, "+ ") != NULL);
    int base = conversion.letter == 'u' ? 10 : conversion.letter == 'o' ? 8 : 16;
    return FORMAT("acc_unsigned_length((u%s)%s, %s, %d, %d)", type, value, precision, base,
                  strchr(conversion.flags, '#') != NULL);
}

static const char *add_value(struct message *message, struct conversion conversion)
{
    struct packet *packet = &message->packet;
    struct printer *printer = packet->printer;
    char letter = conversion.letter;
    if (letter && strchr("aAeEfFgG", letter)) {
        add_word(packet, FORMAT("as_long(%s)", opencl_argument(printer, &type_double, take_argument(message))));
        return NULL;
    }
    if (letter == 's' && !*conversion.modifiers)
        return add_string(packet, take_argument(message), conversion.precision);
    if (letter && (strchr("diouxX", letter) || (strchr("cp", letter) && !*conversion.modifiers))) {
        message->last_value = add_integer(packet, take_argument(message));
        return letter == 'c' ? "1" : letter == 'p' ? NULL : integer_length(printer, conversion, message->last_value);
    }
    return opencl_refuse(printer, message->call->call,
                         FORMAT("the conversion '%%%s' of '%s'", conversion.text, function_name(message)),
                         "print numbers and narrow strings only");
}

static void add_conversion(struct message *message, struct conversion conversion)
{
    struct printer *printer = message->packet.printer;
    if (conversion.letter == '%') {
        text_add(&message->plain, "%");
        return;
    }
    const char *length = add_value(message, conversion);
    if (length)
        text_format(&message->fields, " + acc_padded_length(%s, %s)", length, conversion.width);
    else if (message->call->result == RESULT_LENGTH)
        opencl_refuse(printer, message->call->call,
                      FORMAT("a use of the result of '%s' with '%%%s'", function_name(message), conversion.text),
                      "make the call a statement of its own");
    /* Break the literal here, so that an escape before the conversion cannot absorb the text after it. */
    text_add(&message->plain, "\" \"");
}

static const char *message_result(const struct message *message)
{
    struct printer *printer = message->packet.printer;
    switch (message->call->result) {
    case RESULT_LENGTH:
        return FORMAT("(int)(acc_measure_literal(\"%s\", ULONG_MAX)%s);", text_string(&message->plain),
                      text_string(&message->fields));
    case RESULT_CHARACTER:
        return FORMAT("(int)(uchar)%s;", message->last_value);
    default:
        return message->call->result == RESULT_ONE ? "1;" : "0;";
    }
}

const char *opencl_message(struct printer *printer, const struct message_call *call)
{
    struct text empty = {.arena = printer->arena};
    struct message message = {start_packet(printer, ACCC_KERNEL_PRINTS), call, call->first, "0", empty, empty};
    struct packet *packet = &message.packet;
    for (const char *at = call->format; *at;) {
        if (*at++ == '%')
            add_conversion(&message, take_conversion(&message, &at));
        else
            text_append(&message.plain, at - 1, 1);
    }
    /* C evaluates any extra arguments, although the format does not use them. */
    while (message.next < call->end) {
        const struct expr *extra = take_argument(&message);
        text_format(&packet->values, "%s;\n", opencl_literal(extra) ? "" : opencl_argument(printer, &type_void, extra));
    }
    const char *opening = FORMAT("acc_open_message(%s, %s, \"%s\", %zu%s)", opencl_context(printer), call->kind,
                                 call->format, 8 * packet->words, text_string(&packet->text_bytes));
    return finish_packet(packet, opening, message_result(&message));
}

/* ---- Stops and host functions ---- */

const char *opencl_stop(struct printer *printer, const struct expr *call, const char *kind)
{
    struct packet packet = start_packet(printer, ACCC_KERNEL_USES_QUEUE);
    for (size_t i = 1; i < call->operands.count; i++) {
        if (call->operands.items[i]->type->kind == TYPE_POINTER)
            add_string(&packet, call->operands.items[i], "ACC_LONGEST_STOP_TEXT");
        else
            add_integer(&packet, call->operands.items[i]);
    }
    return finish_packet(&packet, FORMAT("acc_open_stop(%s, %s)", opencl_context(printer), kind),
                         opencl_leave(printer));
}

const char *opencl_failure(struct printer *printer, const struct expr *where, const char *message)
{
    struct arena *arena = printer->arena;
    struct position position = source_position(printer->plan->unit->source,
                                               where->span.end ? where->span.begin : opencl_current(printer)->offset);
    struct expr *fields[] = {build_string(arena, position.file), build_integer(arena, &type_int, position.line),
                             build_string(arena, message)};
    return opencl_stop(printer,
                       build_library_call(arena, "acc_fail", &type_void, (expr_list){fields, COUNT_OF(fields)}),
                       "ACC_PACKET_FAILURE");
}

const char *opencl_failing_call(struct printer *printer, const struct expr *call, const char *message)
{
    const char *failure = opencl_failure(printer, call, message);
    if (call->type->kind == TYPE_VOID)
        return failure;
    return FORMAT("({ %s; %s; acc_result; })", print_declarator(printer, call->type, "acc_result"), failure);
}

const char *opencl_post(struct printer *printer, const struct expr *call)
{
    struct expr *const *given = call->operands.items;
    opencl_current(printer)->function->flags |= ACCC_KERNEL_USES_QUEUE;
    return FORMAT("acc_post(%s, %s, %s, %s)", opencl_context(printer), opencl_argument(printer, &type_int, given[1]),
                  opencl_argument(printer, type_pointer_to(printer->arena, &type_void), given[2]),
                  opencl_argument(printer, &type_unsigned_long, given[3]));
}
