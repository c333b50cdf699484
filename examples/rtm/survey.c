// Checks recorded shots against the model, and hides whether shots are recorded or modelled.
#include "survey.h"

#include "memory.h"
#include "message.h"
#include "ranks.h"

#include <stdlib.h>

static void check_position(const struct survey *survey, const struct grid *model, int shot, const char *station,
                           struct position at)
{
    if (!grid_contains(model, at))
        message_fail("%s: shot %d has a %s at x = %.10g m, z = %g m, outside the model (x = %.10g to %.10g m, z = 0 to "
                     "%g m)",
                     survey->options->shots_path, shot + 1, station, at.x, at.z, model->x_origin,
                     model->x_origin + grid_width(model), grid_depth(model));
}

static void check_shots(struct survey *survey, const struct grid *model)
{
    for (int shot = 0; shot < survey->shot_count; shot++) {
        struct gather gather = survey_shot(survey, shot);
        check_position(survey, model, shot, "source", gather.source);
        for (int receiver = 0; receiver < gather.receiver_count; receiver++)
            check_position(survey, model, shot, "receiver", gather.receivers[receiver]);
        gather_free(&gather);
    }
}

static void open_file(struct survey *survey, const struct grid *model)
{
    const struct options *options = survey->options;
    survey->file = sgy_open_shots(options->shots_path);
    survey->shot_count = sgy_shot_count(survey->file);
    if (ranks_self() == 0)
        check_shots(survey, model);
    double end = sgy_end_time(survey->file);
    if (end <= 0)
        message_fail("%s: the traces end at %g s, before anything can arrive", options->shots_path, end);
    survey->scheme = scheme_choose(options, model, options->duration > 0 ? options->duration : end);
}

struct survey *survey_open(const struct options *options, const struct grid *model)
{
    struct survey *survey = memory_allocate(1, sizeof *survey, "the survey");
    *survey = (struct survey){.options = options};
    if (options->shots_path) {
        open_file(survey, model);
    } else {
        survey->scheme = scheme_choose(options, model, modelling_duration(options, model));
        survey->modelling = modelling_create(options, model, &survey->scheme);
        survey->shot_count = survey->modelling.shot_count;
    }
    return survey;
}

void survey_close(struct survey *survey)
{
    if (survey->file)
        sgy_close_shots(survey->file);
    else
        modelling_free(&survey->modelling);
    free(survey);
}

struct gather survey_shot(struct survey *survey, int shot)
{
    if (!survey->file)
        return modelling_shoot(&survey->modelling, shot);
    struct gather gather = sgy_read_shot(survey->file, shot);
    if (survey->options->depth >= 0) {
        gather.source.z = survey->options->depth;
        for (int receiver = 0; receiver < gather.receiver_count; receiver++)
            gather.receivers[receiver].z = survey->options->depth;
    }
    return gather;
}
