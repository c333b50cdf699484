/* Lets a program pass device or managed memory to MPI. These files wrap MPI's functions: they copy such buffers through
 * ordinary memory, and call the real functions by their PMPI names. accc compiles this file when it links a program
 * with MPI, so that it matches whichever MPI is in use. */
/* NOLINTBEGIN(bugprone-suspicious-include): one translation unit is one run of the compiler. */
#if __has_include(<mpi.h>)
#include "collectives.c"
#include "messages.c"
#include "requests.c"
#include "stage.c"
#include "storage.c"
#else
#warning "mpi.h was not found, so MPI cannot be given device addresses; link with mpicc, or add its -I option"
#endif
#include "refusals.c"
/* NOLINTEND(bugprone-suspicious-include) */
