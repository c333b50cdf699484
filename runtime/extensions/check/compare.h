/* Compares a kernel's results with those of its reference, after both have run. */
#ifndef EXTENSIONS_CHECK_COMPARE_H
#define EXTENSIONS_CHECK_COMPARE_H

/* Reports the earliest value, in the reference's order of execution, at which the kernel's results differ. Also records
 * the kernel's writes in the mappings' histories. */
void compare_results(void);

#endif
