/* What a device can do at best. It is measured the first time, and kept in the cache of built programs, which is
 * private to its user and written atomically. Rates are per second. */
#ifndef LIBACC_PROFILE_CEILINGS_CEILINGS_H
#define LIBACC_PROFILE_CEILINGS_CEILINGS_H

#include <stdbool.h>

struct device;

enum { MOST_LEVELS = 4 };

struct level {
    char name[8];
    bool is_private;  /* each core has its own */
    double capacity;  /* bytes that stay in it from one kernel to the next, on all cores together */
    double bandwidth; /* bytes read plus bytes written */
};

struct ceilings {
    char processor[128]; /* its model, for the host's own cores */
    unsigned units;      /* threads or compute units */
    unsigned level_count;
    struct level levels[MOST_LEVELS]; /* the fastest first, and memory last */
    double double_peak, single_peak;
    double upload, download; /* 0 unless the device is across a link */
    double launch_seconds;   /* of a kernel with nothing to do */
};

/* ACC_REMEASURE, at the start. */
void ceilings_read_settings(void);

/* For a whole device, not a part. False if they are not known and could not be measured. */
bool ceilings_find(const struct device *device, bool may_measure, struct ceilings *ceilings);

/* The threads or compute units of any device. */
unsigned ceilings_units(const struct device *device);
/* Reduces them to those of a part with so many units, which still has all of what cores share. */
void ceilings_divide(struct ceilings *ceilings, unsigned units);

#endif
