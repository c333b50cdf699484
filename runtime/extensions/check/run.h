/* One run of a kernel's reference. Its clock ticks at each iteration and each new local object, and a tag says at which
 * time and by which access a cell was used. That is too little for a report, which wants indices and subscripts; but
 * a reference changes only shadows, so it can be replayed up to the tag. One runs at a time, under the checker's lock.
 */
#ifndef EXTENSIONS_CHECK_RUN_H
#define EXTENSIONS_CHECK_RUN_H

#include "accc_check.h"
#include "runtime/extensions/check/report.h"
#include "runtime/extensions/check/shadow.h"

#include <setjmp.h>

enum { TAG_SITE_BITS = 20 };

/* A sum or product whose terms the kernel may take in another order. */
struct accumulation {
    double steps; /* each weighed by its type's precision */
    double magnitude;
};

/* A loop in progress. */
struct level {
    const struct accc_check_loop *loop;
    uint64_t start, iteration; /* the times of its first and its current iteration; or UINT64_MAX */
    long index;
};

struct exemption {
    struct range range;
    size_t depth; /* of the loops around its accesses, at least */
    bool rounds;
    struct accumulation accumulation;
};

/* An access that has been made in this run. */
struct site {
    struct accc_check_access *access;
    struct area *area; /* its last, or null */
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
    unsigned long waits; /* loads that another thread could answer, since anything changed */
    struct site *sites;
    struct level *levels;
    struct exemption *exemptions;
    struct conflict *conflicts;
    size_t site_count, depth, exemption_count, conflict_count;
    size_t site_capacity, level_capacity, exemption_capacity, conflict_capacity;

    struct held_pointer held_pointers[HELD_POINTER_SLOTS]; /* the latest, by a hash of the pointer */

    bool has_several_gangs; /* which all run the code outside gang loops */
    size_t gang_depth;      /* of the outermost gang loop in progress, or 0 */
    bool has_absent_data;   /* some access has used host memory that a GPU would not have */
    bool is_unordered;      /* what the kernel writes may rightly be anything */
    /* By how much the kernel's floating-point values may rightly differ. */
    double absolute_noise, relative_noise;
    struct accumulation atomics;

    /* In a replay, which tests nothing: what to look for, and what has been found. */
    uint64_t wanted_tag;
    const char *wanted_address;
    struct moment found;
};

extern struct run run;

/* It reports flawed data at once, and leaves conflicts for dependence_report. */
enum run_end run_reference(const struct accc_check_kernel *kernel, struct device *device,
                           const struct device_launch *launch);
/* Replays it, up to the access that left that tag at that address. The shadows' data is then of no use. */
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
