// SEG-Y files: with/segy_*.c, or without/segy.c. libsegyio has the prefix segy_.
//
// Files are read in IBM or IEEE floats and in metres or feet, and written in IEEE floats and metres. README.md lists
// the header fields. Any fault ends the program with a message.
#pragma once

#include "gather.h"
#include "grid.h"

// Fails if the program was built without libsegyio.
void sgy_require(void);

// A spacing of 0 is taken from the headers.
struct grid sgy_read_model(const char *path, double dx, double dz);

void sgy_check_shape(const char *path, const struct grid *grid);
void sgy_write_grid(const char *path, const struct grid *grid, const char *title);

// A file of shots, open for reading or for writing.
struct sgy_shots;

struct sgy_shots *sgy_open_shots(const char *path);
int sgy_shot_count(const struct sgy_shots *shots);
// The time of the latest sample of any shot.
double sgy_end_time(const struct sgy_shots *shots);
struct gather sgy_read_shot(struct sgy_shots *shots, int shot);

struct sgy_shots *sgy_create_shots(const char *path, int receiver_count, struct time_axis time);
void sgy_append_shot(struct sgy_shots *shots, const struct gather *gather);

void sgy_close_shots(struct sgy_shots *shots);
