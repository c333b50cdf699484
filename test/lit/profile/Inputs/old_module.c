/* An object of version 1 of the interface, whose sites end at their line and whose launches bring no counts. */
#include <accc_abi.h>

static struct accc_module module = {.version = 1, .targets = ACCC_TARGET_MULTICORE, .file = "old.c"};
/* What follows a site there is not its own. */
static const struct accc_site site = {&module, "old.c", "old", 7, -1, -1, -1, 1 << 30};

static void run(const void *arguments, const struct accc_gang *gang)
{
    (void)arguments, (void)gang;
}

void old(void)
{
    static struct accc_kernel kernel = {.site = &site, .run = run, .symbol = "k_old"};
    struct accc_region region;
    accc_region_begin(&region, &site, ACCC_REGION_COMPUTE, ACCC_ASYNC_SYNC, 0, 0);
    accc_launch(&region, &kernel, 0, &(struct accc_shape){.gangs = {1}});
    accc_region_end(&region);
}
