/* The sums behind ACC_TIME and ACC_ROOFLINE: one row for each kernel and each transfer, on each device. */
#ifndef EXTENSIONS_TOOLS_LEDGER_H
#define EXTENSIONS_TOOLS_LEDGER_H

#include "runtime/extensions/tools/page.h"

/* A device as it was when it worked. A part may be gone by the end. */
struct worker {
    const void *whole;
    acc_device_t type;
    const char *type_name;
    int number;
    unsigned units;
    const char *name;
};

struct row {
    /* What it is. The strings are copies, since a row may outlive its module, and only the place's may be null. */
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
    double seconds; /* since the process began */
    bool is_childs;
};

void ledger_start(void);
void ledger_forget(void);
/* A copy of the sums so far, which is never freed. */
struct ledger ledger_close(bool may_measure);

/* The device's name, and what it is made of. */
void ledger_add_title(struct page *page, const struct account *account);

/* What a row could do at best. */
struct verdict {
    const char *bound; /* the ceiling that limits it; null if that cannot be told */
    double share;      /* of that limit, where 1 is all */
    bool is_at_least;  /* its counts leave something out */
};

struct verdict ledger_judge(const struct account *account, const struct row *row);

#endif
