/* The sections of accc-info's report. They use libacc's own discovery, so they say what a program would find. */
#ifndef RUNTIME_INFO_REPORT_H
#define RUNTIME_INFO_REPORT_H

#include <stddef.h>

/* One line of a section. */
void report_field(const char *label, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Such as "48 KiB". */
struct size_text {
    char text[32];
};
struct size_text report_size(size_t bytes);

void report_multicore(void);
/* Call this before the process first uses OpenCL, since it forks. */
void report_accelerators(void);

#endif
