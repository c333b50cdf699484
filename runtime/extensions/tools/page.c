/* Formats and escapes text. It does not use stdio streams, since a fault in managed memory may report a copy while its
 * thread is inside stdio. */
#include "runtime/extensions/tools/page.h"

#include <errno.h>
#include <jansson.h>
#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

enum { USUAL_PIECE = 256 };

static void reserve(struct page *page, size_t bytes)
{
    while (page->capacity <= page->length + bytes)
        page->bytes = tools_grow(page->bytes, page->capacity, &page->capacity, 1);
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

static locale_t text_locale;

static void open_text_locale(void)
{
    text_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static void add_characters(struct page *page, const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_text_locale);
    locale_t users = uselocale(text_locale);
    append(page, "", 0);
    for (size_t length, left = strlen(name); left > 0; name += length, left -= length) {
        wchar_t character = 0;
        length = mbrtowc(&character, name, left, &(mbstate_t){0});
        bool is_held = iswprint(character) || (page->language == PAGE_JSON && character < 0x80);
        if (length > left || !is_held) {
            page_add(page, "\\x%02x", (unsigned char)*name);
            length = 1;
        } else if (page->language == PAGE_XML && wcschr(L"<>&\"'", character)) {
            page_add(page, "&#%d;", *name);
        } else {
            append(page, name, length);
        }
    }
    uselocale(users);
}

/* Whether a name needs no escaping in any language. This fast path matters because a trace has a file and a function in
 * every event. */
static bool is_plain(const char *name)
{
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _-+*./:[]")];
}

void page_add_name(struct page *page, const char *name)
{
    if (is_plain(name)) {
        append(page, name, strlen(name));
        return;
    }
    if (page->language != PAGE_JSON) {
        add_characters(page, name);
        return;
    }
    struct page text = {.language = PAGE_JSON};
    add_characters(&text, name);
    json_t *string = tools_require(json_string(text.bytes));
    /* JSON needs at most six bytes for each byte, plus two quotation marks. Those are dropped, as the caller adds its
     * own. */
    size_t room = 6 * text.length + 2;
    reserve(&text, room);
    append(page, text.bytes + 1, json_dumpb(string, text.bytes, room, JSON_ENCODE_ANY) - 2);
    json_decref(string);
    page_free(&text);
}

void page_add_place(struct page *page, const struct accc_prof_place *place)
{
    page_add_name(page, place->file ? place->file : place->function ? place->function : "libacc");
    if (place->file)
        page_add(page, ":%d", place->line);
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
