/* NVIDIA's routines by which device code asks for its gang, worker and lane. On the CPU, a kernel that calls them has
 * one worker with one lane in each gang. */
#include "accc_abi.h"
#include "openacc.h"

int __pgi_gangidx(void)
{
    return (int)accc_gang_self()->index;
}

int __pgi_workeridx(void)
{
    return 0;
}

int __pgi_vectoridx(void)
{
    return 0;
}

int __pgi_blockidx(int dimension)
{
    return dimension == 1 ? __pgi_gangidx() : 0;
}

int __pgi_threadidx(int dimension)
{
    (void)dimension;
    return 0;
}
