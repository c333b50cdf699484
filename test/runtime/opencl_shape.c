/* Launch shapes, for the limits of a large GPU and of a CPU. No device is needed. */
#include "runtime/libacc/drivers/opencl/work/shape.h"

#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define PICK(choices, seed) (choices)[next_random(seed) % (sizeof(choices) / sizeof *(choices))]

static const struct shape_limits gpu = {true, true, 0, 132, {1024, 1024, 64}, 8UL << 30};
static const struct shape_limits cpu = {false, false, 0, 16, {4096, 4096, 4096}, 512 << 20};

static struct launch_shape choose(const struct shape_limits *limits, unsigned rank, unsigned flags,
                                  struct accc_shape wanted)
{
    return shape_choose(limits, 256, &(struct accc_kernel){.grid_rank = rank, .opencl_flags = flags}, &wanted);
}

static size_t volume(const size_t sizes[3])
{
    return sizes[0] * sizes[1] * sizes[2];
}

static unsigned next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005 + 1442695040888963407;
    return *seed >> 33;
}

static void check_convention(const struct shape_limits *limits, unsigned rank, unsigned flags,
                             const struct accc_shape *wanted)
{
    struct launch_shape shape = choose(limits, rank, flags, *wanted);
    const struct launch_header *header = &shape.header;
    size_t lanes = volume(shape.lanes), gangs = volume(header->gangs), items = lanes * volume(shape.groups);
    bool has_warp_gangs = rank == 0 && limits->has_warps && (flags & ACCC_KERNEL_WARP_GANGS);

    assert_in_range(lanes, 1, flags & ACCC_KERNEL_ONE_LANE ? 1 : 256);
    assert_int_equal(lanes & (lanes - 1), 0);
    assert_int_equal(shape.rank, rank ? rank : 1U + has_warp_gangs);
    assert_int_equal(gangs, volume(shape.groups));
    for (unsigned d = 0; d < 3; d++) {
        assert_in_range(shape.lanes[d], 1, d < shape.rank ? limits->lanes_along[d] : 1);
        assert_in_range(shape.groups[d], 1, d >= shape.rank ? 1 : d == 0 ? INT_MAX : 65535);
        if (rank == 0 && wanted->gangs[d] > 0)
            assert_in_range(header->gangs[d], flags & ACCC_KERNEL_ANY_GANGS ? 1 : wanted->gangs[d], wanted->gangs[d]);
    }

    size_t bytes = gangs * (header->partial_bytes + header->gang_bytes) + items * header->lane_bytes;
    assert_int_equal(shape.scratch_bytes, bytes ? 64 + bytes : 0);
    assert_int_equal(header->lane_bytes, (wanted->lane_bytes + 63) / 64 * 64);
    if (rank > 0 || (flags & ACCC_KERNEL_ANY_GANGS))
        assert_true(shape.scratch_bytes <= limits->scratch_bytes || gangs == 1);
}

static void every_shape_keeps_the_convention(void **state)
{
    (void)state;
    static const long trips[] = {-1, 0, 1, 3, 31, 100, 4097, 1000003, 1L << 33, LONG_MAX};
    static const long counts[] = {0, 0, 0, 1, 2, 7, 32, 1000};
    static const unsigned long sizes[] = {0, 0, 0, 8, 1000, 1 << 20, 300 << 20};
    static const unsigned kinds[] = {0, 0, ACCC_KERNEL_ONE_LANE, ACCC_KERNEL_WARP_GANGS,
                                     ACCC_KERNEL_WARP_GANGS | ACCC_KERNEL_FITS_TEAMS};
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        struct accc_shape wanted = {0};
        for (int d = 0; d < 3; d++) {
            wanted.trips[d] = PICK(trips, &seed);
            wanted.gangs[d] = d == 2 ? PICK(counts, &seed) % 10 : PICK(counts, &seed);
        }
        wanted.workers = PICK(counts, &seed);
        wanted.vector_length = PICK(counts, &seed);
        wanted.work = PICK(trips, &seed);
        wanted.partial_bytes = PICK(sizes, &seed);
        wanted.gang_bytes = PICK(sizes, &seed);
        wanted.lane_bytes = PICK(sizes, &seed);
        unsigned flags = PICK(kinds, &seed);
        for (int d = 0; d < 3 && flags & ACCC_KERNEL_WARP_GANGS; d++)
            wanted.gangs[d] = 0;
        flags |= next_random(&seed) & (ACCC_KERNEL_ANY_GANGS | ACCC_KERNEL_UNEVEN);
        check_convention(i % 2 ? &gpu : &cpu, i / 2 % 4, flags, &wanted);
    }
}

static void a_gpu_grid_has_wide_rows_and_covers_its_loops(void **state)
{
    (void)state;
    struct launch_shape shape = choose(&gpu, 2, 0, (struct accc_shape){.trips = {8190, 8190}, .work = 10});
    assert_int_equal(volume(shape.lanes), 256);
    assert_true(shape.lanes[0] >= 32);
    assert_int_equal(shape.lanes[0] * shape.groups[0], 8192);

    shape = choose(&gpu, 2, 0, (struct accc_shape){.trips = {3, 1000000}, .work = 10});
    assert_int_equal(shape.lanes[0], 4);
}

static void reductions_fill_the_gpu_with_few_gangs(void **state)
{
    (void)state;
    for (unsigned rank = 0; rank <= 3; rank++) {
        struct accc_shape wanted = {.trips = {1 << 20, 1 << 10, 1 << 10}, .partial_bytes = 8};
        struct launch_shape shape = choose(&gpu, rank, ACCC_KERNEL_ANY_GANGS, wanted);
        assert_in_range(volume(shape.groups) * volume(shape.lanes), 132 * 1800, 132 * 2048 * 3);
    }
}

static void a_few_long_iterations_reach_every_compute_unit(void **state)
{
    (void)state;
    assert_true(choose(&gpu, 1, 0, (struct accc_shape){.trips = {16384}, .work = -1}).groups[0] >= 132);
}

static void impossible_scratch_does_not_wrap(void **state)
{
    (void)state;
    struct accc_shape wanted = {.gangs = {1 << 20}, .gang_bytes = 1UL << 44};
    assert_int_equal(choose(&gpu, 0, 0, wanted).scratch_bytes, SIZE_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_keeps_the_convention),
        cmocka_unit_test(a_gpu_grid_has_wide_rows_and_covers_its_loops),
        cmocka_unit_test(reductions_fill_the_gpu_with_few_gangs),
        cmocka_unit_test(a_few_long_iterations_reach_every_compute_unit),
        cmocka_unit_test(impossible_scratch_does_not_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
