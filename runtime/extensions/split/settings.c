/* Reads the environment once, and keeps what the API changes. */
#include "runtime/extensions/split/settings.h"

#include "runtime/extensions/split/streams.h"
#include "runtime/extensions/split/work/policies.h"
#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/devices/registry.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    accc_select_function *select;
} policies[] = {{"baseline", policies_baseline}, {"lookahead", policies_lookahead}, {"adbias", policies_adbias}};

static pthread_once_t once = PTHREAD_ONCE_INIT;
static int process_tenths = ACCC_SPLIT_AUTO;
static struct policy default_policy;

static atomic_bool is_wanted, has_own_policy;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* protects own_policy */
static struct policy own_policy;
static _Thread_local int thread_tenths = ACCC_SPLIT_DEFAULT;

static void read_tenths(const char *word)
{
    char *end;
    long tenths = strtol(word, &end, 10);
    if (strcmp(word, "auto") == 0)
        return;
    if (*end || tenths < 0 || tenths > ALL_TENTHS)
        error_fatal(NULL, ERROR_INVALID_ARGUMENT,
                    "ACC_SPLIT is '%s', but must be auto, or the OpenCL device's tenths of each loop, from 0 to 10",
                    getenv("ACC_SPLIT"));
    process_tenths = (int)tenths;
}

static void read_policy(const char *word)
{
    for (size_t i = 0; i < sizeof policies / sizeof *policies; i++)
        if (strcmp(word, policies[i].name) == 0)
            default_policy.select = policies[i].select;
    if (!default_policy.select)
        error_fatal(NULL, ERROR_INVALID_ARGUMENT, "ACC_SCHEDULE is '%s', but must be baseline, lookahead or adbias",
                    getenv("ACC_SCHEDULE"));
}

static void read_environment(void)
{
    char *split = environment_word("ACC_SPLIT"), *schedule = environment_word("ACC_SCHEDULE");
    if (split)
        read_tenths(split);
    if (schedule)
        read_policy(schedule);
    if (split || schedule)
        atomic_store(&is_wanted, true);
    free(split);
    free(schedule);
}

bool settings_want_split(void)
{
    pthread_once(&once, read_environment);
    return atomic_load(&is_wanted);
}

const char *settings_obstacle(unsigned targets)
{
    const unsigned both = ACCC_TARGET_MULTICORE | ACCC_TARGET_OPENCL;
    if ((targets & both) != both)
        return "the program, or a part of it, was not compiled with -ta=opencl,multicore";
    return targets & ACCC_TARGET_MANAGED ? "the program was compiled with -gpu=managed" : NULL;
}

int settings_process_tenths(void)
{
    return process_tenths;
}

int settings_thread_tenths(void)
{
    return thread_tenths == ACCC_SPLIT_DEFAULT ? process_tenths : thread_tenths;
}

struct policy settings_policy(void)
{
    if (!atomic_load(&has_own_policy))
        return default_policy;
    pthread_mutex_lock(&lock);
    struct policy policy = own_policy.select ? own_policy : default_policy;
    pthread_mutex_unlock(&lock);
    return policy;
}

static void ask_for_split(const struct accc_site *site)
{
    if (!settings_obstacle(registry_settled_targets()) && !inner_driver)
        error_fatal(site, ERROR_INVALID_ARGUMENT,
                    "the devices have been set up without co-scheduling\n"
                    "  note: make the first such call before any OpenACC directive or routine, or set ACC_SPLIT");
    atomic_store(&is_wanted, true);
}

void settings_set_split(const struct accc_site *site, int tenths)
{
    if (tenths < ACCC_SPLIT_DEFAULT || tenths > ALL_TENTHS)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "%d is not from 0 to 10, ACCC_SPLIT_AUTO or ACCC_SPLIT_DEFAULT",
                    tenths);
    ask_for_split(site);
    thread_tenths = tenths;
}

void settings_set_select(const struct accc_site *site, accc_select_function *select, void *context)
{
    ask_for_split(site);
    pthread_mutex_lock(&lock);
    own_policy = (struct policy){select, context};
    pthread_mutex_unlock(&lock);
    atomic_store(&has_own_policy, true);
}
