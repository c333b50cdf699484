/* A message is its format and then its arguments, each a word or text, and is printed one conversion at a time. */
#include "runtime/libacc/opencl/work/packets.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/stop.h"
#include "runtime/libacc/opencl/program/text.h"
#include "runtime/libacc/queue/host_calls.h"

#include <stdlib.h>
#include <string.h>

void packets_refuse_damaged(const struct accc_site *site)
{
    error_fatal(site, ERROR_EXECUTION,
                "this construct's queue to the host has been written over; the usual cause is an access outside the "
                "data that is present");
}

static uint64_t take_word(struct packet_reader *reader)
{
    if (reader->at == reader->end)
        packets_refuse_damaged(reader->site);
    return *reader->at++;
}

static const char *take_bytes(struct packet_reader *reader, size_t *length)
{
    *length = take_word(reader);
    const char *bytes = (const char *)reader->at;
    if (*length / sizeof *reader->at >= (size_t)(reader->end - reader->at) || bytes[*length])
        packets_refuse_damaged(reader->site);
    reader->at += *length / sizeof *reader->at + 1;
    return bytes;
}

static const char *take_text(struct packet_reader *reader)
{
    size_t length;
    return take_bytes(reader, &length);
}

/* ---- Messages ---- */

static int take_number(struct packet_reader *reader, const char **at)
{
    if (**at == '*') {
        ++*at;
        return (int)take_word(reader);
    }
    int number = **at >= '0' && **at <= '9' ? (int)strtol(*at, NULL, 10) : 0;
    *at += strspn(*at, "0123456789");
    return number;
}

/* Prints the next argument. The conversion takes its width and precision as arguments too. */
static void print_argument(struct packet_reader *reader, FILE *out, const char *conversion, int width, int precision)
{
    char letter = conversion[strlen(conversion) - 1];
    if (letter == 's') {
        (void)fprintf(out, conversion, width, precision, take_text(reader));
        return;
    }
    union {
        uint64_t word;
        double real;
    } value = {take_word(reader)};
    if (strchr("aAeEfFgG", letter))
        (void)fprintf(out, conversion, width, precision, value.real);
    else if (letter == 'p')
        (void)fprintf(out, conversion, width, precision, (void *)value.word);
    else if (strchr(conversion, 'l'))
        (void)fprintf(out, conversion, width, precision, (long)value.word);
    else
        (void)fprintf(out, conversion, width, precision, (int)value.word);
}

/* `at` is after the percent sign. Returns what follows the conversion. */
static const char *print_conversion(struct packet_reader *reader, FILE *out, const char *at)
{
    const char *flags = at;
    int flag_count = (int)strspn(at, "-+ #0'");
    at += flag_count;
    int width = take_number(reader, &at), precision = -1;
    if (*at == '.') {
        at++;
        precision = take_number(reader, &at);
    }
    const char *length = at[0] != 'h' ? strspn(at, "lLqjzt") ? "l" : "" : at[1] == 'h' ? "hh" : "h";
    at += strspn(at, "hlLqjzt");
    if (*at == '%') {
        (void)fputc('%', out);
        return at + 1;
    }
    if (!*at || !strchr("diouxXaAeEfFgGcsp", *at))
        packets_refuse_damaged(reader->site);
    char *conversion = opencl_text_format("%%%.*s*.*%s%c", flag_count, flags, strchr("diouxX", *at) ? length : "", *at);
    print_argument(reader, out, conversion, width, precision);
    free(conversion);
    return at + 1;
}

/* In one write, so that other threads' output does not divide it. */
static void print_message(struct packet_reader *reader)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        error_fatal(reader->site, ERROR_OUT_OF_MEMORY, "the host is out of memory");
    for (const char *at = take_text(reader); *at;) {
        if (*at == '%')
            at = print_conversion(reader, out, at + 1);
        else
            (void)fputc(*at++, out);
    }
    if (fclose(out) != 0)
        error_fatal(reader->site, ERROR_OUT_OF_MEMORY, "the host is out of memory");
    host_calls_await();
    (void)fwrite(text, 1, length, stderr);
    free(text);
}

/* ---- All kinds ---- */

static void post_call(struct packet_reader *reader)
{
    int function = (int)take_word(reader);
    size_t wanted = take_word(reader), length;
    const char *payload = take_bytes(reader, &length);
    host_calls_post(reader->site, function, length == wanted ? payload : NULL, wanted);
}

void packets_serve(struct packet_reader reader)
{
    bool has_posted = false;
    while (reader.at < reader.end) {
        uint64_t kind = take_word(&reader);
        has_posted |= kind == PACKET_CALL;
        if (kind == PACKET_CALL)
            post_call(&reader);
        else if (kind == PACKET_MESSAGE)
            print_message(&reader);
        else
            packets_refuse_damaged(reader.site);
    }
    if (has_posted)
        host_calls_await();
}

void packets_stop(struct packet_reader reader, uint64_t kind)
{
    const char *condition = kind == PACKET_ASSERTION ? take_text(&reader) : NULL;
    const char *file = take_text(&reader);
    int line = (int)take_word(&reader);
    /* This thread is in the middle of a launch, and holds its locks. */
    current_forbid("a handler that runs because an OpenCL kernel ended the program");
    if (kind == PACKET_ASSERTION)
        stop_by_assertion(condition, file, line, take_text(&reader));
    if (kind == PACKET_ABORT)
        stop_by_abort(file, line);
    if (kind == PACKET_EXIT)
        stop_by_exit(file, line, (int)take_word(&reader));
    packets_refuse_damaged(reader.site);
}
