// The processes that share the shots: with/mpi.c, or without/mpi.c for one alone.
//
// The first rank checks the options and files by itself, so that a mistake is reported once. The others stay in
// ranks_start until it calls ranks_admit, or end with it if it exits first.
#pragma once

#include <stddef.h>

void ranks_start(int *argc, char ***argv);
void ranks_admit(void);
_Noreturn void ranks_exit(int status);

int ranks_self(void);
int ranks_count(void);

// Leaves the sum over all ranks in the first one's array.
void ranks_sum(double *values, size_t count);

void ranks_send_to_first(const float *values, size_t count);
void ranks_receive(int sender, float *values, size_t count);
