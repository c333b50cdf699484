/* Complex numbers, laid out as the host's. The functions of complex.h are computed in double for every precision.
 * Branch cuts and signed zeros follow C11 7.3, and the operators its annex G. */

#define ACC_DEFINE_COMPLEX(part)                                                                                       \
    typedef struct {                                                                                                   \
        part re, im;                                                                                                   \
    } acc_complex_##part;                                                                                              \
    static inline acc_complex_##part acc_make_##part(part re, part im)                                                 \
    {                                                                                                                  \
        acc_complex_##part z = {re, im};                                                                               \
        return z;                                                                                                      \
    }                                                                                                                  \
    static inline acc_complex_##part acc_negate_##part(acc_complex_##part a)                                           \
    {                                                                                                                  \
        return acc_make_##part(-a.re, -a.im);                                                                          \
    }                                                                                                                  \
    static inline acc_complex_##part acc_conjugate_##part(acc_complex_##part a)                                        \
    {                                                                                                                  \
        return acc_make_##part(a.re, -a.im);                                                                           \
    }                                                                                                                  \
    static inline acc_complex_##part acc_add_##part(acc_complex_##part a, acc_complex_##part b)                        \
    {                                                                                                                  \
        return acc_make_##part(a.re + b.re, a.im + b.im);                                                              \
    }                                                                                                                  \
    static inline acc_complex_##part acc_subtract_##part(acc_complex_##part a, acc_complex_##part b)                   \
    {                                                                                                                  \
        return acc_make_##part(a.re - b.re, a.im - b.im);                                                              \
    }                                                                                                                  \
    static inline acc_complex_##part acc_add_real_##part(acc_complex_##part a, part b)                                 \
    {                                                                                                                  \
        return acc_make_##part(a.re + b, a.im);                                                                        \
    }                                                                                                                  \
    static inline acc_complex_##part acc_subtract_real_##part(acc_complex_##part a, part b)                            \
    {                                                                                                                  \
        return acc_make_##part(a.re - b, a.im);                                                                        \
    }                                                                                                                  \
    static inline bool acc_is_infinite_##part(acc_complex_##part a)                                                    \
    {                                                                                                                  \
        return isinf(a.re) || isinf(a.im);                                                                             \
    }                                                                                                                  \
    /* An infinity becomes a finite number that points the same way, and any other NaN part becomes zero. */           \
    static inline acc_complex_##part acc_direction_##part(acc_complex_##part a)                                        \
    {                                                                                                                  \
        if (acc_is_infinite_##part(a))                                                                                 \
            return acc_make_##part(copysign((part)isinf(a.re), a.re), copysign((part)isinf(a.im), a.im));              \
        return acc_make_##part(isnan(a.re) ? 0 : a.re, isnan(a.im) ? 0 : a.im);                                        \
    }                                                                                                                  \
    static inline acc_complex_##part acc_scaled_product_##part(acc_complex_##part a, acc_complex_##part b, part scale) \
    {                                                                                                                  \
        return acc_make_##part(scale * (a.re * b.re - a.im * b.im), scale * (a.re * b.im + a.im * b.re));              \
    }                                                                                                                  \
    static inline acc_complex_##part acc_multiply_##part(acc_complex_##part a, acc_complex_##part b)                   \
    {                                                                                                                  \
        acc_complex_##part z = acc_scaled_product_##part(a, b, 1);                                                     \
        if (!isnan(z.re) || !isnan(z.im))                                                                              \
            return z;                                                                                                  \
        if (acc_is_infinite_##part(a) || acc_is_infinite_##part(b) || isinf(a.re * b.re) || isinf(a.im * b.im) ||      \
            isinf(a.re * b.im) || isinf(a.im * b.re))                                                                  \
            return acc_scaled_product_##part(acc_direction_##part(a), acc_direction_##part(b), INFINITY);              \
        return z;                                                                                                      \
    }                                                                                                                  \
    static inline acc_complex_##part acc_multiply_real_##part(acc_complex_##part a, part b)                            \
    {                                                                                                                  \
        return acc_make_##part(a.re * b, a.im * b);                                                                    \
    }                                                                                                                  \
    static inline acc_complex_##part acc_divide_real_##part(acc_complex_##part a, part b)                              \
    {                                                                                                                  \
        return acc_make_##part(a.re / b, a.im / b);                                                                    \
    }                                                                                                                  \
    /* Smith's method. Operands near the largest number are halved first, so that its sums do not overflow. */         \
    static inline acc_complex_##part acc_quotient_##part(acc_complex_##part a, acc_complex_##part b)                   \
    {                                                                                                                  \
        if (isinf(fabs(a.re) + fabs(a.im)) || isinf(fabs(b.re) + fabs(b.im))) {                                        \
            a = acc_multiply_real_##part(a, 0.5f);                                                                     \
            b = acc_multiply_real_##part(b, 0.5f);                                                                     \
        }                                                                                                              \
        bool is_steep = fabs(b.re) < fabs(b.im);                                                                       \
        part ratio = is_steep ? b.re / b.im : b.im / b.re;                                                             \
        if (is_steep)                                                                                                  \
            return acc_divide_real_##part(acc_make_##part(a.re * ratio + a.im, a.im * ratio - a.re),                   \
                                          b.re * ratio + b.im);                                                        \
        return acc_divide_real_##part(acc_make_##part(a.im * ratio + a.re, a.im - a.re * ratio), b.im * ratio + b.re); \
    }                                                                                                                  \
    static inline acc_complex_##part acc_divide_##part(acc_complex_##part a, acc_complex_##part b)                     \
    {                                                                                                                  \
        acc_complex_##part z = acc_quotient_##part(a, b);                                                              \
        if (!isnan(z.re) || !isnan(z.im))                                                                              \
            return z;                                                                                                  \
        if (b.re == 0 && b.im == 0)                                                                                    \
            return acc_multiply_real_##part(a, copysign((part)INFINITY, b.re));                                        \
        bool is_infinite = acc_is_infinite_##part(a) && isfinite(b.re) && isfinite(b.im);                              \
        if (!is_infinite && !(acc_is_infinite_##part(b) && isfinite(a.re) && isfinite(a.im)))                          \
            return z;                                                                                                  \
        return acc_scaled_product_##part(acc_direction_##part(a), acc_conjugate_##part(acc_direction_##part(b)),       \
                                         is_infinite ? INFINITY : 0);                                                  \
    }                                                                                                                  \
    static inline int acc_equal_##part(acc_complex_##part a, acc_complex_##part b)                                     \
    {                                                                                                                  \
        return a.re == b.re && a.im == b.im;                                                                           \
    }

ACC_DEFINE_COMPLEX(float)
ACC_DEFINE_COMPLEX(double)

typedef acc_complex_double acc_complex;

typedef struct {
    acc_long_double re, im;
} acc_complex_long_double;

static inline acc_complex acc_from_complex_float(acc_complex_float z)
{
    return acc_make_double(z.re, z.im);
}

static inline acc_complex_float acc_to_complex_float(acc_complex z)
{
    return acc_make_float(z.re, z.im);
}

static inline acc_complex acc_from_complex_long_double(acc_complex_long_double z)
{
    return acc_make_double(acc_narrow(z.re), acc_narrow(z.im));
}

static inline acc_complex_long_double acc_to_complex_long_double(acc_complex z)
{
    acc_complex_long_double wide = {acc_widen(z.re), acc_widen(z.im)};
    return wide;
}

static inline acc_complex acc_times_i(acc_complex z)
{
    return acc_make_double(-z.im, z.re);
}

static inline acc_complex acc_over_i(acc_complex z)
{
    return acc_make_double(z.im, -z.re);
}

static inline double acc_cabs(acc_complex z)
{
    return acc_hypot(z.re, z.im);
}

static inline double acc_carg(acc_complex z)
{
    return atan2(z.im, z.re);
}

static inline acc_complex acc_cproj(acc_complex z)
{
    return isinf(z.re) || isinf(z.im) ? acc_make_double(INFINITY, copysign(0.0, z.im)) : z;
}

static inline acc_complex acc_cexp(acc_complex z)
{
    double size = exp(z.re), cosine, sine = sincos(z.im, &cosine);
    return acc_make_double(size * cosine, z.im == 0 ? z.im : size * sine);
}

static inline acc_complex acc_clog(acc_complex z)
{
    double size = acc_cabs(z), large = fmax(fabs(z.re), fabs(z.im)), small = fmin(fabs(z.re), fabs(z.im));
    bool is_near_one = size > 0.75 && size < 1.5;
    return acc_make_double(is_near_one ? log1p((large - 1) * (large + 1) + small * small) / 2 : log(size), acc_carg(z));
}

static inline acc_complex acc_cpow(acc_complex z, acc_complex power)
{
    if (z.re == 0 && z.im == 0 && power.re > 0)
        return acc_make_double(0, 0);
    return acc_cexp(acc_multiply_double(power, acc_clog(z)));
}

static inline acc_complex acc_csqrt(acc_complex z)
{
    if (isinf(z.im) || (z.re == 0 && z.im == 0))
        return acc_make_double(fabs(z.im), z.im);
    double large = sqrt(fabs(z.re) / 2 + hypot(z.re / 2, z.im / 2)), small = fabs(z.im) / (2 * large);
    return z.re >= 0 ? acc_make_double(large, copysign(small, z.im)) : acc_make_double(small, copysign(large, z.im));
}

static inline acc_complex acc_csinh(acc_complex z)
{
    return acc_make_double(sinh(z.re) * cos(z.im), z.im == 0 ? z.im : cosh(z.re) * sin(z.im));
}

static inline acc_complex acc_ccosh(acc_complex z)
{
    return acc_make_double(cosh(z.re) * cos(z.im), z.im == 0 ? z.im * copysign(1.0, z.re) : sinh(z.re) * sin(z.im));
}

static inline acc_complex acc_ctanh(acc_complex z)
{
    double cosine, sine = sincos(z.im, &cosine);
    if (fabs(z.re) > 22)
        return acc_make_double(copysign(1.0, z.re), 4 * sine * cosine * exp(-2 * fabs(z.re)));
    double scale = sinh(z.re) * sinh(z.re) + cosine * cosine;
    return acc_make_double(sinh(z.re) * cosh(z.re) / scale, sine * cosine / scale);
}

static inline acc_complex acc_csin(acc_complex z)
{
    return acc_over_i(acc_csinh(acc_times_i(z)));
}

static inline acc_complex acc_ccos(acc_complex z)
{
    return acc_ccosh(acc_times_i(z));
}

static inline acc_complex acc_ctan(acc_complex z)
{
    return acc_over_i(acc_ctanh(acc_times_i(z)));
}

/* The inverses are built from square roots as in Kahan's "Branch cuts for complex elementary functions". */
static inline acc_complex acc_casin(acc_complex z)
{
    acc_complex a = acc_csqrt(acc_make_double(1 - z.re, -z.im)), b = acc_csqrt(acc_make_double(1 + z.re, z.im));
    return acc_make_double(atan2(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re));
}

static inline acc_complex acc_cacos(acc_complex z)
{
    acc_complex a = acc_csqrt(acc_make_double(1 - z.re, -z.im)), b = acc_csqrt(acc_make_double(1 + z.re, z.im));
    return acc_make_double(2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re));
}

static inline acc_complex acc_cacosh(acc_complex z)
{
    acc_complex a = acc_csqrt(acc_make_double(z.re - 1, z.im)), b = acc_csqrt(acc_make_double(z.re + 1, z.im));
    return acc_make_double(asinh(a.re * b.re + a.im * b.im), 2 * atan2(a.im, b.re));
}

static inline acc_complex acc_casinh(acc_complex z)
{
    return acc_over_i(acc_casin(acc_times_i(z)));
}

static inline acc_complex acc_catanh(acc_complex z)
{
    double x = fabs(z.re), square = z.im * z.im;
    return acc_make_double(copysign(log1p(4 * x / ((1 - x) * (1 - x) + square)) / 4, z.re),
                           atan2(2 * z.im, (1 - x) * (1 + x) - square) / 2);
}

static inline acc_complex acc_catan(acc_complex z)
{
    return acc_over_i(acc_catanh(acc_times_i(z)));
}
