/* A "page" is text that a tool builds in memory and then writes in one piece. Users' names and paths may contain any
 * bytes, so they are escaped to suit the page's language. */
#ifndef EXTENSIONS_TOOLS_PAGE_H
#define EXTENSIONS_TOOLS_PAGE_H

#include "runtime/extensions/tools/common.h"

#include <stdbool.h>
#include <stddef.h>

enum page_language { PAGE_PLAIN, PAGE_JSON, PAGE_XML };

/* Initialise it with only `language` set. */
struct page {
    enum page_language language;
    char *bytes; /* ends with a null once anything has been added */
    size_t length, capacity;
};

/* Numbers get a decimal point whatever the program's locale. */
void page_add(struct page *page, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds a user's name or path, escaped. Bytes that the language cannot hold, and control characters that a terminal
 * would obey, are shown as \xNN. */
void page_add_name(struct page *page, const char *name);
/* Adds "file:line", or the name of the library routine. */
void page_add_place(struct page *page, const struct accc_prof_place *place);
/* As "12.3 MB". */
void page_add_bytes(struct page *page, double bytes);
/* To about three figures, with no exponent. */
void page_add_figure(struct page *page, double value);

/* How many characters UTF-8 text has. */
size_t page_columns(const char *text);

/* Writes the page and empties it. Returns false, with errno set, if not all of it could be written. */
bool page_write(struct page *page, int descriptor);
void page_free(struct page *page);

#endif
