// Scales a grid to 256 greys, with the highest values white.
#include "../memory.h"
#include "../message.h"
#include "../picture.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

// The share of an image's cells that are not clipped. A few bright ones would otherwise leave the rest grey.
static const double unclipped_share = 0.995;

void picture_require(void)
{
}

static int compare_floats(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static float clip_level(const struct grid *grid)
{
    struct grid magnitudes = grid_create_like(grid);
    for (size_t i = 0; i < grid_size(grid); i++)
        magnitudes.values[i] = fabsf(grid->values[i]);
    qsort(magnitudes.values, grid_size(grid), sizeof *magnitudes.values, compare_floats);
    float level = magnitudes.values[(size_t)(unclipped_share * (double)grid_size(grid))];
    grid_free(&magnitudes);
    return level;
}

void picture_write(const char *path, const struct grid *grid)
{
    // A velocity model spans its range. An image has zero in the middle.
    double black = grid_minimum(grid), white = grid_maximum(grid);
    if (black < 0) {
        white = clip_level(grid);
        black = -white;
    }
    png_byte *pixels = memory_allocate(grid_size(grid), 1, "the picture");
    for (int z = 0; z < grid->nz; z++)
        for (int x = 0; x < grid->nx; x++) {
            double brightness = white > black ? (grid_at(grid, x, z) - black) / (white - black) : 0.5;
            pixels[(size_t)z * grid->nx + x] = (png_byte)lround(255 * fmin(fmax(brightness, 0), 1));
        }

    png_image image = {.version = PNG_IMAGE_VERSION, .width = grid->nx, .height = grid->nz, .format = PNG_FORMAT_GRAY};
    if (!png_image_write_to_file(&image, path, 0, pixels, 0, NULL))
        message_fail("cannot write %s: %s", path, image.message);
    free(pixels);
}
