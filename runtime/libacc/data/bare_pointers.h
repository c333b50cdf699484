/* To the standard, `exit data delete(p)` is about the pointer `p` itself, and does nothing if that is absent. Programs
 * that were written for NVIDIA's compiler use it, and `copyout(p)`, to end the array that they mapped as `p[0:n]`. If
 * the array stayed, its next `copyin` would do nothing, and kernels would read old values. */
#ifndef LIBACC_DATA_BARE_POINTERS_H
#define LIBACC_DATA_BARE_POINTERS_H

#include "runtime/libacc/data/section.h"
#include "runtime/libacc/queue/channel.h"

/* For `exit data`: turns each piece that is a pointer with no bounds into the array that was mapped through that
 * pointer, unless the program has mapped the pointer itself. The caller holds the data lock. */
void bare_pointers_resolve(const struct channel *channel, struct pieces *pieces);

/* For `update`, when the piece is absent: if it is such a pointer, stops the program and asks for the bounds. */
void bare_pointers_refuse_update(const struct channel *channel, const struct piece *piece);

#endif
