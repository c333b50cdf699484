// The command line.
#pragma once

#include <stdbool.h>

enum command { COMMAND_MIGRATE, COMMAND_MODEL, COMMAND_VELOCITY, COMMAND_BENCH };
enum wavefield { WAVEFIELD_SNAPSHOTS, WAVEFIELD_BACKWARD };
enum boundary { BOUNDARY_ABSORBING, BOUNDARY_RANDOM };

// Lengths are in metres and times in seconds. A number whose default depends on the command or the model is 0 when it
// is not given, or negative if 0 is a valid value.
struct options {
    enum command command;
    const char *velocity_path, *shots_path; // or null
    const char **output_paths;
    int output_count;
    int nx, nz;
    double dx, dz;
    int source_count;
    double depth, duration, frequency;
    int order, border;
    double dt;
    int wavefield; // an enum wavefield
    int boundary;  // an enum boundary, for the source's wave
    double zfp_tolerance, smoothing;
    int image_every, steps;
    bool no_mute, quiet;
};

// Exits after --help, or a mistake.
struct options options_parse(int argc, char **argv);
void options_free(struct options *options);
