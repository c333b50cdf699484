/* The real functions of libm that OpenCL lacks, declares differently or rounds too loosely, and long double. */

/* A driver's sin and cos may fail to return exactly 1 or -1. So near those values, each is computed from the other
 * function, which is close to 0 there and whose error then does not matter. NVIDIA's and PoCL's versions do not need
 * this. */
#if (defined(ACC_GENERIC) && !defined(ACC_NVIDIA)) || defined(cl_intel_vec_len_hint)
#define ACC_PEAK(result, other, epsilon) \
    (fabs(result) > 1 - 8 * (epsilon) ? copysign(1 - (other) * (other) / 2, result) : (result))
#else
#define ACC_PEAK(result, other, epsilon) (result)
#endif

#define ACC_DEFINE_MATH(type, suffix, epsilon)                                                                   \
    static inline type acc_frexp##suffix(type x, acc_any int *exponent)                                          \
    {                                                                                                            \
        int found;                                                                                               \
        type fraction = frexp(x, &found);                                                                        \
        *exponent = found;                                                                                       \
        return fraction;                                                                                         \
    }                                                                                                            \
    static inline type acc_modf##suffix(type x, acc_any type *whole)                                             \
    {                                                                                                            \
        *whole = trunc(x);                                                                                       \
        return copysign(isinf(x) ? 0 : x - trunc(x), x);                                                         \
    }                                                                                                            \
    static inline type acc_remquo##suffix(type x, type y, acc_any int *quotient)                                 \
    {                                                                                                            \
        int found;                                                                                               \
        type rest = remquo(x, y, &found);                                                                        \
        *quotient = found;                                                                                       \
        return rest;                                                                                             \
    }                                                                                                            \
    static inline void acc_sincos##suffix(type x, acc_any type *sine, acc_any type *cosine)                      \
    {                                                                                                            \
        type across, up = sincos(x, &across);                                                                    \
        *sine = ACC_PEAK(up, across, epsilon);                                                                   \
        *cosine = ACC_PEAK(across, up, epsilon);                                                                 \
    }                                                                                                            \
    static inline type acc_sin##suffix(type x)                                                                   \
    {                                                                                                            \
        type result = sin(x);                                                                                    \
        return ACC_PEAK(result, cos(x), epsilon);                                                                \
    }                                                                                                            \
    static inline type acc_cos##suffix(type x)                                                                   \
    {                                                                                                            \
        type result = cos(x);                                                                                    \
        return ACC_PEAK(result, sin(x), epsilon);                                                                \
    }                                                                                                            \
    static inline type acc_scalbln##suffix(type x, long exponent)                                                \
    {                                                                                                            \
        return ldexp(x, (int)clamp(exponent, -9999L, 9999L));                                                    \
    }                                                                                                            \
    static inline type acc_nexttoward##suffix(type x, double y)                                                  \
    {                                                                                                            \
        return x == y || isnan(y) ? (type)y : nextafter(x, (type)(y > x ? INFINITY : -INFINITY));                \
    }                                                                                                            \
    static inline type acc_square##suffix(type x)                                                                \
    {                                                                                                            \
        return x * x;                                                                                            \
    }                                                                                                            \
    static inline int acc_isinf_sign##suffix(type x)                                                             \
    {                                                                                                            \
        return !isinf(x) ? 0 : x < 0 ? -1 : 1;                                                                   \
    }                                                                                                            \
    static inline int acc_fpclassify##suffix(int nan, int infinite, int normal, int subnormal, int zero, type x) \
    {                                                                                                            \
        return isnan(x) ? nan : isinf(x) ? infinite : isnormal(x) ? normal : x == 0 ? zero : subnormal;          \
    }

ACC_DEFINE_MATH(double, , DBL_EPSILON)
ACC_DEFINE_MATH(float, f, FLT_EPSILON)

/* A driver's pow, exp10, log2, log10 and hypot may be a few units in the last place away from an exact integer result,
 * and a cast to an integer would then be off by 1. These versions return the exact integer. */
static inline double acc_round_off(double result, double units)
{
    double whole = rint(result);
    return fabs(result - whole) <= fabs(result) * (units * DBL_EPSILON) ? whole : result;
}

static inline double acc_pow(double x, double y)
{
    double result = pow(x, y);
    return x == rint(x) && 2 * y == rint(2 * y) ? acc_round_off(result, 2) : result;
}

static inline double acc_exp10(double x)
{
    double result = exp10(x);
    return x == rint(x) ? acc_round_off(result, 2) : result;
}

static inline double acc_log2(double x)
{
    int exponent;
    return frexp(x, &exponent) == 0.5 ? exponent - 1 : log2(x);
}

static inline double acc_log10(double x)
{
    return acc_round_off(log10(x), 1);
}

static inline double acc_hypot(double x, double y)
{
    double result = hypot(x, y);
    return x == rint(x) && y == rint(y) ? acc_round_off(result, 2) : result;
}

/* A float has too few digits to spare for that rounding, so a result that may be an integer is recomputed in double. */
static inline bool acc_may_be_whole(float result, float x, float y)
{
    return x == rint(x) && y == rint(y) && fabs(result - rint(result)) < fabs(result) * (4 * FLT_EPSILON);
}

static inline float acc_powf(float x, float y)
{
    float result = pow(x, y);
    return acc_may_be_whole(result, x, 2 * y) ? (float)pow((double)x, (double)y) : result;
}

static inline float acc_exp10f(float x)
{
    float result = exp10(x);
    return acc_may_be_whole(result, x, 0) ? (float)exp10((double)x) : result;
}

static inline float acc_log2f(float x)
{
    int exponent;
    return frexp(x, &exponent) == 0.5f ? exponent - 1 : log2(x);
}

static inline float acc_log10f(float x)
{
    float result = log10(x);
    return acc_may_be_whole(result, x, 0) ? (float)log10((double)x) : result;
}

static inline float acc_hypotf(float x, float y)
{
    float result = hypot(x, y);
    return acc_may_be_whole(result, x, y) ? (float)sqrt((double)x * x + (double)y * y) : result;
}

/* Returns -0 in a way that the optimiser cannot see through. */
static inline float acc_negative_zero(void)
{
    volatile float zero = -0.0f;
    return zero;
}

/* long double. It is stored in the host's 80-bit format, and converted to double for arithmetic. */
typedef struct {
    ulong significand;
    ushort exponent; /* the top bit is the sign */
} __attribute__((aligned(16))) acc_long_double;

static inline double acc_narrow(acc_long_double x)
{
    int exponent = x.exponent & 0x7fff;
    double size = exponent == 0x7fff ? (x.significand << 1 ? NAN : INFINITY)
                                     : ldexp((double)x.significand, exponent - 16383 - 63);
    return x.exponent >> 15 ? -size : size;
}

static inline acc_long_double acc_widen(double x)
{
    ulong bits = as_ulong(x), fraction = bits << 12 >> 1;
    int exponent = bits >> 52 & 0x7ff, shift = clz(fraction);
    acc_long_double wide = {fraction | 1UL << 63, exponent == 0x7ff ? 0x7fff : exponent - 1023 + 16383};
    if (exponent == 0) {
        wide.significand = fraction << shift;
        wide.exponent = fraction ? 16383 - 1022 - shift : 0;
    }
    wide.exponent |= bits >> 63 << 15;
    return wide;
}
