/* The CPU time that control groups allow this process. */
#ifndef LIBACC_POOL_QUOTA_H
#define LIBACC_POOL_QUOTA_H

/* In whole processors, at least 1, or 0 without a limit: the least over the process's groups and their ancestors, in
 * version 1 or 2. `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
unsigned quota_processors(const char *membership, const char *mount);

#endif
