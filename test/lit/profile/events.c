// The events of section 5.1, in order, and what a callback is told of each.
// RUN: %accc -ta=multicore:separate %{warnings} %s -o %t && %t | FileCheck %s --match-full-lines -DTYPE=7
// RUN: %accc -ta=opencl %{warnings} %s -o %t && %t | grep -v 'wait.*async=-2' | FileCheck %s --match-full-lines -DTYPE=6
#include <acc_callback.h>
#include <assert.h>
#include <stdio.h>
#include <string.h>

static const char *const names[] = {"none",    "init(",     ")init",     "shutdown(", ")shutdown", "end",     "create",
                                    "delete",  "alloc",     "free",      "enter(",    ")enter",    "exit(",   ")exit",
                                    "update(", ")update",   "compute(",  ")compute",  "launch(",   ")launch", "upload(",
                                    ")upload", "download(", ")download", "wait(",     ")wait"};
static const char *const constructs[] = {"parallel",  "kernels", "loop",    "data", "enter_data", "exit_data",
                                         "host_data", "atomic",  "declare", "init", "shutdown",   "set",
                                         "update",    "routine", "wait",    "api",  "serial"};
static int a[100];

static void check_device(const acc_callback_info *info, const acc_api_info *api)
{
    assert(api->valid_bytes == sizeof *api && api->device_type == info->device_type);
    assert(api->device_api == (info->device_type == acc_device_opencl ? acc_device_api_opencl : acc_device_api_none));
    if (api->device_api == acc_device_api_opencl && info->event_type == acc_ev_enqueue_launch_start)
        assert(api->device_handle && api->context_handle && api->async_handle);
}

static void print_data(const acc_data_event_info *data)
{
    assert(data->valid_bytes == sizeof *data && data->device_ptr);
    printf(" %s %zu", data->var_name ? data->var_name : "-", data->bytes);
    /* A callback may ask about data in the middle of a directive. */
    if (data->event_type != acc_ev_alloc && data->event_type != acc_ev_free)
        assert(acc_is_present((void *)data->host_ptr, data->bytes) &&
               acc_deviceptr((void *)data->host_ptr) == data->device_ptr &&
               acc_hostptr((void *)data->device_ptr) == data->host_ptr);
}

static void print(acc_callback_info *info, acc_event_info *event, acc_api_info *api)
{
    acc_event_t type = info->event_type;
    acc_other_event_info *any = &event->other_event;
    assert(info->valid_bytes == sizeof *info && info->version == _OPENACC && info->thread_id == 0);
    assert(event->event_type == type && any->tool_info == (*names[type] == ')' ? names[type - 1] : NULL));
    assert(!info->line_no || (strcmp(info->src_file, __FILE__) == 0 && strcmp(info->func_name, "main") == 0 &&
                              info->func_line_no < info->line_no && info->end_line_no < info->func_end_line_no));
    check_device(info, api);
    any->tool_info = (void *)names[type];
    printf("%s", names[type]);
    if (*names[type] != ')' && type != acc_ev_runtime_shutdown) {
        printf(" %s %d%s", constructs[any->parent_construct], info->line_no, any->implicit ? " implicit" : "");
        if (type == acc_ev_compute_construct_start)
            printf(" to %d on %d", info->end_line_no, info->device_type);
        if (type == acc_ev_enqueue_launch_start)
            printf(" gangs=%zu in %zu", event->launch_event.num_gangs, event->launch_event.num_gangs_per_dim[0]);
        if ((type >= acc_ev_create && type <= acc_ev_free) || type == acc_ev_enqueue_upload_start ||
            type == acc_ev_enqueue_download_start)
            print_data(&event->data_event);
        if (info->async != acc_async_sync || type == acc_ev_wait_start)
            printf(" async=%d", (int)info->async_queue);
    }
    if (type != acc_ev_wait_end || info->async != acc_async_sync)
        printf("\n");
    else
        printf(" async=-2\n");
}

int main(int argc, char **argv)
{
    for (int type = acc_ev_device_init_start; type <= acc_ev_wait_end; type++)
        acc_prof_register((acc_event_t)type, print, acc_reg);

#pragma acc enter data copyin(a[0:100])
    // CHECK: init( enter_data [[@LINE-1]] implicit
    // CHECK-NEXT: )init
    // CHECK-NEXT: enter( enter_data [[@LINE-3]]
    // CHECK-NEXT: alloc enter_data [[@LINE-4]] a[0:100] 400
    // CHECK-NEXT: create enter_data [[@LINE-5]] a[0:100] 400
    // CHECK-NEXT: upload( enter_data [[@LINE-6]] a[0:100] 400
    // CHECK-NEXT: )upload
    // CHECK-NEXT: )enter

#pragma acc parallel num_gangs(3, 2) async(4)
    {
#pragma acc atomic
        a[0]++;
    }
    // CHECK-NEXT: compute( parallel [[@LINE-5]] to [[@LINE-1]] on [[TYPE]] async=4
    // CHECK-NEXT: enter( parallel [[@LINE-6]] implicit async=4
    // CHECK-NEXT: )enter
    // CHECK-NEXT: launch( parallel [[@LINE-8]] gangs=6 in 2 async=4
    // CHECK-NEXT: )launch
    // CHECK-NEXT: exit( parallel [[@LINE-10]] implicit async=4
    // CHECK-NEXT: )exit
    // CHECK-NEXT: )compute

#pragma acc update self(a[0:1]) wait(4)
    // CHECK-NEXT: wait( update [[@LINE-1]] async=4
    // CHECK-NEXT: )wait
    // CHECK-NEXT: update( update [[@LINE-3]]
    // CHECK-NEXT: download( update [[@LINE-4]] a[0:1] 4
    // CHECK-NEXT: )download
    // CHECK-NEXT: )update

    acc_delete(a, sizeof a);
    // CHECK-NEXT: exit( api 0
    // CHECK-NEXT: wait( api 0 implicit async=4
    // CHECK-NEXT: )wait
    // CHECK-NEXT: delete api 0 - 400
    // CHECK-NEXT: free api 0 - 400
    // CHECK-NEXT: )exit

#pragma acc serial
    a[1] = a[0];
    // CHECK-NEXT: compute( serial [[@LINE-2]] to [[@LINE-1]] on [[TYPE]]
    // CHECK-NEXT: enter( serial [[@LINE-3]] implicit
    // CHECK-NEXT: alloc serial [[@LINE-4]] implicit a{{.*}}
    // CHECK-NEXT: create serial [[@LINE-5]] implicit a{{.*}}
    // CHECK-NEXT: upload( serial [[@LINE-6]] implicit a{{.*}}
    // CHECK-NEXT: )upload
    // CHECK-NEXT: )enter
    // CHECK-NEXT: launch( serial [[@LINE-9]] gangs=1 in 1
    // CHECK-NEXT: )launch
    // CHECK-NEXT: exit( serial [[@LINE-11]] implicit
    // CHECK-NEXT: download( serial [[@LINE-12]] implicit a{{.*}}
    // CHECK-NEXT: )download
    // CHECK-NEXT: delete serial [[@LINE-14]] implicit a{{.*}}
    // CHECK-NEXT: free serial [[@LINE-15]] implicit a{{.*}}
    // CHECK-NEXT: )exit
    // CHECK-NEXT: )compute

#pragma acc kernels if (argc > 9)
    for (int i = 2; i < 100; i++)
        a[i] = i;
    // CHECK-NEXT: compute( kernels [[@LINE-3]] to [[@LINE-1]] on 2
    // CHECK-NEXT: launch( kernels [[@LINE-4]] gangs=1 in 1
    // CHECK-NEXT: )launch
    // CHECK-NEXT: )compute

    acc_free(acc_malloc(64));
    acc_shutdown(acc_device_default);
    // CHECK-NEXT: alloc api 0 - 64
    // CHECK-NEXT: wait( api 0 implicit async=4
    // CHECK-NEXT: )wait
    // CHECK-NEXT: free api 0 - 64
    // CHECK-NEXT: shutdown( api 0
    // CHECK-NEXT: )shutdown
    // CHECK-NEXT: end

    return a[1] != 6 || argv[argc];
}
