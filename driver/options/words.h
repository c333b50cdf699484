/* The words of the command line, from all their sources: the arguments, ACCC_FLAGS and @files. */
#ifndef DRIVER_OPTIONS_WORDS_H
#define DRIVER_OPTIONS_WORDS_H

#include "support/list.h"

/* Splits as gcc splits an @file: at white space, unless it is quoted or follows a backslash. */
string_list words_unquote(struct arena *arena, const char *text);

/* ACCC_FLAGS comes last, so that it overrides a Makefile. Returns false after a message. */
bool words_collect(struct arena *arena, int argument_count, char **arguments, string_list *words);

#endif
