/* Dividing a loop between gangs. Like every file here, this is pasted into preprocessed C89, so it uses no macro. */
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

/* The same, on a multiple of `grain` or a part of it, as long as that leaves work for `busy` gangs. */
static __inline__ __attribute__((unused)) unsigned long __acc_strips_start(unsigned long trips, unsigned long gang,
                                                                           unsigned long gangs, unsigned long grain,
                                                                           unsigned long busy)
{
    while (grain > 1 && trips < grain * (busy < gangs ? busy : gangs))
        grain /= 2;
    return gang < gangs ? __acc_block_start(trips, gang, gangs) & -grain : trips;
}

/* How often to halve the inner loop of a nest that has `rows` iterations, so that there are enough pieces to divide
 * evenly. The more rows there are, the less that gains, and the longer the loop must be. The number of threads plays no
 * part. */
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
