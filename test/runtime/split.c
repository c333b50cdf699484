/* Co-scheduling's record of which copy is current, and what ACC_SPLIT=auto learns on made-up machines. */
#include "runtime/extensions/split/memory/validity.h"
#include "runtime/extensions/split/work/learning.h"
#include "support/checks.h"

TEST(runs_agree_with_a_state_for_each_byte)
{
    enum { BYTES = 40 };
    unsigned states[BYTES];
    struct validity validity = validity_create();
    for (size_t i = 0; i < BYTES; i++)
        states[i] = ON_POOL | ON_DEVICE | UNDEFINED;
    unsigned seed = 1;
    for (int round = 0; round < 5000; round++) {
        size_t begin = rand_r(&seed) % BYTES, end = begin + rand_r(&seed) % (BYTES - begin + 1) / (1 + round % 5);
        unsigned wanted = 1 + rand_r(&seed) % 3;
        validity_set(&validity, begin, end, wanted);
        for (size_t i = begin; i < end; i++)
            states[i] = wanted;
        for (size_t i = 0; i < BYTES; i++) {
            struct byte_run run = validity_run(&validity, i, BYTES);
            assert_int_equal(run.state, states[i]);
            assert_true(run.end > i && states[run.end - 1] == run.state);
            assert_true(run.end == BYTES || states[run.end] != run.state);
        }
    }
    validity_destroy(&validity);
}

/* ---- Learning. Times are in nanoseconds, and the bus carries 20 bytes in one ---- */

enum { LAUNCH = 10000, BUS = 20, MEGA = 1000000 };

struct made_up_kernel {
    struct accc_kernel kernel;
    struct replica *data;
    double pool_time, device_time; /* for the whole loop */
    double least_device_time;      /* for any part of it */
    size_t bytes;
    bool is_copied_each_time, cannot_split, needs_device;
    size_t stray_bytes; /* that move at each launch unless all is on the device */
    int slow_starts;    /* its first launches on the pool take fifty times as long */
    int device_launches;
};

static double larger(double a, double b)
{
    return a > b ? a : b;
}

static struct outcome outcome_of(const struct made_up_kernel *made_up, int tenths)
{
    double share = made_up->needs_device ? 1 : made_up->cannot_split ? tenths >= 5 : tenths / 10.0;
    double pool = made_up->pool_time * (1 - share);
    double device = share > 0 ? LAUNCH + larger(made_up->device_time * share, made_up->least_device_time) : 0;
    return (struct outcome){.advised = tenths,
                            .device_share = share,
                            .pool_time = (int64_t)pool,
                            .device_time = share > 0 ? (int64_t)larger(pool, device) : 0,
                            .device_was_ahead = share > 0 && device < pool,
                            .traffic = {.bytes = tenths < ALL_TENTHS ? made_up->stray_bytes : 0}};
}

/* Returns the class under which it ran. */
static int launch(struct made_up_kernel *made_up)
{
    struct launch_facts facts = {.history = learning_find(&made_up->kernel, MEGA),
                                 .freedom = made_up->needs_device   ? ACCC_RUNS_ON_OPENCL
                                            : made_up->cannot_split ? ACCC_RUNS_WHOLE
                                                                    : ACCC_RUNS_IN_SLICES,
                                 .work = MEGA,
                                 .is_gpu = true};
    if (made_up->is_copied_each_time || !made_up->data->last_user)
        learning_note_host_copy(made_up->data, made_up->bytes);
    struct verdict verdict = learning_advise(&facts, &(struct use){.replica = made_up->data}, 1);
    struct outcome outcome = outcome_of(made_up, verdict.tenths);
    if (made_up->slow_starts-- > 0)
        outcome.pool_time *= 50;
    made_up->device_launches += outcome.device_share > 0;
    learning_report(&facts, &outcome);
    return verdict.tenths;
}

/* The class of the last launches, which must all have the same. */
static int settled_class(struct made_up_kernel *kernels, int count)
{
    enum { WARM_UP = 200, WATCHED = 200 };
    int settled = 0;
    learning_note_bus(BUS * (size_t)MEGA, MEGA);
    for (int round = 0; round < WARM_UP + WATCHED; round++)
        for (int i = 0; i < count; i++) {
            int tenths = launch(&kernels[i]);
            if (round >= WARM_UP)
                assert_int_equal(tenths, settled);
            settled = tenths;
        }
    return settled;
}

#define MADE_UP(name, ...)             \
    static struct replica name##_data; \
    static struct made_up_kernel name = {.data = &name##_data, __VA_ARGS__}

TEST(a_small_kernel_never_tries_the_device)
{
    MADE_UP(kernel, .pool_time = 3000, .device_time = 1, .bytes = 1000, .slow_starts = 10);
    assert_int_equal(settled_class(&kernel, 1), 0);
    assert_int_equal(kernel.device_launches, 0);
}

TEST(nor_does_one_whose_copies_take_far_longer_than_it)
{
    MADE_UP(kernel, .pool_time = 10 * MEGA, .device_time = MEGA, .bytes = 1000UL * MEGA, .is_copied_each_time = true);
    assert_int_equal(settled_class(&kernel, 1), 0);
    assert_int_equal(kernel.device_launches, 0);
}

TEST(data_that_stays_moves_to_a_faster_device)
{
    MADE_UP(kernel, .pool_time = 30 * MEGA, .device_time = MEGA, .bytes = 3000UL * MEGA);
    assert_int_equal(settled_class(&kernel, 1), ALL_TENTHS);
    assert_true(kernel.device_launches > 385);
}

TEST(a_slower_device_is_tried_and_left)
{
    MADE_UP(kernel, .pool_time = MEGA, .least_device_time = 5 * MEGA, .bytes = MEGA);
    assert_int_equal(settled_class(&kernel, 1), 0);
    assert_in_range(kernel.device_launches, 1, 20);
}

TEST(devices_of_like_speed_share_by_their_speeds)
{
    MADE_UP(kernel, .pool_time = 7 * MEGA, .device_time = 3 * MEGA, .bytes = 10UL * MEGA);
    assert_int_equal(settled_class(&kernel, 1), 7);
}

TEST(a_split_that_moves_much_data_is_given_up)
{
    MADE_UP(kernel, .pool_time = 7 * MEGA, .device_time = 3 * MEGA, .bytes = 10UL * MEGA, .stray_bytes = 40UL * MEGA);
    assert_int_equal(settled_class(&kernel, 1), ALL_TENTHS);
}

TEST(a_small_kernel_follows_its_data)
{
    static struct replica data;
    static struct made_up_kernel kernels[] = {
        {.data = &data, .pool_time = 2000, .device_time = 1, .bytes = 100UL * MEGA, .cannot_split = true},
        {.data = &data, .pool_time = 5 * MEGA, .device_time = 0.2 * MEGA}};
    assert_int_equal(settled_class(kernels, 2), ALL_TENTHS);
}

TEST(a_kernel_that_needs_the_device_draws_its_neighbours_there)
{
    static struct replica data;
    static struct made_up_kernel kernels[] = {
        {.data = &data, .pool_time = 5000, .device_time = 1, .bytes = MEGA},
        {.data = &data, .device_time = 1000, .needs_device = true, .stray_bytes = MEGA}};
    assert_int_equal(settled_class(kernels, 2), ALL_TENTHS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_agree_with_a_state_for_each_byte),
        cmocka_unit_test(a_small_kernel_never_tries_the_device),
        cmocka_unit_test(nor_does_one_whose_copies_take_far_longer_than_it),
        cmocka_unit_test(data_that_stays_moves_to_a_faster_device),
        cmocka_unit_test(a_slower_device_is_tried_and_left),
        cmocka_unit_test(devices_of_like_speed_share_by_their_speeds),
        cmocka_unit_test(a_split_that_moves_much_data_is_given_up),
        cmocka_unit_test(a_small_kernel_follows_its_data),
        cmocka_unit_test(a_kernel_that_needs_the_device_draws_its_neighbours_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
