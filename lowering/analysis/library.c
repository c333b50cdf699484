/* Tables of the library functions whose behaviour the analyses rely on. */
#include "lowering/analysis/library.h"

/* Each also has a float and a long double version. */
static const char *const pure_math[] = {
    "acos",   "acosh",  "asin",      "asinh",     "atan",   "atan2",     "atanh",   "cabs",  "cacos",  "cacosh",
    "carg",   "casin",  "casinh",    "catan",     "catanh", "cbrt",      "ccos",    "ccosh", "ceil",   "cexp",
    "cimag",  "clog",   "conj",      "copysign",  "cos",    "cosh",      "cpow",    "cproj", "creal",  "csin",
    "csinh",  "csqrt",  "ctan",      "ctanh",     "erf",    "erfc",      "exp",     "exp10", "exp2",   "expm1",
    "fabs",   "fdim",   "floor",     "fma",       "fmax",   "fmin",      "fmod",    "hypot", "ilogb",  "ldexp",
    "lgamma", "llrint", "llround",   "log",       "log10",  "log1p",     "log2",    "logb",  "lrint",  "lround",
    "pow",    "rint",   "nearbyint", "nextafter", "round",  "remainder", "scalbln", "sin",   "scalbn", "sinh",
    "sqrt",   "tan",    "tanh",      "tgamma",    "trunc",  "nexttoward"};

/* These are pure too. C does not reserve their names, so a function is one of them only if <math.h> declared it. */
static const char *const bessel_functions[] = {"j0", "j1", "jn", "y0", "y1", "yn"};

static const char *const storing_math[] = {"frexp", "modf", "remquo", "sincos"};

static const char *const pure_others[] = {
    "abs",       "labs",           "llabs",     "imaxabs",     "div",           "ldiv",        "lldiv",    "isnan",
    "isinf",     "isinf_sign",     "isfinite",  "isnormal",    "signbit",       "signbitf",    "signbitl", "fpclassify",
    "isgreater", "isgreaterequal", "isless",    "islessequal", "islessgreater", "isunordered", "inf",      "inff",
    "infl",      "huge_val",       "huge_valf", "huge_vall",   "nan",           "nanf",        "nanl",     "complex",
    "expect",    "popcount",       "popcountl", "popcountll",  "clz",           "clzl",        "clzll",    "ctz",
    "ctzl",      "ctzll",          "ffs",       "ffsl",        "ffsll",         "parity",      "parityl",  "parityll",
    "bswap16",   "bswap32",        "bswap64"};

/* Functions that only generated code calls. */
static const char *const pure_helpers[] = {"acc_rebase",         "accc_thread_count",  "accc_current_target",
                                           "__acc_steps_beyond", "__acc_last_passing", "__acc_last_passingf"};

static const char *find_name(const char *const *table, size_t count, const char *name, size_t length)
{
    for (size_t i = 0; i < count; i++)
        if (table[i][0] == name[0] && !strncmp(table[i], name, length) && !table[i][length])
            return table[i];
    return NULL;
}

static const char *find_in_any_precision(const char *const *table, size_t count, const char *name)
{
    size_t length = strlen(name);
    const char *found = find_name(table, count, name, length);
    if (!found && length > 1 && strchr("fl", name[length - 1]))
        return find_name(table, count, name, length - 1);
    return found;
}

static const char *math_name(const char *name)
{
    const char *found = find_in_any_precision(pure_math, COUNT_OF(pure_math), name);
    return found ? found : find_in_any_precision(storing_math, COUNT_OF(storing_math), name);
}

static bool is_absolute_value(const char *name)
{
    return !strcmp(name, "abs") || !strcmp(name, "labs") || !strcmp(name, "llabs");
}

/* libclang lacks gcc's `__builtin_j0`, and takes it for an undeclared function that returns an int. A `routine`
 * directive suggests that the program defines the name itself, in another file. */
static const char *bessel_name(const struct function *function)
{
    return function->type->has_prototype && !function->routine
               ? find_in_any_precision(bessel_functions, COUNT_OF(bessel_functions), function->name)
               : NULL;
}

/* nvc knows these without a declaration. */
static enum position_kind position_named(const char *name)
{
    return !strcmp(name, "__pgi_gangidx") || !strcmp(name, "__pgi_blockidx")      ? POSITION_GANG
           : !strcmp(name, "__pgi_vectoridx") || !strcmp(name, "__pgi_threadidx") ? POSITION_LANE
           : !strcmp(name, "__pgi_workeridx")                                     ? POSITION_WORKER
                                                                                  : POSITION_NONE;
}

const char *library_name(const struct function *function)
{
    static const char prefix[] = "__builtin_";
    if (!function || function->is_renamed)
        return NULL;
    const char *name = function->name;
    if (!strncmp(name, prefix, strlen(prefix)))
        return name + strlen(prefix);
    if (function->is_library)
        return name;
    bool is_reserved = math_name(name) || is_absolute_value(name) || position_named(name);
    return !function->body && !function->is_static && is_reserved ? name : NULL;
}

const char *library_math_name(const struct function *function)
{
    const char *name = library_name(function);
    return !name ? NULL : math_name(name) ? math_name(name) : bessel_name(function);
}

enum position_kind library_position(const struct function *function)
{
    const char *name = library_name(function);
    return name ? position_named(name) : POSITION_NONE;
}

bool library_is_pure(const struct function *function)
{
    const char *name = library_name(function);
    return name && (find_in_any_precision(pure_math, COUNT_OF(pure_math), name) || bessel_name(function) ||
                    find_name(pure_others, COUNT_OF(pure_others), name, strlen(name)) ||
                    find_name(pure_helpers, COUNT_OF(pure_helpers), name, strlen(name)));
}

bool library_stores_results(const struct function *function)
{
    const char *name = library_name(function);
    return name && find_in_any_precision(storing_math, COUNT_OF(storing_math), name);
}

bool library_defers_updates(const struct function *function)
{
    static const char prefix[] = "__acc_defer_";
    const char *name = library_name(function);
    return name && !strncmp(name, prefix, strlen(prefix));
}

/* The functions in the libmvec of the glibc that accc was built with. */
static const char *const vector_functions[] = {
    "",
#if defined(__x86_64__) && defined(__GLIBC__)
    "cos",   "exp",   "log",   "pow",   "sin",
#if __GLIBC_PREREQ(2, 35)
    "acos",  "acosh", "asin",  "asinh", "atan",  "atan2", "atanh", "cbrt", "cosh", "erf",  "erfc",
    "exp10", "exp2",  "expm1", "hypot", "log10", "log1p", "log2",  "sinh", "tan",  "tanh",
#endif
#endif
};

bool library_has_vector_version(const char *name)
{
    if (!name)
        return false;
    name = !strcmp(name, "sincos") || !strcmp(name, "cexp") ? "sin" : !strcmp(name, "cabs") ? "hypot" : name;
    for (size_t i = 0; i < COUNT_OF(vector_functions); i++)
        if (!strcmp(name, vector_functions[i]))
            return true;
    return false;
}
