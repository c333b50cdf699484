/* PGI's header for math in device code. With accc, device code simply calls the functions of <math.h>. */
#ifndef ACCELMATH_H
#define ACCELMATH_H

#include <math.h>

#endif
