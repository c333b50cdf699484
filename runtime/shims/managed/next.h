/* Helpers for interposing: defining a function that hides a library's function of the same name, and calling the hidden
 * one. */
#ifndef SHIMS_MANAGED_NEXT_H
#define SHIMS_MANAGED_NEXT_H

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

/* Weak, so that the program's own function or variable of that name wins. Protected, so that a shared library that
 * contains the shims always calls its own, even if the C library was loaded first and gets everyone else's calls. */
#define INTERPOSER __attribute__((weak, visibility("protected")))
/* For a function on which every library in the process must agree. */
#define COMMON_INTERPOSER __attribute__((weak, visibility("default")))

/* Finds the hidden function, and remembers it in `cache`, which starts null. `version`, unless null, is the symbol
 * version to prefer. */
static inline void *next_version(_Atomic(void *) *cache, const char *name, const char *version)
{
    void *function = atomic_load_explicit(cache, memory_order_relaxed);
    if (function)
        return function;
    function = version ? dlvsym(RTLD_NEXT, name, version) : NULL;
    function = function ? function : dlsym(RTLD_NEXT, name);
    atomic_store_explicit(cache, function, memory_order_relaxed);
    return function;
}

static inline void *next_definition(_Atomic(void *) *cache, const char *name)
{
    return next_version(cache, name, NULL);
}

/* The same, with the type that the headers give it. */
#define NEXT(name)                                         \
    ({                                                     \
        static _Atomic(void *) next;                       \
        (__typeof__(name) *)next_definition(&next, #name); \
    })

#endif
