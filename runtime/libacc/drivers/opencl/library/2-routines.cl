/* Support for the lane versions of routines, which all the work-items of a work-group call together. Only a kernel can
 * declare local memory, so it lends two arrays to its callees. Lanes exchange values through acc_slots, and acc_frame
 * is a stack for the variables that they share. Constants printed before each routine say how many words of each array
 * it needs, including its callees' needs. */
#define ACC_LARGER(a, b) ((a) > (b) ? (a) : (b))

#define ACC_ROUTINE_LANES                    \
    enum { acc_is_alone = ACC_LONE_GANGS };  \
    const acc_launch acc_shape = acc->shape; \
    ACC_GROUP_GANGS

/* Different routines use the same words of the stack for different types. With one lane there are no barriers, so this
 * compiler barrier keeps one routine's stores from moving before another's loads. */
#if ACC_LONE_GANGS && !defined(ACC_OCLGRIND)
#define ACC_OPEN_FRAME __asm__ volatile("" ::: "memory")
#else
#define ACC_OPEN_FRAME
#endif
