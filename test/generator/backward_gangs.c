/* Linked with `-Wl,--wrap=accc_launch`, this gives each iteration of a multicore gang loop a gang of its own and runs
 * the last one first. A loop that is wrongly parallel then fails every time, which threads on short loops seldom do. */
#include "accc_abi.h"

enum { GANGS = 32 };

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
__typeof__(accc_launch) __real_accc_launch, __wrap_accc_launch;

static void (*run_forward)(const void *arguments, const struct accc_gang *gang);

static void run_backward(const void *arguments, const struct accc_gang *gang)
{
    struct accc_gang opposite = *gang;
    opposite.index = opposite.id[0] = gang->count - 1 - gang->index;
    run_forward(arguments, &opposite);
}

void __wrap_accc_launch(struct accc_region *region, struct accc_kernel *kernel, void *arguments,
                        const struct accc_shape *shape)
{
    if (shape->gangs[0]) {
        __real_accc_launch(region, kernel, arguments, shape);
        return;
    }
    struct accc_kernel original = *kernel;
    struct accc_shape many = *shape;
    many.gangs[0] = GANGS;
    many.trips[0] = 1; /* which keeps them all on the calling thread */
    run_forward = kernel->run;
    kernel->run = run_backward;
    kernel->cpu_flags &= ~(unsigned)ACCC_KERNEL_ANY_GANGS;
    __real_accc_launch(region, kernel, arguments, &many);
    kernel->run = original.run;
    kernel->cpu_flags = original.cpu_flags;
}
/* NOLINTEND(bugprone-reserved-identifier) */
