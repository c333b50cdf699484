/* Reads the environment variables of the common job launchers. The user does not set these, so a malformed value is
 * ignored instead of being reported. */
#include "runtime/libacc/base/ranks.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Open MPI, MPICH and Intel MPI, MVAPICH, Cray's PALS. */
static const struct {
    const char *own, *count;
} variables[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
};

/* Negative if it is unset or not a number. */
static long read_number(const char *name)
{
    const char *text = getenv(name);
    return text && isdigit((unsigned char)*text) ? strtol(text, NULL, 10) : -1;
}

/* The number of tasks on this node, or -1. Slurm lists the counts of all nodes in one variable: "4(x2),3" means two
 * nodes with 4 tasks each, then one with 3. */
static long slurm_count(void)
{
    const char *text = getenv("SLURM_STEP_TASKS_PER_NODE");
    for (long node = read_number("SLURM_NODEID"); text && node >= 0;) {
        char *end;
        long count = strtol(text, &end, 10);
        long repeats = strncmp(end, "(x", 2) == 0 ? strtol(end + 2, NULL, 10) : 1;
        if (node < repeats || repeats < 1)
            return count;
        node -= repeats;
        text = strchr(end, ',');
        text = text ? text + 1 : NULL;
    }
    return -1;
}

struct local_ranks ranks_on_this_machine(void)
{
    long own = -1, count = -1;
    const char *variable = NULL;
    for (size_t i = 0; own < 0 && i < sizeof variables / sizeof *variables; i++) {
        own = read_number(variable = variables[i].own);
        count = read_number(variables[i].count);
    }
    if (own < 0) {
        own = read_number(variable = "SLURM_LOCALID");
        count = slurm_count();
    }
    if (own < 0 || own >= count || count > INT_MAX)
        return (struct local_ranks){0, 1};
    return (struct local_ranks){(unsigned)own, (unsigned)count, variable};
}

/* Not every launcher gives the job's size, so a rank counts unless the size is known to be 1. */
long ranks_own_in_job(void)
{
    static const char *const names[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                           {"PMI_RANK", "PMI_SIZE"},
                                           {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                           {"PALS_RANKID", "PMI_SIZE"},
                                           {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (read_number(names[i][0]) >= 0)
            return read_number(names[i][1]) == 1 ? -1 : read_number(names[i][0]);
    return read_number("SLURM_STEP_NUM_TASKS") > 1 ? read_number("SLURM_PROCID") : -1;
}
