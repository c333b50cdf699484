// One rank, which has nobody to talk to.
#include "../ranks.h"

#include <stdlib.h>

// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): ranks.h sets the signatures.
void ranks_start(int *argc, char ***argv)
{
}

void ranks_admit(void)
{
}

void ranks_exit(int status)
{
    exit(status);
}

int ranks_self(void)
{
    return 0;
}

int ranks_count(void)
{
    return 1;
}

void ranks_sum(double *values, size_t count)
{
}

void ranks_send_to_first(const float *values, size_t count)
{
    abort();
}

void ranks_receive(int sender, float *values, size_t count)
{
    abort();
}
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
