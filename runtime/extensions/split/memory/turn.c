/* Each stream has at most one turn in progress, so there are few, and a new turn is simply compared with each of
 * them. */
#include "runtime/extensions/split/memory/turn.h"

#include <utlist.h>

bool uses_overlap(const struct use *a, const struct use *b)
{
    return a->replica == b->replica && a->begin < b->end && b->begin < a->end;
}

bool use_needs_own_memory(const struct use *use)
{
    return use->side == ON_POOL && replica_is_at_home(use->replica) &&
           ((use->flags & USE_REDUCES) || !replica_has(use->replica, use->begin, use->end, ON_POOL));
}

static bool disturbs(const struct use *use, const struct use *running)
{
    return running->side == ON_POOL && ((use->flags & USE_ALONE) || use_needs_own_memory(use) ||
                                        (uses_overlap(use, running) && ((use->flags | running->flags) & USE_WRITES)));
}

static bool must_wait_for(const struct turn *turn, const struct turn *other)
{
    if (turn->has_everything || other->has_everything)
        return true;
    for (const struct use *use = turn->uses; use < turn->uses + turn->count; use++)
        for (const struct use *held = other->uses; held < other->uses + other->count; held++)
            if (use->replica == held->replica && (other->is_exclusive || disturbs(use, held)))
                return true;
    return false;
}

/* Exclusive turns are checked first, since comparing with a shared turn reads the replica, which is safe only if no
 * exclusive turn has it. */
static bool must_wait(const struct turn *turn, bool is_resuming)
{
    for (int wants_exclusive = 1; wants_exclusive >= (int)is_resuming; wants_exclusive--)
        for (const struct turn *other = turn->device->turns; other; other = other->next)
            if (other != turn && other->is_exclusive == wants_exclusive && must_wait_for(turn, other))
                return true;
    return false;
}

static void take(struct turn *turn, bool is_resuming)
{
    struct split_device *device = turn->device;
    pthread_mutex_lock(&device->lock);
    while (must_wait(turn, is_resuming))
        pthread_cond_wait(&device->changed, &device->lock);
    turn->is_exclusive = true;
    for (size_t i = 0; i < turn->count; i++)
        replica_catch_up(device, turn->uses[i].replica);
    if (!is_resuming)
        LL_PREPEND(device->turns, turn);
    pthread_mutex_unlock(&device->lock);
}

void turn_begin(struct turn *turn)
{
    take(turn, false);
}

void turn_resume(struct turn *turn)
{
    take(turn, true);
}

void turn_share(struct turn *turn)
{
    pthread_mutex_lock(&turn->device->lock);
    turn->is_exclusive = false;
    pthread_cond_broadcast(&turn->device->changed);
    pthread_mutex_unlock(&turn->device->lock);
}

void turn_end(struct turn *turn)
{
    pthread_mutex_lock(&turn->device->lock);
    LL_DELETE(turn->device->turns, turn);
    pthread_cond_broadcast(&turn->device->changed);
    pthread_mutex_unlock(&turn->device->lock);
}
