/* Room on the main thread's stack. */
#ifndef LIBACC_BASE_STACK_H
#define LIBACC_BASE_STACK_H

/* Lets it hold up to 1 GiB, where the hard limit allows: programs written for PGI's compiler keep their grids there,
 * and were run after `ulimit -s unlimited`. Called on the main thread, before main. */
void stack_enlarge(void);

#endif
