/* Formats the output of printf in device code. A message holds the format string followed by the arguments, each of
 * which is a 64-bit word or a string. The host's fprintf is called for one conversion at a time. */
#include "runtime/libacc/drivers/opencl/work/messages.h"

#include "runtime/libacc/base/error.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GATHERED_BYTES = 1 << 20, LOCK_ATTEMPTS = 1000, MICROSECONDS_BETWEEN_ATTEMPTS = 1000 };

/* ---- Formatting ---- */

static int take_number(struct packet_reader *reader, const char **at)
{
    if (**at == '*') {
        ++*at;
        return (int)packets_take_word(reader);
    }
    int number = **at >= '0' && **at <= '9' ? (int)strtol(*at, NULL, 10) : 0;
    *at += strspn(*at, "0123456789");
    return number;
}

/* Prints the next argument. `conversion` contains "*.*", so it takes the width and precision as arguments too. */
static void print_argument(struct packet_reader *reader, FILE *out, const char *conversion, int width, int precision)
{
    char letter = conversion[strlen(conversion) - 1];
    if (letter == 's') {
        (void)fprintf(out, conversion, width, precision, packets_take_text(reader));
        return;
    }
    union {
        uint64_t word;
        double real;
    } value = {packets_take_word(reader)};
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
    char conversion[sizeof "%-+ #0'*.*hhd"] = "%", *end = conversion + 1;
    for (; *at && strchr("-+ #0'", *at); at++)
        if (!strchr(conversion, *at))
            *end++ = *at;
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
    *stpcpy(stpcpy(end, "*.*"), strchr("diouxX", *at) ? length : "") = *at;
    print_argument(reader, out, conversion, width, precision);
    return at + 1;
}

void messages_add(struct messages *messages, FILE *destination, struct packet_reader packet)
{
    if (messages->gathering && (destination != messages->destination || ftell(messages->gathering) >= GATHERED_BYTES))
        messages_write(messages);
    if (!messages->gathering && !(messages->gathering = open_memstream(&messages->text, &messages->length)))
        error_fatal(messages->site, ERROR_OUT_OF_MEMORY, "the host is out of memory");
    messages->destination = destination;
    for (const char *at = packets_take_text(&packet); *at;) {
        size_t plain = strcspn(at, "%");
        (void)fwrite(at, 1, plain, messages->gathering);
        at = at[plain] ? print_conversion(&packet, messages->gathering, at + plain + 1) : at + plain;
    }
}

/* ---- Writing ---- */

/* Keeps two queues from writing at once, even when one of them has to bypass stdio's lock. */
static pthread_mutex_t writing_lock = PTHREAD_MUTEX_INITIALIZER;

/* Tries for about a second to get stdio's lock. Waiting for ever could deadlock: the thread that holds the lock may be
 * in a printf that touched managed memory, and so be waiting for this thread's device. */
static bool lock_patiently(FILE *stream)
{
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (ftrylockfile(stream) == 0)
            return true;
        usleep(MICROSECONDS_BETWEEN_ATTEMPTS);
    }
    return false;
}

static void write_past_stdio(const struct messages *messages)
{
    for (size_t done = 0; done < messages->length;) {
        ssize_t written = write(fileno_unlocked(messages->destination), messages->text + done, messages->length - done);
        if (written < 0 && errno != EINTR)
            error_fatal(messages->site, ERROR_SYSTEM, "cannot write this construct's output: %s", strerror(errno));
        done += written > 0 ? (size_t)written : 0;
    }
}

/* A failed write sets the stream's error indicator, as the host's own printf would. */
void messages_write(struct messages *messages)
{
    if (!messages->gathering)
        return;
    if (ferror(messages->gathering) || fclose(messages->gathering) != 0)
        error_fatal(messages->site, ERROR_OUT_OF_MEMORY, "the host is out of memory");
    pthread_mutex_lock(&writing_lock);
    if (lock_patiently(messages->destination)) {
        (void)fwrite(messages->text, 1, messages->length, messages->destination);
        (void)fflush(messages->destination);
        funlockfile(messages->destination);
    } else {
        write_past_stdio(messages);
    }
    pthread_mutex_unlock(&writing_lock);
    free(messages->text);
    messages->gathering = NULL;
}

/* With nothing buffered this makes no system call. */
void messages_flush_host(void)
{
    if (ftrylockfile(stdout) == 0) {
        (void)fflush(stdout);
        funlockfile(stdout);
    }
}
