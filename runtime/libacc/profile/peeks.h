/* Loop bounds that lie in memory, read before a launch as its kernel will see them. accc_abi.h declares the functions
 * that generated code calls. */
#ifndef LIBACC_PROFILE_PEEKS_H
#define LIBACC_PROFILE_PEEKS_H

#include <stdbool.h>

/* Until this is called nothing is read from a device and no queue is waited for. */
void peeks_allow(void);

/* Ends the calling thread's peeks for one launch. Returns whether each found its value. */
bool peeks_end(void);

#endif
