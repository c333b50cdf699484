/* Prints the code that opens and closes a thread's chain. While the chain is open, synchronous directives may return
 * before the device has finished (docs/abi.md). lowering/directives/waits.h decides where the code goes. */
#ifndef TARGETS_HOST_CHAINS_H
#define TARGETS_HOST_CHAINS_H

#include "targets/host/edits.h"

/* Wraps each chain in a block that opens it. Also adds the gates: the calls of accc_open_chain that keep it open or
 * close it before a directive or a call. */
void host_edit_chains(struct edits *edits);

/* Print the functions by which gates test their callees, and the aliases that other files test. The declarations go
 * before the user's code, and the definitions after it. */
void host_declare_callees(struct printer *printer);
void host_define_callees(struct printer *printer);

#endif
