/* The assignment step of k-means: the nearest centre to each point. */
#include "applications.h"

static int k, dimensions, *nearest;
static float *points, *means;

static double squared_distance(long point, long centre)
{
    double sum = 0;
    for (int d = 0; d < dimensions; d++) {
        double difference = points[point * dimensions + d] - means[centre * dimensions + d];
        sum += difference * difference;
    }
    return sum;
}

/* Rounding may decide between two centres that are almost equally near. */
static bool is_right(long point)
{
    if (nearest[point] < 0 || nearest[point] >= k)
        return false;
    double chosen = squared_distance(point, nearest[point]);
    for (int centre = 0; centre < k; centre++)
        if (squared_distance(point, centre) < chosen * (1 - 1e-5))
            return false;
    return true;
}

int main(void)
{
    int n = bench_size(1009, 30000, 200000, 4000000);
    k = bench_size(11, 50, 50, 50);
    dimensions = bench_size(5, 16, 16, 16);
    points = bench_random_floats(0, (long)n * dimensions);
    means = bench_random_floats(1, (long)k * dimensions);
    nearest = bench_allocate(n * sizeof(int));
    centres(n, k, dimensions, nearest, points, means);
    return bench_report(bench_count_wrong(n, 7, is_right), bench_seconds(), 1e-6 * n, "Mpoints/s");
}
