/* Finds out what kind of host memory an address is in, and reports it if a GPU would not have that kind. */
#include "runtime/extensions/check/absent.h"

#include "runtime/extensions/check/bounds.h"
#include "runtime/extensions/check/check.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

enum storage { STORAGE_HEAP, STORAGE_STACK, STORAGE_STATIC, STORAGE_UNMANAGED };

static struct range main_stack;
static struct range_set excused;

/* ---- Kinds of memory ---- */

/* The calling thread's stack. An unlimited stack is reported as reaching down to the heap, which may later grow into
 * that range, so its size is capped. */
static struct range own_stack(void)
{
    static const size_t deepest = (size_t)4 << 30;
    static _Thread_local struct range stack;
    pthread_attr_t attributes;
    if (stack.start || pthread_getattr_np(pthread_self(), &attributes) != 0)
        return stack;
    void *start;
    size_t bytes;
    pthread_attr_getstack(&attributes, &start, &bytes);
    pthread_attr_destroy(&attributes);
    uintptr_t end = (uintptr_t)start + bytes;
    return stack = range_between(bytes > deepest ? end - deepest : (uintptr_t)start, end);
}

void absent_start(void)
{
    if (gettid() == getpid())
        main_stack = own_stack();
}

static int has_address(struct dl_phdr_info *object, size_t size, void *address)
{
    (void)size;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD && (uintptr_t)address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    return false;
}

/* Only the managed heap has known bounds. Without it, whatever is not known to be something else counts as heap. */
static enum storage storage_of(const void *address)
{
    if (hooks.managed && hooks.managed->surrounds(address))
        return STORAGE_HEAP;
    if (range_contains(own_stack(), address, 1) || range_contains(main_stack, address, 1))
        return STORAGE_STACK;
    if (dl_iterate_phdr(has_address, (void *)address))
        return STORAGE_STATIC;
    return hooks.managed ? STORAGE_UNMANAGED : STORAGE_HEAP;
}

static bool shares_heap(const struct device *device)
{
    return device->type == acc_device_multicore && !device->shares_memory &&
           (modules_targets().any & ACCC_TARGET_SHARES_HEAP);
}

bool check_shares(const struct device *device, const void *address)
{
    return address && shares_heap(device) && !heap_find((struct device *)device, address).start &&
           storage_of(address) == STORAGE_HEAP;
}

bool absent_is_outside_shared_heap(const void *address)
{
    const struct device *device = run.shadow.device;
    bool is_managed = device->target == ACCC_TARGET_OPENCL ? hooks.managed != NULL : shares_heap(device);
    return is_managed && storage_of(address) != STORAGE_HEAP;
}

void absent_excuse(struct range range)
{
    if (range_set_find(&excused, range.start, range.bytes) == NULL)
        range_set_add(&excused, memory_copy(&range, sizeof range));
}

bool absent_is_excused(const void *address)
{
    return range_set_find(&excused, address, 1);
}

/* ---- Pointers in mapped data ---- */

static struct held_pointer *slot_of(const void *pointer)
{
    return &run.held_pointers[(uintptr_t)pointer / sizeof(void *) % HELD_POINTER_SLOTS];
}

void absent_note_pointers(const struct area *area, const void *values, size_t count)
{
    if (!area || !area->mapping || mapping_is_implicit(area->mapping))
        return;
    for (size_t i = 0; i < count; i++) {
        const void *pointer;
        memcpy((void *)&pointer, (const char *)values + i * sizeof pointer, sizeof pointer);
        *slot_of(pointer) = (struct held_pointer){pointer, area->mapping};
    }
}

/* The mapping from which the reference recently loaded this pointer, or null. */
static const struct mapping *holder_of(const void *pointer)
{
    return slot_of(pointer)->pointer == pointer ? slot_of(pointer)->holder : NULL;
}

/* ---- Reports ---- */

/* Stack and static data are always reported. Heap data may be fine, since the program may be meant for -gpu=managed or
 * for the CPU. So without that option it is reported only if the pointer came from mapped data, which suggests a
 * missing member in a deep copy. Once kernels allocate, it is not reported: a GPU would have that memory. */
static bool is_worth_reporting(const void *address, const struct mapping *holder)
{
    const struct device *device = run.shadow.device;
    if (!run.shadow.reaches_host || device->shares_memory || absent_is_excused(address))
        return false;
    enum storage storage = storage_of(address);
    if (storage == STORAGE_STACK || storage == STORAGE_STATIC)
        return true;
    return !bounds_heap_is_allowed() && (shares_heap(device) ? storage != STORAGE_HEAP : holder != NULL);
}

/* Under -gpu=managed, a data clause helps only if the pointer is a kernel argument. A pointer that is stored on the
 * heap cannot be attached. */
static const char *remedy_for(enum storage storage, const struct mapping *holder, bool is_argument)
{
    bool is_managed = shares_heap(run.shadow.device);
    if (is_managed && hooks.managed && !hooks.managed->has_heap())
        return "name it in a data clause, or allocate it with malloc and link with -gpu=managed";
    if (holder)
        return storage == STORAGE_HEAP ? "add a data clause for it after that one, or build with -gpu=managed"
                                       : "add a data clause for it after that one";
    if (!is_managed)
        return "name it in a data clause, or allocate it with malloc and build with -gpu=managed";
    return is_argument ? "-gpu=managed covers only the heap; name this data in a clause, or allocate it with malloc"
                       : "-gpu=managed covers only the heap; allocate this data with malloc";
}

/* This is only a warning in a program that is built for the CPU alone, since nothing has gone wrong there yet. */
static void report_absent(const char *file, int line, const char *subject, const void *address,
                          const struct mapping *holder, bool is_argument)
{
    static const char *const places[] = {"on the heap", "on the host's stack", "in the host's static data",
                                         "outside the managed heap"};
    enum storage storage = storage_of(address);
    struct report_text note = {""};
    if (holder)
        report_append(&note, "%s: note: the pointer to it is in '%s', which is mapped here\n",
                      error_site_text(&holder->site).text, holder->name);
    bool is_for_gpu = shares_heap(run.shadow.device) || (modules_targets().common & ACCC_TARGET_OPENCL);
    (is_for_gpu ? report : report_warning)(
        MISTAKE_ABSENT, file, line, "%s %s and in no data clause, so a GPU would not have it\n%s  note: %s", subject,
        places[storage], note.text, remedy_for(storage, holder, is_argument));
}

/* One report covers all the members of a struct, and all the accesses to an array. */
static bool is_known_origin(const void *origin)
{
    for (size_t i = 0; i < run.site_count; i++)
        if ((run.sites[i].reported & 1U << MISTAKE_ABSENT) && run.sites[i].absent_origin == origin)
            return true;
    return false;
}

void absent_test_access(const struct use *use, const char *address)
{
    const struct accc_check_access *access = use->access;
    struct site *site = tag_site(use->tag);
    const struct mapping *holder = holder_of(use->origin);
    if (run_is_replay() || (site->reported & 1U << MISTAKE_ABSENT) || !is_worth_reporting(address, holder))
        return;
    bool is_known = is_known_origin(use->origin);
    site->reported |= 1U << MISTAKE_ABSENT;
    site->absent_origin = use->origin;
    run.has_absent_data = true;
    if (is_known || !report_is_due(MISTAKE_ABSENT, access->file, access->line, access->pattern))
        return;
    struct moment moment = run_moment(access, use->address, use->subscripts);
    struct report_text subject = {""};
    report_append(&subject, "'%s' is used%s, but it is", moment.object.text, moment.iteration.text);
    report_absent(access->file, access->line, subject.text, address, holder, access->parameter >= 0);
}

/* Whether a pointer argument still leads to host memory. One that is just past the end of device data, or is the base
 * of an empty section, does not count. */
static bool is_left_on_host(const struct accc_pointer *pointer)
{
    struct device *device = run.shadow.device;
    const char *before = (const char *)((uintptr_t)pointer->inside - 1);
    if (!pointer->base || shadow_find_on_device(&run.shadow, pointer->inside) ||
        heap_find(device, pointer->inside).start || heap_find(device, before).start)
        return false;
    pthread_mutex_lock(&device->data_lock);
    bool is_known = tally_has(&device->present->empty_sections, pointer->base) ||
                    present_find_by_device(device->present, pointer->inside);
    pthread_mutex_unlock(&device->data_lock);
    return !is_known && !present_translate(device->present, before);
}

void absent_test_arguments(void)
{
    const struct accc_kernel *kernel = run.launch->kernel;
    const struct accc_site *site = kernel->site;
    for (unsigned i = 0; i < kernel->parameter_count && !run.has_absent_data; i++) {
        const struct accc_parameter *parameter = &kernel->parameters[i];
        if (parameter->kind != ACCC_PARAMETER_MAPPED)
            continue;
        const struct accc_pointer *pointer = parameter_pointer(parameter, run.launch->arguments);
        if (!is_worth_reporting(pointer->inside, NULL) || !is_left_on_host(pointer) ||
            !report_is_due(MISTAKE_ABSENT, site->file, site->line, parameter->name))
            continue;
        struct report_text subject = {""};
        report_append(&subject, "'%s' points to data that is", parameter->name);
        report_absent(site->file, site->line, subject.text, pointer->inside, NULL, true);
    }
}
