/* Which device a program gets. The choice is made once in a process, so each case runs in a child. */
#include "support/checks.h"

#include <pthread.h>

static void add_module(unsigned targets)
{
    static struct accc_module modules[2];
    static size_t count;
    modules[count] = (struct accc_module){.version = ACCC_ABI_VERSION, .targets = targets, .kernel_count = 1};
    accc_register(&modules[count++]);
}

static void hide_opencl(void)
{
    setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
    unsetenv("OCL_ICD_FILENAMES");
}

static void note_device(void *context)
{
    *(int *)context = acc_on_device(acc_device_host) + 2 * acc_on_device(acc_device_not_host) +
                      4 * acc_on_device(acc_device_multicore);
}

static void host_only(void)
{
    add_module(ACCC_TARGET_HOST);
    REQUIRE(acc_get_device_type() == acc_device_host);
    REQUIRE(acc_get_num_devices(acc_device_not_host) == 0 && acc_get_device_num(acc_device_multicore) == -1);
    REQUIRE(acc_get_num_devices(acc_device_nvidia) == 1);
    int where = 0;
    run_function(note_device, &where, 3);
    REQUIRE(where == 1);
}

static void multicore_only(void)
{
    add_module(ACCC_TARGET_MULTICORE);
    REQUIRE(accc_current_target(NULL) == ACCC_TARGET_MULTICORE);
    REQUIRE(acc_get_num_devices(acc_device_opencl) == 0 && acc_get_num_devices(acc_device_radeon) == 1);
    acc_set_device_num(0, acc_device_nvidia);
    REQUIRE(acc_get_device_type() == acc_device_multicore);
    REQUIRE(acc_get_property(0, acc_device_current, acc_property_shared_memory_support));
    REQUIRE(acc_get_property_string(0, acc_device_multicore, acc_property_name));
    REQUIRE(!acc_get_property_string(1, acc_device_multicore, acc_property_name));
    int where = 0;
    run_function(note_device, &where, SYNC);
    REQUIRE(where == 5 && acc_on_device(acc_device_host));
}

static void both_without_opencl(void)
{
    hide_opencl();
    add_module(ACCC_TARGET_MULTICORE | ACCC_TARGET_OPENCL);
    REQUIRE(acc_get_device_type() == acc_device_multicore);
}

static void opencl_without_opencl(void)
{
    hide_opencl();
    add_module(ACCC_TARGET_OPENCL);
    REQUIRE(acc_get_num_devices(acc_device_not_host) == 0 && acc_get_device_type() == acc_device_none);
    accc_current_target(&first_site);
}

static void modules_at_odds(void)
{
    add_module(ACCC_TARGET_OPENCL);
    add_module(ACCC_TARGET_MULTICORE);
    REQUIRE(acc_get_device_type() == acc_device_multicore);
}

TEST(targets_decide_the_default)
{
    assert_child_passes(host_only);
    assert_child_passes(multicore_only);
    assert_child_passes(both_without_opencl);
    assert_child_fails(opencl_without_opencl, "user.c:10: error: there is no device of type opencl",
                       "[acc_error_device_type_unavailable]");
    assert_child_warns(modules_at_odds, "warning:", "different targets");
}

static const char *variable, *value;

static void start_with_variable(void)
{
    setenv(variable, value, 1);
    add_module(ACCC_TARGET_MULTICORE);
    accc_current_target(&first_site);
}

static void host_by_variable(void)
{
    variable = "ACC_DEVICE_TYPE", value = " Host ";
    start_with_variable();
    REQUIRE(acc_get_device_type() == acc_device_host);
    acc_set_device_type(acc_device_not_host);
    REQUIRE(acc_get_device_type() == acc_device_multicore);
}

TEST(variables_override_the_default)
{
    assert_child_passes(host_by_variable);
    variable = "ACC_DEVICE_TYPE", value = "NVIDIA";
    assert_child_passes(start_with_variable);
}

TEST(bad_variables_are_named)
{
    static const char *const cases[][2] = {
        {"ACC_DEVICE_TYPE", "abacus"},
        {"ACC_DEVICE_TYPE", "opencl"},
        {"ACC_DEVICE_NUM", "1"},
        {"ACC_DEVICE_NUM", "-1"},
        {"ACC_NUM_CORES", "0"},
        {"ACC_NUM_CORES", "4x"},
        {"ACC_NUM_CORES", "99999999999999999999"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        variable = cases[i][0], value = cases[i][1];
        assert_child_fails(start_with_variable, variable, value);
    }
}

static void *read_type(void *type)
{
    *(acc_device_t *)type = acc_get_device_type();
    return NULL;
}

static void choose_in_one_thread(void)
{
    add_module(ACCC_TARGET_MULTICORE);
    accc_set_device(&first_site, "host", false, 0);
    acc_device_t type;
    pthread_t thread;
    pthread_create(&thread, NULL, read_type, &type);
    pthread_join(thread, NULL);
    REQUIRE(type == acc_device_multicore && acc_get_device_type() == acc_device_host);
    accc_init(&first_site, "default", false, 0);
    REQUIRE(acc_get_device_type() == acc_device_multicore);
    accc_set_device(&second_site, NULL, true, 3);
}

TEST(each_thread_has_its_own_device)
{
    assert_child_fails(choose_in_one_thread, "user.c:20: error: there is no multicore device number 3",
                       "[acc_error_device_unavailable]");
}

static void use_two_devices(void)
{
    setenv("POCL_DEVICES", "pthread pthread", 1);
    setenv("ACC_DEVICE_TYPE", "opencl", 1);
    add_module(ACCC_TARGET_OPENCL);
    int last = acc_get_num_devices(acc_device_opencl) - 1, a = 7, b = 0;
    REQUIRE(last >= 1);
    acc_copyin(&a, sizeof a);
    acc_set_device_num(last, acc_device_opencl);
    REQUIRE(acc_get_device_num(acc_device_opencl) == last && !acc_is_present(&a, sizeof a));
    acc_create(&b, sizeof b);
    acc_memcpy_d2d_async(&b, &a, sizeof a, last, 0, 1);
    acc_wait_device_async(1, 2, 0);
    acc_copyout_async(&b, sizeof b, 2);
    acc_wait(2);
    REQUIRE(b == 7);
    acc_set_device_num(-1, acc_device_none);
    REQUIRE(acc_is_present(&a, sizeof a));
    acc_shutdown(acc_device_opencl);
}

TEST(devices_have_their_own_data)
{
    assert_child_passes(use_two_devices);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(targets_decide_the_default),  cmocka_unit_test(variables_override_the_default),
        cmocka_unit_test(bad_variables_are_named),     cmocka_unit_test(each_thread_has_its_own_device),
        cmocka_unit_test(devices_have_their_own_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
