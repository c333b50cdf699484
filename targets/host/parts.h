/* Divides the generated code into parts that the driver can compile in parallel. The host compiler spends most of its
 * time on kernels, and a kernel that needs nothing from the user's code can go in a separate translation unit. */
#ifndef TARGETS_HOST_PARTS_H
#define TARGETS_HOST_PARTS_H

#include "lowering/print/printer.h"

/* A kernel, with the length of its code. */
struct placed_kernel {
    const struct kernel *kernel;
    size_t length;
    int part; /* from 1; or 0 if it stays with the user's text */
};
typedef LIST(struct placed_kernel) placed_kernel_list;

/* Gives each kernel its part, and returns how many parts there are. */
int parts_assign(const struct plan *plan, placed_kernel_list kernels);

/* The unit that defines a kernel's functions exports them under hidden names, and the main unit imports them. The names
 * include `hash`, which must differ for different code. */
void parts_print_export(struct printer *printer, const struct kernel *kernel, uint64_t hash);
void parts_print_import(struct printer *printer, const struct kernel *kernel, uint64_t hash);

#endif
