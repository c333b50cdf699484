/* Formats and escapes. It uses no stream, since a fault in managed memory may report a copy while a thread has one. */
#include "runtime/libacc/profile/tools/page.h"

#include "runtime/libacc/base/memory.h"

#include <errno.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USUAL_PIECE = 256 };

static void reserve(struct page *page, size_t bytes)
{
    while (page->capacity <= page->length + bytes)
        page->bytes = memory_grow(page->bytes, page->capacity, &page->capacity, 1);
}

static void append(struct page *page, const char *bytes, size_t count)
{
    reserve(page, count);
    memcpy(page->bytes + page->length, bytes, count);
    page->length += count;
    page->bytes[page->length] = '\0';
}

void page_add(struct page *page, const char *format, ...)
{
    if (!strchr(format, '%')) {
        append(page, format, strlen(format));
        return;
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), users = uselocale(plain);
    for (size_t needed = USUAL_PIECE;;) {
        reserve(page, needed);
        va_list arguments;
        va_start(arguments, format);
        needed = (size_t)vsnprintf(page->bytes + page->length, page->capacity - page->length, format, arguments);
        va_end(arguments);
        if (page->length + needed < page->capacity) {
            page->length += needed;
            break;
        }
    }
    uselocale(users);
    freelocale(plain);
}

/* The bytes in the first character, if it is well-formed UTF-8 (RFC 3629), no control character, and allowed in XML;
 * else 0. */
static size_t printable_length(const unsigned char *text)
{
    static const unsigned least[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    if (*text < 0x80)
        return *text >= ' ' && *text != 0x7F;
    size_t length = *text >= 0xF8 ? 0 : *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : *text >= 0xC0 ? 2 : 0;
    unsigned code = *text & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return length && code >= least[length] && code <= 0x10FFFF && !is_surrogate && (code | 1) != 0xFFFF ? length : 0;
}

/* How many of the first bytes mean themselves in every language. */
static size_t plain_length(const unsigned char *text)
{
    size_t length = 0;
    while (text[length] > '\'' && text[length] < 0x7F && text[length] != '<' && text[length] != '>' &&
           text[length] != '\\')
        length++;
    return length;
}

void page_add_name(struct page *page, const char *name)
{
    bool is_json = page->language == PAGE_JSON;
    append(page, "", 0);
    for (const unsigned char *next = (const unsigned char *)name; *next;) {
        size_t length = plain_length(next);
        append(page, (const char *)next, length);
        if (!*(next += length))
            break;
        length = printable_length(next);
        if (!length && is_json && *next < 0x80)
            page_add(page, "\\u%04x", *next);
        else if (!length)
            page_add(page, "%s\\x%02x", is_json ? "\\" : "", *next);
        else if (is_json && strchr("\"\\", *next))
            page_add(page, "\\%c", *next);
        else if (page->language == PAGE_XML && strchr("<>&\"'", *next))
            page_add(page, "&#%d;", *next);
        else
            append(page, (const char *)next, length);
        next += length ? length : 1;
    }
}

void page_add_place(struct page *page, const struct accc_site *site, int line)
{
    page_add_name(page, !site ? "libacc" : site->file ? site->file : site->function ? site->function : "libacc");
    if (site && site->file)
        page_add(page, ":%d", line);
}

void page_add_figure(struct page *page, double value)
{
    page_add(page, value >= 99.95 ? "%.0f" : value >= 9.995 ? "%.1f" : value >= 0.0995 ? "%.2f" : "%.3f", value);
}

void page_add_bytes(struct page *page, double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1000;
    if (unit)
        page_add_figure(page, bytes);
    else
        page_add(page, "%.0f", bytes);
    page_add(page, " %s", units[unit]);
}

size_t page_columns(const char *text)
{
    size_t columns = 0;
    for (; *text; text++)
        columns += ((unsigned char)*text & 0xC0) != 0x80;
    return columns;
}

bool page_write(struct page *page, int descriptor)
{
    size_t length = page->length;
    page->length = 0;
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, page->bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

void page_free(struct page *page)
{
    free(page->bytes);
    *page = (struct page){.language = page->language};
}
