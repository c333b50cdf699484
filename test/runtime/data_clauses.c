/* Data clauses and reference counts, on the pool with separate memory and on OpenCL. */
#include "support/checks.h"
#include "support/sizes.h"

#include <math.h>

TEST(copy_moves_data_in_and_out)
{
    int a[4] = {1, 2, 3, 4};
    struct accc_region region;
    accc_region_begin(&region, &first_site, 0, SYNC, MAPS(SECTION(COPY, a, 1, 2)));
    assert_false(acc_is_present(&a[0], sizeof(int)));
    assert_true(acc_is_present(&a[1], 2 * sizeof(int)));
    assert_false(acc_is_present(&a[1], 3 * sizeof(int)));
    assert_int_equal(device_int(&a[2]), 3);
    assert_ptr_equal(acc_hostptr(acc_deviceptr(&a[2])), &a[2]);
    set_device_int(&a[2], 30);
    assert_int_equal(a[2], 3);
    accc_region_end(&region);
    assert_memory_equal(a, ((int[]){1, 2, 30, 4}), sizeof a);
    assert_null(acc_deviceptr(&a[1]));
}

TEST(data_leaves_when_both_counters_are_zero)
{
    int a[2] = {1, 2};
    struct accc_region region;
    acc_copyin(a, sizeof a);
    acc_copyin(a, sizeof a);
    set_device_int(a, 7);
    accc_region_begin(&region, &first_site, 0, SYNC, MAPS(VARIABLE(COPY, a)));
    acc_copyout_finalize(a, sizeof a);
    acc_copyout(a, sizeof a);
    assert_int_equal(a[0], 1);
    assert_int_equal(device_int(a), 7);
    accc_region_end(&region);
    assert_int_equal(a[0], 7);

    acc_create(a, sizeof a);
    acc_create(a + 1, sizeof *a);
    acc_delete(a, sizeof a);
    assert_true(acc_is_present(a, sizeof a));
    acc_delete(a, sizeof a);
    assert_false(acc_is_present(a, 0));
    accc_exit_data(&first_site, SYNC, MAPS(VARIABLE(OUT, a)));
    assert_int_equal(a[0], 7);
}

TEST(items_that_name_the_same_bytes_add_up)
{
    int a[4] = {1, 2, 3, 4};
    struct accc_region region;
    accc_region_begin(&region, &first_site, 0, SYNC,
                      MAPS(VARIABLE(ACCC_MAP_PRESENT, a), SECTION(OUT, a, 2, 2), SECTION(IN, a, 0, 3)));
    assert_int_equal(device_int(&a[2]), 3);
    set_device_int(&a[0], 10);
    set_device_int(&a[3], 40);
    accc_region_end(&region);
    assert_memory_equal(a, ((int[]){1, 2, 3, 40}), sizeof a);
}

TEST(implicit_data_maps_the_parts_that_are_absent)
{
    int a[8] = {0}, b[4] = {1, 2, 3, 4};
    struct accc_region region;
    acc_copyin(a + 2, 2 * sizeof *a);
    accc_region_begin(&region, &first_site, ACCC_REGION_COMPUTE, SYNC,
                      MAPS(VARIABLE(COPY | ACCC_MAP_IMPLICIT, a), SECTION(COPY | ACCC_MAP_IMPLICIT, b, 0, 3),
                           SECTION(IN | ACCC_MAP_IMPLICIT, b, 1, 3)));
    assert_int_equal(device_int(&b[3]), 4);
    set_device_int(&a[3], 5);
    set_device_int(&a[7], 6);
    a[0] = 9;
    accc_region_end(&region);
    assert_memory_equal(a, ((int[8]){9, [7] = 6}), sizeof a);
    assert_false(acc_is_present(a, sizeof *a));
    acc_copyout(a + 2, 2 * sizeof *a);
    assert_int_equal(a[3], 5);
}

TEST(zero_clears_only_new_data)
{
    int fresh[3] = {1, 1, 1}, old[3] = {2, 2, 2};
    struct accc_region region;
    acc_copyin(old, sizeof old);
    accc_region_begin(&region, &first_site, 0, SYNC,
                      MAPS(VARIABLE(OUT | ACCC_MAP_ZERO, fresh), VARIABLE(ACCC_MAP_ZERO, old)));
    accc_region_end(&region);
    assert_memory_equal(fresh, ((int[3]){0}), sizeof fresh);
    assert_int_equal(device_int(&old[1]), 2);
    acc_delete(old, sizeof old);
}

TEST(always_copies_data_that_is_present)
{
    int x = 1;
    struct accc_region region;
    acc_copyin(&x, sizeof x);
    x = 2;
    accc_region_begin(&region, &first_site, 0, SYNC,
                      MAPS(VARIABLE(COPY | ACCC_MAP_ALWAYS_IN | ACCC_MAP_ALWAYS_OUT, x)));
    assert_int_equal(device_int(&x), 2);
    set_device_int(&x, 3);
    accc_region_end(&region);
    assert_int_equal(x, 3);
    acc_delete(&x, sizeof x);
}

TEST(no_create_holds_only_what_is_there)
{
    int absent = 0, there = 0;
    struct accc_region region;
    acc_create(&there, sizeof there);
    accc_region_begin(&region, &first_site, 0, SYNC,
                      MAPS(VARIABLE(ACCC_MAP_NO_CREATE, absent), VARIABLE(ACCC_MAP_NO_CREATE, there)));
    acc_delete(&there, sizeof there);
    assert_false(acc_is_present(&absent, sizeof absent));
    assert_true(acc_is_present(&there, sizeof there));
    accc_region_end(&region);
}

TEST(null_and_empty_sections_map_nothing)
{
    int a[1], *null = NULL;
    struct accc_region region;
    accc_region_begin(&region, &first_site, 0, SYNC,
                      MAPS(SECTION(COPY, a, 0, 0), SECTION(ACCC_MAP_PRESENT, null, 0, 9)));
    assert_int_equal(device_bytes_used(), 0);
    assert_ptr_equal(accc_use_device(&first_site, "a", a, a, false), a);
    accc_region_end(&region);
}

TEST(update_copies_a_part_either_way)
{
    int a[4] = {1, 2, 3, 4}, absent = 0;
    acc_copyin(a, sizeof a);
    a[0] = a[1] = 9;
    set_device_int(&a[3], 8);
    accc_update(&first_site, SYNC,
                MAPS(SECTION(IN, a, 1, 1), SECTION(OUT, a, 3, 1), VARIABLE(OUT | ACCC_MAP_IF_PRESENT, absent)));
    assert_int_equal(a[3], 8);
    acc_update_self(a, sizeof a);
    assert_memory_equal(a, ((int[]){1, 9, 3, 8}), sizeof a);
    acc_delete(a, sizeof a);
}

TEST(a_block_of_a_matrix_leaves_its_gaps_alone)
{
    int a[3][4] = {{0}};
    struct accc_dimension block[] = {{1, 2, sizeof a[0], 0}, {1, 2, sizeof(int), 0}};
    struct accc_map map = {.name = "a", .flags = COPY, .rank = 2, .dimensions = block, .base = a};
    struct accc_region region;
    accc_region_begin(&region, &first_site, 0, SYNC, &map, 1);
    set_device_int(&a[1][1], 1);
    set_device_int(&a[2][2], 2);
    a[1][3] = a[2][0] = 5;
    accc_region_end(&region);
    assert_memory_equal(a, ((int[3][4]){{0}, {0, 1, 0, 5}, {5, 0, 2, 0}}), sizeof a);
}

TEST(host_data_finds_a_section_by_its_base)
{
    int a[8];
    accc_enter_data(&first_site, SYNC, MAPS(SECTION(CREATE, a, 4, 4)));
    int *device = accc_use_device(&first_site, "a", a, a, false);
    assert_int_equal((uintptr_t)device + 4 * sizeof *a, (uintptr_t)acc_deviceptr(&a[4]));
    accc_exit_data(&first_site, SYNC, MAPS(SECTION(DELETE, a, 4, 4)));
    assert_ptr_equal(accc_use_device(&first_site, "a", a, a, true), a);
}

TEST(mapped_user_memory_outlasts_its_counts)
{
    int a[2] = {1, 2}, back[2];
    char *device = acc_malloc(4 * sizeof a);
    acc_map_data(a, device + sizeof a, sizeof a);
    acc_update_device(a, sizeof a);
    acc_delete_finalize(a, sizeof a);
    assert_ptr_equal(acc_deviceptr(a), device + sizeof a);
    acc_unmap_data(a);
    assert_false(acc_is_present(a, sizeof a));
    acc_memcpy_device(device, device + sizeof a, sizeof a);
    acc_memcpy_from_device(back, device, sizeof back);
    assert_memory_equal(a, back, sizeof a);
    acc_free(device);
}

TEST(async_transfers_keep_their_order)
{
    int a[2] = {1, 2}, b[2] = {0};
    acc_copyin_async(a, sizeof a, 1);
    acc_create_async(b, sizeof b, 2);
    acc_wait_async(1, 2);
    acc_memcpy_d2d_async(b, a, sizeof a, 0, 0, 2);
    acc_copyout_async(b, sizeof b, 2);
    assert_false(acc_is_present(b, sizeof b));
    acc_copyin_async(b, sizeof b, 2);
    acc_delete_async(a, sizeof a, 1);
    acc_wait_all();
    assert_int_equal(device_int(&b[1]), 2);
    acc_delete(b, sizeof b);
}

TEST(large_copies_are_whole)
{
    enum { LENGTH = 3000017 };
    int *a = allocate(LENGTH, sizeof *a);
    for (int i = 0; i < LENGTH; i++)
        a[i] = i;
    acc_copyin(a + 1, (LENGTH - 1) * sizeof *a);
    memset(a, 0, LENGTH * sizeof *a);
    acc_copyout(a + 1, (LENGTH - 1) * sizeof *a);
    int wrong = 0;
    for (int i = 0; i < LENGTH; i++)
        wrong += a[i] != i;
    assert_int_equal(wrong, 0);
    free(a);
}

TEST(shutdown_ends_every_lifetime)
{
    int a = 1, b = 2;
    struct accc_region region;
    acc_copyin_async(&a, sizeof a, 1);
    accc_region_begin(&region, &first_site, 0, SYNC, MAPS(VARIABLE(COPY, b)));
    acc_shutdown(acc_get_device_type());
    assert_false(acc_is_present(&a, sizeof a));
    accc_region_end(&region);
    acc_copyin_async(&a, sizeof a, 1);
    acc_copyout_async(&a, sizeof a, 1);
    acc_wait(1);
    assert_int_equal(a, 1);
}

/* ---- Pointers ---- */

struct vector {
    int length;
    int *items;
    int tag;
};

static struct accc_map items_of(struct vector *vector, unsigned flags)
{
    return (struct accc_map){.name = "items",
                             .flags = flags,
                             .base = vector->items,
                             .bytes = vector->length * sizeof(int),
                             .pointer = &vector->items};
}

TEST(a_member_is_attached_whatever_the_order_of_clauses)
{
    int items[2] = {1, 2};
    struct vector v = {2, items, 0};
    struct accc_region region;
    accc_region_begin(&region, &first_site, 0, SYNC, MAPS(items_of(&v, COPY), VARIABLE(COPY | ACCC_MAP_IMPLICIT, v)));
    assert_ptr_equal(device_pointer(&v.items), acc_deviceptr(items));
    acc_update_device(&v, sizeof v);
    assert_ptr_equal(device_pointer(&v.items), acc_deviceptr(items));
    set_device_int(&v.tag, 5);
    accc_region_end(&region);
    assert_ptr_equal(v.items, items);
    assert_int_equal(v.tag, 5);
}

TEST(attachments_are_counted)
{
    int items[2], others[2];
    struct vector v = {2, items, 0};
    acc_copyin(&v, sizeof v);
    acc_attach((void **)&v.items);
    assert_ptr_equal(device_pointer(&v.items), items);

    accc_enter_data(&first_site, SYNC, MAPS(items_of(&v, CREATE), VARIABLE(CREATE, others)));
    acc_attach((void **)&v.items);
    acc_detach((void **)&v.items);
    assert_ptr_equal(device_pointer(&v.items), acc_deviceptr(items));
    acc_attach((void **)&v.items);
    acc_detach_finalize((void **)&v.items);
    assert_ptr_equal(device_pointer(&v.items), items);

    acc_attach((void **)&v.items);
    v.items = others;
    acc_attach((void **)&v.items);
    assert_ptr_equal(device_pointer(&v.items), acc_deviceptr(others));
    accc_exit_data(&first_site, SYNC, MAPS(items_of(&v, DELETE), VARIABLE(DELETE, items)));
    assert_ptr_equal(device_pointer(&v.items), others);
    acc_delete(&v, sizeof v);
}

static struct accc_map rows_of(int **table, unsigned flags)
{
    static const struct accc_dimension dimensions[] = {{0, 3, sizeof(int *), 1}, {0, 2, sizeof(int), 0}};
    return (struct accc_map){.name = "t[0:3][0:2]", .flags = flags, .rank = 2, .dimensions = dimensions, .base = table};
}

TEST(separate_rows_get_a_table_of_their_own)
{
    int storage[2][3] = {{1, 2}, {3, 4}};
    int *table[3] = {storage[1], NULL, storage[0]};
    struct accc_region region;
    accc_region_begin(&region, &first_site, 0, SYNC, MAPS(rows_of(table, COPY)));
    assert_ptr_equal(device_pointer(&table[0]), acc_deviceptr(storage[1]));
    assert_null(device_pointer(&table[1]));
    set_device_int(&storage[0][1], 20);
    accc_update(&first_site, SYNC, MAPS(rows_of(table, OUT)));
    assert_int_equal(storage[0][1], 20);

    set_device_int(&storage[1][0], 30);
    table[0] = NULL;
    accc_region_end(&region);
    assert_int_equal(storage[1][0], 30);
    assert_ptr_equal(table[2], storage[0]);
}

TEST(rows_of_one_block_stay_one_block)
{
    int block[6] = {0};
    int *table[3] = {block, block + 2, block + 4};
    accc_enter_data(&first_site, SYNC, MAPS(rows_of(table, IN)));
    assert_true(acc_is_present(block, sizeof block));
    assert_ptr_equal(device_pointer(&table[2]), acc_deviceptr(block + 4));
    set_device_int(&block[5], 6);
    for (int i = 0; i < 3; i++)
        accc_exit_data(&first_site, SYNC, MAPS(SECTION(OUT, table[i], 0, 2)));
    assert_int_equal(block[5], 6);
    acc_copyout(table, sizeof table);
    assert_ptr_equal(table[2], block + 4);
}

/* ---- Only with separate memory on the CPU ---- */

TEST(created_data_does_not_look_initialised)
{
    struct {
        double real;
        float single;
        int whole;
    } x = {0};
    acc_create(&x, sizeof x);
    acc_copyout(&x, sizeof x);
    assert_true(isnan(x.real) && isnan(x.single) && x.whole < -1000);
}

TEST(many_mappings_are_found_quickly)
{
    enum { MAPPINGS = LARGE_OR(200000, 5000) };
    int *a = allocate(MAPPINGS, 2 * sizeof *a);
    for (size_t i = 0; i < MAPPINGS; i++)
        acc_create(&a[2 * i], sizeof *a);
    int wrong = 0;
    for (size_t i = 0; i < 2 * (size_t)MAPPINGS; i++)
        wrong += acc_is_present(&a[i], sizeof *a) != (i % 2 == 0);
    for (size_t i = 0; i < MAPPINGS; i++)
        acc_delete(&a[2 * i], sizeof *a);
    assert_int_equal(wrong, 0);
    free(a);
}

static int check_nothing_is_left(void **state)
{
    (void)state;
    acc_wait_all();
    return device_bytes_used() != 0;
}

#define DATA_TEST(name) cmocka_unit_test_teardown(name, check_nothing_is_left)

int main(void)
{
    const struct CMUnitTest everywhere[] = {
        DATA_TEST(copy_moves_data_in_and_out),
        DATA_TEST(data_leaves_when_both_counters_are_zero),
        DATA_TEST(items_that_name_the_same_bytes_add_up),
        DATA_TEST(implicit_data_maps_the_parts_that_are_absent),
        DATA_TEST(zero_clears_only_new_data),
        DATA_TEST(always_copies_data_that_is_present),
        DATA_TEST(no_create_holds_only_what_is_there),
        DATA_TEST(null_and_empty_sections_map_nothing),
        DATA_TEST(update_copies_a_part_either_way),
        DATA_TEST(a_block_of_a_matrix_leaves_its_gaps_alone),
        DATA_TEST(host_data_finds_a_section_by_its_base),
        DATA_TEST(mapped_user_memory_outlasts_its_counts),
        DATA_TEST(async_transfers_keep_their_order),
        DATA_TEST(large_copies_are_whole),
        DATA_TEST(shutdown_ends_every_lifetime),
        DATA_TEST(a_member_is_attached_whatever_the_order_of_clauses),
        DATA_TEST(attachments_are_counted),
        DATA_TEST(separate_rows_get_a_table_of_their_own),
        DATA_TEST(rows_of_one_block_stay_one_block),
    };
    const struct CMUnitTest on_the_cpu[] = {
        DATA_TEST(created_data_does_not_look_initialised),
        DATA_TEST(many_mappings_are_found_quickly),
    };
    accc_link_targets(ACCC_TARGET_MULTICORE | ACCC_TARGET_SEPARATE | ACCC_TARGET_OPENCL);
    acc_set_device_type(acc_device_multicore);
    int failures = cmocka_run_group_tests_name("separate", everywhere, NULL, NULL);
    failures += cmocka_run_group_tests(on_the_cpu, NULL, NULL);
    acc_set_device_type(acc_device_opencl);
    return failures + cmocka_run_group_tests_name("opencl", everywhere, NULL, NULL);
}
