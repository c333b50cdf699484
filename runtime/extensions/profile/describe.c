/* Copies information from sites, devices and launch shapes into the structs that callbacks receive. */
#include "runtime/extensions/profile/describe.h"

#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/queue/queue.h"

#include <string.h>

#define VALID_BYTES(type, last) ((int)(offsetof(type, last) + sizeof((type *)0)->last))

enum { OPENACC_VERSION = 202211 };

/* The calling thread's id. Threads are numbered from 0, in the order of their first events. */
static int describe_thread(void)
{
    static atomic_int count;
    static _Thread_local int number; /* plus one */
    if (!number)
        number = atomic_fetch_add(&count, 1) + 1;
    return number - 1;
}

int describe_device_number(const struct device *device)
{
    return registry_number(registry_list(device->type), device);
}

static void describe_site(struct profile_event *event, const struct accc_site *site)
{
    acc_callback_info *info = &event->info;
    if (site && !site->file)
        event->details.other_event.parent_construct = acc_construct_runtime_api;
    if (!site || !site->file)
        return;
    info->src_file = site->file;
    info->func_name = site->function && *site->function ? site->function : NULL;
    info->line_no = site->line;
    info->end_line_no = site->end_line;
    info->func_line_no = site->function_line;
    info->func_end_line_no = site->function_end_line;
    if (site->construct)
        event->details.other_event.parent_construct = (acc_construct_t)(site->construct - 1);
}

void describe_api(acc_api_info *api, const struct device *device, const struct queue *queue)
{
    if (!device->driver->handles)
        return;
    bool is_started = atomic_load(&device->is_started);
    struct device_stream *stream = !is_started ? NULL : queue ? queue_stream(queue) : device->stream;
    struct device_handles handles =
        device->driver->handles(device->description, is_started ? device->context : NULL, stream);
    api->device_api = device->description->api;
    api->device_handle = handles.device;
    api->context_handle = handles.context;
    api->async_handle = handles.queue;
}

void describe_type(struct profile_event *event, acc_event_t type)
{
    event->info.event_type = event->details.event_type = type;
}

struct profile_event describe_event(acc_event_t type, const struct accc_site *site, const struct device *device,
                                    const struct queue *queue, acc_construct_t construct)
{
    int async = queue_value(queue);
    acc_device_t device_type = device ? device->type : acc_device_none;
    struct profile_event event = {
        .info = {.valid_bytes = VALID_BYTES(acc_callback_info, func_end_line_no),
                 .version = OPENACC_VERSION,
                 .device_type = device_type,
                 .device_number = device ? describe_device_number(device) : 0,
                 .thread_id = describe_thread(),
                 .async = async,
                 .async_queue = async},
        .details.other_event = {.valid_bytes = VALID_BYTES(acc_other_event_info, tool_info),
                                .parent_construct = construct},
        .api = {.valid_bytes = VALID_BYTES(acc_api_info, async_handle), .device_type = device_type},
        .site = site,
        .device = device,
    };
    describe_type(&event, type);
    describe_site(&event, site);
    if (device)
        describe_api(&event.api, device, queue);
    return event;
}

void describe_launch(struct profile_event *event, const struct accc_kernel *kernel, const struct accc_shape *shape,
                     size_t gangs[4])
{
    acc_launch_event_info *launch = &event->details.launch_event;
    const struct device *device = event->device;
    launch->valid_bytes = VALID_BYTES(acc_launch_event_info, num_gangs_per_dim);
    launch->kernel_name = shape_kernel(shape, kernel)->symbol;
    struct launch_size size = device->driver->size(device->description, kernel, shape);
    launch->num_workers = size.workers;
    launch->vector_length = size.vector_length;
    memcpy(gangs + 1, size.gangs, sizeof size.gangs);
    gangs[0] = gangs[3] > 1 ? 3 : gangs[2] > 1 ? 2 : 1;
    launch->num_gangs = gangs[1] * gangs[2] * gangs[3];
    launch->num_gangs_per_dim = gangs;
}

void describe_data(struct profile_event *event, const struct profile_data *data)
{
    acc_data_event_info *details = &event->details.data_event;
    details->valid_bytes = VALID_BYTES(acc_data_event_info, device_ptr);
    details->implicit = data->is_implicit;
    details->var_name = event->info.src_file ? data->name : NULL;
    details->bytes = data->bytes;
    details->host_ptr = data->host;
    details->device_ptr = data->device;
}

void describe_error(struct profile_event *event, acc_error_t code, const char *message)
{
    acc_error_event_info *details = &event->details.error_event;
    details->valid_bytes = VALID_BYTES(acc_error_event_info, runtime_info);
    details->implicit = 1;
    details->error_code = code;
    details->error_message = message;
    details->runtime_info = 0;
}
