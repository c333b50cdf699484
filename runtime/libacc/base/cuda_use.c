/* Looks for signs that the program calls CUDA. A shared CUDA library shows up among the loaded files. A static one
 * shows only on the link's command line, which accc passes on through accc_link_cuda. */
#include "runtime/libacc/base/cuda_use.h"

#include "accc_abi.h"
#include "runtime/libacc/base/bindings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_uint link_signs;
static bool is_likely;

void cuda_use_note_link(unsigned signs)
{
    atomic_fetch_or(&link_signs, signs);
}

bool cuda_use_is_declared(void)
{
    return atomic_load(&link_signs) != 0;
}

static void look_for_signs(void)
{
    static const char *const libraries[] = {"libcuda.so",     "libcudart.so", "libcublas.so",   "libcublasLt.so",
                                            "libcufft.so",    "libcurand.so", "libcusolver.so", "libcusparse.so",
                                            "libcutensor.so", "libcudnn.so",  "libnccl.so",     NULL};
    static const char *const routines[] = {"acc_get_current_cuda_device", "acc_get_current_cuda_context",
                                           "acc_get_cuda_stream", "acc_set_cuda_stream", NULL};
    is_likely = (atomic_load(&link_signs) & ACCC_CUDA_LIBRARY) || bindings_have_library(libraries) ||
                bindings_have_import(routines);
}

bool cuda_use_is_likely(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_for_signs);
    return is_likely;
}
