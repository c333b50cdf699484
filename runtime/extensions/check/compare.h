/* What follows a kernel whose reference has finished. */
#ifndef EXTENSIONS_CHECK_COMPARE_H
#define EXTENSIONS_CHECK_COMPARE_H

/* Records what the kernel wrote in the mappings' histories, and reports the first value, in the reference's order, that
 * is not the reference's. */
void compare_results(void);

#endif
