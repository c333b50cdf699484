/* Kernels on the pool, with shared memory. */
#include "runtime/libacc/drivers/cpu/spares.h"
#include "runtime/libacc/pool/kernels/gangs.h"
#include "support/checks.h"

#include <pthread.h>

enum { WIDTH = 4, TERMS = 10007 };

/* ---- Choosing gangs ---- */

static void check_choice(unsigned flags, struct accc_shape shape, unsigned long count, unsigned threads)
{
    struct gangs gangs = gangs_choose(&(struct accc_kernel){.cpu_flags = flags}, &shape, 16);
    assert_int_equal(gangs.count, count);
    assert_int_equal(gangs.threads, threads);
    assert_int_equal(gangs_need_one_thread(&shape), threads == 1);
}

TEST(short_regions_get_fewer_threads)
{
    check_choice(0, (struct accc_shape){.trips = {0}, .work = -1}, 1, 1);
    check_choice(0, (struct accc_shape){.trips = {1000}, .work = 4}, 1, 1);
    check_choice(0, (struct accc_shape){.trips = {4096}, .work = 4}, 16, 16);
    check_choice(0, (struct accc_shape){.trips = {12}, .work = 1000}, 12, 12);
    check_choice(0, (struct accc_shape){.trips = {3}, .work = -1}, 3, 3);
    check_choice(0, (struct accc_shape){.trips = {1L << 40}, .work = 1L << 40}, 16, 16);
    check_choice(0, ANY_SHAPE, 16, 16);
}

TEST(num_gangs_bounds_the_threads)
{
    check_choice(0, (struct accc_shape){.gangs = {3}, .trips = {-1}}, 3, 3);
    check_choice(0, (struct accc_shape){.gangs = {1000}, .trips = {-1}}, 1000, 16);
    check_choice(ACCC_KERNEL_ANY_GANGS, (struct accc_shape){.gangs = {1000}, .trips = {-1}}, 16, 16);
    check_choice(ACCC_KERNEL_ANY_GANGS | ACCC_KERNEL_UNEVEN, (struct accc_shape){.gangs = {3}, .trips = {-1}}, 3, 3);
    check_choice(ACCC_KERNEL_ANY_GANGS, (struct accc_shape){.gangs = {3}, .workers = 2, .trips = {-1}}, 6, 6);
    check_choice(ACCC_KERNEL_ANY_GANGS, (struct accc_shape){.gangs = {3}, .vector_length = 128, .trips = {-1}}, 16, 16);
    check_choice(ACCC_KERNEL_ANY_GANGS, (struct accc_shape){.gangs = {1}, .vector_length = 128, .trips = {-1}}, 1, 1);
    check_choice(0, (struct accc_shape){.gangs = {3}, .vector_length = 128, .trips = {-1}}, 3, 3);
    check_choice(0, (struct accc_shape){.gangs = {0, 4}, .trips = {-1}}, 16, 16);
}

TEST(uneven_work_gets_more_gangs_unless_their_results_are_large)
{
    check_choice(ACCC_KERNEL_UNEVEN, ANY_SHAPE, 256, 16);
    check_choice(ACCC_KERNEL_UNEVEN, (struct accc_shape){.trips = {-1}, .partial_bytes = 1 << 20}, 16, 16);
}

/* ---- Memory ---- */

TEST(large_blocks_are_given_out_again_once_freed)
{
    enum { BYTES = 5 << 20 };
    bool is_fresh;
    char *first = spares_allocate(BYTES, &is_fresh), *second = spares_allocate(BYTES, &is_fresh);
    assert_true(is_fresh && (uintptr_t)second % 64 == 0 && (first + BYTES <= second || second + BYTES <= first));
    second[0] = second[BYTES - 1] = 1;
    spares_release(second, BYTES);
    char *longer = spares_allocate(BYTES + 1, &is_fresh);
    assert_true(is_fresh);
    assert_ptr_equal(spares_allocate(BYTES, &is_fresh), second);
    assert_false(is_fresh);
    spares_release(first, BYTES);
    spares_release(second, BYTES);
    spares_release(longer, BYTES + 1);
    spares_free_all();
    spares_release(spares_allocate(BYTES, &is_fresh), BYTES);
    assert_true(is_fresh);
    spares_free_all();
}

/* ---- Running ---- */

static void add_terms(const void *arguments, const struct accc_gang *gang)
{
    (void)arguments;
    REQUIRE(accc_gang_self() == gang && (uintptr_t)gang->partial % 64 == 0 && (uintptr_t)gang->scratch % 64 == 0);
    double *terms = gang->scratch, sum = 0;
    unsigned long begin = TERMS * gang->index / gang->count, end = TERMS * (gang->index + 1) / gang->count;
    for (unsigned long i = begin; i < end; i++)
        terms[i - begin] = 1.0 / (double)(i + 1);
    for (unsigned long i = begin; i < end; i++)
        sum += terms[i - begin];
    *(double *)gang->partial = sum;
}

static void add_partials(const void *arguments, void *partials, unsigned long count, unsigned long stride)
{
    double *total = *(double *const *)arguments;
    for (unsigned long i = 0; i < count; i++)
        *total += *(double *)((char *)partials + i * stride);
}

static double harmonic_sum(int async)
{
    static struct accc_kernel kernel = {.site = &first_site,
                                        .argument_bytes = sizeof(double *),
                                        .cpu_flags = ACCC_KERNEL_ANY_GANGS | ACCC_KERNEL_UNEVEN,
                                        .run = add_terms,
                                        .finish = add_partials};
    double total = 0, *address = &total;
    struct accc_shape shape = {
        .trips = {TERMS}, .work = -1, .partial_bytes = sizeof(double), .gang_bytes = TERMS * sizeof(double)};
    run_region(&kernel, &address, shape, async);
    acc_wait(async);
    return total;
}

static double expected_sum;

static void *repeat_sum(void *async)
{
    for (int i = 0; i < 100; i++)
        REQUIRE(harmonic_sum(*(int *)async) == expected_sum);
    return NULL;
}

TEST(a_reduction_repeats_exactly_whoever_runs_its_gangs)
{
    assert_true(expected_sum > 9.788 && expected_sum < 9.789);
    int queues[] = {SYNC, SYNC, SYNC, 1, 1, 2};
    pthread_t threads[COUNT(queues)];
    for (size_t i = 0; i < COUNT(queues); i++)
        pthread_create(&threads[i], NULL, repeat_sum, &queues[i]);
    for (size_t i = 0; i < COUNT(queues); i++)
        pthread_join(threads[i], NULL);
}

struct census {
    int visits[2][3][5];
    pthread_t threads[30];
};

static void visit(const void *arguments, const struct accc_gang *gang)
{
    struct census *census = *(struct census *const *)arguments;
    REQUIRE(gang->index == (gang->id[2] * gang->size[1] + gang->id[1]) * gang->size[0] + gang->id[0]);
    census->visits[gang->id[2]][gang->id[1]][gang->id[0]]++;
    census->threads[gang->index] = pthread_self();
}

static struct accc_kernel visit_kernel = {.site = &first_site, .argument_bytes = sizeof(void *), .run = visit};

TEST(gangs_of_three_dimensions_run_once_each_in_blocks)
{
    struct census census = {0}, *address = &census;
    run_region(&visit_kernel, &address, (struct accc_shape){.gangs = {5, 3, 2}, .trips = {-1}}, SYNC);
    for (int i = 0; i < 30; i++)
        assert_int_equal(census.visits[i / 15][i / 5 % 3][i % 5], 1);
    int blocks = 1;
    for (int i = 1; i < 30; i++)
        blocks += !pthread_equal(census.threads[i], census.threads[i - 1]);
    assert_in_range(blocks, 2, WIDTH);
    assert_true(pthread_equal(census.threads[0], pthread_self()));
}

TEST(a_local_region_stays_on_its_thread)
{
    struct census census = {0}, *address = &census;
    struct accc_region region;
    accc_region_begin(&region, &first_site, ACCC_REGION_COMPUTE | ACCC_REGION_LOCAL, 1, NULL, 0);
    assert_int_equal(region.target, ACCC_TARGET_HOST);
    accc_launch(&region, &visit_kernel, &address, &(struct accc_shape){.gangs = {2}, .trips = {-1}});
    accc_region_end(&region);
    assert_true(pthread_equal(census.threads[1], pthread_self()));
}

static int team_size = 1;

/* Stands in for an OpenMP runtime, which libacc finds by this name. */
int omp_get_num_threads(void)
{
    return team_size;
}

static void note_count(const void *arguments, const struct accc_gang *gang)
{
    if (gang->index == 0)
        **(unsigned long *const *)arguments = gang->count;
}

TEST(an_openmp_team_keeps_its_cores)
{
    struct accc_kernel kernel = {.site = &first_site, .run = note_count};
    unsigned long count = 0, *address = &count;
    for (team_size = WIDTH + 1; team_size > 1; team_size--) {
        run_region(&kernel, &address, ANY_SHAPE, SYNC);
        assert_int_equal(count, team_size < WIDTH ? WIDTH + 1 - team_size : 1);
    }
}

static void launch_inside(const void *arguments, const struct accc_gang *gang)
{
    (void)arguments;
    *(int *)gang->scratch = 17;
    double sum = harmonic_sum(1);
    REQUIRE(sum > 9.788 && sum < 9.789 && *(int *)gang->scratch == 17 && accc_gang_self() == gang);
    /* Far more than a default stack. */
    volatile char large[gang->index > 0 ? 20 << 20 : 1];
    large[0] = 1;
    REQUIRE(large[0] && accc_on_device());
}

static void nest_regions(void)
{
    struct accc_kernel kernel = {.site = &first_site, .run = launch_inside};
    run_region(&kernel, NULL, (struct accc_shape){.trips = {-1}, .gang_bytes = sizeof(int)}, SYNC);
    REQUIRE(accc_gang_self()->count == 1 && !accc_on_device());
}

TEST(a_region_may_run_inside_another)
{
    assert_child_passes(nest_regions);
}

static void sum_in_child(void)
{
    REQUIRE(harmonic_sum(SYNC) == expected_sum && harmonic_sum(1) == expected_sum);
}

TEST(the_pool_and_queues_survive_fork_and_shutdown)
{
    sum_in_child();
    assert_child_passes(sum_in_child);
    acc_shutdown(acc_device_multicore);
    sum_in_child();
}

/* ---- Shared memory ---- */

TEST(data_routines_leave_shared_memory_alone)
{
    int a[2] = {1, 2};
    assert_true(acc_is_present(a, sizeof a));
    assert_ptr_equal(acc_create(a, sizeof a), a);
    assert_ptr_equal(acc_hostptr(a), a);
    assert_ptr_equal(accc_use_device(&first_site, "a", a, a, false), a);
    accc_enter_data(&first_site, SYNC, MAPS(SECTION(ACCC_MAP_ZERO, a, 1, 1)));
    acc_copyout_finalize(a, sizeof a);
    acc_update_self(a, sizeof a);
    assert_int_equal(a[1], 2);
    assert_int_equal(device_bytes_used(), 0);
}

TEST(capture_and_mapped_data_have_copies_even_in_shared_memory)
{
    int captured = 1, mapped = 2, plain = 3, *device = acc_malloc(sizeof(int));
    struct accc_region region;
    acc_map_data(&mapped, device, sizeof mapped);
    accc_region_begin(&region, &first_site, 0, SYNC,
                      MAPS(VARIABLE(IN | ACCC_MAP_CAPTURE, captured), VARIABLE(ACCC_MAP_PRESENT, plain)));
    captured = 10;
    acc_update_device(&mapped, sizeof mapped);
    assert_int_equal(device_int(&captured), 1);
    assert_int_equal(*device, 2);
    assert_ptr_equal(acc_deviceptr(&plain), &plain);
    accc_region_end(&region);
    acc_unmap_data(&mapped);
    acc_free(device);
    assert_int_equal(device_bytes_used(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_regions_get_fewer_threads),
        cmocka_unit_test(num_gangs_bounds_the_threads),
        cmocka_unit_test(uneven_work_gets_more_gangs_unless_their_results_are_large),
        cmocka_unit_test(large_blocks_are_given_out_again_once_freed),
        cmocka_unit_test(gangs_of_three_dimensions_run_once_each_in_blocks),
        cmocka_unit_test(a_reduction_repeats_exactly_whoever_runs_its_gangs),
        cmocka_unit_test(a_local_region_stays_on_its_thread),
        cmocka_unit_test(an_openmp_team_keeps_its_cores),
        cmocka_unit_test(a_region_may_run_inside_another),
        cmocka_unit_test(the_pool_and_queues_survive_fork_and_shutdown),
        cmocka_unit_test(data_routines_leave_shared_memory_alone),
        cmocka_unit_test(capture_and_mapped_data_have_copies_even_in_shared_memory),
    };
    setenv("ACC_NUM_CORES", "4", 1);
    accc_link_targets(ACCC_TARGET_MULTICORE);
    expected_sum = harmonic_sum(SYNC);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
