/* The standard's run-time errors: each ends the process with status 1, and says what and where. */
#include "support/checks.h"

#include <limits.h>

static int a[16];

static void require_absent(void)
{
    struct accc_region region;
    accc_region_begin(&region, &first_site, 0, SYNC, MAPS(SECTION(ACCC_MAP_PRESENT, a, 0, 4)));
}

static void update_absent(void)
{
    accc_update(&second_site, SYNC, MAPS(VARIABLE(OUT, a)));
}

static void copy_out_absent(void)
{
    acc_copyout(a, sizeof a);
}

static void use_absent(void)
{
    accc_use_device(&first_site, "a", a, a, false);
}

static void launch_with_absent(void)
{
    static const struct accc_parameter parameter = {"p", ACCC_PARAMETER_MAPPED, 0,
                                                    .bytes = sizeof(struct accc_pointer)};
    static struct accc_kernel kernel = {.site = &first_site,
                                        .parameters = &parameter,
                                        .parameter_count = 1,
                                        .argument_bytes = sizeof(struct accc_pointer)};
    run_region(&kernel, &(struct accc_pointer){a, a, 0}, ANY_SHAPE, SYNC);
}

TEST(absent_data)
{
    assert_child_fails(require_absent, "user.c:10: error: 'a[0:4]' at [0x", "(16 bytes) is not present",
                       "[acc_error_not_present]");
    assert_child_fails(update_absent, "user.c:20: error: 'a' at", "[acc_error_not_present]");
    assert_child_fails(copy_out_absent, "acc_copyout: error:", "[acc_error_not_present]");
    assert_child_fails(use_absent, "user.c:10: error: 'a'", "[acc_error_not_present]");
    assert_child_fails(launch_with_absent, "user.c:10: error: 'p' points to 0x", "copy(p[0:n])");
}

static void overlap(void)
{
    accc_enter_data(&first_site, SYNC, MAPS(SECTION(IN, a, 0, 8)));
    accc_enter_data(&second_site, SYNC, MAPS(SECTION(IN, a, 4, 12)));
}

static void update_beyond(void)
{
    acc_copyin(a, 8);
    accc_update(&second_site, SYNC, MAPS(VARIABLE(IN, a)));
}

static void map_twice(void)
{
    acc_copyin(a, 8);
    acc_map_data(a, acc_malloc(8), 8);
}

static void unmap_in_use(void)
{
    struct accc_region region;
    acc_map_data(a, acc_malloc(sizeof a), sizeof a);
    accc_region_begin(&region, &first_site, 0, SYNC, MAPS(VARIABLE(IN, a)));
    acc_unmap_data(a);
}

TEST(colliding_data)
{
    assert_child_fails(overlap, "user.c:20: error: 'a[4:12]' at", "(48 bytes) is partially present",
                       "[acc_error_partly_present]\nuser.c:10: note: it overlaps 'a[0:8]' at", "(32 bytes)");
    assert_child_fails(update_beyond, "partially present", "acc_copyin: note:");
    assert_child_fails(map_twice, "acc_map_data: error:", "already present", "[acc_error_present]");
    assert_child_fails(unmap_in_use, "acc_unmap_data: error:", "[acc_error_present]");
}

static void negative_length(void)
{
    accc_enter_data(&first_site, SYNC, MAPS(SECTION(IN, a, 0, -3)));
}

static void overflowing_length(void)
{
    accc_enter_data(&first_site, SYNC, MAPS(SECTION(IN, a, 0, LONG_MAX)));
}

static void exhaust_memory(void)
{
    REQUIRE(acc_malloc((size_t)1 << 60) == NULL);
    accc_enter_data(&first_site, SYNC, MAPS(SECTION(CREATE, a, 0, 1L << 58)));
}

TEST(impossible_sections)
{
    assert_child_fails(negative_length, "negative length, -3", "[acc_error_invalid_data_section]");
    assert_child_fails(overflowing_length, "[acc_error_invalid_data_section]");
    assert_child_fails(exhaust_memory, "user.c:10: error: cannot allocate", "'a[0:", "[acc_error_out_of_memory]");
}

static void copy_null(void)
{
    acc_copyin(NULL, 4);
}

static void wait_for_no_queue(void)
{
    acc_wait(-7);
}

static void free_twice(void)
{
    void *address = acc_malloc(8);
    acc_free(address);
    acc_free(address);
}

static void copy_past_allocation(void)
{
    acc_memcpy_to_device(acc_malloc(8), a, sizeof a);
}

static void wait_for_negative_count(void)
{
    acc_wait_any(-1, a);
}

static void register_newer_module(void)
{
    accc_register(&(struct accc_module){.version = ACCC_ABI_VERSION + 1, .file = "future.c"});
}

static void register_older_module(void)
{
    accc_register(&(struct accc_module){.version = ACCC_ABI_VERSION - 1, .file = "past.c"});
}

static void free_while_mapped(void)
{
    int *memory = acc_malloc(sizeof a);
    acc_map_data(a, memory + 8, 8 * sizeof *a);
    acc_free(memory);
}

static void map_device_memory_twice(void)
{
    int *memory = acc_malloc(sizeof a);
    acc_map_data(a, memory + 4, 8 * sizeof *a);
    acc_map_data(a + 8, memory, 8 * sizeof *a);
}

static void map_the_copy_of_other_data(void)
{
    acc_map_data(a + 8, acc_copyin(a, 8 * sizeof *a), 4);
}

TEST(misused_device_memory)
{
    assert_child_fails(free_while_mapped, "acc_free: error:", "is still mapped", "call acc_unmap_data(0x");
    assert_child_fails(map_device_memory_twice, "acc_map_data: error:", "is mapped already", "[acc_error_present]");
    assert_child_fails(map_the_copy_of_other_data, "is mapped already");
}

TEST(bad_arguments)
{
    assert_child_fails(copy_null, "acc_copyin: error:", "[acc_error_invalid_null_pointer]");
    assert_child_fails(wait_for_no_queue, "acc_wait: error: -7", "[acc_error_invalid_async]");
    assert_child_fails(free_twice, "acc_free: error:", "[acc_error_invalid_argument]");
    assert_child_fails(copy_past_allocation, "runs past its allocation");
    assert_child_fails(wait_for_negative_count, "[acc_error_invalid_argument]");
    assert_child_fails(register_newer_module, "future.c was compiled by a newer accc");
    assert_child_fails(register_older_module, "past.c was compiled by an older accc", "recompile it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absent_data),         cmocka_unit_test(colliding_data),
        cmocka_unit_test(impossible_sections), cmocka_unit_test(misused_device_memory),
        cmocka_unit_test(bad_arguments),
    };
    accc_link_targets(ACCC_TARGET_MULTICORE | ACCC_TARGET_SEPARATE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
