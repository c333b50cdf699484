/* Keeps CUDA working until the program has finished with it. When CUDA's driver starts, it registers an exit handler
 * that shuts it down. That handler would run before the program's destructors, and before any exit handlers that the
 * program registered earlier, although those may still use the device. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_CUDA_TEARDOWN_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_CUDA_TEARDOWN_H

/* Call this before starting CUDA's driver. Any exit handlers that `library` registers from now on will run after all of
 * the program's. */
void teardown_postpone(void *library);

#endif
