/* The lock for atomic operations on objects that are too wide for the processor's atomic instructions. All object files
 * share the one lock. */
#ifndef ACCC_LIBRARY_ATOMICS_H
#define ACCC_LIBRARY_ATOMICS_H

__attribute__((weak, visibility("default"))) char __acc_wide_atomic_lock;

static __inline__ __attribute__((unused)) void __acc_lock(void)
{
    while (__atomic_test_and_set(&__acc_wide_atomic_lock, 2 /* acquire */))
        continue;
}

static __inline__ __attribute__((unused)) void __acc_unlock(void)
{
    __atomic_clear(&__acc_wide_atomic_lock, 3 /* release */);
}

#endif
