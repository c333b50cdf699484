/* The list of drivers. No other code outside a driver's folder names that driver. */
#include "runtime/libacc/drivers/cpu/driver.h"
#include "runtime/libacc/drivers/opencl/driver.h"

const struct device_driver *const drivers[] = {&cpu_driver, &opencl_driver, NULL};

const struct device_driver *drivers_find(unsigned target)
{
    const struct device_driver *const *driver = drivers;
    while (*driver && !((*driver)->targets & target))
        driver++;
    return *driver;
}
