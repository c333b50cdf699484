/* The built-in policies of ACC_SCHEDULE, modelled on those of PySchedCL. docs/scheduling.md describes each. A kernel is
 * "mixed" if its class is from 1 to 9. */
#include "runtime/extensions/split/work/policies.h"

#include "runtime/extensions/split/settings.h"

#include <stdlib.h>

enum { EVEN = ALL_TENTHS / 2, FAVOURS_POOL = 2, FAVOURS_DEVICE = 8 };

struct ready {
    struct accc_task *const *tasks;
    int count;
};

/* The best ready kernel with a class from `least` to `most`, other than `taken`. It prefers the class nearest to an
 * even split, and then the most iterations. */
static struct accc_task *head(struct ready ready, int least, int most, const struct accc_task *taken)
{
    struct accc_task *best = NULL;
    for (int i = 0; i < ready.count; i++) {
        struct accc_task *task = ready.tasks[i];
        if (task == taken || task->tenths < least || task->tenths > most)
            continue;
        int nearer = best ? abs(best->tenths - EVEN) - abs(task->tenths - EVEN) : 1;
        if (nearer > 0 || (nearer == 0 && task->iterations > best->iterations))
            best = task;
    }
    return best;
}

static void choose(struct accc_task *task, enum accc_choice choice)
{
    if (task)
        task->choice = choice;
}

static void split_smaller(struct accc_task *a, struct accc_task *b)
{
    choose(b->iterations < a->iterations ? b : a, ACCC_RUN_SPLIT);
}

static bool run_both_if_opposed(struct accc_task *for_pool, struct accc_task *for_device)
{
    if (for_pool->tenths > FAVOURS_POOL || for_device->tenths < FAVOURS_DEVICE)
        return false;
    choose(for_pool, ACCC_RUN_ON_POOL);
    choose(for_device, ACCC_RUN_ON_OPENCL);
    return true;
}

void policies_baseline(struct accc_task *const *tasks, int count, int pool_is_free, int opencl_is_free, void *context)
{
    (void)context;
    struct ready ready = {tasks, count};
    struct accc_task *mixed = head(ready, 1, ALL_TENTHS - 1, NULL);
    if (pool_is_free && opencl_is_free && mixed) {
        choose(mixed, ACCC_RUN_SPLIT);
        return;
    }
    if (pool_is_free)
        choose(head(ready, 0, 0, NULL), ACCC_RUN_ON_POOL);
    if (opencl_is_free)
        choose(head(ready, ALL_TENTHS, ALL_TENTHS, NULL), ACCC_RUN_ON_OPENCL);
}

void policies_lookahead(struct accc_task *const *tasks, int count, int pool_is_free, int opencl_is_free, void *context)
{
    struct ready ready = {tasks, count};
    struct accc_task *first = head(ready, 1, ALL_TENTHS - 1, NULL), *second = head(ready, 1, ALL_TENTHS - 1, first);
    if (!pool_is_free || !opencl_is_free || !second)
        policies_baseline(tasks, count, pool_is_free, opencl_is_free, context);
    else if (!run_both_if_opposed(first, second) && !run_both_if_opposed(second, first))
        split_smaller(first, second);
}

static bool is_small(struct ready ready, const struct accc_task *task)
{
    for (int i = 0; i < ready.count; i++)
        if ((double)task->iterations < 0.4 * (double)ready.tasks[i]->iterations)
            return true;
    return false;
}

void policies_adbias(struct accc_task *const *tasks, int count, int pool_is_free, int opencl_is_free, void *context)
{
    struct ready ready = {tasks, count};
    struct accc_task *for_pool = head(ready, 1, EVEN - 1, NULL), *for_device = head(ready, EVEN, ALL_TENTHS - 1, NULL);
    if (!pool_is_free || !opencl_is_free || !for_pool || !for_device) {
        policies_baseline(tasks, count, pool_is_free, opencl_is_free, context);
        return;
    }
    if (run_both_if_opposed(for_pool, for_device))
        return;
    bool pool_is_small = is_small(ready, for_pool), device_is_small = is_small(ready, for_device);
    if (for_device->tenths == EVEN || (!pool_is_small && !device_is_small)) {
        split_smaller(for_pool, for_device);
        return;
    }
    choose(pool_is_small ? for_pool : NULL, ACCC_RUN_ON_POOL);
    choose(device_is_small ? for_device : NULL, ACCC_RUN_ON_OPENCL);
}
