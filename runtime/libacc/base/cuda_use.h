/* Detects whether the program calls CUDA itself, besides using OpenACC. */
#ifndef LIBACC_BASE_CUDA_USE_H
#define LIBACC_BASE_CUDA_USE_H

#include <stdbool.h>

/* Records the ACCC_CUDA_ flags that accc_link_cuda was given. */
void cuda_use_note_link(unsigned signs);

/* Whether the program or one of its libraries was linked with -cuda or a CUDA library. This is weak evidence: makefiles
 * pass those options for programs that never call CUDA. */
bool cuda_use_is_declared(void);
/* Whether the program uses a CUDA library or calls OpenACC's CUDA routines. The first call fixes the answer, and must
 * come before OpenCL is opened, because NVIDIA's OpenCL loads a CUDA library itself. */
bool cuda_use_is_likely(void);

#endif
