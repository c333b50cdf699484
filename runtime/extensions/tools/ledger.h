/* The ledger holds the totals that ACC_TIME and ACC_ROOFLINE report: one row for each kernel and each transfer, on each
 * device. */
#ifndef EXTENSIONS_TOOLS_LEDGER_H
#define EXTENSIONS_TOOLS_LEDGER_H

#include "runtime/extensions/tools/page.h"

/* A copy of a device's details, made when it did the work, since a sub-device may be released before the report. */
struct worker {
    const void *whole;
    acc_device_t type;
    const char *type_name;
    int number;
    unsigned units;
    const char *name;
};

struct row {
    /* The row's key. The strings are copies, since a row may outlive its module. Only those in `place` may be null. */
    struct worker worker;
    enum accc_work kind;
    struct accc_prof_place place; /* with the kernel's own line */
    const char *name;             /* of the variable, or the kernel's symbol */

    double count, seconds;
    bool lacks_counts;
    unsigned flags; /* ACCC_COUNTS_ */
    double operations, accessed_bytes, moved_bytes;
    double held_by_moved; /* the sum of each launch's held bytes times its moved ones, for a weighted mean */
};

/* The rows of one device, longest first. */
struct account {
    struct worker worker;
    const struct row *rows;
    size_t row_count;
    double seconds;
    bool has_ceilings;
    struct accc_prof_ceilings ceilings;
};

struct ledger {
    struct account *accounts;
    size_t account_count;
    double seconds; /* since the tools started, or since the fork in a child */
    bool is_childs;
};

void ledger_start(void);
void ledger_forget(void);
/* Returns a sorted copy of the totals so far, which is never freed. */
struct ledger ledger_close(bool may_measure);

/* Adds the device's name, and for the CPU its threads and processor. */
void ledger_add_title(struct page *page, const struct account *account);

/* How a row compares with the best that its device could do. */
struct verdict {
    const char *bound; /* the ceiling that limits it; null if that cannot be told */
    double share;      /* the fraction of that limit that it achieves */
    bool is_at_least;  /* its counts are incomplete, so the share is a lower bound */
};

struct verdict ledger_judge(const struct account *account, const struct row *row);

#endif
