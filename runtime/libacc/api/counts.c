/* The functions that generated code calls to count a launch's work, once a tool has asked for counts. Each forwards to
 * the libacc_profile library. */
#include "runtime/libacc/base/hooks.h"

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
