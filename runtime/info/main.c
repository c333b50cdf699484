/* accc-info: the devices that OpenACC programs can use here, and which of them a program would take. */
#include "accc.h"
#include "accc_abi.h"
#include "runtime/info/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char usage[] = "Usage: accc-info [--help | --version]\n"
                            "Lists this machine's OpenACC devices, with their cores, caches and possible partitions,\n"
                            "and says why a device cannot be used. It heeds ACC_DEVICE_TYPE, ACC_DEVICE_NUM,\n"
                            "ACC_NUM_CORES and ACC_PARTITION.\n";

void report_field(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("  %-15s", label);
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
}

struct size_text report_size(size_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double count = (double)bytes;
    size_t unit = 0;
    for (; count >= 1024; unit++)
        count /= 1024;
    struct size_text size;
    (void)snprintf(size.text, sizeof size.text, "%.4g %s", count, units[unit]);
    return size;
}

/* A bad environment variable ends accc-info here, with the error that a program would get. */
static void report_choice(void)
{
    printf("\nA program built with -ta=opencl,multicore\n");
    (void)fflush(stdout);
    acc_device_t type = acc_get_device_type();
    for (int number = 0; number < acc_get_num_devices(type); number++) {
        char label[32];
        int units = accc_get_num_units(number, type);
        (void)snprintf(label, sizeof label, "Device %d", number);
        report_field(label, "%s: %d unit%s%s", acc_get_property_string(number, type, acc_property_name), units,
                     units == 1 ? "" : "s", number == acc_get_device_num(type) ? ", the default" : "");
    }
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        printf("%s", usage);
    } else if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        printf("accc-info %s\n", ACCC_VERSION);
    } else if (argc > 1) {
        (void)fprintf(stderr, "accc-info: error: unexpected argument '%s'\n%s", argv[argc - 1], usage);
        return 1;
    } else {
        accc_link_targets(ACCC_TARGET_OPENCL | ACCC_TARGET_MULTICORE);
        report_multicore();
        report_accelerators();
        report_choice();
    }
    if (fflush(stdout) == 0 && !ferror(stdout))
        return 0;
    (void)fprintf(stderr, "accc-info: error: cannot write to the standard output\n");
    return 1;
}
