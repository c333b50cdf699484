// Reports each shot as it is done. Rank r has shots r, r + ranks, r + 2 * ranks and so on.
#pragma once

struct progress {
    int shot_count;
    double start, latest;
};

// Seconds since some fixed time.
double progress_clock(void);

struct progress progress_start(int shot_count);
void progress_shot_done(struct progress *progress, int shot, double source_x);
void progress_finish(const struct progress *progress);
