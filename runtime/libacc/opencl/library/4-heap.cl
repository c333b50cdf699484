/* The heap, for malloc and for arrays whose size only the device knows. A block's size is a power of two. Freed blocks
 * go on lock-free stacks, one for each size in each of many shards, so that few work-items contend for any one. The
 * header also has the locks for atomic operations on wide objects. */

enum { ACC_HEAP_SIZES = 32, ACC_HEAP_SHARDS = 240, ACC_HEAP_LOCKS = 512, ACC_HEAP_HEADER = 65536, ACC_HEAP_UNIT = 16 };

typedef struct {
    ulong used;
    uint locks[ACC_HEAP_LOCKS];
    /* A stack's top block, in units from the heap's start, under a count of changes that tells a reused block from one
     * that stayed. */
    ulong tops[ACC_HEAP_SHARDS][ACC_HEAP_SIZES];
} acc_heap;

typedef struct {
    uint next, order;
    ulong bytes; /* that the user may use */
} acc_block;

static inline uint acc_heap_shard(void)
{
    return (get_global_id(0) + 61 * get_global_id(1) + 127 * get_global_id(2)) % ACC_HEAP_SHARDS;
}

static inline acc_any acc_block *acc_heap_pop(acc_any acc_heap *heap, uint shard, uint order)
{
    acc_any ulong *top = &heap->tops[shard][order];
    for (ulong old = acc_load_ulong(top); (uint)old;) {
        acc_any acc_block *block = (acc_any acc_block *)heap + (uint)old;
        ulong seen = acc_compare_swap_ulong(top, old, ((old >> 32) + 1) << 32 | acc_load_uint(&block->next));
        if (seen == old)
            return block;
        old = seen;
    }
    return 0;
}

static acc_any void *acc_malloc_in(__private const acc_context *acc, ulong bytes)
{
    acc_any acc_heap *heap = ACC_AT(acc_any acc_heap *, acc->shape.heap);
    ulong room = min(acc->shape.heap_bytes, (ulong)ACC_HEAP_UNIT << 32) - ACC_HEAP_HEADER;
    if (bytes >= room / 2)
        return 0;
    uint order = 64 - clz((bytes + ACC_HEAP_UNIT - 1) / ACC_HEAP_UNIT);
    ulong size = (ulong)ACC_HEAP_UNIT << order;
    acc_any acc_block *block = acc_heap_pop(heap, acc_heap_shard(), order);
    if (!block && acc_load_ulong(&heap->used) + size <= room) {
        ulong start = acc_fetch_add_ulong(&heap->used, size);
        if (start + size <= room)
            block = (acc_any acc_block *)((acc_any char *)heap + ACC_HEAP_HEADER + start);
    }
    for (uint shard = 0; !block && shard < ACC_HEAP_SHARDS; shard++)
        block = acc_heap_pop(heap, shard, order);
    if (!block)
        return 0;
    acc_fence();
    block->order = order;
    block->bytes = size - ACC_HEAP_UNIT;
    return block + 1;
}

static void acc_free_in(__private const acc_context *acc, acc_any void *memory)
{
    if (!memory)
        return;
    acc_any acc_heap *heap = ACC_AT(acc_any acc_heap *, acc->shape.heap);
    acc_any acc_block *block = (acc_any acc_block *)memory - 1;
    acc_any ulong *top = &heap->tops[acc_heap_shard()][block->order];
    ulong place = block - (acc_any acc_block *)heap, old, seen = acc_load_ulong(top);
    do {
        old = seen;
        *(volatile acc_any uint *)&block->next = (uint)old;
        acc_fence();
        seen = acc_compare_swap_ulong(top, old, ((old >> 32) + 1) << 32 | place);
    } while (seen != old);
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

/* Memory for an array, each time its declaration is reached. `old` is the last time's, or null. */
static inline acc_any void *acc_renew(__private const acc_context *acc, acc_any void *old, ulong bytes)
{
    if (old && bytes <= ((acc_any acc_block *)old - 1)->bytes)
        return old;
    acc_free_in(acc, old);
    acc_any void *memory = acc_malloc_in(acc, bytes);
    if (!memory) {
        printf("libacc: the device heap has no room for an array of %lu bytes; ACC_OPENCL_HEAP sets its size\n", bytes);
        acc_abort();
    }
    return memory;
}

static inline acc_any uint *acc_lock_of(__private const acc_context *acc, acc_any void *object)
{
    return &ACC_AT(acc_any acc_heap *, acc->shape.heap)->locks[(ulong)object / 16 % ACC_HEAP_LOCKS];
}

/* The caller works inside its loop of attempts, since lanes that run in step would wait for ever for one that left. */
static inline bool acc_try_lock(__private const acc_context *acc, acc_any void *object)
{
    bool has_it = acc_compare_swap_uint(acc_lock_of(acc, object), 0, 1) == 0;
    if (has_it)
        acc_fence();
    return has_it;
}

static inline void acc_unlock(__private const acc_context *acc, acc_any void *object)
{
    acc_fence();
    acc_compare_swap_uint(acc_lock_of(acc, object), 1, 0);
}
