// A text header, whose last number's sign gives the byte order, and then rows of floats from the bottom up.
#include "pfm.h"

#include "message.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static double native_order(void)
{
    const int one = 1;
    return *(const char *)&one ? -1 : 1;
}

void pfm_write(const char *path, const struct grid *grid)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        message_fail("cannot write %s: %s", path, strerror(errno));
    bool written = fprintf(file, "Pf\n%d %d\n%.1f\n", grid->nx, grid->nz, native_order()) > 0;
    for (int z = grid->nz - 1; z >= 0; z--)
        for (int x = 0; x < grid->nx && written; x++)
            written = fwrite(&grid->values[(size_t)x * grid->nz + z], sizeof(float), 1, file) == 1;
    if (fclose(file) != 0 || !written)
        message_fail("cannot write %s: %s", path, strerror(errno));
}

struct grid pfm_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        message_fail("cannot read %s: %s", path, strerror(errno));
    int nx, nz;
    double order;
    if (fscanf(file, "Pf %7d %7d %lf%*c", &nx, &nz, &order) != 3 || nx < 1 || nz < 1 || order != native_order())
        message_fail("%s is not a float map that rtm wrote", path);
    struct grid grid = grid_create(nx, nz, 1, 1);
    for (int z = nz - 1; z >= 0; z--)
        for (int x = 0; x < nx; x++)
            if (fread(&grid.values[(size_t)x * nz + z], sizeof(float), 1, file) != 1)
                message_fail("%s is truncated", path);
    fclose(file);
    return grid;
}
