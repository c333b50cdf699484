/* Prints what device code has sent to stdout and stderr. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_MESSAGES_H
#define LIBACC_DRIVERS_OPENCL_WORK_MESSAGES_H

#include "runtime/libacc/drivers/opencl/work/packets.h"

#include <stdio.h>

/* Whole messages for one stream, which are written together. Starts zeroed but for `site`. */
struct messages {
    const struct accc_site *site;
    FILE *destination;
    FILE *gathering; /* null when there are none */
    char *text;
    size_t length;
};

void messages_add(struct messages *messages, FILE *destination, struct packet_reader packet);
/* Writes and flushes those that are left. */
void messages_write(struct messages *messages);

/* Precedes a kernel that can send packets, so that nothing it sends overtakes what the host has buffered. */
void messages_flush_host(void);

#endif
