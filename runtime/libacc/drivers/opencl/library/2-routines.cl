/* The lane versions of routines, which all the work-items of a work-group call together.
 *
 * Only a kernel can declare local memory, so it lends some to its callees: acc_slots, through which lanes exchange
 * values, and acc_frame, a stack of the variables that they share. Constants before each routine say how many words of
 * each it needs, with its callees. */
#define ACC_LARGER(a, b) ((a) > (b) ? (a) : (b))

#define ACC_ROUTINE_LANES                    \
    enum { acc_is_alone = ACC_LONE_GANGS };  \
    const acc_launch acc_shape = acc->shape; \
    ACC_GROUP_GANGS

/* Routines use the same words of the stack for different types. Without barriers, nothing else would keep the compiler
 * from moving one's stores before another's loads. */
#if ACC_LONE_GANGS && !defined(ACC_OCLGRIND)
#define ACC_OPEN_FRAME __asm__ volatile("" ::: "memory")
#else
#define ACC_OPEN_FRAME
#endif
