/* The Bessel functions of POSIX, which OpenCL lacks. The formulas are those of Abramowitz and Stegun's handbook: a
 * recurrence for small arguments, and an asymptotic series for large ones. Both give an absolute error of a few units
 * in the last place of the function's amplitude. */

/* From here on, the asymptotic series reaches double precision before its terms start to grow. */
#define ACC_BESSEL_LARGE 25.0
/* Below this, the first term of the power series is exact. */
#define ACC_BESSEL_TINY 0x1p-30
#define ACC_EULER_GAMMA 0.57721566490153286061

typedef struct {
    double j, y;
} acc_bessel_pair;

/* J and Y of order 0 or 1, by Hankel's expansion (9.2.5 to 9.2.10). The phase comes from the sine and cosine of x
 * itself, because subtracting a multiple of pi from a large x would round. */
static inline acc_bessel_pair acc_bessel_large(int order, double x)
{
    if (isinf(x))
        return (acc_bessel_pair){0, 0};
    double p = 1, q = 0, term = 1;
    for (int k = 1; fabs(term) > 0x1p-56; k += 2) {
        term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
        q += term;
        term *= ((2 * k + 1) * (2 * k + 1) - 4 * order) / (8 * (k + 1) * x);
        p += term;
    }
    double c, s = sincos(x, &c), amplitude = M_2_SQRTPI / 2 / sqrt(x);
    double cosine = order ? s - c : s + c, sine = order ? -s - c : s - c;
    return (acc_bessel_pair){amplitude * (p * cosine - q * sine), amplitude * (p * sine + q * cosine)};
}

/* J of any order by Miller's method, which runs the recurrence down from a much higher order and then scales the result
 * by 9.1.46. For order 0 or 1, Neumann's series (9.1.88) gives Y from the same terms. */
static inline acc_bessel_pair acc_bessel_downwards(long order, double x)
{
    double reach = fmax((double)order, x), above = 0, here = 1, wanted = 0, total = 0, series = 0;
    for (long k = (long)(reach + 12 * cbrt(reach)) + 12; k > 0; k--) {
        wanted = k == order ? here : wanted;
        total += k & 1 ? 0 : 2 * here;
        if (k > 1 && (k & 1) == order) {
            double m = (double)(k >> 1);
            series += (k & 2 ? -here : here) * (order ? k / (m * (m + 1)) : 2 / m);
        }
        double below = 2 * k / x * here - above;
        double scale = fabs(below) > 0x1p500 ? 0x1p-500 : 1;
        above = here * scale;
        here = below * scale;
        wanted *= scale;
        total *= scale;
        series *= scale;
    }
    wanted = order ? wanted : here;
    total += here;
    double y = (log(x / 2) + ACC_EULER_GAMMA - order) * wanted - series - (order ? here / x : 0);
    return (acc_bessel_pair){wanted / total, M_2_PI * y / total};
}

/* J and Y of order 0 or 1, where x is positive. */
static inline acc_bessel_pair acc_bessel(int order, double x)
{
    if (x >= ACC_BESSEL_LARGE)
        return acc_bessel_large(order, x);
    if (x >= ACC_BESSEL_TINY)
        return acc_bessel_downwards(order, x);
    return order ? (acc_bessel_pair){x / 2, -M_2_PI / x}
                 : (acc_bessel_pair){1, M_2_PI * (log(x) - M_LN2 + ACC_EULER_GAMMA)};
}

/* Runs the recurrence 9.1.27 up from orders 0 and 1. That is stable for Y, and for J while the order is below x. */
static inline double acc_bessel_upwards(long order, double x, double below, double here)
{
    for (long k = 1; k < order && !isinf(here); k++) {
        double above = 2 * k / x * here - below;
        below = here;
        here = above;
    }
    return here;
}

static inline double acc_jn(int n, double x)
{
    long order = n < 0 ? -(long)n : n;
    double size = fabs(x), result = 1;
    if (isnan(x))
        return x;
    if (order < 2)
        result = acc_bessel((int)order, size).j;
    else if (size >= ACC_BESSEL_LARGE && order < size)
        result = acc_bessel_upwards(order, size, acc_bessel_large(0, size).j, acc_bessel_large(1, size).j);
    else if (size >= ACC_BESSEL_TINY)
        result = acc_bessel_downwards(order, size).j;
    else
        for (long k = 1; k <= order && result != 0; k++)
            result *= size / (2 * k);
    return (n & 1) && (n < 0) != (signbit(x) != 0) ? -result : result;
}

static inline double acc_yn(int n, double x)
{
    long order = n < 0 ? -(long)n : n;
    if (!(x >= 0))
        return NAN;
    double result = acc_bessel(order != 0, fabs(x)).y;
    if (order > 1)
        result = acc_bessel_upwards(order, x, acc_bessel(0, x).y, result);
    return n < 0 && (n & 1) ? -result : result;
}

#define acc_j0(x) acc_jn(0, x)
#define acc_j1(x) acc_jn(1, x)
#define acc_y0(x) acc_yn(0, x)
#define acc_y1(x) acc_yn(1, x)
#define acc_jnf(n, x) ((float)acc_jn(n, x))
#define acc_ynf(n, x) ((float)acc_yn(n, x))
#define acc_j0f(x) acc_jnf(0, x)
#define acc_j1f(x) acc_jnf(1, x)
#define acc_y0f(x) acc_ynf(0, x)
#define acc_y1f(x) acc_ynf(1, x)
