/* Enlarges the main thread's stack. */
#ifndef LIBACC_BASE_STACK_H
#define LIBACC_BASE_STACK_H

/* Lets the stack grow to 1 GiB, if the hard limit allows. Programs written for PGI's compiler keep large arrays on the
 * stack, and expect to be run after `ulimit -s unlimited`. Called on the main thread, before main. */
void stack_enlarge(void);

#endif
