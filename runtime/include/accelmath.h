/* PGI's header for math in device code. Here device code calls the functions of <math.h> themselves. */
#ifndef ACCELMATH_H
#define ACCELMATH_H

#include <math.h>

#endif
