/* The real functions of libm that OpenCL lacks or declares differently, and long double. */

#define ACC_DEFINE_MATH(type, suffix)                                                                            \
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
        type found;                                                                                              \
        *sine = sincos(x, &found);                                                                               \
        *cosine = found;                                                                                         \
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

ACC_DEFINE_MATH(double, )
ACC_DEFINE_MATH(float, f)

/* The optimiser cannot see its value. */
static inline float acc_negative_zero(void)
{
    volatile float zero = -0.0f;
    return zero;
}

/* Memory holds the host's 80-bit format, and arithmetic is a double's. */
typedef struct {
    ulong significand;
    ushort exponent; /* under the sign */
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
