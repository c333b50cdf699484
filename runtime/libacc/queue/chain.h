/* The calling thread's chain: the synchronous work that it has given a device and not yet waited for. Later synchronous
 * work follows it in the device's stream. While the chain is open, the thread is in generated code that will close it
 * before the program does anything that could tell. */
#ifndef LIBACC_QUEUE_CHAIN_H
#define LIBACC_QUEUE_CHAIN_H

#include <stdbool.h>

struct device;

/* Returns whether it was open. Closing it waits for its work. */
bool chain_set_open(bool is_open);

/* Notes that work is left unfinished. A chain has one device at a time, so this fails if it has another. */
bool chain_add(struct device *device);
/* The device's stream has finished. */
void chain_note_finished(const struct device *device);

/* These two wait, so the thread must hold no lock. The first is for the end of a directive, and waits unless the chain
 * is open and may grow. */
void chain_settle(void);
void chain_finish(void);

#endif
