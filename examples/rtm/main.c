// 2-D acoustic reverse time migration. Each command checks all that it can, lets the other ranks in, and then works
// through its share of the shots.
#include "bench.h"
#include "codec.h"
#include "message.h"
#include "migration.h"
#include "output.h"
#include "progress.h"
#include "ranks.h"
#include "survey.h"
#include "velocity.h"

#include <stdlib.h>

static void migrate(const struct options *options, const struct grid *model)
{
    output_check_shape(options, model);
    struct survey *survey = survey_open(options, model);
    struct migration migration = migration_create(options, model, &survey->scheme);
    ranks_admit();

    struct progress progress = progress_start(survey->shot_count);
    for (int shot = ranks_self(); shot < survey->shot_count; shot += ranks_count()) {
        struct gather gather = survey_shot(survey, shot);
        migration_add_shot(&migration, &gather, shot);
        progress_shot_done(&progress, shot, gather.source.x);
        gather_free(&gather);
    }
    struct grid image = migration_finish(&migration);
    progress_finish(&progress);
    if (ranks_self() == 0)
        output_write(options, &image, "DEPTH IMAGE. THE SAMPLE INTERVAL IS IN MILLIMETRES");

    grid_free(&image);
    migration_free(&migration);
    survey_close(survey);
}

// The first rank follows each shot of its own with those that the others modelled meanwhile.
static void write_round(struct sgy_shots *file, const struct modelling *modelling, const struct gather *own, int shot)
{
    sgy_append_shot(file, own);
    for (int rank = 1; rank < ranks_count() && shot + rank < modelling->shot_count; rank++) {
        struct gather gather = modelling_lay_out(modelling, shot + rank);
        ranks_receive(rank, gather.samples, gather_size(&gather));
        sgy_append_shot(file, &gather);
        gather_free(&gather);
    }
}

static void model_shots(const struct options *options, const struct grid *model)
{
    struct scheme scheme = scheme_choose(options, model, modelling_duration(options, model));
    struct modelling modelling = modelling_create(options, model, &scheme);
    struct sgy_shots *file =
        ranks_self() == 0 ? sgy_create_shots(options->output_paths[0], model->nx, modelling.record) : NULL;
    ranks_admit();

    struct progress progress = progress_start(modelling.shot_count);
    for (int shot = ranks_self(); shot < modelling.shot_count; shot += ranks_count()) {
        struct gather gather = modelling_shoot(&modelling, shot);
        progress_shot_done(&progress, shot, gather.source.x);
        if (file)
            write_round(file, &modelling, &gather, shot);
        else
            ranks_send_to_first(gather.samples, gather_size(&gather));
        gather_free(&gather);
    }
    progress_finish(&progress);
    if (file)
        sgy_close_shots(file);
    message_note("wrote %s", options->output_paths[0]);
    modelling_free(&modelling);
}

static void run_with_model(const struct options *options)
{
    if (options->velocity_path || options->shots_path)
        sgy_require();
    if (options->zfp_tolerance > 0)
        codec_require();
    if (ranks_self() == 0)
        output_check(options);

    struct grid model = velocity_load(options);
    if (options->command == COMMAND_MIGRATE) {
        migrate(options, &model);
    } else if (options->command == COMMAND_MODEL) {
        model_shots(options, &model);
    } else {
        output_check_shape(options, &model);
        output_write(options, &model, "VELOCITY IN M/S. THE SAMPLE INTERVAL IS IN MILLIMETRES");
    }
    grid_free(&model);
}

int main(int argc, char **argv)
{
    ranks_start(&argc, &argv);
    struct options options = options_parse(argc, argv);
    if (options.quiet)
        message_be_quiet();
    if (options.command == COMMAND_BENCH)
        bench_run(&options);
    else
        run_with_model(&options);
    options_free(&options);
    ranks_exit(EXIT_SUCCESS);
}
