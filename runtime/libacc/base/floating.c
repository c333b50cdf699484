/* Saves and restores floating-point modes and exception flags. Reading the flags is cheap and clearing them is slow, so
 * they are cleared only when some are set. */
#include "runtime/libacc/base/floating.h"

#include <string.h>

struct floating_state floating_capture(void)
{
    struct floating_state state;
    memset(&state, 0, sizeof state); /* clears padding, since states are compared with memcmp */
    fegetmode(&state.modes);
    state.raised = fetestexcept(FE_ALL_EXCEPT);
    return state;
}

void floating_adopt(const struct floating_state *state)
{
    if (fetestexcept(FE_ALL_EXCEPT))
        feclearexcept(FE_ALL_EXCEPT);
    fesetmode(&state->modes);
}

void floating_report(atomic_int *flags, int known)
{
    int raised = fetestexcept(FE_ALL_EXCEPT & ~known);
    if (!raised)
        return;
    feclearexcept(raised);
    /* Relaxed is enough: whatever tells the launching thread that the work is done also orders this store. */
    atomic_fetch_or_explicit(flags, raised, memory_order_relaxed);
}

void floating_collect(atomic_int *flags)
{
    if (atomic_load_explicit(flags, memory_order_relaxed))
        fesetexcept(atomic_exchange_explicit(flags, 0, memory_order_relaxed));
}

void floating_suspend(femode_t *saved)
{
    fegetmode(saved);
    fesetmode(FE_DFL_MODE);
}

void floating_resume(const femode_t *saved)
{
    fesetmode(saved);
}
