/* Keeps a list of the allocations, with a generation number that changes whenever the list does. A kernel is given the
 * list again only if it has changed since the kernel's last launch.
 *
 * Intel has a flag that declares all memory at once, and its runtime for CPUs requires that flag. But its driver for
 * GPUs ignores the flag if its compiler finds no indirect access in the kernel. So with USM, kernels get both the flag
 * and the list. */
#include "runtime/libacc/drivers/opencl/backends/opencl/pointers.h"

#include "runtime/libacc/base/memory.h"

#include <pthread.h>
#include <stdlib.h>

/* Of cl_intel_unified_shared_memory, and Intel's flag that lifts CL_DEVICE_MAX_MEM_ALLOC_SIZE. */
enum {
    EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL = 0x4201,
    EXEC_INFO_USM_PTRS_INTEL = 0x4203,
    MEM_FLAGS_INTEL = 0x10001,
    ALLOW_UNRESTRICTED_SIZE_INTEL = 1 << 23
};

struct list {
    void **items;
    size_t count, capacity;
};

/* An allocation that has been freed, but that unfinished kernels may still refer to. It has a marker in each queue,
 * after the last kernel that it was declared to. */
struct doomed {
    struct doomed *next;
    void *address;
    size_t marker_count;
    cl_event markers[];
};

struct pointers {
    const struct opencl_context *context;
    struct pointer_commands commands;
    /* Both are null for SVM. */
    void *(*allocate_usm)(cl_context, cl_device_id, const cl_ulong *properties, size_t, cl_uint, cl_int *);
    cl_int (*free_usm)(cl_context, void *);

    pthread_mutex_t lock;
    struct list allocations, queues;
    uint64_t generation;
    struct doomed *doomed;
    void *first; /* a dummy allocation, since drivers reject an empty list */
};

static void list_add(struct list *list, void *item)
{
    list->items = memory_grow(list->items, list->count, &list->capacity, sizeof item);
    list->items[list->count++] = item;
}

static void list_remove(struct list *list, const void *item)
{
    size_t place = 0;
    while (list->items[place] != item)
        place++;
    list->items[place] = list->items[--list->count];
}

static void *find_extension(const struct opencl_device *device, const char *name)
{
    void *function = opencl.GetExtensionFunctionAddressForPlatform(device->platform, name);
    if (!function)
        error_fatal(NULL, ERROR_DEVICE_INIT, "the OpenCL driver for '%s' claims unified shared memory, but lacks %s",
                    device->name, name);
    return function;
}

struct pointers *pointers_create(const struct opencl_context *context)
{
    const struct opencl_device *device = context->device;
    struct pointers *pointers = memory_allocate(1, sizeof *pointers);
    pointers->context = context;
    pthread_mutex_init(&pointers->lock, NULL);
    pointers->commands =
        (struct pointer_commands){opencl.EnqueueSVMMemcpy, opencl.EnqueueSVMMemFill, opencl.SetKernelArgSVMPointer};
    if (device->addressing == ADDRESSING_USM) {
        pointers->commands = (struct pointer_commands){find_extension(device, "clEnqueueMemcpyINTEL"),
                                                       find_extension(device, "clEnqueueMemFillINTEL"),
                                                       find_extension(device, "clSetKernelArgMemPointerINTEL")};
        pointers->allocate_usm = find_extension(device, "clDeviceMemAllocINTEL");
        pointers->free_usm = find_extension(device, "clMemFreeINTEL");
    }
    if (!(pointers->first = pointers_allocate(pointers, 1)))
        error_fatal(NULL, ERROR_DEVICE_INIT, "the OpenCL driver for '%s' gives out no memory", device->name);
    return pointers;
}

static bool is_unused(struct doomed *doomed, bool waits)
{
    for (; doomed->marker_count > 0; doomed->marker_count--) {
        cl_event marker = doomed->markers[doomed->marker_count - 1];
        if (waits)
            opencl.WaitForEvents(1, &marker);
        else if (!loader_has_ended(marker))
            return false;
        opencl.ReleaseEvent(marker);
    }
    return true;
}

/* Frees what no kernel can reach any more. Returns whether there was any. */
static bool reap(struct pointers *pointers, bool waits)
{
    bool has_freed = false;
    pthread_mutex_lock(&pointers->lock);
    for (struct doomed **link = &pointers->doomed, *doomed; (doomed = *link);) {
        if (!is_unused(doomed, waits)) {
            link = &doomed->next;
            continue;
        }
        if (pointers->free_usm)
            pointers->free_usm(pointers->context->handle, doomed->address);
        else
            opencl.SVMFree(pointers->context->handle, doomed->address);
        *link = doomed->next;
        free(doomed);
        has_freed = true;
    }
    pthread_mutex_unlock(&pointers->lock);
    return has_freed;
}

void pointers_destroy(struct pointers *pointers)
{
    pointers_free(pointers, pointers->first);
    reap(pointers, true);
    pthread_mutex_destroy(&pointers->lock);
    free(pointers->allocations.items);
    free(pointers->queues.items);
    free(pointers);
}

const struct pointer_commands *pointers_commands(const struct pointers *pointers)
{
    return &pointers->commands;
}

static void *allocate(const struct pointers *pointers, size_t bytes)
{
    const struct opencl_context *context = pointers->context;
    cl_ulong flags =
        context->device->is_intel_gpu && bytes > context->device->allocation_limit ? ALLOW_UNRESTRICTED_SIZE_INTEL : 0;
    if (!pointers->allocate_usm)
        return opencl.SVMAlloc(context->handle, CL_MEM_READ_WRITE | flags, bytes, 0);
    const cl_ulong properties[] = {MEM_FLAGS_INTEL, flags, 0};
    return pointers->allocate_usm(context->handle, context->device->id, flags ? properties : NULL, bytes, 0, NULL);
}

void *pointers_allocate(struct pointers *pointers, size_t bytes)
{
    reap(pointers, false);
    void *address = allocate(pointers, bytes);
    if (!address && reap(pointers, true))
        address = allocate(pointers, bytes);
    if (!address)
        return NULL;
    pthread_mutex_lock(&pointers->lock);
    list_add(&pointers->allocations, address);
    pointers->generation++;
    pthread_mutex_unlock(&pointers->lock);
    return address;
}

/* The real free is delayed because AMD's driver looks up the declared addresses only when a kernel reaches the head of
 * its queue, and fails the kernel if one has gone. If a queue refuses a marker, that queue has already failed, and its
 * stream will report it. */
void pointers_free(struct pointers *pointers, void *address)
{
    pthread_mutex_lock(&pointers->lock);
    list_remove(&pointers->allocations, address);
    pointers->generation++;
    struct doomed *doomed = memory_allocate(1, sizeof *doomed + pointers->queues.count * sizeof(cl_event));
    *doomed = (struct doomed){pointers->doomed, address, 0};
    pointers->doomed = doomed;
    for (size_t i = 0; i < pointers->queues.count; i++) {
        cl_command_queue queue = pointers->queues.items[i];
        if (opencl.EnqueueMarkerWithWaitList(queue, 0, NULL, &doomed->markers[doomed->marker_count]) == CL_SUCCESS)
            doomed->marker_count++;
        opencl.Flush(queue);
    }
    pthread_mutex_unlock(&pointers->lock);
    reap(pointers, false);
}

void pointers_replace_queue(struct pointers *pointers, cl_command_queue old, cl_command_queue new)
{
    pthread_mutex_lock(&pointers->lock);
    if (old)
        list_remove(&pointers->queues, old);
    if (new)
        list_add(&pointers->queues, new);
    pthread_mutex_unlock(&pointers->lock);
}

void pointers_begin_launch(struct pointers *pointers, struct kernel_object *kernel)
{
    pthread_mutex_lock(&pointers->lock);
    if (kernel->declared == pointers->generation)
        return;
    if (pointers->allocate_usm && !kernel->declared)
        loader_check(opencl.SetKernelExecInfo(kernel->handle, EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, sizeof(cl_bool),
                                              &(cl_bool){CL_TRUE}),
                     kernel->site, ERROR_EXECUTION, "declare the device's memory to the kernel");
    kernel->declared = pointers->generation;
    const struct list *list = &pointers->allocations;
    loader_check(opencl.SetKernelExecInfo(
                     kernel->handle, pointers->allocate_usm ? EXEC_INFO_USM_PTRS_INTEL : CL_KERNEL_EXEC_INFO_SVM_PTRS,
                     list->count * sizeof *list->items, list->items),
                 kernel->site, ERROR_EXECUTION, "declare the device's memory to the kernel");
}

void pointers_end_launch(struct pointers *pointers)
{
    pthread_mutex_unlock(&pointers->lock);
}
