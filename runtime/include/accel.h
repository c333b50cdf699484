/* The runtime header of the PGI Accelerator model, from which OpenACC grew. */
#ifndef ACCEL_H
#define ACCEL_H

#include <openacc.h>

/* The two routines that OpenACC renamed. */
#define acc_set_device acc_set_device_type
#define acc_get_device acc_get_device_type

#endif
