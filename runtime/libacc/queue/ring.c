/* Implements the ring. A producer claims a position by incrementing write_index, wakes the consumer through `doorbell`,
 * fills the slot, and then stores the slot's header to publish it. The consumer advances read_index as packets
 * finish. */
#include "runtime/libacc/queue/ring.h"

#include <assert.h>

static_assert(sizeof(struct packet) == CACHE_LINE, "a packet is one cache line");

/* Yield from the start instead of spinning. The pool may occupy every core, so the thread at the other end of the ring
 * is often waiting for this thread's core. */
static const struct patience ring_patience = {0, 200 * MICROSECOND};

struct place {
    struct ring *ring;
    uint64_t position;
};

uint64_t ring_end(const struct ring *ring)
{
    /* Relaxed: it need only cover submissions that happened before this call. */
    return atomic_load_explicit(&ring->write_index, memory_order_relaxed);
}

bool ring_has_reached(const struct ring *ring, uint64_t position)
{
    /* This load acquires the finished packets' effects. It is sequentially consistent, as event.h requires. */
    return atomic_load(&ring->read_index) >= position;
}

static bool is_reached(void *context)
{
    const struct place *place = context;
    return ring_has_reached(place->ring, place->position);
}

void ring_wait(struct ring *ring, uint64_t position)
{
    struct place place = {ring, position};
    if (!spin_until(is_reached, &place, ring_patience))
        event_sleep(&ring->progress, is_reached, &place, 0);
}

static void wait_for_slot(struct ring *ring, uint64_t position)
{
    /* This acquire pairs with the release below, by which one producer tells the others that the consumer is done with
     * a slot. */
    if (position < atomic_load_explicit(&ring->known_read_index, memory_order_acquire) + RING_PACKETS)
        return;
    ring_wait(ring, position + 1 - RING_PACKETS);
    atomic_store_explicit(&ring->known_read_index, atomic_load(&ring->read_index), memory_order_release);
}

uint64_t ring_submit(struct ring *ring, const struct operation *operation)
{
    /* Sequentially consistent, as event.h requires, so that the consumer never sleeps on a slot that has been
     * claimed. */
    uint64_t position = atomic_fetch_add(&ring->write_index, 1);
    event_notify(&ring->doorbell);
    wait_for_slot(ring, position);
    struct packet *packet = &ring->packets[position % RING_PACKETS];
    packet->operation = *operation;
    /* This store releases the operation. A stronger ordering would stall until the consumer had given up the cache
     * line. */
    atomic_store_explicit(&packet->header, position + 1, memory_order_release);
    prefetch_for_writing(&ring->packets[(position + 2) % RING_PACKETS]);
    return position + 1;
}

void ring_forget_threads(struct ring *ring)
{
    atomic_store(&ring->read_index, ring_end(ring));
    atomic_store(&ring->doorbell.sleepers, 0);
    atomic_store(&ring->progress.sleepers, 0);
}

const struct operation *ring_peek(const struct ring *ring, uint64_t position)
{
    const struct packet *packet = &ring->packets[position % RING_PACKETS];
    /* Acquires the operation. */
    return atomic_load_explicit(&packet->header, memory_order_acquire) == position + 1 ? &packet->operation : NULL;
}

static bool is_submitted(void *context)
{
    const struct place *place = context;
    return ring_peek(place->ring, place->position) != NULL;
}

static bool is_claimed(void *context)
{
    const struct place *place = context;
    return atomic_load(&place->ring->write_index) > place->position;
}

const struct operation *ring_await(struct ring *ring, uint64_t position)
{
    struct place place = {ring, position};
    while (!spin_until(is_submitted, &place, ring_patience))
        event_sleep(&ring->doorbell, is_claimed, &place, 0);
    return &ring->packets[position % RING_PACKETS].operation;
}

void ring_advance(struct ring *ring, uint64_t position)
{
    /* This store releases the packets' effects and their slots. It is sequentially consistent, as event.h requires. */
    atomic_store(&ring->read_index, position);
    event_notify(&ring->progress);
}
