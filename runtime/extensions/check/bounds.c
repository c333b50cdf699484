/* Checks the bounds of accesses. An access through a kernel parameter must stay inside that parameter's data. For any
 * other pointer the checker knows only its value, and a pointer for `p[lower:n]` legitimately lies outside its own
 * data. So such an access only has to land in some valid data. */
#include "runtime/extensions/check/bounds.h"

#include "runtime/extensions/check/absent.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/devices/state.h"

static bool kernels_allocate;

static struct {
    struct moment moment;
    struct report_text problem, note;
} failure;

void bounds_allow_heap(void)
{
    kernels_allocate = true;
}

bool bounds_heap_is_allowed(void)
{
    return kernels_allocate;
}

void bounds_fail(void)
{
    const struct moment *moment = &failure.moment;
    const struct accc_site site = {.file = moment->access->file, .line = moment->access->line};
    error_fatal(&site, ERROR_NOT_PRESENT, "'%s'%s is %s\n%s", moment->object.text, moment->iteration.text,
                failure.problem.text, failure.note.text);
}

static _Noreturn void fail(const struct use *use)
{
    failure.moment = run_moment(use->access, use->address, use->subscripts);
    run_abandon(RUN_OUTSIDE);
}

static _Noreturn void fail_outside(const struct use *use, const char *address, const struct area *area)
{
    const struct mapping *mapping = area->mapping;
    bool is_before = (uintptr_t)address < (uintptr_t)area->range.start;
    report_append(&failure.problem, "outside the %s of '%s'", mapping ? "mapped section" : "memory",
                  use->access->variable);
    size_t distance =
        is_before ? (uintptr_t)area->range.start - (uintptr_t)address : (uintptr_t)address - range_end(area->range);
    if (mapping)
        report_append(&failure.note, "%s: note: '%s' is mapped here, with %zu bytes;",
                      error_site_text(&mapping->site).text, mapping->name, area->range.bytes);
    else
        report_append(&failure.note, "  note: that has %zu bytes;", area->range.bytes);
    if (distance > 0)
        report_append(&failure.note, " the access is %zu bytes %s", distance,
                      is_before ? "before their start" : "after their end");
    else
        report_append(&failure.note, " the access is just past their end");
    fail(use);
}

static _Noreturn void fail_absent(const struct use *use, const char *address)
{
    report_append(&failure.problem, "at %p, which is not present on the device", (const void *)address);
    report_append(&failure.note,
                  "  note: a data clause must give the extent of what '%s' leads to, after any clause "
                  "for the data that holds the pointer",
                  use->access->variable);
    if (absent_is_outside_shared_heap(address))
        report_append(&failure.note, "\n  note: -gpu=managed covers only the heap, and a pointer that is stored there "
                                     "must lead to the heap too; allocate this data with malloc");
    fail(use);
}

/* The data that the launch gave the access's parameter, or null. */
static struct area *expected_area(const struct accc_check_access *access)
{
    if (access->parameter < 0)
        return NULL;
    const struct accc_parameter *parameter = &run.launch->kernel->parameters[access->parameter];
    const struct accc_pointer *pointer = parameter_pointer(parameter, run.launch->arguments);
    struct area *area = shadow_find_on_device(&run.shadow, pointer->inside);
    if (!area || parameter->kind == ACCC_PARAMETER_SNAPSHOT || parameter->kind == ACCC_PARAMETER_RESULT)
        return area;
    return parameter->kind != ACCC_PARAMETER_DEVICE && area->mapping && area->range.start == pointer->inside ? area
                                                                                                             : NULL;
}

static bool has_device_copy(const char *address)
{
    struct device *device = run.shadow.device;
    return !device->shares_memory && present_translate(device->present, address);
}

/* Finds the area for an access that is tied to no parameter. Landing in valid host memory proves little: host pages
 * have no bounds, so the access may have run off the end of the device's data. */
static struct area *find_unexpected(const struct use *use, const char *address)
{
    struct area *own = (struct area *)range_set_find(&run.shadow.set, address, 1);
    if (own && own->kind != AREA_HOST)
        return own;
    if ((uintptr_t)address < (uintptr_t)run.shadow.stack &&
        (uintptr_t)address > (uintptr_t)__builtin_frame_address(0)) {
        const struct area *local = (const struct area *)range_set_find(&run.shadow.set, use->origin, 1);
        if (local)
            fail_outside(use, address, local);
        return NULL;
    }
    struct area *area = shadow_find(&run.shadow, address);
    if (area && area->kind == AREA_DEVICE)
        return area;
    /* On OpenCL the managed heap may lie anywhere among the device's addresses. */
    struct area *from = managed_contains(address) ? NULL : shadow_find_on_device(&run.shadow, use->origin);
    if (from)
        fail_outside(use, address, from);
    if (area && (absent_is_excused(address) || !has_device_copy(address))) {
        absent_test_access(use, address);
        return area;
    }
    if (!area && kernels_allocate)
        accc_check_give_up(use->access->file, use->access->line,
                           "uses memory that an earlier kernel may have allocated");
    fail_absent(use, address);
}

/* An array that is mapped in parts has an area for each part. The access may use any of them in the same block. */
static struct area *find_companion(const struct use *use, const char *address, const struct area *expected)
{
    struct area *area = shadow_find_on_device(&run.shadow, address);
    if (!area || !area->mapping || !expected->mapping || area->mapping->block != expected->mapping->block)
        fail_outside(use, address, expected);
    return area;
}

struct area *bounds_find(const struct use *use, const char *address)
{
    struct site *site = tag_site(use->tag);
    if (site->area && site->generation == run.shadow.generation && range_contains(site->area->range, address, 1))
        return site->area;
    struct area *area = expected_area(use->access);
    if (area && !range_contains(area->range, address, 1))
        area = find_companion(use, address, area);
    site->area = area ? area : find_unexpected(use, address);
    site->generation = run.shadow.generation;
    return site->area;
}
