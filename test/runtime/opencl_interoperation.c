/* The routines of OpenACC 3.3, section A.2.2: a program's own OpenCL commands beside those of libacc. */
#include "opencl_support.h"

#include <dlfcn.h>

static cl_command_queue create_queue(cl_context context, cl_command_queue_properties properties)
{
    return opencl.CreateCommandQueue(context, acc_get_current_opencl_device(), properties, NULL);
}

static cl_context context_of(cl_command_queue queue)
{
    cl_context context = NULL;
    opencl.GetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    return context;
}

static void handles_belong_together(void **state)
{
    (void)state;
    char name[256] = "";
    opencl.GetDeviceInfo(acc_get_current_opencl_device(), CL_DEVICE_NAME, sizeof name, name, NULL);
    assert_string_equal(name, acc_get_property_string(0, acc_device_opencl, acc_property_name));
    assert_non_null(acc_get_current_opencl_context());
    assert_ptr_equal(context_of(acc_get_opencl_queue(1)), acc_get_current_opencl_context());
    assert_ptr_equal(acc_get_opencl_queue(1), acc_get_opencl_queue(1));
    assert_ptr_not_equal(acc_get_opencl_queue(1), acc_get_opencl_queue(2));
    assert_ptr_not_equal(acc_get_opencl_queue(1), acc_get_opencl_queue(acc_async_sync));
}

static void finishing_the_queue_completes_earlier_copies(void **state)
{
    (void)state;
    long sent = 41, back = 0;
    void *device = acc_malloc(sizeof sent);
    acc_memcpy_to_device_async(device, &sent, sizeof sent, 3);
    acc_memcpy_from_device_async(&back, device, sizeof back, 3);
    assert_int_equal(opencl.Finish(acc_get_opencl_queue(3)), CL_SUCCESS);
    assert_int_equal(back, 41);
    acc_wait(3);
    acc_free(device);
}

static void commands_in_an_adopted_queue_keep_their_order(void **state)
{
    (void)state;
    cl_context context = acc_get_current_opencl_context();
    cl_command_queue queue = create_queue(context, 0);
    acc_set_opencl_queue(4, queue);
    assert_ptr_equal(acc_get_opencl_queue(4), queue);

    /* The values go from the user's buffer through libacc's memory to the user's again. The read waits for an event, so
     * a copy that did not keep its place would be early. */
    static long first[4] = {7}, second[COUNT(first)], third[COUNT(first)], last[COUNT(first)];
    cl_mem from = opencl.CreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof first, first, NULL);
    cl_mem to = opencl.CreateBuffer(context, CL_MEM_READ_WRITE, sizeof first, NULL, NULL);
    void *device = acc_malloc(sizeof first);
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    cl_event gate = ((__typeof__(clCreateUserEvent) *)dlsym(loader, "clCreateUserEvent"))(context, NULL);
    opencl.EnqueueReadBuffer(queue, from, CL_FALSE, 0, sizeof second, second, 1, &gate, NULL);
    acc_memcpy_to_device_async(device, second, sizeof second, 4);
    ((__typeof__(clSetUserEventStatus) *)dlsym(loader, "clSetUserEventStatus"))(gate, CL_COMPLETE);
    opencl.ReleaseEvent(gate);
    acc_memcpy_from_device_async(third, device, sizeof third, 4);
    opencl.EnqueueWriteBuffer(queue, to, CL_FALSE, 0, sizeof third, third, 0, NULL, NULL);
    opencl.EnqueueReadBuffer(queue, to, CL_FALSE, 0, sizeof last, last, 0, NULL, NULL);
    opencl.ReleaseCommandQueue(queue);
    acc_wait(4);
    assert_int_equal(third[0], 7);
    assert_int_equal(last[0], 7);

    acc_free(device);
    opencl.ReleaseMemObject(from);
    opencl.ReleaseMemObject(to);
}

static void other_devices_have_no_handles(void **state)
{
    (void)state;
    acc_set_device_type(acc_device_host);
    assert_null(acc_get_current_opencl_device());
    assert_null(acc_get_current_opencl_context());
    assert_null(acc_get_opencl_queue(1));
    acc_set_device_type(acc_device_opencl);
}

static void adopt_foreign_queue(void)
{
    cl_device_id device = acc_get_current_opencl_device();
    acc_set_opencl_queue(1, create_queue(opencl.CreateContext(NULL, 1, &device, NULL, NULL, NULL), 0));
}

static void adopt_unordered_queue(void)
{
    acc_set_opencl_queue(1, create_queue(acc_get_current_opencl_context(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
}

static void adopt_null_queue(void)
{
    acc_set_opencl_queue(1, NULL);
}

static void unfit_queues_are_refused(void **state)
{
    (void)state;
    expect_scene("", "foreign", 1, "acc_set_opencl_queue: error: the command queue belongs to another context");
    expect_scene("", "unordered", 1, "the command queue is out of order");
    expect_scene("", "null", 1, "the command queue is null");
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        {"foreign", adopt_foreign_queue},
        {"unordered", adopt_unordered_queue},
        {"null", adopt_null_queue},
    };
    acc_set_device_num(0, acc_device_opencl);
    play_named_scene(argc, argv, scenes, COUNT(scenes));

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_belong_together),
        cmocka_unit_test(finishing_the_queue_completes_earlier_copies),
        cmocka_unit_test(commands_in_an_adopted_queue_keep_their_order),
        cmocka_unit_test(other_devices_have_no_handles),
        cmocka_unit_test(unfit_queues_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
