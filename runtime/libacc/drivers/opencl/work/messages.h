/* Prints what device code has sent to stdout and stderr. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_MESSAGES_H
#define LIBACC_DRIVERS_OPENCL_WORK_MESSAGES_H

#include "runtime/libacc/drivers/opencl/work/packets.h"

#include <stdio.h>

/* Collects complete messages for one stdio stream, so that they are written together. Initialise it with only `site`
 * set. */
struct messages {
    const struct accc_site *site;
    FILE *destination;
    FILE *gathering; /* null when there are none */
    char *text;
    size_t length;
};

void messages_add(struct messages *messages, FILE *destination, struct packet_reader packet);
/* Writes and flushes the messages that have been collected. */
void messages_write(struct messages *messages);

/* Flushes stdout. Call it before launching a kernel that can send packets, so that the kernel's output cannot overtake
 * text that the host has buffered. */
void messages_flush_host(void);

#endif
