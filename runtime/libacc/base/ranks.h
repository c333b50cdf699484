/* Tells which rank of a parallel job, such as an MPI job, this process is, and how many ranks run on this machine. The
 * job's launcher (mpirun or srun, for example) gives both in environment variables. */
#ifndef LIBACC_BASE_RANKS_H
#define LIBACC_BASE_RANKS_H

struct local_ranks {
    unsigned own, count;  /* this rank's index and the number of ranks; 0 and 1 outside a job */
    const char *variable; /* the environment variable that gave `own`, or null */
};

struct local_ranks ranks_on_this_machine(void);

/* This process's rank in the whole job; negative if it is not one of several. */
long ranks_own_in_job(void);

#endif
