/* fmax and fmin written as conditional expressions, which need no call and which the host compiler can vectorise. The
 * `_number` forms require a first argument that is not a NaN, and compile to one instruction. */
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

/* Returns 1 - 1, which is -0 when rounding downwards and +0 otherwise. The volatile keeps compilers from folding the
 * subtraction, which they do whatever the options say. */
static __inline__ __attribute__((unused)) double __acc_cancelled_zero(void)
{
    volatile double one = 1;
    return one - one;
}

#endif
