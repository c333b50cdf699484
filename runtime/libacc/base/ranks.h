/* The processes of a parallel job that run on this machine, as its launcher describes them in the environment. */
#ifndef LIBACC_BASE_RANKS_H
#define LIBACC_BASE_RANKS_H

struct local_ranks {
    unsigned own, count;  /* 0 of 1 for a process that is alone */
    const char *variable; /* that gave `own`, or null */
};

struct local_ranks ranks_on_this_machine(void);

/* This process's rank in the whole job; negative if it is not one of several. */
long ranks_own_in_job(void);

#endif
