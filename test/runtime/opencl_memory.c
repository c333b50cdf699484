/* Device memory and transfers, both plain and staged through pinned memory as for a device across a bus. */
#include "opencl_support.h"
#include "support/sizes.h"

static unsigned char *patterned(size_t bytes, unsigned seed)
{
    unsigned char *data = require(malloc(bytes));
    for (size_t i = 0; i < bytes; i++)
        data[i] = (i + seed) * 2654435761U >> 13;
    return data;
}

static void allocations_are_aligned_and_apart(void **state)
{
    const struct bench *bench = *state;
    enum { BLOCKS = 3000 };
    static char *addresses[BLOCKS];
    static size_t sizes[BLOCKS];
    /* The second round refills the holes that the first leaves. */
    for (int step = 1; step <= 2; step++) {
        for (size_t i = 0; i < BLOCKS; i += step) {
            if (step == 2)
                opencl_driver.release(bench->context, addresses[i], sizes[i]);
            sizes[i] = 1 + (i * step * 7919) % (i % 50 ? 5000 : 600000);
            addresses[i] = opencl_driver.allocate(bench->context, sizes[i]);
            assert_non_null(addresses[i]);
            assert_int_equal((uintptr_t)addresses[i] % 64, 0);
        }
    }
    for (size_t i = 0; i < BLOCKS; i++)
        for (size_t j = 0; j < i; j++)
            assert_true(addresses[i] + sizes[i] <= addresses[j] || addresses[j] + sizes[j] <= addresses[i]);
    for (size_t i = 0; i < BLOCKS; i++)
        opencl_driver.release(bench->context, addresses[i], sizes[i]);
}

static void released_memory_is_reused(void **state)
{
    const struct bench *bench = *state;
    for (size_t bytes = 8; bytes <= 32 << 20; bytes *= 2048) {
        void *first = opencl_driver.allocate(bench->context, bytes);
        opencl_driver.release(bench->context, first, bytes);
        assert_ptr_equal(opencl_driver.allocate(bench->context, bytes), first);
        opencl_driver.release(bench->context, first, bytes);
    }
}

static void running_out_gives_null_and_recovers(void **state)
{
    (void)state;
    enum { MEMORY = 64 << 20, BLOCK = 1 << 20 };
    struct opencl_device device = first_device();
    device.memory_bytes = MEMORY;
    struct bench *bench = bench_start(device);
    assert_null(opencl_driver.allocate(bench->context, SIZE_MAX));

    void *blocks[MEMORY / BLOCK];
    for (size_t i = 0; i < COUNT(blocks); i++)
        assert_non_null(blocks[i] = opencl_driver.allocate(bench->context, BLOCK));
    assert_null(opencl_driver.allocate(bench->context, BLOCK));
    assert_null(opencl_driver.allocate(bench->context, 1));
    for (size_t i = 0; i < COUNT(blocks); i++)
        opencl_driver.release(bench->context, blocks[i], BLOCK);
    assert_non_null(opencl_driver.allocate(bench->context, MEMORY - BLOCK));
    bench_stop(bench);
}

static void copies_of_every_size_round_trip(void **state)
{
    const struct bench *bench = *state;
    static const size_t sizes[] = {1, 7, 4096, 131072, 131073, 524288, 3000001, LARGE_OR(70000003, 9000003), 200000};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        size_t bytes = sizes[i];
        unsigned char *sent = patterned(bytes, i), *back = patterned(bytes + 4, 99);
        char *device = allocate_zeroed(bench, bytes + 4);
        opencl_driver.copy_in(bench->stream, NULL, device + 3, sent, bytes);
        get(bench, back, device, bytes + 4);
        assert_int_equal(back[0] | back[1] | back[2] | back[bytes + 3], 0);
        assert_int_equal(memcmp(back + 3, sent, bytes), 0);
        opencl_driver.release(bench->context, device, bytes + 4);
        free(sent);
        free(back);
    }
}

static void many_copies_queue_without_a_wait(void **state)
{
    const struct bench *bench = *state;
    enum { COPIES = 300, BYTES = 10000 };
    unsigned char *sent = patterned(COPIES * BYTES, 1), *back = patterned(COPIES * BYTES, 2);
    char *device = allocate_zeroed(bench, BYTES);
    for (size_t i = 0; i < COPIES; i++) {
        opencl_driver.copy_in(bench->stream, NULL, device, sent + i * BYTES, BYTES);
        opencl_driver.copy_out(bench->stream, NULL, back + i * BYTES, device, BYTES);
    }
    opencl_driver.finish(bench->stream);
    assert_int_equal(memcmp(back, sent, COPIES * BYTES), 0);
    free(sent);
    free(back);
}

static void copies_keep_their_order_in_host_memory(void **state)
{
    const struct bench *bench = *state;
    enum { LARGE = 1 << 20 };
    unsigned char *data = patterned(LARGE, 1), *host = patterned(LARGE, 2);
    char *filled = allocate_zeroed(bench, LARGE), *empty = allocate_zeroed(bench, LARGE);
    put(bench, filled, data, LARGE);

    opencl_driver.copy_out(bench->stream, NULL, host, filled, 16);
    opencl_driver.copy_in(bench->stream, NULL, empty, host + 8, 8);
    assert_int_equal(get_long(bench, empty), get_long(bench, filled + 8));

    opencl_driver.copy_out(bench->stream, NULL, host, empty + 64, 16);
    get(bench, host, filled, LARGE);
    assert_int_equal(memcmp(host, data, LARGE), 0);
    free(data);
    free(host);
}

static void zero_and_copy_within_touch_only_their_bytes(void **state)
{
    const struct bench *bench = *state;
    enum { BYTES = 1000 };
    unsigned char *expected = patterned(BYTES, 5), back[BYTES];
    char *device = allocate_zeroed(bench, BYTES);
    put(bench, device, expected, BYTES);

    static const size_t holes[][2] = {{1, 2}, {16, 35}, {101, 40}, {200, 64}};
    for (size_t i = 0; i < COUNT(holes); i++) {
        opencl_driver.zero(bench->stream, NULL, device + holes[i][0], holes[i][1]);
        memset(expected + holes[i][0], 0, holes[i][1]);
    }
    static const size_t moves[][3] = {{500, 0, 300}, {510, 503, 400}, {3, 9, 200}, {7, 7, 50}};
    for (size_t i = 0; i < COUNT(moves); i++) {
        opencl_driver.copy_within(bench->stream, NULL, device + moves[i][0], device + moves[i][1], moves[i][2]);
        memmove(expected + moves[i][0], expected + moves[i][1], moves[i][2]);
    }
    get(bench, back, device, BYTES);
    assert_memory_equal(back, expected, BYTES);
    free(expected);
}

static void long_fills_and_copies_reach_their_ends(void **state)
{
    /* Past 2^31 words, where the device has the room. */
    const struct bench *bench = *state;
    bool is_large = bench->device.has_own_memory && bench->device.memory_bytes > 32UL << 30;
    size_t half = is_large ? 9UL << 30 : LARGE_OR(260UL, 2UL) << 20;
    const long mark = -1;
    char *first = require(opencl_driver.allocate(bench->context, 2 * half)), *second = first + half;
    put(bench, second - 16, &mark, sizeof mark);
    put(bench, second - 8, &mark, sizeof mark);
    put(bench, second + half - 16, &mark, sizeof mark);

    opencl_driver.zero(bench->stream, NULL, first, half - 8);
    opencl_driver.copy_within(bench->stream, NULL, second, first, half);
    assert_int_equal(get_long(bench, second + half - 16), 0);
    assert_int_equal(get_long(bench, second + half - 8), mark);
    opencl_driver.release(bench->context, first, 2 * half);
}

static void copy_to_host_address(void)
{
    static const struct accc_site site = {.file = "user.c", .line = 12};
    long value = 0;
    struct bench *bench = bench_start(first_device());
    opencl_driver.copy_in(bench->stream, &site, &value, &value, sizeof value);
    bench_stop(bench);
}

static void allocate_in_child(void)
{
    struct bench *bench = bench_start(first_device());
    if (fork() == 0)
        opencl_driver.allocate(bench->context, 8);
    wait(NULL);
    bench_stop(bench);
}

static void misuse_is_explained(void **state)
{
    (void)state;
    expect_scene("", "host-address", 1, "user.c:12: error: the 8 bytes at");
    expect_scene("", "fork", 0, "OpenCL cannot be used in a child");
}

static int set_up_staged(void **state)
{
    struct opencl_device device = first_device();
    device.has_own_memory = true;
    *state = bench_start(device);
    return 0;
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {{"host-address", copy_to_host_address}, {"fork", allocate_in_child}};
    play_named_scene(argc, argv, scenes, COUNT(scenes));

    const struct CMUnitTest allocation[] = {
        cmocka_unit_test(allocations_are_aligned_and_apart),
        cmocka_unit_test(released_memory_is_reused),
        cmocka_unit_test(running_out_gives_null_and_recovers),
        cmocka_unit_test(zero_and_copy_within_touch_only_their_bytes),
        cmocka_unit_test(long_fills_and_copies_reach_their_ends),
        cmocka_unit_test(misuse_is_explained),
    };
    const struct CMUnitTest copies[] = {
        cmocka_unit_test(copies_of_every_size_round_trip),
        cmocka_unit_test(many_copies_queue_without_a_wait),
        cmocka_unit_test(copies_keep_their_order_in_host_memory),
    };
    int failures = cmocka_run_group_tests(allocation, set_up, tear_down);
    failures += cmocka_run_group_tests_name("plain copies", copies, set_up, tear_down);
    failures += cmocka_run_group_tests_name("staged copies", copies, set_up_staged, tear_down);
    return failures;
}
