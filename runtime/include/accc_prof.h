/* accc's extension of acc_prof.h, which docs/profiling.md describes. The standard's events tell when work is queued;
 * this tells when it ran, how much it did, and what the device could do at best. ACC_TIME, ACC_TRACE, ACC_ROOFLINE and
 * ACC_NOTIFY use nothing else. Later releases may add fields to the end of a struct. This file is C89 and C++. */
#ifndef ACCC_PROF_H
#define ACCC_PROF_H

#include "acc_prof.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Events. They are registered like the standard's, but of a callback's arguments only `event_type` is set ---- */

/* A device has finished some work. It comes on the thread that gave the work to the device, which may hold libacc's
 * locks. Register it before the device starts, or kernels are timed by the host's clock. */
#define accc_ev_finished ((acc_event_t)(acc_ev_last + 1))
/* The same, but only for work that no standard event described: a slice of a launch, or a copy that libacc added. */
#define accc_ev_unforeseen ((acc_event_t)(acc_ev_last + 2))
/* A thread of the pool has run its share of a kernel. It comes on that thread. */
#define accc_ev_gangs ((acc_event_t)(acc_ev_last + 3))
/* The last event, at exit or after an error's message. No toggle turns it off. */
#define accc_ev_end ((acc_event_t)(acc_ev_last + 4))

/* ---- What any event can be asked ---- */

struct accc_prof_place {
    const char *file;     /* null for a library routine, or if it is unknown */
    const char *function; /* the routine, or the function that has the directive; or null */
    int line;             /* for a launch, that of the kernel's own loop if there are counts */
};

struct accc_prof_device {
    const void *handle; /* null if the event has no device. A released part's may be used again */
    const void *whole;  /* the handle of the device that it is a part of, or its own */
    acc_device_t type;
    const char *type_name, *name;
    int number;
    int may_divide; /* the pool may run its launches, or slices of them */
};

enum accc_work {
    accc_work_none,
    accc_work_launch,
    accc_work_upload,
    accc_work_download,
    accc_work_copy, /* within a device */
    accc_work_zero,
    accc_work_prepare /* the host's part of a launch, when that is long: mostly building the program */
};

enum {
    accc_counts_single = 1,        /* the operations are on floats, not doubles */
    accc_counts_unknown_trips = 2, /* some loop is counted as one iteration */
    accc_counts_indirect = 4       /* `moved_bytes` leaves out accesses whose addresses depend on data */
};

/* The compiler's estimate of a launch. */
struct accc_prof_counts {
    unsigned flags;
    double operations;     /* floating-point ones */
    double accessed_bytes; /* of every load and store */
    double moved_bytes;    /* each element that it reads once, and each that it writes once */
    double held_bytes;     /* each element once */
};

/* It and its strings last until the callback returns. */
struct accc_prof_event {
    struct accc_prof_place place;
    struct accc_prof_device device;
    int async;
    /* Nanoseconds on CLOCK_MONOTONIC: of the work, or for a standard end event from its start event until now. */
    int64_t began, ended;
    int is_after_error; /* for accc_ev_end */

    /* For the work that has finished, and for the standard's launch events. */
    enum accc_work work;
    int is_added;     /* it is a slice or a copy that libacc added */
    const char *name; /* of the variable or the kernel, or null */
    size_t bytes;     /* of a copy */
    const void *code; /* tells kernels apart while their library is loaded. accc_ev_gangs has only this and the times */
    long first, end, all; /* the outer loop's iterations from `first` to before `end`; `all` is negative if unknown */
    int has_counts;
    struct accc_prof_counts counts;
};

/* ---- What a device can do at best. Rates are per second ---- */

struct accc_prof_level {
    char name[8];
    int is_private;   /* each core has its own */
    double capacity;  /* bytes that stay in it from one kernel to the next, on all cores together */
    double bandwidth; /* bytes read plus bytes written */
};

struct accc_prof_ceilings {
    char processor[128]; /* its model, for the host's own cores */
    unsigned units;      /* threads or compute units */
    unsigned level_count;
    struct accc_prof_level levels[4]; /* the fastest first, and memory last */
    double double_peak, single_peak;
    double upload, download; /* 0 unless the device is across a link */
    double launch_seconds;   /* of a kernel with nothing to do */
};

/* ---- The functions ---- */

struct accc_prof {
    int valid_bytes;
    /* For the first argument of a callback. */
    const struct accc_prof_event *(*describe)(acc_callback_info *info);
    /* Gives later launches their counts. With `may_wait`, libacc also reads loop bounds that lie in a device's memory,
     * for which it waits for the launch's queue. */
    void (*count)(int may_wait);
    /* The threads or compute units of a device. */
    unsigned (*units)(const void *handle);
    /* For so many units of a whole device. They are measured the first time, if `may_measure`, and then kept in the
     * cache. An accelerator should be measured as it starts, while it has memory free. Returns 0 if they are unknown.
     */
    int (*ceilings)(const void *whole, unsigned units, int may_measure, struct accc_prof_ceilings *ceilings);
    /* This process's rank in a parallel job, or -1 if it is alone. */
    long (*rank)(void);
    /* Ends the program as libacc's own errors do. */
    void (*fail)(acc_error_t code, const char *message);
};

/* The type of what acc_prof_lookup("accc_prof") returns. Other implementations return null. */
typedef const struct accc_prof *(*accc_prof_function)(void);

#ifdef __cplusplus
}
#endif

#endif
