/* Small operations on file names and on lists of command-line words. */
#ifndef DRIVER_STRINGS_H
#define DRIVER_STRINGS_H

#include "support/list.h"

bool starts_with(const char *string, const char *prefix);

/* For "src/a.b.c": "a.b.c", ".c" (or ""), "src/a.b" and "src/" (or ""). */
const char *path_base(const char *path);
const char *path_suffix(const char *path);
const char *path_without_suffix(struct arena *arena, const char *path);
const char *path_folder(struct arena *arena, const char *path);

/* Appends each argument up to a null one. */
void words_add(struct arena *arena, string_list *words, ...) __attribute__((sentinel));
void words_extend(struct arena *arena, string_list *words, string_list more);
bool words_contain(string_list words, const char *word);

/* The non-empty pieces of `text` between any of the separators. */
string_list words_split(struct arena *arena, const char *text, const char *separators);
/* What the linker gets from a word: "-Wl,a,b" is split at its commas, and any other word stays whole. */
string_list words_for_linker(struct arena *arena, const char *word);

#endif
