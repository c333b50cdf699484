/* Prefetches memory into the second-level cache, ahead of a long loop. */
#ifndef ACCC_LIBRARY_PREFETCH_H
#define ACCC_LIBRARY_PREFETCH_H

static __inline__ __attribute__((always_inline, unused)) void __acc_prefetch(unsigned long start, int bytes)
{
    int at;
#pragma GCC unroll 16
    for (at = 0; at < bytes; at += 64)
        __builtin_prefetch((const char *)(start + at), 0, 2);
}

#endif
