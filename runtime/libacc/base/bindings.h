/* Inspects and changes how the dynamic loader has bound function calls in the program and its shared libraries. */
#ifndef LIBACC_BASE_BINDINGS_H
#define LIBACC_BASE_BINDINGS_H

#include <stdbool.h>

/* libgomp defines the OpenACC routines too, so a link made without accc can bind a program's calls to libgomp instead
 * of libacc. Stops with an error if that has happened to the program, or to the library that contains `address`. */
void bindings_check(const void *address);

/* The first tests whether the name of any loaded library starts with one of the prefixes. The second tests whether any
 * loaded file imports one of the named functions. Each list ends with a null pointer. */
bool bindings_have_library(const char *const *prefixes);
bool bindings_have_import(const char *const *names);

/* Makes one library call `replacement` wherever it calls the imported function `name`. `library` is a handle from
 * dlopen. Does nothing if the library does not import the function, or its table of imports cannot be written. */
void bindings_redirect(void *library, const char *name, void *replacement);

#endif
