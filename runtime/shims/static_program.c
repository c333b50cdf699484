/* Stubs for programs linked with -static. Distributions build hwloc's static library against libudev, but ship no
 * static libudev. hwloc uses it only to name disks, and does without when udev_new fails. */
#include <stddef.h>

/* Tells libacc not to load an OpenCL driver, which would bring a second C library with it. */
const char accc_program_is_static = 1;

#define ABSENT(name)                                \
    __attribute__((weak)) void *name(void *unused); \
    void *name(void *unused)                        \
    {                                               \
        (void)unused;                               \
        return NULL;                                \
    }

ABSENT(udev_new)
ABSENT(udev_unref)
ABSENT(udev_device_new_from_subsystem_sysname)
ABSENT(udev_device_get_property_value)
ABSENT(udev_device_unref)
