/* libgomp defines the OpenACC routines too, and a link that accc did not make can bind a program's calls to those. */
#ifndef LIBACC_BASE_BINDINGS_H
#define LIBACC_BASE_BINDINGS_H

/* An error if that has happened to the file that holds this address, or to the program. */
void bindings_check(const void *address);

#endif
