/* The state of one run of a kernel's reference. Only one runs at a time, under the checker's lock.
 *
 * The run has a clock, which ticks at each iteration and each new local object. Each access leaves a tag in the memory
 * cells that it uses, made of the time and a number for the access. A report also needs the loop indices and
 * subscripts, which a tag does not hold. To get them, the reference is replayed up to that tag. This is safe because a
 * reference changes only shadow memory. */
#ifndef EXTENSIONS_CHECK_RUN_H
#define EXTENSIONS_CHECK_RUN_H

#include "accc_check.h"
#include "runtime/extensions/check/report.h"
#include "runtime/extensions/check/shadow.h"

#include <setjmp.h>

enum { TAG_SITE_BITS = 20 };

/* A sum or product whose terms the kernel may take in another order. */
struct accumulation {
    double steps; /* the number of terms, each weighted by its type's epsilon */
    double magnitude;
};

/* A loop in progress. */
struct level {
    const struct accc_check_loop *loop;
    uint64_t start, iteration; /* when its first and its current iteration began; UINT64_MAX before the first */
    long index;
};

struct exemption {
    struct range range;
    size_t depth; /* it applies to loops at this depth or deeper */
    bool rounds;
    struct accumulation accumulation;
};

/* A load or store in the reference's code that this run has executed. */
struct site {
    struct accc_check_access *access;
    struct area *area; /* the area that it last used, or null */
    unsigned generation;
    unsigned reported;         /* a bit for each enum mistake */
    const void *absent_origin; /* with MISTAKE_ABSENT: the pointer that led to the data */
};

/* An access as a report describes it. */
struct moment {
    const struct accc_check_access *access;
    struct report_text object;
    struct report_text iteration; /* " in iteration i = 1, j = 2", or empty */
    const char *address;
};

/* Two accesses to `address` in different iterations of a loop. */
struct conflict {
    const struct accc_check_loop *loop;
    const char *address;
    uint64_t first;
    struct moment second;
    bool first_writes, second_writes;
};

/* A pointer that was loaded from data in a clause. */
struct held_pointer {
    const void *pointer;
    const struct mapping *holder;
};

enum { HELD_POINTER_SLOTS = 251 };

enum run_end { RUN_FINISHED, RUN_ABANDONED, RUN_OUTSIDE };

struct run {
    const struct accc_check_kernel *kernel;
    const struct device_launch *launch;
    struct shadow shadow;
    jmp_buf exit;

    uint64_t clock;
    uint64_t random;
    unsigned long waits; /* volatile and atomic loads since anything last changed */
    struct site *sites;
    struct level *levels;
    struct exemption *exemptions;
    struct conflict *conflicts;
    size_t site_count, depth, exemption_count, conflict_count;
    size_t site_capacity, level_capacity, exemption_capacity, conflict_capacity;

    struct held_pointer held_pointers[HELD_POINTER_SLOTS]; /* the latest, by a hash of the pointer */

    bool has_several_gangs; /* the kernel has several gangs, which all run the code outside gang loops */
    size_t gang_depth;      /* of the outermost gang loop in progress, or 0 */
    bool has_absent_data;   /* some access has used host memory that a GPU would not have */
    bool is_unordered;      /* the results depend on order or timing, and so are not compared */
    /* How far the kernel's floating-point values may legitimately differ from the reference's. */
    double absolute_noise, relative_noise;
    struct accumulation atomics;

    /* Used in a replay, which tests nothing: the access to look for, and its description once found. */
    uint64_t wanted_tag;
    const char *wanted_address;
    struct moment found;
};

extern struct run run;

/* Runs the reference. Stale and unwritten data are reported at once, and conflicts are kept for dependence_report. */
enum run_end run_reference(const struct accc_check_kernel *kernel, struct device *device,
                           const struct device_launch *launch);
/* Replays the reference up to the access that left this tag at this address, and describes that access. Afterwards the
 * shadow memory no longer holds the reference's results. */
struct moment run_recall(uint64_t tag, const char *address);
void run_clear(void);

_Noreturn void run_abandon(enum run_end end);
struct moment run_moment(const struct accc_check_access *access, const void *address, const long *subscripts);

static inline bool run_is_replay(void)
{
    return run.wanted_tag;
}

static inline uint64_t tag_time(uint64_t tag)
{
    return tag >> TAG_SITE_BITS;
}

static inline struct site *tag_site(uint64_t tag)
{
    return &run.sites[tag & ((1U << TAG_SITE_BITS) - 1)];
}

#endif
