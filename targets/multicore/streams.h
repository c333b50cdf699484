/* Pasted after the user's text where a kernel has streaming stores, and after the definitions that it uses. */
#ifndef ACCC_STREAMS_H
#define ACCC_STREAMS_H

static __inline__ __attribute__((always_inline)) void __acc_store_lines(void *to, const void *from, unsigned long bytes,
                                                                        int streams)
{
    unsigned long at;
    if (!streams || (unsigned long)to % 64) {
        __builtin_memcpy(to, from, bytes);
        return;
    }
#pragma GCC unroll 8
    for (at = 0; at < bytes / sizeof(__acc_vector); at++) {
        __acc_vector value;
        __builtin_memcpy(&value, (const char *)from + at * sizeof value, sizeof value);
        __acc_store_vector((__acc_vector *)to + at, value);
    }
}

static __attribute__((noinline, unused)) void __acc_store_part(void *to, const void *from, unsigned long first,
                                                               unsigned long end)
{
    __builtin_memcpy((char *)to + first, (const char *)from + first, end - first);
}

#endif
