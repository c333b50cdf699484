/* Keeps the groups and decides their classes. One lock protects everything here. It comes last in the lock order, and
 * is held only briefly. */
#include "runtime/extensions/split/work/learning.h"

#include "runtime/extensions/split/work/estimate.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>

enum { LAUNCHES_BETWEEN_TIMINGS = 64 };

static const double COPY_LATENCY = 4000;
static const double TIME_BETWEEN_DECISIONS = 1e6, REMEMBERED_TIME = 4e9, ALWAYS_TIMED = 2e6, LONGEST_TRIFLE = 5e4;
/* The fraction of the time that another class must save to be chosen. Untried splits need more, since estimates flatter
 * them. */
static const double LEAST_GAIN = 0.03, LEAST_GAIN_OF_UNTRIED_SPLIT = 0.15;

struct group {
    struct history *members;
    int tenths;
    unsigned changes; /* how many times `tenths` has changed */
    double host_time; /* what the host's copies would cost if all the data were on the device */
    double undecided; /* the estimated time of the work since the last decision */
    double launches;
    bool has_news;
};

struct history {
    struct {
        const struct accc_kernel *kernel;
        long size; /* the logarithm of its work */
    } key;
    UT_hash_handle hh;

    struct group *group;
    struct history *next_member;
    unsigned changes_seen;
    double launches, work; /* sums over recent launches; forget_half decays them */
    unsigned untimed;
    struct estimate estimate;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct history *histories;
static double bus_rate = 10; /* bytes in a nanosecond */
static bool has_bus_rate;

struct history *learning_find(const struct accc_kernel *kernel, double work)
{
    __typeof__(histories->key) key;
    memset(&key, 0, sizeof key);
    key.kernel = kernel;
    key.size = -__builtin_clzll(work < 1e18 ? (unsigned long long)work | 1 : UINT64_MAX);
    struct history *history;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, histories, &key, sizeof key, history);
    if (!history) {
        history = memory_allocate(1, sizeof *history);
        history->key = key;
        history->group = memory_copy(&(struct group){.members = history, .has_news = true}, sizeof(struct group));
        HASH_ADD(hh, histories, key, sizeof key, history);
    }
    pthread_mutex_unlock(&lock);
    return history;
}

int learning_tenths(struct history *history)
{
    pthread_mutex_lock(&lock);
    int tenths = history->group->tenths;
    pthread_mutex_unlock(&lock);
    return tenths;
}

/* ---- Groups ---- */

/* The merged group keeps the class of the one with more launches, until the next decision. */
static struct group *merge(struct group *group, struct group *other)
{
    if (group == other)
        return group;
    if (group->launches < other->launches)
        return merge(other, group);
    while (other->members) {
        struct history *member = other->members;
        other->members = member->next_member;
        member->next_member = group->members;
        member->group = group;
        member->changes_seen = group->changes - 1;
        group->members = member;
    }
    group->host_time += other->host_time;
    group->launches += other->launches;
    group->has_news = true;
    free(other);
    return group;
}

static void join(struct replica *replica, struct history *history)
{
    if (replica->last_user)
        history->group = merge(history->group, replica->last_user->group);
    replica->last_user = history;
    history->group->host_time += replica->unclaimed_cost;
    history->group->undecided += replica->unclaimed_cost;
    replica->unclaimed_cost = 0;
}

void learning_join(struct replica *replica, void *history)
{
    pthread_mutex_lock(&lock);
    join(replica, history);
    pthread_mutex_unlock(&lock);
}

void learning_note_host_copy(struct replica *replica, size_t bytes)
{
    pthread_mutex_lock(&lock);
    replica->unclaimed_cost += COPY_LATENCY + (double)bytes / bus_rate;
    if (replica->last_user)
        join(replica, replica->last_user);
    pthread_mutex_unlock(&lock);
}

void learning_note_bus(size_t bytes, int64_t time)
{
    enum { INERTIA = 4 };
    double rate = (double)bytes / (double)(time + 1);
    pthread_mutex_lock(&lock);
    bus_rate = !has_bus_rate || rate > bus_rate ? rate : bus_rate + (rate - bus_rate) / INERTIA;
    has_bus_rate = true;
    pthread_mutex_unlock(&lock);
}

/* ---- Deciding ---- */

static double remembered_time(const struct group *group, int tenths)
{
    double time = group->host_time * tenths / ALL_TENTHS;
    for (const struct history *member = group->members; member; member = member->next_member)
        if (member->launches > 0)
            time += member->launches * estimate_time(&member->estimate, member->work / member->launches, tenths);
    return time;
}

/* The cost of moving the group's data to suit a new class. Data going to the device for the first time is left out,
 * since it is already counted among the host's copies. */
static double moving_time(const struct group *group, int tenths)
{
    double bytes = 0;
    for (const struct history *member = group->members; member; member = member->next_member)
        if (member->estimate.latest.bytes > bytes)
            bytes = member->estimate.latest.bytes;
    double time = bytes / bus_rate - (tenths > group->tenths ? group->host_time : 0);
    return group->launches > 1 && time > 0 ? time * abs(tenths - group->tenths) / ALL_TENTHS : 0;
}

/* The cost of first using the device: about what loading a cached program takes. While the group works off that cost,
 * the pool gets past its slow first runs. */
static double building_time(const struct group *group, int tenths)
{
    const double time = 1e7;
    for (const struct history *member = group->members; member && tenths > 0; member = member->next_member)
        if (member->estimate.device_has_run)
            return 0;
    return tenths > 0 ? time : 0;
}

static double least_gain(const struct group *group, int tenths)
{
    for (const struct history *member = group->members; member; member = member->next_member)
        if (estimate_is_untried_split(&member->estimate, tenths))
            return LEAST_GAIN_OF_UNTRIED_SPLIT;
    return LEAST_GAIN;
}

static void forget_half(struct group *group)
{
    group->host_time /= 2;
    group->launches /= 2;
    for (struct history *member = group->members; member; member = member->next_member) {
        member->launches /= 2;
        member->work /= 2;
    }
}

static void decide(struct group *group)
{
    double present = remembered_time(group, group->tenths), least = present;
    int best = group->tenths;
    for (int tenths = 0; tenths <= ALL_TENTHS; tenths++) {
        double time = remembered_time(group, tenths) / (1 - least_gain(group, tenths)) + moving_time(group, tenths) +
                      building_time(group, tenths);
        if (time < least) {
            least = time;
            best = tenths;
        }
    }
    group->changes += best != group->tenths;
    group->tenths = best;
    group->undecided = 0;
    group->has_news = false;
    if (present > REMEMBERED_TIME && group->launches > 2 * TRUSTED_SAMPLES)
        forget_half(group);
}

struct verdict learning_advise(const struct launch_facts *facts, const struct use *uses, size_t count)
{
    struct history *history = facts->history;
    struct estimate *estimate = &history->estimate;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count; i++)
        join(uses[i].replica, history);
    struct group *group = history->group;
    estimate->latest = *facts;
    history->launches++;
    history->work += facts->work;
    group->launches++;
    if (group->has_news || group->undecided > TIME_BETWEEN_DECISIONS)
        decide(group);
    double time = estimate_time(estimate, facts->work, group->tenths);
    group->undecided += time;
    struct verdict verdict = {group->tenths,
                              estimate->device.samples < TRUSTED_SAMPLES || time > ALWAYS_TIMED ||
                                  ++history->untimed % LAUNCHES_BETWEEN_TIMINGS == 0,
                              group->tenths == 0 && estimate->pool.samples == TRUSTED_SAMPLES && time < LONGEST_TRIFLE};
    pthread_mutex_unlock(&lock);
    return verdict;
}

void learning_add_launches(const struct launch_facts *facts, unsigned count)
{
    struct history *history = facts->history;
    pthread_mutex_lock(&lock);
    history->launches += count;
    history->work += count * facts->work;
    history->group->launches += count;
    history->group->undecided += count * estimate_time(&history->estimate, facts->work, 0);
    pthread_mutex_unlock(&lock);
}

void learning_report(const struct launch_facts *facts, const struct outcome *outcome)
{
    struct history *history = facts->history;
    pthread_mutex_lock(&lock);
    struct group *group = history->group;
    history->estimate.latest = *facts;
    group->has_news |= estimate_update(&history->estimate, outcome);
    /* The first launch under a new class moves its data just once, so that traffic is not recorded as typical. */
    double traffic = COPY_LATENCY * (double)outcome->traffic.copies + (double)outcome->traffic.bytes / bus_rate;
    if (history->changes_seen == group->changes && outcome->advised >= 0)
        estimate_add_traffic(&history->estimate, outcome->advised, traffic);
    history->changes_seen = group->changes;
    group->undecided += traffic;
    pthread_mutex_unlock(&lock);
}
