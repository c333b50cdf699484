/* A bump allocator: everything made while compiling one file is freed at once. Running out of memory ends the
 * process with a message, so no allocation needs checking. */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <stdarg.h>
#include <stddef.h>

struct arena;

struct arena *arena_create(void);
void arena_destroy(struct arena *arena);

/* Zeroed, and aligned for any type. */
void *arena_allocate(struct arena *arena, size_t bytes) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *source, size_t bytes) __attribute__((returns_nonnull));

char *arena_substring(struct arena *arena, const char *begin, size_t length);
char *arena_format(struct arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_format_list(struct arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Allocates and initialises a struct, as in ARENA_NEW(arena, struct point, .x = 1). */
#define ARENA_NEW(arena, type, ...) ((type *)arena_copy((arena), &(type){__VA_ARGS__}, sizeof(type)))

#endif
