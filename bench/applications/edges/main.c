/* The edge loop of an unstructured finite-volume code: each edge's flux leaves one node and enters the other. The mesh
 * is a triangulated torus. Nodes are shuffled within short runs, so neighbours are near in memory but not in order. */
#include "applications.h"

enum { EDGES_PER_NODE = 3, RUN = 256 };
static const double diffusion = 0.1;
static int side, nodes, *ends;
static double *residual, *state, *flow;

static int node_at(long x, long y)
{
    long place = y % side * side + x % side, run = place / RUN;
    return (int)((run + 1) * RUN > nodes ? place : run * RUN + (place * 77 + run) % RUN);
}

/* A node's edges lead east, north and north-east. */
static void connect_edge(long edge)
{
    long x = edge / EDGES_PER_NODE % side, y = edge / EDGES_PER_NODE / side, direction = edge % EDGES_PER_NODE;
    ends[2 * edge] = node_at(x, y);
    ends[2 * edge + 1] = node_at(x + (direction != 1), y + (direction != 0));
    flow[edge] = bench_random(2, edge) - 0.5;
}

static double flux(long x, long y, int direction, int species)
{
    long edge = (y % side * side + x % side) * EDGES_PER_NODE + direction;
    double from = state[ends[2 * edge] * SPECIES + species], to = state[ends[2 * edge + 1] * SPECIES + species];
    return flow[edge] * (flow[edge] > 0 ? from : to) + diffusion * (from - to);
}

static bool is_right(long index)
{
    long x = index / SPECIES % side + side, y = index / SPECIES / side + side;
    int species = (int)(index % SPECIES);
    double sum = 0;
    for (int direction = 0; direction < EDGES_PER_NODE; direction++)
        sum += flux(x - (direction != 1), y - (direction != 0), direction, species) - flux(x, y, direction, species);
    return bench_close(residual[node_at(x, y) * SPECIES + species], sum, 1e-13);
}

int main(void)
{
    side = bench_size(29, 300, 800, 2500);
    nodes = side * side;
    int count = EDGES_PER_NODE * nodes;
    residual = bench_random_array(0, (long)nodes * SPECIES);
    state = bench_random_array(1, (long)nodes * SPECIES);
    ends = bench_allocate(2 * sizeof(int) * count);
    flow = bench_allocate(sizeof(double) * count);
    bench_for_each(count, connect_edge);
    edges(nodes, count, residual, state, ends, flow, diffusion);
    long wrong = bench_count_wrong((long)nodes * SPECIES, 1, is_right);
    return bench_report(wrong, bench_seconds(), 1e-6 * count, "Medges/s");
}
