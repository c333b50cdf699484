/* Reads the packets that device code has left in an outbox (outbox.h). A faulty kernel may have overwritten them, so
 * every length and kind is checked. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_PACKETS_H
#define LIBACC_DRIVERS_OPENCL_WORK_PACKETS_H

#include "accc_abi.h"

#include <stdint.h>

/* Must match the device library. */
enum packet_kind {
    PACKET_CALL = 1,
    PACKET_STDOUT,
    PACKET_STDERR,
    PACKET_ASSERTION,
    PACKET_ABORT,
    PACKET_EXIT,
    PACKET_FULL_HEAP,
    PACKET_FAILURE
};

struct packet_reader {
    const struct accc_site *site; /* the kernel's */
    const uint64_t *at, *end;
};

uint64_t packets_take_word(struct packet_reader *reader);
const char *packets_take_text(struct packet_reader *reader);

/* Runs the host functions and prints the messages, in order. */
void packets_serve(struct packet_reader reader);
_Noreturn void packets_stop(struct packet_reader reader, uint64_t kind);
_Noreturn void packets_refuse_damaged(const struct accc_site *site);

#endif
