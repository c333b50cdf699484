/* Prefetches an element that the work-item is sure to load later. NVIDIA's prefetch instruction reaches only the
 * second-level cache. So newer GPUs use an asynchronous copy instead, which fills the first-level cache and does not
 * block. On a CPU the element is really loaded, so that tests notice a bad address. */
#if ACC_NVIDIA >= 8

static inline void acc_fetch(const void *element)
{
    asm volatile(
        "{ .shared .align 4 .b32 unused; cp.async.ca.shared.global [unused], [%0], 4; }" ::"l"((ulong)element & ~3UL));
}

static inline void acc_end_fetches(void)
{
    asm volatile("cp.async.wait_all;");
}

#else

static inline void acc_fetch(const acc_any void *element)
{
#if defined(ACC_NVIDIA)
    asm volatile("prefetch.L2 [%0];" ::"l"(element));
#elif defined(ACC_GENERIC)
    prefetch((const __global char *)element, 1);
#else
    (void)*(const volatile __global char *)element;
#endif
}

static inline void acc_end_fetches(void)
{
}

#endif
