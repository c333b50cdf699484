/* Computes the trip counts that have no closed formula: for an index that wraps around, or a floating-point limit. The
 * compiler also pastes this file into the host's preprocessed code, so it must be both OpenCL C and C89, and use no
 * macro. */

/* Returns the number of steps after which `at`, which advances by `step` modulo `mask` + 1, first exceeds `last`; or 0
 * if it never does. Only positions that set a new maximum matter. The next such position is reached by the shortest run
 * of steps whose net effect is a forward move that does not wrap. Euclid's algorithm finds these runs in order. */
static __inline__ __attribute__((unused)) unsigned long __acc_steps_beyond(unsigned long at, unsigned long step,
                                                                           unsigned long last, unsigned long mask)
{
    unsigned long forward = step, forward_steps = 1, back = mask - step + 1, back_steps = 1, steps = 0, times;
    if (!step || last == mask)
        return 0;
    while (at <= last) {
        unsigned long room = mask - at;
        if (forward <= room) {
            times = (last - at) / forward;
            times += room - times * forward >= forward;
            at += times * forward;
            steps += times * forward_steps;
        } else if (forward > back) {
            times = (forward - room - 1) / back + 1;
            times -= times > (forward - 1) / back;
            forward -= times * back;
            forward_steps += times * back_steps;
        } else if (forward < back) {
            times = (back - 1) / forward;
            back -= times * forward;
            back_steps += times * forward_steps;
        } else {
            return 0;
        }
    }
    return steps;
}

/* Whether an index passes a loop's test, given how it compares with the limit. */
static __inline__ __attribute__((unused)) int __acc_passes(int is_less, int is_equal, int counts_up, int includes_limit)
{
    return is_equal ? includes_limit : is_less == counts_up;
}

/* Half way between two indices. */
static __inline__ __attribute__((unused)) unsigned long __acc_between(unsigned long passes, unsigned long fails,
                                                                      int counts_up)
{
    return counts_up ? passes + (fails - passes) / 2 : passes - (passes - fails) / 2;
}

/* Returns the last index that passes a test against a floating-point limit, by bisection between an index that passes
 * and one that fails. A formula would not do: several large integers convert to the same floating-point number,
 * depending on the rounding mode. */
static __inline__ __attribute__((unused)) unsigned long __acc_last_passingf(float limit, unsigned long passes,
                                                                            unsigned long fails, int is_signed,
                                                                            int counts_up, int includes_limit)
{
    unsigned long middle;
    while ((middle = __acc_between(passes, fails, counts_up)) != passes) {
        float value = is_signed ? (float)(long)middle : (float)middle;
        if (__acc_passes(value < limit, value == limit, counts_up, includes_limit))
            passes = middle;
        else
            fails = middle;
    }
    return passes;
}

static __inline__ __attribute__((unused)) unsigned long __acc_last_passing(double limit, unsigned long passes,
                                                                           unsigned long fails, int is_signed,
                                                                           int counts_up, int includes_limit)
{
    unsigned long middle;
    while ((middle = __acc_between(passes, fails, counts_up)) != passes) {
        double value = is_signed ? (double)(long)middle : (double)middle;
        if (__acc_passes(value < limit, value == limit, counts_up, includes_limit))
            passes = middle;
        else
            fails = middle;
    }
    return passes;
}
