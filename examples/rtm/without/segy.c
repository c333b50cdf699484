// Refuses SEG-Y files.
#include "../message.h"
#include "../sgy.h"

#include <stdlib.h>

void sgy_require(void)
{
    message_fail("this rtm was built without SEG-Y; install libsegyio (libsegyio-dev) and run make again");
}

// NOLINTBEGIN(misc-unused-parameters): sgy.h sets the signatures.
struct grid sgy_read_model(const char *path, double dx, double dz)
{
    abort();
}

void sgy_check_shape(const char *path, const struct grid *grid)
{
    abort();
}

void sgy_write_grid(const char *path, const struct grid *grid, const char *title)
{
    abort();
}

struct sgy_shots *sgy_open_shots(const char *path)
{
    abort();
}

int sgy_shot_count(const struct sgy_shots *shots)
{
    abort();
}

double sgy_end_time(const struct sgy_shots *shots)
{
    abort();
}

struct gather sgy_read_shot(struct sgy_shots *shots, int shot)
{
    abort();
}

struct sgy_shots *sgy_create_shots(const char *path, int receiver_count, struct time_axis time)
{
    abort();
}

void sgy_append_shot(struct sgy_shots *shots, const struct gather *gather)
{
    abort();
}

void sgy_close_shots(struct sgy_shots *shots)
{
    abort();
}
// NOLINTEND(misc-unused-parameters)
