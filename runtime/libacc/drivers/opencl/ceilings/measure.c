/* Measures an OpenCL device, using a separate context and the device's own clock. A CPU device has the host's caches.
 * No query gives a GPU's cache sizes, so its L2 cache is found by experiment, as the largest amount of data that can be
 * read much faster than memory. */
#include "runtime/libacc/drivers/ceilings/measure.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/opencl/program/build.h"

#include <stdlib.h>

extern const char ceilings_kernels_text[];

enum { SUM_PAST_L1 = PATTERN_COUNT, DOUBLE_CHAINS, SINGLE_CHAINS, KERNEL_COUNT };
enum {
    CHAIN_OPERATIONS = 2 * 4 * 12,
    GPU_VECTOR_BYTES = 16,
    CPU_VECTOR_BYTES = 64,
    GPU_LANES = 256,
    GROUPS_FOR_A_UNIT = 8,
    LARGEST_GPU_SET = 1 << 30,
    SMALLEST_CACHED_SET = 1 << 20,
    LINK_BYTES = 64 << 20
};

struct bench {
    struct opencl_context context; /* only its device, backend and handle are set */
    cl_int status;                 /* the first failure */
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernels[KERNEL_COUNT];
    cl_mem data;
    size_t bytes, vector_bytes, lanes;

    /* The next trial. */
    int kernel;
    size_t groups;
    cl_uint length, hop, mask;
};

static bool check(struct bench *bench, cl_int status)
{
    if (bench->status == CL_SUCCESS)
        bench->status = status;
    return bench->status == CL_SUCCESS;
}

/* ---- Setting up ---- */

static bool build(struct bench *bench)
{
    static const char *const names[KERNEL_COUNT] = {"sum",         "scale",         "triad",
                                                    "sum_past_l1", "double_chains", "single_chains"};
    const char *types = bench->context.device->limits.is_gpu
                            ? "typedef float4 vector; typedef float floats; typedef double doubles;"
                            : "typedef float16 vector; typedef float16 floats; typedef double8 doubles;";
    char *log = NULL, *source = text_format("%s\n%s", types, ceilings_kernels_text);
    bench->program = build_program(&bench->context, source, &log);
    free(source);
    free(log);
    check(bench, bench->program ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE);
    for (int i = 0; i < KERNEL_COUNT && bench->status == CL_SUCCESS; i++)
        bench->kernels[i] = opencl.CreateKernel(bench->program, names[i], &bench->status);
    return bench->status == CL_SUCCESS;
}

static bool open_bench(struct bench *bench)
{
    const struct opencl_device *device = bench->context.device;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform, 0};
    const float one = 1;
    bench->context.handle = opencl.CreateContext(properties, 1, &device->id, NULL, NULL, &bench->status);
    if (bench->status == CL_SUCCESS)
        bench->queue =
            opencl.CreateCommandQueue(bench->context.handle, device->id, CL_QUEUE_PROFILING_ENABLE, &bench->status);
    if (bench->status == CL_SUCCESS)
        bench->data = opencl.CreateBuffer(bench->context.handle, CL_MEM_READ_WRITE, bench->bytes, NULL, &bench->status);
    return bench->status == CL_SUCCESS && build(bench) &&
           check(bench,
                 opencl.EnqueueFillBuffer(bench->queue, bench->data, &one, sizeof one, 0, bench->bytes, 0, NULL, NULL));
}

static void close_bench(struct bench *bench)
{
    for (int i = 0; i < KERNEL_COUNT && bench->kernels[i]; i++)
        opencl.ReleaseKernel(bench->kernels[i]);
    if (bench->program)
        opencl.ReleaseProgram(bench->program);
    if (bench->data)
        opencl.ReleaseMemObject(bench->data);
    if (bench->queue)
        opencl.ReleaseCommandQueue(bench->queue);
    if (bench->context.handle)
        opencl.ReleaseContext(bench->context.handle);
}

/* ---- Trials ---- */

/* Waits for a command and returns how long it took. Returns 0 if it, or anything before it, failed. */
static double seconds_of(struct bench *bench, cl_int status, const cl_event *command)
{
    cl_ulong start = 0, end = 0;
    if (status != CL_SUCCESS) {
        check(bench, status);
        return 0;
    }
    check(bench, opencl.WaitForEvents(1, command));
    check(bench, opencl.GetEventProfilingInfo(*command, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    check(bench, opencl.GetEventProfilingInfo(*command, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    opencl.ReleaseEvent(*command);
    return bench->status == CL_SUCCESS ? (double)(end - start + 1) / SECOND : 0;
}

static double run_kernel(void *context, size_t repeats)
{
    struct bench *bench = context;
    cl_kernel kernel = bench->kernels[bench->kernel];
    const cl_uint numbers[] = {(cl_uint)repeats, bench->length, bench->hop, bench->mask};
    const float one = 1;
    check(bench, opencl.SetKernelArg(kernel, 0, sizeof bench->data, &bench->data));
    for (cl_uint i = 0; i < 4; i++)
        check(bench, opencl.SetKernelArg(kernel, 1 + i, sizeof *numbers, &numbers[i]));
    if (!check(bench, opencl.SetKernelArg(kernel, 5, sizeof one, &one)))
        return 0;
    size_t items = bench->groups * bench->lanes;
    cl_event command;
    return seconds_of(
        bench, opencl.EnqueueNDRangeKernel(bench->queue, kernel, 1, NULL, &items, &bench->lanes, 0, NULL, &command),
        &command);
}

/* Repeats with separate launches, since a work-group that went over its block twice in one launch would find it in a
 * cache. */
static double run_kernel_afresh(void *context, size_t repeats)
{
    double seconds = 0;
    for (size_t i = 0; i < repeats; i++)
        seconds += run_kernel(context, 1);
    return seconds;
}

static double pass_bytes(const struct bench *bench)
{
    return (double)(bench->groups * bench->length * bench->vector_bytes) *
           (bench->kernel < PATTERN_COUNT ? pattern_traffic(bench->kernel) : 1);
}

/* The best bandwidth of the three patterns, when each work-group has a block to itself. */
static double measure_blocks(struct bench *bench, trial_function *trial, size_t groups, size_t length)
{
    double best = 0;
    bench->groups = groups;
    bench->length = (cl_uint)length;
    bench->hop = 0;
    bench->mask = UINT32_MAX;
    for (bench->kernel = 0; bench->kernel < PATTERN_COUNT; bench->kernel++) {
        double rate = measure_best_rate(trial, bench) * pass_bytes(bench);
        best = rate > best ? rate : best;
    }
    return best;
}

/* The bandwidth when the work-groups sweep round `bytes` of data together. The number of groups is odd, so that each
 * visits every block. If `bytes` is 0, they all stay on one block. */
static double measure_sweeps(struct bench *bench, size_t units, size_t bytes)
{
    bench->kernel = bytes ? SUM_PAST_L1 : PATTERN_SUM;
    bench->groups = bench->hop = (cl_uint)(units * GROUPS_FOR_A_UNIT - 1);
    bench->length = (cl_uint)(4 * bench->lanes);
    size_t blocks = bytes / (bench->length * bench->vector_bytes);
    bench->mask = blocks ? (cl_uint)blocks - 1 : 0;
    return measure_best_rate(run_kernel, bench) * pass_bytes(bench);
}

/* Each lane's share of a block must divide by both 3 and 4. */
enum { VECTORS_FOR_A_LANE = 12 };

/* Whether `bytes` of data fit in the cache. Each launch reads the data once, so it can beat memory's bandwidth only if
 * the previous launch left the data in the cache. measure_sweeps could not tell this: its work-groups drift apart, and
 * fetch blocks for each other. */
static bool stays_cached(struct bench *bench, size_t bytes, double memory, double launch_seconds)
{
    bench->kernel = PATTERN_SUM;
    bench->length = (cl_uint)(4 * bench->lanes);
    bench->groups = bytes / (bench->length * bench->vector_bytes);
    bench->hop = 0;
    bench->mask = UINT32_MAX;
    double rate = measure_best_rate(run_kernel_afresh, bench);
    return rate > 0 && 1 / rate - launch_seconds < (double)bytes / (1.3 * memory);
}

static void measure_gpu_levels(struct bench *bench, struct accc_prof_ceilings *ceilings)
{
    size_t length = VECTORS_FOR_A_LANE * bench->lanes, cached = LARGEST_GPU_SET / 4;
    double memory = measure_blocks(bench, run_kernel_afresh, bench->bytes / (length * bench->vector_bytes), length);
    while (cached && (cached > bench->bytes / 4 || !stays_cached(bench, cached, memory, ceilings->launch_seconds)))
        cached = cached > SMALLEST_CACHED_SET ? cached / 2 : 0;
    /* L1 is given no capacity, since it is emptied between kernels. */
    ceilings->levels[ceilings->level_count++] =
        (struct accc_prof_level){"L1", true, 0, measure_sweeps(bench, ceilings->units, 0)};
    if (cached)
        ceilings->levels[ceilings->level_count++] =
            (struct accc_prof_level){"L2", false, (double)cached, measure_sweeps(bench, ceilings->units, cached / 2)};
    ceilings->levels[ceilings->level_count++] = (struct accc_prof_level){"memory", false, 0, memory};
}

static void measure_cpu_levels(struct bench *bench, struct accc_prof_ceilings *ceilings)
{
    for (unsigned i = ceilings->level_count; i-- > 0;) {
        size_t bytes =
            measure_working_set(ceilings, i) < bench->bytes ? measure_working_set(ceilings, i) : bench->bytes;
        size_t length = bytes / ceilings->units / bench->vector_bytes / VECTORS_FOR_A_LANE * VECTORS_FOR_A_LANE;
        ceilings->levels[i].bandwidth =
            measure_blocks(bench, run_kernel, ceilings->units, length ? length : VECTORS_FOR_A_LANE);
    }
}

static double measure_peak(struct bench *bench, int kernel, size_t units, size_t element_bytes)
{
    size_t elements = bench->context.device->limits.is_gpu ? 1 : CPU_VECTOR_BYTES / element_bytes;
    bench->kernel = kernel;
    bench->groups = units * GROUPS_FOR_A_UNIT;
    return measure_best_rate(run_kernel, bench) * (double)(bench->groups * bench->lanes * elements * CHAIN_OPERATIONS);
}

static double measure_launch(struct bench *bench)
{
    enum { TRIALS = 32 };
    bench->kernel = PATTERN_SCALE;
    bench->groups = 1;
    double best = run_kernel(bench, 0);
    for (int i = 0; i < TRIALS; i++) {
        double seconds = run_kernel(bench, 0);
        best = seconds < best ? seconds : best;
    }
    return best;
}

/* Measures the bandwidth between the device and pinned host memory, in both directions. */
static void measure_link(struct bench *bench, struct accc_prof_ceilings *ceilings)
{
    enum { TRIALS = 4 };
    size_t bytes = LINK_BYTES < bench->bytes ? LINK_BYTES : bench->bytes;
    cl_int status;
    cl_mem pinned = opencl.CreateBuffer(bench->context.handle, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status);
    if (!check(bench, status))
        return;
    void *host = opencl.EnqueueMapBuffer(bench->queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL,
                                         NULL, &status);
    for (int i = 0; i < 2 * TRIALS && check(bench, status); i++) {
        double *best = i % 2 ? &ceilings->upload : &ceilings->download;
        int64_t began = clock_now();
        status = i % 2 ? opencl.EnqueueWriteBuffer(bench->queue, bench->data, CL_TRUE, 0, bytes, host, 0, NULL, NULL)
                       : opencl.EnqueueReadBuffer(bench->queue, bench->data, CL_TRUE, 0, bytes, host, 0, NULL, NULL);
        check(bench, opencl.Finish(bench->queue));
        double rate = (double)bytes * SECOND / (double)(clock_now() - began + 1);
        *best = rate > *best ? rate : *best;
    }
    if (host)
        check(bench, opencl.EnqueueUnmapMemObject(bench->queue, pinned, host, 0, NULL, NULL));
    check(bench, opencl.Finish(bench->queue));
    opencl.ReleaseMemObject(pinned);
}

const char *measure_opencl(const struct device_description *description, struct accc_prof_ceilings *ceilings)
{
    const struct opencl_device *device = description->handle;
    if (device->is_simulator)
        return "";
    bool is_gpu = device->limits.is_gpu;
    size_t wanted = is_gpu ? LARGEST_GPU_SET : measure_working_set(ceilings, ceilings->level_count - 1);
    size_t lanes = device->limits.lanes_along[0] < GPU_LANES ? device->limits.lanes_along[0] : GPU_LANES;
    struct bench bench = {.context = {.device = device, .backend = &opencl_backend},
                          .bytes = memory_round_up(
                              wanted < device->memory_bytes / 8 ? wanted : device->memory_bytes / 8, CPU_VECTOR_BYTES),
                          .vector_bytes = is_gpu ? GPU_VECTOR_BYTES : CPU_VECTOR_BYTES,
                          .lanes = is_gpu ? lanes : 1};
    if (open_bench(&bench)) {
        ceilings->double_peak = measure_peak(&bench, DOUBLE_CHAINS, ceilings->units, sizeof(double));
        ceilings->single_peak = measure_peak(&bench, SINGLE_CHAINS, ceilings->units, sizeof(float));
        ceilings->launch_seconds = measure_launch(&bench);
        (is_gpu ? measure_gpu_levels : measure_cpu_levels)(&bench, ceilings);
        if (device->has_own_memory)
            measure_link(&bench, ceilings);
    }
    close_bench(&bench);
    if (bench.status == CL_SUCCESS)
        return NULL;
    return loader_is_out_of_memory(bench.status) ? "it has too little memory free"
                                                 : "its OpenCL driver refused the kernels that do so";
}
