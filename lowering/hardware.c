/* The table of devices. OpenCL's figures suit every GPU, since the device is not known until the program runs. */
#include "lowering/hardware.h"

struct hardware hardware_of(const struct compile_options *options, enum device_kind kind)
{
    enum processor processor = options->processor;
    const struct hardware table[DEVICE_KIND_COUNT] = {
        [DEVICE_CPU] = {"cpu", DEVICE_CPU,
                        .vector_bytes = processor == PROCESSOR_AVX512 ? 64
                                        : processor == PROCESSOR_AVX2 ? 32
                                                                      : 16,
                        .vector_registers = processor == PROCESSOR_AVX512 ? 32 : 16,
                        .has_vector_types = options->host_version >= 11,
                        .has_square_roots = processor >= PROCESSOR_SSE2,
                        .has_masked_memory = processor >= PROCESSOR_AVX2,
                        .has_fma = processor >= PROCESSOR_AVX2 && options->has_fma,
                        .has_mask_registers = processor == PROCESSOR_AVX512, .cache_line = 64, .runs_host_code = true,
                        .has_long_double = true, .has_exception_flags = true, .has_growing_stack = true,
                        .variable_bytes = 64 << 10, .stack_bytes = UINT64_MAX},
        [DEVICE_OPENCL] = {"opencl", DEVICE_OPENCL, .has_work_items = true, .warp = 32, .warp_line = 128,
                           .block_lanes = 256, .local_bytes = 24 << 10, .variable_bytes = 8 << 10,
                           .stack_bytes = 256 << 10 /* NVIDIA's GPUs allow twice this */},
    };
    return table[kind];
}
