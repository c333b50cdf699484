/* Reads CPU quotas from the cgroup file system. */
#include "runtime/libacc/pool/quota.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number at `position` (0 or 1) on a file's first line. Returns 0 if the file is missing or has no number there, as
 * with "max". */
static long read_number(const char *folder, const char *name, int position)
{
    char path[PATH_MAX + 32], text[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *next = fgets(text, sizeof text, file);
    fclose(file);
    long number = 0;
    for (int i = 0; next && i <= position; i++)
        number = strtol(next, &next, 10);
    return number;
}

/* One group's quota, rounded down. If spinning threads used more than the quota, Linux would stop them all until the
 * next period. */
static unsigned group_limit(const char *folder, bool is_unified)
{
    long quota = read_number(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long period = is_unified ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    if (quota <= 0 || period <= 0)
        return 0;
    return quota < period ? 1 : (unsigned)(quota / period);
}

static unsigned tighter(unsigned a, unsigned b)
{
    return a == 0 || (b != 0 && b < a) ? b : a;
}

/* The smallest quota of a group and its ancestors. Inside a container, the root of the mount may be a group part of the
 * way down the path, so some of the folders may be missing. Those set no limit. */
static unsigned ancestors_limit(const char *mount, const char *controllers, char *group)
{
    unsigned limit = 0;
    for (;;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
        limit = tighter(limit, group_limit(folder, *controllers == '\0'));
        char *slash = strrchr(group, '/');
        if (!slash)
            return limit;
        *slash = '\0';
    }
}

static bool lists_cpu(const char *controllers)
{
    char list[256];
    snprintf(list, sizeof list, ",%s,", controllers);
    return strstr(list, ",cpu,") != NULL;
}

unsigned quota_processors(const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "re");
    if (!file)
        return 0;
    unsigned limit = 0;
    char line[PATH_MAX / 2];
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group && (*controllers == '\0' || lists_cpu(controllers)))
            limit = tighter(limit, ancestors_limit(mount, controllers, group));
    }
    fclose(file);
    return limit;
}
