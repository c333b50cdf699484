/* acc_set_error_routine, NVIDIA's extension by which a program is told of a fatal run-time error. */
#include "openacc.h"
#include "runtime/libacc/base/error.h"

void acc_set_error_routine(void (*routine)(char *))
{
    error_set_routine(routine);
}
