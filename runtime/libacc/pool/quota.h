/* Finds the CPU quota that Linux control groups (cgroups) put on this process, as in a container. */
#ifndef LIBACC_POOL_QUOTA_H
#define LIBACC_POOL_QUOTA_H

/* The quota in whole processors, at least 1; or 0 if there is no limit. It is the smallest quota among the process's
 * groups and their ancestors, in cgroup version 1 or 2. `membership` is a file like /proc/self/cgroup, and `mount` is a
 * folder like /sys/fs/cgroup. */
unsigned quota_processors(const char *membership, const char *mount);

#endif
