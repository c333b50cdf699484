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

#endif
