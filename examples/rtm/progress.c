// Times shots, and estimates what remains from those that this rank has done.
#include "progress.h"

#include "message.h"
#include "ranks.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

double progress_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

struct progress progress_start(int shot_count)
{
    if (ranks_count() > shot_count)
        message_warn("only %d of the %d ranks will have a shot", shot_count, ranks_count());
    double now = progress_clock();
    return (struct progress){shot_count, now, now};
}

void progress_shot_done(struct progress *progress, int shot, double source_x)
{
    double now = progress_clock();
    int done = shot / ranks_count() + 1, left = (progress->shot_count - 1 - shot) / ranks_count();
    char rank[32] = "", estimate[64] = "";
    if (ranks_count() > 1)
        snprintf(rank, sizeof rank, " on rank %d", ranks_self());
    if (left > 0)
        snprintf(estimate, sizeof estimate, ", about %.0f s to go", ceil((now - progress->start) / done * left));
    message_progress("shot %d of %d at x = %.0f m%s: %.2f s%s", shot + 1, progress->shot_count, source_x, rank,
                     now - progress->latest, estimate);
    progress->latest = now;
}

void progress_finish(const struct progress *progress)
{
    message_note("all shots took %.2f s", progress_clock() - progress->start);
}
