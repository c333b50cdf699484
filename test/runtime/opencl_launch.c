/* The calling convention of docs/abi.md, as kernels see it. */
#include "opencl_support.h"

#include <pthread.h>

static struct accc_module calls;

static struct accc_kernel add = {
    KERNEL_OF(calls, 10, add, 2),
    .source = "__kernel void add(" POINTER(a) "long n, " TRAILER ") { AT(long, a)[10] += n; }",
};

static struct accc_kernel show = {
    KERNEL_OF(calls, 20, show, 3),
    .source = "__kernel void show(" POINTER(a) "long n, " POINTER(b) TRAILER ")\n"
                                                                             "{ *AT(ulong, a) = (ulong)b + b_offset; }",
};

static struct accc_kernel follow = {
    KERNEL_OF(calls, 30, follow, 2),
    .source = "__kernel void follow(" POINTER(a) "long n, " TRAILER ") { *(__global long *)*AT(ulong, a) = n; }",
};

/* Adds one to each cell of an n by n by n cube. */
static struct accc_kernel cube = {
    KERNEL_OF(calls, 40, cube, 2),
    .grid_rank = 3,
    .source =
        "__kernel void cube(" POINTER(a) "long n, " TRAILER ")\n"
                                         "{\n"
                                         "    for (long z = get_global_id(2); z < n; z += get_global_size(2))\n"
                                         "        for (long y = get_global_id(1); y < n; y += get_global_size(1))\n"
                                         "            for (long x = get_global_id(0); x < n; x += get_global_size(0))\n"
                                         "                AT(int, a)[(z * n + y) * n + x]++;\n"
                                         "}",
};

/* Sums the numbers below n through every part of the scratch memory. */
static struct accc_kernel total = {
    KERNEL_OF(calls, 50, total, 2),
    .grid_rank = 1,
    .source =
        "#define PARTIAL(g) *(volatile __global long *)(scratch + 64 + (g) * shape.partial_bytes)\n"
        "#define LANE(i) *(__global long *)(scratch + 64 + (i) * shape.lane_bytes + \\\n"
        "    shape.gangs[0] * (shape.partial_bytes + shape.gang_bytes))\n"
        "#define COMBINE for (ulong g = 0; g < shape.gangs[0]; g++) *AT(long, a) += PARTIAL(g)\n"
        "__kernel void total(" POINTER(
            a) "long n, " TRAILER ")\n"
               "{\n"
               "    long sum = *(__global long *)(scratch + 56);\n"
               "    for (long i = get_global_id(0); i < n; i += get_global_size(0)) sum += i;\n"
               "    LANE(get_global_id(0)) = sum;\n"
               "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
               "    if (get_local_id(0) != 0) return;\n"
               "    for (ulong i = 1; i < get_local_size(0); i++) sum += LANE(get_global_id(0) + i);\n"
               "    PARTIAL(get_group_id(0)) = sum;\n"
               "#ifdef ACC_NVIDIA\n"
               "    __asm__ volatile(\"membar.gl;\" ::: \"memory\");\n"
               "    if (atomic_inc((__global uint *)scratch) != shape.gangs[0] - 1) return;\n"
               "    *(__global uint *)scratch = 0;\n"
               "    COMBINE;\n"
               "#endif\n"
               "}\n"
               "__kernel void total_finish(" POINTER(a) "long n, " TRAILER ") { if (get_global_id(0) == 0) COMBINE; }",
};

/* Counts launches at the start of the heap, and writes to its end. */
static struct accc_kernel use_heap = {
    KERNEL_OF(calls, 60, use_heap, 1),
    .opencl_flags = ACCC_KERNEL_USES_HEAP,
    .source =
        "__kernel void use_heap(" POINTER(a) TRAILER ")\n"
                                                     "{\n"
                                                     "    ((__global char *)shape.heap)[shape.heap_bytes - 1] = 1;\n"
                                                     "    *AT(long, a) = ++((__global long *)shape.heap)[127];\n"
                                                     "}",
};

/* Adds up the coordinates of the last two rows of a grid that is n rows high. */
static struct accc_kernel far_rows = {
    KERNEL_OF(calls, 80, far_rows, 2),
    .opencl_flags = ACCC_KERNEL_ONE_STEP,
    .grid_rank = 2,
    .source = "__kernel void far_rows(__global char *a, long a_offset, long n, __global char *scratch,\n"
              "    test_launch acc_shape, acc_globals addresses)\n"
              "{\n"
              "    long x = get_global_id(0), y = get_global_id(1);\n"
              "    if (x == 1 && y >= n - 2 && y < n) AT(long, a)[n - 1 - y] += x + y;\n"
              "}",
};

static struct accc_kernel *const kernels[] = {&add, &show, &follow, &cube, &far_rows, &total, &use_heap};
static struct accc_module calls = {MODULE_OF(calls, kernels)};

static void a_pointer_may_lie_outside_its_allocation(void **state)
{
    const struct bench *bench = *state;
    for (size_t bytes = 8; bytes <= 1 << 20; bytes <<= 17) {
        char *cell = allocate_zeroed(bench, bytes);
        launch_one_gang(bench, &add, (struct arguments){.a = {cell - 80, cell, 0}, .n = 5});
        launch_one_gang(bench, &add, (struct arguments){.a = {cell - 80, cell + bytes, 0}, .n = 5});
        launch_one_gang(bench, &add, (struct arguments){.a = {cell - 80, cell, 0}, .n = 7});
        assert_int_equal(get_long(bench, cell), 17);
        opencl_driver.release(bench->context, cell, bytes);
    }
}

static void kernels_see_the_addresses_that_the_host_does(void **state)
{
    const struct bench *bench = *state;
    char *cell = allocate_zeroed(bench, 8), *large = allocate_zeroed(bench, 1 << 20);
    void *const addresses[] = {large + 12345, NULL, cell, &state};
    for (size_t i = 0; i < COUNT(addresses); i++) {
        launch_one_gang(bench, &show, (struct arguments){.a = at(cell), .b = at(addresses[i])});
        assert_int_equal(get_long(bench, cell), (uintptr_t)addresses[i]);
    }
}

static void stored_pointers_reach_other_buffers(void **state)
{
    const struct bench *bench = *state;
    char *holder = allocate_zeroed(bench, 8), *target = allocate_zeroed(bench, 3 << 20) + 4096;
    put(bench, holder, &target, sizeof target);
    launch_one_gang(bench, &follow, (struct arguments){.a = at(holder), .n = 42});
    assert_int_equal(get_long(bench, target), 42);
}

static void a_grid_visits_each_iteration_once(void **state)
{
    const struct bench *bench = *state;
    enum { N = 37, CELLS = N * N * N };
    static const struct accc_shape shapes[] = {
        {.trips = {N, N, N}},
        {.trips = {-1, -1, -1}},
        {.trips = {N, N, N}, .gangs = {5}},
        {.trips = {2, N, 0}},
    };
    static int cells[CELLS];
    char *device = allocate_zeroed(bench, sizeof cells);
    for (size_t i = 0; i < COUNT(shapes); i++)
        launch(bench, &cube, (struct arguments){.a = at(device), .n = N}, shapes[i]);
    get(bench, cells, device, sizeof cells);
    for (int i = 0; i < CELLS; i++)
        assert_int_equal(cells[i], COUNT(shapes));
}

static void a_grid_of_several_commands_needs_no_offsets_from_the_driver(void **state)
{
    (void)state;
    const long rows = 65535L * 256 + 9;
    struct opencl_device device = first_device();
    device.has_narrow_ids = true;
    struct bench *bench = bench_start(device);
    char *sums = allocate_zeroed(bench, 16);
    launch(bench, &far_rows, (struct arguments){.a = at(sums), .n = rows}, (struct accc_shape){.trips = {2, rows}});
    assert_int_equal(get_long(bench, sums), rows);
    assert_int_equal(get_long(bench, sums + 8), rows - 1);
    bench_stop(bench);
}

static long sum_below(const struct bench *bench, long n, unsigned long gang_bytes)
{
    char *result = allocate_zeroed(bench, 8);
    launch(bench, &total, (struct arguments){.a = at(result), .n = n},
           (struct accc_shape){.trips = {n}, .partial_bytes = 8, .gang_bytes = gang_bytes, .lane_bytes = 8});
    long sum = get_long(bench, result);
    opencl_driver.release(bench->context, result, 8);
    return sum;
}

static void partial_results_are_combined(void **state)
{
    /* Scratch memory may be a buffer that held something else. */
    const struct bench *bench = *state;
    static char dirt[1 << 20];
    char *dirty = allocate_zeroed(bench, sizeof dirt);
    put(bench, dirty, memset(dirt, 0xff, sizeof dirt), sizeof dirt);
    opencl_driver.release(bench->context, dirty, sizeof dirt);

    assert_int_equal(sum_below(bench, 0, 0), 0);
    assert_int_equal(sum_below(bench, 1000, 0), 499500);
    assert_int_equal(sum_below(bench, 20000, 1 << 20), 199990000);
    assert_int_equal(sum_below(bench, 1000, 1), 499500);
}

static void *sum_on_own_stream(void *shared)
{
    struct bench bench = *(const struct bench *)shared;
    bench.stream = opencl_driver.open_stream(bench.context);
    bool is_right = true;
    for (long n = 3000; n < 3100; n++)
        is_right = sum_below(&bench, n, 0) == n * (n - 1) / 2 && is_right;
    opencl_driver.close_stream(bench.stream);
    return is_right ? shared : NULL;
}

static void threads_launch_one_kernel_at_once(void **state)
{
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, sum_on_own_stream, *state), 0);
    for (size_t i = 0; i < COUNT(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

static void the_heap_is_zeroed_once(void **state)
{
    const struct bench *bench = *state;
    char *count = allocate_zeroed(bench, 8);
    for (long i = 1; i <= 3; i++) {
        launch_one_gang(bench, &use_heap, (struct arguments){.a = at(count)});
        assert_int_equal(get_long(bench, count), i);
    }
}

static void allocate_on_device(void)
{
    struct bench *bench = bench_start(first_device());
    launch_one_gang(bench, &use_heap, (struct arguments){.a = at(allocate_zeroed(bench, 8))});
    bench_stop(bench);
}

static void overrun_a_small_array(void)
{
    struct bench *bench = bench_start(first_device());
    launch_one_gang(bench, &add, (struct arguments){.a = at(allocate_zeroed(bench, 80))});
    bench_stop(bench);
}

static void sum_quietly(void)
{
    struct bench *bench = bench_start(first_device());
    printf("sum %ld\n", sum_below(bench, 1000, 8));
    bench_stop(bench);
}

static void the_heap_size_is_checked(void **state)
{
    (void)state;
    expect_scene("ACC_OPENCL_HEAP=2m", "heap", 0, "");
    expect_scene("ACC_OPENCL_HEAP=lots", "heap", 1, "ACC_OPENCL_HEAP is 'lots'");
    expect_scene("ACC_OPENCL_HEAP=99999G", "heap", 1, "calls.c:60: error: the device has no room for a heap");
}

static void oclgrind_runs_kernels_and_sees_each_allocation(void **state)
{
    (void)state;
    if (system("command -v oclgrind >/dev/null") != 0)
        skip();
    /* AddressSanitizer otherwise refuses to follow a preloaded library. */
    const char *prefix = "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 oclgrind --data-races";
    expect_scene(prefix, "sum", 0, "sum 499500\n");
    expect_scene(prefix, "overrun", 0, "Invalid write of size 8");
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        {"heap", allocate_on_device},
        {"overrun", overrun_a_small_array},
        {"sum", sum_quietly},
    };
    play_named_scene(argc, argv, scenes, COUNT(scenes));

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pointer_may_lie_outside_its_allocation),
        cmocka_unit_test(kernels_see_the_addresses_that_the_host_does),
        cmocka_unit_test(stored_pointers_reach_other_buffers),
        cmocka_unit_test(a_grid_visits_each_iteration_once),
        cmocka_unit_test(partial_results_are_combined),
        cmocka_unit_test(threads_launch_one_kernel_at_once),
        cmocka_unit_test(the_heap_is_zeroed_once),
        cmocka_unit_test(a_grid_of_several_commands_needs_no_offsets_from_the_driver),
        cmocka_unit_test(the_heap_size_is_checked),
        cmocka_unit_test(oclgrind_runs_kernels_and_sees_each_allocation),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
