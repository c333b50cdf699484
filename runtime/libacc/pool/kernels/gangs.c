/* Weighs a kernel's work against the cost of involving more threads. */
#include "runtime/libacc/pool/kernels/gangs.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/sizes.h"

#include <limits.h>

enum {
    /* Operations that take about twice as long as handing a job to the pool and getting it back. */
    LEAST_SHARED_WORK = 8192,
    /* One more thread costs far less than the first. If neighbouring loops get the same threads, then each thread
     * finds its part of their arrays in its own cache. */
    WORK_FOR_A_THREAD = 512,
    /* When iterations differ in cost, each thread gets several gangs, so that the last gang to finish is only a small
     * part of a thread's work. */
    BALANCED_GANGS_FOR_A_THREAD = 16,
    WORK_FOR_A_BALANCED_GANG = 16384,
    /* If a gang's partial results have more bytes than this, initialising and combining those of extra gangs costs more
     * than balancing saves. */
    LARGEST_BALANCED_PARTIAL = 4096
};

/* The number of parts that the work is worth dividing into; at least one. */
static unsigned long worthwhile_parts(const struct accc_shape *shape)
{
    if (shape->trips[0] < 0)
        return ULONG_MAX;
    unsigned long parts = (unsigned long)shape->trips[0], work;
    if (shape->work >= 0 && !__builtin_mul_overflow(parts, (unsigned long)shape->work, &work))
        parts = work < LEAST_SHARED_WORK ? 1 : smaller(parts, work / WORK_FOR_A_THREAD);
    return parts ? parts : 1;
}

bool gangs_need_one_thread(const struct accc_shape *shape)
{
    return worthwhile_parts(shape) == 1 || (shape->gangs[0] == 1 && shape->gangs[1] <= 1 && shape->gangs[2] <= 1);
}

bool gangs_are_brief(const struct accc_shape *shape)
{
    long work;
    return shape->trips[0] >= 0 && shape->work >= 0 && !__builtin_mul_overflow(shape->trips[0], shape->work, &work) &&
           work < LEAST_SHARED_WORK;
}

unsigned gangs_threads_for(double work, unsigned width)
{
    double parts = work / WORK_FOR_A_THREAD;
    return work < LEAST_SHARED_WORK ? 1 : parts >= width ? width : (unsigned)parts;
}

static unsigned long requested_size(const struct accc_shape *shape, int dimension)
{
    return shape->gangs[dimension] > 0 ? (unsigned long)shape->gangs[dimension] : 1;
}

/* The limit is num_gangs times num_workers times vector_length: a program that sets these has chosen them for a GPU,
 * and expects that much parallelism in total. num_gangs(1) is kept exactly, since the program may rely on the one
 * gang's private variables keeping their values through the whole loop. */
unsigned long gangs_allowed(const struct accc_shape *shape)
{
    unsigned long allowed = requested_size(shape, 0);
    if (allowed == 1)
        return shape->gangs[0] == 1 ? 1 : UINT_MAX;
    allowed = smaller(allowed, UINT_MAX);
    if (shape->workers > 1)
        allowed = smaller(allowed * smaller((unsigned long)shape->workers, UINT_MAX), UINT_MAX);
    if (shape->vector_length > 1)
        allowed = smaller(allowed * smaller((unsigned long)shape->vector_length, UINT_MAX), UINT_MAX);
    return allowed;
}

/* How many gangs each thread gets when iterations differ in cost. All threads get the same number, so that each starts
 * on the same block of iterations as it does in other kernels. */
static unsigned long gangs_for_a_thread(const struct accc_shape *shape, unsigned long threads)
{
    unsigned long each = BALANCED_GANGS_FOR_A_THREAD, work;
    if (shape->trips[0] >= 0 && shape->work >= 0 && !__builtin_mul_overflow(shape->trips[0], shape->work, &work))
        each = smaller(each, work / threads / WORK_FOR_A_BALANCED_GANG);
    return each ? each : 1;
}

struct gangs gangs_choose(const struct accc_kernel *kernel, const struct accc_shape *shape, unsigned width)
{
    unsigned long inner = requested_size(shape, 0), middle = requested_size(shape, 1), last = requested_size(shape, 2);
    unsigned long outer, count;
    if (__builtin_mul_overflow(middle, last, &outer) || __builtin_mul_overflow(inner, outer, &count) ||
        count > UINT_MAX)
        error_fatal(kernel->site, ERROR_INVALID_ARGUMENT, "num_gangs asks for more than %u gangs", UINT_MAX);

    unsigned long parts = worthwhile_parts(shape), wanted = smaller(parts, width);
    bool is_uneven = (kernel->cpu_flags & ACCC_KERNEL_UNEVEN) && wanted > 1;
    if (is_uneven && shape->partial_bytes <= LARGEST_BALANCED_PARTIAL)
        wanted = smaller(parts, wanted * gangs_for_a_thread(shape, wanted));

    if (shape->gangs[0] <= 0 && outer > 1)
        inner = wanted > outer ? wanted / outer : 1;
    else if (shape->gangs[0] <= 0)
        inner = wanted;
    else if ((kernel->cpu_flags & ACCC_KERNEL_ANY_GANGS) && outer == 1)
        inner = smaller(gangs_allowed(shape), wanted);
    count = inner * outer;
    unsigned threads = (unsigned)smaller(smaller(parts, width), count);
    return (struct gangs){count, {inner, middle, last}, threads, is_uneven && count > threads};
}
