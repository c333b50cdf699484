/* accc's extensions for sharing work between the thread pool and an OpenCL device. docs/scheduling.md describes them.
 * They need a program that is compiled with -ta=opencl,multicore. Calling accc_set_split or accc_set_select before the
 * first directive turns sharing on, as ACC_SPLIT does. */
#ifndef ACCC_SPLIT_H
#define ACCC_SPLIT_H

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ACCC_SPLIT_AUTO = -1,   /* libacc learns the best split for each kernel */
    ACCC_SPLIT_DEFAULT = -2 /* use ACC_SPLIT, or ACCC_SPLIT_AUTO if that is not set */
};

/* Sets how the kernels that the calling thread launches from now on are split. `tenths`, from 0 to 10, is how many
 * tenths of the outer loop's iterations go to the OpenCL device. This number is called the kernel's class. */
void accc_set_split(int tenths);

enum accc_choice { ACCC_KEEP_WAITING, ACCC_RUN_ON_POOL, ACCC_RUN_ON_OPENCL, ACCC_RUN_SPLIT };

/* A kernel at the head of an async queue. Later releases may add fields at the end. */
struct accc_task {
    const char *file, *function;
    int line;
    int tenths; /* its class; 0 or 10 for a kernel that cannot be split */
    long iterations;
    int needs_opencl;        /* it cannot run on the pool */
    enum accc_choice choice; /* ACCC_KEEP_WAITING until a select function changes it */
};

/* A select function decides which kernels run next, and where. It is called when a kernel becomes ready or a device
 * becomes idle, with the ready kernels in order of arrival. By setting their `choice`, it may start one kernel on each
 * free device, or one on both with ACCC_RUN_SPLIT. If both devices are free, it must start some kernel. Calls never
 * overlap. The function must not use OpenACC. */
typedef void accc_select_function(struct accc_task *const *ready, int count, int pool_is_free, int opencl_is_free,
                                  void *context);

/* Sets the select function. Null restores the policy that ACC_SCHEDULE names. Kernels that are already queued keep the
 * function that they had. */
void accc_set_select(accc_select_function *select, void *context);

/* The select functions that ACC_SCHEDULE can name. They ignore `context`. */
accc_select_function accc_select_baseline, accc_select_lookahead, accc_select_adbias;

#ifdef __cplusplus
}
#endif

#endif
