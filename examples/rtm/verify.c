// A separate program, which checks images that rtm wrote as .pfm files.
//
//     verify depths IMAGE                     the built-in model's reflectors are where they belong
//     verify same IMAGE REFERENCE TOLERANCE   the root-mean-square difference, over the reference's, is within this
#include "layers.h"
#include "message.h"
#include "pfm.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In cells.
static const double depth_tolerance = 1;

// The search for a reflector covers this share of the model's depth to each side, and so stops short of the next.
static const double search_share = 0.06;

// The depth of the highest peak near the expected one, to a fraction of a cell, or infinity if there is none.
static double pick(const struct grid *image, int x, double expected)
{
    int reach = (int)ceil(search_share * image->nz), centre = (int)lround(expected), best = centre;
    for (int z = centre - reach; z <= centre + reach; z++)
        if (grid_at(image, x, z) > grid_at(image, x, best))
            best = z;
    double above = grid_at(image, x, best - 1), peak = grid_at(image, x, best), below = grid_at(image, x, best + 1);
    if (!(peak > 0 && peak > above && peak >= below))
        return INFINITY;
    return best + (above - below) / (2 * (above - 2 * peak + below));
}

// Only the middle half of the model is lit from both sides.
static bool check_depths(const char *path)
{
    struct grid image = pfm_read(path);
    bool passed = true;
    for (int reflector = 0; reflector < LAYERS_REFLECTOR_COUNT; reflector++) {
        double worst = 0;
        for (int x = image.nx / 4; x <= 3 * image.nx / 4; x++) {
            double depth = layers_reflector_depth(reflector, x, image.nx, image.nz);
            worst = fmax(worst, fabs(pick(&image, x, depth) - depth));
        }
        printf("%s: reflector %d is at most %.2f cells from its true depth: %s\n", path, reflector + 1, worst,
               worst <= depth_tolerance ? "ok" : "FAILED");
        passed &= worst <= depth_tolerance;
    }
    grid_free(&image);
    return passed;
}

static bool check_same(const char *path, const char *reference_path, double tolerance)
{
    struct grid image = pfm_read(path), reference = pfm_read(reference_path);
    if (image.nx != reference.nx || image.nz != reference.nz)
        message_fail("%s and %s differ in size", path, reference_path);
    double error = 0, energy = 0;
    for (size_t i = 0; i < grid_size(&image); i++) {
        error += pow((double)image.values[i] - reference.values[i], 2);
        energy += pow(reference.values[i], 2);
    }
    double difference = sqrt(error / energy);
    printf("%s differs from %s by %.1e: %s\n", path, reference_path, difference,
           difference <= tolerance ? "ok" : "FAILED");
    grid_free(&image);
    grid_free(&reference);
    return difference <= tolerance;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "depths") == 0)
        return check_depths(argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (argc == 5 && strcmp(argv[1], "same") == 0)
        return check_same(argv[2], argv[3], strtod(argv[4], NULL)) ? EXIT_SUCCESS : EXIT_FAILURE;
    message_fail("usage: verify depths IMAGE, or verify same IMAGE REFERENCE TOLERANCE");
}
