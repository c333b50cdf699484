/* Reading the environment is cheap and clearing flags is not, so flags are cleared only when some are set. */
#include "runtime/libacc/base/floating.h"

#include <string.h>

struct floating_state floating_capture(void)
{
    struct floating_state state;
    memset(&state, 0, sizeof state); /* states are compared as bytes */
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
    /* Relaxed: whatever tells the owner that the work is done orders this too. */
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
