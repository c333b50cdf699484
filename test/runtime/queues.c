/* Async queues on the pool. Kernels wait at gates that the test opens, so no result depends on timing. */
#include "support/checks.h"

#include <pthread.h>
#include <stdio.h>

static void pass_gate(void *gate)
{
    await_count(gate, 1);
}

static void open_gate(void *gate)
{
    atomic_fetch_add((atomic_int *)gate, 1);
}

static void increment(void *counter)
{
    ++*(long *)counter;
}

static void double_it(void *counter)
{
    *(long *)counter *= 2;
}

TEST(queues_overlap_with_the_host_and_each_other)
{
    atomic_int gate = 0;
    run_function(pass_gate, &gate, 1);
    assert_false(acc_async_test(1));
    assert_false(acc_async_test_all_device(0));
    assert_true(acc_async_test(2));
    run_function(open_gate, &gate, 2);
    acc_wait_all();
    assert_true(acc_async_test_all());
}

static void meet(const void *arguments, const struct accc_gang *gang)
{
    atomic_int *arrived = *(atomic_int *const *)arguments;
    if (gang->index == 0)
        atomic_fetch_add(arrived, 1);
    await_count(arrived, 2);
}

TEST(a_kernel_that_holds_the_pool_does_not_stop_another)
{
    static struct accc_kernel kernel = {.site = &first_site, .argument_bytes = sizeof(void *), .run = meet};
    atomic_int arrived = 0, *address = &arrived;
    run_region(&kernel, &address, ANY_SHAPE, 1);
    run_region(&kernel, &address, ANY_SHAPE, 2);
    acc_wait_all();
    assert_int_equal(arrived, 2);
}

TEST(a_queue_can_wait_for_others)
{
    atomic_int gate = 0;
    long value = 0;
    run_function(pass_gate, &gate, 1);
    run_function(increment, &value, 1);
    acc_wait_async(1, 2);
    run_function(double_it, &value, 2);
    acc_wait_all_async(3);
    run_function(increment, &value, 3);
    assert_false(acc_async_test(3));
    open_gate(&gate);
    accc_wait(&first_site, SYNC, -1, (int[]){3, 77}, 2);
    assert_int_equal(value, 3);
}

TEST(wait_any_finds_the_queue_that_is_done)
{
    atomic_int gate = 0;
    long value = 0;
    run_function(pass_gate, &gate, 1);
    run_function(increment, &value, 2);
    assert_int_equal(acc_wait_any(3, (int[]){acc_async_sync, 1, 2}), 2);
    assert_int_equal(value, 1);
    open_gate(&gate);
    assert_int_equal(acc_wait_any(2, (int[]){acc_async_sync, 1}), 1);
    assert_int_equal(acc_wait_any(1, (int[]){acc_async_sync}), -1);
}

TEST(the_default_queue_can_be_changed)
{
    atomic_int gate = 0;
    int initial = acc_get_default_async();
    acc_set_default_async(5);
    run_function(pass_gate, &gate, acc_async_noval);
    assert_false(acc_async_test(5));
    acc_set_default_async(acc_async_default);
    assert_int_equal(acc_get_default_async(), initial);
    assert_true(acc_async_test(acc_async_noval));
    open_gate(&gate);
    acc_wait(5);
}

enum { PRODUCERS = 4, PACKETS = 3000 };

static void *produce(void *counter)
{
    for (int i = 0; i < PACKETS; i++)
        run_function(increment, counter, 1);
    return NULL;
}

TEST(many_producers_overfill_one_ring)
{
    atomic_int gate = 0;
    long counter = 0;
    pthread_t threads[PRODUCERS];
    run_function(pass_gate, &gate, 1);
    for (int i = 0; i < PRODUCERS; i++)
        pthread_create(&threads[i], NULL, produce, &counter);
    open_gate(&gate);
    for (int i = 0; i < PRODUCERS; i++)
        pthread_join(threads[i], NULL);
    acc_wait(1);
    assert_int_equal(counter, PRODUCERS * PACKETS);
}

TEST(copying_out_waits_even_in_shared_memory)
{
    long value = 0;
    struct accc_region region;
    accc_region_begin(&region, &first_site, 0, SYNC, MAPS(VARIABLE(COPY, value)));
    for (int i = 0; i < 100; i++)
        run_function(increment, &value, 1);
    accc_region_end(&region);
    assert_int_equal(value, 100);
}

static void say_done(void *unused)
{
    (void)unused;
    fputs("done\n", stderr);
}

static void exit_with_work_queued(void)
{
    static long counter;
    for (int i = 0; i < 500; i++)
        run_function(increment, &counter, 1);
    run_function(say_done, NULL, 1);
    exit(0);
}

static void fail_in_kernel(void *unused)
{
    (void)unused;
    exit(1);
}

static void exit_from_a_queue(void)
{
    run_function(say_done, NULL, 1);
    run_function(fail_in_kernel, NULL, 1);
    acc_wait(1);
}

TEST(exit_waits_for_queues_unless_a_kernel_calls_it)
{
    assert_child_warns(exit_with_work_queued, "done");
    assert_child_fails(exit_from_a_queue, "done");
}

/* ---- What an async kernel reads, and when ---- */

struct reading {
    struct accc_pointer scalar, snapshot;
    int value;
    int *sum;
};

static void read_both(const void *arguments, const struct accc_gang *gang)
{
    const struct reading *reading = arguments;
    (void)gang;
    *reading->sum =
        (reading->scalar.base ? *(int *)reading->scalar.base : reading->value) + *(int *)reading->snapshot.base;
}

static int read_after_change(int *scalar)
{
    static const struct accc_parameter parameters[] = {
        {"scalar", ACCC_PARAMETER_IF_PRESENT, offsetof(struct reading, scalar), .bytes = sizeof(struct accc_pointer)},
        {"snapshot", ACCC_PARAMETER_SNAPSHOT, offsetof(struct reading, snapshot), .bytes = sizeof(struct accc_pointer)},
    };
    static struct accc_kernel kernel = {.site = &first_site,
                                        .parameters = parameters,
                                        .parameter_count = COUNT(parameters),
                                        .argument_bytes = sizeof(struct reading),
                                        .run = read_both};
    atomic_int gate = 0;
    int snapshot = 10, sum = 0;
    *scalar = 1;
    run_function(pass_gate, &gate, 1);
    struct reading reading = {{scalar, scalar, sizeof(int)}, {&snapshot, &snapshot, sizeof(int)}, *scalar, &sum};
    run_region(&kernel, &reading, (struct accc_shape){.gangs = {1}}, 1);
    *scalar = 2;
    snapshot = 20;
    open_gate(&gate);
    acc_wait(1);
    return sum;
}

TEST(only_present_scalars_are_read_late)
{
    int scalar = 0;
    struct accc_region region;
    assert_int_equal(read_after_change(&scalar), 11);
    accc_region_begin(&region, &first_site, 0, SYNC, MAPS(VARIABLE(IN, scalar)));
    assert_int_equal(read_after_change(&scalar), 12);
    acc_copyin(&scalar, sizeof scalar);
    accc_region_end(&region);
    assert_int_equal(read_after_change(&scalar), 12);
    acc_delete(&scalar, sizeof scalar);
    assert_int_equal(read_after_change(&scalar), 11);
}

TEST(any_number_of_async_values_work)
{
    enum { VALUES = 100 };
    long values[VALUES] = {0};
    for (int i = 0; i < VALUES; i++)
        run_function(increment, &values[i], 1000 + 7 * i);
    for (int i = 0; i < VALUES; i++) {
        run_function(double_it, &values[i], 1000 + 7 * i);
        acc_wait(1000 + 7 * i);
        assert_int_equal(values[i], 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exit_waits_for_queues_unless_a_kernel_calls_it),
        cmocka_unit_test(queues_overlap_with_the_host_and_each_other),
        cmocka_unit_test(a_kernel_that_holds_the_pool_does_not_stop_another),
        cmocka_unit_test(a_queue_can_wait_for_others),
        cmocka_unit_test(wait_any_finds_the_queue_that_is_done),
        cmocka_unit_test(the_default_queue_can_be_changed),
        cmocka_unit_test(many_producers_overfill_one_ring),
        cmocka_unit_test(copying_out_waits_even_in_shared_memory),
        cmocka_unit_test(only_present_scalars_are_read_late),
        cmocka_unit_test(any_number_of_async_values_work),
    };
    setenv("ACC_NUM_CORES", "3", 1);
    accc_link_targets(ACCC_TARGET_MULTICORE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
