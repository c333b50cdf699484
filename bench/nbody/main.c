/* The gravitational pull on each body from every other. */
#include "kernels.h"

#include <math.h>

static const double softening = 1e-3;
static int n;
static struct vectors acceleration, position;
static double *mass;

static bool is_right(long i)
{
    double x = 0, y = 0, z = 0;
    for (int j = 0; j < n; j++) {
        double dx = position.x[j] - position.x[i], dy = position.y[j] - position.y[i],
               dz = position.z[j] - position.z[i];
        double squared = dx * dx + dy * dy + dz * dz + softening, pull = mass[j] / (squared * sqrt(squared));
        x += dx * pull;
        y += dy * pull;
        z += dz * pull;
    }
    return bench_close(acceleration.x[i], x, 1e-8) && bench_close(acceleration.y[i], y, 1e-8) &&
           bench_close(acceleration.z[i], z, 1e-8);
}

int main(void)
{
    n = bench_size(301, 4096, 16384, 131072);
    position = (struct vectors){bench_random_array(0, n), bench_random_array(1, n), bench_random_array(2, n)};
    acceleration = (struct vectors){bench_random_array(3, n), bench_random_array(4, n), bench_random_array(5, n)};
    mass = bench_random_array(6, n);
    nbody(n, acceleration, position, mass, softening);
    return bench_report(bench_count_wrong(n, 37, is_right), bench_seconds(), 1e-9 * n * n, "Gpairs/s");
}
