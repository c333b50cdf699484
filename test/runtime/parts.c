/* Sub-devices: reading a partition, dividing hwloc's synthetic machines, and where a part's work really runs. */
#include "accc.h"
#include "runtime/extensions/parts/partition.h"
#include "runtime/libacc/drivers/opencl/devices.h"
#include "runtime/libacc/drivers/opencl/driver.h"
#include "support/checks.h"

#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static const acc_device_t cores = acc_device_multicore;

/* ---- Reading ---- */

static void expect_reading(const char *text, const char *expected)
{
    struct partition partition;
    struct partition_text result = {""};
    if (partition_read(&partition, text, (struct partition_offer){~(1U << PARTITION_NUMA), 8, 4}, &result)) {
        char *at = result.text;
        const unsigned *unit = partition.units;
        for (unsigned part = 0; part < partition.part_count; part++)
            for (unsigned i = 0; i < partition.sizes[part]; i++)
                at += sprintf(at, "%s%u", part && !i ? "/" : "", *unit++);
    }
    assert_string_equal(result.text, expected);
    partition_free(&partition);
}

TEST(partitions_list_their_units)
{
    expect_reading("equally:3", "012/345");
    expect_reading("equally:8", "01234567");
    expect_reading("counts: 2, 6", "01/234567");
    expect_reading("names:0-3/4,6", "0123/46");
    expect_reading("names:7,1-2/0", "712/0");
    expect_reading("l3", "");
}

TEST(bad_partitions_are_explained)
{
    static const char *const cases[][2] = {
        {"", "a partition is equally, counts, names, l3 or numa"},
        {"numa", "it does not offer 'numa'"},
        {"l3:2", "the form is l3"},
        {"equally", "the form is equally:N"},
        {"equally:-1", "the form is equally:N"},
        {"equally:2,2", "the form is equally:N"},
        {"equally:0", "a part needs at least one unit"},
        {"equally:1", "it can have at most 4 parts"},
        {"equally:9", "that takes more units than there are"},
        {"equally:4294967297", "that takes more units than there are"},
        {"counts:1,99999999999999999999999", "that takes more units than there are"},
        {"counts:1,", "the form is counts:N,N,..."},
        {"names:0-8", "there is no unit 8, as they are numbered from 0"},
        {"names:0-7/3", "unit 3 is named twice"},
        {"names:3-1", "the range 3-1 runs backwards"},
        {"names:1//2", "the form is names:A-B/C,D/..."},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_reading(cases[i][0], cases[i][1]);
}

/* ---- Synthetic machines ---- */

static const char *const *scene;

static void print_processors(int device)
{
    for (int unit = 0; unit < accc_get_num_units(device, cores); unit++)
        fprintf(stderr, "%s%d", unit ? " " : "[", accc_get_processor(device, cores, unit));
    fprintf(stderr, "]");
}

static void list_parts(void)
{
    setenv("HWLOC_SYNTHETIC", scene[0], 1);
    setenv("ACC_NUM_CORES", scene[1], 1);
    setenv("ACC_PARTITION", scene[2], 1);
    fprintf(stderr, "<");
    for (int device = 0; device < acc_get_num_devices(cores); device++)
        print_processors(device);
    fprintf(stderr, ">");
}

static void nest_caches_in_nodes(void)
{
    int nodes[8], caches[8];
    setenv("HWLOC_SYNTHETIC", "pack:2 [numa] l3:2 core:2 pu:1", 1);
    REQUIRE(accc_partition(0, cores, "numa", nodes, 8) == 2 && accc_partition(nodes[1], cores, "l3", caches, 8) == 2);
    print_processors(caches[0]);
    print_processors(caches[1]);
}

TEST(caches_and_nodes_make_parts)
{
    static const char *const scenes[][4] = {
        {"pack:2 [numa] l3:2 core:2 pu:2", "", "l3", "<[0 2][4 6][8 10][12 14]>"},
        {"pack:2 [numa] l3:2 core:2 pu:2", "", "numa", "<[0 2 4 6][8 10 12 14]>"},
        {"pack:1 l3:1 group:2 [numa] core:2 pu:1", "", "numa", "<[0 1][2 3]>"},
        {"pack:1 l3:1 group:2 [numa] core:2 pu:1", "", "l3", "<[0 1 2 3]>"},
        {"pack:2 [numa] core:2 pu:1(indexes=0,2,1,3)", "", "numa", "<[0 2][1 3]>"},
        /* A core's hardware threads stay together. */
        {"pack:1 l3:2 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)", "8", "equally:4", "<[0 4 1 5][2 6 3 7]>"},
        {"pack:1 l3:2 core:4 pu:1", "6", "l3", "<[0 1 2 3][4 5]>"},
        {"pack:1 core:8 pu:1", "", "names:0-3/4,6", "<[0 1 2 3][4 6]>"},
    };
    for (size_t i = 0; i < COUNT(scenes); i++) {
        scene = scenes[i];
        assert_child_warns(list_parts, scene[3]);
    }
    assert_child_warns(nest_caches_in_nodes, "[4 5][6 7]");

    scene = (const char *[]){"pack:2 core:2 pu:1", "", "l3"};
    assert_child_fails(list_parts, "ACC_PARTITION is 'l3'", "it has 4 units, and offers equally:N", "D/... numa\n");
    scene = (const char *[]){"pack:2 [numa] l3:1 core:2 pu:1", "9", "numa"};
    assert_child_fails(list_parts, "it does not offer 'numa'");
}

/* ---- This machine ---- */

static void note_mask(void *mask)
{
    sched_getaffinity(0, sizeof(cpu_set_t), mask);
}

static bool queue_runs_on(int async, const cpu_set_t *expected)
{
    cpu_set_t mask;
    run_function(note_mask, &mask, async);
    acc_wait(async);
    return CPU_EQUAL(&mask, expected);
}

static void run_on_the_last_core(void)
{
    int part, last = accc_get_num_units(0, cores) - 1;
    char names[32];
    (void)snprintf(names, sizeof names, "names:%d", last);
    accc_partition(0, cores, names, &part, 1);
    cpu_set_t all, one;
    note_mask(&all);
    CPU_ZERO(&one);
    CPU_SET(accc_get_processor(0, cores, last), &one);

    accc_bind_queue(1, part);
    REQUIRE(queue_runs_on(1, &one) && queue_runs_on(2, &all));
    acc_set_device_num(part, cores);
    REQUIRE(queue_runs_on(2, &one) && queue_runs_on(SYNC, &all));
    accc_release_part(part, cores);
    REQUIRE(queue_runs_on(1, &all));
}

TEST(a_parts_queues_keep_to_its_processors_and_the_caller_keeps_its_mask)
{
    assert_child_passes(run_on_the_last_core);
}

static void count_gang(const void *arguments, const struct accc_gang *gang)
{
    atomic_int *const *count = arguments;
    atomic_fetch_add(*count, gang->count == 3);
}

static bool has_three_gangs(int async)
{
    static struct accc_kernel kernel = {.site = &first_site, .argument_bytes = sizeof(void *), .run = count_gang};
    atomic_int count = 0;
    run_region(&kernel, &(atomic_int *){&count}, ANY_SHAPE, async);
    acc_wait(async);
    return count == 3;
}

static void come_and_go(void)
{
    int first[2], later[2];
    setenv("ACC_NUM_CORES", "5", 1);
    accc_partition(0, cores, "counts:2,3", first, 2);
    for (int round = 0; round < 3; round++) {
        accc_release_part(first[0], cores);
        accc_release_part(first[1], cores);
        accc_partition(0, cores, "counts:2,3", later, 2);
        REQUIRE(memcmp(first, later, sizeof first) == 0);
        acc_set_device_num(later[1], cores);
        REQUIRE(has_three_gangs(SYNC) && has_three_gangs(1));
    }
    pid_t child = fork();
    REQUIRE(has_three_gangs(SYNC) && has_three_gangs(1));
    int status = 0;
    REQUIRE(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
}

TEST(parts_have_pools_of_their_own_that_survive_fork)
{
    assert_child_passes(come_and_go);
}

static int mistake;

static void misuse(void)
{
    int parts[2], inner;
    setenv("ACC_NUM_CORES", "4", 1);
    setenv("ACC_PARTITION", "equally:2", 1);
    accc_partition(0, cores, mistake == 0 ? "counts:3" : "equally:1", parts, mistake == 1 ? 1 : 2);
    accc_partition(parts[0], cores, "counts:1", &inner, 1);
    accc_bind_queue(mistake == 2 ? acc_async_sync : 1, mistake == 3 ? 1 : inner);
    accc_release_part(mistake == 4 ? 1 : mistake == 5 ? parts[0] : inner, cores);
    acc_set_device_num(inner, cores);
}

TEST(mistakes_are_explained)
{
    static const char *const messages[] = {
        "accc_partition: error: the partition is 'counts:3', but 'multicore, part 0' cannot be divided so",
        "makes 2 parts, but the array has room for 1",
        "only an async queue can be bound",
        "'multicore, part 1' is not a part of the current device, 'multicore, part 0'",
        "was not made by accc_partition",
        "has parts of its own",
        "there is no multicore device number",
    };
    for (mistake = 0; mistake < (int)COUNT(messages); mistake++)
        assert_child_fails(misuse, messages[mistake]);
}

/* ---- An OpenCL driver that offers what PoCL does not ---- */

static char asked[256];

/* NOLINTNEXTLINE(readability-non-const-parameter): OpenCL's signature */
static cl_int offer_everything(cl_device_id id, cl_device_info what, size_t bytes, void *value, size_t *returned)
{
    static const cl_device_partition_property kinds[] = {0x4052, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN};
    (void)id, (void)bytes, (void)returned;
    if (what == CL_DEVICE_PARTITION_PROPERTIES)
        memcpy(value, kinds, sizeof kinds);
    else if (what == CL_DEVICE_PARTITION_AFFINITY_DOMAIN)
        *(cl_device_affinity_domain *)value = CL_DEVICE_AFFINITY_DOMAIN_NUMA;
    else
        *(cl_uint *)value = 4;
    return CL_SUCCESS;
}

static cl_int note_properties(cl_device_id id, const cl_device_partition_property *properties, cl_uint room,
                              cl_device_id *ids, cl_uint *count)
{
    (void)id, (void)ids;
    bool is_named = properties[0] == 0x4052;
    if (room == 0)
        *count = is_named ? 1 : 2;
    for (size_t i = 0; room > 0 && (i == 0 || properties[i - 1] != (is_named ? -1 : 0)); i++)
        (void)sprintf(asked + strlen(asked), "%ld ", (long)properties[i]);
    return CL_SUCCESS;
}

static void expect_asked(const char *text, const char *expected)
{
    struct opencl_device device = {.limits = {.compute_units = 8}, .keeps_parts = true};
    struct device_description whole = {.name = "whole", .handle = &device};
    const struct device_description *parts[8];
    struct partition partition;
    struct partition_text reason;
    assert_string_equal(partition_describe(opencl_driver.offer(&whole)).text, "names:A-B/C,D/... numa");
    assert_true(partition_read(&partition, text, opencl_driver.offer(&whole), &reason));
    asked[0] = '\0';
    assert_int_equal(opencl_driver.divide(&whole, &partition, parts, &reason), 2);
    assert_string_equal(asked, expected);
    assert_string_equal(parts[1]->name, "whole, part 1");
    opencl_driver.release_part(parts[0]);
    opencl_driver.release_part(parts[1]);
    partition_free(&partition);
}

TEST(names_and_domains_reach_an_opencl_driver)
{
    opencl.GetDeviceInfo = offer_everything;
    opencl.CreateSubDevices = note_properties;
    expect_asked("names:0-1/6", "16466 0 1 -1 16466 6 -1 ");
    expect_asked("numa", "4232 1 0 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partitions_list_their_units),
        cmocka_unit_test(bad_partitions_are_explained),
        cmocka_unit_test(caches_and_nodes_make_parts),
        cmocka_unit_test(a_parts_queues_keep_to_its_processors_and_the_caller_keeps_its_mask),
        cmocka_unit_test(parts_have_pools_of_their_own_that_survive_fork),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(names_and_domains_reach_an_opencl_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
