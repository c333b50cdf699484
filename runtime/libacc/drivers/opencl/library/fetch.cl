/* Asking for an element that the work-item is sure to load later. NVIDIA's prefetch stops at the second cache, but its
 * asynchronous copy passes through the first, and nothing waits for it. A CPU does load the element, so that tests
 * notice a bad address. */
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
