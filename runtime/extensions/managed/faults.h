/* The SIGSEGV handler through which the host gets managed memory back from a device. Faults outside the managed heap go
 * to the program's own handler, whether that was installed before this one or after. */
#ifndef EXTENSIONS_MANAGED_FAULTS_H
#define EXTENSIONS_MANAGED_FAULTS_H

#include <signal.h>
#include <stdbool.h>

/* Installs the handler. It calls `resolve` for each fault in the managed heap, which returns whether to retry the
 * access. Calls of faults_watch after the first do nothing. */
void faults_watch(bool (*resolve)(void *address));

/* Stands in for sigaction on SIGSEGV: it gets and sets the program's handler, while libacc's stays installed. Before
 * faults_watch has been called, it does nothing and returns false. */
bool faults_replace_handler(const struct sigaction *action, struct sigaction *old);

#endif
