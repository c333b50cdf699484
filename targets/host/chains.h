/* The code that opens and closes a thread's chain, as lowering/directives/waits.h plans it. */
#ifndef TARGETS_HOST_CHAINS_H
#define TARGETS_HOST_CHAINS_H

#include "targets/host/edits.h"

/* Makes each chain a block, and adds its gates. */
void host_edit_chains(struct edits *edits);

/* The tests that gates make of their callees, and this file's answers to other files' tests. These two go before and
 * after the user's text. */
void host_declare_callees(struct printer *printer);
void host_define_callees(struct printer *printer);

#endif
