/* What a kernel is given on a device with its own memory: translated pointers, snapshots, results and globals. */
#include "runtime/libacc/base/modules.h"
#include "support/checks.h"

#include <pthread.h>

/* ---- Parameters ---- */

struct arguments {
    struct accc_pointer pointer;
    long index;
    void **seen;
};

/* Reports its pointer, and adds one to an element if the index is not negative. */
static void add_one(const void *bytes, const struct accc_gang *gang)
{
    const struct arguments *arguments = bytes;
    (void)gang;
    if (arguments->seen)
        *arguments->seen = arguments->pointer.base;
    if (arguments->index >= 0)
        ++*(int *)((uintptr_t)arguments->pointer.base + arguments->index * sizeof(int));
}

static void *launch(unsigned kind, struct accc_pointer pointer, long index, int async)
{
    struct accc_parameter parameter = {"p", kind, offsetof(struct arguments, pointer), .bytes = sizeof pointer,
                                       .flags = ACCC_MAY_BE_END};
    struct accc_kernel kernel = {.site = &first_site,
                                 .parameters = &parameter,
                                 .parameter_count = 1,
                                 .argument_bytes = sizeof(struct arguments),
                                 .run = add_one};
    void *seen = &seen;
    run_region(&kernel, &(struct arguments){pointer, index, &seen}, (struct accc_shape){.gangs = {1}}, async);
    acc_wait(async);
    return seen;
}

static void *translate(unsigned kind, void *host)
{
    return launch(kind, (struct accc_pointer){host, host, 0}, -1, SYNC);
}

TEST(a_mapped_pointer_is_found_from_anywhere_near)
{
    int a[12] = {0};
    accc_enter_data(&first_site, SYNC, MAPS(SECTION(IN, a, 4, 4)));
    uintptr_t device = (uintptr_t)acc_deviceptr(a + 4);
    assert_int_equal((uintptr_t)translate(ACCC_PARAMETER_MAPPED, a + 5), device + sizeof *a);
    assert_int_equal((uintptr_t)translate(ACCC_PARAMETER_MAPPED, a), device - 4 * sizeof *a);
    assert_int_equal((uintptr_t)translate(ACCC_PARAMETER_MAPPED, a + 8), device + 4 * sizeof *a);
    assert_int_equal((uintptr_t)translate(ACCC_PARAMETER_MAPPED, (void *)device), device);
    assert_int_equal(device % 16, (uintptr_t)(a + 4) % 16);
    launch(ACCC_PARAMETER_MAPPED, (struct accc_pointer){a + 1, a + 2, 9 * sizeof *a}, 5, 1);
    accc_exit_data(&first_site, SYNC, MAPS(SECTION(OUT, a, 4, 4)));
    assert_int_equal(a[6], 1);
}

TEST(absent_pointers_follow_their_kind)
{
    int x = 0;
    assert_null(translate(ACCC_PARAMETER_MAPPED, NULL));
    assert_ptr_equal(translate(ACCC_PARAMETER_MAYBE_MAPPED, &x), &x);
    assert_ptr_equal(translate(ACCC_PARAMETER_DEVICE, &x), &x);
    assert_null(translate(ACCC_PARAMETER_IF_PRESENT, &x));
    void *device = acc_create(&x, sizeof x);
    assert_ptr_equal(translate(ACCC_PARAMETER_IF_PRESENT, &x), device);
    acc_delete(&x, sizeof x);

    accc_enter_data(&first_site, SYNC, MAPS(SECTION(IN, &x, 0, 0)));
    assert_ptr_equal(translate(ACCC_PARAMETER_MAPPED, &x), &x);
    accc_exit_data(&first_site, SYNC, MAPS(SECTION(OUT, &x, 0, 0)));
}

TEST(results_come_back_and_snapshots_do_not)
{
    int a[4] = {1, 2, 3, 4};
    struct accc_pointer part = {a, a + 1, 2 * sizeof *a};
    launch(ACCC_PARAMETER_SNAPSHOT, part, 1, 1);
    launch(ACCC_PARAMETER_RESULT, part, 2, SYNC);
    launch(ACCC_PARAMETER_RESULT, part, 2, 1);
    assert_memory_equal(a, ((int[]){1, 2, 5, 4}), sizeof a);
    assert_int_equal(device_bytes_used(), 0);
}

TEST(a_regions_scalars_are_where_the_variable_is)
{
    int there = 1, absent = 2, value;
    struct accc_region region;
    accc_region_begin(&region, &first_site, ACCC_REGION_COMPUTE, 1, MAPS(VARIABLE(IN, there)));
    accc_scalar_write(&region, &there, &(int){10}, sizeof(int));
    accc_scalar_write(&region, &absent, &(int){20}, sizeof(int));
    accc_scalar_read(&region, &there, &value, sizeof value);
    accc_region_end(&region);
    acc_wait(1);
    assert_true(value == 10 && there == 1 && absent == 20);
}

static int table[64];

static void *use_table(void *own)
{
    for (int i = 0; i < 300; i++) {
        int async = i % 3 ? i % 3 : SYNC;
        struct accc_region region;
        accc_region_begin(&region, &first_site, 0, SYNC, MAPS(VARIABLE(IN, table), SECTION(COPY, (int *)own, 0, 1)));
        REQUIRE(device_int(&table[63]) == 63);
        launch(ACCC_PARAMETER_MAPPED, (struct accc_pointer){own, own, 0}, 0, async);
        accc_region_end(&region);
    }
    return NULL;
}

TEST(host_threads_share_the_present_table)
{
    int counts[4] = {0};
    pthread_t threads[COUNT(counts)];
    table[63] = 63;
    for (size_t i = 0; i < COUNT(counts); i++)
        pthread_create(&threads[i], NULL, use_table, &counts[i]);
    for (size_t i = 0; i < COUNT(counts); i++)
        pthread_join(threads[i], NULL);
    assert_memory_equal(counts, ((int[]){300, 300, 300, 300}), sizeof counts);
    assert_int_equal(device_bytes_used(), 0);
}

/* ---- Globals ---- */

static int total, calls, declared = 5, *weights;

static void use_globals(const void *arguments, const struct accc_gang *gang)
{
    (void)arguments, (void)gang;
    int *device_calls = accc_global_address(&calls), **device_weights = accc_global_address(&weights);
    *(int *)accc_global_address(&total) +=
        ++*device_calls * (*device_weights)[1] + *(int *)accc_global_address(&declared);
}

static const struct accc_global globals[] = {
    {"total", "total", &total, sizeof total, .flags = ACCC_GLOBAL_WRITTEN},
    {"calls", "calls", &calls, sizeof calls, .flags = ACCC_GLOBAL_WRITTEN | ACCC_GLOBAL_RESIDENT},
    {"weights", "weights", &weights, sizeof weights, .flags = ACCC_GLOBAL_POINTER},
};
static const struct accc_routine routines[] = {
    {"outer", "s_outer", "outer's source", (const char *const[]){"s_inner", "total", "s_outer", NULL}, .flags = 0},
    {"inner", "s_inner", "inner's source", (const char *const[]){"calls", "weights", "total", NULL}, .flags = 0},
    {"elsewhere", "s_elsewhere", NULL, NULL, .flags = 0},
};
static struct accc_module module = {.version = ACCC_ABI_VERSION,
                                    .targets = ACCC_TARGET_MULTICORE | ACCC_TARGET_SEPARATE | ACCC_TARGET_OPENCL,
                                    .routines = routines,
                                    .globals = globals,
                                    .routine_count = COUNT(routines),
                                    .global_count = COUNT(globals)};

TEST(needs_come_once_each_with_callees_first)
{
    struct needs needs = {0};
    accc_register(&module);
    modules_add_needs(&needs, (const char *const[]){"s_outer", NULL});
    assert_null(needs.missing);
    modules_add_needs(&needs, (const char *const[]){"s_inner", "s_elsewhere", NULL});
    assert_true(needs.routine_count == 2 && needs.routines[0].routine == &routines[1] && needs.global_count == 3);
    assert_string_equal(needs.missing, "elsewhere");
    modules_free_needs(&needs);
    accc_unregister(&module);
}

TEST(routines_find_their_globals)
{
    struct accc_site site = {.module = &module, .file = "user.c", .line = 3};
    struct accc_kernel kernel = {.site = &site, .run = use_globals, .needs = (const char *const[]){"s_outer", NULL}};
    int storage[2] = {0, 100};
    accc_register(&module);
    acc_shutdown(acc_device_multicore);
    accc_declare(&site, MAPS(VARIABLE(IN, declared)));
    declared = 0;
    weights = storage;
    acc_copyin(storage, sizeof storage);
    storage[1] = 0;

    run_region(&kernel, NULL, (struct accc_shape){.gangs = {1}}, SYNC);
    run_region(&kernel, NULL, (struct accc_shape){.gangs = {1}}, 1);
    acc_wait(1);
    assert_int_equal(total, 310);
    assert_true(calls == 0 && weights == storage && !acc_is_present(&total, sizeof total));
    weights = NULL;
    acc_delete(storage, sizeof storage);

    acc_delete_finalize(&declared, sizeof declared);
    assert_int_equal(device_int(&declared), 5);
    accc_unregister(&module);
    assert_int_equal(device_bytes_used(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mapped_pointer_is_found_from_anywhere_near),
        cmocka_unit_test(absent_pointers_follow_their_kind),
        cmocka_unit_test(results_come_back_and_snapshots_do_not),
        cmocka_unit_test(a_regions_scalars_are_where_the_variable_is),
        cmocka_unit_test(host_threads_share_the_present_table),
        cmocka_unit_test(needs_come_once_each_with_callees_first),
        cmocka_unit_test(routines_find_their_globals),
    };
    accc_link_targets(ACCC_TARGET_MULTICORE | ACCC_TARGET_SEPARATE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
