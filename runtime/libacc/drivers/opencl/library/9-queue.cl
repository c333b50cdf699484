/* The queue of packets from device code to the host, which reads it between kernels. It carries output, posted host
 * functions, and requests to stop the program. docs/abi.md has its layout.
 *
 * A work-item cannot end a kernel, and a trap would lose the queue. So a work-item that stops the program sets a flag
 * in its context, and generated code then returns from each function in turn. */
#ifndef ACC_QUEUE
#define ACC_HAS_STOPPED 0
#else

#define ACC_HAS_STOPPED (ACC_STOPS && acc->has_stopped)

/* All lanes of a gang run this where they meet again. If one has stopped, all do, so that none uses a result that the
 * stopped lane did not produce. */
#define ACC_STOP_TOGETHER                                              \
    do {                                                               \
        uint acc_any_stopped = acc->has_stopped;                       \
        ACC_COMBINE(uint, acc_any_stopped, acc_a | acc_b);             \
        ((__private acc_context *)acc)->has_stopped = acc_any_stopped; \
    } while (0)

enum {
    ACC_PACKET_CALL = 1,
    ACC_PACKET_STDOUT,
    ACC_PACKET_STDERR,
    ACC_PACKET_ASSERTION,
    ACC_PACKET_ABORT,
    ACC_PACKET_EXIT,
    ACC_PACKET_FULL_HEAP,
    ACC_PACKET_FAILURE
};
enum { ACC_QUEUE_HEADER = 64, ACC_QUEUE_STOP = 65536, ACC_LONGEST_STOP_TEXT = 16000, ACC_LONGEST_PAYLOAD = 256 };

typedef struct {
    ulong used;   /* bytes requested so far, which may exceed the queue's size */
    ulong served; /* where the first packet that did not fit would have begun */
    ulong lost_calls, lost_messages;
    ulong stop; /* the kind of the one packet that stops the program, or 0 */
} acc_queue;

/* Where a packet's next word goes; null if the packet is not to be written. */
typedef __global ulong *acc_packet;

/* Text and payloads are a length, then the bytes, then one to eight zeros that fill the last word. */
#define ACC_PACKED_BYTES(length) (16 + ((length) & ~7UL))

/* A program may have hundreds of calls that print. Inlining these functions in each would make it slow to build. */
#define ACC_DEFINE_TEXT(name, space)                                                                        \
    __attribute__((noinline)) static ulong acc_measure_##name(space const char *text, ulong limit)          \
    {                                                                                                       \
        ulong length = 0;                                                                                   \
        while (length < limit && text[length])                                                              \
            length++;                                                                                       \
        return length;                                                                                      \
    }                                                                                                       \
    __attribute__((noinline)) static acc_packet acc_put_##name(acc_packet packet, space const char *from,   \
                                                               ulong length)                                \
    {                                                                                                       \
        packet[0] = length;                                                                                 \
        packet[1 + length / 8] = 0;                                                                         \
        _Pragma("unroll 1") for (ulong i = 0; i < length; i++)((__global char *)(packet + 1))[i] = from[i]; \
        return packet + 2 + length / 8;                                                                     \
    }

ACC_DEFINE_TEXT(literal, __constant)
ACC_DEFINE_TEXT(text, acc_any)

/* Reserves a packet of one header word and `bytes` more. The header holds that number and the kind. Returns null if the
 * queue is full, or if the program has been stopped, since nothing would run after that on the host either. */
static inline acc_packet acc_open_packet(ulong address, ulong room, ulong kind, ulong bytes)
{
    volatile __global acc_queue *queue = (__global acc_queue *)address;
    if (queue->stop)
        return 0;
    ulong start = atom_add(&queue->used, 8 + bytes);
    if (start + 8 + bytes <= room) {
        acc_packet packet = (acc_packet)(address + ACC_QUEUE_HEADER + ACC_QUEUE_STOP + start);
        *packet = bytes << 8 | kind;
        return packet + 1;
    }
    if (start <= room)
        queue->served = start;
    atom_add(kind == ACC_PACKET_CALL ? &queue->lost_calls : &queue->lost_messages, 1);
    return 0;
}

/* ---- Messages ---- */

__attribute__((noinline)) static acc_packet acc_put_format(ulong address, ulong room, uint kind,
                                                           __constant char *format, ulong value_bytes)
{
    ulong length = acc_measure_literal(format, ULONG_MAX);
    acc_packet packet = acc_open_packet(address, room, kind, ACC_PACKED_BYTES(length) + value_bytes);
    return packet ? acc_put_literal(packet, format, length) : packet;
}

/* The context's address stays out of the call, so that the context can stay in registers. */
static inline acc_packet acc_open_message(__private const acc_context *acc, uint kind, __constant char *format,
                                          ulong value_bytes)
{
    return acc_put_format(acc->addresses.acc_queue, acc->addresses.acc_queue_bytes, kind, format, value_bytes);
}

/* These count the characters of a conversion, for printf's result (C11 7.21.6.1). A negative precision is none. */
static inline long acc_unsigned_length(ulong value, long precision, uint base, bool is_alternative)
{
    long digits = 0;
    for (ulong rest = value; rest; rest /= base)
        digits++;
    long length = max(digits + (is_alternative && base == 8), precision < 0 ? 1 : precision);
    return length + (is_alternative && base == 16 && value ? 2 : 0);
}

static inline long acc_signed_length(long value, long precision, bool has_sign)
{
    return (has_sign || value < 0) + acc_unsigned_length(abs(value), precision, 10, false);
}

static inline long acc_padded_length(long length, long width)
{
    return max(length, (long)abs(width));
}

/* ---- Stops and host functions ---- */

/* Marks the work-item as stopped. Only the first stop gets a packet, for which space is reserved. */
static inline acc_packet acc_open_stop(__private const acc_context *acc, ulong kind)
{
    volatile __global acc_queue *queue = (__global acc_queue *)acc->addresses.acc_queue;
    ((__private acc_context *)acc)->has_stopped = 1;
    bool is_first = !queue->stop && atom_cmpxchg(&queue->stop, 0, kind) == 0;
    return (acc_packet)(is_first ? acc->addresses.acc_queue + ACC_QUEUE_HEADER : 0);
}

/* Allocates memory for an array on the heap, each time that its declaration is reached. `old` is the address from the
 * previous time, or 0. Stops the program if the heap is full. */
static inline ulong acc_renew(__private const acc_context *acc, ulong old, ulong bytes)
{
    ulong address = acc_heap_renew(acc->shape.heap, acc->shape.heap_bytes, old, bytes, acc->heap_shard);
    acc_packet packet = address ? 0 : acc_open_stop(acc, ACC_PACKET_FULL_HEAP);
    if (packet)
        *packet = bytes;
    return address;
}

/* An invalid payload is sent as empty. The host reports the error, from the size that was requested. */
static inline void acc_post(__private const acc_context *acc, int function, acc_any const void *payload, ulong bytes)
{
    ulong length = payload && bytes <= ACC_LONGEST_PAYLOAD ? bytes : 0;
    acc_packet packet = acc_open_packet(acc->addresses.acc_queue, acc->addresses.acc_queue_bytes, ACC_PACKET_CALL,
                                        16 + ACC_PACKED_BYTES(length));
    if (!packet)
        return;
    packet[0] = function;
    packet[1] = bytes;
    acc_put_text(packet + 2, (acc_any const char *)payload, length);
}

#endif
