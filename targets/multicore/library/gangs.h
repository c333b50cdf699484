/* Divides a loop's iterations among gangs. Like every file in this folder, this one is pasted into generated code that
 * is already preprocessed and may be C89, so it must use no macro. */
#ifndef ACCC_LIBRARY_GANGS_H
#define ACCC_LIBRARY_GANGS_H

/* Where a gang's block starts. Long blocks start on a multiple of 16, so that gangs seldom share a cache line. */
static __inline__ __attribute__((unused)) unsigned long __acc_block_start(unsigned long trips, unsigned long gang,
                                                                          unsigned long gangs)
{
    unsigned long each = trips / gangs;
    unsigned long extra = trips % gangs;
    unsigned long start = gang * each + (gang < extra ? gang : extra);
    return each >= 256 && gang < gangs ? start & ~15UL : start;
}

/* Like __acc_block_start, but blocks start on a multiple of `grain`. The grain is halved until there is work for `busy`
 * gangs, or for all gangs if there are fewer. */
static __inline__ __attribute__((unused)) unsigned long __acc_strips_start(unsigned long trips, unsigned long gang,
                                                                           unsigned long gangs, unsigned long grain,
                                                                           unsigned long busy)
{
    while (grain > 1 && trips < grain * (busy < gangs ? busy : gangs))
        grain /= 2;
    return gang < gangs ? __acc_block_start(trips, gang, gangs) & -grain : trips;
}

/* How many times to halve the inner loop of a nest that has only `rows` iterations, so that there are enough pieces to
 * share evenly. The more rows there are, the less this gains, so the inner loop must be longer to be worth it. The
 * result does not depend on the number of threads. */
static __inline__ __attribute__((unused)) int __acc_count_halvings(unsigned long rows, unsigned long trips,
                                                                   unsigned long shortest, unsigned long most_rows)
{
    int wanted, possible;
    if (!rows || rows >= most_rows || trips < rows * shortest)
        return 0;
    wanted = __builtin_clzl(rows) - __builtin_clzl(4 * most_rows);
    possible = __builtin_clzl(shortest) - __builtin_clzl(trips);
    return wanted < possible ? wanted : possible;
}

#endif
