/* Lets synchronous directives return before the device has finished their work.
 *
 * A thread's "chain" is the synchronous work that it has given a device and not yet waited for. Later synchronous work
 * goes into the same stream, so it stays in order. Work may be left unfinished only while the chain is open. Generated
 * code opens it, and closes it again before the program does anything that could notice the difference. */
#ifndef LIBACC_QUEUE_CHAIN_H
#define LIBACC_QUEUE_CHAIN_H

#include <stdbool.h>

struct device;

/* Opens or closes the chain, and returns whether it was open. Closing it waits for its work. */
bool chain_set_open(bool is_open);

/* Records that the thread is leaving work unfinished on a device. A chain covers one device at a time, so this returns
 * false if it has work on another. */
bool chain_add(struct device *device);
/* Empties the chain if its work is on this device, whose stream has just finished. */
void chain_note_finished(const struct device *device);

/* chain_finish waits for the chain's work. chain_settle, for the end of a directive, does so unless the chain is open
 * and may grow longer. The caller must hold no lock. */
void chain_settle(void);
void chain_finish(void);

#endif
