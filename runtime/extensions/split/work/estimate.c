/* Keeps measured rates, and guesses those that are not measured yet. Noise only ever adds time, so a rate takes a
 * faster sample at once, but moves only gradually towards a slower one. */
#include "runtime/extensions/split/work/estimate.h"

#include "runtime/libacc/pool/parallel.h"

/* Optimistic guesses: the most that one core does in a nanosecond, and how many times faster a GPU is than the pool. */
static const double OPERATIONS_OF_A_CORE = 16, BYTES_OF_A_CORE = 24, LEAD_OF_A_GPU = 30;
static const double LAUNCH_TIME = 6000;

static double larger(double a, double b)
{
    return a > b ? a : b;
}

static bool add_sample(struct rate *rate, double value)
{
    enum { INERTIA = 8 };
    if (rate->samples == 0 || value < rate->value)
        rate->value = value;
    else if (rate->samples >= TRUSTED_SAMPLES)
        rate->value += ((value < 2 * rate->value ? value : 2 * rate->value) - rate->value) / INERTIA;
    if (rate->samples == TRUSTED_SAMPLES)
        return false;
    rate->samples++;
    return true;
}

/* A single sample is halved, since a first run also pays for page faults, cold caches and starting threads. */
static double trusted(struct rate rate)
{
    return rate.samples == 1 ? rate.value / 2 : rate.value;
}

static double pool_time(const struct estimate *estimate, double work)
{
    const struct launch_facts *facts = &estimate->latest;
    if (estimate->pool.samples)
        return trusted(estimate->pool) * work;
    double for_one_core =
        larger(facts->knows_work ? facts->work / OPERATIONS_OF_A_CORE : 0, facts->bytes / BYTES_OF_A_CORE);
    return for_one_core / (double)parallel_width() * work / facts->work;
}

static double device_time(const struct estimate *estimate, double work, double share)
{
    double whole = estimate->device.samples
                       ? trusted(estimate->device) * work
                       : LAUNCH_TIME + pool_time(estimate, work) / (estimate->latest.is_gpu ? LEAD_OF_A_GPU : 1);
    return whole < LAUNCH_TIME ? whole : LAUNCH_TIME + (whole - LAUNCH_TIME) * share;
}

static double ideal_split_time(const struct estimate *estimate, double work, double share)
{
    return LAUNCH_TIME + larger(device_time(estimate, work, share), pool_time(estimate, work) * (1 - share));
}

static bool is_split(const struct estimate *estimate, int tenths)
{
    return estimate->latest.freedom == ACCC_RUNS_IN_SLICES && tenths > 0 && tenths < ALL_TENTHS;
}

bool estimate_is_untried_split(const struct estimate *estimate, int tenths)
{
    return tenths > 0 && tenths < ALL_TENTHS && estimate->splits[tenths].samples == 0 &&
           estimate->traffic_samples[tenths] == 0;
}

static double compute_time(const struct estimate *estimate, double work, int tenths)
{
    if (estimate->latest.freedom < ACCC_RUNS_WHOLE)
        return 0; /* the same under every class */
    if (!is_split(estimate, tenths))
        return 2 * tenths < ALL_TENTHS ? pool_time(estimate, work) : device_time(estimate, work, 1);
    if (estimate->splits[tenths].samples > 1)
        return estimate->splits[tenths].value * work;
    return ideal_split_time(estimate, work, (double)tenths / ALL_TENTHS) * larger(estimate->split_excess, 1);
}

double estimate_time(const struct estimate *estimate, double work, int tenths)
{
    bool is_mixed = tenths > 0 && tenths < ALL_TENTHS;
    double traffic =
        is_mixed && !estimate->traffic_samples[tenths] ? estimate->split_traffic : estimate->traffic[tenths];
    return compute_time(estimate, work, tenths) + traffic;
}

void estimate_add_traffic(struct estimate *estimate, int tenths, double time)
{
    enum { INERTIA = 4 };
    unsigned *samples = &estimate->traffic_samples[tenths];
    *samples += *samples < INERTIA;
    estimate->traffic[tenths] += (time - estimate->traffic[tenths]) / *samples;
    if (tenths > 0 && tenths < ALL_TENTHS)
        estimate->split_traffic = estimate->traffic[tenths];
}

/* If the device's slice ended before the pool's, its real time is unknown. The sample is then only an upper bound. */
static bool add_device_sample(struct estimate *estimate, const struct outcome *outcome)
{
    double time = (double)outcome->device_time, work = estimate->latest.work;
    double whole = time < LAUNCH_TIME ? time : LAUNCH_TIME + (time - LAUNCH_TIME) / outcome->device_share;
    if (outcome->device_was_ahead && whole >= device_time(estimate, work, 1))
        return false;
    return add_sample(&estimate->device, whole / work);
}

bool estimate_update(struct estimate *estimate, const struct outcome *outcome)
{
    double work = estimate->latest.work, share = outcome->device_share;
    bool is_news = false;
    if (share > 0 && !estimate->device_has_run) {
        estimate->device_has_run = true;
        return false;
    }
    if (outcome->pool_time)
        is_news |= add_sample(&estimate->pool, (double)outcome->pool_time / (1 - share) / work);
    if (outcome->device_time)
        is_news |= add_device_sample(estimate, outcome);
    double total = (double)(outcome->device_time ? outcome->device_time : outcome->pool_time);
    if (is_split(estimate, outcome->advised) && total > 0) {
        struct rate *split = &estimate->splits[outcome->advised];
        is_news |= add_sample(split, total / work);
        if (split->samples > 1)
            estimate->split_excess =
                split->value * work / ideal_split_time(estimate, work, (double)outcome->advised / ALL_TENTHS);
    }
    return is_news;
}
