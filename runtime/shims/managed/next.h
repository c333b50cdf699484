/* For a function that hides one of the same name in a library. */
#ifndef SHIMS_MANAGED_NEXT_H
#define SHIMS_MANAGED_NEXT_H

#include <dlfcn.h>
#include <stdatomic.h>

/* A program's own function or variable of that name comes first. */
#define INTERPOSER __attribute__((weak, visibility("default")))

/* The hidden function. `cache` starts null. */
static inline void *next_definition(_Atomic(void *) *cache, const char *name)
{
    void *function = atomic_load_explicit(cache, memory_order_relaxed);
    if (!function)
        atomic_store_explicit(cache, function = dlsym(RTLD_NEXT, name), memory_order_relaxed);
    return function;
}

#endif
