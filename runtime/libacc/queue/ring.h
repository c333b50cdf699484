/* A fixed-size ring buffer of 64-byte packets, with any number of producers and one consumer. A producer takes no lock,
 * and makes no system call as long as the consumer is awake and there is room. A position counts all packets ever
 * submitted and never wraps; its slot is the position modulo RING_PACKETS. */
#ifndef LIBACC_QUEUE_RING_H
#define LIBACC_QUEUE_RING_H

#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/queue/operation.h"

#include <stdalign.h>

enum { RING_PACKETS = 1024 };

struct packet {
    alignas(CACHE_LINE) _Atomic uint64_t header; /* its position plus one, once it is filled */
    struct operation operation;
};

/* Starts zeroed. */
struct ring {
    alignas(CACHE_LINE) _Atomic uint64_t write_index;
    /* The producers' copy of read_index, so that they seldom read the consumer's cache line. */
    _Atomic uint64_t known_read_index;
    alignas(CACHE_LINE) _Atomic uint64_t read_index; /* packets before it are finished, and their slots free */
    struct event progress;
    alignas(CACHE_LINE) struct event doorbell;
    struct packet packets[RING_PACKETS];
};

/* Prefetches a cache line that is about to be written. On x86, __builtin_prefetch would fetch it only for reading, and
 * the write would still have to take it from the other core. */
static inline void prefetch_for_writing(const void *address)
{
#ifdef __x86_64__
    __asm__("prefetchw %0" : : "m"(*(const char *)address));
#else
    __builtin_prefetch(address, 1);
#endif
}

/* Returns the position after the packet. */
uint64_t ring_submit(struct ring *ring, const struct operation *operation);

/* The position after all that has been submitted. */
uint64_t ring_end(const struct ring *ring);
bool ring_has_reached(const struct ring *ring, uint64_t position);
void ring_wait(struct ring *ring, uint64_t position);

/* Called in the child after fork: drops the unfinished packets, since the child has no thread to run them. */
void ring_forget_threads(struct ring *ring);

/* ---- For the consumer ---- */

/* Null if that packet has not been submitted yet. */
const struct operation *ring_peek(const struct ring *ring, uint64_t position);
const struct operation *ring_await(struct ring *ring, uint64_t position);
/* Declares the packets before a position finished. */
void ring_advance(struct ring *ring, uint64_t position);

#endif
