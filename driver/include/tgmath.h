/* Type-generic math (C11 7.25), for files that accc translates. gcc's own header rests on __builtin_tgmath, which
 * libclang takes for an undeclared function that returns int, and clang's on overloads. Here a call is a _Generic
 * selection among the ordinary functions, which device code can call. */
#ifndef ACCC_TGMATH_H
#define ACCC_TGMATH_H

#include <complex.h>
#include <math.h>

/* A value of the type that an argument counts as: an integer counts as a double. */
#define __accc_typed(x)                                \
    _Generic((x),                                      \
        float: 0.0f,                                   \
        long double: 0.0L,                             \
        float _Complex: (float _Complex)0,             \
        double _Complex: (double _Complex)0,           \
        long double _Complex: (long double _Complex)0, \
        default: 0.0)

#define __accc_real(name, value) (__extension__ _Generic((value), float: name##f, long double: name##l, default: name))
#define __accc_any(name, complex_name, value)   \
    (__extension__ _Generic((value),            \
         float: name##f,                        \
         long double: name##l,                  \
         float _Complex: complex_name##f,       \
         double _Complex: complex_name,         \
         long double _Complex: complex_name##l, \
         default: name))

#define acos(x) __accc_any(acos, cacos, x)(x)
#define asin(x) __accc_any(asin, casin, x)(x)
#define atan(x) __accc_any(atan, catan, x)(x)
#define acosh(x) __accc_any(acosh, cacosh, x)(x)
#define asinh(x) __accc_any(asinh, casinh, x)(x)
#define atanh(x) __accc_any(atanh, catanh, x)(x)
#define cos(x) __accc_any(cos, ccos, x)(x)
#define sin(x) __accc_any(sin, csin, x)(x)
#define tan(x) __accc_any(tan, ctan, x)(x)
#define cosh(x) __accc_any(cosh, ccosh, x)(x)
#define sinh(x) __accc_any(sinh, csinh, x)(x)
#define tanh(x) __accc_any(tanh, ctanh, x)(x)
#define exp(x) __accc_any(exp, cexp, x)(x)
#define log(x) __accc_any(log, clog, x)(x)
#define sqrt(x) __accc_any(sqrt, csqrt, x)(x)
#define fabs(x) __accc_any(fabs, cabs, x)(x)
#define pow(x, y) __accc_any(pow, cpow, __accc_typed(x) + __accc_typed(y))(x, y)

#define carg(x) __accc_any(carg, carg, x)(x)
#define cimag(x) __accc_any(cimag, cimag, x)(x)
#define conj(x) __accc_any(conj, conj, x)(x)
#define cproj(x) __accc_any(cproj, cproj, x)(x)
#define creal(x) __accc_any(creal, creal, x)(x)

#define atan2(x, y) __accc_real(atan2, __accc_typed(x) + __accc_typed(y))(x, y)
#define cbrt(x) __accc_real(cbrt, x)(x)
#define ceil(x) __accc_real(ceil, x)(x)
#define copysign(x, y) __accc_real(copysign, __accc_typed(x) + __accc_typed(y))(x, y)
#define erf(x) __accc_real(erf, x)(x)
#define erfc(x) __accc_real(erfc, x)(x)
#define exp2(x) __accc_real(exp2, x)(x)
#define expm1(x) __accc_real(expm1, x)(x)
#define fdim(x, y) __accc_real(fdim, __accc_typed(x) + __accc_typed(y))(x, y)
#define floor(x) __accc_real(floor, x)(x)
#define fma(x, y, z) __accc_real(fma, __accc_typed(x) + __accc_typed(y) + __accc_typed(z))(x, y, z)
#define fmax(x, y) __accc_real(fmax, __accc_typed(x) + __accc_typed(y))(x, y)
#define fmin(x, y) __accc_real(fmin, __accc_typed(x) + __accc_typed(y))(x, y)
#define fmod(x, y) __accc_real(fmod, __accc_typed(x) + __accc_typed(y))(x, y)
#define frexp(x, y) __accc_real(frexp, x)(x, y)
#define hypot(x, y) __accc_real(hypot, __accc_typed(x) + __accc_typed(y))(x, y)
#define ilogb(x) __accc_real(ilogb, x)(x)
#define ldexp(x, y) __accc_real(ldexp, x)(x, y)
#define lgamma(x) __accc_real(lgamma, x)(x)
#define llrint(x) __accc_real(llrint, x)(x)
#define llround(x) __accc_real(llround, x)(x)
#define log10(x) __accc_real(log10, x)(x)
#define log1p(x) __accc_real(log1p, x)(x)
#define log2(x) __accc_real(log2, x)(x)
#define logb(x) __accc_real(logb, x)(x)
#define lrint(x) __accc_real(lrint, x)(x)
#define lround(x) __accc_real(lround, x)(x)
#define nearbyint(x) __accc_real(nearbyint, x)(x)
#define nextafter(x, y) __accc_real(nextafter, __accc_typed(x) + __accc_typed(y))(x, y)
#define nexttoward(x, y) __accc_real(nexttoward, x)(x, y)
#define remainder(x, y) __accc_real(remainder, __accc_typed(x) + __accc_typed(y))(x, y)
#define remquo(x, y, z) __accc_real(remquo, __accc_typed(x) + __accc_typed(y))(x, y, z)
#define rint(x) __accc_real(rint, x)(x)
#define round(x) __accc_real(round, x)(x)
#define scalbn(x, y) __accc_real(scalbn, x)(x, y)
#define scalbln(x, y) __accc_real(scalbln, x)(x, y)
#define tgamma(x) __accc_real(tgamma, x)(x)
#define trunc(x) __accc_real(trunc, x)(x)

#endif
