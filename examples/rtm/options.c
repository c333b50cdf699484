// One table gives each option's syntax, range, commands and help.
#include "options.h"

#include "memory.h"
#include "message.h"
#include "ranks.h"
#include "scheme.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum kind { FLAG, INTEGER, REAL, CHOICE, INPUT, OUTPUT };

// Sets of commands.
enum {
    MIGRATE = 1 << COMMAND_MIGRATE,
    SHOOTING = MIGRATE | 1 << COMMAND_MODEL,
    WRITING = SHOOTING | 1 << COMMAND_VELOCITY,
    BENCH = 1 << COMMAND_BENCH,
};

struct option {
    const char *name;
    const char *value; // for a CHOICE, the words in the order of their enum
    enum kind kind;
    unsigned commands;
    size_t field;
    double minimum, maximum;
    const char *help;
};

#define FIELD(name) offsetof(struct options, name)

// clang-format off
static const struct option table[] = {
    {"--output", "FILE", OUTPUT, WRITING, 0, 0, 0,
     "or -o: a .sgy, .segy, .png or .pfm file to write; may be repeated"},
    {"--velocity", "FILE", INPUT, WRITING, FIELD(velocity_path), 0, 0,
     "a SEG-Y model with a trace for each column [the built-in layers]"},
    {"--nx", "CELLS", INTEGER, WRITING | BENCH, FIELD(nx), 8, 1e6, "the built-in model's width [400; bench: 16384]"},
    {"--nz", "CELLS", INTEGER, WRITING | BENCH, FIELD(nz), 8, 1e6, "its depth [200; bench: 8192]"},
    {"--dx", "METRES", REAL, WRITING, FIELD(dx), 1e-3, 1e4, "the width of a cell [the file's, or 10]"},
    {"--dz", "METRES", REAL, WRITING, FIELD(dz), 1e-3, 1e4, "its height [the file's, or dx]"},
    {"--shots", "FILE", INPUT, MIGRATE, FIELD(shots_path), 0, 0, "SEG-Y shots to migrate [model them first]"},
    {"--sources", "COUNT", INTEGER, SHOOTING, FIELD(source_count), 1, 1e6, "how many shots to model [12]"},
    {"--depth", "METRES", REAL, SHOOTING, FIELD(depth), 0, 1e6, "of sources and receivers [the file's, or dz]"},
    {"--duration", "SECONDS", REAL, SHOOTING, FIELD(duration), 1e-6, 1e3,
     "of a shot [the file's, or enough to hear the bottom]"},
    {"--frequency", "HZ", REAL, SHOOTING, FIELD(frequency), 0.1, 1e4, "the Ricker wavelet's peak [15]"},
    {"--order", "N", INTEGER, SHOOTING | BENCH, FIELD(order), 2, 2 * SCHEME_MAX_RADIUS,
     "of the stencil: 2, 4, ... 16 [8]"},
    {"--dt", "SECONDS", REAL, SHOOTING, FIELD(dt), 1e-9, 1e3, "the time step [stable and accurate]"},
    {"--border", "CELLS", INTEGER, SHOOTING, FIELD(border), 2, 1e4, "the boundary's width on each side [40]"},
    {"--wavefield", "snapshots|backward", CHOICE, MIGRATE, FIELD(wavefield), 0, 0,
     "how to recover the source's wave [snapshots]"},
    {"--boundary", "absorbing|random", CHOICE, MIGRATE, FIELD(boundary), 0, 0,
     "for the source's wave [absorbing; backward: random]"},
    {"--zfp", "TOLERANCE", REAL, MIGRATE, FIELD(zfp_tolerance), 1e-6, 0.5,
     "compress each snapshot to within this share of its peak"},
    {"--image-every", "STEPS", INTEGER, MIGRATE, FIELD(image_every), 1, 1e6,
     "between snapshots and correlations [as the wavelet allows]"},
    {"--smooth", "METRES", REAL, MIGRATE, FIELD(smoothing), 0, 1e5,
     "smooth the model to migrate in [3/4 of a wavelength]"},
    {"--no-mute", "", FLAG, MIGRATE, FIELD(no_mute), 0, 0, "the shots have no direct wave to remove"},
    {"--steps", "COUNT", INTEGER, BENCH, FIELD(steps), 1, 1e6, "in each of bench's timings [20]"},
    {"--quiet", "", FLAG, WRITING, FIELD(quiet), 0, 0, "print only warnings and errors"},
};
// clang-format on

enum { OPTION_COUNT = sizeof table / sizeof *table };

static const char commands[] = "migrate|model|velocity|bench";

static _Noreturn void print_help(void)
{
    puts("usage: rtm migrate  [OPTION]... -o IMAGE   2-D acoustic reverse time migration\n"
         "       rtm model    [OPTION]... -o SHOTS   model shots, and write them as SEG-Y\n"
         "       rtm velocity [OPTION]... -o MODEL   write the velocity model\n"
         "       rtm bench    [OPTION]...            time the propagation kernel against memory bandwidth\n"
         "\nOptions, with [defaults]:");
    for (const struct option *option = table; option < table + OPTION_COUNT; option++)
        printf("  %s %-*s %s\n", option->name, 30 - (int)strlen(option->name), option->value, option->help);
    ranks_exit(EXIT_SUCCESS);
}

// The word's place in a list such as "one|two", or -1.
static int find_word(const char *word, const char *list)
{
    for (int index = 0;; index++) {
        size_t length = strcspn(list, "|");
        if (length == strlen(word) && strncmp(word, list, length) == 0)
            return index;
        if (!list[length])
            return -1;
        list += length + 1;
    }
}

static const struct option *find_option(const char *argument)
{
    if (strcmp(argument, "-o") == 0)
        argument = "--output";
    size_t length = strcspn(argument, "=");
    for (const struct option *option = table; option < table + OPTION_COUNT; option++)
        if (length == strlen(option->name) && strncmp(argument, option->name, length) == 0)
            return option;
    message_fail("unknown option '%s'; see rtm --help", argument);
}

static double parse_number(const struct option *option, const char *text)
{
    char *end;
    double number = strtod(text, &end);
    bool in_range = number >= option->minimum && number <= option->maximum;
    if (end == text || *end || !in_range || (option->kind == INTEGER && number != floor(number)))
        message_fail("%s needs a %s from %.7g to %.7g, not '%s'", option->name,
                     option->kind == INTEGER ? "whole number" : "number", option->minimum, option->maximum, text);
    return number;
}

static void set_option(struct options *options, const struct option *option, const char *text)
{
    void *field = (char *)options + option->field;
    switch (option->kind) {
    case FLAG:
        if (text)
            message_fail("%s takes no value", option->name);
        *(bool *)field = true;
        break;
    case INTEGER:
        *(int *)field = (int)parse_number(option, text);
        break;
    case REAL:
        *(double *)field = parse_number(option, text);
        break;
    case CHOICE:
        if ((*(int *)field = find_word(text, option->value)) < 0)
            message_fail("%s needs one of %s, not '%s'", option->name, option->value, text);
        break;
    case INPUT:
        *(const char **)field = text;
        break;
    case OUTPUT:
        options->output_paths[options->output_count++] = text;
        break;
    }
}

static void check_combination(const struct options *options)
{
    if (options->order % 2)
        message_fail("--order must be even, not %d", options->order);
    if (options->velocity_path && (options->nx || options->nz))
        message_fail("--nx and --nz size the built-in model, so they cannot go with --velocity");
    if (options->shots_path && options->source_count)
        message_fail("--sources counts shots to model, so it cannot go with --shots");
    if (options->wavefield == WAVEFIELD_BACKWARD && options->boundary == BOUNDARY_ABSORBING)
        message_fail("--wavefield backward needs --boundary random: an absorbed wave cannot be run backwards");
    if (options->wavefield == WAVEFIELD_BACKWARD && options->zfp_tolerance > 0)
        message_fail("--zfp compresses snapshots, and --wavefield backward keeps none");
    if (options->command != COMMAND_BENCH && options->output_count == 0)
        message_fail("nothing to write; name a file with -o");
    if (options->command == COMMAND_MODEL && options->output_count > 1)
        message_fail("'model' writes one file, so give -o once");
}

struct options options_parse(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (find_word(argv[i], "--help|-h") >= 0)
            print_help();
    int command = argc > 1 ? find_word(argv[1], commands) : -1;
    if (command < 0)
        message_fail("the first argument must be one of %s; see rtm --help", commands);

    struct options options = {
        .command = command,
        .output_paths = memory_allocate(argc, sizeof *options.output_paths, "the options"),
        .depth = -1,
        .frequency = 15,
        .order = 8,
        .border = 40,
        .boundary = -1,
        .smoothing = -1,
        .steps = 20,
    };
    for (int i = 2; i < argc; i++) {
        const struct option *option = find_option(argv[i]);
        if (!(option->commands & 1U << command))
            message_fail("%s does not apply to '%s'", option->name, argv[1]);
        const char *equals = strchr(argv[i], '=');
        const char *text = equals ? equals + 1 : option->kind == FLAG ? NULL : argv[++i];
        if (option->kind != FLAG && (!text || !*text))
            message_fail("%s needs a value: %s", option->name, option->value);
        set_option(&options, option, text);
    }
    if (options.boundary < 0)
        options.boundary = options.wavefield == WAVEFIELD_BACKWARD ? BOUNDARY_RANDOM : BOUNDARY_ABSORBING;
    check_combination(&options);
    return options;
}

void options_free(struct options *options)
{
    free(options->output_paths);
}
