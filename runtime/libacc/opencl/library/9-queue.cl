/* The queue from device code to the host, which reads it when the kernel has ended. docs/abi.md has its layout.
 *
 * A work-item cannot end a kernel, and a trap would lose the queue. So one that stops the program marks its context,
 * and generated code then leaves each function in turn. */
#ifndef ACC_QUEUE
#define ACC_HAS_STOPPED 0
#else

#define ACC_HAS_STOPPED (ACC_STOPS && acc->has_stopped)

/* For all of a gang's lanes, where they meet again: none may go on to use what a stopped one left undone. */
#define ACC_STOP_TOGETHER                                  \
    do {                                                   \
        uint acc_any_stopped = acc->has_stopped;           \
        ACC_COMBINE(uint, acc_any_stopped, acc_a | acc_b); \
        if (acc_any_stopped)                               \
            return;                                        \
    } while (0)

enum { ACC_PACKET_CALL = 1, ACC_PACKET_MESSAGE, ACC_PACKET_ASSERTION, ACC_PACKET_ABORT, ACC_PACKET_EXIT };
enum { ACC_QUEUE_HEADER = 64, ACC_QUEUE_STOP = 65536, ACC_LONGEST_STOP_TEXT = 16000, ACC_LONGEST_PAYLOAD = 256 };

typedef struct {
    ulong used;   /* bytes asked for, which may be more than there are */
    ulong served; /* where the first packet that did not fit would have begun */
    ulong lost_calls, lost_messages;
    ulong stop; /* the kind of the one packet that stops the program, or 0 */
} acc_queue;

/* Where a packet's next word goes; null if the packet is not to be written. */
typedef __global ulong *acc_packet;

static inline acc_packet acc_put_word(acc_packet packet, ulong word)
{
    if (packet)
        *packet++ = word;
    return packet;
}

/* Text and payloads are a length, then the bytes, then one to eight zeros that fill the last word. */
#define ACC_PACKED_BYTES(length) (16 + ((length) & ~7UL))

#define ACC_DEFINE_PUT(name, space)                                                                     \
    static inline acc_packet name(acc_packet packet, space const char *from, ulong length)              \
    {                                                                                                   \
        if (!packet)                                                                                    \
            return packet;                                                                              \
        packet[0] = length;                                                                             \
        __global char *to = (__global char *)(packet + 1);                                              \
        _Pragma("unroll 1") for (ulong i = 0; i <= (length | 7); i++) to[i] = i < length ? from[i] : 0; \
        return packet + 2 + length / 8;                                                                 \
    }

ACC_DEFINE_PUT(acc_put_literal, __constant)
ACC_DEFINE_PUT(acc_put_bytes, acc_any)

/* What is sent after a stop comes too late, as it would on the host. */
static inline acc_packet acc_open_packet(__private const acc_context *acc, ulong kind, ulong bytes)
{
    volatile __global acc_queue *queue = (__global acc_queue *)acc->addresses.acc_queue;
    if (queue->stop)
        return 0;
    ulong room = acc->addresses.acc_queue_bytes, start = atom_add(&queue->used, 8 + bytes);
    if (start + 8 + bytes <= room)
        return acc_put_word((acc_packet)(acc->addresses.acc_queue + ACC_QUEUE_HEADER + ACC_QUEUE_STOP + start), kind);
    if (start <= room)
        queue->served = start;
    atom_inc(kind == ACC_PACKET_CALL ? &queue->lost_calls : &queue->lost_messages);
    return 0;
}

/* The first stop has room of its own. A work-item comes here twice only if code from before version 2 failed to leave,
 * and may be looping. */
static inline acc_packet acc_open_stop(__private const acc_context *acc, ulong kind)
{
    volatile __global acc_queue *queue = (__global acc_queue *)acc->addresses.acc_queue;
    if (acc->has_stopped)
        acc_abort();
    ((__private acc_context *)acc)->has_stopped = 1;
    bool is_first = !queue->stop && atom_cmpxchg(&queue->stop, 0, kind) == 0;
    return (acc_packet)(is_first ? acc->addresses.acc_queue + ACC_QUEUE_HEADER : 0);
}

/* The host reports a bad payload, from the size that was asked for. */
static inline void acc_post(__private const acc_context *acc, int function, acc_any const void *payload, ulong bytes)
{
    ulong length = payload && bytes <= ACC_LONGEST_PAYLOAD ? bytes : 0;
    acc_packet packet = acc_open_packet(acc, ACC_PACKET_CALL, 16 + ACC_PACKED_BYTES(length));
    acc_put_bytes(acc_put_word(acc_put_word(packet, function), bytes), (acc_any const char *)payload, length);
}

#endif
