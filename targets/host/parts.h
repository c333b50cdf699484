/* Most of the host compiler's time goes on kernels. Those that need nothing from the user's text can be translation
 * units of their own, which the driver compiles side by side. */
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

/* A kernel's functions pass between the units under hidden names. `hash` must be the same only for the same code. */
void parts_print_export(struct printer *printer, const struct kernel *kernel, uint64_t hash);
void parts_print_import(struct printer *printer, const struct kernel *kernel, uint64_t hash);

#endif
