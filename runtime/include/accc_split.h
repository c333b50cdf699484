/* accc's extensions for sharing work between the thread pool and an OpenCL device. They need a program compiled with
 * -ta=opencl,multicore. Calling either of the first two functions before the first directive turns sharing on, as
 * ACC_SPLIT does. */
#ifndef ACCC_SPLIT_H
#define ACCC_SPLIT_H

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ACCC_SPLIT_AUTO = -1,   /* learn each kernel's class */
    ACCC_SPLIT_DEFAULT = -2 /* as ACC_SPLIT says, and without it ACCC_SPLIT_AUTO */
};

/* The class of the kernels that the calling thread launches from now on: how many tenths of the outer loop, from 0 to
 * 10, go to the OpenCL device. */
void accc_set_split(int tenths);

enum accc_choice { ACCC_KEEP_WAITING, ACCC_RUN_ON_POOL, ACCC_RUN_ON_OPENCL, ACCC_RUN_SPLIT };

/* A kernel at the head of an async queue. Later releases may add fields at the end. */
struct accc_task {
    const char *file, *function;
    int line;
    int tenths; /* its class. One that cannot be split has 0 or 10 */
    long iterations;
    int needs_opencl;        /* it cannot run on the pool */
    enum accc_choice choice; /* ACCC_KEEP_WAITING until a select function changes it */
};

/* Called when a kernel becomes ready or a device falls idle, with the ready kernels in the order of their arrival. It
 * may start one kernel on each free device, or one on both with ACCC_RUN_SPLIT, and must start some kernel if both are
 * free. Calls do not overlap. It may not use OpenACC. */
typedef void accc_select_function(struct accc_task *const *ready, int count, int pool_is_free, int opencl_is_free,
                                  void *context);

/* Null stands for what ACC_SCHEDULE says. Kernels that are already queued keep the function that they had. */
void accc_set_select(accc_select_function *select, void *context);

/* The policies of ACC_SCHEDULE. They ignore `context`. */
accc_select_function accc_select_baseline, accc_select_lookahead, accc_select_adbias;

#ifdef __cplusplus
}
#endif

#endif
