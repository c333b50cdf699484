/* Lennard-Jones forces from neighbour lists. The atoms are a shaken cubic lattice at a liquid's density. A list holds
 * about 80 atoms, some of which are beyond the cut-off. */
#include "applications.h"

#include <math.h>

static const double spacing = 1.06, cutoff = 2.5, list_radius = 2.8;
static int side, atoms, *counts, *lists;
static double *force, *position;

static void place(long i)
{
    long cell[3] = {i % side, i / side % side, i / side / side};
    for (int axis = 0; axis < 3; axis++)
        position[3 * i + axis] = spacing * cell[axis] + 0.2 * bench_random(axis, i);
}

static double squared_distance(long i, long j)
{
    const double *a = position + 3 * i, *b = position + 3 * j;
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

static void make_list(long i)
{
    int count = 0;
    for (int z = -2; z <= 2; z++)
        for (int y = -2; y <= 2; y++)
            for (int x = -2; x <= 2; x++) {
                long j = i + (z * side + y) * side + x;
                if (j >= 0 && j < atoms && j != i && count < MOST_NEIGHBOURS &&
                    squared_distance(i, j) < list_radius * list_radius)
                    lists[i * MOST_NEIGHBOURS + count++] = (int)j;
            }
    counts[i] = count;
}

static bool is_right(long item)
{
    long i = item / 3, axis = item % 3;
    double sum = 0;
    for (int k = 0; k < counts[i]; k++) {
        long j = lists[i * MOST_NEIGHBOURS + k];
        double squared = squared_distance(i, j);
        if (squared < cutoff * cutoff)
            sum += (position[item] - position[3 * j + axis]) * (48 * pow(squared, -7) - 24 * pow(squared, -4));
    }
    return bench_close(force[item], sum, 1e-10);
}

int main(void)
{
    side = bench_size(7, 32, 60, 100);
    atoms = side * side * side;
    force = bench_random_array(3, 3L * atoms);
    position = bench_allocate(3 * sizeof(double) * atoms);
    counts = bench_allocate(sizeof(int) * atoms);
    lists = bench_allocate(sizeof(int) * atoms * MOST_NEIGHBOURS);
    bench_for_each(atoms, place);
    bench_for_each(atoms, make_list);
    neighbours(atoms, force, position, counts, lists, cutoff);
    return bench_report(bench_count_wrong(3L * atoms, 37, is_right), bench_seconds(), 1e-6 * atoms, "Matoms/s");
}
