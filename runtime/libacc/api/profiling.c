/* The routines of acc_prof.h, and what generated code calls to count a launch's work. libacc_profile does the work. */
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/base/hooks.h"

static const struct profile_hooks *profile(void)
{
    if (!hooks.profile)
        extension_start(EXTENSION_PROFILE);
    return hooks.profile;
}

void acc_callback_register(acc_event_t type, acc_callback callback, acc_register_t how)
{
    ROUTINE_SITE(site);
    profile()->change(&site, type, callback, how, true);
}

void acc_callback_unregister(acc_event_t type, acc_callback callback, acc_register_t how)
{
    ROUTINE_SITE(site);
    profile()->change(&site, type, callback, how, false);
}

void acc_prof_register(acc_event_t type, acc_callback callback, acc_register_t how)
{
    ROUTINE_SITE(site);
    profile()->change(&site, type, callback, how, true);
}

void acc_prof_unregister(acc_event_t type, acc_callback callback, acc_register_t how)
{
    ROUTINE_SITE(site);
    profile()->change(&site, type, callback, how, false);
}

acc_query_fn acc_prof_lookup(const char *name)
{
    return profile()->look_up(name);
}

/* ---- Counts ---- */

int accc_wants_counts;

void accc_count_launch(const struct accc_counts *counts)
{
    hooks.profile->count_launch(counts);
}

void accc_peek_begin(struct accc_region *region, const struct accc_module *module)
{
    hooks.profile->peek_begin(region, module);
}

long accc_peek(unsigned long address, unsigned bytes, unsigned flags)
{
    return hooks.profile->peek(address, bytes, flags);
}

double accc_peek_real(unsigned long address, unsigned bytes)
{
    return hooks.profile->peek_real(address, bytes);
}

unsigned long accc_peek_global(const char *name)
{
    return hooks.profile->peek_global(name);
}

long accc_sample_count(double iterations)
{
    return hooks.profile->sample_count(iterations);
}

double accc_sample_place(long sample, double iterations)
{
    return hooks.profile->sample_place(sample, iterations);
}
