/* The handler of SIGSEGV, through which the host gets managed memory back. Faults elsewhere go to the program's own
 * handler, whether it was set before this one or after. */
#ifndef EXTENSIONS_MANAGED_FAULTS_H
#define EXTENSIONS_MANAGED_FAULTS_H

#include <signal.h>
#include <stdbool.h>

/* `resolve` is asked about each fault in the managed heap, and says whether to try the access again. Only the first
 * call counts. */
void faults_watch(bool (*resolve)(void *address));

/* Does what sigaction would for SIGSEGV, to the program's handler. False, having done nothing, until faults are
 * watched. */
bool faults_replace_handler(const struct sigaction *action, struct sigaction *old);

#endif
