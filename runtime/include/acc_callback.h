/* The name that acc_prof.h has had since OpenACC 3.2. */
#ifndef ACC_CALLBACK_H
#define ACC_CALLBACK_H

#include "acc_prof.h"

#endif
