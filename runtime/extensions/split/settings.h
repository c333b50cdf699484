/* What ACC_SPLIT, ACC_SCHEDULE and accc_split.h ask for. */
#ifndef EXTENSIONS_SPLIT_SETTINGS_H
#define EXTENSIONS_SPLIT_SETTINGS_H

#include "accc_abi.h"
#include "accc_split.h"

#include <stdbool.h>

enum { ALL_TENTHS = 10 };

struct policy {
    accc_select_function *select; /* null if there is no policy, and queues start their kernels as they come */
    void *context;
};

/* Whether the user wants co-scheduling. Once devices have been set up without it, the API cannot turn it on. */
bool settings_want_split(void);
/* The reason why a program with these targets cannot use co-scheduling, or null if it can. */
const char *settings_obstacle(unsigned targets);

/* The class that the process, or the calling thread, has asked for: 0 to 10, or ACCC_SPLIT_AUTO. */
int settings_process_tenths(void);
int settings_thread_tenths(void);
struct policy settings_policy(void);

/* accc_set_split and accc_set_select. */
void settings_set_split(const struct accc_site *site, int tenths);
void settings_set_select(const struct accc_site *site, accc_select_function *select, void *context);

#endif
