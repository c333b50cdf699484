/* accc_thread_count, which generated host code calls to choose the tile sizes of a loop nest. */
#include "accc_abi.h"
#include "openacc.h"
#include "runtime/libacc/pool/pool.h"

long accc_thread_count(void)
{
    /* A program that runs on a GPU should not pay for starting the pool. */
    const struct pool *pool =
        acc_get_device_type() == acc_device_multicore ? pool_of_process() : pool_of_process_if_any();
    return pool ? pool_width(pool) : 1;
}
