/* Monte Carlo transport: each particle scatters in a slab until it leaves or is absorbed. A particle has its own stream
 * of random numbers, so the tally does not depend on the schedule. */
#include "applications.h"

#include <math.h>
#include <stdint.h>

enum { BATCHES = 256 };
static const double thickness = 5, albedo = 0.95;
static int particles;
static _Atomic long reflected, transmitted, collisions;

static double draw(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return ((double)(*state >> 12) + 0.5) * 0x1p-52;
}

static void follow_batch(long batch)
{
    struct tally tally = {0};
    for (long particle = batch; particle < particles; particle += BATCHES) {
        uint64_t state = (uint64_t)(particle + 1) * 0x9e3779b97f4a7c15;
        state ^= state >> 31;
        double depth = -log(draw(&state));
        while (depth >= 0 && depth <= thickness) {
            tally.collisions++;
            if (draw(&state) > albedo)
                break;
            double direction = 2 * draw(&state) - 1;
            depth -= direction * log(draw(&state));
        }
        tally.reflected += depth < 0;
        tally.transmitted += depth > thickness;
    }
    reflected += tally.reflected;
    transmitted += tally.transmitted;
    collisions += tally.collisions;
}

int main(void)
{
    particles = bench_size(1009, 100000, 1000000, 10000000);
    struct tally tally = walks(particles, thickness, albedo);
    bench_for_each(BATCHES, follow_batch);
    long wrong = (tally.reflected != reflected) + (tally.transmitted != transmitted) + (tally.collisions != collisions);
    return bench_report(wrong, bench_seconds(), 1e-6 * particles, "Mwalks/s");
}
