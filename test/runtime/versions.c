/* Which version of a kernel suits which sizes, on a large GPU. No device is needed. */
#include "runtime/libacc/launch/versions.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { GRID, FETCHING, TEAMS, PIECES, RELAY, VERSION_COUNT };

static const struct device_description gpu = {.resident_lanes = 132UL * 2048, .has_warps = true}, cpu = {0};

struct choice {
    int version;
    long lanes, gangs;
};

/* `offered` has a bit for each version besides the grid. */
static struct choice choose(const struct device_description *device, unsigned offered, unsigned direction, long rows,
                            long length)
{
    static const unsigned flags[] = {[FETCHING] = ACCC_KERNEL_FETCHES,
                                     [TEAMS] = ACCC_KERNEL_TEAMS | ACCC_KERNEL_WARP_GANGS | ACCC_KERNEL_COMBINES,
                                     [PIECES] = ACCC_KERNEL_PIECES,
                                     [RELAY] = ACCC_KERNEL_RELAY};
    struct accc_kernel kernels[VERSION_COUNT];
    struct accc_shape shapes[VERSION_COUNT], room[2], *last = NULL;
    for (int i = 0; i < VERSION_COUNT; i++) {
        kernels[i] = (struct accc_kernel){.opencl_flags = flags[i] | direction};
        shapes[i] = (struct accc_shape){.trips = {rows, i > FETCHING ? length : -1, -1}, .version = &kernels[i]};
        if (last && offered >> i & 1)
            last->next = &shapes[i];
        last = !last || offered >> i & 1 ? &shapes[i] : last;
    }
    const struct accc_shape *best = versions_choose(device, kernels, NULL, shapes, room);
    return (struct choice){(int)(best->version - kernels), best->vector_length, best->gangs[0]};
}

static void longer_rows_get_more_lanes(void **state)
{
    (void)state;
    assert_int_equal(choose(&gpu, 1 << TEAMS, ACCC_KERNEL_ROWS, 1 << 22, 4).version, GRID);
    long fewest = 2;
    for (long length = 16; length <= 4096; length *= 4) {
        struct choice choice = choose(&gpu, 1 << TEAMS, ACCC_KERNEL_ROWS, 1 << 20, length);
        assert_int_equal(choice.version, TEAMS);
        assert_in_range(choice.lanes, fewest, length / 4);
        fewest = 2 * choice.lanes;
    }
}

static void columns_get_teams_only_to_fill_the_device(void **state)
{
    (void)state;
    assert_int_equal(choose(&gpu, 1 << TEAMS, ACCC_KERNEL_COLUMNS, 1 << 20, 4000).version, GRID);
    assert_int_equal(choose(&gpu, 1 << TEAMS, ACCC_KERNEL_COLUMNS, 4000, 4000).version, TEAMS);
}

static void a_few_long_rows_are_cut_into_pieces(void **state)
{
    (void)state;
    struct choice choice = choose(&gpu, 1 << TEAMS | 1 << PIECES, ACCC_KERNEL_ROWS, 12, 4000000);
    assert_int_equal(choice.version, PIECES);
    assert_true(choice.gangs % 12 == 0 && choice.gangs * choice.lanes >= (long)gpu.resident_lanes);
    assert_int_equal(choose(&gpu, 1 << TEAMS | 1 << PIECES, ACCC_KERNEL_ROWS, 12, 1000).version, TEAMS);
}

static void ordered_loops_are_helped_where_work_items_are_few(void **state)
{
    (void)state;
    assert_int_equal(choose(&gpu, 1 << RELAY, ACCC_KERNEL_COLUMNS, 4000, 4000).version, RELAY);
    assert_int_equal(choose(&gpu, 1 << RELAY, ACCC_KERNEL_COLUMNS, 1 << 20, 4000).version, GRID);
    assert_int_equal(choose(&gpu, 1 << FETCHING, 0, 4000, -1).version, FETCHING);
    assert_int_equal(choose(&gpu, 1 << FETCHING, 0, 1 << 20, -1).version, GRID);
}

static void a_cpu_takes_the_grid(void **state)
{
    (void)state;
    assert_int_equal(choose(&cpu, ~0U, ACCC_KERNEL_ROWS, 12, 4000000).version, GRID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(longer_rows_get_more_lanes),
        cmocka_unit_test(columns_get_teams_only_to_fill_the_device),
        cmocka_unit_test(a_few_long_rows_are_cut_into_pieces),
        cmocka_unit_test(ordered_loops_are_helped_where_work_items_are_few),
        cmocka_unit_test(a_cpu_takes_the_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
