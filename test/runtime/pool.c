/* The pool's protocol: every share runs once, whoever is asleep or late. */
#include "runtime/libacc/pool/pool.h"

#include "runtime/libacc/pool/parallel.h"
#include "runtime/libacc/pool/placement.h"
#include "support/checks.h"

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 5 };

union job {
    long *counts;
    unsigned char bytes[POOL_JOB_BYTES];
};

static void count_share(const void *bytes, unsigned share)
{
    union job job;
    memcpy(&job, bytes, sizeof job);
    job.counts[share]++;
}

static void check_jobs(struct pool *pool, int rounds)
{
    long counts[WIDTH] = {0}, expected[WIDTH] = {0};
    REQUIRE(pool_try_acquire(pool));
    for (int round = 0; round < rounds; round++) {
        unsigned shares = 1 + (unsigned)(WIDTH - 1 + round * 7) % WIDTH;
        pool_run(pool, shares, count_share, &(union job){counts});
        for (unsigned i = 0; i < shares; i++)
            expected[i]++;
        REQUIRE(memcmp(counts, expected, sizeof counts) == 0);
    }
    pool_release(pool);
}

static bool is_worker_in_state(const char *task, const char *state)
{
    char path[300], text[128] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", task);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool has_read = fgets(text, sizeof text, file);
    fclose(file);
    return has_read && strstr(text, state);
}

static int count_workers(const char *state)
{
    DIR *tasks = opendir("/proc/self/task");
    REQUIRE(tasks);
    int count = 0;
    for (struct dirent *task; (task = readdir(tasks));)
        count += is_worker_in_state(task->d_name, state);
    closedir(tasks);
    return count;
}

TEST(idle_workers_sleep_and_wake_again)
{
    struct pool *pool = pool_create(&(struct placement){.width = WIDTH, .is_crowded = true});
    for (int i = 0; i < 3; i++) {
        check_jobs(pool, 500);
        while (count_workers("(acc-worker) S") < WIDTH - 1)
            usleep(1000);
    }
    pool_stop_threads(pool);
    check_jobs(pool, 10);
    pool_destroy(pool);
}

/* They all share one processor and do not know it, as when other programs have taken the machine. */
TEST(late_workers_lose_their_shares_to_the_caller)
{
    struct placement placement = {.width = WIDTH, .processors = allocate(WIDTH, sizeof(int))};
    for (int i = 0; i < WIDTH; i++)
        placement.processors[i] = sched_getcpu();
    struct pool *pool = pool_create(&placement);
    check_jobs(pool, 3000);
    pool_destroy(pool);
}

TEST(the_pool_has_one_owner)
{
    struct pool *pool = pool_create(&(struct placement){.width = WIDTH, .is_crowded = true});
    check_jobs(pool, 1);
    assert_true(pool_acquire_soon(pool));
    assert_false(pool_try_acquire(pool));
    assert_false(pool_acquire_soon(pool));
    pool_release(pool);
    pool_destroy(pool);
}

struct visits {
    atomic_int arrived;
    cpu_set_t masks[2];
};

static void note_mask(void *context, size_t index)
{
    struct visits *visits = context;
    sched_getaffinity(0, sizeof(cpu_set_t), &visits->masks[index]);
    atomic_fetch_add(&visits->arrived, 1);
    await_count(&visits->arrived, 2);
}

static void check_pinning(void)
{
    cpu_set_t before;
    sched_getaffinity(0, sizeof before, &before);
    unsetenv("ACC_NUM_CORES");
    REQUIRE(parallel_width() <= (size_t)CPU_COUNT(&before));
    if (parallel_width() < 2)
        return;
    struct visits visits = {0};
    parallel_for(2, note_mask, &visits);
    REQUIRE(CPU_EQUAL(&visits.masks[0], &before) && CPU_COUNT(&visits.masks[1]) == 1);
}

static void check_narrow_mask(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    unsetenv("ACC_NUM_CORES");
    REQUIRE(parallel_width() == 1);
}

TEST(workers_are_pinned_and_the_caller_is_not)
{
    assert_child_passes(check_pinning);
    assert_child_passes(check_narrow_mask);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workers_are_pinned_and_the_caller_is_not),
        cmocka_unit_test(idle_workers_sleep_and_wake_again),
        cmocka_unit_test(late_workers_lose_their_shares_to_the_caller),
        cmocka_unit_test(the_pool_has_one_owner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
