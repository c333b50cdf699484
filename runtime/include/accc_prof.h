/* accc's extension of the profiling interface in acc_prof.h. docs/profiling.md describes it.
 *
 * The standard's events tell a tool when work is queued. This extension adds when the work ran, how much it did, and
 * the best that the device could do. The built-in tools (ACC_TIME, ACC_TRACE, ACC_ROOFLINE and ACC_NOTIFY) use only
 * these two headers. Later releases may add fields to the end of a struct. This file is valid C89 and C++. */
#ifndef ACCC_PROF_H
#define ACCC_PROF_H

#include "acc_prof.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Events. Register them like the standard's. In their callbacks' arguments, only `event_type` is set ---- */

/* A device has finished some work. The callback runs on the thread that submitted the work, which may hold libacc's
 * locks. Register it before the device starts; otherwise kernels are timed by the host's clock. */
#define accc_ev_finished ((acc_event_t)(acc_ev_last + 1))
/* Like accc_ev_finished, but only for work that no standard event announced: a slice of a launch, or a copy that libacc
 * added. */
#define accc_ev_unforeseen ((acc_event_t)(acc_ev_last + 2))
/* A thread of the pool has run its share of a kernel. The callback runs on that thread. */
#define accc_ev_gangs ((acc_event_t)(acc_ev_last + 3))
/* The last event. It comes at exit, or after an error's message. acc_toggle cannot turn it off. */
#define accc_ev_end ((acc_event_t)(acc_ev_last + 4))

/* ---- The details of an event, which `describe` returns ---- */

struct accc_prof_place {
    const char *file;     /* null for a library routine, or if it is unknown */
    const char *function; /* the library routine, or the function that contains the directive; or null */
    int line;             /* for a launch with counts, the line of the kernel's own loop */
};

struct accc_prof_device {
    const void *handle; /* null if the event has no device. The handle of a released part may be reused */
    const void *whole;  /* for a part, the handle of the whole device; otherwise the same as `handle` */
    acc_device_t type;
    const char *type_name, *name;
    int number;
    int may_divide; /* the thread pool may run this device's launches, or slices of them */
};

enum accc_work {
    accc_work_none,
    accc_work_launch,
    accc_work_upload,
    accc_work_download,
    accc_work_copy, /* within a device */
    accc_work_zero,
    accc_work_prepare /* the host's preparation of a launch, if it takes long: mostly building the program */
};

enum {
    accc_counts_single = 1,        /* the operations are on floats, not doubles */
    accc_counts_unknown_trips = 2, /* some loop is counted as one iteration */
    accc_counts_indirect = 4       /* `moved_bytes` leaves out accesses whose addresses depend on data */
};

/* The compiler's estimate of the work in a launch. */
struct accc_prof_counts {
    unsigned flags;
    double operations;     /* floating-point operations */
    double accessed_bytes; /* the total of all loads and stores */
    double moved_bytes;    /* counts each element once if it is read, and once if it is written */
    double held_bytes;     /* counts each element that is used once */
};

/* An event. This struct and its strings are valid only until the callback returns. */
struct accc_prof_event {
    struct accc_prof_place place;
    struct accc_prof_device device;
    int async;
    /* Times in nanoseconds on CLOCK_MONOTONIC. They are when the work began and ended. For one of the standard's end
     * events, they are the time of its start event and the present time. */
    int64_t began, ended;
    int is_after_error; /* for accc_ev_end */

    /* The rest is set for finished work, and for the standard's launch events. */
    enum accc_work work;
    int is_added;     /* it is a slice or a copy that libacc added */
    const char *name; /* the name of the variable or the kernel, or null */
    size_t bytes;     /* the size of a copy */
    /* Identifies the kernel, for as long as its library is loaded. accc_ev_gangs sets only this and the times. */
    const void *code;
    /* The outer loop's iterations from `first` up to, but not including, `end` were run, out of `all`. `all` is
     * negative if it is unknown. */
    long first, end, all;
    int has_counts;
    struct accc_prof_counts counts;
};

/* ---- Ceilings: the best that a device can do. Rates are per second ---- */

struct accc_prof_level {
    char name[8];
    int is_private;   /* each core has its own cache at this level */
    double capacity;  /* bytes that stay at this level from one kernel to the next, over all cores */
    double bandwidth; /* bytes read plus bytes written */
};

struct accc_prof_ceilings {
    char processor[128]; /* the processor's model, if the device is the host's cores */
    unsigned units;      /* threads or compute units */
    unsigned level_count;
    struct accc_prof_level levels[4]; /* the fastest first, and memory last */
    double double_peak, single_peak;
    double upload, download; /* bandwidth to and from the device; 0 unless it is across a link such as PCIe */
    double launch_seconds;   /* the time to launch an empty kernel */
};

/* ---- The functions ---- */

struct accc_prof {
    int valid_bytes;
    /* Returns the details of the event. Pass it the callback's first argument. */
    const struct accc_prof_event *(*describe)(acc_callback_info *info);
    /* Turns on counts for later launches. With `may_wait`, libacc also reads loop bounds that are in a device's memory,
     * which makes it wait for the launch's queue. */
    void (*count)(int may_wait);
    /* The threads or compute units of a device. */
    unsigned (*units)(const void *handle);
    /* Gets the ceilings for `units` units of a whole device. If they are not in the cache and `may_measure` is set,
     * they are measured and then cached. Measure an accelerator as it starts, while it still has free memory. Returns 0
     * if the ceilings are unknown. */
    int (*ceilings)(const void *whole, unsigned units, int may_measure, struct accc_prof_ceilings *ceilings);
    /* This process's rank in a parallel job, or -1 if it is not part of one. */
    long (*rank)(void);
    /* Ends the program as libacc's own errors do. */
    void (*fail)(acc_error_t code, const char *message);
};

/* acc_prof_lookup("accc_prof") returns a function of this type. Other OpenACC implementations return null. */
typedef const struct accc_prof *(*accc_prof_function)(void);

#ifdef __cplusplus
}
#endif

#endif
