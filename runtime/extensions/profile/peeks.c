/* A peek may be for a load that the kernel never makes, so its address may be invalid. Device memory is therefore read
 * only inside an allocation, and host memory only through a system call that cannot fault. Whole pages are read and
 * kept until the launch, because transferring a page costs no more than a word. Tools do not see these transfers. */
#include "runtime/extensions/profile/peeks.h"

#include "runtime/libacc/api/regions.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/readable.h"
#include "runtime/libacc/data/directives.h"
#include "runtime/libacc/data/present.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/launch/fusion/batch.h"

#include <errno.h>
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096,
    KEPT_PAGES = 32,
    /* Samples are runs of neighbouring iterations, which share pages. */
    RUN_BITS = 4,
    RUNS = 1 << RUN_BITS,
    LONGEST_RUN = 512,
    MOST_SAMPLED_PAGES = 256,
};

struct page {
    struct range range;
    char bytes[PAGE_BYTES];
};

static bool is_allowed;

static _Thread_local struct {
    const struct directive *construct;
    const struct accc_module *module;
    struct page *pages; /* null before the launch's first peek */
    unsigned read_count, sample_limit;
    bool has_failed;
    /* The program's floating-point environment and errno, restored afterwards. Computing the counts may raise
     * exceptions, as by a division that the program itself never makes. */
    fenv_t environment;
    int error;
} peeks;

void peeks_allow(void)
{
    is_allowed = true;
}

void peeks_begin(struct accc_region *region, const struct accc_module *module)
{
    peeks.error = errno;
    feholdexcept(&peeks.environment);
    peeks.module = module;
    peeks.construct = region_directive(region);
}

bool peeks_end(void)
{
    bool has_failed = peeks.has_failed;
    free(peeks.pages);
    fesetenv(&peeks.environment);
    errno = peeks.error;
    memset(&peeks, 0, sizeof peeks);
    return !has_failed;
}

/* ---- Reading pages ---- */

static void download(struct device *device, void *to, struct range from)
{
    device->driver->copy_out(device->stream, peeks.construct->site, to, from.start, from.bytes);
    device->driver->finish(device->stream);
}

static bool read_page(struct page *page, const char *address)
{
    struct device *device = peeks.construct->device;
    page->range = (struct range){(char *)((uintptr_t)address / PAGE_BYTES * PAGE_BYTES), PAGE_BYTES};
    if (device && device_mirrors(device, address)) {
        bool exists = managed_contains(address);
        if (exists)
            hooks.managed->peek(device, peeks.construct->site, page->bytes, page->range);
        return exists;
    }
    struct range allocation = device && !device_is_immediate(device) ? heap_find(device, address) : (struct range){0};
    if (!allocation.start)
        return readable_copy(page->bytes, page->range);
    page->range = range_overlap(page->range, allocation);
    pthread_mutex_lock(&device->stream_lock);
    download(device, page->bytes, page->range);
    pthread_mutex_unlock(&device->stream_lock);
    return true;
}

/* Null if the address cannot be read. */
static const struct page *find_page(const char *address)
{
    for (unsigned i = 0; i < peeks.read_count && i < KEPT_PAGES; i++)
        if (range_contains(peeks.pages[i].range, address, 1))
            return &peeks.pages[i];
    struct page *page = &peeks.pages[peeks.read_count++ % KEPT_PAGES];
    if (read_page(page, address) && range_contains(page->range, address, 1))
        return page;
    page->range.bytes = 0;
    return NULL;
}

/* Reads memory as the kernel will see it, translating a host address that is mapped. A pointer that was itself read
 * from the device is already a device address, and is used as it is. */
static bool read_as_kernel(char *to, const char *address, size_t bytes)
{
    struct device *device = peeks.construct->device;
    if (!peeks.pages) {
        peeks.pages = memory_allocate(KEPT_PAGES, sizeof *peeks.pages);
        batch_finish();
        queue_wait(peeks.construct->queue, true);
    }
    const char *copy = device && !device_is_transparent(device) ? present_translate(device->present, address) : NULL;
    for (address = copy ? copy : address; bytes;) {
        const struct page *page = find_page(address);
        if (!page)
            return false;
        size_t skipped = (size_t)(address - page->range.start);
        size_t part = page->range.bytes - skipped < bytes ? page->range.bytes - skipped : bytes;
        memcpy(to, page->bytes + skipped, part);
        to += part;
        address += part;
        bytes -= part;
    }
    return true;
}

long peeks_read(unsigned long address, unsigned bytes, unsigned flags)
{
    union {
        char bytes[sizeof(long)];
        uint8_t one;
        uint16_t two;
        uint32_t four;
        uint64_t eight;
    } word = {0};
    if (!is_allowed || !read_as_kernel(word.bytes, (const char *)address, bytes)) {
        peeks.has_failed |= !(flags & ACCC_PEEK_VARIABLE);
        if (!(flags & ACCC_PEEK_VARIABLE))
            return 0;
        memcpy(word.bytes, (const void *)address, bytes);
    }
    if (flags & ACCC_PEEK_SIGNED && bytes < sizeof(long))
        return bytes == 1 ? (int8_t)word.one : bytes == 2 ? (int16_t)word.two : (int32_t)word.four;
    return (long)(bytes == 1 ? word.one : bytes == 2 ? word.two : bytes == 4 ? word.four : word.eight);
}

/* Returns 1 on failure, not 0, since the result may be used as a divisor. */
double peeks_read_real(unsigned long address, unsigned bytes)
{
    union {
        char bytes[sizeof(double)];
        float four;
        double eight;
    } word = {0};
    if (is_allowed && read_as_kernel(word.bytes, (const char *)address, bytes))
        return bytes == sizeof(float) ? word.four : word.eight;
    peeks.has_failed = true;
    return 1;
}

unsigned long peeks_find_global(const char *name)
{
    const struct accc_module *module = peeks.module;
    const void *found = NULL;
    for (unsigned i = 0; i < module->global_count; i++) {
        if (strcmp(module->globals[i].name, name) != 0)
            continue;
        if (found)
            return 0;
        found = module->globals[i].host;
    }
    return (unsigned long)found;
}

/* ---- Samples ---- */

/* The iterations from the start of one run to that of the next. */
static long run_distance(double iterations)
{
    return iterations < 1e15 ? ((long)iterations + RUNS) / RUNS : (long)1e15 / RUNS;
}

static long run_length(double iterations)
{
    return run_distance(iterations) < LONGEST_RUN ? run_distance(iterations) : LONGEST_RUN;
}

long peeks_sample_count(double iterations)
{
    peeks.sample_limit = peeks.read_count + MOST_SAMPLED_PAGES;
    peeks.has_failed |= !is_allowed;
    return iterations > 0 && !peeks.has_failed ? RUNS * run_length(iterations) : 0;
}

/* The runs are visited in bit-reversed order, so the samples are evenly spread even if sampling stops early. */
double peeks_sample_place(long sample, double iterations)
{
    long length = run_length(iterations), distance = run_distance(iterations), run = 0;
    for (int bit = 0; bit < RUN_BITS; bit++)
        run = 2 * run + (sample / length >> bit & 1);
    long iteration = run * distance + (distance - length) / 2 + sample % length;
    double place = ((double)iteration + 0.5) / iterations;
    return place < 1 && peeks.read_count < peeks.sample_limit && !peeks.has_failed ? place : -1;
}
