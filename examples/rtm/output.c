// Chooses a writer for each output, and finds out before a long run whether it would fail.
#include "output.h"

#include "message.h"
#include "pfm.h"
#include "picture.h"
#include "sgy.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum format { FORMAT_SEGY, FORMAT_PNG, FORMAT_PFM };

static enum format format_of(const char *path)
{
    const char *ending = strrchr(path, '.');
    if (ending && (strcasecmp(ending, ".sgy") == 0 || strcasecmp(ending, ".segy") == 0))
        return FORMAT_SEGY;
    if (ending && strcasecmp(ending, ".png") == 0)
        return FORMAT_PNG;
    if (ending && strcasecmp(ending, ".pfm") == 0)
        return FORMAT_PFM;
    message_fail("%s: an output's name must end in .sgy, .segy, .png or .pfm", path);
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static void check_writable(const struct options *options, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 &&
        (is_same_file(&status, options->velocity_path) || is_same_file(&status, options->shots_path)))
        message_fail("%s is an input, so it cannot be an output too", path);
    bool existed = lstat(path, &status) == 0;
    FILE *file = fopen(path, "ab");
    if (!file)
        message_fail("cannot write %s: %s", path, strerror(errno));
    fclose(file);
    if (!existed)
        remove(path);
}

void output_check(const struct options *options)
{
    for (int i = 0; i < options->output_count; i++) {
        const char *path = options->output_paths[i];
        enum format format = format_of(path);
        if (format == FORMAT_SEGY)
            sgy_require();
        else if (options->command == COMMAND_MODEL)
            message_fail("%s: shots are written as SEG-Y, so the name must end in .sgy or .segy", path);
        else if (format == FORMAT_PNG)
            picture_require();
        check_writable(options, path);
    }
}

void output_check_shape(const struct options *options, const struct grid *grid)
{
    for (int i = 0; i < options->output_count; i++)
        if (format_of(options->output_paths[i]) == FORMAT_SEGY)
            sgy_check_shape(options->output_paths[i], grid);
}

void output_write(const struct options *options, const struct grid *grid, const char *title)
{
    for (int i = 0; i < options->output_count; i++) {
        const char *path = options->output_paths[i];
        switch (format_of(path)) {
        case FORMAT_SEGY:
            sgy_write_grid(path, grid, title);
            break;
        case FORMAT_PNG:
            picture_write(path, grid);
            break;
        case FORMAT_PFM:
            pfm_write(path, grid);
            break;
        }
        message_note("wrote %s", path);
    }
}
