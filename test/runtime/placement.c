/* How many threads the pool gets and where, on synthetic machines and made-up control groups. */
#include "runtime/libacc/pool/placement.h"

#include "runtime/libacc/pool/quota.h"
#include "support/checks.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Eight cores; core c has processors 2c and 2c + 1. */
static struct placement place(const char *allowed_list, struct placement_request request)
{
    hwloc_topology_t topology;
    hwloc_topology_init(&topology);
    assert_int_equal(hwloc_topology_set_synthetic(topology, "package:2 core:4 pu:2"), 0);
    assert_int_equal(hwloc_topology_load(topology), 0);
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(allowed, allowed_list);
    request.allowed = allowed;
    struct placement placement = placement_choose(topology, &request);
    hwloc_bitmap_free(allowed);
    hwloc_topology_destroy(topology);
    return placement;
}

static void check_processors(struct placement placement, const int *expected, size_t count)
{
    assert_int_equal(placement.width, count);
    assert_false(placement.is_crowded);
    assert_memory_equal(placement.processors, expected, count * sizeof *expected);
    placement_free(&placement);
}

#define assert_processors(placement, ...) \
    check_processors(placement, (int[]){__VA_ARGS__}, COUNT(((int[]){__VA_ARGS__})))

TEST(one_thread_for_each_allowed_core)
{
    assert_processors(place("0-15", (struct placement_request){.home = 5}), 0, 2, 4, 6, 8, 10, 12, 14);
    assert_processors(place("1,4-5,15", (struct placement_request){.home = 4}), 1, 4, 15);
}

TEST(a_narrow_pool_stays_near_its_caller)
{
    assert_processors(place("0-15", (struct placement_request){.home = 11, .quota = 4}), 8, 10, 12, 14);
    assert_processors(place("0-15", (struct placement_request){.home = 15, .threads = 3}), 12, 14, 0);
}

TEST(hardware_threads_come_after_cores)
{
    assert_processors(place("0-4", (struct placement_request){.threads = 5}), 0, 2, 4, 1, 3);
}

TEST(a_cores_siblings_count_as_taken)
{
    struct placement placement = place("0-5", (struct placement_request){0});
    assert_memory_equal(placement.tenants, ((unsigned[]){0, 0, 1, 1, 2, 2, 0}), 7 * sizeof(unsigned));
    placement_free(&placement);
}

TEST(unbound_ranks_divide_the_cores)
{
    assert_processors(place("0-15", (struct placement_request){.home = 15, .ranks = {0, 2}}), 0, 2, 4, 6);
    assert_processors(place("0-15", (struct placement_request){.ranks = {1, 2}}), 8, 10, 12, 14);
    assert_processors(place("0-15", (struct placement_request){.ranks = {2, 3}}), 10, 12, 14);
    assert_processors(place("0-15", (struct placement_request){.quota = 4, .ranks = {1, 2}}), 8, 10);
}

TEST(a_rank_keeps_cores_that_are_its_alone)
{
    assert_processors(place("8-15", (struct placement_request){.ranks = {1, 2}}), 8, 10, 12, 14);
}

TEST(ranks_divide_a_mask_that_they_inherit)
{
    hwloc_bitmap_t launchers = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(launchers, "0-7");
    assert_processors(place("0-7", (struct placement_request){.ranks = {0, 2}, .divided = launchers}), 0, 2);
    assert_processors(place("0-7", (struct placement_request){.ranks = {1, 2}, .divided = launchers}), 4, 6);
    assert_processors(place("4-7", (struct placement_request){.ranks = {1, 2}, .divided = launchers}), 4, 6);
    /* The launcher need not keep its ranks within its own mask. */
    assert_processors(place("8-15", (struct placement_request){.ranks = {1, 2}, .divided = launchers}), 8, 10, 12, 14);
    hwloc_bitmap_free(launchers);
}

TEST(ranks_that_see_each_other_divide_what_they_share)
{
    assert_processors(place("8-15", (struct placement_request){.ranks = {3, 4}, .sharers = {1, 2}}), 12, 14);
    assert_processors(place("0-7", (struct placement_request){.ranks = {1, 2}, .sharers = {1, 2}}), 4, 6);
}

TEST(ranks_that_share_a_socket_or_a_core_are_not_pinned)
{
    struct placement placement = place("8-15", (struct placement_request){.ranks = {1, 4}});
    assert_true(placement.width == 2 && !placement.is_crowded && !placement.processors);
    placement = place("0-15", (struct placement_request){.ranks = {8, 9}});
    assert_true(placement.width == 1 && !placement.processors);
}

TEST(slurm_lists_the_ranks_of_each_node)
{
    setenv("SLURM_STEP_TASKS_PER_NODE", "4(x2),3", 1);
    setenv("SLURM_LOCALID", "2", 1);
    setenv("SLURM_NODEID", "1", 1);
    assert_true(ranks_on_this_machine().own == 2 && ranks_on_this_machine().count == 4);
    setenv("SLURM_NODEID", "2", 1);
    assert_int_equal(ranks_on_this_machine().count, 3);
    setenv("SLURM_NODEID", "3", 1);
    assert_int_equal(ranks_on_this_machine().count, 1);
    unsetenv("SLURM_LOCALID");
}

TEST(too_many_threads_are_crowded)
{
    struct placement placement = place("0-3", (struct placement_request){.threads = 5});
    assert_true(placement.width == 5 && placement.is_crowded && !placement.processors);
    placement = place("0-15", (struct placement_request){.threads = 4, .quota = 2});
    assert_true(placement.width == 4 && placement.is_crowded);
    placement_free(&placement);
}

/* ---- Quotas ---- */

static char root[] = "cgroup-XXXXXX";

static void write_file(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fputs(text, file);
    fclose(file);
}

static unsigned quota_of(const char *membership)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/membership", root);
    write_file("membership", membership);
    return quota_processors(path, root);
}

TEST(the_tightest_ancestor_sets_the_quota)
{
    write_file("jobs/cpu.max", "350000 100000\n");
    write_file("jobs/free/cpu.max", "max 100000\n");
    write_file("jobs/small/cpu.max", "20000 100000\n");
    write_file("cpu,cpuacct/cpu.cfs_quota_us", "600000\n");
    write_file("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write_file("cpu,cpuacct/free/cpu.cfs_quota_us", "-1\n");
    write_file("cpu,cpuacct/free/cpu.cfs_period_us", "100000\n");
    assert_int_equal(quota_of("0::/\n"), 0);
    assert_int_equal(quota_of("0::/jobs/free\n"), 3);
    assert_int_equal(quota_of("0::/jobs/small\n"), 1);
    assert_int_equal(quota_of("5:cpuset:/jobs\n4:cpu,cpuacct:/free\n"), 6);
    assert_int_equal(quota_of("4:cpu,cpuacct:/not/mounted\n"), 6);
    assert_int_equal(quota_of("nonsense"), 0);
}

static int make_root(void **state)
{
    (void)state;
    return mkdtemp(root) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_thread_for_each_allowed_core),
        cmocka_unit_test(a_narrow_pool_stays_near_its_caller),
        cmocka_unit_test(hardware_threads_come_after_cores),
        cmocka_unit_test(a_cores_siblings_count_as_taken),
        cmocka_unit_test(unbound_ranks_divide_the_cores),
        cmocka_unit_test(a_rank_keeps_cores_that_are_its_alone),
        cmocka_unit_test(ranks_that_share_a_socket_or_a_core_are_not_pinned),
        cmocka_unit_test(ranks_divide_a_mask_that_they_inherit),
        cmocka_unit_test(ranks_that_see_each_other_divide_what_they_share),
        cmocka_unit_test(slurm_lists_the_ranks_of_each_node),
        cmocka_unit_test(too_many_threads_are_crowded),
        cmocka_unit_test_setup_teardown(the_tightest_ancestor_sets_the_quota, make_root, remove_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
