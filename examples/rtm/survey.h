// The shots to migrate: those of a file, or else shots that are modelled as they are needed.
#pragma once

#include "modelling.h"
#include "sgy.h"

struct survey {
    const struct options *options;
    int shot_count;
    struct scheme scheme;       // long enough for every shot
    struct sgy_shots *file;     // or null
    struct modelling modelling; // if there is no file
};

// The first rank reads a file right through, so that a bad trace shows before the first shot is migrated.
struct survey *survey_open(const struct options *options, const struct grid *model);
void survey_close(struct survey *survey);

struct gather survey_shot(struct survey *survey, int shot);
