#include "targets/opencl/opencl.h"
void opencl_prepare(struct plan *plan)
{
    (void)plan;
}
const char *opencl_print(struct device_code *code)
{
    (void)code;
    return 0;
}
