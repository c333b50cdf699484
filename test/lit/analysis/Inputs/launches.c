/* Linked with `-Wl,--wrap=accc_launch`, this prints the name of each kernel that is launched. */
#include "accc_abi.h"

#include <stdio.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
__typeof__(accc_launch) __real_accc_launch, __wrap_accc_launch;

void __wrap_accc_launch(struct accc_region *region, struct accc_kernel *kernel, void *arguments,
                        const struct accc_shape *shape)
{
    printf("launch %s\n", kernel->symbol);
    __real_accc_launch(region, kernel, arguments, shape);
}
/* NOLINTEND(bugprone-reserved-identifier) */
