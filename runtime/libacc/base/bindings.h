/* libgomp defines the OpenACC routines too, and a link that accc did not make can bind a program's calls to those. */
#ifndef LIBACC_BASE_BINDINGS_H
#define LIBACC_BASE_BINDINGS_H

/* Warns, once, if that has happened to the program or shared library that holds this address. */
void bindings_check(const void *address);

#endif
