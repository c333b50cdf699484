/* Calls that the host carries out, from a packet in the device library's queue. The host formats messages itself, so
 * they have all of C's conversions and never interleave. */
#include "accc_abi.h"
#include "targets/opencl/dialect.h"

#include <stdlib.h>

/* A statement expression, in which the arguments are evaluated before the packet's size is known. */
struct packet {
    struct printer *printer;
    size_t scope;
    struct text values, size, writes;
};

static struct packet start_packet(struct printer *printer)
{
    struct text empty = {.arena = printer->arena};
    opencl_current(printer)->function->flags |= ACCC_KERNEL_USES_QUEUE;
    return (struct packet){printer, print_enter_scope(printer), empty, empty, empty};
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
    text_add(&packet->size, " + 8");
    text_format(&packet->writes, "acc_at = acc_put_word(acc_at, %s);\n", name);
    return name;
}

static const char *add_integer(struct packet *packet, const struct expr *value)
{
    return add_word(packet, opencl_argument(packet->printer, &type_long, value));
}

static void add_bytes(struct packet *packet, const char *writer, const char *bytes, const char *length)
{
    length = keep(packet, "ulong", length);
    text_format(&packet->size, " + ACC_PACKED_BYTES(%s)", length);
    text_format(&packet->writes, "acc_at = %s(acc_at, %s, %s);\n", writer, bytes, length);
}

static void add_literal(struct packet *packet, const char *literal, const char *limit)
{
    struct printer *printer = packet->printer;
    const char *length = FORMAT("sizeof(%s) - 1", literal);
    add_bytes(packet, "acc_put_literal", literal, limit ? FORMAT("min((ulong)%s, (ulong)%s)", length, limit) : length);
}

/* No more than `limit` characters are read, unless that is null or negative. */
static void add_string(struct packet *packet, const struct expr *string, const char *limit)
{
    struct printer *printer = packet->printer;
    if (opencl_literal(string)) {
        add_literal(packet, opencl_literal(string)->text, limit);
        return;
    }
    const char *name =
        keep(packet, "acc_any char *", opencl_argument(printer, type_pointer_to(printer->arena, &type_char), string));
    add_bytes(packet, "acc_put_bytes", name, FORMAT("acc_strnlen(%s, %s)", name, limit ? limit : "ULONG_MAX"));
}

static const char *finish_packet(struct packet *packet, const char *opening, const char *last)
{
    struct printer *printer = packet->printer;
    print_leave_scope(printer, packet->scope);
    return FORMAT("({\n%sacc_packet acc_at = %s;\n%s%s\n})", text_string(&packet->values), opening,
                  text_string(&packet->writes), last);
}

/* ---- Messages ---- */

struct message {
    struct packet packet;
    const struct expr *call;
    size_t next; /* argument */
};

static const struct expr *take_argument(struct message *message)
{
    return opencl_take_argument(message->packet.printer, message->call, &message->next);
}

/* A width or precision, as text. */
static const char *take_number(struct message *message, const char **at)
{
    struct printer *printer = message->packet.printer;
    if (**at == '*') {
        ++*at;
        return add_integer(&message->packet, take_argument(message));
    }
    long number = strtol(*at, NULL, 10);
    size_t digits = strspn(*at, "0123456789");
    *at += digits;
    return FORMAT("%ld", digits ? number : 0);
}

/* `at` is after the percent sign. Returns what follows the conversion. */
static const char *add_conversion(struct message *message, const char *at)
{
    struct packet *packet = &message->packet;
    struct printer *printer = packet->printer;
    const char *start = at, *precision = NULL;
    at += strspn(at, "-+ #0'");
    take_number(message, &at);
    if (*at == '.') {
        at++;
        precision = take_number(message, &at);
    }
    size_t modifiers = strspn(at, "hlLqjzt");
    char letter = at[modifiers];
    at += modifiers + (letter != '\0');
    if (letter && strchr("aAeEfFgG", letter))
        add_word(packet, FORMAT("as_long(%s)", opencl_argument(printer, &type_double, take_argument(message))));
    else if (letter && (strchr("diouxX", letter) || (strchr("cp", letter) && !modifiers)))
        add_integer(packet, take_argument(message));
    else if (letter == 's' && !modifiers)
        add_string(packet, take_argument(message), precision);
    else if (letter != '%')
        opencl_refuse(printer, message->call, FORMAT("the conversion '%%%.*s' of 'fprintf'", (int)(at - start), start),
                      "print numbers and narrow strings only");
    return at;
}

const char *opencl_message(struct printer *printer, const struct expr *call, const char *format, size_t first)
{
    struct message message = {start_packet(printer), call, first};
    add_literal(&message.packet, FORMAT("\"%s\"", format), NULL);
    for (const char *at = format; *at;)
        at = *at == '%' ? add_conversion(&message, at + 1) : at + 1;
    return finish_packet(&message.packet,
                         FORMAT("acc_open_packet(%s, ACC_PACKET_MESSAGE, 0%s)", opencl_context(printer),
                                text_string(&message.packet.size)),
                         "0;");
}

/* ---- Stops and host functions ---- */

const char *opencl_stop(struct printer *printer, const struct expr *call, const char *kind)
{
    struct packet packet = start_packet(printer);
    for (size_t i = 1; i < call->operands.count; i++) {
        if (call->operands.items[i]->type->kind == TYPE_POINTER)
            add_string(&packet, call->operands.items[i], "ACC_LONGEST_STOP_TEXT");
        else
            add_integer(&packet, call->operands.items[i]);
    }
    return finish_packet(&packet, FORMAT("acc_open_stop(%s, %s)", opencl_context(printer), kind),
                         opencl_leave(printer));
}

const char *opencl_post(struct printer *printer, const struct expr *call)
{
    struct expr *const *given = call->operands.items;
    opencl_current(printer)->function->flags |= ACCC_KERNEL_USES_QUEUE;
    return FORMAT("acc_post(%s, %s, %s, %s)", opencl_context(printer), opencl_argument(printer, &type_int, given[1]),
                  opencl_argument(printer, type_pointer_to(printer->arena, &type_void), given[2]),
                  opencl_argument(printer, &type_unsigned_long, given[3]));
}
