#include "applications.h"

#include <math.h>
#include <stdint.h>

static uint64_t seed(int particle)
{
    uint64_t bits = (uint64_t)(particle + 1) * 0x9e3779b97f4a7c15;
    return bits ^ (bits >> 31);
}

/* A linear congruential generator. The result lies strictly between 0 and 1. */
static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return ((double)(*state >> 12) + 0.5) * 0x1p-52;
}

struct tally walks(int particles, double thickness, double albedo)
{
    long reflected = 0, transmitted = 0, collisions = 0;
    while (bench_repeat()) {
        reflected = transmitted = collisions = 0;
#pragma omp parallel for reduction(+:reflected, transmitted, collisions)
        for (int particle = 0; particle < particles; particle++) {
            uint64_t state = seed(particle);
            double depth = 0, direction = 1;
            bool alive = true;
            while (alive) {
                depth -= direction * log(uniform(&state));
                if (depth < 0) {
                    reflected++;
                    alive = false;
                } else if (depth > thickness) {
                    transmitted++;
                    alive = false;
                } else {
                    collisions++;
                    alive = uniform(&state) <= albedo;
                    direction = 2 * uniform(&state) - 1;
                }
            }
        }
    }
    return (struct tally){reflected, transmitted, collisions};
}
