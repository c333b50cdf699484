/* NVIDIA's way for a program to hear of a run-time error. */
#include "openacc.h"
#include "runtime/libacc/base/error.h"

void acc_set_error_routine(void (*routine)(char *))
{
    error_set_routine(routine);
}
