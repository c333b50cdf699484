/* An almost empty region: the cost of starting one and waiting for it. */
#include "kernels.h"

enum { MARK_COUNT = 64 };
static int marks[MARK_COUNT];

static bool is_right(long i)
{
    return marks[i] == REGION_COUNT;
}

int main(void)
{
    empty(MARK_COUNT, marks);
    return bench_report(bench_count_wrong(MARK_COUNT, 1, is_right), bench_seconds() / REGION_COUNT, 1e-3, "kregions/s");
}
