/* The device's heap, for malloc and for arrays whose size only the device knows. Block sizes are powers of two. Freed
 * blocks go on lock-free stacks. There is one stack for each size in each of many shards, and work-items are spread
 * over the shards, so that few contend for any one stack. The heap's header also holds the locks for atomic operations
 * on wide objects. */

enum { ACC_HEAP_SIZES = 32, ACC_HEAP_SHARDS = 240, ACC_HEAP_LOCKS = 512, ACC_HEAP_HEADER = 65536, ACC_HEAP_UNIT = 16 };

typedef struct {
    ulong used;
    uint locks[ACC_HEAP_LOCKS];
    /* The top of each stack. The low half is the block's number, in units from the heap's start. The high half counts
     * changes, which guards against the ABA problem. */
    ulong tops[ACC_HEAP_SHARDS][ACC_HEAP_SIZES];
} acc_heap;

typedef struct {
    uint next, order;
    ulong bytes; /* that the user may use */
} acc_block;

/* Picks a work-item's shard. Only a kernel calls this, and it stores the result in its context. Routines must not,
 * because PoCL inlines every function that asks for a work-item's id, and all of that function's callers too. */
static inline uint acc_heap_shard(void)
{
    return (get_global_id(0) + 61 * get_global_id(1) + 127 * get_global_id(2)) % ACC_HEAP_SHARDS;
}

/* These work on block numbers, and are not inlined: NVIDIA's compiler does not cope with them otherwise. */
__attribute__((noinline)) static uint acc_heap_pop(__global acc_heap *heap, uint shard, uint order)
{
    volatile __global ulong *top = &heap->tops[shard][order];
    ulong old = 0, seen = *top;
    while ((uint)seen && seen != old) {
        old = seen;
#ifndef ACC_NVIDIA
        acc_fence(); /* outside NVIDIA, a volatile load of `next` may get a stale value from the first cache */
#endif
        seen = atom_cmpxchg(top, old, ((old >> 32) + 1) << 32 | ((volatile __global acc_block *)heap)[(uint)old].next);
    }
    return (uint)seen;
}

__attribute__((noinline)) static uint acc_heap_take(__global acc_heap *heap, ulong heap_bytes, ulong bytes, uint shard)
{
    ulong room = min(heap_bytes, (ulong)ACC_HEAP_UNIT << 32) - ACC_HEAP_HEADER;
    if (bytes >= room / 2)
        return 0;
    uint order = 64 - clz((bytes + ACC_HEAP_UNIT - 1) / ACC_HEAP_UNIT), number = acc_heap_pop(heap, shard, order);
    ulong size = (ulong)ACC_HEAP_UNIT << order;
    volatile __global ulong *used = &heap->used;
    if (!number && *used + size <= room) {
        ulong start = atom_add(used, size);
        number = start + size <= room ? (ACC_HEAP_HEADER + start) / ACC_HEAP_UNIT : 0;
    }
#pragma unroll 1
    for (shard = 0; !number && shard < ACC_HEAP_SHARDS; shard++)
        number = acc_heap_pop(heap, shard, order);
    if (number) {
        acc_fence();
        ((__global acc_block *)heap)[number].order = order;
        ((__global acc_block *)heap)[number].bytes = size - ACC_HEAP_UNIT;
    }
    return number;
}

__attribute__((noinline)) static void acc_heap_push(__global acc_heap *heap, uint number, uint shard)
{
    volatile __global acc_block *block = (__global acc_block *)heap + number;
    volatile __global ulong *top = &heap->tops[shard][block->order];
    ulong old, seen = *top;
    do {
        old = seen;
        block->next = (uint)old;
        acc_fence();
        seen = atom_cmpxchg(top, old, ((old >> 32) + 1) << 32 | number);
    } while (seen != old);
}

static inline acc_any void *acc_malloc_in(__private const acc_context *acc, ulong bytes)
{
    ulong number = acc_heap_take((__global acc_heap *)acc->shape.heap, acc->shape.heap_bytes, bytes, acc->heap_shard);
    return (acc_any void *)(number ? acc->shape.heap + (number + 1) * ACC_HEAP_UNIT : 0);
}

static inline void acc_free_in(__private const acc_context *acc, acc_any void *memory)
{
    if (memory)
        acc_heap_push((__global acc_heap *)acc->shape.heap, ((ulong)memory - acc->shape.heap) / ACC_HEAP_UNIT - 1,
                      acc->heap_shard);
}

static inline acc_any void *acc_calloc_in(__private const acc_context *acc, ulong count, ulong each)
{
    acc_any char *memory = mul_hi(count, each) ? 0 : acc_malloc_in(acc, count * each);
    for (ulong i = 0; memory && i < count * each; i++)
        memory[i] = 0;
    return memory;
}

static inline acc_any void *acc_realloc_in(__private const acc_context *acc, acc_any void *old, ulong bytes)
{
    ulong kept = old ? ((acc_any acc_block *)old - 1)->bytes : 0;
    if (old && bytes <= kept)
        return old;
    acc_any char *memory = acc_malloc_in(acc, bytes);
    for (ulong i = 0; memory && i < kept; i++)
        memory[i] = ((acc_any char *)old)[i];
    if (memory)
        acc_free_in(acc, old);
    return memory;
}

__attribute__((noinline)) static ulong acc_heap_renew(ulong heap, ulong heap_bytes, ulong old, ulong bytes, uint shard)
{
    if (old && bytes <= ((__global acc_block *)old - 1)->bytes)
        return old;
    if (old)
        acc_heap_push((__global acc_heap *)heap, (old - heap) / ACC_HEAP_UNIT - 1, shard);
    ulong number = acc_heap_take((__global acc_heap *)heap, heap_bytes, bytes, shard);
    return number ? heap + (number + 1) * ACC_HEAP_UNIT : 0;
}

/* Locks. The caller tries, does its work and releases, all inside one loop:
 *
 *     do {
 *         state = acc_take_lock(...);
 *         if (state == ACC_LOCK_TAKEN) {
 *             ...
 *             state = acc_release_lock(...);
 *         }
 *     } while (state != ACC_LOCK_RELEASED);
 *
 * Where lanes run in step, one that leaves a loop waits until the others have left it too, so it must not hold a lock
 * then. If the compiler could tell that a lane which takes the lock will leave, it would move the work and the release
 * after the loop. So both functions compute the state from what they find in memory, which no compiler can predict. */
enum { ACC_LOCK_TAKEN, ACC_LOCK_BUSY, ACC_LOCK_RELEASED };

static inline volatile __global uint *acc_lock_of(__private const acc_context *acc, acc_any void *object)
{
    return &((__global acc_heap *)acc->shape.heap)->locks[(ulong)object / 16 % ACC_HEAP_LOCKS];
}

/* A lock's word is 0 while it is free, and else ACC_LOCK_BUSY. */
static inline uint acc_take_lock(__private const acc_context *acc, acc_any void *object)
{
    uint state = atomic_cmpxchg(acc_lock_of(acc, object), 0, ACC_LOCK_BUSY);
    if (state == ACC_LOCK_TAKEN)
        acc_fence();
    return state;
}

static inline uint acc_release_lock(__private const acc_context *acc, acc_any void *object)
{
    acc_fence();
    return atomic_xchg(acc_lock_of(acc, object), 0) + (ACC_LOCK_RELEASED - ACC_LOCK_BUSY);
}
