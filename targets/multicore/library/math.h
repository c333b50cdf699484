/* libm for SIMD loops. fmax and fmin are selections, which the host compiler vectorises without -ffast-math. The
 * `_number` forms are for a first argument that is never a NaN, and are one instruction. */
#ifndef ACCC_LIBRARY_MATH_H
#define ACCC_LIBRARY_MATH_H

static __inline__ __attribute__((always_inline, unused)) double __acc_fmax_number(double a, double b)
{
    return b > a ? b : a;
}

static __inline__ __attribute__((always_inline, unused)) double __acc_fmin_number(double a, double b)
{
    return b < a ? b : a;
}

static __inline__ __attribute__((always_inline, unused)) float __acc_fmaxf_number(float a, float b)
{
    return b > a ? b : a;
}

static __inline__ __attribute__((always_inline, unused)) float __acc_fminf_number(float a, float b)
{
    return b < a ? b : a;
}

static __inline__ __attribute__((always_inline, unused)) double __acc_fmax(double a, double b)
{
    double larger = __acc_fmax_number(a, b);
    return a != a ? b : larger;
}

static __inline__ __attribute__((always_inline, unused)) double __acc_fmin(double a, double b)
{
    double smaller = __acc_fmin_number(a, b);
    return a != a ? b : smaller;
}

static __inline__ __attribute__((always_inline, unused)) float __acc_fmaxf(float a, float b)
{
    float larger = __acc_fmaxf_number(a, b);
    return a != a ? b : larger;
}

static __inline__ __attribute__((always_inline, unused)) float __acc_fminf(float a, float b)
{
    float smaller = __acc_fminf_number(a, b);
    return a != a ? b : smaller;
}

/* libmvec's cube root may miss an exact one by a few units in the last place. An exact one has the digits of a float.
 */
static __inline__ __attribute__((always_inline, unused)) double __acc_exact_cube_root(double cube, double root)
{
    double rounded = (float)root;
    return rounded * rounded * rounded == cube ? rounded : root;
}

/* Likewise its common logarithm of a power of ten, by one unit. */
static __inline__ __attribute__((always_inline, unused)) double __acc_exact_log10(double logarithm)
{
    double whole = (int)(float)(__builtin_fabs(logarithm) < 400 ? logarithm : 0);
    return __builtin_fabs(logarithm - whole) < __builtin_fabs(whole) * 2.3e-16 ? whole : logarithm;
}

/* Its sine and cosine may miss 1 and -1 in either direction. These round the last two units away. */
static __inline__ __attribute__((always_inline, unused)) double __acc_exact_peak(double wave)
{
    return __builtin_fabs(wave) > (double)0.9999999999999996669L ? __builtin_copysign(1, wave) : wave;
}

static __inline__ __attribute__((always_inline, unused)) float __acc_exact_peakf(float wave)
{
    return __builtin_fabsf(wave) > 0.99999982f ? __builtin_copysignf(1, wave) : wave;
}

/* Unlike libmvec's, this is exact if the sum of the squares is. The scales are 2 to the power of -600 and 600. The
 * suffixes keep -fsingle-precision-constant off them. */
static __inline__ __attribute__((always_inline, unused)) double __acc_hypot(double a, double b)
{
    const double down = (double)2.409919865102884e-181L, up = (double)4.149515568880993e180L;
    double size = __builtin_fabs(a) + __builtin_fabs(b);
    double scale = size > (double)1e130L ? down : size < (double)1e-130L ? up : 1;
    double back = size > (double)1e130L ? up : size < (double)1e-130L ? down : 1;
    double length = __builtin_sqrt(a * scale * (a * scale) + b * scale * (b * scale)) * back;
    return (__builtin_fabs(a) == __builtin_inf()) | (__builtin_fabs(b) == __builtin_inf()) ? __builtin_inf() : length;
}

/* -0 when rounding downwards, and else +0. Compilers fold the difference of two constants whatever the options say. */
static __inline__ __attribute__((unused)) double __acc_cancelled_zero(void)
{
    volatile double one = 1;
    return one - one;
}

#endif
