/* The kernels that a task set can name. Each reads one array and writes another, and is queued with its copies. */
#ifndef KERNELS_H
#define KERNELS_H

struct kernel {
    const char *name;
    int rank;    /* the arrays have size^rank elements */
    int largest; /* size */
    void (*queue)(int size, const double *restrict in, double *restrict out, int queue);
};

/* It ends with a null name. */
extern const struct kernel kernels[];

#endif
